package debug

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/live"
	"github.com/filbert/filbert/storage/diag"
)

// This file goes backwards, by having the history play the run again. One pass searches as far as the
// stop that the user is going back from, to learn the Position to go to. The next stops there. A stop
// in the past knows the statement before it already, so a step back from there takes only the second.

// trip is the debugger's side of one of the history's.
type trip struct {
	debugger *Debugger
	// present is where the trip ends, if that is in the middle of a step.
	present *moment

	phase phase
	// leaving is true until the next pass begins, and abandons if the scripts are to run no more till then.
	leaving, abandons bool

	// These are for a search. origin has no place if it is a stop that cannot be found again.
	way           Resume
	origin        moment
	last, lastHit Position

	// goal is where the pass after it stops.
	goal   Position
	reason Reason

	trail  trail
	astray bool
}

type phase uint8

const (
	searching phase = iota
	seeking         // the goal
	roaming         // forwards from there, as the user directs
)

// moment is a stop that a pass can recognise.
type moment struct {
	Position
	thrown, ranAway bool
	place           diag.Place
	digest          string // of the world, or ""
}

// CanGoBack says why [StepBack] and [ReverseContinue] would leave the game stopped here, or gives nil.
func (s *Stop) CanGoBack() error {
	d := s.debugger
	err := d.loader.History.CanGoBack()
	if err == nil && !d.clock.known {
		err = errors.New("the debugger has only just attached; let the game run a step first")
	}
	if err != nil {
		return fmt.Errorf("cannot go back: %w", err)
	}
	return nil
}

// moment has no place for a stop in code that a pass may not repeat, such as onRender.
func (s *Stop) moment() moment {
	m := moment{Position: s.Position, thrown: s.Reason == Threw, ranAway: s.ranAway}
	if stack := s.activations(); (s.Exact || m.thrown && s.atSite && s.debugger.call.counts) && len(stack) > 0 && stack[0].Site != nil {
		m.place = stack[0].Site.Place
	}
	return m
}

func (m *moment) findable() bool { return m.place.File != "" }

// digest is "" between steps, where the world may be half made.
func (d *Debugger) digest() string {
	if !d.world.Stepping() {
		return ""
	}
	var sum string
	d.loader.History.Aside(func() { sum = d.world.Hash() })
	return sum
}

// goBack sets out from a stop, while the game stands still.
func (d *Debugger) goBack(stop *Stop, way Resume) {
	h, origin := d.loader.History, stop.moment()
	abandons := h.MayAbandon() && (origin.findable() || h.InPast())
	if origin.findable() {
		origin.digest = d.digest()
	}
	if !h.InPast() {
		d.trip = &trip{debugger: d}
		if abandons {
			d.trip.present = &origin
		}
	}
	t := d.trip
	t.phase, t.way, t.origin = searching, way, origin
	if way == StepBack && h.InPast() && origin.findable() {
		t.aimAt(t.trail.before(stop))
	}
	t.leave(abandons)
}

func (t *trip) leave(abandons bool) {
	t.leaving, t.abandons = true, abandons
	t.debugger.loader.History.GoBack(t, abandons)
}

// aimAt ends a search. The zero Position stands for the start of the run.
func (t *trip) aimAt(goal Position) {
	t.phase, t.goal, t.reason = seeking, goal, Stepped
	if goal == (Position{}) {
		t.reason = AtStart
	} else if t.way == ReverseContinue {
		t.reason = AtBreakpoint
	}
}

// endSearch is given the statement before the origin.
func (t *trip) endSearch(before Position) {
	if t.way == ReverseContinue {
		before = t.lastHit
	}
	t.aimAt(before)
}

// notes is told of each counted statement, and reports whether the trip has more to do there than that.
func (t *trip) notes(r *live.Runtime, site *rewrite.Site, run goja.Value) bool {
	if t.leaving {
		return false
	}
	now := t.debugger.position
	t.trail.note(now, r.StackDepth(), site.Function, run)
	if t.phase != roaming && t.origin.ranAway {
		t.holdOffClock(r, now)
	}
	switch t.phase {
	case searching:
		if now.compare(t.origin.Position) <= 0 {
			t.last = now
		}
		return now.compare(t.origin.Position) >= 0
	case seeking:
		return now.compare(t.goal) >= 0
	}
	return t.present != nil && now.compare(t.present.Position) >= 0
}

// holdOffClock lets a runaway get as far as it did, which on the clock alone is a matter of chance.
func (t *trip) holdOffClock(r *live.Runtime, now Position) {
	end := t.origin.Position
	if t.phase == seeking {
		end = t.goal
	}
	if now == end {
		r.RenewBudget(0)
	} else if now.Step == end.Step && now.Statement < end.Statement {
		r.RenewBudget(time.Second)
	}
}

// stopsAt is told of a counted statement at which something may happen. hit says that a breakpoint or a `debugger` statement would stop there.
func (t *trip) stopsAt(stop *Stop, hit bool) (stops bool) {
	switch {
	case t.leaving:
		return false
	case t.phase != roaming && t.debugger.pausing.Load():
		stop.Reason, stop.Text = Paused, "going back was cancelled here, in the past; continue to return to the present"
		t.phase, stops = roaming, true
	case t.phase == searching:
		t.search(stop, hit)
		return false
	case t.phase == seeking && stop.Position.compare(t.goal) >= 0:
		if t.reason != AtStart && stop.Position != t.goal {
			t.missedGoal()
		}
		t.explain(stop)
		t.phase, stops = roaming, true
	}
	if t.phase == roaming && t.present != nil && t.hasReached(stop, t.present) {
		t.debugger.loader.History.Arrive()
	}
	return stops
}

func (t *trip) search(stop *Stop, hit bool) {
	if !t.hasReached(stop, &t.origin) {
		if hit {
			t.lastHit = stop.Position
		}
		return
	}
	if stop.Position == t.origin.Position {
		t.debugger.standStill(stop.runtime, func() { t.endSearch(t.trail.before(stop)) })
	} else {
		t.endSearch(t.last)
	}
	t.leave(t.debugger.loader.History.MayAbandon())
}

// threw is told of each error, in each statement that it passes out of.
func (t *trip) threw(stop *Stop) {
	isAt := func(m *moment) bool {
		return m != nil && m.thrown && m.findable() && stop.Position == m.Position && t.placeOf(stop) == m.place
	}
	switch {
	case t.leaving:
	case t.phase == searching && isAt(&t.origin):
		t.search(stop, false)
	case t.phase == roaming && isAt(t.present):
		t.hasReached(stop, t.present)
		t.debugger.loader.History.Arrive()
	}
}

func (t *trip) placeOf(stop *Stop) (place diag.Place) {
	t.debugger.standStill(stop.runtime, func() { place = stop.moment().place })
	return place
}

// hasReached reports whether a pass has come to a moment, or gone past it. It checks that all is as it was there.
func (t *trip) hasReached(stop *Stop, m *moment) bool {
	order := stop.Position.compare(m.Position)
	if order == 0 && (!m.findable() || m.thrown && stop.Reason != Threw) { // the moment came after this statement began
		order = -1
	}
	switch {
	case order < 0:
		return false
	case !m.findable():
	case order > 0 || t.placeOf(stop) != m.place:
		t.missed(m)
	case m.digest != "":
		t.debugger.standStill(stop.runtime, func() {
			if t.debugger.digest() != m.digest {
				t.Astray(fmt.Sprintf("the world differs at %s in step %d from what it was", m.place, m.Step))
			}
		})
	}
	return true
}

func (t *trip) missed(m *moment) {
	t.Astray(fmt.Sprintf("it does not come to %s in step %d as it did", m.place, m.Step))
}

func (t *trip) missedGoal() {
	t.Astray(fmt.Sprintf("it does not come to the statement in step %d that it was going back to", t.goal.Step))
}

// explain says why a pass has stopped at its goal.
func (t *trip) explain(stop *Stop) {
	stop.Reason = t.reason
	switch {
	case t.reason == AtStart && t.way == ReverseContinue:
		stop.Text = "no breakpoint fired earlier, so this is the start of the run"
	case t.reason == AtStart:
		stop.Text = "this is the start of the run"
	case t.reason == AtBreakpoint && len(stop.Breakpoints) == 0:
		stop.Reason = AtDebuggerStatement
	}
	if t.reason != AtBreakpoint {
		stop.Breakpoints = nil
	}
	if t.reason == AtStart {
		t.debugger.say(diag.Place{}, stop.Text)
	}
}

// PassBegins implements history.Guide.
func (t *trip) PassBegins() {
	t.leaving, t.abandons, t.trail = false, false, trail{}
	t.last, t.lastHit = Position{}, Position{}
}

// PassEnded implements history.Guide.
func (t *trip) PassEnded() (again bool) {
	if t.phase == searching {
		if t.origin.findable() {
			t.missed(&t.origin)
		}
		t.endSearch(t.last)
		return true
	}
	if t.phase == seeking && t.reason != AtStart {
		t.missedGoal()
	}
	if t.present != nil {
		t.missed(t.present)
	}
	return false
}

// Astray implements history.Guide. One cause is enough, since all else follows from it.
func (t *trip) Astray(why string) {
	if !t.astray {
		t.astray = true
		t.debugger.say(diag.Place{}, "the run does not play again as it was, so what the debugger shows from here on may differ from what happened: "+why)
	}
}

// TripEnded implements history.Guide. The user is owed a stop, if the trip has found none.
func (t *trip) TripEnded() {
	t.debugger.trip = nil
	if t.phase != roaming {
		t.debugger.Pause()
	}
}

func (p Position) compare(other Position) int {
	return cmp.Or(cmp.Compare(p.Step, other.Step), cmp.Compare(p.Statement, other.Statement))
}
