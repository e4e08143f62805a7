package vectors

import (
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/storage"
)

// Kind is one of the vector classes.
type Kind uint8

// The kinds of vector, and their number.
const (
	Vec2 Kind = iota
	Vec3
	Vec4
	Quat
	Color
	Kinds
)

var dataTypes = [Kinds]storage.DataType{Vec2: storage.Vec2, Vec3: storage.Vec3, Vec4: storage.Vec4, Quat: storage.Quat, Color: storage.Color}

// partNames is worked out once, since every read of `v.x` looks at it.
var partNames = func() (names [Kinds][]string) {
	for kind, dataType := range dataTypes {
		names[kind] = strings.Split(dataType.Traits().Parts, "")
	}
	return names
}()

// KindOf gives the class that scripts hold a data type as, if it is a vector.
func KindOf(t storage.DataType) (Kind, bool) {
	index := slices.Index(dataTypes[:], t)
	return Kind(index), index >= 0
}

// String gives the name of the class.
func (k Kind) String() string { return dataTypes[k].Traits().TypeScript }

// Keys gives the names of the parts, which the caller must not change.
func (k Kind) Keys() []string { return partNames[k] }

// DataType gives the type that it is stored as.
func (k Kind) DataType() storage.DataType { return dataTypes[k] }

// Parts holds the numbers of any kind of vector. Those that the kind lacks are 0.
type Parts [4]float64

// FromVec3 is the reverse of [Parts.Vec3].
func FromVec3(v mgl64.Vec3) Parts { return Parts{v[0], v[1], v[2]} }

// FromQuat is the reverse of [Parts.Quat].
func FromQuat(q mgl64.Quat) Parts { return Parts{q.V[0], q.V[1], q.V[2], q.W} }

// FromStored is the reverse of [Parts.Stored].
func FromStored(value storage.Value) Parts {
	switch v := value.(type) {
	case mgl64.Vec2:
		return Parts{v[0], v[1]}
	case mgl64.Vec3:
		return FromVec3(v)
	case mgl64.Vec4:
		return Parts(v)
	case mgl64.Quat:
		return FromQuat(v)
	}
	return Parts(value.(storage.RGBA))
}

// Vec3 gives the first three parts.
func (v Parts) Vec3() mgl64.Vec3 { return mgl64.Vec3{v[0], v[1], v[2]} }

// Quat gives the parts as a rotation, with w last.
func (v Parts) Quat() mgl64.Quat { return mgl64.Quat{V: v.Vec3(), W: v[3]} }

// Stored gives the parts as the stored value of a kind.
func (v Parts) Stored(kind Kind) storage.Value {
	switch kind {
	case Vec2:
		return mgl64.Vec2{v[0], v[1]}
	case Vec3:
		return v.Vec3()
	case Vec4:
		return mgl64.Vec4(v)
	case Quat:
		return v.Quat()
	}
	return storage.RGBA(v)
}

// Add gives the sum.
func (v Parts) Add(o Parts) Parts { return Parts{v[0] + o[0], v[1] + o[1], v[2] + o[2], v[3] + o[3]} }

// Sub gives the difference.
func (v Parts) Sub(o Parts) Parts { return Parts{v[0] - o[0], v[1] - o[1], v[2] - o[2], v[3] - o[3]} }

// Scale gives a multiple. It needs the kind, or scaling by Infinity would make NaN of the parts that must stay 0.
func (v Parts) Scale(by float64, kind Kind) (scaled Parts) {
	for i := range partNames[kind] {
		scaled[i] = v[i] * by
	}
	return scaled
}

// Dot gives the dot product.
func (v Parts) Dot(o Parts) float64 { return v[0]*o[0] + v[1]*o[1] + v[2]*o[2] + v[3]*o[3] }

// Length gives the length.
func (v Parts) Length() float64 { return math.Sqrt(v.Dot(v)) }

// WithLength gives the same direction with another length. Zero stays zero.
func (v Parts) WithLength(length float64, kind Kind) Parts {
	if current := v.Length(); current != 0 {
		return v.Scale(length/current, kind)
	}
	return v
}

// Slerp turns a share of the shortest way from one rotation to another.
func Slerp(start, end mgl64.Quat, share float64) mgl64.Quat {
	if start.Dot(end) < 0 { // q and -q are the same rotation, and the nearer one is the shorter way
		end = end.Scale(-1)
	}
	return mgl64.QuatSlerp(start, end, share)
}
