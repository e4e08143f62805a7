package engine

import (
	"hash/maphash"
	"math"
	"reflect"
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
)

// This file carries meetings across a saved game or a restart, so that an Enter whose work has been kept is not repeated:
//
//	@field inside = 0;
//	onTriggerEnter() { this.inside++; }
//
// Without the @field, the count comes back as 0, and an Exit alone would make it -1. So
// an Enter that changed only such members of its script is left behind with them, and runs again.

// tracedBehavior is a Behavior that can tell which of its members a hook changes.
type tracedBehavior interface {
	// Trace adds the values of its own members to one hash or the other, and of a collection only its size. It runs none of the game's code.
	Trace(saved, unsaved *maphash.Hash)
}

var traceSeed = maphash.MakeSeed()

func changesOnlyUnsaved(in *Instance, hook func()) bool {
	savedBefore, unsavedBefore := in.trace()
	hook()
	saved, unsaved := in.trace()
	return saved == savedBefore && unsaved != unsavedBefore
}

func (in *Instance) trace() (saved, unsaved uint64) {
	traced, ok := in.behavior.(tracedBehavior)
	if !ok {
		return 0, 0
	}
	var hashes [2]maphash.Hash
	hashes[0].SetSeed(traceSeed)
	hashes[1].SetSeed(traceSeed)
	_, _ = hashes[0].Write(in.memory) // a hash takes anything
	traced.Trace(&hashes[0], &hashes[1])
	return hashes[0].Sum64(), hashes[1].Sum64()
}

// Trace does not follow pointers, which may lead to the whole of the host.
func (b *nativeBehavior) Trace(saved, unsaved *maphash.Hash) {
	for i := range b.value.NumField() {
		if slices.Contains(b.kind.indexes, i) {
			traceGo(saved, b.value.Field(i))
		} else {
			traceGo(unsaved, b.value.Field(i))
		}
	}
}

func traceGo(hash *maphash.Hash, value reflect.Value) {
	switch kind := value.Kind(); {
	case value.CanInt():
		maphash.WriteComparable(hash, value.Int())
	case value.CanUint():
		maphash.WriteComparable(hash, value.Uint())
	case value.CanFloat():
		maphash.WriteComparable(hash, math.Float64bits(value.Float()))
	case kind == reflect.Bool:
		maphash.WriteComparable(hash, value.Bool())
	case kind == reflect.String:
		maphash.WriteComparable(hash, value.String())
	case kind == reflect.Slice || kind == reflect.Map:
		maphash.WriteComparable(hash, value.Len())
	case kind == reflect.Pointer:
		maphash.WriteComparable(hash, value.UnsafePointer())
	case kind == reflect.Struct:
		for i := range value.NumField() {
			traceGo(hash, value.Field(i))
		}
	}
}

// forgetUnsavedMeetings is for an instance that gets a new behaviour with only its fields.
func (in *Instance) forgetUnsavedMeetings() {
	for _, m := range in.meetings {
		m.over = m.over || m.unsaved
	}
}

// captureMeetings takes the instances that a saved game holds, with those of each entity together and in order.
func captureMeetings(instances []*Instance) (touches []scenefile.Touch) {
	for _, in := range instances {
		for _, m := range in.meetings {
			if m.isOver() || m.unsaved {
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
		m := p.begin(in, w.otherOf(touch), enter)
		m.entered = true
		if touch.Ended {
			m.spell--
		}
	}
	slices.SortStableFunc(p.meetings.open, (*meeting).compare)
}

// otherOf finds the other entity of a saved touch. If that had been destroyed by the time of the save, or an
// update has deleted it, the Exit is given a destroyed entity with its name and tags, at the next drain.
func (w *World) otherOf(touch scenefile.Touch) *Entity {
	other := w.run.entities.byKey[touch.Other]
	if other == nil {
		other = w.newEntity(touch.Other, touch.OtherName)
		_ = other.SetTags(touch.OtherTags...) // fails only for a dead entity
		w.doom(other)
	}
	other.ensureBodyLink()
	return other
}
