package engine

import (
	"math"
	"reflect"
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/internal/hooktrace"
	"github.com/filbert/filbert/storage/diag"
)

// This file carries meetings across a saved game or a restart, so that an Enter whose work has been kept is not repeated:
//
//	@field inside = 0;
//	onTriggerEnter() { this.inside++; }
//
// Without the @field, the count comes back as 0, and an Exit alone would make it -1. So
// an Enter that changed only what is not saved is left behind with that, and runs again.

// tracedBehavior is a Behavior that can tell what a hook changes.
type tracedBehavior interface {
	// Trace digests the members that a hook is likely to change. It runs none of the game's code.
	Trace() []hooktrace.Member
}

func (in *Instance) changeBy(hook func()) hooktrace.Change {
	before := in.trace()
	hook()
	return hooktrace.Compare(before, in.trace())
}

func (in *Instance) trace() []hooktrace.Member {
	traced, ok := in.behavior.(tracedBehavior)
	if !ok {
		return nil
	}
	memory := hooktrace.Member{Home: hooktrace.Saved}
	hooktrace.Mix(&memory.Rest, string(in.memory))
	return append(traced.Trace(), memory)
}

// Trace does not follow pointers, which may lead to the whole of the host.
func (b *nativeBehavior) Trace() []hooktrace.Member {
	members := make([]hooktrace.Member, b.value.NumField(), b.value.NumField()+1)
	for i := range members {
		members[i] = hooktrace.Member{Owner: b.kind.schema.Name, Name: b.value.Type().Field(i).Name, Home: hooktrace.Own}
		if slices.Contains(b.kind.indexes, i) {
			members[i].Home = hooktrace.Saved
		}
		traceGo(&members[i], b.value.Field(i))
	}
	return members
}

func traceGo(member *hooktrace.Member, value reflect.Value) {
	switch kind := value.Kind(); {
	case value.CanInt():
		hooktrace.Mix(&member.Amounts, value.Int())
	case value.CanUint():
		hooktrace.Mix(&member.Amounts, value.Uint())
	case value.CanFloat():
		hooktrace.Mix(&member.Amounts, math.Float64bits(value.Float()))
	case kind == reflect.Bool:
		hooktrace.Mix(&member.Rest, value.Bool())
	case kind == reflect.String:
		hooktrace.Mix(&member.Rest, value.String())
	case kind == reflect.Slice || kind == reflect.Map:
		hooktrace.Mix(&member.Amounts, value.Len())
	case kind == reflect.Pointer:
		hooktrace.Mix(&member.Rest, value.UnsafePointer())
	case kind == reflect.Struct:
		for i := range value.NumField() {
			traceGo(member, value.Field(i))
		}
	}
}

// forgetUnsavedMeetings is for an instance that gets a new behaviour with only its fields.
func (in *Instance) forgetUnsavedMeetings() {
	for _, m := range in.meetings {
		m.over = m.over || m.change.LostByRestart()
	}
}

// warnOfTornMeetings is for a game that is being saved.
func (p *physicsLink) warnOfTornMeetings() {
	for _, m := range p.meetings.open {
		torn := m.change.Torn
		if torn == nil || m.isOver() {
			continue
		}
		name, cure := torn.Owner+"."+torn.Name, "a @field"
		if torn.Owner == "" {
			name, cure = "the module variable "+torn.Name, "a static @field"
		}
		p.world.run.store.warnOnce(diag.Warnf(diag.Place{},
			"%s.%s changed both a @field and %s, which is not saved. After a load the Exit will come without that change; make %s %s",
			m.in.TypeName(), m.enter, name, torn.Name, cure))
	}
}

// captureMeetings takes the instances that a saved game holds, with those of each entity together and in order.
func captureMeetings(instances []*Instance) (touches []scenefile.Touch) {
	for _, in := range instances {
		for _, m := range in.meetings {
			if m.isOver() || m.change.LostByLoad() {
				continue
			}
			touch := scenefile.Touch{
				Entity: in.entity.key, Script: in.TypeName(), Trigger: m.enter == OnTriggerEnter, Ended: m.spell != m.other.body.spell,
				Other: m.other.key, OtherName: m.other.name, OtherTags: m.other.tags,
			}
			for in.store().nth(in.entity, touch.Script, touch.Nth) != in {
				touch.Nth++
			}
			touches = append(touches, touch)
		}
	}
	return touches
}

// restoreMeetings passes over a script that an update has deleted.
func (p *physicsLink) restoreMeetings(touches []scenefile.Touch) {
	w := p.world
	for _, key := range sortedKeys(p.meetings.departed) {
		w.doom(w.run.entities.byKey[key])
	}
	p.meetings.departed = nil
	for _, touch := range touches {
		e := w.ByKey(touch.Entity)
		if e == nil {
			continue
		}
		name, enter := touch.Script, OnCollisionEnter
		if kind := w.run.store.Type(name); kind != nil {
			name = kind.Schema().Name
		}
		in := w.run.store.nth(e, name, touch.Nth)
		if in == nil || !in.restored {
			continue
		}
		if touch.Trigger {
			enter = OnTriggerEnter
		}
		other := w.run.entities.byKey[touch.Other]
		other.ensureBodyLink()
		m := p.begin(in, other, enter)
		m.entered = true
		if touch.Ended {
			m.spell--
		}
	}
	slices.SortStableFunc(p.meetings.open, (*meeting).compare)
}

// recallDeparted makes an entity for each saved touch whose other had been destroyed by the time of the save, or has been
// deleted by an update. It has only a name and tags, and restoreMeetings destroys it. It is there while
// the fields are set, so that in `this.inside.delete(other)` the Exit is given the very thing that the Set holds.
func (p *physicsLink) recallDeparted(touches []scenefile.Touch) {
	w, departed := p.world, map[string][]string{}
	for _, touch := range touches {
		if !w.run.entities.hasKey(touch.Other) {
			_ = w.newEntity(touch.Other, touch.OtherName).SetTags(touch.OtherTags...) // fails only for a dead entity
		} else if departed[touch.Other] == nil {
			continue
		}
		departed[touch.Other] = append(departed[touch.Other], touch.Entity)
	}
	p.meetings.departed = departed
}

// mayReferTo reports whether an entity's stored values can name a key. One that has departed is there only for those that touched it.
func (e *Entity) mayReferTo(key string) bool {
	touchers, departed := e.world.run.physics.meetings.departed[key]
	return e.world.run.entities.hasKey(key) && (!departed || slices.Contains(touchers, e.key))
}
