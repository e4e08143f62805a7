package scenefile

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// This file says what a parent's scale does to a child that is turned.

// Stretch gives the factor by which a parent's scale stretches each of a child's own axes.
// Under a parent scaled (3, 1, 1), a child with a quarter turn about Y gets (1, 1, 3).
// Each factor keeps the sign of the parent's on that axis, which goes with [Mirrored].
func Stretch(scale mgl64.Vec3, rotation mgl64.Quat) (factors mgl64.Vec3) {
	even := math.Abs(scale[0]) == math.Abs(scale[1]) && math.Abs(scale[1]) == math.Abs(scale[2])
	if even || rotation.V == (mgl64.Vec3{}) {
		return scale
	}
	for i := range factors {
		var axis mgl64.Vec3
		axis[i] = 1
		axis = rotation.Rotate(axis)
		factors[i] = math.Copysign(math.Hypot(math.Hypot(axis[0]*scale[0], axis[1]*scale[1]), axis[2]*scale[2]), scale[i])
	}
	return factors
}

// Mirrored gives a child's rotation as it looks under a parent's scale: a parent that is flipped
// from left to right makes a clockwise turn an anticlockwise one. Doing it twice undoes it.
func Mirrored(scale mgl64.Vec3, rotation mgl64.Quat) mgl64.Quat {
	for i := range rotation.V {
		if (scale[(i+1)%3] < 0) != (scale[(i+2)%3] < 0) {
			rotation.V[i] = 0 - rotation.V[i] // which keeps a zero from becoming -0
		}
	}
	return rotation
}
