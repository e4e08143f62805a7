package scripting

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine"
)

// Difference is where a replay first left its recording. It has gone to [WorldOptions.Report] too.
type Difference struct {
	// Step counts from Play.
	Step int
	// Entity is a key, and Field is such as "position" or "Door.speed". With their
	// values, they are known only when edited code runs beside the recorded code.
	Entity, Field      string
	Recorded, Replayed string
	// Matched is the last step whose digest matched, when only digests are known.
	Matched int
}

// Error says what differs.
func (d *Difference) Error() string {
	if d.Entity == "" {
		return fmt.Sprintf("the replay differs from the recording at step %d; its digest last matched at step %d", d.Step, d.Matched)
	}
	return fmt.Sprintf("the replay first differs at step %d: on entity %q, %s was %s in the recording and is now %s", d.Step, d.Entity, d.Field, d.Recorded, d.Replayed)
}

// Difference is nil while the latest replay agrees with its recording.
func (w *World) Difference() *Difference {
	if w.history == nil || w.history.replay == nil {
		return nil
	}
	return w.history.replay.difference
}

func (r *replay) differ(difference *Difference) {
	if difference != nil && r.difference == nil {
		r.difference = difference
		r.dropWitness()
		r.w.Report(difference)
	}
}

func (r *replay) checkDigest(want string) {
	switch step := r.w.history.steps; {
	case r.edited || r.difference != nil:
	case r.w.Hash() == want:
		r.matched = step
	default:
		r.differ(&Difference{Step: step, Matched: min(r.matched, step)})
	}
}

// compare trusts the witness only while its own digests match.
func (r *replay) compare() {
	difference := r.witness.Difference()
	if difference == nil && r.w.Playing() {
		if difference = firstDifference(slices.Collect(r.witness.Facts()), slices.Collect(r.w.Facts())); difference != nil {
			difference.Step = r.w.history.steps
		}
	}
	r.differ(difference)
}

// firstDifference passes over a field that only one side has: adding one is an edit, not a difference in play.
func firstDifference(recorded, replayed []engine.Fact) *Difference {
	if slices.Equal(recorded, replayed) {
		return nil
	}
	// An entity may have two scripts of one type, so a name has a list of values.
	unmatched := map[[2]string][]string{}
	for _, fact := range replayed {
		key := [2]string{fact.Entity, fact.What}
		unmatched[key] = append(unmatched[key], fact.Value)
	}
	for _, fact := range recorded {
		key := [2]string{fact.Entity, fact.What}
		if values := unmatched[key]; len(values) > 0 {
			if unmatched[key] = values[1:]; values[0] != fact.Value {
				return &Difference{Entity: fact.Entity, Field: fact.What, Recorded: fact.Value, Replayed: values[0]}
			}
		} else if owner := ownerOf(fact); owner != "" {
			return &Difference{Entity: fact.Entity, Field: owner, Recorded: "present", Replayed: "absent"}
		}
	}
	for _, fact := range replayed {
		if owner := ownerOf(fact); owner != "" && len(unmatched[[2]string{fact.Entity, fact.What}]) > 0 {
			return &Difference{Entity: fact.Entity, Field: owner, Recorded: "absent", Replayed: "present"}
		}
	}
	return nil
}

// ownerOf names the entity or script that always has this fact, if one does.
func ownerOf(fact engine.Fact) string {
	if fact.What == "name" {
		return "the entity itself"
	}
	if script, ok := strings.CutSuffix(fact.What, ".enabled"); ok {
		return "the script " + script
	}
	return ""
}
