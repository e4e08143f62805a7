package vm

import (
	"strings"

	"github.com/dop251/goja"
)

// longArray is the length from which a guard can afford to look at the elements.
const longArray = 1024

func lengthOf(value goja.Value) float64 {
	if object, ok := value.(*goja.Object); ok {
		return sizeOf(object.Get("length"))
	}
	return 0
}

func asArray(value goja.Value) *goja.Object {
	if object, ok := value.(*goja.Object); ok && object.ClassName() == "Array" {
		return object
	}
	return nil
}

func (g *guards) checkLength(name string, call goja.FunctionCall) {
	g.checkElements(name, lengthOf(call.This))
}

func (g *guards) guardArrays() {
	prototype := g.object("Array.prototype")
	// Those that take a callback are here because they do not call it for holes.
	g.checked(prototype, `copyWithin every filter flatMap forEach includes indexOf lastIndexOf map reduce reduceRight reverse
		shift slice some splice toReversed toSpliced unshift with`, g.checkLength)
	g.checked(prototype, "fill", func(name string, call goja.FunctionCall) { g.reserveElements(name, lengthOf(call.This)) })
	g.checked(g.object("Array"), "from", func(name string, call goja.FunctionCall) {
		g.reserveElements(name, lengthOf(call.Argument(0))+charactersOf(call.Argument(0)))
	})
	g.checked(prototype, "concat", func(name string, call goja.FunctionCall) {
		count := lengthOf(call.This)
		for _, arg := range call.Arguments {
			if asArray(arg) != nil {
				count += lengthOf(arg)
			}
		}
		g.reserveElements(name, count)
	})
	g.checked(g.object("Function.prototype"), "apply", func(name string, call goja.FunctionCall) { g.checkElements(name, lengthOf(call.Argument(1))) })
	g.checked(prototype, "flat", g.checkFlat)
	g.checked(prototype, "join toLocaleString", g.checkJoin)
	g.wrap(prototype, "join toLocaleString", g.bounded)
	text := g.function("String")
	g.wrap(prototype, "sort toSorted", func(name string, original native) native { return g.interruptibleSort(name, original, text) })
	g.guardIterators(prototype)
}

// guardIterators is for spreading and new Set, which loop in Go. It leaves next alone, since goja has a fast path for that.
func (g *guards) guardIterators(prototype *goja.Object) {
	g.checked(prototype, "entries keys values", g.checkLength)
	must(prototype.SetSymbol(goja.SymIterator, prototype.Get("values")))
}

func (g *guards) reserveElements(name string, count float64) {
	g.checkElements(name, count)
	g.reserve(name, count*elementBytes)
}

func (g *guards) checkFlat(name string, call goja.FunctionCall) {
	levels, count := 1.0, 0.0
	if !goja.IsUndefined(call.Argument(0)) {
		levels = sizeOf(call.Argument(0))
	}
	var visit func(array *goja.Object, depth int)
	visit = func(array *goja.Object, depth int) {
		length := lengthOf(array)
		count += length
		g.checkElements(name, count)
		g.checkDepth(name, depth)
		g.poll()
		for i := int64(0); float64(depth) <= levels && i < int64(length); i++ {
			if inner := asArray(array.GetIdx(i)); inner != nil {
				visit(inner, depth+1)
			}
		}
	}
	if array, ok := call.This.(*goja.Object); ok {
		visit(array, 1)
	}
}

func (g *guards) checkJoin(name string, call goja.FunctionCall) {
	length := lengthOf(call.This)
	g.checkElements(name, length)
	count := (length - 1) * charactersOf(call.Argument(0))
	if array := asArray(call.This); array != nil && length >= longArray {
		for i := range int64(length) {
			count += charactersOf(array.GetIdx(i))
		}
	}
	g.checkCharacters(name, count)
}

// interruptibleSort spells the default order out for a long array, so that the time budget can stop it.
func (g *guards) interruptibleSort(name string, original, text native) native {
	byText := g.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		g.poll()
		return g.vm.ToValue(invoke(text, nil, call.Argument(0)).(goja.String).CompareTo(invoke(text, nil, call.Argument(1)).(goja.String)))
	})
	return func(call goja.FunctionCall) goja.Value {
		length := lengthOf(call.This)
		if g.checkElements(name, length); length >= longArray && goja.IsUndefined(call.Argument(0)) {
			call.Arguments = []goja.Value{byText}
		}
		return original(call)
	}
}

func (g *guards) guardBuffers() {
	for name := range strings.FieldsSeq(`ArrayBuffer Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array
		Float16Array Float32Array Float64Array BigInt64Array BigUint64Array`) {
		g.replaceClass(name, func(original *goja.Object) *goja.Object {
			width, label := 1.0, "new "+name
			if name != "ArrayBuffer" {
				width = sizeOf(original.Get("BYTES_PER_ELEMENT"))
			}
			return g.wrapClass(original, func(args []goja.Value) []goja.Value {
				if len(args) > 0 {
					g.reserve(label, width*(sizeOf(args[0])+lengthOf(args[0])))
				}
				return args
			})
		})
	}
	g.object("ArrayBuffer") // it cannot wait for its name to be used, since any typed array's buffer leads to it
	shared := g.object("Int8Array.prototype").Prototype()
	g.checked(shared, "join sort toSorted", g.checkLength)
	g.guardIterators(shared)
}
