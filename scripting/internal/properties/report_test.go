package properties_test

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting/internal/properties"
	"github.com/filbert/filbert/scripting/internal/seeded"
)

func TestTheReportIsTrue(t *testing.T) {
	seeded.Each(t, 2*editSeeds, func(seed uint64) *seeded.Failure {
		return failure(properties.AnyEdits(seed), func(session properties.Session) verdict {
			got := playLive(session)
			return verdict{problem: cmp.Or(got.broken(), silentChange(got), silentOldCode(session, got)), got: got}
		})
	})
}

// silentChange describes a value that a save changed without a word. No edit is to a default, so none should change,
// unless the save ran code: deleting the line that started a task cancels it, and so runs its finally.
func silentChange(got run) string {
	for i, save := range got.saves {
		if len(save.report) == 0 && !save.logged && save.before != save.after {
			return fmt.Sprintf("save %d had a one-line report, but changed %s to %s", i+1, save.before, save.after)
		}
	}
	return ""
}

// silentOldCode describes a note that was logged after its statement had been edited or deleted, unless a report
// had named the file on a save that edited the function. A note never waits, so no coroutine was in it at the save.
func silentOldCode(session properties.Session, got run) string {
	functionOf := session.First.Notes()
	reported := map[int]bool{}
	for i, save := range got.saves {
		current := session.Saves[i].Project.Notes()
		maps.Copy(functionOf, current)
		for _, edit := range session.Saves[i].Edits {
			if warnsOf(save.report, cmp.Or(edit.File, ".ts")) {
				reported[edit.Function] = true
			}
		}
		end := len(got.lines)
		if i+1 < len(got.saves) {
			end = got.saves[i+1].line
		}
		for _, line := range got.lines[save.line:end] {
			label, _, _ := strings.Cut(line, ":")
			function, isNote := functionOf[label]
			if _, isCurrent := current[label]; isNote && !isCurrent && !reported[function] {
				return fmt.Sprintf("old code logged %q after save %d (%s), whose report does not name its file: %q", line, i+1, session.Saves[i].Edits[0].Kind, save.report)
			}
		}
	}
	return ""
}
