package merge

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/internal/scenefile"
)

// This file decides each entity's parent and transform. They go together, since a transform is relative to the parent.

type placement struct {
	position, scale mgl64.Vec3
	rotation        mgl64.Quat
}

// placing is what is known so far of where an entity goes.
type placing struct {
	// asAuthored is true if it has the parent that the edited file gives it, so that the file's transform means what it says.
	asAuthored bool
	// Where it is in the world in play, and in the result. Each is nil until it is needed.
	playedWorld, world *placement
}

func (m *merger) settleParents() {
	for _, e := range m.entities {
		if e.played != nil {
			m.chooseParent(e)
		}
	}
	// Play put the hat on the hero, and the edit puts the hero in the hat. Play wins. Undoing
	// one edit can close another cycle, but with all of them undone there is none.
	for m.breakCycles() {
	}
}

func (m *merger) chooseParent(e *entity) {
	e.refuge = e.playedParent
	for e.refuge != nil && e.refuge.deleted {
		e.refuge = e.refuge.playedParent
	}
	e.parent = e.refuge
	switch c := e.copy; {
	case c == nil:
	case c.key != "" && e.before.Parent < 0:
		e.asAuthored = e.parent == e.playedParent // a prefab's root goes wherever it is spawned
	case !e.hasAuthoredParent():
	case e.after.Parent < 0:
		e.parent, e.asAuthored = nil, true
		return
	case c.byAfter[c.after.Entities[e.after.Parent].Key] != nil:
		e.parent, e.asAuthored = c.byAfter[c.after.Entities[e.after.Parent].Key], true
		return
	default:
		m.notes.add(parentGone, e.key)
	}
	if e.parent != e.playedParent {
		m.notes.add(rescued, e.key)
	}
}

// hasAuthoredParent reports whether play has left the entity under the parent that its file gave it.
func (e *entity) hasAuthoredParent() bool {
	if e.before.Parent < 0 || e.playedParent == nil {
		return e.before.Parent < 0 && e.playedParent == nil
	}
	key := e.copy.before.Entities[e.before.Parent].Key
	if member := e.copy.members[key]; member != nil {
		return member == e.playedParent
	}
	return e.playedParent.copy != e.copy && e.playedParent.key == e.copy.key+key // a persistent entity stood in for it
}

// breakCycles undoes the edits of parents that are part of a cycle, and reports whether there were any.
func (m *merger) breakCycles() (found bool) {
	reachedFrom := map[*entity]*entity{}
	for _, start := range m.entities {
		e := start
		for ; e != nil && reachedFrom[e] == nil; e = e.parent {
			reachedFrom[e] = start
		}
		if e == nil || reachedFrom[e] != start {
			continue
		}
		cycle := []*entity{e}
		for member := e.parent; member != e; member = member.parent {
			cycle = append(cycle, member)
		}
		for _, member := range cycle {
			if member.parent != member.refuge {
				member.parent, member.asAuthored, found = member.refuge, false, true
				m.notes.add(parentInside, member.key)
			}
		}
	}
	return found
}

func (m *merger) deeperThan(limit int) bool {
	return slices.ContainsFunc(m.entities, func(e *entity) bool {
		depth := 0
		for ; e != nil && depth <= limit; e = e.parent {
			depth++
		}
		return depth > limit
	})
}

func placementOf(spec *scenefile.Entity) placement {
	return placement{position: spec.Position, rotation: spec.Rotation, scale: spec.Scale}
}

// local gives the entity's transform in the result.
func (e *entity) local() placement {
	if e.played == nil {
		return placementOf(e.after)
	}
	local := placementOf(e.played)
	if e.parent != e.playedParent {
		local = e.inPlay().relativeTo(e.parent.inResult()) // so that it stays where it is in the world
	}
	if !e.asAuthored {
		return local
	}
	given := e.played.From.Given
	if e.played.Position == e.before.Position && !slices.Contains(given, scenefile.GivenPosition) {
		local.position = e.after.Position
	}
	if e.played.Rotation == e.before.Rotation && !slices.Contains(given, scenefile.GivenRotation) {
		local.rotation = e.after.Rotation
	}
	if e.played.Scale == e.before.Scale {
		local.scale = e.after.Scale
	}
	return local
}

var origin = placement{rotation: mgl64.QuatIdent(), scale: mgl64.Vec3{1, 1, 1}}

// inPlay and inResult give a place in the world. They climb no further than the limit on the hierarchy.
func (e *entity) inPlay() placement {
	if e == nil {
		return origin
	}
	if e.playedWorld == nil {
		e.playedWorld = new(placementOf(e.played).within(e.playedParent.inPlay()))
	}
	return *e.playedWorld
}

func (e *entity) inResult() placement {
	if e == nil {
		return origin
	}
	if e.world == nil {
		e.world = new(e.local().within(e.parent.inResult()))
	}
	return *e.world
}

func (p placement) within(outer placement) placement {
	for axis, factor := range scenefile.Stretch(outer.scale, p.rotation) {
		p.position[axis] *= outer.scale[axis]
		p.scale[axis] *= factor
	}
	p.position, p.rotation = outer.position.Add(outer.rotation.Rotate(p.position)), outer.rotation.Mul(scenefile.Mirrored(outer.scale, p.rotation))
	return p
}

// relativeTo undoes within. It leaves an axis alone where outer is scaled to nothing.
func (p placement) relativeTo(outer placement) placement {
	back := outer.rotation.Conjugate()
	p.position, p.rotation = back.Rotate(p.position.Sub(outer.position)), scenefile.UnitRotation(scenefile.Mirrored(outer.scale, back.Mul(p.rotation)))
	for axis, factor := range scenefile.Stretch(outer.scale, p.rotation) {
		p.position[axis] /= cmp.Or(outer.scale[axis], 1)
		p.scale[axis] /= cmp.Or(factor, 1)
	}
	return p
}
