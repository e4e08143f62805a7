package live

import (
	"weak"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// iterator stands between a for-of that waits and what it goes through, so that a newer body can carry the loop on.
type iterator struct {
	noProperties
	runtime *Runtime
	inner   *goja.Object
	next    goja.Value
	// lent is true while the old body leaves its loop, which must not close the iterator.
	lent bool
	// first is an item to give before any other: the mark of the turn in progress.
	first goja.Value

	// An array is gone through here, so that the loop keeps its place when an edit inserts a row above.
	array   *goja.Object
	index   int64
	context seam.Context
	serial  int
	listed  weak.Pointer[iterator]
}

func (r *Runtime) iterate(c hookCall) goja.Value {
	source := c.Argument(0)
	method := source.ToObject(r.VM).GetSymbol(goja.SymIterator)
	if _, callable := goja.AssertFunction(method); !callable {
		panic(r.VM.NewTypeError("%s is not iterable", r.b.Printer.Describe(source)))
	}
	it := &iterator{runtime: r}
	if array, ok := source.(*goja.Object); ok && method == r.collections.arrayValues && r.b.Objects.Kind(array) == seam.ArrayObject {
		it.array = array
		r.listLoop(it)
	} else {
		it.inner = invoke(method, source).ToObject(r.VM)
		it.next = it.inner.Get("next")
	}
	return it.wrap()
}

func (it *iterator) wrap() goja.Value {
	object := it.runtime.VM.NewDynamicObject(it)
	must(object.SetPrototype(it.runtime.iteratorPrototype()))
	return object
}

func (r *Runtime) iteratorPrototype() *goja.Object {
	if r.iterators == nil {
		r.iterators = r.VM.CreateObject(nil)
		must(r.iterators.SetSymbol(goja.SymIterator, func(call goja.FunctionCall) goja.Value { return call.This }))
		must(r.iterators.Set("next", func(call goja.FunctionCall) goja.Value { return hidden[*iterator](call.This).step() }))
		must(r.iterators.Set("return", func(call goja.FunctionCall) goja.Value { return hidden[*iterator](call.This).close() }))
	}
	return r.iterators
}

// result gives an iterator's result. A nil value is the end.
func (it *iterator) result(value goja.Value) goja.Value {
	result := it.runtime.VM.CreateObject(nil)
	must(result.Set("done", value == nil))
	if value != nil {
		must(result.Set("value", value))
	}
	return result
}

func (it *iterator) step() goja.Value {
	r := it.runtime
	if first := it.first; first != nil {
		it.first = nil
		return it.result(first)
	}
	if it.array == nil {
		return it.callInner(it.next)
	}
	if it.index >= it.array.Get("length").ToInteger() {
		delete(r.loops, it.listed)
		return it.result(nil)
	}
	item := it.array.GetIdx(it.index)
	it.index++
	if item == nil { // a hole
		item = goja.Undefined()
	}
	return it.result(item)
}

func (it *iterator) callInner(method goja.Value) goja.Value {
	if _, callable := goja.AssertFunction(method); !callable {
		panic(it.runtime.VM.NewTypeError("the iterator's method is not a function"))
	}
	return invoke(method, it.inner)
}

func (it *iterator) close() goja.Value {
	delete(it.runtime.loops, it.listed)
	if it.lent || it.inner == nil {
		return it.result(nil)
	}
	method := it.inner.Get("return")
	if method == nil || goja.IsUndefined(method) || goja.IsNull(method) {
		return it.result(nil)
	}
	return it.callInner(method)
}

func (r *Runtime) reopen(c hookCall) goja.Value {
	v, loop := named[*resolve.Loop](c, 1)
	// A copy, since a generator that is being closed leaves its old loop after the new one has ended.
	it := *c.coroutine().moving.iterators[v.identity(loop)]
	it.lent, it.first = false, c.Argument(0)
	if it.array != nil {
		r.listLoop(&it)
	}
	return it.wrap()
}
