package live

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// slot is one own property, whose key may be a symbol.
type slot struct {
	seam.Property
	slotKey
	configurable bool
}

type slotKey struct {
	name   string
	symbol *goja.Symbol
}

func (r *Runtime) slotOf(object *goja.Object, key slotKey) slot {
	var value goja.Value = key.symbol
	if key.symbol == nil {
		if data, found := core.OwnData(object, key.name); found {
			return slot{seam.Property{Name: key.name, Value: data.Value, Enumerable: data.Enumerable, Writable: data.Writable}, key, data.Configurable}
		}
		value = r.VM.ToValue(key.name)
	}
	descriptor := mustValue(r.collections.describe(goja.Undefined(), object, value)).(*goja.Object)
	flag := func(name string) bool { return descriptor.Get(name) != nil && descriptor.Get(name).ToBoolean() }
	return slot{seam.Property{
		Name: key.name, Value: descriptor.Get("value"), Get: descriptor.Get("get"), Set: descriptor.Get("set"),
		Enumerable: flag("enumerable"), Writable: flag("writable"),
	}, key, flag("configurable")}
}

func (r *Runtime) symbolsOf(object *goja.Object) (symbols []*goja.Symbol) {
	list := mustValue(r.collections.ownSymbols(goja.Undefined(), object)).(*goja.Object)
	for _, item := range r.read(list).items {
		symbols = append(symbols, item.(*goja.Symbol))
	}
	return symbols
}

func (r *Runtime) symbolSlots(object *goja.Object) (slots []slot) {
	for _, symbol := range r.symbolsOf(object) {
		slots = append(slots, r.slotOf(object, slotKey{symbol: symbol}))
	}
	return slots
}

// slotsOf reads all of an object's own properties.
func (r *Runtime) slotsOf(object *goja.Object) (slots []slot) {
	names := object.GetOwnPropertyNames()
	slots = make([]slot, 0, len(names))
	for _, name := range names {
		slots = append(slots, r.slotOf(object, slotKey{name: name}))
	}
	return append(slots, r.symbolSlots(object)...)
}

func (s slot) install(object *goja.Object) error {
	writable, configurable, enumerable := goja.ToFlag(s.Writable), goja.ToFlag(s.configurable), goja.ToFlag(s.Enumerable)
	switch {
	case s.Value != nil && s.symbol != nil:
		return object.DefineDataPropertySymbol(s.symbol, s.Value, writable, configurable, enumerable)
	case s.Value != nil:
		return object.DefineDataProperty(s.name, s.Value, writable, configurable, enumerable)
	case s.symbol != nil:
		return object.DefineAccessorPropertySymbol(s.symbol, s.Get, s.Set, configurable, enumerable)
	}
	return object.DefineAccessorProperty(s.name, s.Get, s.Set, configurable, enumerable)
}

func (k slotKey) remove(object *goja.Object) error {
	if k.symbol != nil {
		return object.DeleteSymbol(k.symbol)
	}
	return object.Delete(k.name)
}
