package history

import (
	"errors"

	"github.com/filbert/filbert/scripting/internal/recording"
)

// A step may make hundreds of the host's calls, and most give what they gave a step before.
// So the nth use of a call in a step is expected to give what the nth use last gave, or what
// the last use gave if there has been no nth. Only a result that is not the expected one is noted:
//
//	step 1: wall wall floor     noted: 0 is wall, 2 is floor
//	step 2: wall wall floor     noted: nothing
//	step 3: wall door floor     noted: 1 is door
//
// What is expected follows from the noted events alone, so a playback comes to expect the same.
// That holds only within steps. Between them an inspector may run a getter, which no playback repeats.

// results holds what is expected of each call, by its key.
type results map[string]*uses

type uses struct {
	expected []*recording.Event // never empty
	// made counts the uses in the step.
	step, made int
}

// resultsOf gives what is expected after the events of one run.
func resultsOf(run []*recording.Event) results {
	r := results{}
	for _, event := range run {
		r.learn(event)
	}
	return r
}

// learn passes over any event that is not a Result.
func (r results) learn(event *recording.Event) {
	if event.Kind != recording.Result {
		return
	}
	u := r[event.Text]
	if u == nil {
		u = &uses{expected: []*recording.Event{event}}
		r[event.Text] = u
	}
	for len(u.expected) <= event.Nth {
		u.expected = append(u.expected, u.last())
	}
	u.expected[event.Nth] = event
}

func (u *uses) last() *recording.Event { return u.expected[len(u.expected)-1] }

// next counts a use, and gives its number in the step and what it is expected to give.
func (u *uses) next(step int) (nth int, expected *recording.Event) {
	if u.step != step {
		u.step, u.made = step, 0
	}
	nth = u.made
	u.made++
	return nth, u.expected[min(nth, len(u.expected)-1)]
}

// givesResult reports whether an exchange is a host's call within a step.
func (h *History) givesResult(key string) bool {
	_, isCall := callOf(key)
	return isCall && h.world.Stepping()
}

// noteResult counts a use once it is over, so the numbers rise even if one use is made inside another.
func (h *History) noteResult(key string, data []byte, failure string) {
	nth, known := 0, h.results[key]
	if known != nil {
		var expected *recording.Event
		nth, expected = known.next(h.steps)
		if expected.Error == failure && expected.Data.Holds(data) {
			return
		}
	}
	h.results.learn(h.note(recording.Event{Kind: recording.Result, Text: key, Nth: nth, Data: h.library.Content(data), Error: failure}))
	if known == nil {
		h.results[key].next(h.steps)
	}
}

// answerOf gives what an Answer or a Result holds.
func answerOf(event *recording.Event) ([]byte, error) {
	if event.Error != "" {
		return nil, errors.New(event.Error)
	}
	return event.Data.Bytes(), nil
}
