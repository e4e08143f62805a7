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

// FromScript reads a script's value as plain data of a type: an object gives the members that the
// type names, whatever its class. [Saver] is what keeps all of it. It may run getters, and so may throw.
func (c *Converter) FromScript(t storage.Type, value goja.Value) (storage.Value, error) {
	r := plainReader{Converter: c, warns: t.Classes == nil}
	return r.value(t, value)
}

type plainReader struct {
	*Converter
	// warns is false for a script's own field, where nothing is lost by being left out here.
	warns bool
}

func (c plainReader) value(t storage.Type, value goja.Value) (storage.Value, error) {
	value = objects.OrUndefined(value)
	read, ok, err := c.read(t, value)
	if err == nil && !ok {
		err = fmt.Errorf("want a value of type %s, got %s", t, c.Printer.Describe(value))
	}
	return read, err
}

// read reports false for a value of the wrong sort, and gives an error for one with a wrong value inside it.
func (c plainReader) read(t storage.Type, value goja.Value) (read storage.Value, ok bool, err error) {
	if kind, isVector := vectors.KindOf(t.Kind); isVector {
		parts, ok := c.Vectors.Read(value, kind)
		return parts.Stored(kind), ok, nil
	}
	traits := t.Kind.Traits()
	switch traits.Zero.(type) {
	case bool:
		read, ok = objects.AsBool(value)
	case int64, uint64, float64:
		read, ok = readNumber(t, value)
	case string:
		switch {
		case t.Kind == storage.Enum:
			read, ok = c.readEnum(t, value)
		case goja.IsString(value):
			read, ok = value.String(), true
		case traits.Path && objects.IsAbsent(value):
			read, ok = "", true
		}
	case storage.Ref:
		read, ok = c.readReference(t, value)
	case []storage.Value, storage.Entries:
		if object, isObject := value.(*goja.Object); isObject {
			return c.readContainer(t, object)
		}
	}
	return read, ok, nil
}

// readEnum gives the name of the member with a value.
func (c *Converter) readEnum(t storage.Type, value goja.Value) (storage.Value, bool) {
	for _, member := range t.Members {
		if c.Realm.VM.ToValue(member.Value).StrictEquals(value) {
			return member.Name, true
		}
	}
	return nil, false
}

func readNumber(t storage.Type, value goja.Value) (storage.Value, bool) {
	var read storage.Value
	from := storage.Float64
	switch {
	case goja.IsNumber(value):
		read = value.ToFloat()
		if t.Kind == storage.Float64 {
			return read, true
		}
		if _, isFloat := t.Zero().(float64); !isFloat && value.ToFloat() == 0 {
			read = 0.0 // integer arithmetic in a script gives -0 freely
		}
	case !goja.IsBigInt(value):
		return nil, false
	case value.Export().(*big.Int).IsInt64():
		read, from = value.Export().(*big.Int).Int64(), storage.Int64
	case value.Export().(*big.Int).IsUint64():
		read, from = value.Export().(*big.Int).Uint64(), storage.Uint64
	default:
		return nil, false
	}
	return storage.Convert(read, storage.Type{Kind: from}, t)
}

// readReference reads a destroyed entity or script as null.
func (c *Converter) readReference(t storage.Type, value goja.Value) (storage.Ref, bool) {
	if objects.IsAbsent(value) {
		return "", true
	}
	entity := c.Handles.EntityOf(value)
	if _, isEntity := c.Realm.Unwrap(value).(*handles.Entity); entity == nil || isEntity != (t.Kind == storage.Entity) {
		return "", false
	}
	if !entity.Valid() || t.Kind == storage.Script && c.Handles.Script(value.(*goja.Object)) == nil {
		return "", true
	}
	return storage.Ref(entity.Key()), true
}

func (c plainReader) readContainer(t storage.Type, object *goja.Object) (storage.Value, bool, error) {
	kind, entries := c.Realm.Kind(object), storage.Entries{}
	var failure error
	add := func(key string, t storage.Type, value goja.Value) {
		read, err := c.value(t, value)
		entries = append(entries, storage.Entry{Key: key, Value: read})
		if err != nil && failure == nil {
			failure = fmt.Errorf("%s: %w", key, err)
		}
	}
	switch {
	case t.IsClass() || t.Key != nil && t.Key.Kind != storage.String:
		return nil, false, nil
	case t.Kind == storage.Array && kind == objects.ArrayObject:
		items, err := objects.Elements(object)
		read := make([]storage.Value, len(items))
		for i := 0; i < len(items) && err == nil; i++ {
			read[i], err = c.value(*t.Elem, items[i])
			if err != nil {
				err = fmt.Errorf("[%d]: %w", i, err)
			}
		}
		return read, true, err
	case t.Kind == storage.Map && kind == objects.MapObject:
		c.Realm.Each(object, func(key, value goja.Value) {
			if !goja.IsString(key) {
				failure = fmt.Errorf("a stored map's keys must be strings, not %s", c.Printer.Describe(key))
				return
			}
			add(key.String(), *t.Elem, value)
		})
	case t.Kind == storage.Map && kind == objects.PlainObject:
		for _, key := range object.Keys() {
			add(key, *t.Elem, object.Get(key))
		}
	case t.Kind == storage.Record && (kind == objects.PlainObject || kind == objects.ClassInstance):
		for _, field := range t.Fields {
			add(field.Name, field.Type, object.Get(field.Name))
		}
		if kind == objects.PlainObject && failure == nil && c.warns {
			c.warnOfExtraMembers(t, object)
		}
	default:
		return nil, false, nil
	}
	return entries, true, failure
}

// warnOfExtraMembers catches a dictionary whose default made it look like a record.
func (c *Converter) warnOfExtraMembers(t storage.Type, object *goja.Object) {
	keys := object.Keys()
	extra := slices.IndexFunc(keys, func(key string) bool {
		return !slices.ContainsFunc(t.Fields, func(field storage.RecordField) bool { return field.Name == key })
	})
	if extra >= 0 {
		c.warnOnce(`the key %q is left out: the type %s has no such member; for free keys, write @field({ type: { map: "float64" } })`, keys[extra], t)
	}
}
