package differential_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting/internal/differential"
	"github.com/filbert/filbert/scripting/internal/memgame"
	"github.com/filbert/filbert/scripting/internal/seeded"
)

const defaultSeeds = 40

func TestProgramsMeanWhatTheySay(t *testing.T) {
	compare(t, onFilbert(memgame.Play, nil))
}

func TestProgramsMeanTheSameAfterASave(t *testing.T) {
	compare(t, onFilbert(memgame.Play, (*memgame.Game).Save))
}

func TestProgramsMeanTheSameInABundle(t *testing.T) {
	compare(t, onFilbert(memgame.PlayBundle, nil))
}

// A probe that threw or never ended would leave the rest of its piece untested.
func TestEveryProbeRunsToItsEnd(t *testing.T) {
	seeded.Each(t, defaultSeeds, func(seed uint64) *seeded.Failure {
		program := differential.Generate(seed)
		lines, err := onBareGoja(program)
		printed := "\n" + strings.Join(lines, "\n")
		if err == nil && !strings.Contains(printed, "the probe threw") && strings.Count(printed, "\n# ") == runs*len(program.Pieces) {
			return nil
		}
		return &seeded.Failure{
			Summary: fmt.Sprint("a probe did not finish: ", err),
			Explain: func() string { return memgame.Files(program.Modules()).String() + printed },
		}
	})
}

// runner gives what a program prints.
type runner func(differential.Program) ([]string, error)

// onFilbert runs programs in a game. save, if it is not nil, is given the files with a new comment between runs.
func onFilbert(play func(memgame.Files) (*memgame.Game, error), save func(*memgame.Game, memgame.Files) error) runner {
	return func(program differential.Program) ([]string, error) {
		files := memgame.Files(program.Project())
		game, err := play(files)
		if err != nil {
			return nil, err
		}
		defer game.Close()
		var lines []string
		for run := range runs {
			if run > 0 && save != nil {
				if err := save(game, files.Commented(run)); err != nil {
					return lines, err
				}
			}
			if _, err := game.Call("Main", "run"); err != nil {
				return lines, err
			}
			printed, err := game.Call("Main", "take")
			if err != nil {
				return lines, err
			}
			lines = append(lines, strings.Split(printed, "\n")...)
		}
		return lines, game.Err()
	}
}

// compare checks that each seed's program prints the same with run as on bare goja.
func compare(t *testing.T, run runner) { compareSome(t, defaultSeeds, run) }

func compareSome(t *testing.T, seeds int, run runner) {
	seeded.Each(t, seeds, func(seed uint64) *seeded.Failure {
		program := differential.Generate(seed)
		whole := try(program, run)
		if whole.problem == "" {
			return nil
		}
		return &seeded.Failure{Summary: whole.problem, Explain: func() string {
			smallest := whole
			for i := len(program.Pieces) - 1; seeded.Shrinking() && i >= 0 && len(program.Pieces) > 1; i-- {
				if smaller := try(program.Without(i), run); smaller.problem != "" {
					program, smallest = program.Without(i), smaller
				}
			}
			files := memgame.Files(program.Modules())
			delete(files, "trace.ts")
			return fmt.Sprintf("%s\n%s-- got --\n%s\n-- want --\n%s", smallest.problem, files, seeded.Excerpt(smallest.got, smallest.want), seeded.Excerpt(smallest.want, smallest.got))
		}}
	})
}

type outcome struct {
	got, want []string
	problem   string // "" if they agree
}

func try(program differential.Program, run runner) outcome {
	want, err := onBareGoja(program)
	if err != nil {
		return outcome{problem: fmt.Sprint("the generator is at fault, as the reference fails: ", err)}
	}
	got, err := run(program)
	if err != nil {
		return outcome{got, want, err.Error()}
	}
	problem := seeded.FirstDifference(got, want)
	if problem != "" {
		problem += sectionOf(want[:min(seeded.Agreed(got, want)+1, len(want))])
	}
	return outcome{got, want, problem}
}

// sectionOf names the piece that printed the last of some lines.
func sectionOf(lines []string) string {
	for _, line := range slices.Backward(lines) {
		if title, ok := strings.CutPrefix(line, "# "); ok {
			return " (" + title + ")"
		}
	}
	return ""
}
