package glue

import (
	"math"

	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/vectors"
)

// eulerRotation turns about Z, then X, then Y, so that yaw is always about the vertical.
func eulerRotation(x, y, z float64) mgl64.Quat {
	return mgl64.QuatRotate(y, mgl64.Vec3{0, 1, 0}).Mul(mgl64.QuatRotate(x, mgl64.Vec3{1, 0, 0})).Mul(mgl64.QuatRotate(z, mgl64.Vec3{0, 0, 1}))
}

func readAxisAngle(c call, axis, angle arg) mgl64.Quat {
	direction := c.Vec3(axis)
	if direction.Len() == 0 {
		c.Wrong(axis, "a direction")
	}
	return mgl64.QuatRotate(c.Number(angle), direction.Normalize())
}

func quatCalls() *category {
	v := newVectorCategory(vectors.Quat, "A rotation. Angles are in radians.", vectors.Parts{0, 0, 0, 1})
	this := func(c call) mgl64.Quat { return c.ThisParts(vectors.Quat).Quat() }
	give := func(c call, q mgl64.Quat) goja.Value { return c.Vectors.New(vectors.Quat, vectors.FromQuat(q)) }
	v.constant("identity", vectors.Parts{0, 0, 0, 1})
	v.pure("static fromEuler(pitch: number, yaw: number, roll: number): Self", "Turns about Z by roll, then X by pitch, then Y by yaw.",
		func(c call, pitch, yaw, roll arg) goja.Value {
			return give(c, eulerRotation(c.Number(pitch), c.Number(yaw), c.Number(roll)))
		})
	v.pure("static fromAxisAngle(axis: Vec3, angle: number): Self", "Turns about an axis.",
		func(c call, axis, angle arg) goja.Value { return give(c, readAxisAngle(c, axis, angle)) })
	v.pure("static lookRotation(direction: Vec3): Self", "Points forward along a direction.",
		func(c call, direction arg) goja.Value { return give(c, engine.LookRotation(c.Vec3(direction))) })
	v.pure("mul(other: Self): Self", "Gives the other rotation followed by this one.",
		func(c call, other arg) goja.Value { return give(c, this(c).Mul(c.Quat(other))) })
	v.pure("inverse(): Self", "Gives the rotation that undoes this one.", func(c call) goja.Value { return give(c, this(c).Inverse()) })
	v.pure("normalize(): Self", "Gives this with length 1.", func(c call) goja.Value { return give(c, this(c).Normalize()) })
	v.pure("slerp(to: Self, t: number): Self", "Turns a fraction t of the shortest way to another.", func(c call, to, t arg) goja.Value {
		return give(c, vectors.Slerp(this(c), c.Quat(to), c.Number(t)))
	})
	v.pure("rotate(vector: Vec3): Vec3", "Gives a vector turned by this.", func(c call, vector arg) goja.Value { return c.Vectors.NewVec3(this(c).Rotate(c.Vec3(vector))) })
	v.pure("toEuler(): Vec3", "Gives the pitch, yaw and roll that fromEuler takes.", func(c call) goja.Value {
		m := this(c).Normalize().Mat4()
		pitch := math.Asin(mgl64.Clamp(-m.At(1, 2), -1, 1))
		if math.Abs(m.At(1, 2)) > 1-1e-12 { // looking straight up or down, where yaw and roll are one
			return c.Vectors.NewVec3(mgl64.Vec3{pitch, math.Atan2(-m.At(2, 0), m.At(0, 0)), 0})
		}
		return c.Vectors.NewVec3(mgl64.Vec3{pitch, math.Atan2(m.At(0, 2), m.At(2, 2)), math.Atan2(m.At(1, 0), m.At(1, 1))})
	})
	return v.category
}
