package debug

// tally counts a breakpoint's hits, so that each has the same number whenever the run is played again.
// It belongs to the world's goroutine.
//
// One that is set in the middle of a run counts from there. A pass counts the hits before that from the start, and there begins again.
type tally struct {
	hits int64
	// counting is false until the breakpoint is first tried, or a runtime begins.
	counting bool
	// from is where it was first tried, or nil if a runtime began first. passed is true if this runtime has come that far.
	from   *Position
	passed bool
}

// try is told each time that the game comes to the breakpoint, whatever its condition says.
func (t *tally) try(at Position) {
	if !t.counting {
		t.counting, t.from = true, &at
	}
	if t.from != nil && !t.passed && at.compare(*t.from) >= 0 {
		t.hits, t.passed = 0, true
	}
}

func (t *tally) hit() int64 {
	t.hits++
	return t.hits
}

// reset is for a fresh runtime. In a new run, the place where the breakpoint was set means nothing.
func (t *tally) reset(newRun bool) {
	t.hits, t.counting, t.passed = 0, true, false
	if newRun {
		t.from = nil
	}
}
