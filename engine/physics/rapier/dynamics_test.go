package rapier

import (
	"crypto/sha256"
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/engine/physics/internal/sample"
)

type vec = mgl64.Vec3

var (
	cube   = sample.Box(1, 1, 1)
	ball   = physics.Shape{Kind: physics.Sphere, Radius: 0.5}
	floor  = sample.At(physics.Static, sample.Box(100, 1, 100), vec{0, -0.5, 0})
	solids = physics.Filter{Layers: physics.AllLayers}
	step   = sample.Step
)

// poseAfter gives the last pose that some steps report for a body.
func poseAfter(t *testing.T, w *world, count int, id physics.ID) (pose physics.Pose) {
	t.Helper()
	for range count {
		for _, motion := range step(t, w, 1).Moved {
			if motion.ID == id {
				pose = motion.Pose
			}
		}
	}
	return pose
}

func wantNear(t *testing.T, what string, got, want vec, tolerance float64) {
	t.Helper()
	if !(got.Sub(want).Len() <= tolerance) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func TestAStackSettlesWithTheSameDigestTwice(t *testing.T) {
	var digests [2]string
	var group sync.WaitGroup
	for run := range digests {
		w := open(t)
		group.Go(func() {
			w.Put(100, floor)
			for id := range physics.ID(10) {
				body := sample.At(physics.Dynamic, cube, vec{0.02 * float64(id%2), 0.55 + 1.05*float64(id), 0})
				body.Pose.Rotation = mgl64.QuatRotate(0.05*float64(id), vec{0, 1, 0})
				w.Put(id, body)
			}
			digest := sha256.New()
			var result physics.StepResult
			for range 900 {
				var err error
				result, err = w.Step(1.0 / 60)
				if err != nil {
					t.Error(err)
					return
				}
				_, _ = fmt.Fprint(digest, result)
				if run == 1 {
					// Asking must not disturb the simulation.
					w.Sweep(vec{0, 20, 0}, 0.5, 0, vec{0, -1, 0}, 30, solids)
				}
			}
			top, _ := w.Raycast(vec{0, 20, 0}, vec{0, -1, 0}, 30, solids)
			if len(result.Moved) > 0 || top.ID != 9 || math.Abs(top.Point.Y()-10) > 0.1 {
				t.Errorf("%d boxes still move, and the top is %+v", len(result.Moved), top)
			}
			digests[run] = fmt.Sprintf("%x", digest.Sum(nil))
		})
	}
	group.Wait()
	if digests[0] != digests[1] {
		t.Errorf("the digests differ: %v", digests)
	}
}

func TestSpin(t *testing.T) {
	for _, kind := range []physics.BodyType{physics.Dynamic, physics.Kinematic} {
		w := open(t)
		body := sample.At(kind, cube, vec{})
		body.GravityScale, body.AngularVelocity = 0, vec{0, math.Pi / 2, 0}
		w.Put(1, body)
		wantNear(t, "X after a quarter turn", poseAfter(t, w, 60, 1).Rotation.Rotate(vec{1, 0, 0}), vec{0, 0, -1}, 0.01)
	}
}

func TestAngularImpulseActsByInertia(t *testing.T) {
	w := open(t)
	for locked, want := range map[bool]vec{false: {0, 0, 3}, true: {}} {
		body := sample.At(physics.Dynamic, cube, vec{})
		body.Mass, body.LockRotation = 2, locked
		w.Put(1, body)
		w.Push(1, vec{}, vec{0, 0, 1})
		_, angular := w.Velocity(1)
		wantNear(t, "angular velocity", angular, want, 1e-4)
	}
}

func TestFrictionMakesABallRoll(t *testing.T) {
	w := open(t)
	w.Put(100, floor)
	w.Put(1, sample.At(physics.Dynamic, ball, vec{0, 0.5, 0}))
	w.Push(1, vec{7, 0, 0}, vec{})
	step(t, w, 90)
	linear, angular := w.Velocity(1)
	wantNear(t, "velocity", linear, vec{5, 0, 0}, 0.1)
	wantNear(t, "angular velocity", angular, vec{0, 0, -10}, 0.2)
}

func TestContinuousCollisionStopsABulletAtADynamicPlate(t *testing.T) {
	for _, continuous := range []bool{true, false} {
		w := open(t)
		w.SetGravity(vec{})
		plate := sample.At(physics.Dynamic, sample.Box(0.05, 4, 4), vec{10, 0, 0})
		plate.Mass = 1000
		bullet := sample.At(physics.Dynamic, physics.Shape{Kind: physics.Sphere, Radius: 0.05}, vec{})
		bullet.Continuous, bullet.Velocity = continuous, vec{350, 0, 0}
		w.Put(1, bullet)
		w.Put(2, plate)
		if x := poseAfter(t, w, 6, 1).Position.X(); (x < 11) != continuous {
			t.Errorf("with Continuous %v the bullet got to %v", continuous, x)
		}
	}
}

// hang joins a turned box to a post that is turned another way.
func hang(t *testing.T, kind physics.JointKind) (*world, physics.Body) {
	t.Helper()
	w := open(t)
	post, arm := sample.At(physics.Static, cube, vec{}), sample.At(physics.Dynamic, cube, vec{2, 0, 0})
	post.Pose.Rotation = mgl64.QuatRotate(1, vec{1, 2, 3}.Normalize())
	arm.Pose.Rotation = mgl64.QuatRotate(math.Pi/2, vec{1, 0, 0})
	w.Put(1, arm)
	w.Put(2, post)
	if err := w.Join(1, physics.Joint{Kind: kind, Other: 2, Anchor: vec{-2, 0, 0}, Axis: vec{0, 3, 0}}); err != nil {
		t.Fatal(err)
	}
	return w, arm
}

func TestAFixedJointHoldsThePoseEvenAfterPut(t *testing.T) {
	w, arm := hang(t, physics.Fixed)
	arm.Mass = 2
	w.Put(1, arm)
	pose := poseAfter(t, w, 120, 1)
	wantNear(t, "position", pose.Position, vec{2, 0, 0}, 0.02)
	wantNear(t, "own Y", pose.Rotation.Rotate(vec{0, 1, 0}), vec{0, 0, 1}, 0.02)
}

func TestAHingeSwingsAboutItsAxisOnly(t *testing.T) {
	w, _ := hang(t, physics.Hinge)
	w.Push(1, vec{0, 0, 2}, vec{})
	lowest := 0.0
	for range 90 {
		position := poseAfter(t, w, 1, 1).Position
		wantNear(t, "position", position, vec{position.X(), position.Y(), 0}.Normalize().Mul(2), 0.03)
		lowest = min(lowest, position.Y())
	}
	if lowest > -1.95 {
		t.Errorf("it swung down only to %v", lowest)
	}
}

func TestAJointEnds(t *testing.T) {
	for name, end := range map[string]func(*world) error{
		"Unjoin": func(w *world) error { w.Unjoin(1); w.Unjoin(1); return nil },
		"Remove": func(w *world) error {
			w.Remove(2)
			w.Put(2, sample.At(physics.Static, cube, vec{}))
			w.Unjoin(1)
			return nil
		},
		"another Join": func(w *world) error {
			w.Put(3, sample.At(physics.Dynamic, cube, vec{4, 0, 0}))
			return w.Join(1, physics.Joint{Other: 3})
		},
	} {
		w, _ := hang(t, physics.Fixed)
		step(t, w, 300)
		if err := end(w); err != nil {
			t.Fatal(err)
		}
		wantNear(t, "position after "+name, poseAfter(t, w, 60, 1).Position, vec{2, -4.9, 0}, 0.2)
	}
}

func TestABadJointIsRefusedAndTheOldOneStays(t *testing.T) {
	w, _ := hang(t, physics.Fixed)
	for _, joint := range []physics.Joint{{Other: 1}, {Other: 9}, {Other: 2, Kind: physics.Hinge}, {Other: 2, Kind: 9}} {
		if w.Join(1, joint) == nil {
			t.Errorf("%+v was accepted", joint)
		}
	}
	wantNear(t, "position", poseAfter(t, w, 60, 1).Position, vec{2, 0, 0}, 0.02)
}

func TestATrapStopsOnlyItsOwnWorld(t *testing.T) {
	broken, sound := open(t), open(t)
	for _, w := range []*world{broken, sound} {
		w.Put(1, sample.At(physics.Dynamic, cube, vec{}))
	}
	broken.bodies[1].handle = math.Float64frombits(77) // Rapier traps on a stale handle
	broken.Push(1, vec{1, 0, 0}, vec{})
	broken.Put(2, floor)
	broken.Remove(1)
	if hit, found := broken.Raycast(vec{0, 5, 0}, vec{0, -1, 0}, 9, solids); found {
		t.Errorf("a broken world found %+v", hit)
	}
	for range 2 {
		if _, err := broken.Step(1.0 / 60); err == nil || !strings.Contains(err.Error(), "rbApplyImpulse: wasm error") {
			t.Errorf("got %v, want the first trap", err)
		}
	}
	if len(step(t, sound, 1).Moved) != 1 {
		t.Error("the other world stopped too")
	}
}

func TestQueriesAndStepsFreeWhatTheyAllocate(t *testing.T) {
	w := open(t)
	w.Put(100, floor)
	w.Put(1, sample.At(physics.Dynamic, cube, vec{0, 0.5, 0}))
	use := func(rounds int) uint32 {
		for range rounds {
			if err := w.Join(1, physics.Joint{Other: 100}); err != nil {
				t.Fatal(err)
			}
			w.Unjoin(1)
			step(t, w, 1)
			w.Sweep(vec{0, 0.9, 0}, 0.5, 0.5, vec{0, -1, 0}, 9, solids)
			w.Raycast(vec{0, 5, 0}, vec{0, -1, 0}, 9, solids)
			w.ClosestPoint(vec{0, 1.5, 0}, 9, solids)
		}
		// The allocator reuses freed space, so a leak pushes a large block further up.
		const size = 1 << 16
		block := w.call(wasmMalloc, size, 8)
		w.call(wasmFree, block, size, 8)
		return uint32(block)
	}
	if before, after := use(100), use(1000); after > before+8000 {
		t.Errorf("the heap grew from %d to %d bytes", before, after)
	}
}

func TestPartsGiveABodyItsCentreOfMass(t *testing.T) {
	w := open(t)
	w.Put(100, sample.At(physics.Static, cube, vec{0, -0.5, 0}))
	w.Put(1, sample.At(physics.Dynamic, cube, vec{0, 0.5, 0}))
	beside := physics.Pose{Position: vec{2, 0, 0}, Rotation: mgl64.QuatIdent()}
	part := physics.Part{Body: 1, Shape: cube, Pose: beside, Trigger: true, Layer: 1, Mask: physics.AllLayers}
	w.PutPart(2, part)
	wantNear(t, "position with a trigger beside it", poseAfter(t, w, 90, 1).Position, vec{0, 0.5, 0}, 0.02)
	part.Trigger = false
	w.PutPart(2, part)
	if y := poseAfter(t, w, 120, 1).Position.Y(); y > -1 {
		t.Errorf("with a solid beside it, it did not topple: it is at the height %v", y)
	}
}

func TestAJointOnAPartHoldsItsBody(t *testing.T) {
	w := open(t)
	w.Put(1, sample.At(physics.Dynamic, cube, vec{3, 0, 0}))
	w.Put(2, sample.At(physics.Static, cube, vec{0, 9, 0}))
	turned := mgl64.QuatRotate(math.Pi/2, vec{1, 0, 0})
	w.PutPart(3, physics.Part{Body: 1, Shape: ball, Pose: physics.Pose{Position: vec{-2, 0, 0}, Rotation: turned}, Trigger: true, Layer: 1, Mask: 1})
	if w.Join(3, physics.Joint{Other: 1}) == nil {
		t.Error("a part was joined to its own body")
	}
	if err := w.Join(3, physics.Joint{Kind: physics.Hinge, Other: 2, Anchor: vec{-1, 0, 0}, Axis: vec{0, 1, 0}}); err != nil {
		t.Fatal(err)
	}
	position := poseAfter(t, w, 50, 1).Position
	wantNear(t, "position", position, vec{position.X(), min(position.Y(), -2), 0}.Normalize().Mul(3), 0.05)
}
