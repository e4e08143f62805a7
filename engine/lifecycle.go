package engine

import (
	"slices"

	"github.com/filbert/filbert/storage/diag"
)

// construct gives each instance its behaviour and fields, then brings them all up.
// It takes over the slice.
func (s *BehaviorStore) construct(instances []*Instance) {
	if !s.world.run.playing {
		return
	}
	s.makeBehaviors(instances)
	s.bringUp(instances)
}

// makeBehaviors runs the constructors and sets the stored fields. It runs no hook.
func (s *BehaviorStore) makeBehaviors(instances []*Instance) {
	// A field can refer to a later script, so none is set until all are made.
	s.runConstructors(instances)
	applyAllStored(instances)
}

func (s *BehaviorStore) runConstructors(instances []*Instance) {
	for _, in := range instances {
		kind := s.Type(in.stored.Type)
		if kind == nil {
			s.reportMissing(in)
			continue
		}
		if in.memory == nil && len(in.stored.Memory) > 0 {
			in.memory = slices.Clone(in.stored.Memory)
		}
		in.SizeMemory(kind.Schema().MemorySize)
		behavior, made := s.newBehavior(kind, in)
		if !made {
			continue
		}
		in.kind, in.behavior, in.hooks = kind, behavior, behavior.Hooks()
		s.setOrder(in, kind.Schema().Order)
		if s.faults.runaways[kind] {
			s.pause(in)
		}
	}
}

// newBehavior pauses the instance if its constructor fails.
func (s *BehaviorStore) newBehavior(kind BehaviorType, in *Instance) (behavior Behavior, made bool) {
	defer s.asks.endCall(s.asks.beginCall())
	behavior, err := kind.New(in)
	if err != nil {
		in.Fail(NoHook, err)
	}
	return behavior, err == nil
}

func applyAllStored(instances []*Instance) {
	for _, in := range instances {
		if in.behavior != nil {
			in.applyStored(nil)
		}
	}
}

func (s *BehaviorStore) setOrder(in *Instance, order int) {
	if in.order == order {
		return
	}
	in.order = order
	s.byType.Under(in.stored.Type).Reorder()
	for hook := OnUpdate; hook <= OnRender; hook++ {
		s.lists[hook].unsorted = s.lists[hook].unsorted || in.listed.Has(hook)
	}
}

// reorder follows a change in the order of entities, or of the scripts on one.
func (s *BehaviorStore) reorder() {
	s.byType.Reorder()
	for hook := OnUpdate; hook <= OnRender; hook++ {
		s.lists[hook].unsorted = true
	}
}

func (s *BehaviorStore) reportMissing(in *Instance) {
	if language := s.world.options.Language; language != nil {
		if _, complete := language.TypeNames(); !complete {
			return // its file may be the broken one, and that has been reported
		}
	}
	if s.faults.firstWarning("missing " + in.stored.Type) {
		s.world.Report(diag.Warnf(in.stored.Place, "no script is called %q; its values on entity %q are kept", in.stored.Type, in.entity.name).
			Suggest(in.stored.Type, s.TypeNames()))
	}
}

// bringUp runs all the onAfterLoad hooks that are due, then all onCreate, then all onAwake, then all onEnable.
func (s *BehaviorStore) bringUp(instances []*Instance) {
	slices.SortFunc(instances, (*Instance).compare)
	for _, in := range instances {
		in.holds.add(heldForTurn)
	}
	for _, in := range instances {
		s.afterLoad(in)
	}
	for _, in := range instances {
		if in.behavior != nil && in.callable() {
			s.callOnce(in, OnCreate)
		}
	}
	for _, in := range instances {
		s.awake(in)
	}
	for _, in := range instances {
		in.holds.lift(heldForTurn)
		s.reconcile(in)
	}
}

func (s *BehaviorStore) callOnce(in *Instance, hook Hook) {
	if !in.passed.Has(hook) {
		in.passed = in.passed.With(hook)
		s.call(in, hook, &s.noArgs)
	}
}

// awake runs onAwake if its moment has come: after onCreate, once the entity is active.
func (s *BehaviorStore) awake(in *Instance) {
	due := in.passed.Has(OnCreate) && !in.passed.Has(OnAwake) && in.entity.activeInHierarchy
	if !due || in.doomed || !in.callable() {
		return
	}
	// The hold keeps `this.enabled = true` in onAwake from running onEnable before onAwake has returned.
	wasHeld := in.holds.has(heldForTurn)
	in.holds.add(heldForTurn)
	s.callOnce(in, OnAwake)
	if !wasHeld {
		in.holds.lift(heldForTurn)
	}
}

// reconcileAll runs the hooks that follow from a change in the hierarchy. It takes over the slice.
func (s *BehaviorStore) reconcileAll(instances []*Instance) {
	slices.SortFunc(instances, (*Instance).compare)
	for _, in := range instances {
		if !in.holds.has(heldForTurn) {
			s.awake(in)
		}
	}
	for _, in := range instances {
		s.reconcile(in)
	}
}

// reconcile turns an instance on or off if it is wanted otherwise. The stage changes
// before the hook runs, so onEnable and onDisable stay paired whatever the hook does.
func (s *BehaviorStore) reconcile(in *Instance) {
	if in.holds == 0 && in.passed.Has(OnCreate) && !in.wanted() {
		s.world.run.physics.endMeetingsOf(in) // first, since an Exit may change all that follows
	}
	if in.holds != 0 || in.ended() || !in.passed.Has(OnCreate) {
		return
	}
	s.awake(in)
	if !in.callable() {
		return // its onAwake failed, or destroyed it
	}
	next, hook := stageOff, OnDisable
	if in.wanted() {
		next, hook = stageOn, OnEnable
		s.queueStart(in)
	}
	changed := next != in.stage
	in.stage = next
	s.relist(in)
	if changed {
		s.call(in, hook, &s.noArgs)
	}
}

func (s *BehaviorStore) queueStart(in *Instance) {
	if !in.passed.Has(OnStart) && !in.listed.Has(OnStart) {
		in.listed = in.listed.With(OnStart)
		s.starting = append(s.starting, in)
	}
}

// startQueued runs onStart. An instance that has been turned off since it was queued is queued again when it is next on.
func (s *BehaviorStore) startQueued() {
	for round := 0; round < maxRounds && len(s.starting) > 0; round++ {
		batch := s.starting
		s.starting = nil
		slices.SortFunc(batch, (*Instance).compare)
		for _, in := range batch {
			in.listed = in.listed.without(OnStart)
			if in.Running() {
				s.callOnce(in, OnStart)
				s.relist(in)
			}
		}
	}
}

// end runs onDestroy, cancels the jobs and detaches. It takes over the slice.
// Any of its hooks may destroy the same instances again, and so finish the work.
func (s *BehaviorStore) end(instances []*Instance) {
	slices.SortFunc(instances, (*Instance).compare)
	for _, in := range instances {
		s.world.run.physics.endMeetingsOf(in)
		// It is still on if a fault, or the hook that is destroying it, held its onDisable back.
		if in.stage == stageOn && !in.Parked() {
			in.stage = stageOff
			s.call(in, OnDisable, &s.noArgs)
		}
		if in.ended() {
			continue
		}
		in.stage = stageEnded
		if in.passed.Has(OnCreate) && !in.Parked() {
			s.call(in, OnDestroy, &s.noArgs)
		}
	}
	// Detaching comes last, so that each onDestroy and finally can still reach the others.
	for _, in := range instances {
		s.Guard(func() { in.CancelJobs(nil) })
	}
	for _, in := range instances {
		s.Remove(in)
	}
}
