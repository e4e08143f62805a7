package values

import (
	"cmp"
	"maps"
	"math/big"
	"reflect"
	"slices"

	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/internal/nesting"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file converts values that have no declared type: payloads, events and misfits.

// maxLooseDepth and maxLooseNodes bound a walk through data that may be cyclic or share much.
const (
	maxLooseDepth = 128
	maxLooseNodes = 1 << 22
)

type payload struct {
	c     *Converter
	value goja.Value
}

// Payload wraps a script's value so that other scripts get the value itself, and Go code a copy.
func (c *Converter) Payload(value goja.Value) engine.Exporter { return payload{c, value} }

func (p payload) Export() any { return p.c.Export(p.value) }

// ToGo copies a value as nil, bool, float64, string, *big.Int, a vector, *engine.Entity,
// []any or map[string]any. A script gives its entity; a function, or a cycle, gives nil.
func (c *Converter) ToGo(value goja.Value) any {
	return (&looseReader{Converter: c}).toGo(value, nil)
}

// Export is ToGo for the host. It also gives a Date as a time.Time, a typed array as a slice, the host's
// own objects as themselves, and a fulfilled promise as its result. It warns of what else it leaves out.
func (c *Converter) Export(value goja.Value) any { return (&HostReader{Converter: c}).export(value) }

func (r *HostReader) export(value goja.Value) any {
	return (&looseReader{Converter: r.Converter, host: r}).toGo(value, nil)
}

type looseReader struct {
	*Converter
	host  *HostReader // nil unless it is for the host
	nodes int
}

func (c *looseReader) leaveOut(what string) any {
	if c.host != nil {
		c.warnOnce("%s cannot be given to Go code, which gets nil in its place", what)
	}
	return nil
}

// forHost takes an object that is not plain data.
func (c *looseReader) forHost(object *goja.Object, within []*goja.Object) any {
	if date, valid := dateOf(object); valid {
		return date
	}
	if name := c.builtInName(object); name != "" && name != "Date" {
		numbers := reflect.ValueOf(object.Export())
		return reflect.AppendSlice(reflect.Zero(numbers.Type()), numbers).Interface()
	}
	switch promise := objects.AsPromise(object); {
	case promise == nil:
	case promise.State() == goja.PromiseStateFulfilled:
		return c.toGo(promise.Result(), within)
	case len(within) == 1: // an async handler of an event has no result yet, and need have none
		return nil
	}
	if objects.IsProxy(object) {
		return c.leaveOut("a proxy")
	}
	held, isHosts := c.Realm.Unwrap(object).(*hostObject)
	if !isHosts {
		return c.leaveOut("a " + cmp.Or(c.Realm.ClassName(object), "value of no class"))
	}
	found, _, err := c.goObject(held.Class, object, !c.host.Unused)
	if err != nil {
		c.warnOnce("Go code gets nil: %v", err)
	}
	if found == nil {
		c.host.Absent++
	}
	return found
}

func (c *looseReader) toGo(value goja.Value, within []*goja.Object) any {
	object, isObject := value.(*goja.Object)
	c.nodes++
	switch {
	case objects.IsAbsent(value):
		return nil
	case c.nodes > maxLooseNodes:
		return c.leaveOut("what lies beyond the first four million values")
	case goja.IsNumber(value):
		return value.ToFloat()
	case !isObject:
		return value.Export()
	case len(within) > maxLooseDepth || slices.Contains(within, object):
		return c.leaveOut("an object that holds itself, or is nested too deep,")
	}
	within = append(within, object)
	switch c.Realm.Kind(object) {
	case objects.VectorObject, objects.EngineObject:
		if v, ok := c.Realm.Unwrap(value).(*vectors.Vector); ok {
			return c.vectorToGo(v)
		}
		if entity := c.Handles.EntityOf(value); entity != nil {
			return entity
		}
	case objects.ArrayObject, objects.SetObject:
		var items []goja.Value
		if c.Realm.Kind(object) == objects.SetObject {
			c.Realm.Each(object, func(_, item goja.Value) { items = append(items, item) })
		} else {
			items, _ = objects.Elements(object) // an absurd array gives an empty one
		}
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = c.toGo(item, within)
		}
		return list
	case objects.MapObject:
		entries := map[string]any{}
		c.Realm.Each(object, func(key, item goja.Value) { entries[c.Printer.Format(key)] = c.toGo(item, within) })
		return entries
	case objects.PlainObject, objects.ClassInstance:
		entries := map[string]any{}
		for _, property := range c.Realm.Properties(object) {
			if property.Enumerable && property.Value != nil {
				entries[property.Name] = c.toGo(property.Value, within)
			}
		}
		return entries
	}
	if c.host == nil {
		return nil
	}
	return c.forHost(object, within)
}

// vectorToGo gives nil for a view of something that is destroyed.
func (c *Converter) vectorToGo(v *vectors.Vector) (copied any) {
	if !v.IsView() {
		return v.Load().Stored(v.Kind())
	}
	if thrown := c.Realm.VM.Try(func() { copied = v.Load().Stored(v.Kind()) }); thrown != nil {
		return nil
	}
	return copied
}

// FromGo copies a Go value for a script. It takes what ToGo gives, and any type that a host's call may return.
// A value that cannot cross, holds itself or is too deep is reported and gives undefined.
func (c *Converter) FromGo(value any) goja.Value {
	converted, err := c.fromGo(value, 0)
	if err != nil {
		c.World.Report(diag.Errorf(diag.Place{}, "the host's %T reaches the script as undefined: %v", value, err))
		return goja.Undefined()
	}
	return converted
}

// fromGo stops at the first error. Going on through a list that holds itself twice would take for ever.
func (c *Converter) fromGo(value any, depth int) (goja.Value, error) {
	if depth > nesting.Limit {
		return nil, nesting.ErrTooDeep
	}
	switch v := value.(type) {
	case nil:
		return goja.Undefined(), nil
	case payload:
		return v.value, nil
	case *engine.Entity:
		return c.Handles.Entity(v), nil
	case *big.Int, int, int64, uint64, float64, bool, string:
		return c.Realm.VM.ToValue(v), nil
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			converted, err := c.fromGo(item, depth+1)
			if err != nil {
				return nil, err
			}
			items[i] = converted
		}
		return c.Realm.VM.NewArray(items...), nil
	case map[string]any:
		object := c.Realm.VM.NewObject()
		for _, key := range slices.Sorted(maps.Keys(v)) {
			converted, err := c.fromGo(v[key], depth+1)
			if err != nil {
				return nil, err
			}
			objects.Define(object, key, converted)
		}
		return object, nil
	}
	if copier := c.Copier(); copier.NeedsTree(value) {
		tree, err := copier.CopyLoose(value)
		if err != nil {
			return nil, err
		}
		return c.FromTree(tree), nil
	}
	t, _ := engine.NewGoType(reflect.TypeOf(value))                                              // or it would need a tree
	converted, _ := c.ToScript(t.Stored, t.Read(reflect.ValueOf(value)), c.Realm.VM.NewObject()) // only script references can fail
	return converted, nil
}

// ToJSON gives any value as nearly as JSON can hold it.
func (c *Converter) ToJSON(value goja.Value) *jsonc.Node { return looseNode(c.ToGo(value)) }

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
		parts := vectors.FromStored(v)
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
func (c *Converter) FromJSON(node *jsonc.Node) goja.Value {
	switch node.Kind {
	case jsonc.Bool:
		return c.Realm.VM.ToValue(node.Text == "true")
	case jsonc.Number:
		number, _ := node.Float() // one too large for a float is an infinity, as with JSON.parse
		return c.Realm.VM.ToValue(number)
	case jsonc.String:
		return c.Realm.VM.ToValue(node.Text)
	case jsonc.Array:
		return objects.ArrayOf(c.Realm, node.Items, c.FromJSON)
	case jsonc.Object:
		object := c.Realm.VM.NewObject()
		for i, key := range node.Keys {
			objects.Define(object, key, c.FromJSON(node.Items[i]))
		}
		return object
	}
	return goja.Null()
}
