package engine

import "slices"

// listedHooks run every step or frame, each from a dense list.
const listedHooks HookSet = 1<<OnUpdate | 1<<OnLateUpdate | 1<<OnRender

// hookList holds the instances that are due a hook, in order. It changes only
// between passes, so a hook can do anything without one being skipped or run twice.
type hookList struct {
	members  []*Instance
	joining  []*Instance // to be merged in before the next pass
	leavers  bool        // some members are no longer due, and are skipped until they are taken out
	unsorted bool        // a reload has changed some member's order
}

// relist brings an instance's lists and timers into line with its state.
func (s *BehaviorStore) relist(in *Instance) {
	in.runs = 0
	if in.Running() && in.passed.Has(OnStart) {
		in.runs = in.hooks & listedHooks
	}
	for hook := OnUpdate; hook <= OnRender; hook++ {
		list := &s.lists[hook]
		switch runs, listed := in.runs.Has(hook), in.listed.Has(hook); {
		case runs && !listed:
			in.listed = in.listed.With(hook)
			list.joining = append(list.joining, in)
		case listed && !runs:
			list.leavers = true
		}
	}
	in.jobs.SetPaused(!in.Running())
}

func (l *hookList) tidy(hook Hook) {
	if len(l.joining) > 0 {
		slices.SortFunc(l.joining, (*Instance).compare)
		l.merge()
	}
	if l.leavers {
		l.members = slices.DeleteFunc(l.members, func(in *Instance) bool {
			if !in.runs.Has(hook) {
				in.listed = in.listed.without(hook)
			}
			return !in.runs.Has(hook)
		})
	}
	if l.unsorted {
		slices.SortFunc(l.members, (*Instance).compare)
	}
	l.leavers, l.unsorted = false, false
}

// merge works from the back, since newcomers usually belong there.
func (l *hookList) merge() {
	old := len(l.members) - 1
	l.members = append(l.members, l.joining...)
	for to, from := len(l.members)-1, len(l.joining)-1; from >= 0; to-- {
		if old >= 0 && l.members[old].compare(l.joining[from]) > 0 {
			l.members[to] = l.members[old]
			old--
		} else {
			l.members[to] = l.joining[from]
			from--
		}
	}
	clear(l.joining)
	l.joining = l.joining[:0]
}

func (s *BehaviorStore) runList(hook Hook, delta float64) {
	if hook == OnUpdate {
		s.lists[OnRender].tidy(OnRender) // a headless host may never render, and the dead must not pile up
	}
	list := &s.lists[hook]
	list.tidy(hook)
	s.args.Delta = delta
	for _, in := range list.members {
		if in.runs.Has(hook) {
			s.call(in, hook, &s.args)
		}
	}
}

// call runs one hook, if the instance has it, and pauses the instance if it fails.
func (s *BehaviorStore) call(in *Instance, hook Hook, args *HookArgs) {
	// An event may be taken by a method of its own name, which is not in in.hooks.
	if in.behavior == nil || !in.hooks.Has(hook) && hook != OnEvent {
		return
	}
	outer := in.inHook
	in.inHook, in.ran = hook, in.ran.With(hook)
	s.depth++
	asked := s.asks.beginCall()
	outermost := s.world.posts.enterPlay()
	var err error
	if s.world.profile == nil || s.world.muted {
		err = in.behavior.Call(hook, args)
	} else {
		s.world.profile.measure(in, hook, func() { err = in.behavior.Call(hook, args) })
	}
	s.world.posts.leavePlay(outermost)
	s.depth--
	in.inHook = outer
	if err != nil {
		in.Fail(hook, err)
	}
	s.asks.endCall(asked)
}

// Guard runs do as if it were a hook, so that it cannot step, stop or reload the world under itself.
func (s *BehaviorStore) Guard(do func()) {
	s.depth++
	defer func() { s.depth-- }()
	defer s.world.posts.leavePlay(s.world.posts.enterPlay())
	do()
}

// Busy reports whether a hook is running.
func (s *BehaviorStore) Busy() bool { return s.depth > 0 }
