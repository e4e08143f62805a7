package mujoco

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/mujoco"
	"github.com/filbert/filbert/glue"
)

// view finds the numbers that a name stands for.
type view func(*mujoco.Simulation, string) ([]float64, error)

func allCalls() []glue.Call {
	var calls []glue.Call
	add := func(method string, access glue.Access, doc string, function any, params ...string) {
		calls = append(calls, glue.Call{Name: "MuJoCo_" + method, Doc: doc, Func: function, Params: append([]string{"entity"}, params...), Access: access, Simulated: true})
	}
	for _, part := range []struct {
		method, param, what string
		view                view
		writable            bool
	}{
		{"Control", "actuator", "an actuator's control", (*mujoco.Simulation).Control, true},
		{"Sensor", "sensor", "a sensor's reading", (*mujoco.Simulation).Sensor, false},
		{"JointPosition", "joint", "a joint's position", (*mujoco.Simulation).JointPosition, true},
		{"JointVelocity", "joint", "a joint's velocity", (*mujoco.Simulation).JointVelocity, true},
	} {
		add(part.method, glue.Reads, "Gives "+part.what+", if that is one number.", part.view.readOne, part.param)
		add(part.method+"Values", glue.Reads, "Gives every number of "+part.what+", in the model's own frame.", part.view.read, part.param)
		if part.writable {
			add("Set"+part.method, glue.Writes, "Sets "+part.what+", if that is one number.", part.view.writeOne, part.param, "value")
			add("Set"+part.method+"Values", glue.Writes, "Sets every number of "+part.what+".", part.view.write, part.param, "values")
		}
	}
	add("BodyPosition", glue.Reads, "Gives a body's position in the game's world.", func(c glue.Caller, entity *engine.Entity, body string) (mgl64.Vec3, error) {
		position, _, err := bodyPose(c, entity, body)
		return position, err
	}, "body")
	add("BodyRotation", glue.Reads, "Gives a body's rotation in the game's world.", func(c glue.Caller, entity *engine.Entity, body string) (mgl64.Quat, error) {
		_, rotation, err := bodyPose(c, entity, body)
		return rotation, err
	}, "body")
	add("Time", glue.Reads, "Gives the seconds that the model has run since it was reset.", func(c glue.Caller, entity *engine.Entity) (float64, error) {
		r, err := running(c, entity)
		if err != nil {
			return 0, err
		}
		return r.simulation.Time(), nil
	})
	add("Reset", glue.Writes, "Reads the model's file again, and starts from its first state.", func(c glue.Caller, entity *engine.Entity) error {
		r, err := find(c, entity)
		if err != nil {
			return err
		}
		return r.reset()
	})
	return calls
}

func find(c glue.Caller, entity *engine.Entity) (*rig, error) {
	s, playing := c.World.System(name).(*system)
	if !playing {
		return nil, engine.ErrNotPlaying
	}
	if entity == nil {
		return nil, errors.New("entity must be an Entity, not null")
	}
	return s.rigOf(entity)
}

func running(c glue.Caller, entity *engine.Entity) (*rig, error) {
	r, err := find(c, entity)
	if err != nil {
		return nil, err
	}
	if err := r.load(); err != nil {
		return nil, err
	}
	return r, r.failure
}

func current(c glue.Caller, entity *engine.Entity) (*rig, error) {
	r, err := running(c, entity)
	if err != nil {
		return nil, err
	}
	return r, r.refresh()
}

func bodyPose(c glue.Caller, entity *engine.Entity, body string) (mgl64.Vec3, mgl64.Quat, error) {
	r, err := current(c, entity)
	if err != nil {
		return mgl64.Vec3{}, mgl64.Quat{}, err
	}
	return r.pose(body)
}

func (v view) read(c glue.Caller, entity *engine.Entity, part string) ([]float64, error) {
	r, err := current(c, entity)
	if err != nil {
		return nil, err
	}
	values, err := v(r.simulation, part)
	return slices.Clone(values), err
}

func (v view) readOne(c glue.Caller, entity *engine.Entity, part string) (float64, error) {
	values, err := v.read(c, entity, part)
	if err != nil {
		return 0, err
	}
	if len(values) != 1 {
		return 0, errCount(part, len(values), 1)
	}
	return values[0], nil
}

func (v view) write(c glue.Caller, entity *engine.Entity, part string, values []float64) error {
	r, err := running(c, entity)
	if err != nil {
		return err
	}
	target, err := v(r.simulation, part)
	if err != nil {
		return err
	}
	if len(target) != len(values) {
		return errCount(part, len(target), len(values))
	}
	for _, value := range values {
		if value-value != 0 {
			return fmt.Errorf("the value for %q must be finite, not %v", part, value)
		}
	}
	copy(target, values)
	r.stale = true
	return nil
}

func (v view) writeOne(c glue.Caller, entity *engine.Entity, part string, value float64) error {
	return v.write(c, entity, part, []float64{value})
}

func errCount(part string, has, wanted int) error {
	if wanted == 1 {
		return fmt.Errorf("%q has %d numbers; use the call whose name ends in Values", part, has)
	}
	return fmt.Errorf("%q has %d numbers, not %d", part, has, wanted)
}
