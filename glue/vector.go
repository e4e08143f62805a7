package glue

import (
	"math"

	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"
)

// Vectors live in Go because, under goja, a call into Go is cheap and making a script object is dear.

type vectorKind uint8

const (
	vec2 vectorKind = iota
	vec3
	vec4
	quat
	color
	vectorKinds
)

var (
	vectorNames = [vectorKinds]string{"Vec2", "Vec3", "Vec4", "Quat", "Color"}
	vectorKeys  = [vectorKinds][]string{{"x", "y"}, {"x", "y", "z"}, {"x", "y", "z", "w"}, {"x", "y", "z", "w"}, {"r", "g", "b", "a"}}
)

// components holds any kind of vector. Those that the kind lacks are 0.
type components [4]float64

func (v components) vec3() mgl64.Vec3 { return mgl64.Vec3{v[0], v[1], v[2]} }
func (v components) quat() mgl64.Quat { return mgl64.Quat{V: v.vec3(), W: v[3]} }

func fromVec3(v mgl64.Vec3) components { return components{v[0], v[1], v[2]} }
func fromQuat(q mgl64.Quat) components { return components{q.V[0], q.V[1], q.V[2], q.W} }

func (v components) add(o components) components {
	return components{v[0] + o[0], v[1] + o[1], v[2] + o[2], v[3] + o[3]}
}

func (v components) sub(o components) components {
	return components{v[0] - o[0], v[1] - o[1], v[2] - o[2], v[3] - o[3]}
}

func (v components) scale(by float64, kind vectorKind) (scaled components) {
	for i := range vectorKeys[kind] {
		scaled[i] = v[i] * by
	}
	return scaled
}

func (v components) dot(o components) float64 { return v[0]*o[0] + v[1]*o[1] + v[2]*o[2] + v[3]*o[3] }
func (v components) length() float64          { return math.Sqrt(v.dot(v)) }

// liveVector is the part of the world that a view reads and writes.
type liveVector interface {
	load() components
	store(components)
}

type vector struct {
	value components
	live  liveVector
	b     *Bindings
	kind  vectorKind
}

func (v *vector) load() components {
	if v.live != nil {
		return v.live.load()
	}
	return v.value
}

func (v *vector) store(value components) {
	if v.live != nil {
		v.live.store(value)
	} else {
		v.value = value
	}
}

func (v *vector) index(key string) int {
	if len(key) == 1 {
		for i, name := range vectorKeys[v.kind] {
			if name[0] == key[0] {
				return i
			}
		}
	}
	return -1
}

func (v *vector) Get(key string) goja.Value {
	if key == selfKey {
		v.b.found = v
		return goja.Undefined()
	}
	if i := v.index(key); i >= 0 {
		return v.b.vm.ToValue(v.load()[i])
	}
	return nil
}

func (v *vector) Set(key string, value goja.Value) bool {
	i := v.index(key)
	if i < 0 {
		v.b.throwType("a %s has no %q; it has %q", vectorNames[v.kind], key, vectorKeys[v.kind])
	}
	if !goja.IsNumber(value) {
		v.b.throwType("%s.%s must be a number, not %s", vectorNames[v.kind], key, v.b.describe(value))
	}
	changed := v.load()
	changed[i] = value.ToFloat()
	v.store(changed)
	return true
}

func (v *vector) Has(key string) bool { return v.index(key) >= 0 }
func (v *vector) Delete(string) bool  { return false }
func (v *vector) Keys() []string      { return vectorKeys[v.kind] }

func (b *Bindings) newVector(kind vectorKind, value components) *goja.Object {
	return b.wrap(&vector{value: value, b: b, kind: kind}, b.vectors[kind])
}

func (b *Bindings) newVec3(value mgl64.Vec3) *goja.Object { return b.newVector(vec3, fromVec3(value)) }

func (b *Bindings) newView(kind vectorKind, live liveVector) *goja.Object {
	return b.wrap(&vector{live: live, b: b, kind: kind}, b.vectors[kind])
}

// readVector takes a vector of the kind, or a plain object with its numbers, as libraries make.
func (b *Bindings) readVector(value goja.Value, kind vectorKind) (read components, ok bool) {
	if v, isVector := b.unwrap(value).(*vector); isVector {
		return v.load(), v.kind == kind
	}
	object, isObject := value.(*goja.Object)
	if !isObject {
		return read, false
	}
	for i, key := range vectorKeys[kind] {
		part := object.Get(key)
		if part == nil || !goja.IsNumber(part) {
			return read, false
		}
		read[i] = part.ToFloat()
	}
	return read, true
}

func (c call) selfVector(kind vectorKind) *vector {
	v, ok := c.unwrap(c.This).(*vector)
	if !ok || v.kind != kind {
		c.wrong(-1, "a "+vectorNames[kind])
	}
	return v
}

func (c call) self(kind vectorKind) components { return c.selfVector(kind).load() }

// Detached gives a copy of a live view, and any other value as it is. Views
// inside arrays, maps and plain objects are replaced where they are.
func (b *Bindings) Detached(value goja.Value, depth int) goja.Value {
	object, isObject := value.(*goja.Object)
	if !isObject {
		return value
	}
	if v, ok := b.unwrap(value).(*vector); ok && v.live != nil {
		return b.newVector(v.kind, v.load())
	} else if ok || depth == 0 {
		return value
	}
	if b.Kind(object) == MapObject {
		b.Each(object, func(key, item goja.Value) { b.mapSet(object, key, b.Detached(item, depth-1)) })
		return value
	}
	for _, key := range object.Keys() {
		item := object.Get(key)
		if copied := b.Detached(item, depth-1); copied != item {
			b.throwIf(object.Set(key, copied))
		}
	}
	return value
}
