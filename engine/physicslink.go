package engine

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/storage/diag"
)

// ErrNoPhysics is returned by physics calls in a world that has no back end.
var ErrNoPhysics = errors.New("this world has no physics: the host has given it no back end")

const (
	maxLayers = 16
	minExtent = 1e-6 // what is left of a shape whose entity is scaled to nothing
)

// physicsLink keeps a back end in line with the entities. Changes are gathered,
// and handed over just before a query or a step.
type physicsLink struct {
	world      *World
	backend    physics.Backend // made when it is first needed
	failure    error           // once set, physics has stopped for the rest of the run
	gravity    mgl64.Vec3
	layerNames []string  // by bit of physics.Layers
	queue      []*Entity // those with changes to hand over
	forces     []force   // for the next step

	touches []physics.Touch // those that have had their enter hook and not their exit
	pending []physics.Touch // of the last step, and not yet matched in this one
	spare   []physics.Touch // a buffer to reuse
	args    HookArgs
}

// bodyLink is the physics state of an entity that has, or has had, a collider, body or joint.
type bodyLink struct {
	present bool // in the back end
	queued  bool
	rebuild bool       // more than its place has changed
	joined  bool       // its joint is in the back end
	touches int32      // how many of physicsLink.touches it is part of
	scale   mgl64.Vec3 // that its shape was given
}

type force struct {
	entity          *Entity
	linear, angular mgl64.Vec3
}

func newPhysicsLink(w *World) physicsLink {
	return physicsLink{world: w, gravity: scenefile.DefaultGravity, layerNames: []string{"default"}}
}

func (p *physicsLink) close() {
	if p.backend != nil {
		p.world.Report(p.backend.Close())
	}
}

// entity gives the one that a body stands for, even if it is doomed, or nil if it is dead.
func (p *physicsLink) entity(id physics.ID) *Entity { return p.world.run.entities.byID[EntityID(id)] }

// addLayers gives each new name the next free layer.
func (p *physicsLink) addLayers(names ...string) error {
	for _, name := range names {
		if slices.Contains(p.layerNames, name) {
			continue
		}
		if len(p.layerNames) == maxLayers {
			return fmt.Errorf("the layer %q is one more than the limit of %d", name, maxLayers)
		}
		p.layerNames = append(p.layerNames, name)
	}
	return nil
}

// layers gives the set for some names. A name that no collider has used adds nothing to it.
func (p *physicsLink) layers(names ...string) (set physics.Layers) {
	for _, name := range names {
		if index := slices.Index(p.layerNames, name); index >= 0 {
			set |= 1 << index
		}
	}
	return set
}

// componentChanged takes the values that were set, or nil if the component came or went.
func (p *physicsLink) componentChanged(e *Entity, name string, values Fields) {
	if name != "collider" && name != "body" && name != "joint" {
		return
	}
	if e.body == nil {
		e.body = &bodyLink{}
	}
	if name == "joint" && e.body.joined {
		p.backend.(physics.Joints).Unjoin(physics.ID(e.id))
		e.body.joined = false
	}
	// Steering sets a velocity every step, and must not cost a rebuild.
	if _, steers := values["velocity"]; name == "body" && steers && len(values) == 1 && e.body.present && !e.body.rebuild {
		body := componentOf[Body](e)
		p.backend.SetVelocity(physics.ID(e.id), body.Velocity, body.AngularVelocity)
		return
	}
	p.changed(e)
}

// moved notes that an entity has a new place.
func (p *physicsLink) moved(e *Entity) {
	if e.body != nil {
		p.enqueue(e)
	}
}

// changed notes that an entity's body must be described afresh.
func (p *physicsLink) changed(e *Entity) {
	if e.body == nil {
		return
	}
	if !e.activeInHierarchy {
		p.refresh(e) // it is about to leave the back end, which alone knows its velocity
	}
	e.body.rebuild = true
	p.enqueue(e)
}

func (p *physicsLink) enqueue(e *Entity) {
	link := e.body
	if !link.queued && p.world.options.Physics != nil {
		link.queued = true
		p.queue = append(p.queue, e)
	}
}

// refresh copies the back end's velocities into the body component.
func (p *physicsLink) refresh(e *Entity) {
	if e.body == nil || !e.body.present || e.body.rebuild {
		return
	}
	if body := componentOf[Body](e); body != nil && body.Type != "static" {
		body.Velocity, body.AngularVelocity = p.backend.Velocity(physics.ID(e.id))
	}
}

// ready makes the back end if there is none yet, and hands over the changes.
func (p *physicsLink) ready() error {
	if p.world.options.Physics == nil {
		return ErrNoPhysics
	}
	if p.backend == nil && p.failure == nil {
		p.backend, p.failure = p.world.options.Physics()
		if p.failure == nil {
			p.backend.SetGravity(p.gravity)
		}
	}
	if p.failure != nil {
		return p.failure
	}
	for _, e := range p.queue {
		if e.body != nil {
			p.handOver(e)
		}
	}
	// Joints come second, since they need both their bodies.
	for _, e := range p.queue {
		if e.body != nil {
			p.join(e)
		}
	}
	clear(p.queue)
	p.queue = p.queue[:0]
	return nil
}

func (p *physicsLink) handOver(e *Entity) {
	link, placed := e.body, e.placed()
	pose := physics.Pose{Position: placed.position, Rotation: placed.rotation}
	link.queued = false
	if !finiteVec(placed.position) || !finiteVec(placed.scale) {
		return // the parents' scales have overflowed
	}
	if !link.rebuild && (link.scale == placed.scale || !link.present) {
		if link.present {
			p.backend.Move(physics.ID(e.id), pose)
		}
		return
	}
	p.refresh(e)
	link.rebuild, link.scale = false, placed.scale
	collider, body := componentOf[Collider](e), componentOf[Body](e)
	if !e.activeInHierarchy || collider == nil && body == nil {
		p.remove(e)
		return
	}
	if !link.present {
		// The joints that hold on to it went when it did.
		for _, holder := range p.world.run.entities.byComponent.Under("joint").All() {
			if componentOf[Joint](holder).Other == e {
				holder.body.joined = false
				p.queue = append(p.queue, holder)
			}
		}
	}
	link.present = true
	p.backend.Put(physics.ID(e.id), p.describe(collider, body, pose, placed.scale))
}

func (p *physicsLink) describe(collider *Collider, body *Body, pose physics.Pose, scale mgl64.Vec3) physics.Body {
	described := physics.Body{Pose: pose, Shape: physics.Shape{Kind: physics.NoShape}, Layer: 1, Mask: physics.AllLayers}
	if body == nil {
		body = &defaultBody
	} else {
		described.Type = physics.BodyType(slices.Index([]string{"static", "kinematic", "dynamic"}, body.Type))
	}
	described.Velocity, described.AngularVelocity = body.Velocity, body.AngularVelocity
	described.Mass, described.GravityScale, described.Damping = body.Mass, body.GravityScale, body.Damping
	described.Bounce, described.Friction = body.Bounce, body.Friction
	described.LockRotation, described.Continuous = body.LockRotation, body.Continuous
	if collider == nil {
		return described
	}
	x, y, z := max(math.Abs(scale[0]), minExtent), max(math.Abs(scale[1]), minExtent), max(math.Abs(scale[2]), minExtent)
	switch collider.Shape {
	case "box":
		described.Shape = physics.Shape{Kind: physics.Box, Size: times(collider.Size, mgl64.Vec3{x, y, z})}
	case "sphere":
		described.Shape = physics.Shape{Kind: physics.Sphere, Radius: collider.Radius * max(x, y, z)}
	default:
		described.Shape = physics.Shape{Kind: physics.Capsule, Radius: collider.Radius * max(x, z), HalfHeight: collider.HalfHeight * y}
	}
	described.Trigger = collider.Trigger
	described.Layer, described.Mask = p.layers(collider.Layer), ^p.layers(collider.Ignore...)
	return described
}

func (p *physicsLink) join(e *Entity) {
	if e.body.joined || !e.body.present {
		return
	}
	joint := componentOf[Joint](e)
	if joint == nil || !joint.Other.Valid() || joint.Other == e || joint.Other.body == nil || !joint.Other.body.present {
		return
	}
	described := physics.Joint{Other: physics.ID(joint.Other.id), Anchor: joint.Anchor, Axis: joint.Axis.Normalize()}
	if joint.Type == "hinge" {
		described.Kind = physics.Hinge
	}
	err := physics.ErrUnsupported
	if joints, ok := p.backend.(physics.Joints); ok {
		err = joints.Join(physics.ID(e.id), described)
	}
	e.body.joined = err == nil
	if err != nil {
		p.world.run.store.warnOnce(diag.Warnf(diag.Place{}, "a joint does nothing: %v; Rapier does", err))
	}
}

func (p *physicsLink) remove(e *Entity) {
	if e.body != nil && e.body.present {
		e.body.present, e.body.joined = false, false
		p.backend.Remove(physics.ID(e.id))
	}
}

func (p *physicsLink) step(dt float64) {
	if p.failure != nil || p.backend == nil && len(p.queue) == 0 {
		return
	}
	err := p.ready()
	var result physics.StepResult
	if err == nil {
		for _, f := range p.forces {
			if f.entity.body != nil && f.entity.body.present {
				p.backend.Push(physics.ID(f.entity.id), f.linear.Mul(dt), f.angular.Mul(dt))
			}
		}
		clear(p.forces)
		p.forces = p.forces[:0]
		result, err = p.backend.Step(dt)
	}
	if err != nil {
		p.failure = fmt.Errorf("physics has stopped: %w", err)
		p.world.run.store.Fault(p.failure)
		return
	}
	// Children go second, so that they are placed under parents that have already moved.
	for _, children := range [2]bool{false, true} {
		for _, motion := range result.Moved {
			if e := p.entity(motion.ID); (e.parent != nil) == children {
				p.adopt(e, motion.Pose)
			}
		}
	}
	p.announce(result.Touches)
}

// adopt gives an entity the pose that the back end has, without sending it back.
func (p *physicsLink) adopt(e *Entity, pose physics.Pose) {
	queued := e.body.queued
	e.body.queued = true // which keeps the move out of the queue
	if err := cmp.Or(e.SetWorldPosition(pose.Position), e.SetWorldRotation(pose.Rotation)); err != nil {
		p.world.run.store.warnOnce(diag.Warnf(diag.Place{}, "physics has lost entity %q", e.name))
	}
	e.placed() // so that it is not stale, and the next real move is noticed
	e.body.queued = queued
}
