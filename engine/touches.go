package engine

import (
	"cmp"
	"slices"

	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/internal/hooktrace"
)

// The offsets of a touch's hooks from OnTriggerEnter and from OnCollisionEnter.
const (
	touchStays Hook = iota + 1
	touchExits
)

// meeting is one instance's side of a touch, from its Enter to its Exit. Keeping it for the instance, and
// not for the pair, is what pairs the two hooks when an instance comes, goes or is switched off meanwhile.
type meeting struct {
	in      *Instance
	other   *Entity
	enter   Hook // OnTriggerEnter or OnCollisionEnter
	contact Contact
	spell   uint32           // the other's, when it began
	change  hooktrace.Change // that the Enter made

	entered bool // the instance had the Enter hook; an edit may add it later
	over    bool // it is still on some lists, which drop it when they are next tidied
}

// meetings holds the world's meetings from one step to the next.
type meetings struct {
	open, spare []*meeting // in order of pair
	news        []news     // a buffer
	args        HookArgs
	// departed is set while a game loads. It gives the keys of those that touched each entity that recallDeparted has made.
	departed map[string][]string
}

// news is a touch as one entity hears of it.
type news struct {
	listener, other *Entity
	enter           Hook
	contact         Contact
}

// pair is two entities' ids, the lower first.
type pair [2]EntityID

func pairOf(a, b *Entity) pair    { return pair{min(a.id, b.id), max(a.id, b.id)} }
func (m *meeting) pair() pair     { return pairOf(m.in.entity, m.other) }
func (n *news) pair() pair        { return pairOf(n.listener, n.other) }
func (a pair) compare(b pair) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) }

func (m *meeting) compare(other *meeting) int {
	return cmp.Or(m.pair().compare(other.pair()), m.in.entity.compare(other.in.entity), m.in.compare(other.in))
}

func (m *meeting) isOver() bool { return m.over || !m.in.Valid() }

func (in *Instance) hears(enter Hook) bool {
	return in.hooks.Has(enter) || in.hooks.Has(enter+touchStays) || in.hooks.Has(enter+touchExits)
}

// gather lists who hears of some touches, in order of pair. It runs no hook.
func (p *physicsLink) gather(lists ...[]physics.Touch) []news {
	all := p.meetings.news[:0]
	for _, touches := range lists {
		for _, touch := range touches {
			a, b, enter := p.entity(touch.A), p.entity(touch.B), OnCollisionEnter
			if touch.Trigger {
				enter = OnTriggerEnter
			}
			all = appendNews(all, news{a, b, enter, Contact{Point: touch.Point, Normal: touch.Normal}})
			all = appendNews(all, news{b, a, enter, Contact{Point: touch.Point, Normal: touch.Normal.Mul(-1)}})
		}
	}
	compare := func(x, y news) int {
		return cmp.Or(x.pair().compare(y.pair()), x.listener.compare(y.listener), cmp.Compare(x.enter, y.enter))
	}
	if !slices.IsSortedFunc(all, compare) {
		slices.SortStableFunc(all, compare)
	}
	// A table hears of the floor once, however many of its legs stand there.
	p.meetings.news = slices.CompactFunc(all, func(x, y news) bool { return x.listener == y.listener && x.other == y.other && x.enter == y.enter })
	return p.meetings.news
}

// appendNews adds a collider's entity if it listens, and then the body that it is a part of.
// A trigger on a body that has a collider of its own is a sensor, whose news is not the body's.
func appendNews(all []news, n news) []news {
	link := n.listener.body
	if slices.ContainsFunc(n.listener.instances, func(in *Instance) bool { return in.hears(n.enter) }) {
		all = append(all, n)
	}
	if link.whole == nil || link.part.Trigger && link.whole.HasComponent("collider") {
		return all
	}
	n.listener = link.whole
	return appendNews(all, n)
}

// announce compares this step's touches with the open meetings, and calls Enter, Stay and Exit.
// Both are in order of pair, so it walks them side by side.
func (p *physicsLink) announce(touches ...[]physics.Touch) {
	all, before := p.gather(touches...), p.meetings.open
	p.meetings.open = p.meetings.spare[:0]
	for pending := before; len(all) > 0 || len(pending) > 0; {
		if len(all) == 0 || len(pending) > 0 && pending[0].pair().compare(all[0].pair()) < 0 {
			p.review(pending[0], nil)
			pending = pending[1:]
			continue
		}
		now, heard, met := all[0].pair(), 1, 0
		for heard < len(all) && all[heard].pair() == now {
			heard++
		}
		for met < len(pending) && pending[met].pair() == now {
			p.review(pending[met], all[:heard])
			met++
		}
		// An earlier hook may have put one of the two out of play.
		if all[0].listener.activeInHierarchy && all[0].other.activeInHierarchy {
			for i := range heard {
				p.tell(&all[i], pending[:met])
			}
		}
		all, pending = all[heard:], pending[met:]
	}
	clear(before)
	p.meetings.spare = before
}

// review keeps a meeting for the next step, or ends it. Heard is this step's news of its pair.
func (p *physicsLink) review(m *meeting, heard []news) {
	if m.isOver() {
		return
	}
	touching := slices.ContainsFunc(heard, func(n news) bool { return n.listener == m.in.entity && n.enter == m.enter })
	reused := m.other.activeInHierarchy && m.spell != m.other.body.spell
	// A paused instance gets its Exit once it has been mended.
	if touching && !reused || m.in.paused() || m.in.behavior == nil {
		p.meetings.open = append(p.meetings.open, m)
	} else {
		p.exit(m)
	}
}

// tell calls Enter or Stay on a listener's instances. Met is the pair's meetings before this step.
func (p *physicsLink) tell(n *news, met []*meeting) {
	for _, in := range n.listener.inHookOrder() {
		if !in.hears(n.enter) || !in.Running() || n.other.state == dead {
			continue
		}
		index := slices.IndexFunc(met, func(m *meeting) bool { return m.in == in && m.enter == n.enter && !m.over })
		var m *meeting
		if index >= 0 {
			m = met[index]
		} else {
			m = p.begin(in, n.other, n.enter)
		}
		m.contact = n.contact
		if !m.entered && in.hooks.Has(n.enter) {
			m.entered = true
			m.change = in.changeBy(func() { p.call(m, n.enter) })
		} else if index >= 0 {
			p.call(m, n.enter+touchStays)
		}
	}
}

func (p *physicsLink) begin(in *Instance, other *Entity, enter Hook) *meeting {
	m := &meeting{in: in, other: other, enter: enter, spell: other.body.spell}
	p.meetings.open = append(p.meetings.open, m)
	in.meetings = appendPruned(in.meetings, m, (*meeting).isOver)
	other.body.metBy = appendPruned(other.body.metBy, m, (*meeting).isOver)
	return m
}

func (p *physicsLink) call(m *meeting, hook Hook) {
	p.meetings.args = HookArgs{Other: m.other, Contact: m.contact}
	p.world.run.store.call(m.in, hook, &p.meetings.args)
}

// exit reaches a faulted instance too, as onDestroy does: this may be its last chance to read the other.
func (p *physicsLink) exit(m *meeting) {
	if m.isOver() {
		return
	}
	m.over = true
	if m.in.passed.Has(OnCreate) && !m.in.Parked() {
		p.call(m, m.enter+touchExits)
	}
}

// endMeetingsOf gives an instance its Exits before it is switched off or destroyed.
// The list stays until they have all run, since one may destroy the instance, which must finish the work.
func (p *physicsLink) endMeetingsOf(in *Instance) {
	for _, m := range in.meetings {
		p.exit(m)
	}
	in.meetings = nil
}

// endMeetingsWith gives the Exits for entities that are about to die, while they can still be read.
func (p *physicsLink) endMeetingsWith(entities []*Entity) {
	var ended []*meeting
	for _, e := range entities {
		if e.body != nil {
			ended = append(ended, e.body.metBy...)
		}
	}
	slices.SortStableFunc(ended, (*meeting).compare)
	for _, m := range ended {
		p.exit(m)
	}
}
