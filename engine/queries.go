package engine

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/physics"
)

// Physics is a world's queries, character movement and forces.
type Physics struct{ link *physicsLink }

// Physics gives the world's physics. Its calls see every change made so far.
func (w *World) Physics() Physics { return Physics{&w.run.physics} }

// Filter chooses what a query sees. The zero value is every solid.
type Filter struct {
	Exclude  []*Entity // with a body go its parts
	Triggers bool
	Layers   []string // nil is every layer
}

// Hit is where a query met an entity.
type Hit struct {
	Entity        *Entity
	Point, Normal mgl64.Vec3
	Distance      float64
}

// prepare checks a query's numbers and brings the back end up to date. Sizes are those of a shape that it sweeps.
func (p Physics) prepare(filter Filter, point mgl64.Vec3, distance float64, sizes ...float64) (physics.Filter, error) {
	prepared := physics.Filter{Triggers: filter.Triggers, Layers: physics.AllLayers}
	if !finiteVec(point) {
		return prepared, errNumber("the point", "finite", point)
	}
	for _, length := range append(sizes, distance) {
		if !finite(length) || length < 0 {
			return prepared, errNumber("a distance or radius", "finite and 0 or more", length)
		}
	}
	if filter.Layers != nil {
		prepared.Layers = p.link.layers(filter.Layers...)
		p.link.warnOfMistypedLayers(filter.Layers)
	}
	if err := p.link.ready(); err != nil {
		return prepared, err
	}
	for _, e := range filter.Exclude {
		if e != nil && e.body != nil && e.body.present {
			prepared.Exclude = append(prepared.Exclude, physics.ID(e.id))
			for _, part := range e.body.parts.All() {
				prepared.Exclude = append(prepared.Exclude, physics.ID(part.id))
			}
		}
	}
	return prepared, cmp.Or(p.checkBounds("each part of the point", point[:]...), p.checkBounds("a radius or half height", sizes...))
}

// checkBounds refuses numbers that the back end cannot work with, since it might stop for good.
func (p Physics) checkBounds(what string, numbers ...float64) error {
	if bounded, ok := p.link.backend.(physics.Bounded); ok {
		for _, number := range numbers {
			if limit := bounded.MaxLength(); math.Abs(number) > limit {
				return errNumber(what, fmt.Sprintf("within %g of 0 with this physics back end", limit), number)
			}
		}
	}
	return nil
}

// reachOf lets a query's greatest distance be infinite, which a back end is never given.
func reachOf(maxDistance float64) float64 {
	if math.IsInf(maxDistance, 1) {
		return 1e30
	}
	return maxDistance
}

func unitDirection(direction mgl64.Vec3) (mgl64.Vec3, error) {
	if length := direction.Len(); finite(length) && length > 0 {
		return direction.Mul(1 / length), nil
	}
	return direction, errNumber("the direction", "finite and not all zeros", direction)
}

func (p Physics) hit(hit physics.Hit) Hit {
	return Hit{Entity: p.link.entity(hit.ID), Point: hit.Point, Normal: hit.Normal, Distance: hit.Distance}
}

// firstHit takes the results of a back end's query.
func (p Physics) firstHit(hit physics.Hit, found bool) *Hit {
	if !found {
		return nil
	}
	return new(p.hit(hit))
}

// Raycast gives the nearest hit along a ray, or nil.
func (p Physics) Raycast(origin, direction mgl64.Vec3, maxDistance float64, filter Filter) (*Hit, error) {
	return p.Sweep(origin, 0, 0, direction, maxDistance, filter)
}

// RaycastAll gives a hit for each entity along a ray, nearest first.
func (p Physics) RaycastAll(origin, direction mgl64.Vec3, maxDistance float64, filter Filter) (hits []Hit, err error) {
	direction, badDirection := unitDirection(direction)
	maxDistance = reachOf(maxDistance)
	prepared, err := p.prepare(filter, origin, maxDistance)
	if err := cmp.Or(badDirection, err); err != nil {
		return nil, err
	}
	for _, found := range p.link.backend.RaycastAll(origin, direction, maxDistance, prepared) {
		hits = append(hits, p.hit(found))
	}
	return hits, nil
}

// Sweep moves an upright capsule, or a sphere if halfHeight is 0, and gives the first hit, or nil.
func (p Physics) Sweep(origin mgl64.Vec3, radius, halfHeight float64, direction mgl64.Vec3, maxDistance float64, filter Filter) (*Hit, error) {
	direction, badDirection := unitDirection(direction)
	maxDistance = reachOf(maxDistance)
	prepared, err := p.prepare(filter, origin, maxDistance, radius, halfHeight)
	if err := cmp.Or(badDirection, err); err != nil {
		return nil, err
	}
	if radius == 0 && halfHeight == 0 {
		return p.firstHit(p.link.backend.Raycast(origin, direction, maxDistance, prepared)), nil
	}
	return p.firstHit(p.link.backend.Sweep(origin, max(radius, minExtent), halfHeight, direction, maxDistance, prepared)), nil
}

// OverlapSphere gives the entities that a sphere touches, in scene order.
func (p Physics) OverlapSphere(center mgl64.Vec3, radius float64, filter Filter) (entities []*Entity, err error) {
	prepared, err := p.prepare(filter, center, radius)
	if err != nil {
		return nil, err
	}
	for _, id := range p.link.backend.OverlapSphere(center, max(radius, minExtent), prepared) {
		entities = append(entities, p.link.entity(id))
	}
	return entities, nil
}

// ClosestPoint gives the nearest point on any collider within reach, or nil.
func (p Physics) ClosestPoint(point mgl64.Vec3, maxDistance float64, filter Filter) (*Hit, error) {
	maxDistance = reachOf(maxDistance)
	prepared, err := p.prepare(filter, point, maxDistance)
	if err != nil {
		return nil, err
	}
	return p.firstHit(p.link.backend.ClosestPoint(point, maxDistance, prepared)), nil
}

// MoveCharacter moves a kinematic body by as much of delta as fits, sliding and
// climbing steps. moved is false for any other entity, which stays where it is.
func (p Physics) MoveCharacter(e *Entity, delta mgl64.Vec3) (moved, grounded bool, err error) {
	p.link.world.noteChange("MoveCharacter")
	if !finiteVec(delta) {
		return false, false, errNumber("the move", "finite", delta)
	}
	if err := cmp.Or(e.Err(), p.link.ready()); err != nil {
		return false, false, err
	}
	if err := p.checkBounds("each part of the move", delta[:]...); err != nil || !e.canWalk() {
		return false, false, err
	}
	e.body.walks = true
	p.link.convey(e.body.carrier)
	move := p.link.backend.MoveCharacter(physics.ID(e.id), delta, e.characterOptions())
	p.link.adopt(e, physics.Pose{Position: move.Position, Rotation: e.WorldRotation()})
	p.link.board(e)
	return move.Moved, move.Grounded, nil
}

func (e *Entity) canWalk() bool {
	body := componentOf[Body](e)
	return body != nil && body.Type == "kinematic" && e.body != nil && e.body.present && !e.body.waiting
}

func (e *Entity) characterOptions() physics.CharacterOptions {
	body := componentOf[Body](e)
	return physics.CharacterOptions{StepHeight: body.StepHeight, MaxSlope: min(body.MaxSlope, 90) * math.Pi / 180}
}

func (p Physics) pushable(e *Entity, linear, angular mgl64.Vec3) error {
	if !finiteVec(linear) || !finiteVec(angular) {
		return errors.New("a force or impulse must be finite")
	}
	if body := componentOf[Body](e); e.Err() == nil && (body == nil || body.Type != "dynamic") {
		return fmt.Errorf("entity %q cannot be pushed: it has no dynamic body", e.name)
	}
	err := cmp.Or(e.Err(), p.link.ready())
	if err == nil {
		p.link.noteSpin(angular)
	}
	return err
}

// ApplyImpulse changes a dynamic body's momentum and angular momentum at once.
func (p Physics) ApplyImpulse(e *Entity, linear, angular mgl64.Vec3) error {
	p.link.world.noteChange("ApplyImpulse")
	err := p.pushable(e, linear, angular)
	if err == nil && e.body.present {
		p.link.backend.Push(physics.ID(e.id), linear, angular)
	}
	return err
}

// ApplyForce pushes and twists a dynamic body for the next physics step.
func (p Physics) ApplyForce(e *Entity, linear, angular mgl64.Vec3) error {
	p.link.world.noteChange("ApplyForce")
	err := p.pushable(e, linear, angular)
	if err == nil && p.link.world.run.clock.delta > 0 {
		p.link.forces = append(p.link.forces, force{entity: e, linear: linear, angular: angular})
	}
	return err
}

// Gravity gives the acceleration of falling bodies.
func (p Physics) Gravity() mgl64.Vec3 { return p.link.gravity }

// SetGravity sets the acceleration of falling bodies.
func (p Physics) SetGravity(gravity mgl64.Vec3) error {
	p.link.world.noteChange("SetGravity")
	if !finiteVec(gravity) {
		return errNumber("gravity", "finite", gravity)
	}
	p.link.gravity = gravity
	if p.link.backend != nil {
		p.link.backend.SetGravity(gravity)
	}
	return nil
}
