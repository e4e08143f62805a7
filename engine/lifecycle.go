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
	s.instantiate(instances)
	s.bringUp(instances)
}

func (s *BehaviorStore) instantiate(instances []*Instance) {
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
		behavior, err := kind.New(in)
		if err != nil {
			in.Fail(NoHook, err)
			continue
		}
		in.kind, in.behavior, in.hooks = kind, behavior, behavior.Hooks()
		s.setOrder(in, kind.Schema().Order)
		if s.faults.halted[kind] {
			s.pause(in)
		}
	}
	// Only now can a field that refers to another script be resolved.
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

func (s *BehaviorStore) reportMissing(in *Instance) {
	if language := s.world.options.Language; language != nil {
		if _, complete := language.TypeNames(); !complete {
			return // the build error is the news
		}
	}
	if s.faults.firstWarning("missing " + in.stored.Type) {
		s.world.Report(diag.Warnf(in.stored.Place, "no script is called %q; its values on entity %q are kept", in.stored.Type, in.entity.name).
			Suggest(in.stored.Type, s.TypeNames()))
	}
}

// bringUp runs all the onCreate hooks that are due, then all onAwake, then all onEnable.
func (s *BehaviorStore) bringUp(instances []*Instance) {
	slices.SortFunc(instances, (*Instance).compare)
	for _, in := range instances {
		in.rising = true
	}
	for _, in := range instances {
		if in.behavior != nil && !in.paused() && !in.ended {
			s.once(in, OnCreate)
		}
	}
	for _, in := range instances {
		s.awake(in)
	}
	for _, in := range instances {
		in.rising = false
		s.sync(in)
	}
}

func (s *BehaviorStore) once(in *Instance, hook Hook) {
	if !in.passed.Has(hook) {
		in.passed = in.passed.With(hook)
		s.call(in, hook, &s.noArgs)
	}
}

func (s *BehaviorStore) awake(in *Instance) {
	if in.passed.Has(OnAwake) || !in.passed.Has(OnCreate) || in.paused() || in.ended || in.doomed || !in.entity.activeInHierarchy {
		return
	}
	rising := in.rising
	in.rising = true // so that toggling itself in onAwake cannot run onEnable early
	s.once(in, OnAwake)
	in.rising = rising
}

// settle runs the hooks that follow from a change in the hierarchy. It takes over the slice.
func (s *BehaviorStore) settle(instances []*Instance) {
	slices.SortFunc(instances, (*Instance).compare)
	for _, in := range instances {
		if !in.rising {
			s.awake(in)
		}
	}
	for _, in := range instances {
		s.sync(in)
	}
}

// sync runs onEnable or onDisable if the instance's state calls for it. The
// state changes before the hook runs, so the two stay paired whatever the hook does.
func (s *BehaviorStore) sync(in *Instance) {
	if in.rising || in.ended || in.paused() || !in.passed.Has(OnCreate) {
		return
	}
	s.awake(in)
	if in.ended || in.paused() {
		return
	}
	wanted := in.wanted()
	if wanted && !in.passed.Has(OnStart) && !in.queued {
		in.queued = true
		s.starting = append(s.starting, in)
	}
	changed := wanted != in.live
	in.live = wanted
	s.relist(in)
	if changed && wanted {
		s.call(in, OnEnable, &s.noArgs)
	} else if changed {
		s.call(in, OnDisable, &s.noArgs)
	}
}

func (s *BehaviorStore) startNew() {
	for round := 0; round < maxRounds && len(s.starting) > 0; round++ {
		batch := s.starting
		s.starting = nil
		slices.SortFunc(batch, (*Instance).compare)
		for _, in := range batch {
			in.queued = false
			if in.Running() {
				s.once(in, OnStart)
				s.relist(in)
			}
		}
	}
}

// destroy runs onDestroy, ends the timers and detaches. It takes over the slice.
// Any of its hooks may destroy the same instances again, and so finish the work.
func (s *BehaviorStore) destroy(instances []*Instance) {
	slices.SortFunc(instances, (*Instance).compare)
	for _, in := range instances {
		if in.live && !in.parked { // a fault, or the hook that is destroying it, held its onDisable back
			in.live = false
			s.call(in, OnDisable, &s.noArgs)
		}
		if in.ended {
			continue
		}
		if in.ended = true; in.passed.Has(OnCreate) && !in.parked {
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
