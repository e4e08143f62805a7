package arcade_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/internal/property"
	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/engine/physics/arcade"
	"github.com/filbert/filbert/engine/physics/internal/sample"
	"github.com/filbert/filbert/engine/physics/internal/worldtest"
	"github.com/filbert/filbert/engine/physics/physicstest"
)

type vec = mgl64.Vec3

var (
	cube    = sample.Box(1, 1, 1)
	ball    = physics.Shape{Kind: physics.Sphere, Radius: 0.5}
	pill    = physics.Shape{Kind: physics.Capsule, Radius: 0.3, HalfHeight: 0.2}
	shapes  = []physics.Shape{cube, ball, pill}
	walking = physics.CharacterOptions{StepHeight: 0.3, MaxSlope: math.Pi / 4}
	step    = sample.Step
)

func TestConformance(t *testing.T) { physicstest.Run(t, arcade.New) }

func TestExtendedConformance(t *testing.T) { physicstest.RunExtended(t, arcade.New) }

func TestInAWorld(t *testing.T) { worldtest.Run(t, arcade.New) }

func TestBodiesSlideOverSeams(t *testing.T) {
	for _, shape := range shapes {
		for _, speed := range []float64{0.1, 3, 40} {
			backend := arcade.New()
			for x := range 200 {
				tile := sample.At(physics.Static, cube, vec{float64(x), -0.5, 0})
				tile.Friction = 0
				backend.Put(physics.ID(x+2), tile)
			}
			body := sample.At(physics.Dynamic, shape, vec{0.3, 0.5, 0})
			body.Friction, body.Velocity = 0, vec{speed, 0, 0}
			backend.Put(1, body)
			for range 240 {
				result := step(t, backend, 1)
				velocity, _ := backend.Velocity(1)
				if y := result.Moved[0].Pose.Position.Y(); math.Abs(velocity.X()/speed-1) > 0.02 || math.Abs(y-0.5) > 0.003 {
					t.Fatalf("shape %d at speed %v: velocity %v at %v", shape.Kind, speed, velocity, result.Moved[0].Pose.Position)
				}
			}
		}
	}
}

// room makes six thin walls around a source's cube, with obstacles between them.
func room(random sample.Source, obstacles int) physics.Backend {
	backend := arcade.New()
	for i := range 6 {
		size, offset := vec{30, 30, 30}, vec{}
		size[i/2], offset[i/2] = 0.01, float64(i%2*16-8)
		backend.Put(physics.ID(100+i), sample.At(physics.Static, sample.Box(size[0], size[1], size[2]), random.Center.Add(offset)))
	}
	for i := range obstacles {
		body := random.Body()
		body.Type, body.Trigger = physics.Static, false
		backend.Put(physics.ID(200+i), body)
	}
	return backend
}

func outside(random sample.Source, position vec) bool {
	p := position.Sub(random.Center)
	return !(max(math.Abs(p[0]), math.Abs(p[1]), math.Abs(p[2])) < 8)
}

func TestFastBodiesStayInARoom(t *testing.T) {
	for _, seed := range property.Seeds(6) {
		random := sample.New(seed, vec{1e7, 0, 0}.Mul(float64(seed%2)))
		backend := room(random, 5)
		for id := range physics.ID(20) {
			body := sample.At(physics.Dynamic, shapes[id%3], vec{})
			body.Pose, body.Bounce, body.Mass = random.Pose(), random.Float64(), random.Between(0.1, 30)
			backend.Put(id, body)
		}
		for round := range 200 {
			backend.SetVelocity(physics.ID(random.IntN(20)), random.Direction().Mul(random.Between(0, 900)), vec{})
			for _, motion := range step(t, backend, 1).Moved {
				if outside(random, motion.Pose.Position) {
					t.Fatalf("seed %d, step %d: body %d got out, to %v", seed, round, motion.ID, motion.Pose.Position)
				}
			}
		}
	}
}

func TestCharacterNeverEntersAnObstacle(t *testing.T) {
	others := physics.Filter{Layers: physics.AllLayers, Exclude: []physics.ID{1}}
	for _, seed := range property.Seeds(30) {
		random := sample.New(seed, vec{1e7, 0, 0}.Mul(float64(seed%2)))
		backend, shape := room(random, 40), shapes[seed%3]
		position := random.Point()
		for len(backend.OverlapSphere(position, 1, others)) > 0 {
			position = random.Point()
		}
		backend.Put(1, sample.At(physics.Kinematic, shape, position))
		inner := max(shape.Radius, shape.Size.X()/2) - 1e-3
		for round := range 300 {
			delta := random.Direction().Mul(math.Pow(10, random.Between(-2, 1.5))).Sub(vec{0, 0.1, 0})
			position = backend.MoveCharacter(1, delta, walking).Position
			if entered := backend.OverlapSphere(position, inner, others); len(entered) > 0 || outside(random, position) {
				t.Fatalf("seed %d, move %d: at %v it overlaps %v", seed, round, position, entered)
			}
		}
	}
}

func TestAPileFallsAsleep(t *testing.T) {
	random := sample.New(1, vec{})
	backend := room(random, 0)
	for id := range physics.ID(60) {
		body := sample.At(physics.Dynamic, shapes[id%3], vec{})
		body.Pose = random.Pose()
		body.Pose.Position[0] /= 4
		body.Pose.Position[2] /= 4
		backend.Put(id, body)
	}
	if result := step(t, backend, 900); len(result.Moved) > 0 {
		t.Errorf("%d bodies still move", len(result.Moved))
	}
}

func TestFullBounceKeepsItsHeight(t *testing.T) {
	backend := room(sample.New(1, vec{}), 0)
	body := sample.At(physics.Dynamic, ball, vec{})
	body.Bounce = 1
	backend.Put(1, body)
	step(t, backend, 3000)
	peak := math.Inf(-1)
	for range 200 {
		for _, motion := range step(t, backend, 1).Moved {
			peak = max(peak, motion.Pose.Position.Y())
		}
	}
	if math.Abs(peak) > 0.3 {
		t.Errorf("dropped from 0, it now peaks at %v", peak)
	}
}

func TestBouncingEnds(t *testing.T) {
	for _, rate := range []float64{20, 60, 240} {
		for _, gravity := range []float64{-9.81, -50} {
			for _, bounce := range []float64{0.5, 0.8, 0.95} {
				backend := room(sample.New(1, vec{}), 0)
				backend.SetGravity(vec{0, gravity, 0})
				body := sample.At(physics.Dynamic, ball, vec{})
				body.Bounce = bounce
				backend.Put(1, body)
				lastMove := 0.0
				for time := 0.0; time < 60; time += 1 / rate {
					if result, err := backend.Step(1 / rate); err != nil || len(result.Moved) > 0 {
						lastMove = time
					}
				}
				if lastMove > 55 {
					t.Errorf("at %v Hz with gravity %v, a bounce of %v goes on", rate, gravity, bounce)
				}
			}
		}
	}
}

func TestAGreatWeightDoesNotCrushALightBody(t *testing.T) {
	backend := arcade.New()
	backend.Put(1, sample.At(physics.Static, sample.Box(9, 1, 9), vec{0, -0.5, 0}))
	backend.Put(2, sample.At(physics.Dynamic, cube, vec{0, 0.5, 0}))
	weight := sample.At(physics.Dynamic, cube, vec{0, 4, 0})
	weight.Mass = 1000
	backend.Put(3, weight)
	result := step(t, backend, 600)
	top, _ := backend.Raycast(vec{0, 9, 0}, vec{0, -1, 0}, 9, physics.Filter{Layers: 1})
	if len(result.Moved) > 0 || top.ID != 3 || math.Abs(top.Point.Y()-2) > 0.01 {
		t.Errorf("the top is %+v, and these move: %v", top, result.Moved)
	}
}
