package engine

import (
	"slices"

	"github.com/filbert/filbert/storage"
)

// This file is the lifecycle's side of a reload. The language swaps the code,
// and then tells the store through these calls.

// Retype records that the instance's behaviour now runs the code of kind.
// Stored values that have come to fit are applied.
func (in *Instance) Retype(kind BehaviorType) {
	s := &in.entity.world.run.store
	before := in.stored.Bind(in.kind.Schema())
	in.kind, in.hooks, in.parked = kind, in.behavior.Hooks(), false
	in.generation++
	if name := kind.Schema().Name; s.Type(in.stored.Type) != kind { // it has been renamed twice
		s.byType.Remove(in.stored.Type, in)
		in.stored = in.stored.Without()
		in.stored.Type = name
		s.byType.Add(name, in)
	}
	s.setOrder(in, kind.Schema().Order)
	s.relist(in)
	in.applyStored(before)
}

// Park pauses an instance whose class is gone, until Retype brings it back.
func (in *Instance) Park() {
	in.parked = true
	in.entity.world.run.store.relist(in)
}

// Resume follows a good reload. It revives the instances that faults paused,
// makes those whose type has appeared, and runs the start-up hooks that the
// retyped ones have gained, then afterRevival, then their onReload.
// It returns how many it revived.
func (s *BehaviorStore) Resume(retyped []*Instance, afterRevival func()) (revived int) {
	waking := slices.DeleteFunc(s.faults.paused, func(in *Instance) bool { return in.ended })
	s.faults = faultLog{total: s.faults.total, warned: s.faults.warned, dangling: s.faults.dangling}
	for _, in := range waking {
		in.faulted = false
		if hook := in.failed; hook.IsStartUp() && in.behavior != nil {
			s.Guard(func() { in.CancelJobs(func(job *Job) bool { return job.Origin == hook }) })
			in.passed, in.live = in.passed.without(hook), in.live && hook != OnEnable
		}
		in.failed = NoHook
	}
	revived = len(waking)

	var absent []*Instance
	for name, instances := range s.byType.Sets() {
		// Those of one name come and go together, unless a constructor failed.
		if first := instances.First(); first.behavior == nil && s.Type(name) != nil {
			absent = append(absent, instances.All()...)
		}
	}
	absent = append(absent, waking...)
	slices.SortFunc(absent, (*Instance).compare)
	absent = slices.DeleteFunc(slices.Compact(absent), func(in *Instance) bool { return in.behavior != nil })
	s.instantiate(absent)
	s.resolveDangling()

	for hook := OnCreate; hook <= OnStart; hook++ {
		for _, in := range retyped {
			due := in.passed.Has(hook) || hook == OnEnable && in.live
			if due && !in.ran.Has(hook) && !in.paused() && !in.ended {
				s.call(in, hook, &s.noArgs)
			}
		}
	}
	s.bringUp(slices.Concat(absent, waking, retyped))
	s.Guard(afterRevival)
	for _, in := range retyped {
		if !in.paused() && !in.ended {
			s.call(in, OnReload, &s.noArgs)
		}
	}
	s.FlushFaults()
	return revived
}

// Recreate makes instances anew with their present field values, and takes them
// through the start-up hooks. The old behaviours get no hooks. If between is
// not nil, it runs when the old ones are gone, to swap the runtime.
func (s *BehaviorStore) Recreate(instances []*Instance, between func()) {
	instances = slices.DeleteFunc(slices.Clone(instances), func(in *Instance) bool { return in.ended })
	s.predecessors = map[*Instance]Behavior{}
	// All first, since a reference to a script that is released reads as null.
	captured := make([]*storage.ScriptFields, len(instances))
	for i, in := range instances {
		captured[i] = in.capture()
	}
	for i, in := range instances {
		stored := captured[i]
		stored.Type = in.stored.Type
		in.jobs.Drop()
		if in.behavior != nil {
			in.behavior.Release()
			s.predecessors[in] = in.behavior
		}
		delete(s.faults.halted, in.kind)
		*in = Instance{
			entity: in.entity, stored: stored, memory: in.memory, listed: in.listed, queued: in.queued,
			order: in.order, attached: in.attached, nth: in.nth, generation: in.generation + 1,
			enabled: in.enabled, doomed: in.doomed, restored: true,
		}
		s.relist(in)
	}
	s.faults.forget(instances)
	if between != nil {
		s.world.run.ownerlessJobs.Drop()
		between()
	}
	s.instantiate(instances)
	s.predecessors = nil
	s.bringUp(instances)
	s.FlushFaults()
}

// recreateType applies an EditRestart.
func (s *BehaviorStore) recreateType(name string) error {
	wanted := s.Type(name)
	if !s.world.run.playing {
		return ErrNotPlaying
	}
	if wanted == nil {
		return s.errUnknownType(name)
	}
	s.Recreate(s.ofType(wanted), nil)
	return nil
}

// Paused lists the instances that faults have paused.
func (s *BehaviorStore) Paused() []*Instance {
	return slices.DeleteFunc(slices.Clone(s.faults.paused), func(in *Instance) bool { return in.ended })
}

// CompareInstances orders instances as their hooks run.
func CompareInstances(a, b *Instance) int { return a.compare(b) }

// Predecessor gives, while Recreate is making an instance anew, the behaviour that it had. Otherwise it gives nil.
func (in *Instance) Predecessor() Behavior { return in.entity.world.run.store.predecessors[in] }
