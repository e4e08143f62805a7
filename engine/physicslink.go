package engine

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/internal/roster"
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
	newJoints  []*Entity // those whose joints have been set since the last step
	forces     []force   // for the next step

	holders  map[*Entity]*roster.Set[*Entity] // by entity, those whose joints hold on to it
	meetings meetings
	rides    rides
	crowds   crowds
}

// bodyLink is the physics state of an entity that has, or has had, a collider, body or joint.
type bodyLink struct {
	present bool // in the back end
	queued  bool
	rebuild bool       // more than its place has changed
	scale   mgl64.Vec3 // that its shape was given

	whole *Entity              // the body that it is a part of in the back end, or nil
	part  physics.Part         // as the back end has it, if so
	parts *roster.Set[*Entity] // those whose whole it is

	joined bool    // its joint is in the back end
	holds  *Entity // under which it is in physicsLink.holders

	spell uint32     // counts the times that it has become active or inactive
	metBy []*meeting // those in which it is the other; some may be over

	rideLink
	crowdLink
}

type force struct {
	entity          *Entity
	linear, angular mgl64.Vec3
}

func newPhysicsLink(w *World) physicsLink {
	return physicsLink{
		world: w, gravity: scenefile.DefaultGravity, layerNames: []string{"default"},
		holders: map[*Entity]*roster.Set[*Entity]{},
		rides:   rides{carriers: newEntitySet()},
		crowds:  crowds{counts: map[spot]int{}, waiting: newEntitySet()},
	}
}

func newEntitySet() *roster.Set[*Entity] { return roster.NewSet((*Entity).compare) }

func (e *Entity) ensureBodyLink() {
	if e.body == nil {
		e.body = &bodyLink{}
	}
}

func (e *Entity) pose() physics.Pose {
	placed := e.placed()
	return physics.Pose{Position: placed.position, Rotation: placed.rotation}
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

// warnOfMistypedLayers passes over a name that is like no other, since its first collider may be yet to come.
func (p *physicsLink) warnOfMistypedLayers(names []string) {
	for _, name := range names {
		if slices.Contains(p.layerNames, name) || !p.world.run.store.faults.firstWarning("layer "+name) {
			continue
		}
		if hint := diag.Hint(name, p.layerNames); hint != "" {
			p.world.Report(diag.Warnf(diag.Place{}, "a query names the layer %q, which no collider has used%s", name, hint))
		}
	}
}

// componentChanged takes the values that were set, or nil if the component came or went.
func (p *physicsLink) componentChanged(e *Entity, name string, values Fields) {
	if name != "collider" && name != "body" && name != "joint" {
		return
	}
	e.ensureBodyLink()
	if name == "joint" {
		p.jointChanged(e, values)
	}
	if name == "body" && values == nil {
		p.regroupBelow(e)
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

// toggled notes that an entity has become active or inactive. It starts afresh even if it is back before the next step.
func (p *physicsLink) toggled(e *Entity) {
	if e.body != nil {
		e.body.spell++
		p.endRides(e)
		p.changed(e)
	}
}

// changed notes that an entity's body must be described afresh.
func (p *physicsLink) changed(e *Entity) {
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
	if p.failure == nil {
		p.handOverAll()
	}
	return p.failure
}

func (p *physicsLink) handOverAll() {
	for i := 0; i < len(p.queue); i++ { // the queue grows meanwhile
		p.handOver(p.queue[i])
	}
	// Joints come second, since they need both their bodies.
	for _, e := range p.queue {
		if e.body != nil {
			p.join(e)
		}
	}
	clear(p.queue)
	p.queue = p.queue[:0]
}

func (p *physicsLink) handOver(e *Entity) {
	link := e.body
	if link == nil || !link.queued {
		return
	}
	placed, id := e.placed(), physics.ID(e.id)
	link.queued = false
	if !finiteVec(placed.position) || !finiteVec(placed.scale) {
		return // the parents' scales have overflowed
	}
	whole := p.wholeOf(e)
	if whole != link.whole {
		p.remove(e)
		link.rebuild = true
	}
	if whole != nil {
		p.handOverPart(e, whole)
		return
	}
	if !link.rebuild && (link.scale == placed.scale || !link.present) {
		if link.present {
			p.backend.Move(id, e.pose())
			p.mingle(e)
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
	described := p.describe(collider, body, e.pose(), placed.scale)
	link.moves = described.Type != physics.Static
	link.gaugeBy(e, described.Shape, described.Layer&described.Mask != 0)
	if link.waiting {
		described.Mask, described.GravityScale, described.Damping = 0, 0, 0
	}
	p.appear(e)
	p.backend.Put(id, described)
	p.noteCarrier(body)
	p.noteSpin(described.AngularVelocity)
	p.mingle(e)
}

// noteSpin warns if the back end will ignore an angular velocity, impulse or force.
func (p *physicsLink) noteSpin(angular mgl64.Vec3) {
	if angular == (mgl64.Vec3{}) {
		return
	}
	if _, lacks := p.backend.(interface{ LacksSpin() }); lacks && p.world.run.store.faults.firstWarning("no spin") {
		p.world.Report(diag.Warnf(diag.Place{}, "a torque, an angular impulse or an angularVelocity does nothing: %v; Rapier does", physics.ErrUnsupported))
	}
}

// appear notes that an entity is in the back end. The joints that hold on to it went when it did.
func (p *physicsLink) appear(e *Entity) {
	if !e.body.present {
		e.body.present = true
		p.queue = append(p.queue, p.holders[e].All()...)
	}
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

// remove takes an entity out of the back end, if it is there.
func (p *physicsLink) remove(e *Entity) {
	link := e.body
	if link == nil || !link.present {
		return
	}
	for _, part := range slices.Clone(link.parts.All()) {
		p.remove(part)
		p.changed(part)
	}
	p.dropJoints(e)
	p.endRides(e)
	p.crowds.forget(e)
	p.detach(e)
	link.present = false
	p.backend.Remove(physics.ID(e.id))
}

func (p *physicsLink) step(dt float64) {
	if p.failure != nil || p.backend == nil && len(p.queue) == 0 {
		return
	}
	err := p.ready()
	var result physics.StepResult
	if err == nil {
		p.checkNewJoints()
		p.conveyAll()
		p.admitWaiting()
		p.handOverAll()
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
				p.follow(e, motion.Pose)
			}
		}
	}
	p.conveyAll()
	p.announce(result.Touches, p.reviewRides(result.Touches))
}

// follow takes the pose that a step gave to a body. A dynamic one that touches
// nothing while it waits would fly through walls, so it is put back.
func (p *physicsLink) follow(e *Entity, pose physics.Pose) {
	if e.body.waiting && componentOf[Body](e).Type == "dynamic" {
		p.backend.Move(physics.ID(e.id), e.pose())
	} else {
		p.adopt(e, pose)
	}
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
	p.mingle(e)
}
