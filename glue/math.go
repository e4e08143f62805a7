package glue

import (
	"math"
	"strings"

	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// vectorCategory has what every kind of vector shares. In its signatures, Self stands for the class.
type vectorCategory struct {
	*category
	kind vectorKind
}

func newVectorCategory(kind vectorKind, doc string, defaults components) vectorCategory {
	name, keys := vectorNames[kind], vectorKeys[kind]
	v := vectorCategory{&category{name: name, exported: name, doc: doc}, kind}
	v.constructor = "constructor(" + strings.Join(keys, "?: number, ") + "?: number)"
	v.construct = func(c call, prototype *goja.Object) *goja.Object {
		made := &vector{b: c.Bindings, kind: kind}
		for i := range keys {
			made.value[i] = c.numberOr(i, defaults[i])
		}
		return c.wrap(made, prototype)
	}
	for _, key := range keys {
		v.declared = append(v.declared, key+": number;")
	}
	v.pure("clone(): Self", "Gives a copy, which is never a live view.", func(c call) goja.Value { return c.newVector(kind, c.self(kind)) })
	v.pure("set("+strings.Join(keys, ": number, ")+": number): this", "Changes this one in place.", func(c call) goja.Value {
		var value components
		for i := range keys {
			value[i] = c.number(i)
		}
		c.selfVector(kind).store(value)
		return c.This
	})
	v.pure("copy(from: Self): this", "Changes this one in place to equal another.", func(c call) goja.Value {
		c.selfVector(kind).store(c.vector(0, kind))
		return c.This
	})
	v.pure("equals(other: Self, tolerance?: number): boolean", "Compares by value, exactly unless a tolerance is given.", func(c call) goja.Value {
		a, b := c.self(kind), c.vector(0, kind)
		return c.value(a == b || a.sub(b).length() <= c.numberOr(1, -1))
	})
	v.pure("toArray(): number[]", "Gives the components.", func(c call) goja.Value {
		value := c.self(kind)
		return arrayOf(c.Bindings, value[:len(keys)], func(n float64) goja.Value { return c.value(n) })
	})
	v.pure("toString(): string", "Gives the components as text.", func(c call) goja.Value {
		value, parts := c.self(kind), make([]string, len(keys))
		for i := range parts {
			parts[i] = c.value(value[i]).String()
		}
		return c.value("(" + strings.Join(parts, ", ") + ")")
	})
	return v
}

func (v vectorCategory) pure(signature, doc string, run native) {
	v.method(strings.ReplaceAll(signature, "Self", v.name), Pure, doc, run)
}

func (v vectorCategory) constant(name string, value components) {
	v.propertyAs(upperFirst(name), "static "+name+": "+v.name, Pure, "A new one each time.", func(c call) goja.Value { return c.newVector(v.kind, value) }, nil)
}

func (v vectorCategory) arithmetic() {
	kind := v.kind
	v.pure("add(other: Self): Self", "Gives the sum.", func(c call) goja.Value { return c.newVector(kind, c.self(kind).add(c.vector(0, kind))) })
	v.pure("sub(other: Self): Self", "Gives the difference.", func(c call) goja.Value { return c.newVector(kind, c.self(kind).sub(c.vector(0, kind))) })
	v.pure("scale(by: number): Self", "Gives a multiple.", func(c call) goja.Value { return c.newVector(kind, c.self(kind).scale(c.number(0), kind)) })
	v.pure("mul(other: Self): Self", "Multiplies component by component.", func(c call) goja.Value {
		a, b := c.self(kind), c.vector(0, kind)
		return c.newVector(kind, components{a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]})
	})
	v.pure("lerp(to: Self, t: number): Self", "Gives the value a fraction t of the way to another.", func(c call) goja.Value {
		from := c.self(kind)
		return c.newVector(kind, from.add(c.vector(0, kind).sub(from).scale(c.number(1), kind)))
	})
}

func withLength(v components, length float64, kind vectorKind) components {
	if current := v.length(); current != 0 {
		return v.scale(length/current, kind)
	}
	return v
}

func vectorCalls(kind vectorKind) *category {
	v := newVectorCategory(kind, "A vector. Its methods give new values unless they say otherwise.", components{})
	v.arithmetic()
	v.constant("zero", components{})
	v.constant("one", components{1, 1, 1, 1}.scale(1, kind))
	v.pure("addScaled(other: Self, by: number): Self", "Gives this plus a multiple of another, in one call.", func(c call) goja.Value {
		return c.newVector(kind, c.self(kind).add(c.vector(0, kind).scale(c.number(1), kind)))
	})
	v.pure("negate(): Self", "Gives the opposite.", func(c call) goja.Value { return c.newVector(kind, components{}.sub(c.self(kind))) })
	v.pure("dot(other: Self): number", "Gives the dot product.", func(c call) goja.Value { return c.value(c.self(kind).dot(c.vector(0, kind))) })
	v.pure("length(): number", "Gives the length.", func(c call) goja.Value { return c.value(c.self(kind).length()) })
	v.pure("lengthSquared(): number", "Gives the square of the length.", func(c call) goja.Value { return c.value(c.self(kind).dot(c.self(kind))) })
	v.pure("distance(to: Self): number", "Gives the distance to a point.", func(c call) goja.Value { return c.value(c.self(kind).sub(c.vector(0, kind)).length()) })
	v.pure("normalize(): Self", "Gives the direction, with length 1. Zero stays zero.", func(c call) goja.Value {
		return c.newVector(kind, withLength(c.self(kind), 1, kind))
	})
	v.pure("clampLength(max: number): Self", "Gives this, shortened to max if it is longer.", func(c call) goja.Value {
		value, limit := c.self(kind), c.notNegative(0)
		if value.length() > limit {
			value = withLength(value, limit, kind)
		}
		return c.newVector(kind, value)
	})
	v.pure("moveTowards(target: Self, maxDistance: number): Self", "Gives a point nearer the target, and never past it.", func(c call) goja.Value {
		from, to, limit := c.self(kind), c.vector(0, kind), c.notNegative(1)
		if gap := to.sub(from); gap.length() > limit {
			to = from.add(withLength(gap, limit, kind))
		}
		return c.newVector(kind, to)
	})
	v.pure("reflect(normal: Self): Self", "Gives this as bounced off a surface with a unit normal.", func(c call) goja.Value {
		value, normal := c.self(kind), c.vector(0, kind)
		return c.newVector(kind, value.sub(normal.scale(2*value.dot(normal), kind)))
	})
	if kind == vec3 {
		v.constant("up", components{0, 1, 0})
		v.constant("down", components{0, -1, 0})
		v.constant("right", components{1, 0, 0})
		v.constant("forward", components{0, 0, -1})
		v.pure("cross(other: Self): Self", "Gives the cross product.", func(c call) goja.Value { return c.newVec3(c.self(kind).vec3().Cross(c.vec3(0))) })
	}
	return v.category
}

// eulerRotation turns about Z, then X, then Y, so that yaw is always about the vertical.
func eulerRotation(x, y, z float64) mgl64.Quat {
	return mgl64.QuatRotate(y, mgl64.Vec3{0, 1, 0}).Mul(mgl64.QuatRotate(x, mgl64.Vec3{1, 0, 0})).Mul(mgl64.QuatRotate(z, mgl64.Vec3{0, 0, 1}))
}

func (c call) axisAngle(axisAt int) mgl64.Quat {
	axis := c.vec3(axisAt)
	if axis.Len() == 0 {
		c.wrong(axisAt, "a direction")
	}
	return mgl64.QuatRotate(c.number(axisAt+1), axis.Normalize())
}

func quatCalls() *category {
	v := newVectorCategory(quat, "A rotation. Angles are in radians.", components{0, 0, 0, 1})
	give := func(signature, doc string, make func(c call) mgl64.Quat) {
		v.pure(signature, doc, func(c call) goja.Value { return c.newVector(quat, fromQuat(make(c))) })
	}
	v.constant("identity", components{0, 0, 0, 1})
	give("static fromEuler(pitch: number, yaw: number, roll: number): Self", "Turns about Z by roll, then X by pitch, then Y by yaw.",
		func(c call) mgl64.Quat { return eulerRotation(c.number(0), c.number(1), c.number(2)) })
	give("static fromAxisAngle(axis: Vec3, angle: number): Self", "Turns about an axis.", func(c call) mgl64.Quat { return c.axisAngle(0) })
	give("static lookRotation(direction: Vec3): Self", "Points forward along a direction.", func(c call) mgl64.Quat { return engine.LookRotation(c.vec3(0)) })
	give("mul(other: Self): Self", "Gives the other rotation followed by this one.", func(c call) mgl64.Quat { return c.self(quat).quat().Mul(c.vector(0, quat).quat()) })
	give("inverse(): Self", "Gives the rotation that undoes this one.", func(c call) mgl64.Quat { return c.self(quat).quat().Inverse() })
	give("normalize(): Self", "Gives this with length 1.", func(c call) mgl64.Quat { return c.self(quat).quat().Normalize() })
	give("slerp(to: Self, t: number): Self", "Turns a fraction t of the shortest way to another.", func(c call) mgl64.Quat {
		from, to := c.self(quat).quat(), c.vector(0, quat).quat()
		if from.Dot(to) < 0 {
			to = to.Scale(-1)
		}
		return mgl64.QuatSlerp(from, to, c.number(1))
	})
	v.pure("rotate(vector: Vec3): Vec3", "Gives a vector turned by this.", func(c call) goja.Value { return c.newVec3(c.self(quat).quat().Rotate(c.vec3(0))) })
	v.pure("toEuler(): Vec3", "Gives the pitch, yaw and roll that fromEuler takes.", func(c call) goja.Value {
		m := c.self(quat).quat().Normalize().Mat4()
		pitch := math.Asin(mgl64.Clamp(-m.At(1, 2), -1, 1))
		if math.Abs(m.At(1, 2)) > 1-1e-12 { // looking straight up or down, where yaw and roll are one
			return c.newVec3(mgl64.Vec3{pitch, math.Atan2(-m.At(2, 0), m.At(0, 0)), 0})
		}
		return c.newVec3(mgl64.Vec3{pitch, math.Atan2(m.At(0, 2), m.At(2, 2)), math.Atan2(m.At(1, 0), m.At(1, 1))})
	})
	return v.category
}

func colorCalls() *category {
	v := newVectorCategory(color, "A colour, with parts from 0 to 1.", components{0, 0, 0, 1})
	v.arithmetic()
	v.constant("white", components{1, 1, 1, 1})
	v.constant("black", components{0, 0, 0, 1})
	v.pure("static hex(text: string): Self", `Reads "#rgb", "#rrggbb" or "#rrggbbaa".`, func(c call) goja.Value {
		value, err := storage.Type{Kind: storage.Color}.Decode(jsonc.NewString(c.text(0)))
		if err != nil {
			c.wrong(0, `a colour such as "#ff8800"`)
		}
		return c.newVector(color, components(value.(storage.RGBA)))
	})
	v.pure("withAlpha(alpha: number): Self", "Gives this with another opacity.", func(c call) goja.Value {
		value := c.self(color)
		value[3] = c.number(0)
		return c.newVector(color, value)
	})
	return v.category
}
