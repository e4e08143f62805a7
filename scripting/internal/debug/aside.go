package debug

import (
	"maps"
)

// SetAside keeps what the debugger knows of the present run, for a rewind that may be cancelled.
func (t tracer) SetAside() (putBack func()) {
	position, clock, step, stoppedFor := t.position, t.clock, t.step, t.stoppedFor
	putBreakpointsBack := t.breakpoints.setAside()
	return func() {
		t.position, t.clock, t.step, t.stoppedFor, t.call = position, clock, step, stoppedFor, currentCall{}
		t.showMoved(putBreakpointsBack())
	}
}

// setAside's putBack gives the breakpoints that are then to be shown differently. One that was set meanwhile has no hits.
func (b *breakpoints) setAside() (putBack func() (moved []Breakpoint)) {
	b.lock.Lock()
	defer b.lock.Unlock()
	units, late, hits := maps.Clone(b.units), b.late, map[int]tally{}
	for _, file := range b.files {
		for _, point := range file.breakpoints {
			hits[point.shown.ID] = *point.hits
		}
	}
	return func() []Breakpoint {
		b.lock.Lock()
		defer b.lock.Unlock()
		b.units, b.late = units, late
		for _, file := range b.files {
			for _, point := range file.breakpoints {
				*point.hits = hits[point.shown.ID]
			}
		}
		return b.describeAll()
	}
}
