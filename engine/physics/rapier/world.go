package rapier

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/engine/physics/arcade"
)

type world struct {
	*instance
	rawParameters, rawIslands, rawBroadPhase, rawNarrowPhase  pointer
	rawBodies, rawColliders, rawSoftBodies                    pointer
	rawJoints, rawMultibodies, rawCCD, rawEvents, rawPipeline pointer

	gravity    mgl64.Vec3
	bodies     map[physics.ID]*body
	byHandle   map[handle]*body
	byCollider map[handle]*body
	// unindexed holds the bodies changed since the last step, which Rapier's broad
	// phase does not see until the next.
	unindexed    map[physics.ID]*body
	aloof        map[physics.ID]*body // those with a shape that only queries see
	lostCollider bool                 // since the touches were last read

	reweigh []*body // those whose mass has been stale since the last step

	walkway walkway

	steps   uint64
	active  []handle
	moved   []physics.Motion
	touches touchList
}

// walkway is an arcade world that holds the same shapes and is never stepped. It moves characters,
// shoves bodies and finds crossed triggers. Rapier's own controller would miss the unindexed bodies, and
// this way both back ends do those things alike.
type walkway interface {
	physics.Backend
	physics.Parts
	physics.Platforms
	Glide(id physics.ID, pose physics.Pose)
	Shove(id physics.ID, joined func(a, b physics.ID) bool) []physics.Motion
	WithCrossings(touches []physics.Touch) []physics.Touch
}

var (
	_ physics.Joints    = (*world)(nil)
	_ physics.Parts     = (*world)(nil)
	_ physics.Platforms = (*world)(nil)
	_ physics.Bounded   = (*world)(nil)
)

func newWorld(in *instance) *world {
	w := &world{
		instance:       in,
		rawParameters:  in.call("rawintegrationparameters_new"),
		rawIslands:     in.call("rawislandmanager_new"),
		rawBroadPhase:  in.call("rawbroadphase_new"),
		rawNarrowPhase: in.call("rawnarrowphase_new"),
		rawBodies:      in.call("rawrigidbodyset_new"),
		rawColliders:   in.call("rawcolliderset_new"),
		rawSoftBodies:  in.call("rawsoftbodyset_new"),
		rawJoints:      in.call("rawimpulsejointset_new"),
		rawMultibodies: in.call("rawmultibodyjointset_new"),
		rawCCD:         in.call("rawccdsolver_new"),
		rawEvents:      in.call("raweventqueue_new", 1),
		rawPipeline:    in.call("rawphysicspipeline_new"),

		gravity:    mgl64.Vec3{0, -9.81, 0},
		bodies:     map[physics.ID]*body{},
		byHandle:   map[handle]*body{},
		byCollider: map[handle]*body{},
		unindexed:  map[physics.ID]*body{},
		aloof:      map[physics.ID]*body{},
		walkway:    arcade.New().(walkway),
	}
	w.raiseSpeedLimit()
	return w
}

func (w *world) Close() error {
	if w.module == nil {
		return nil
	}
	return w.module.Close(w.ctx)
}

func (w *world) SetGravity(gravity mgl64.Vec3) {
	if gravity == w.gravity {
		return
	}
	w.gravity = gravity
	for _, id := range slices.Sorted(maps.Keys(w.bodies)) {
		w.call("rawrigidbodyset_rbWakeUp", w.rawBodies, w.bodies[id].handle)
	}
}

func (w *world) MoveCharacter(id physics.ID, delta mgl64.Vec3, options physics.CharacterOptions) physics.CharacterMove {
	result := w.walkway.MoveCharacter(id, delta, options)
	if result.Moved {
		w.Move(id, physics.Pose{Position: result.Position, Rotation: w.bodies[id].spec.Pose.Rotation})
	}
	return result
}

func (w *world) Ground(id physics.ID, options physics.CharacterOptions) []physics.Touch {
	return w.walkway.Ground(id, options)
}

func (w *world) Carry(id physics.ID, delta mgl64.Vec3, with []physics.ID, options physics.CharacterOptions) mgl64.Vec3 {
	position := w.walkway.Carry(id, delta, with, options)
	w.Move(id, physics.Pose{Position: position, Rotation: w.bodies[id].spec.Pose.Rotation})
	return position
}

func (w *world) Step(dt float64) (physics.StepResult, error) {
	for _, b := range w.reweigh {
		if w.bodies[b.id] == b {
			w.shareMass(b)
		}
	}
	w.reweigh = nil
	w.shove()
	w.call("rawintegrationparameters_set_dt", w.rawParameters, dt)
	w.call("rawphysicspipeline_stepWithEvents", w.rawPipeline, w.vector(w.gravity), w.rawParameters, w.rawIslands,
		w.rawBroadPhase, w.rawNarrowPhase, w.rawBodies, w.rawColliders, w.rawSoftBodies, w.rawJoints, w.rawMultibodies,
		w.rawCCD, w.rawEvents, jsUndefined, jsNull, jsNull)
	w.release()
	w.steps++
	w.readMotions()
	touches := w.readTouches()
	if w.err != nil {
		return physics.StepResult{}, w.err
	}
	clear(w.unindexed)
	return physics.StepResult{Moved: w.moved, Touches: w.walkway.WithCrossings(touches)}, nil
}

func (w *world) readMotions() {
	w.moved = w.moved[:0]
	w.call("rawislandmanager_forEachActiveRigidBodyHandle", w.rawIslands, jsGatherer)
	// A body that was active before the step may have moved and then fallen asleep.
	before := len(w.active)
	w.active = append(w.active, w.recorded...)
	for _, active := range w.active {
		if b := w.byHandle[active]; b != nil && b.readAt != w.steps {
			b.readAt = w.steps
			w.readMotion(b)
		}
	}
	w.active = slices.Delete(w.active, 0, before)
}

func (w *world) readMotion(b *body) {
	if b.spec.Type != physics.Dynamic && !b.hasVelocity() {
		return
	}
	w.call("rawrigidbodyset_rbTranslation", w.rawBodies, b.handle, jsScratch)
	pose := physics.Pose{Position: w.scratchVector(0), Rotation: b.spec.Pose.Rotation}
	if b.spec.Type == physics.Dynamic && !b.spec.LockRotation || b.spec.AngularVelocity != (mgl64.Vec3{}) {
		w.call("rawrigidbodyset_rbRotation", w.rawBodies, b.handle, jsScratch)
		pose.Rotation = mgl64.Quat{V: w.scratchVector(0), W: w.scratch[3]}
	}
	if w.err != nil || !b.shoved && single(pose) == single(b.spec.Pose) {
		return
	}
	b.shoved = false
	if sum := pose.Position.Len() + pose.Rotation.Len(); math.IsNaN(sum) || math.IsInf(sum, 0) {
		w.fail("step", fmt.Errorf("body %d has left the range of single precision", b.id))
		return
	}
	b.setPose(pose)
	w.walkway.Glide(b.id, pose)
	w.moved = append(w.moved, physics.Motion{ID: b.id, Pose: pose})
}

// single gives a pose as Rapier holds it, so that rounding does not count as motion.
func single(pose physics.Pose) [7]float32 {
	p, q := pose.Position, pose.Rotation
	return [7]float32{float32(p[0]), float32(p[1]), float32(p[2]), float32(q.V[0]), float32(q.V[1]), float32(q.V[2]), float32(q.W)}
}
