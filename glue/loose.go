package glue

import (
	"fmt"
	"maps"
	"math/big"
	"reflect"
	"slices"

	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file converts values that have no declared type: payloads, events and misfits.

// maxLooseDepth and maxLooseNodes bound a walk through data that may be cyclic or share much.
const (
	maxLooseDepth = 128
	maxLooseNodes = 1 << 22
)

type payload struct {
	b     *Bindings
	value goja.Value
}

// Payload wraps a script's value so that other scripts get the value itself, and Go code a copy.
func (b *Bindings) Payload(value goja.Value) engine.Exporter { return payload{b, value} }

func (p payload) Export() any { return p.b.ToGo(p.value) }

// ToGo copies a value as nil, bool, float64, string, *big.Int, a vector, *engine.Entity,
// []any or map[string]any. A script gives its entity; a function, or a cycle, gives nil.
func (b *Bindings) ToGo(value goja.Value) any {
	budget := maxLooseNodes
	return b.toGo(value, nil, &budget)
}

func (b *Bindings) toGo(value goja.Value, within []*goja.Object, budget *int) any {
	object, isObject := value.(*goja.Object)
	switch *budget--; {
	case isAbsent(value) || *budget < 0:
		return nil
	case goja.IsNumber(value):
		return value.ToFloat()
	case !isObject:
		return value.Export()
	case len(within) > maxLooseDepth || slices.Contains(within, object):
		return nil
	}
	within = append(within, object)
	switch b.Kind(object) {
	case VectorObject, EngineObject:
		if v, ok := b.unwrap(value).(*vector); ok && v.live == nil {
			return vectorValue(v.kind, v.value)
		} else if ok {
			var loaded any
			_ = b.vm.Try(func() { loaded = vectorValue(v.kind, v.load()) }) // a dead view gives nil
			return loaded
		} else if entity := b.entityOf(value); entity != nil {
			return entity
		}
	case ArrayObject, SetObject:
		items, _ := elements(object) // an absurd array gives an empty one
		if b.Kind(object) == SetObject {
			b.Each(object, func(_, item goja.Value) { items = append(items, item) })
		}
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = b.toGo(item, within, budget)
		}
		return list
	case MapObject:
		entries := map[string]any{}
		b.Each(object, func(key, item goja.Value) { entries[b.Format(key)] = b.toGo(item, within, budget) })
		return entries
	case PlainObject, ClassInstance:
		entries := map[string]any{}
		for _, property := range b.Properties(object) {
			if property.Enumerable && property.Value != nil {
				entries[property.Name] = b.toGo(property.Value, within, budget)
			}
		}
		return entries
	}
	return nil
}

// FromGo copies a Go value for a script. It takes what ToGo gives, and any type that a native behaviour's field may have.
func (b *Bindings) FromGo(value any) goja.Value {
	switch v := value.(type) {
	case nil:
		return goja.Undefined()
	case payload:
		return v.value
	case *engine.Entity:
		return b.Entity(v)
	case *big.Int, int, int64, uint64, float64, bool, string:
		return b.vm.ToValue(v)
	case []any:
		return arrayOf(b, v, b.FromGo)
	case map[string]any:
		object := b.vm.NewObject()
		for _, key := range slices.Sorted(maps.Keys(v)) {
			b.constant(object, key, b.FromGo(v[key]))
		}
		return object
	}
	if t, err := engine.NewGoType(reflect.TypeOf(value)); err == nil {
		converted, _ := b.ToScript(t.Stored, t.Read(reflect.ValueOf(value)), b.vm.NewObject()) // only script references can fail
		return converted
	}
	return b.vm.ToValue(fmt.Sprint(value))
}

// ToJSON gives any value as nearly as JSON can hold it.
func (b *Bindings) ToJSON(value goja.Value) *jsonc.Node { return looseNode(b.ToGo(value)) }

func looseNode(value any) *jsonc.Node {
	switch v := value.(type) {
	case bool:
		return jsonc.NewBool(v)
	case float64:
		return jsonc.NewNumber(v)
	case string:
		return jsonc.NewString(v)
	case *big.Int:
		return jsonc.NewString(v.String())
	case *engine.Entity:
		return jsonc.NewString(v.Key())
	case mgl64.Vec2:
		return looseNode([]any{v[0], v[1]})
	case mgl64.Vec3:
		return looseNode([]any{v[0], v[1], v[2]})
	case mgl64.Vec4, mgl64.Quat, storage.RGBA:
		parts := vectorComponents(v)
		return looseNode([]any{parts[0], parts[1], parts[2], parts[3]})
	case []any:
		node := jsonc.NewArray()
		for _, item := range v {
			node.Append(looseNode(item))
		}
		return node
	case map[string]any:
		node := jsonc.NewObject()
		for _, key := range slices.Sorted(maps.Keys(v)) {
			node.Keys, node.Items = append(node.Keys, key), append(node.Items, looseNode(v[key]))
		}
		return node
	}
	return jsonc.NewNull()
}

// FromJSON gives parsed JSON as plain script values.
func (b *Bindings) FromJSON(node *jsonc.Node) goja.Value {
	switch node.Kind {
	case jsonc.Bool:
		return b.vm.ToValue(node.Text == "true")
	case jsonc.Number:
		number, _ := node.Float() // one too large for a float is an infinity, as with JSON.parse
		return b.vm.ToValue(number)
	case jsonc.String:
		return b.vm.ToValue(node.Text)
	case jsonc.Array:
		return arrayOf(b, node.Items, b.FromJSON)
	case jsonc.Object:
		object := b.vm.NewObject()
		for i, key := range node.Keys {
			b.constant(object, key, b.FromJSON(node.Items[i]))
		}
		return object
	}
	return goja.Null()
}
