package glue

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

var vectorTypes = [vectorKinds]storage.DataType{storage.Vec2, storage.Vec3, storage.Vec4, storage.Quat, storage.Color}

func vectorKindOf(t storage.DataType) (vectorKind, bool) {
	index := slices.Index(vectorTypes[:], t)
	return vectorKind(index), index >= 0
}

// IsVector reports whether scripts hold values of a type as vector objects.
func IsVector(t storage.DataType) bool { return slices.Contains(vectorTypes[:], t) }

func vectorValue(kind vectorKind, v components) storage.Value {
	switch kind {
	case vec2:
		return mgl64.Vec2{v[0], v[1]}
	case vec3:
		return v.vec3()
	case vec4:
		return mgl64.Vec4(v)
	case quat:
		return v.quat()
	}
	return storage.RGBA(v)
}

func vectorComponents(value storage.Value) components {
	switch v := value.(type) {
	case mgl64.Vec2:
		return components{v[0], v[1]}
	case mgl64.Vec3:
		return fromVec3(v)
	case mgl64.Vec4:
		return components(v)
	case mgl64.Quat:
		return fromQuat(v)
	}
	return components(value.(storage.RGBA))
}

// FromScript reads a script's value as a stored one. It may run getters, and so may throw.
func (b *Bindings) FromScript(t storage.Type, value goja.Value) (storage.Value, error) {
	value = orUndefined(value)
	read, ok, err := b.read(t, value)
	if err == nil && !ok {
		err = fmt.Errorf("want a value of type %s, got %s", t, b.describe(value))
	}
	return read, err
}

func (b *Bindings) read(t storage.Type, value goja.Value) (read storage.Value, ok bool, err error) {
	if kind, isVector := vectorKindOf(t.Kind); isVector {
		v, ok := b.readVector(value, kind)
		return vectorValue(kind, v), ok, nil
	}
	switch t.Kind {
	case storage.Bool:
		read, ok = asBool(value)
	case storage.String, storage.Prefab, storage.Asset:
		if ok = goja.IsString(value); ok {
			read = value.String()
		} else if ok = t.Kind != storage.String && isAbsent(value); ok {
			read = ""
		}
	case storage.Enum:
		index := slices.IndexFunc(t.Members, func(m storage.EnumMember) bool { return b.vm.ToValue(m.Value).StrictEquals(value) })
		if ok = index >= 0; ok {
			read = t.Members[index].Name
		}
	case storage.Entity, storage.Script:
		read, ok = b.readReference(t, value)
	case storage.Array, storage.Map, storage.Record:
		if object, isObject := value.(*goja.Object); isObject {
			return b.readContainer(t, object)
		}
	default:
		read, ok = readNumber(t, value)
	}
	return read, ok, nil
}

func readNumber(t storage.Type, value goja.Value) (storage.Value, bool) {
	var read storage.Value
	from := storage.Float64
	switch {
	case goja.IsNumber(value):
		if read = value.ToFloat(); t.Kind == storage.Float64 {
			return read, true
		} else if t.Kind != storage.Float32 && read == math.Copysign(0, -1) {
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

func (b *Bindings) readReference(t storage.Type, value goja.Value) (storage.Ref, bool) {
	if isAbsent(value) {
		return "", true
	}
	entity := b.entityOf(value)
	if _, isEntity := b.unwrap(value).(*entityObject); entity == nil || isEntity != (t.Kind == storage.Entity) {
		return "", false
	}
	if !entity.Valid() || t.Kind == storage.Script && b.scripts[value.(*goja.Object)] == nil {
		return "", true
	}
	return storage.Ref(entity.Key()), true
}

func (b *Bindings) readContainer(t storage.Type, object *goja.Object) (storage.Value, bool, error) {
	kind, entries := b.Kind(object), storage.Entries{}
	var failure error
	add := func(key string, t storage.Type, value goja.Value) {
		read, err := b.FromScript(t, value)
		if entries = append(entries, storage.Entry{Key: key, Value: read}); err != nil && failure == nil {
			failure = fmt.Errorf("%s: %w", key, err)
		}
	}
	switch {
	case t.Kind == storage.Array && kind == ArrayObject:
		items, err := elements(object)
		read := make([]storage.Value, len(items))
		for i := 0; i < len(items) && err == nil; i++ {
			if read[i], err = b.FromScript(*t.Elem, items[i]); err != nil {
				err = fmt.Errorf("[%d]: %w", i, err)
			}
		}
		return read, true, err
	case t.Kind == storage.Map && kind == MapObject:
		b.Each(object, func(key, value goja.Value) {
			if !goja.IsString(key) {
				failure = fmt.Errorf("a stored map's keys must be strings, not %s", b.describe(key))
				return
			}
			add(key.String(), *t.Elem, value)
		})
	case t.Kind == storage.Map && kind == PlainObject:
		for _, key := range object.Keys() {
			add(key, *t.Elem, object.Get(key))
		}
	case t.Kind == storage.Record && (kind == PlainObject || kind == ClassInstance):
		for _, field := range t.Fields {
			add(field.Name, field.Type, object.Get(field.Name))
		}
		if kind == PlainObject && failure == nil {
			b.warnOfExtraMembers(t, object)
		}
	default:
		return nil, false, nil
	}
	return entries, true, failure
}

// warnOfExtraMembers catches a dictionary whose default made it look like a record.
func (b *Bindings) warnOfExtraMembers(t storage.Type, object *goja.Object) {
	keys := object.Keys()
	extra := slices.IndexFunc(keys, func(key string) bool {
		return !slices.ContainsFunc(t.Fields, func(field storage.RecordField) bool { return field.Name == key })
	})
	if extra < 0 || slices.Contains(b.overfilled, t.String()) {
		return
	}
	b.overfilled = append(b.overfilled, t.String())
	b.world.Report(diag.Warnf(diag.Place{}, `the key %q is left out: the type %s has no such member; for free keys, write @field({ type: { map: "float64" } })`, keys[extra], t))
}
