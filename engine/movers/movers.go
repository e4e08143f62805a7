// Package movers holds two small native behaviours, useful as they are and as examples.
package movers

import (
	"errors"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
)

// Register adds DrivenMover and CharacterMover under those names.
func Register(registry *engine.Registry) error {
	return errors.Join(
		registry.AddBehavior("DrivenMover", &DrivenMover{Speed: 5}),
		registry.AddBehavior("CharacterMover", &CharacterMover{Speed: 6, JumpSpeed: 8, Gravity: 24}),
	)
}

// heading reads the actions MoveX (right) and MoveY (away from the viewer), for the driven entity alone.
func heading(t engine.Tick) mgl64.Vec3 {
	if t.Entity != t.Driven {
		return mgl64.Vec3{}
	}
	direction := mgl64.Vec3{t.Input.Action("MoveX").Value, 0, -t.Input.Action("MoveY").Value}
	if length := direction.Len(); length > 1 {
		return direction.Mul(1 / length)
	}
	return direction
}

// DrivenMover glides the driven entity over the ground plane, through anything in its way.
type DrivenMover struct {
	Speed float64 `field:"speed,min=0,max=30" doc:"Metres a second."`
}

// OnUpdate moves the entity.
func (m *DrivenMover) OnUpdate(t engine.Tick) {
	if err := t.Entity.SetPosition(t.Entity.Position().Add(heading(t).Mul(m.Speed * t.Delta))); err != nil {
		t.Self.Fail(engine.OnUpdate, err)
	}
}

// CharacterMover walks a kinematic body among the colliders, and jumps on the action Jump.
// An entity that is not the driven one only falls.
type CharacterMover struct {
	Speed     float64 `field:"speed,min=0,max=30" doc:"Metres a second."`
	JumpSpeed float64 `field:"jumpSpeed,min=0,max=30" doc:"Upward speed at the start of a jump."`
	Gravity   float64 `field:"gravity,min=0,max=100"`
	Rise      float64 `field:"rise" doc:"Upward speed now."`
	Grounded  bool    `field:"grounded" doc:"Whether it stands on something now."`
}

// OnUpdate moves the entity.
func (m *CharacterMover) OnUpdate(t engine.Tick) {
	if t.Delta == 0 {
		return
	}
	if m.Grounded && t.Entity == t.Driven && t.Input.Action("Jump").Pressed {
		m.Rise = m.JumpSpeed
	}
	m.Rise -= m.Gravity * t.Delta
	velocity, height := heading(t).Mul(m.Speed).Add(mgl64.Vec3{0, m.Rise, 0}), t.Entity.WorldPosition().Y()
	moved, grounded, err := t.World.Physics().MoveCharacter(t.Entity, velocity.Mul(t.Delta))
	if err == nil && !moved {
		err = errors.New(`CharacterMover needs a body of type "kinematic" on its entity`)
	}
	if err != nil {
		t.Self.Fail(engine.OnUpdate, err)
		return
	}
	m.Grounded = grounded && m.Rise <= 0
	bumped := m.Rise > 0 && t.Entity.WorldPosition().Y()-height < m.Rise*t.Delta/2
	if m.Grounded || bumped {
		m.Rise = 0
	}
}
