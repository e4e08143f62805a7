// Package vectors holds the objects behind Vec2, Vec3, Vec4, Quat and Color.
// They live in Go because, under goja, a call into Go is cheap and making a script object is dear.
//
// A vector is either a value or a view. A view reads and writes a part of the
// world, which is why `this.transform.position.x += 1` moves the entity.
package vectors

import (
	"reflect"

	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/printing"
	"github.com/filbert/filbert/internal/gojaprivate/core"
	"github.com/filbert/filbert/storage"
)

// Maker makes and reads the vectors of one realm.
type Maker struct {
	// Prototypes must be set before the first vector is made.
	Prototypes [Kinds]*goja.Object

	realm   *objects.Realm
	printer *printing.Printer
}

// NewMaker also tells the realm how to know a vector.
func NewMaker(realm *objects.Realm, printer *printing.Printer) *Maker {
	realm.VectorType = reflect.TypeFor[*Vector]()
	return &Maker{realm: realm, printer: printer}
}

// New makes a value.
func (m *Maker) New(kind Kind, value Parts) *goja.Object {
	return m.Construct(kind, value, m.Prototypes[kind])
}

// Construct makes a value whose class may be a script's subclass.
func (m *Maker) Construct(kind Kind, value Parts, prototype *goja.Object) *goja.Object {
	v := &Vector{value: value, maker: m, kind: kind}
	return v.wrapper.Wrap(m.realm.VM, v, prototype)
}

// NewVec3 is New for the commonest kind.
func (m *Maker) NewVec3(value mgl64.Vec3) *goja.Object { return m.New(Vec3, FromVec3(value)) }

// NewView makes a view.
func (m *Maker) NewView(kind Kind, source Source) *goja.Object {
	v := &Vector{source: source, maker: m, kind: kind}
	return v.wrapper.Wrap(m.realm.VM, v, m.Prototypes[kind])
}

// Read takes a vector of the kind, or a plain object with its numbers, as libraries make.
func (m *Maker) Read(value goja.Value, kind Kind) (read Parts, ok bool) {
	if v, isVector := m.realm.Unwrap(value).(*Vector); isVector {
		return v.Load(), v.kind == kind
	}
	object, isObject := value.(*goja.Object)
	if !isObject {
		return read, false
	}
	for i, key := range kind.Keys() {
		part := object.Get(key)
		if part == nil || !goja.IsNumber(part) {
			return read, false
		}
		read[i] = part.ToFloat()
	}
	return read, true
}

// PartsOf gives where a vector of the kind keeps its parts. It gives nil for a view, and for any other object.
func PartsOf(object *goja.Object, kind Kind) *Parts {
	if v, isVector := core.Wrapped(object).(*Vector); isVector && v.kind == kind && v.source == nil {
		return &v.value
	}
	return nil
}

// Holds reports whether scripts hold values of a data type as vectors.
func (m *Maker) Holds(t storage.DataType) bool {
	_, isVector := KindOf(t)
	return isVector
}

// Detached gives a copy of a view, and any other value as it is. Views inside
// arrays, maps and plain objects, down to a depth, are replaced where they are.
func (m *Maker) Detached(value goja.Value, depth int) goja.Value {
	object, isObject := value.(*goja.Object)
	if !isObject {
		return value
	}
	v, isVector := m.realm.Unwrap(value).(*Vector)
	switch {
	case isVector && v.IsView():
		return m.New(v.kind, v.Load())
	case isVector || depth == 0:
	case m.realm.Kind(object) == objects.MapObject:
		m.realm.Each(object, func(key, item goja.Value) { m.realm.SetEntry(object, key, m.Detached(item, depth-1)) })
	default:
		for _, key := range object.Keys() {
			item, isObject := object.Get(key).(*goja.Object) // comparing some strings with != panics
			if !isObject {
				continue
			}
			if copied := m.Detached(item, depth-1); copied != goja.Value(item) {
				m.realm.ThrowIf(object.Set(key, copied))
			}
		}
	}
	return value
}

// Source is the part of the world that a view reads and writes. Its methods throw if they cannot.
type Source interface {
	Load() Parts
	Store(Parts)
	// Entity gives the one that it is a part of, or nil.
	Entity() *engine.Entity
}

// Vector is the Go value behind a vector object.
type Vector struct {
	wrapper core.Wrapper
	value   Parts
	source  Source // nil unless it is a view
	maker   *Maker
	kind    Kind
}

// Kind gives its class.
func (v *Vector) Kind() Kind { return v.kind }

// IsView implements objects.Vector.
func (v *Vector) IsView() bool { return v.source != nil }

// Source gives what a view reads and writes, and nil for a value.
func (v *Vector) Source() Source { return v.source }

// Entity gives the one that a view is a part of, and nil for a value.
func (v *Vector) Entity() *engine.Entity {
	if v.source == nil {
		return nil
	}
	return v.source.Entity()
}

// Load gives its parts.
func (v *Vector) Load() Parts {
	if v.source != nil {
		return v.source.Load()
	}
	return v.value
}

// Store changes its parts.
func (v *Vector) Store(value Parts) {
	if v.source != nil {
		v.source.Store(value)
	} else {
		v.value = value
	}
}

func (v *Vector) index(key string) int {
	if len(key) == 1 {
		for i, name := range v.kind.Keys() {
			if name[0] == key[0] {
				return i
			}
		}
	}
	return -1
}

// Get implements goja.DynamicObject.
func (v *Vector) Get(key string) goja.Value {
	if key == objects.SelfKey {
		return v.maker.realm.Identify(v)
	}
	if part, found := v.Number(key); found {
		return v.maker.realm.VM.ToValue(part)
	}
	return nil
}

// Owns implements core.Fixed.
func (v *Vector) Owns(key string) bool { return v.Has(key) }

// Number implements core.Numeric.
func (v *Vector) Number(key string) (float64, bool) {
	if i := v.index(key); i >= 0 {
		return v.Load()[i], true
	}
	return 0, false
}

// SetNumber implements core.Numeric.
func (v *Vector) SetNumber(key string, number float64) bool {
	i := v.index(key)
	if i >= 0 {
		changed := v.Load()
		changed[i] = number
		v.Store(changed)
	}
	return i >= 0
}

// Set implements goja.DynamicObject.
func (v *Vector) Set(key string, value goja.Value) bool {
	if !v.Has(key) {
		v.maker.realm.ThrowType("a %s has no %q; it has %q", v.kind, key, v.kind.Keys())
	}
	if !goja.IsNumber(value) {
		v.maker.realm.ThrowType("%s.%s must be a number, not %s", v.kind, key, v.maker.printer.Describe(value))
	}
	return v.SetNumber(key, value.ToFloat())
}

// Has implements goja.DynamicObject.
func (v *Vector) Has(key string) bool { return v.index(key) >= 0 }

// Delete implements goja.DynamicObject.
func (v *Vector) Delete(string) bool { return false }

// Keys implements goja.DynamicObject.
func (v *Vector) Keys() []string { return v.kind.Keys() }
