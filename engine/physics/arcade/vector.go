package arcade

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// vec is a struct because the compiler keeps those in registers, which it does
// not do for mgl64's arrays.
type vec struct{ x, y, z float64 }

var up = vec{y: 1}

func toVec(v mgl64.Vec3) vec     { return vec{v[0], v[1], v[2]} }
func (a vec) public() mgl64.Vec3 { return mgl64.Vec3{a.x, a.y, a.z} }
func uniform(s float64) vec      { return vec{s, s, s} }

func (a vec) add(b vec) vec       { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) sub(b vec) vec       { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec) scale(s float64) vec { return vec{a.x * s, a.y * s, a.z * s} }
func (a vec) dot(b vec) float64   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vec) length() float64     { return math.Sqrt(a.dot(a)) }
func (a vec) abs() vec            { return vec{math.Abs(a.x), math.Abs(a.y), math.Abs(a.z)} }
func (a vec) least(b vec) vec     { return vec{min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)} }
func (a vec) most(b vec) vec      { return vec{max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)} }
func (a vec) level() vec          { return vec{a.x, 0, a.z} }

func (a vec) cross(b vec) vec {
	return vec{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

// across removes the part of a that lies along a unit normal.
func (a vec) across(normal vec) vec { return a.sub(normal.scale(a.dot(normal))) }

// unit gives a with length 1, or zero if it has no direction.
func (a vec) unit() vec {
	length := a.length()
	if length < 1e-150 {
		return vec{}
	}
	return vec{a.x / length, a.y / length, a.z / length}
}

// within clamps a to a box of these half extents.
func (a vec) within(half vec) vec { return a.least(half).most(half.scale(-1)) }

func clamp(value, low, high float64) float64 { return max(low, min(high, value)) }

// bounds is a box along the world's axes.
type bounds struct{ low, high vec }

func around(center, extent vec) bounds  { return bounds{center.sub(extent), center.add(extent)} }
func (a bounds) union(b bounds) bounds  { return bounds{a.low.least(b.low), a.high.most(b.high)} }
func (a bounds) grow(extent vec) bounds { return bounds{a.low.sub(extent), a.high.add(extent)} }

func (a bounds) sweep(travel vec) bounds {
	return a.union(bounds{a.low.add(travel), a.high.add(travel)})
}

// girth measures a box by its edges, which unlike area cannot vanish for a thin one.
func (a bounds) girth() float64 { return a.high.sub(a.low).dot(uniform(1)) }

func (a bounds) overlaps(b bounds) bool {
	return a.low.x <= b.high.x && b.low.x <= a.high.x &&
		a.low.z <= b.high.z && b.low.z <= a.high.z &&
		a.low.y <= b.high.y && b.low.y <= a.high.y
}

func (a bounds) contains(b bounds) bool {
	return a.low.x <= b.low.x && a.low.y <= b.low.y && a.low.z <= b.low.z &&
		b.high.x <= a.high.x && b.high.y <= a.high.y && b.high.z <= a.high.z
}

func (a bounds) distanceTo(point vec) float64 {
	return point.sub(point.most(a.low).least(a.high)).length()
}

// entry gives how many lengths of direction a ray goes before it is in the box, or +Inf.
func (a bounds) entry(origin, direction vec) float64 {
	low, high := a.low.sub(origin), a.high.sub(origin)
	enterX, leaveX := slab(low.x, high.x, direction.x)
	enterY, leaveY := slab(low.y, high.y, direction.y)
	enterZ, leaveZ := slab(low.z, high.z, direction.z)
	if enter := max(0, enterX, enterY, enterZ); enter <= min(leaveX, leaveY, leaveZ) {
		return enter
	}
	return math.Inf(1)
}

func slab(low, high, speed float64) (enter, leave float64) {
	switch {
	case speed > 0:
		return low / speed, high / speed
	case speed < 0:
		return high / speed, low / speed
	case low <= 0 && high >= 0:
		return 0, math.Inf(1)
	}
	return 0, -1
}
