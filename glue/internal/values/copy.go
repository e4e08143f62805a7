package values

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/storage"
)

// Copy gives an instance its own deep copy of a default that names a constant, as in `@field route = ROUTE`.
func (c *Converter) Copy(t storage.Type, value goja.Value) (goja.Value, error) {
	if !hasClass(t) {
		if stored, err := c.FromScript(t, value); err == nil {
			return c.ToScript(t, stored, value)
		}
	}
	k := copier{Converter: c, copies: map[*goja.Object]*goja.Object{}}
	copied := k.copy(value)
	for i := 0; i < len(k.waiting); i++ {
		k.waiting[i]()
	}
	return copied, nil
}

func hasClass(t storage.Type) bool {
	for _, field := range t.Fields {
		if hasClass(field.Type) {
			return true
		}
	}
	return t.Class != "" || t.Elem != nil && hasClass(*t.Elem)
}

// copier copies data by its own form. What is not data, such as a function or an entity, is shared.
type copier struct {
	*Converter
	copies  map[*goja.Object]*goja.Object
	waiting []func() // each fills one copy, so that a long chain needs no recursion
}

func (k *copier) copy(value goja.Value) goja.Value {
	object, isObject := value.(*goja.Object)
	if !isObject || !k.isData(object) {
		return value
	}
	if k.copies[object] == nil {
		k.copies[object] = k.begin(object)
	}
	return k.copies[object]
}

func (k *copier) begin(object *goja.Object) (made *goja.Object) {
	fill := func() {
		for _, property := range k.Realm.Properties(object) {
			switch enumerable := goja.ToFlag(property.Enumerable); {
			case property.Value == nil:
				objects.Must(made.DefineAccessorProperty(property.Name, property.Get, property.Set, goja.FLAG_TRUE, enumerable))
			case property.Name == "length" && k.Realm.Kind(made) == objects.ArrayObject:
				objects.Must(made.Set("length", property.Value))
			default:
				objects.Must(made.DefineDataProperty(property.Name, k.copy(property.Value), goja.FLAG_TRUE, goja.FLAG_TRUE, enumerable))
			}
		}
	}
	switch k.Realm.Kind(object) {
	case objects.VectorObject:
		vector := k.Realm.Unwrap(object).(*vectors.Vector)
		return k.Vectors.New(vector.Kind(), vector.Load()).ToObject(k.Realm.VM)
	case objects.OtherObject:
		return k.Realm.NewBuiltIn(k.builtInName(object), object)
	case objects.ArrayObject:
		made = k.Realm.VM.NewArray()
	case objects.SetObject:
		made = k.Realm.NewBuiltIn("Set")
		fill = func() { k.Realm.Each(object, func(_, item goja.Value) { k.Realm.AddTo(made, k.copy(item)) }) }
	case objects.MapObject:
		made = k.Realm.NewBuiltIn("Map")
		fill = func() {
			k.Realm.Each(object, func(key, item goja.Value) { k.Realm.SetEntry(made, k.copy(key), k.copy(item)) })
		}
	default:
		made = k.Realm.VM.NewObject()
	}
	objects.Must(made.SetPrototype(object.Prototype()))
	k.waiting = append(k.waiting, fill)
	return made
}
