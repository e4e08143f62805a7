package values

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/storage"
)

// ToScript makes a script's value from a stored one that fits t. like, which may
// be nil, is the value that it replaces, and chooses the class of a record or map.
func (c *Converter) ToScript(t storage.Type, value storage.Value, like goja.Value) (goja.Value, error) {
	if value == nil {
		return goja.Null(), nil
	}
	if kind, isVector := vectors.KindOf(t.Kind); isVector {
		return c.Vectors.New(kind, vectors.FromStored(value)), nil
	}
	if t.Kind.Traits().TypeScript == "bigint" {
		return c.Realm.VM.ToValue(bigInteger(value)), nil
	}
	switch t.Kind {
	case storage.Enum:
		return c.Realm.VM.ToValue(t.Members[slices.IndexFunc(t.Members, func(m storage.EnumMember) bool { return m.Name == value })].Value), nil
	case storage.Entity, storage.Script:
		return c.reference(t, value.(storage.Ref))
	case storage.Array:
		var failure error
		model := c.sample(like)
		array := objects.ArrayOf(c.Realm, value.([]storage.Value), func(item storage.Value) goja.Value {
			made, err := c.ToScript(*t.Elem, item, model)
			if err != nil {
				failure = err
			}
			return made
		})
		return array, failure
	case storage.Map, storage.Record:
		model, _ := like.(*goja.Object)
		return c.keyed(t, value.(storage.Entries), model)
	}
	return c.Realm.VM.ToValue(value), nil
}

func bigInteger(value storage.Value) *big.Int {
	if signed, ok := value.(int64); ok {
		return big.NewInt(signed)
	}
	return new(big.Int).SetUint64(value.(uint64))
}

// sample gives one element of an array or a map, to show what class the others have, or nil.
func (c *Converter) sample(collection goja.Value) (element goja.Value) {
	switch object, _ := collection.(*goja.Object); {
	case object == nil:
	case c.Realm.Kind(object) == objects.ArrayObject:
		return object.GetIdx(0)
	case c.Realm.Kind(object) == objects.MapObject:
		c.Realm.Each(object, func(_, item goja.Value) { element = item })
	case c.Realm.Kind(object) == objects.PlainObject && len(object.Keys()) > 0:
		return object.Get(object.Keys()[0])
	}
	return element
}

func (c *Converter) reference(t storage.Type, ref storage.Ref) (goja.Value, error) {
	if ref == "" || c.World.Resolve(ref) == nil {
		return goja.Null(), nil
	}
	entity := c.World.Resolve(ref)
	if t.Kind == storage.Entity {
		return c.Handles.Entity(entity), nil
	}
	var wanted *goja.Object
	if class := c.Host.ScriptClass(t.Script); class != nil {
		wanted, _ = class.Get("prototype").(*goja.Object)
	}
	instance := c.Handles.FirstOn(entity, handles.Extending(wanted))
	if instance == nil {
		return goja.Null(), fmt.Errorf("entity %q has no %s", entity.Name(), t.Script)
	}
	return c.Instance(instance), nil
}

// keyed makes a map or a record in the form of model, which may be nil. A map is a
// Map unless the model is a plain object. A record whose model is an instance of a
// class gets that class, and starts with the model's members, stored or not.
func (c *Converter) keyed(t storage.Type, entries storage.Entries, model *goja.Object) (made *goja.Object, failure error) {
	asMap := t.Kind == storage.Map && (model == nil || c.Realm.Kind(model) != objects.PlainObject)
	switch {
	case asMap:
		made, failure = c.Realm.NewMap()
	case model != nil && c.Realm.Kind(model) == objects.ClassInstance:
		made = c.Realm.VM.CreateObject(model.Prototype())
		for _, property := range c.Realm.Properties(model) {
			if property.Value != nil {
				objects.Must(made.DefineDataProperty(property.Name, property.Value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.ToFlag(property.Enumerable)))
			}
		}
	default:
		made = c.Realm.VM.NewObject()
	}
	like := c.sample(model)
	for i, entry := range entries {
		memberType := t.Elem
		if t.Kind == storage.Record {
			memberType = &t.Fields[i].Type
			if model != nil {
				like = model.Get(entry.Key)
			}
		}
		value, err := c.ToScript(*memberType, entry.Value, like)
		if err != nil {
			failure = err
		}
		if asMap {
			c.Realm.SetEntry(made, c.Realm.VM.ToValue(entry.Key), value)
		} else {
			objects.Define(made, entry.Key, value)
		}
	}
	return made, failure
}
