package engine

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/internal/roster"
	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/storage/diag"
)

// rides lets platforms carry characters.
//
// A character boards when its move or a step leaves it standing on a carrier. It catches up with the carrier before
// its next move, and on both sides of the physics step. So the order of scripts does not matter, and no query moves it.
type rides struct {
	platforms physics.Platforms    // nil until a body carries
	carriers  *roster.Set[*Entity] // those that have riders
}

// rideLink is an entity's share of rides. It may be both a rider and a carrier.
type rideLink struct {
	// walks is true once MoveCharacter has moved it. Any other kinematic body,
	// such as a door or a second platform, is not picked up by a carrier that passes.
	walks   bool
	carrier *Entity
	stoodAt mgl64.Vec3 // where physics last left it on that carrier

	riders *roster.Set[*Entity]
	deck   physics.Pose // the pose that its riders have caught up with
}

func (b *Body) isCarrier() bool { return b != nil && b.Carries && b.Type == "kinematic" }

// noteCarrier switches rides on when they are first needed, so that other games do not pay for them.
func (p *physicsLink) noteCarrier(body *Body) {
	if p.rides.platforms != nil || !body.isCarrier() {
		return
	}
	p.rides.platforms, _ = p.backend.(physics.Platforms)
	if p.rides.platforms == nil {
		p.world.run.store.warnOnce(diag.Warnf(diag.Place{}, "body.carries does nothing: %v", physics.ErrUnsupported))
	}
}

// mayCarry leaves out a rider that the hierarchy moves already, and one that would carry itself.
func (e *Entity) mayCarry(rider *Entity) bool {
	if !rider.body.walks || !componentOf[Body](e).isCarrier() || !rider.canWalk() {
		return false
	}
	for below := e; below != nil; below = below.body.carrier {
		if below == rider || rider.isUnder(below) || below.isUnder(rider) {
			return false
		}
	}
	return true
}

// support gives the carrier that a character stands on, or nil, and its touches with it. Its present one comes first.
func (p *physicsLink) support(e *Entity) (carrier *Entity, touches []physics.Touch) {
	if !e.canWalk() {
		return nil, nil
	}
	for _, touch := range p.rides.platforms.Ground(physics.ID(e.id), e.characterOptions()) {
		ground := p.bodyOf(touch.A)
		if ground == e {
			ground = p.bodyOf(touch.B)
		}
		if ground.mayCarry(e) {
			touches = append(touches, touch)
			if carrier == nil || ground == e.body.carrier {
				carrier = ground
			}
		}
	}
	return carrier, touches
}

// board makes a character ride what it now stands on, and gives its touches with that.
func (p *physicsLink) board(e *Entity) []physics.Touch {
	if p.rides.platforms == nil {
		return nil
	}
	carrier, touches := p.support(e)
	e.body.stoodAt = e.WorldPosition()
	if carrier == e.body.carrier {
		return touches
	}
	p.alight(e)
	if carrier == nil {
		return nil
	}
	p.convey(carrier) // the others may be behind, and the newcomer is not
	link := carrier.body
	if link.riders == nil {
		link.riders, link.deck = newEntitySet(), carrier.pose()
		p.rides.carriers.Add(carrier)
	}
	link.riders.Add(e)
	e.body.carrier = carrier
	return touches
}

func (p *physicsLink) alight(e *Entity) {
	carrier := e.body.carrier
	if carrier == nil {
		return
	}
	e.body.carrier = nil
	carrier.body.riders.Remove(e)
	if carrier.body.riders.Len() == 0 {
		carrier.body.riders = nil
		p.rides.carriers.Remove(carrier)
	}
}

func (p *physicsLink) endRides(e *Entity) {
	p.alight(e)
	for _, rider := range slices.Clone(e.body.riders.All()) {
		p.alight(rider)
	}
}

func (p *physicsLink) conveyAll() {
	for _, carrier := range slices.Clone(p.rides.carriers.All()) {
		p.convey(carrier)
	}
}

// convey brings a carrier's riders to where it has gone. It takes nil.
func (p *physicsLink) convey(carrier *Entity) {
	if carrier == nil {
		return
	}
	link := carrier.body
	p.convey(link.carrier)
	from, to := link.deck, carrier.pose()
	if from == to {
		return
	}
	link.deck = to
	p.handOverAll()
	party := carrier.withRiders(nil)
	for _, rider := range slices.Clone(link.riders.All()) {
		start := rider.pose()
		delta := to.Position.Sub(from.Position)
		if from.Rotation != to.Rotation {
			arm := start.Position.Sub(from.Position)
			delta = delta.Add(to.Rotation.Mul(from.Rotation.Conjugate()).Rotate(arm)).Sub(arm)
		}
		if !carrier.mayCarry(rider) || !finiteVec(delta) || !p.carry(rider, delta, party) {
			p.alight(rider)
		}
	}
	p.handOverAll()
}

func (e *Entity) withRiders(ids []physics.ID) []physics.ID {
	ids = append(ids, physics.ID(e.id))
	for _, rider := range e.body.riders.All() {
		ids = rider.withRiders(ids)
	}
	return ids
}

// carry says whether the rider was still on board. One that a script has put somewhere else stays there.
func (p *physicsLink) carry(rider *Entity, delta mgl64.Vec3, party []physics.ID) bool {
	id, pose := physics.ID(rider.id), rider.pose()
	position := p.rides.platforms.Carry(id, delta, party, rider.characterOptions())
	if pose.Position != rider.body.stoodAt {
		if carrier, _ := p.support(rider); carrier != rider.body.carrier {
			p.backend.Move(id, pose)
			return false
		}
	}
	p.adopt(rider, physics.Pose{Position: position, Rotation: pose.Rotation})
	rider.body.stoodAt = rider.WorldPosition()
	return true
}

// reviewRides follows a step. It gives the riders' touches with their carriers, which
// the step misses when a carrier's own velocity takes it down from under them.
func (p *physicsLink) reviewRides(touches []physics.Touch) (standing []physics.Touch) {
	if p.rides.platforms == nil {
		return nil
	}
	var candidates []*Entity
	for _, carrier := range p.rides.carriers.All() {
		candidates = append(candidates, carrier.body.riders.All()...)
	}
	for _, touch := range touches {
		a, b := p.bodyOf(touch.A), p.bodyOf(touch.B)
		if !touch.Trigger && a.mayCarry(b) {
			candidates = append(candidates, b)
		}
		if !touch.Trigger && b.mayCarry(a) {
			candidates = append(candidates, a)
		}
	}
	slices.SortFunc(candidates, (*Entity).compare)
	for _, e := range slices.Compact(candidates) {
		standing = append(standing, p.board(e)...)
	}
	return standing
}

// characters gives the keys of those that a carrier would pick up, for a saved game.
func (p *physicsLink) characters() (keys []string) {
	for _, e := range p.world.WithComponent("body") {
		if p.rides.platforms != nil && e.body.walks {
			keys = append(keys, e.key)
		}
	}
	return keys
}

// restoreRides boards the characters of a saved game, before any script can move their carriers.
func (p *physicsLink) restoreRides(characters []string) {
	if len(characters) == 0 || p.ready() != nil {
		return // a failure is reported by the first call that needs physics
	}
	for _, key := range characters {
		if e := p.world.ByKey(key); e != nil && e.body != nil {
			e.body.walks = true
			p.board(e)
		}
	}
}
