package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// This file is the lifecycle's side of a reload. The language swaps the code,
// and then tells the store through these calls.

// Retype records that the instance's behaviour now runs the code of kind.
// Stored values that have come to fit are applied.
func (in *Instance) Retype(kind BehaviorType) {
	s := in.store()
	before := in.stored.Bind(in.kind.Schema())
	in.kind, in.hooks = kind, in.behavior.Hooks()
	in.holds.lift(heldForClass)
	in.generation++
	// A class that was renamed twice may no longer answer to the name that it is stored under.
	if s.Type(in.stored.Type) != kind {
		name := kind.Schema().Name
		s.byType.Remove(in.stored.Type, in)
		in.stored = in.stored.Without() // a copy
		in.stored.Type = name
		s.byType.Add(name, in)
	}
	s.setOrder(in, kind.Schema().Order)
	s.relist(in)
	in.applyStored(before)
}

// Park pauses an instance whose class is gone, until Retype brings it back.
func (in *Instance) Park() {
	in.holds.add(heldForClass)
	in.store().relist(in)
}

// Resume follows a good reload. It revives the instances that faults paused,
// makes those whose type has appeared, and runs the start-up hooks that the
// retyped ones have gained, then afterRevival, then their onReload.
// It returns how many it revived.
func (s *BehaviorStore) Resume(retyped []*Instance, afterRevival func()) (revived int) {
	s.world.beginKeptChange()
	defer s.world.endKeptChange()
	faulted := s.Paused()
	s.faults.clear()
	for _, in := range faulted {
		s.revive(in)
	}
	unmade := s.unmade(faulted)
	s.makeBehaviors(unmade)
	s.resolveDangling()
	s.callGainedHooks(retyped)
	s.bringUp(slices.Concat(unmade, faulted, retyped))
	s.Guard(afterRevival)
	for _, in := range retyped {
		if in.callable() {
			s.call(in, OnReload, &s.noArgs)
		}
	}
	s.FlushFaults()
	return len(faulted)
}

// revive lifts a fault. If a start-up hook failed, it is made due again, and the
// jobs that it had started are cancelled, or the second try would double them.
func (s *BehaviorStore) revive(in *Instance) {
	in.holds.lift(heldByFault)
	if hook := in.failedHook; hook.IsStartUp() && in.behavior != nil {
		s.Guard(func() { in.CancelJobs(func(job *Job) bool { return job.Origin == hook }) })
		in.passed = in.passed.without(hook)
		if hook == OnEnable {
			in.turnOff()
		}
	}
	in.failedHook = NoHook
}

// unmade lists the instances with no behaviour that are worth another try: those
// whose type has appeared, and those among faulted whose constructor failed.
func (s *BehaviorStore) unmade(faulted []*Instance) []*Instance {
	candidates := slices.Clone(faulted)
	for name, instances := range s.byType.Sets() {
		// A type is missing for all its instances or for none, so the first speaks for the rest.
		if instances.First().behavior == nil && s.Type(name) != nil {
			candidates = append(candidates, instances.All()...)
		}
	}
	slices.SortFunc(candidates, (*Instance).compare)
	return slices.DeleteFunc(slices.Compact(candidates), func(in *Instance) bool { return in.behavior != nil })
}

// callGainedHooks runs the start-up hooks that an edit has added after their moment had passed.
func (s *BehaviorStore) callGainedHooks(retyped []*Instance) {
	for hook := OnCreate; hook <= OnStart; hook++ {
		for _, in := range retyped {
			passed := in.passed.Has(hook) || hook == OnEnable && in.stage == stageOn
			if passed && !in.ran.Has(hook) && in.callable() {
				s.call(in, hook, &s.noArgs)
			}
		}
	}
}

// Recreate gives instances new behaviours with their present field values, and takes
// them through the start-up hooks. The old behaviours get no hooks. If between is
// not nil, it runs when the old ones are gone, to swap the runtime.
func (s *BehaviorStore) Recreate(instances []*Instance, between func()) {
	s.world.Report(s.recreate(instances, between))
}

func (s *BehaviorStore) recreate(instances []*Instance, between func()) error {
	s.world.beginKeptChange()
	defer s.world.endKeptChange()
	instances = slices.DeleteFunc(slices.Clone(instances), (*Instance).ended)
	// All are captured before any is released, since a reference to a script that is released reads as null.
	captured, saved, err := s.world.captureAll(instances, between != nil)
	if err != nil {
		return fmt.Errorf("the fields' values cannot be read, so nothing is restarted: %w", err)
	}
	s.world.Report(saved.Warnings)
	s.predecessors = map[*Instance]Behavior{}
	for i, in := range instances {
		stored := captured[i]
		stored.Type = in.stored.Type
		in.jobs.Drop()
		if in.behavior != nil {
			in.behavior.Release()
			s.predecessors[in] = in.behavior
		}
		delete(s.faults.runaways, in.kind)
		in.forgetUnsavedMeetings()
		// It keeps its place in the world and on the lists. Its life starts again.
		*in = Instance{
			entity: in.entity, stored: stored, from: in.from, memory: in.memory, listed: in.listed,
			order: in.order, attached: in.attached, nth: in.nth, generation: in.generation + 1,
			enabled: in.enabled, doomed: in.doomed, restored: true, meetings: in.meetings,
		}
		s.relist(in)
	}
	s.faults.forget(instances)
	if between != nil {
		s.world.run.ownerlessJobs.Drop()
		between()
	}
	s.remakeBehaviors(instances, saved)
	s.predecessors = nil
	s.bringUp(instances)
	s.FlushFaults()
	return nil
}

// restart applies an EditRestart.
func (s *BehaviorStore) restart(name, method string) error {
	wanted := s.Type(name)
	if !s.world.run.playing {
		return ErrNotPlaying
	}
	if wanted == nil {
		return s.errUnknownType(name)
	}
	if method == "" {
		return s.recreate(s.ofType(wanted), nil)
	}
	count := 0
	var refused error
	s.Guard(func() {
		for _, in := range s.ofType(wanted) {
			if owner, ok := in.behavior.(taskOwner); ok && in.Valid() {
				restarted, err := owner.RestartTasks(method)
				count, refused = count+restarted, cmp.Or(refused, err)
			}
		}
	})
	s.FlushFaults()
	if refused != nil {
		return refused
	}
	if count == 0 {
		return fmt.Errorf("no task of %s.%s is running, and its class has no `this.start(this.%[2]s)` to begin one", name, method)
	}
	return nil
}

// taskOwner is a behaviour that can begin the running tasks of one method again. It gives how many there were.
type taskOwner interface {
	RestartTasks(method string) (int, error)
}

// Paused lists the instances that faults have paused.
func (s *BehaviorStore) Paused() []*Instance {
	return slices.DeleteFunc(slices.Clone(s.faults.paused), (*Instance).ended)
}

// Excused lists, in hook order, the instances that have failed since the last good reload, and that the [FaultPolicy] has let go on.
func (s *BehaviorStore) Excused() []*Instance {
	excused := slices.SortedFunc(maps.Keys(s.faults.excused), (*Instance).compare)
	return slices.DeleteFunc(excused, func(in *Instance) bool { return in.ended() || in.Faulted() })
}

// CompareInstances orders instances as their hooks run.
func CompareInstances(a, b *Instance) int { return a.compare(b) }

// Predecessor gives, while Recreate is at work on an instance, the behaviour that it had. Otherwise it gives nil.
func (in *Instance) Predecessor() Behavior { return in.store().predecessors[in] }
