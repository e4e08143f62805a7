package mujoco

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/mujoco"
)

// rig is one entity's model.
type rig struct {
	system     *system
	entity     *engine.Entity
	model      string
	simulation *mujoco.Simulation // nil until it loads
	saved      []float64          // a saved game's state, kept until the model loads
	failure    error
	stale      bool // a script has written since poses and sensors were worked out
	preview    bool // onRender made it, and a recording does not see what that reads
}

func (r *rig) close() {
	if r != nil && r.simulation != nil {
		r.simulation.Close()
		r.simulation = nil
	}
}

// load reads the model if that has not been done, or did not work.
func (r *rig) load() error {
	if r.simulation != nil {
		return nil
	}
	if r.model == "" {
		return errors.New("the component names no model")
	}
	library, err := r.system.open()
	if err == nil {
		r.simulation, err = library.Load(r.model, r.system.world.ReadAsset)
	}
	r.failure = err
	if err != nil || r.saved == nil {
		return err
	}
	err = r.simulation.SetState(r.saved)
	r.saved = nil
	if err != nil {
		r.failure = r.simulation.Reset()
		return fmt.Errorf("%s starts afresh: %w", r.model, err)
	}
	return nil
}

func (r *rig) state() []float64 {
	if r.simulation == nil || r.failure != nil {
		return r.saved
	}
	return r.simulation.State()
}

// note keeps an error of the simulation, which stops until it is reset.
func (r *rig) note(err error) error {
	if err != nil {
		r.failure = fmt.Errorf("%s has stopped until MuJoCo.reset: %w", r.model, err)
	}
	r.stale = false
	return r.failure
}

func (r *rig) step(dt float64) error {
	if err := r.load(); err != nil {
		return err
	}
	if err := r.note(r.simulation.Advance(dt)); err != nil {
		return err
	}
	return r.drive(r.entity)
}

// reset reads the files again, so that it also takes up an edit to the model. A broken edit leaves the old model running.
func (r *rig) reset() error {
	fresh := rig{system: r.system, entity: r.entity, model: r.model}
	if err := fresh.load(); err != nil {
		return err
	}
	r.close()
	*r = fresh
	return r.drive(r.entity)
}

func (r *rig) refresh() error {
	if !r.stale {
		return nil
	}
	return r.note(r.simulation.Refresh())
}

// drive moves parents before their children, and leaves the entities of another model alone.
func (r *rig) drive(parent *engine.Entity) error {
	for _, child := range parent.Children() {
		if r.simulation.HasBody(child.Name()) {
			position, rotation, err := r.pose(child.Name())
			if err == nil {
				err = errors.Join(child.SetWorldPosition(position), child.SetWorldRotation(rotation))
			}
			if err != nil {
				return r.note(err)
			}
		}
		if !child.HasComponent(name) {
			if err := r.drive(child); err != nil {
				return err
			}
		}
	}
	return nil
}

// pose gives where a body is in the game's world. The model's origin is at its entity.
func (r *rig) pose(body string) (mgl64.Vec3, mgl64.Quat, error) {
	position, rotation, err := r.simulation.BodyPose(body)
	position, rotation.V = yUp(position), yUp(rotation.V)
	outer, scale := r.entity.WorldRotation(), r.entity.WorldScale()
	return r.entity.WorldPosition().Add(outer.Rotate(mgl64.Diag3(scale).Mul3x1(position))), outer.Mul(rotation), err
}

// yUp turns MuJoCo's frame a quarter about X. Subtracting from 0 gives 0 where negating would give -0.
func yUp(v mgl64.Vec3) mgl64.Vec3 { return mgl64.Vec3{v[0], v[2], 0 - v[1]} }
