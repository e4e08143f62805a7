package physicstest

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/physics"
)

type vec = mgl64.Vec3

const (
	dt = 1.0 / 60

	exact = 2e-3 // tolerance of geometry
	loose = 0.03 // and of anything simulated
)

var (
	right = vec{1, 0, 0}
	left  = vec{-1, 0, 0}
	up    = vec{0, 1, 0}
	down  = vec{0, -1, 0}

	solids     = physics.Filter{Layers: physics.AllLayers}
	everything = physics.Filter{Layers: physics.AllLayers, Triggers: true}

	cube = box(1, 1, 1)
	ball = sphere(0.5)
	pill = physics.Shape{Kind: physics.Capsule, Radius: 0.5, HalfHeight: 0.5}
)

func box(x, y, z float64) physics.Shape { return physics.Shape{Kind: physics.Box, Size: vec{x, y, z}} }
func sphere(r float64) physics.Shape    { return physics.Shape{Kind: physics.Sphere, Radius: r} }
func at(position vec) physics.Pose {
	return physics.Pose{Position: position, Rotation: mgl64.QuatIdent()}
}

// option adjusts a body before it is added.
type option func(*physics.Body)

func kinematic(b *physics.Body)  { b.Type = physics.Kinematic }
func dynamic(b *physics.Body)    { b.Type, b.LockRotation = physics.Dynamic, true }
func trigger(b *physics.Body)    { b.Trigger = true }
func weightless(b *physics.Body) { b.GravityScale = 0 }
func slippery(b *physics.Body)   { b.Friction = 0 }
func continuous(b *physics.Body) { b.Continuous = true }

func moving(velocity vec) option   { return func(b *physics.Body) { b.Velocity = velocity } }
func weighing(mass float64) option { return func(b *physics.Body) { b.Mass = mass } }
func bouncy(bounce float64) option { return func(b *physics.Body) { b.Bounce = bounce } }

func layered(layer, mask physics.Layers) option {
	return func(b *physics.Body) { b.Layer, b.Mask = layer, mask }
}

// rolled turns a body about Z, so that a floor rises towards +X.
func rolled(degrees float64) option {
	return func(b *physics.Body) { b.Pose.Rotation = mgl64.QuatRotate(mgl64.DegToRad(degrees), vec{0, 0, 1}) }
}

func describe(shape physics.Shape, position vec, options ...option) physics.Body {
	body := physics.Body{
		Shape: shape, Pose: at(position), Layer: 1, Mask: physics.AllLayers,
		Mass: 1, GravityScale: 1, Friction: 0.5,
	}
	for _, adjust := range options {
		adjust(&body)
	}
	return body
}

// scene follows a back end as a world does: it knows only what steps report.
type scene struct {
	physics.Backend
	t          *testing.T
	newBackend func() physics.Backend
	positions  map[physics.ID]vec
	last       physics.StepResult
}

func newScene(t *testing.T, newBackend func() physics.Backend) *scene {
	t.Helper()
	s := &scene{Backend: newBackend(), t: t, newBackend: newBackend, positions: map[physics.ID]vec{}}
	s.SetGravity(vec{0, -9.81, 0})
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Errorf("Close: %v", err)
		}
	})
	return s
}

func (s *scene) add(shape physics.Shape, position vec, options ...option) physics.ID {
	id := physics.ID(len(s.positions) + 1)
	s.put(id, shape, position, options...)
	return id
}

func (s *scene) put(id physics.ID, shape physics.Shape, position vec, options ...option) {
	s.positions[id] = position
	s.Put(id, describe(shape, position, options...))
}

// floor adds a floor whose top is at Y = 0.
func (s *scene) floor(options ...option) physics.ID {
	return s.add(box(100, 1, 100), vec{0, -0.5, 0}, options...)
}

// ramp adds a slope that passes through the origin and rises towards +X.
func (s *scene) ramp(degrees float64, options ...option) physics.ID {
	sine, cosine := math.Sincos(mgl64.DegToRad(degrees))
	return s.add(box(40, 1, 40), vec{sine / 2, -cosine / 2, 0}, append(options, rolled(degrees))...)
}

// tiles adds a floor of unit boxes along +X, with its top at Y = 0.
func (s *scene) tiles(options ...option) {
	for x := -1.0; x < 14; x++ {
		s.add(cube, vec{x, -0.5, -0.5}, options...)
		s.add(cube, vec{x, -0.5, 0.5}, options...)
	}
}

func (s *scene) step(count int) {
	s.t.Helper()
	for range count {
		result, err := s.Step(dt)
		if err != nil {
			s.t.Fatalf("Step: %v", err)
		}
		s.last = result
		for _, motion := range result.Moved {
			s.positions[motion.ID] = motion.Pose.Position
		}
		for i, touch := range result.Touches {
			before := result.Touches[max(i-1, 0)]
			if touch.A >= touch.B || i > 0 && cmp.Or(cmp.Compare(before.A, touch.A), cmp.Compare(before.B, touch.B)) >= 0 {
				s.t.Fatalf("touches are out of order: %v", result.Touches)
			}
		}
	}
}

func (s *scene) touch(a, b physics.ID) (physics.Touch, bool) {
	for _, touch := range s.last.Touches {
		if touch.A == min(a, b) && touch.B == max(a, b) {
			return touch, true
		}
	}
	return physics.Touch{}, false
}

func (s *scene) wantTouching(a, b physics.ID, want bool) physics.Touch {
	s.t.Helper()
	touch, got := s.touch(a, b)
	if got != want {
		s.t.Fatalf("bodies %d and %d touch: got %v, want %v", a, b, got, want)
	}
	return touch
}

func (s *scene) velocity(id physics.ID) vec {
	linear, _ := s.Velocity(id)
	return linear
}

func (s *scene) want(holds bool, format string, args ...any) {
	s.t.Helper()
	if !holds {
		s.t.Fatalf(format, args...)
	}
}

func (s *scene) wantNumber(what string, got, want, tolerance float64) {
	s.t.Helper()
	s.want(math.Abs(got-want) <= tolerance, "%s: got %v, want %v within %v", what, got, want, tolerance)
}

func (s *scene) wantVec(what string, got, want vec, tolerance float64) {
	s.t.Helper()
	s.want(got.Sub(want).Len() <= tolerance, "%s: got %v, want %v within %v", what, got, want, tolerance)
}

func (s *scene) wantAt(id physics.ID, want vec) {
	s.t.Helper()
	s.wantVec("position", s.positions[id], want, loose)
}

func (s *scene) wantIDs(got []physics.ID, want ...physics.ID) {
	s.t.Helper()
	s.want(slices.Equal(got, want), "bodies: got %v, want %v", got, want)
}

// wantHit gives a function that checks a query's two results.
func (s *scene) wantHit(id physics.ID, distance float64, point, normal vec) func(physics.Hit, bool) {
	return func(hit physics.Hit, found bool) {
		s.t.Helper()
		s.want(found && hit.ID == id, "got %+v (found: %v), want a hit on body %d", hit, found, id)
		s.wantNumber("distance", hit.Distance, distance, exact)
		s.wantVec("point", hit.Point, point, loose)
		s.wantVec("normal", hit.Normal, normal, loose)
	}
}

func (s *scene) wantMiss(hit physics.Hit, found bool) {
	s.t.Helper()
	s.want(!found, "got %+v, want no hit", hit)
}
