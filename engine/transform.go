package engine

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/internal/scenefile"
)

// Y is up, and an entity or camera looks along its own -Z.
var up = mgl64.Vec3{0, 1, 0}

type placement struct {
	position mgl64.Vec3
	rotation mgl64.Quat
	scale    mgl64.Vec3
}

// transform works out the world placement only when it is read. If an entity is stale, so is its subtree.
type transform struct {
	local, global placement
	stale         bool
}

func finite(n float64) bool { return n-n == 0 }

func finiteVec(v mgl64.Vec3) bool { return (v[0]-v[0])+(v[1]-v[1])+(v[2]-v[2]) == 0 }

func errNumber(what, want string, got any) error {
	return fmt.Errorf("%s must be %s, not %v", what, want, got)
}

func (e *Entity) moved() {
	if e.stale {
		return
	}
	e.stale = true
	e.world.run.physics.moved(e)
	for _, child := range e.children {
		child.moved()
	}
}

func (e *Entity) placed() *placement {
	if !e.stale {
		return &e.global
	}
	e.global, e.stale = e.local, false
	if e.parent != nil {
		e.global = e.local.within(e.parent.placed())
	}
	return &e.global
}

// within gives a child's placement in the space that its parent's is in.
func (p *placement) within(outer *placement) placement {
	return placement{
		position: outer.position.Add(outer.rotation.Rotate(times(outer.scale, p.position))),
		rotation: outer.rotation.Mul(scenefile.Mirrored(outer.scale, p.rotation)),
		scale:    times(scenefile.Stretch(outer.scale, p.rotation), p.scale),
	}
}

func times(a, b mgl64.Vec3) mgl64.Vec3 { return mgl64.Vec3{a[0] * b[0], a[1] * b[1], a[2] * b[2]} }

// over divides, and leaves an axis alone where a parent is scaled to nothing.
func over(a, b mgl64.Vec3) mgl64.Vec3 {
	for i := range a {
		if b[i] != 0 {
			a[i] /= b[i]
		}
	}
	return a
}

// Position gives the position relative to the parent.
func (e *Entity) Position() mgl64.Vec3 { return e.local.position }

// Rotation gives the rotation relative to the parent.
func (e *Entity) Rotation() mgl64.Quat { return e.local.rotation }

// Scale gives the scale relative to the parent.
func (e *Entity) Scale() mgl64.Vec3 { return e.local.scale }

// WorldPosition gives the position in the world.
func (e *Entity) WorldPosition() mgl64.Vec3 { return e.placed().position }

// WorldRotation gives the rotation in the world.
func (e *Entity) WorldRotation() mgl64.Quat { return e.placed().rotation }

// WorldScale gives how much it and its ancestors stretch each of the entity's own axes. There is no shear.
func (e *Entity) WorldScale() mgl64.Vec3 { return e.placed().scale }

// SetPosition sets the position relative to the parent.
func (e *Entity) SetPosition(position mgl64.Vec3) error {
	e.world.noteChange("SetPosition")
	return e.setVector(&e.local.position, position, "a position")
}

// SetScale sets the scale relative to the parent.
func (e *Entity) SetScale(scale mgl64.Vec3) error {
	e.world.noteChange("SetScale")
	return e.setVector(&e.local.scale, scale, "a scale")
}

func (e *Entity) setVector(target *mgl64.Vec3, value mgl64.Vec3, what string) error {
	if e.state == dead {
		return e.errDestroyed()
	}
	if !finiteVec(value) {
		return errNumber(what, "finite", value)
	}
	*target = value
	e.moved()
	return nil
}

// SetRotation sets the rotation relative to the parent, normalised.
func (e *Entity) SetRotation(rotation mgl64.Quat) error {
	e.world.noteChange("SetRotation")
	if e.state == dead {
		return e.errDestroyed()
	}
	if err := checkRotation(rotation); err != nil {
		return err
	}
	e.local.rotation = scenefile.UnitRotation(rotation)
	e.moved()
	return nil
}

func checkRotation(q mgl64.Quat) error {
	if length := q.Len(); !finite(length) || length == 0 {
		return errNumber("a rotation", "finite and not all zeros", q.V.Vec4(q.W))
	}
	return nil
}

// SetWorldPosition sets the position in the world.
func (e *Entity) SetWorldPosition(position mgl64.Vec3) error {
	if e.parent != nil {
		outer := e.parent.placed()
		position = over(outer.rotation.Conjugate().Rotate(position.Sub(outer.position)), outer.scale)
	}
	return e.SetPosition(position)
}

// SetWorldRotation sets the rotation in the world.
func (e *Entity) SetWorldRotation(rotation mgl64.Quat) error {
	if e.parent != nil {
		outer := e.parent.placed()
		rotation = scenefile.Mirrored(outer.scale, outer.rotation.Conjugate().Mul(rotation))
	}
	return e.SetRotation(rotation)
}

// SetWorldScale sets the scale so that WorldScale gives it.
func (e *Entity) SetWorldScale(scale mgl64.Vec3) error {
	if e.parent != nil {
		scale = over(scale, scenefile.Stretch(e.parent.WorldScale(), e.local.rotation))
	}
	return e.SetScale(scale)
}

// LookAt turns the entity towards a point in the world. Its own position leaves it as it is.
func (e *Entity) LookAt(target mgl64.Vec3) error {
	direction := target.Sub(e.WorldPosition())
	if !finiteVec(direction) {
		return errors.New("the point to look at must be finite")
	}
	if direction.Len() == 0 {
		return e.Err()
	}
	return e.SetWorldRotation(LookRotation(direction))
}

// LookRotation gives the rotation that looks along a direction, with no roll.
func LookRotation(direction mgl64.Vec3) mgl64.Quat {
	if direction.Len() == 0 {
		return mgl64.QuatIdent()
	}
	back := direction.Normalize().Mul(-1)
	right := up.Cross(back)
	if right.Len() < 1e-9 {
		right = mgl64.Vec3{1, 0, 0}
	}
	right = right.Normalize()
	return mgl64.Mat4ToQuat(mgl64.Mat3FromCols(right, back.Cross(right), back).Mat4())
}
