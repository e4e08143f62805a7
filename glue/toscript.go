package glue

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage"
)

// ToScript makes a script's value from a stored one that fits t. like, which may
// be nil, is the value that it replaces, and chooses the class of a record or map.
func (b *Bindings) ToScript(t storage.Type, value storage.Value, like goja.Value) (goja.Value, error) {
	if value == nil {
		return goja.Null(), nil
	}
	if kind, isVector := vectorKindOf(t.Kind); isVector {
		return b.newVector(kind, vectorComponents(value)), nil
	}
	switch t.Kind {
	case storage.Int64:
		return b.vm.ToValue(big.NewInt(value.(int64))), nil
	case storage.Uint64:
		return b.vm.ToValue(new(big.Int).SetUint64(value.(uint64))), nil
	case storage.Enum:
		return b.vm.ToValue(t.Members[slices.IndexFunc(t.Members, func(m storage.EnumMember) bool { return m.Name == value })].Value), nil
	case storage.Entity, storage.Script:
		return b.reference(t, value.(storage.Ref))
	case storage.Array:
		var failure error
		model := b.sample(like)
		array := arrayOf(b, value.([]storage.Value), func(item storage.Value) goja.Value {
			made, err := b.ToScript(*t.Elem, item, model)
			if err != nil {
				failure = err
			}
			return made
		})
		return array, failure
	case storage.Map, storage.Record:
		model, _ := like.(*goja.Object)
		return b.keyed(t, value.(storage.Entries), model)
	}
	return b.vm.ToValue(value), nil
}

// sample gives one element of an array or a map, to show what class the others have, or nil.
func (b *Bindings) sample(collection goja.Value) (element goja.Value) {
	switch object, _ := collection.(*goja.Object); {
	case object == nil:
	case b.Kind(object) == ArrayObject:
		return object.GetIdx(0)
	case b.Kind(object) == MapObject:
		b.Each(object, func(_, item goja.Value) { element = item })
	case b.Kind(object) == PlainObject && len(object.Keys()) > 0:
		return object.Get(object.Keys()[0])
	}
	return element
}

func (b *Bindings) reference(t storage.Type, ref storage.Ref) (goja.Value, error) {
	if ref == "" || b.world.Resolve(ref) == nil {
		return goja.Null(), nil
	}
	entity := b.world.Resolve(ref)
	if t.Kind == storage.Entity {
		return b.Entity(entity), nil
	}
	var wanted *goja.Object
	if class := b.host.ScriptClass(t.Script); class != nil {
		wanted, _ = class.Get("prototype").(*goja.Object)
	}
	instance := b.firstOn(entity, func(kind engine.BehaviorType) bool {
		script, ok := kind.(ScriptType)
		return ok && inherits(script.Prototype(), wanted)
	})
	if instance == nil {
		return goja.Null(), fmt.Errorf("entity %q has no %s", entity.Name(), t.Script)
	}
	return b.instanceValue(instance), nil
}

func (b *Bindings) keyed(t storage.Type, entries storage.Entries, model *goja.Object) (made *goja.Object, failure error) {
	asMap := t.Kind == storage.Map && (model == nil || b.Kind(model) != PlainObject)
	switch made = b.vm.NewObject(); {
	case asMap:
		made, failure = b.vm.New(b.mapClass)
	case model != nil && b.Kind(model) == ClassInstance:
		made = b.vm.CreateObject(model.Prototype())
		for _, property := range b.Properties(model) {
			if property.Value != nil {
				must(made.DefineDataProperty(property.Name, property.Value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.ToFlag(property.Enumerable)))
			}
		}
	}
	like := b.sample(model)
	for i, entry := range entries {
		memberType := t.Elem
		if t.Kind == storage.Record {
			if memberType = &t.Fields[i].Type; model != nil {
				like = model.Get(entry.Key)
			}
		}
		value, err := b.ToScript(*memberType, entry.Value, like)
		if err != nil {
			failure = err
		}
		if asMap {
			b.mapSet(made, b.vm.ToValue(entry.Key), value)
		} else {
			b.constant(made, entry.Key, value)
		}
	}
	return made, failure
}
