package properties_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/filbert/filbert/scripting/internal/memgame"
	"github.com/filbert/filbert/scripting/internal/properties"
	"github.com/filbert/filbert/scripting/internal/seeded"
)

// These reload before every step, so they try fewer seeds than the others.
const unchangedSeeds = 3

func TestRunningEveryFileAgainChangesNothing(t *testing.T) {
	checkUnchanged(t, func(game *memgame.Game, _ memgame.Files, _ int) error { return game.World.ReloadAll() })
}

func TestSavingACommentChangesNothing(t *testing.T) {
	checkUnchanged(t, func(game *memgame.Game, files memgame.Files, step int) error {
		return game.Save(files.Commented(step + 1))
	})
}

// The files that are not saved keep what the saved one did to them, which its top level must not do again.
func TestSavingACommentInOneFileChangesNothing(t *testing.T) {
	checkUnchanged(t, func(game *memgame.Game, files memgame.Files, step int) error {
		names := slices.Sorted(maps.Keys(files))
		name := names[step%len(names)]
		return game.Save(memgame.Files{name: files[name]}.Commented(step + 1))
	})
}

// checkUnchanged checks that a reload before every step has nothing to report, and leaves the game as it would have been.
func checkUnchanged(t *testing.T, reload func(game *memgame.Game, files memgame.Files, step int) error) {
	judge := func(session properties.Session) verdict {
		files := session.First.Files()
		remark := ""
		got := play(files, func(game *memgame.Game, step int, _ *run) error {
			err := reload(game, files, step)
			if lines := remarks(game); len(lines) > 0 && remark == "" {
				remark = fmt.Sprintf("with no edit, the report before step %d says %q", step+1, lines)
			}
			return err
		})
		want := playFresh(session.First).lines
		return verdict{cmp.Or(got.broken(), seeded.FirstDifference(got.lines, want), remark), got, want}
	}
	seeded.Each(t, unchangedSeeds, func(seed uint64) *seeded.Failure { return failure(properties.Unedited(seed), judge) })
}
