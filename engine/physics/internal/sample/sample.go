// Package sample makes bodies and seeded random queries for the back ends' tests.
package sample

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/physics"
)

// Source gives the same things for the same seed, in a cube around Center.
type Source struct {
	*rand.Rand
	Center mgl64.Vec3
}

// New makes a source.
func New(seed uint64, center mgl64.Vec3) Source {
	return Source{rand.New(rand.NewPCG(seed, 0)), center}
}

// Between gives a number in a range.
func (s Source) Between(low, high float64) float64 { return low + (high-low)*s.Float64() }

// Point gives a place.
func (s Source) Point() mgl64.Vec3 {
	return s.Center.Add(mgl64.Vec3{s.Between(-6, 6), s.Between(-6, 6), s.Between(-6, 6)})
}

// Direction gives a unit vector, often along an axis, since parallel cases are the hard ones.
func (s Source) Direction() (direction mgl64.Vec3) {
	if s.IntN(4) == 0 {
		direction[s.IntN(3)] = float64(2*s.IntN(2) - 1)
		return direction
	}
	return mgl64.Vec3{s.NormFloat64(), s.NormFloat64(), s.NormFloat64()}.Normalize()
}

// Pose gives a place and a rotation, often a multiple of a quarter turn.
func (s Source) Pose() physics.Pose {
	angle := s.Between(0, 2*math.Pi)
	if s.IntN(3) == 0 {
		angle = float64(s.IntN(4)) * math.Pi / 2
	}
	return physics.Pose{Position: s.Point(), Rotation: mgl64.QuatRotate(angle, s.Direction())}
}

// Body gives a static or kinematic body of any shape.
func (s Source) Body() physics.Body {
	shape := physics.Shape{Kind: physics.ShapeKind(s.IntN(3))}
	if shape.Kind == physics.Box {
		shape.Size = mgl64.Vec3{s.Between(0.05, 5), s.Between(0.05, 5), s.Between(0.05, 5)}
	} else {
		shape.Radius = s.Between(0.05, 1.5)
	}
	if shape.Kind == physics.Capsule {
		shape.HalfHeight = max(0, s.Between(-0.3, 2))
	}
	return physics.Body{
		Type: physics.BodyType(s.IntN(2)), Shape: shape, Pose: s.Pose(), Trigger: s.IntN(5) == 0,
		Layer: 1 << s.IntN(3), Mask: physics.AllLayers, Mass: 1, GravityScale: 1, Friction: 0.5,
	}
}

// Scene is the bodies that some back ends have been given.
type Scene map[physics.ID]physics.Body

const maxID = 30

// Change makes the same random change to the scene and to each back end.
func (s Source) Change(scene Scene, backends ...physics.Backend) {
	id := physics.ID(1 + s.IntN(maxID))
	body, exists := scene[id]
	var apply func(physics.Backend)
	switch choice := s.IntN(4); {
	case !exists || choice == 0:
		scene[id] = s.Body()
		apply = func(b physics.Backend) { b.Put(id, scene[id]) }
	case choice == 1:
		delete(scene, id)
		apply = func(b physics.Backend) { b.Remove(id) }
	default:
		body.Pose = s.Pose()
		scene[id] = body
		apply = func(b physics.Backend) { b.Move(id, body.Pose) }
	}
	for _, backend := range backends {
		apply(backend)
	}
}

// Query holds arguments for any of the queries.
type Query struct {
	Origin, Direction            mgl64.Vec3
	Distance, Radius, HalfHeight float64
	Filter                       physics.Filter
}

// Query gives a query.
func (s Source) Query() Query {
	return Query{
		Origin: s.Point(), Direction: s.Direction(),
		Distance: s.Between(0.5, 15), Radius: s.Between(0.05, 1.2), HalfHeight: max(0, s.Between(-1, 1.5)),
		Filter: physics.Filter{
			Layers: physics.Layers(1 + s.IntN(7)), Triggers: s.IntN(2) == 0,
			Exclude: []physics.ID{physics.ID(s.IntN(maxID))},
		},
	}
}

// Box gives a box of these extents.
func Box(x, y, z float64) physics.Shape {
	return physics.Shape{Kind: physics.Box, Size: mgl64.Vec3{x, y, z}}
}

// At gives an ordinary upright body.
func At(kind physics.BodyType, shape physics.Shape, position mgl64.Vec3) physics.Body {
	return physics.Body{
		Type: kind, Shape: shape, Pose: physics.Pose{Position: position, Rotation: mgl64.QuatIdent()},
		Layer: 1, Mask: physics.AllLayers, Mass: 1, GravityScale: 1, Friction: 0.5,
	}
}

// Step runs some steps at 60 Hz, and gives the last one's result.
func Step(tb testing.TB, backend physics.Backend, count int) (result physics.StepResult) {
	for range count {
		var err error
		result, err = backend.Step(1.0 / 60)
		if err != nil {
			tb.Helper()
			tb.Fatal(err)
		}
	}
	return result
}
