package hostile_test

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/filbert/filbert/scripting/internal/hostile"
	"github.com/filbert/filbert/scripting/internal/seeded"
	"github.com/filbert/filbert/storage/diag"
)

var duration = flag.Duration("for", 0, "how long TestForAWhile tries programs, from -seed on")

func TestCompiledCodeDoesWhatInterpretedCodeDoes(t *testing.T) {
	seeded.Each(t, 16, try)
}

func TestForAWhile(t *testing.T) {
	if *duration == 0 {
		t.Skip("give -for a time")
	}
	seed := seeded.First()
	for began := time.Now(); time.Since(began) < *duration; seed++ {
		if failure := try(seed); failure != nil {
			t.Errorf("-seed %d -seeds 1: %s\n%s", seed, failure.Summary, failure.Explain())
		}
	}
	t.Logf("tried %d programs; go on with -seed %d", seed-seeded.First(), seed)
}

func try(seed uint64) *seeded.Failure {
	program := hostile.Generate(seed)
	want, err := play(program, interpreted)
	if err != nil {
		return &seeded.Failure{Summary: fmt.Sprint("the program does not start: ", err), Explain: func() string {
			return shrink(program, func(p hostile.Program) bool {
				_, other := play(p, interpreted)
				return other != nil && message(other) == message(err)
			}).String()
		}}
	}
	for _, how := range []mode{allCompiled, compiledWhenHot} {
		if difference := seeded.FirstDifference(outcome(program, how), want); difference != "" {
			return &seeded.Failure{Summary: fmt.Sprintf("%s, %s", how, difference), Explain: func() string { return explain(program, how) }}
		}
	}
	return nil
}

// explain gives a small program that a mode gets wrong, and what differs.
func explain(program hostile.Program, how mode) string {
	program = shrink(program, func(p hostile.Program) bool {
		want, err := play(p, interpreted)
		return err == nil && seeded.FirstDifference(outcome(p, how), want) != ""
	})
	got, want := outcome(program, how), outcome(program, interpreted)
	return fmt.Sprintf("%s\n%s-- %s --\n%s\n-- %s --\n%s",
		seeded.FirstDifference(got, want), program, how, seeded.Excerpt(got, want), interpreted, seeded.Excerpt(want, got))
}

func shrink(program hostile.Program, fails func(hostile.Program) bool) hostile.Program {
	if !seeded.Shrinking() {
		return program
	}
	return program.Shrink(fails)
}

// outcome gives what a program does, or why it does not start.
func outcome(program hostile.Program, how mode) []string {
	seen, err := play(program, how)
	if err != nil {
		return []string{err.Error()}
	}
	return seen
}

// message gives the first of some errors without its place, which moves as a program shrinks.
func message(err error) string { return diag.From(err)[0].Message }
