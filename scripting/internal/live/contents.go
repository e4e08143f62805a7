package live

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/unit"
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
	mapSet, mapClear, setAdd, setClear, isExtensible, ownSymbols, describe, define goja.Callable
}

func (c *collections) capture(vm *goja.Runtime) {
	method := func(path string) goja.Callable {
		object := vm.GlobalObject()
		for name := range strings.SplitSeq(path, ".") {
			object = object.Get(name).(*goja.Object)
		}
		callable, _ := goja.AssertFunction(object)
		return callable
	}
	c.mapSet, c.mapClear = method("Map.prototype.set"), method("Map.prototype.clear")
	c.setAdd, c.setClear = method("Set.prototype.add"), method("Set.prototype.clear")
	c.isExtensible, c.ownSymbols = method("Object.isExtensible"), method("Object.getOwnPropertySymbols")
	c.describe, c.define = method("Object.getOwnPropertyDescriptor"), method("Object.defineProperty")
}

// maxItems is the longest array that is looked into. A longer one is sparse, or is data and not state.
const maxItems = 1 << 22

var functionOwn = []string{"length", "name", "prototype", "arguments", "caller"}

func (r *Runtime) read(object *goja.Object) contents {
	c := contents{kind: r.b.Objects.Kind(object)}
	switch c.kind {
	case seam.ArrayObject:
		if length := object.Get("length").ToInteger(); length > maxItems {
			c.kind = seam.OtherObject
		} else {
			c.items = make([]goja.Value, length)
		}
		for i := range c.items {
			c.items[i] = object.GetIdx(int64(i))
		}
	case seam.SetObject:
		r.b.Objects.Each(object, func(_, item goja.Value) { c.items = append(c.items, item) })
	case seam.MapObject:
		r.b.Objects.Each(object, func(key, value goja.Value) { c.entries = append(c.entries, entry{seam.Property{Value: value}, key}) })
	case seam.OtherObject:
		c.bytes = slices.Clone(r.rawBytes(object))
	case seam.VectorObject:
		for _, name := range object.Keys() {
			c.entries = append(c.entries, entry{Property: seam.Property{Name: name, Value: object.Get(name)}})
		}
	case seam.PlainObject, seam.ClassInstance, seam.FunctionObject:
		for _, name := range object.GetOwnPropertyNames() {
			if c.kind == seam.FunctionObject && slices.Contains(functionOwn, name) {
				continue
			}
			if property, found := r.b.Objects.Property(object, name); found {
				c.entries = append(c.entries, entry{Property: property})
			}
		}
	}
	return c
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

// write makes an object that holds now hold wanted. What a frozen object refuses is left as it is.
func (r *Runtime) write(object *goja.Object, now, wanted contents) {
	switch wanted.kind {
	case seam.ArrayObject:
		_ = object.Set("length", min(len(now.items), len(wanted.items)))
		for i, item := range wanted.items {
			if name := r.VM.ToValue(i).String(); item == nil {
				_ = object.Delete(name)
			} else if i >= len(now.items) || !same(item, now.items[i]) {
				_ = object.Set(name, item)
			}
		}
		_ = object.Set("length", len(wanted.items))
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
		r.writeProperties(object, now.entries, wanted.entries)
	}
}

func (r *Runtime) writeProperties(object *goja.Object, now, wanted []entry) {
	// From the first key that differs, everything is defined anew, which keeps the order.
	aligned := 0
	for aligned < min(len(now), len(wanted)) && now[aligned].Name == wanted[aligned].Name {
		aligned++
	}
	for _, e := range slices.Backward(now[aligned:]) {
		_ = object.Delete(e.Name)
	}
	for i, e := range wanted {
		if i >= aligned || !sameEntry(e, now[i]) {
			_ = define(object, e.Property)
		}
	}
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

// defineField defines a field as a class would. A #private one is hidden.
func defineField(object *goja.Object, key string, value goja.Value) error {
	return object.DefineDataProperty(key, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.ToFlag(unit.PrivateName(key) == key))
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
