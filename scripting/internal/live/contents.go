package live

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/gojaprivate"
	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// This file reads and writes any container in one way, one level deep, without running script.

// entry is a property, an element, or a Map's or Set's entry.
type entry struct {
	seam.Property
	key goja.Value // of a Map
}

type contents struct {
	kind    seam.Kind
	entries []entry      // of an object, a function or a Map
	items   []goja.Value // of an array or a Set; nil is a hole
	bytes   []byte       // of a typed array or a buffer
}

// collections holds the built-ins as they were before any script could replace them.
type collections struct {
	arrayValues                                                              goja.Value
	mapSet, mapClear, setAdd, setClear, ownSymbols, describe, define, freeze goja.Callable
	// These cannot throw, and are called for every object or property, so they are called directly.
	hasOwn, preventExtensions, isExtensible, isFrozen, isEnumerable, lookUpGetter func(goja.FunctionCall) goja.Value
}

func (c *collections) capture(vm *goja.Runtime) {
	find := func(path string) *goja.Object {
		object := vm.GlobalObject()
		for name := range strings.SplitSeq(path, ".") {
			object = object.Get(name).(*goja.Object)
		}
		return object
	}
	method := func(path string) goja.Callable {
		callable, _ := goja.AssertFunction(find(path))
		return callable
	}
	direct := func(path string) func(goja.FunctionCall) goja.Value {
		return find(path).Export().(func(goja.FunctionCall) goja.Value)
	}
	c.isExtensible, c.isEnumerable = direct("Object.isExtensible"), direct("Object.prototype.propertyIsEnumerable")
	c.isFrozen, c.freeze = direct("Object.isFrozen"), method("Object.freeze")
	c.hasOwn, c.preventExtensions = direct("Object.prototype.hasOwnProperty"), direct("Object.preventExtensions")
	c.arrayValues = find("Array.prototype").GetSymbol(goja.SymIterator)
	c.lookUpGetter = direct("Object.prototype.__lookupGetter__")
	member := func(class goja.Value, name string) goja.Callable {
		callable, _ := goja.AssertFunction(class.(*goja.Object).Get("prototype").(*goja.Object).Get(name))
		return callable
	}
	global := gojaprivate.MakeLazy(vm.GlobalObject()) // until a class is made, there is no object to use its methods on
	global.WhenMade("Map", func(class goja.Value) { c.mapSet, c.mapClear = member(class, "set"), member(class, "clear") })
	global.WhenMade("Set", func(class goja.Value) { c.setAdd, c.setClear = member(class, "add"), member(class, "clear") })
	c.ownSymbols = method("Object.getOwnPropertySymbols")
	c.describe, c.define = method("Object.getOwnPropertyDescriptor"), method("Object.defineProperty")
}

// maxItems is the longest array that is looked into. A longer one is sparse, or is data and not state.
const maxItems = 1 << 22

// usualNames is room on the stack for the keys of most objects.
const usualNames = 32

var functionOwn = []string{"length", "name", "prototype", "arguments", "caller"}

func (r *Runtime) kindOf(object *goja.Object) seam.Kind {
	kind := r.b.Objects.Kind(object)
	if kind == seam.ArrayObject && object.Get("length").ToInteger() > maxItems {
		return seam.OtherObject
	}
	return kind
}

func (r *Runtime) read(object *goja.Object) contents { return r.readOver(contents{}, object) }

// readOver is read, in the memory of contents that are no longer needed.
func (r *Runtime) readOver(spare contents, object *goja.Object) contents {
	c := contents{kind: r.kindOf(object), entries: spare.entries[:0], items: spare.items[:0]}
	switch c.kind {
	case seam.ArrayObject:
		length := object.Get("length").ToInteger()
		c.items = slices.Grow(c.items, int(length))
		for i := range length {
			c.items = append(c.items, object.GetIdx(i))
		}
	case seam.SetObject, seam.MapObject:
		return r.withMembers(c, object)
	case seam.OtherObject:
		c.bytes = slices.Clone(r.rawBytes(object))
	case seam.VectorObject:
		for _, name := range object.Keys() {
			c.entries = append(c.entries, entry{Property: seam.Property{Name: name, Value: object.Get(name)}})
		}
	case seam.PlainObject, seam.ClassInstance:
		c.entries = r.appendProperties(c.entries, object)
	case seam.FunctionObject:
		for _, name := range core.AppendNames(make([]string, 0, usualNames), object) {
			if slices.Contains(functionOwn, name) {
				continue
			}
			if property, found := r.b.Objects.Property(object, name); found {
				c.entries = append(c.entries, entry{Property: property})
			}
		}
	}
	return c
}

// withMembers reads a Set or a Map. It is apart because its closure moves c to the heap.
func (r *Runtime) withMembers(c contents, collection *goja.Object) contents {
	r.b.Objects.Each(collection, func(key, value goja.Value) {
		if c.kind == seam.SetObject {
			c.items = append(c.items, value)
		} else {
			c.entries = append(c.entries, entry{seam.Property{Value: value}, key})
		}
	})
	return c
}

// appendProperties reads an ordinary object. A descriptor is an object of its own, and dear, so only a
// property that may be an accessor gets one. The rest are given as writable: writeProperties asks when it matters.
func (r *Runtime) appendProperties(entries []entry, object *goja.Object) []entry {
	names := core.AppendNames(make([]string, 0, usualNames), object)
	entries = slices.Grow(entries, len(names))
	for _, name := range names {
		if data, found := core.OwnData(object, name); found && !goja.IsUndefined(data.Value) {
			entries = append(entries, entry{Property: seam.Property{Name: name, Value: data.Value, Enumerable: data.Enumerable, Writable: true}})
			continue
		}
		about := goja.FunctionCall{This: object, Arguments: []goja.Value{r.VM.ToValue(name)}}
		var value goja.Value
		if goja.IsUndefined(r.collections.lookUpGetter(about)) {
			value = object.Get(name)
		}
		if value != nil && !goja.IsUndefined(value) {
			enumerable := r.collections.isEnumerable(about).ToBoolean()
			entries = append(entries, entry{Property: seam.Property{Name: name, Value: value, Enumerable: enumerable, Writable: true}})
		} else if property, found := r.b.Objects.Property(object, name); found {
			entries = append(entries, entry{Property: property})
		}
	}
	return entries
}

// item gives an array's element, or nil if there is none at that index.
func (c contents) item(index int) goja.Value {
	if index < 0 || index >= len(c.items) {
		return nil
	}
	return c.items[index]
}

// rawBytes gives the memory behind a buffer or a typed array, or nil.
func (r *Runtime) rawBytes(object *goja.Object) []byte {
	exported := object.ExportType()
	if exported == nil || exported.Name() != "ArrayBuffer" && !strings.HasPrefix(exported.String(), "[]") {
		return nil
	}
	var raw []byte
	_ = r.VM.ExportTo(object, &raw) // what has no bytes gives none
	return raw
}

// same is Object.is, with nil for what is absent.
func same(a, b goja.Value) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return a.SameAs(b)
}

func sameEntry(a, b entry) bool {
	return a.Name == b.Name && same(a.key, b.key) && same(a.Value, b.Value) && same(a.Get, b.Get) && same(a.Set, b.Set)
}

func (c contents) equal(other contents) bool {
	return slices.EqualFunc(c.entries, other.entries, sameEntry) && slices.EqualFunc(c.items, other.items, same) && bytes.Equal(c.bytes, other.bytes)
}

// each visits the objects that the contents hold.
func (c contents) each(visit func(*goja.Object)) {
	look := func(value goja.Value) {
		if object, ok := value.(*goja.Object); ok {
			visit(object)
		}
	}
	for _, e := range c.entries {
		look(e.key)
		look(e.Value)
	}
	for _, item := range c.items {
		look(item)
	}
}

// write makes an object that holds now hold wanted. It writes all that it can, and fails if the object refused any of it.
func (r *Runtime) write(object *goja.Object, now, wanted contents) error {
	switch wanted.kind {
	case seam.ArrayObject:
		return writeItems(object, now, wanted.items)
	case seam.SetObject:
		mustValue(r.collections.setClear(object))
		for _, item := range wanted.items {
			mustValue(r.collections.setAdd(object, item))
		}
	case seam.MapObject:
		mustValue(r.collections.mapClear(object))
		for _, e := range wanted.entries {
			mustValue(r.collections.mapSet(object, e.key, e.Value))
		}
	case seam.OtherObject:
		copy(r.rawBytes(object), wanted.bytes)
	case seam.VectorObject:
		for _, e := range wanted.entries {
			must(object.Set(e.Name, e.Value))
		}
	default:
		return r.writeProperties(object, now.entries, wanted.entries)
	}
	return nil
}

func writeItems(array *goja.Object, now contents, wanted []goja.Value) (refusal error) {
	for i, item := range wanted {
		switch {
		case same(item, now.item(i)):
		case item == nil:
			refusal = cmp.Or(refusal, array.Delete(strconv.Itoa(i)))
		default:
			refusal = cmp.Or(refusal, array.Set(strconv.Itoa(i), item))
		}
	}
	if len(wanted) != len(now.items) {
		refusal = cmp.Or(refusal, array.Set("length", len(wanted)))
	}
	return refusal
}

func (r *Runtime) writeProperties(object *goja.Object, now, wanted []entry) (refusal error) {
	// From the first key that differs, everything is defined anew, which keeps the order.
	aligned := 0
	for aligned < min(len(now), len(wanted)) && now[aligned].Name == wanted[aligned].Name {
		aligned++
	}
	var changes []seam.Property
	for i, e := range wanted {
		if i >= aligned || !sameEntry(e, now[i]) {
			if present, found := r.b.Objects.Property(object, e.Name); found && present.Value != nil {
				e.Writable = present.Writable
			}
			changes = append(changes, e.Property)
		}
	}
	// An object that takes no new keys could not have one back, so it loses only those that are not wanted.
	extensible := r.extensible(object)
	stays := map[string]bool{}
	for _, e := range wanted[aligned:] {
		stays[e.Name] = true
	}
	for _, e := range slices.Backward(now[aligned:]) {
		if stays[e.Name] && !extensible {
			continue
		}
		if err := object.Delete(e.Name); !stays[e.Name] { // one that stays is merely out of order
			refusal = cmp.Or(refusal, err)
		}
	}
	for _, property := range changes {
		if present, found := r.b.Objects.Property(object, property.Name); !found || !sameEntry(entry{Property: present}, entry{Property: property}) {
			refusal = cmp.Or(refusal, define(object, property))
		}
	}
	return refusal
}

func define(object *goja.Object, p seam.Property) error {
	if p.Value == nil {
		return object.DefineAccessorProperty(p.Name, p.Get, p.Set, goja.FLAG_TRUE, goja.ToFlag(p.Enumerable))
	}
	if err := object.DefineDataProperty(p.Name, p.Value, goja.ToFlag(p.Writable), goja.FLAG_TRUE, goja.ToFlag(p.Enumerable)); err == nil {
		return nil
	}
	return object.Set(p.Name, p.Value) // a sealed object still takes values
}

// mapKey gives a value as a Go map key, with a Map's idea of equality.
func mapKey(value goja.Value) any {
	switch {
	case goja.IsNumber(value) && math.IsNaN(value.ToFloat()):
		return [1]string{"NaN"}
	case goja.IsNumber(value):
		return value.ToFloat()
	case goja.IsString(value):
		return value.String()
	case goja.IsBigInt(value):
		return [1]string{value.String()}
	}
	return value
}
