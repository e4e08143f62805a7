package recording

import "slices"

// Settles reports whether all that came before this event is complete: every step, with all its answers.
func (e *Event) Settles() bool { return e.Kind == Mark || e.Kind == Digest }

// LastRun gives the events that lead from the last Play straight to where the recording ends,
// without what rewinds undid. It leaves out whatever a crash may have cut in two, and is empty
// if nothing is left, or if the run was stopped.
func (f *File) LastRun() []*Event {
	settled := 0
	for i, event := range f.Events {
		if event.Settles() || event.Kind == Stop {
			settled = i + 1
		}
	}
	return LastRun(f.Events[:settled])
}

// LastRun gives those of a file's events that lead from its last Play straight to its last event.
func LastRun(events []*Event) (run []*Event) {
	for _, event := range events {
		switch event.Kind { //nolint:exhaustive // the rest belong to the run
		case Play:
			first := *event
			first.At = 0 // in a file, it comes at the last step of the run before
			run = []*Event{&first}
		case Rewind:
			// The steps are in order, so a session of many rewinds costs a search for each.
			later, _ := slices.BinarySearchFunc(run, event.To+1, func(e *Event, step int) int { return e.At - step })
			run = run[:later]
		case Stop:
			run = nil
		default:
			run = append(run, event)
		}
	}
	return run
}
