package properties_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting/internal/properties"
	"github.com/filbert/filbert/scripting/internal/seeded"
)

const (
	editSeeds = 20
	// doubtfulPercent is how many sessions may differ from a fresh run because the engine doubted a match, and said so.
	doubtfulPercent = 5
)

func TestEditingTheFutureIsLikeStartingWithIt(t *testing.T) {
	var doubtful []properties.Session
	total := seeded.Each(t, editSeeds, func(seed uint64) *seeded.Failure {
		session := properties.FutureEdits(seed, reached)
		v := judgeFuture(session)
		switch {
		case v.problem == "":
			return nil
		case admitted(session, v):
			doubtful = append(doubtful, session)
			t.Logf("-seed %d -seeds 1 is not like a fresh run, and says so: %s; %q", seed, v.problem, allRemarks(v.got))
			return nil
		}
		return failure(session, judgeShrinking(false))
	})
	if 100*len(doubtful) > doubtfulPercent*total {
		t.Errorf("in %d of %d sessions the report said that an edit did not apply, which is over %d%%", len(doubtful), total, doubtfulPercent)
		t.Log(failure(doubtful[0], judgeShrinking(true)).Explain())
	}
}

func judgeFuture(session properties.Session) verdict {
	got, want := playLive(session), playFresh(session.Last()).lines
	return verdict{cmp.Or(got.broken(), seeded.FirstDifference(got.lines, want)), got, want}
}

// judgeShrinking fails a session only while the property covers it, and its failure stays of one kind: admitted or silent.
func judgeShrinking(wasAdmitted bool) func(properties.Session) verdict {
	return func(session properties.Session) verdict {
		v := judgeFuture(session)
		if v.problem == "" || admitted(session, v) != wasAdmitted || !editsOnlyTheFuture(session) {
			return verdict{}
		}
		return v
	}
}

// admitted reports whether a run that went another way did no harm, and had been announced by then.
func admitted(session properties.Session, v verdict) bool {
	parted := seeded.Agreed(v.got.lines, v.want)
	for i, save := range v.got.saves {
		for _, edit := range session.Saves[i].Edits {
			if save.line <= parted && warnsOf(save.report, cmp.Or(edit.File, ".ts")) {
				return v.got.broken() == ""
			}
		}
	}
	return false
}

// warnsOf reports whether a report names a file, other than to say that a rename has been followed.
func warnsOf(report []string, file string) bool {
	return slices.ContainsFunc(report, func(line string) bool {
		return strings.Contains(line, file) && !strings.HasPrefix(strings.TrimSpace(line), "renamed ")
	})
}

func allRemarks(r run) []string {
	var lines []string
	for _, save := range r.saves {
		lines = append(lines, save.report...)
	}
	return lines
}

// editsOnlyTheFuture checks a session again after shrinking, which can make a statement run sooner.
func editsOnlyTheFuture(session properties.Session) bool {
	before := session.First
	for _, save := range session.Saves {
		firstStep := reached(before)
		for _, edit := range save.Edits {
			if first, runs := firstStep[edit.Place]; runs && first < save.Step {
				return false
			}
		}
		before = save.Project
	}
	return true
}
