package properties_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/filbert/filbert/scripting/internal/properties"
	"github.com/filbert/filbert/scripting/internal/seeded"
)

// These tests never reload. If one fails, the fault is the generator's, and the properties mean nothing.

const generatorSeeds = 6

func checkGenerator(t *testing.T, generate func(seed uint64) properties.Session, judge func(properties.Session) verdict) int {
	return seeded.Each(t, generatorSeeds, func(seed uint64) *seeded.Failure {
		session := generate(seed)
		v := judge(session)
		if v.problem == "" {
			return nil
		}
		return &seeded.Failure{Summary: v.problem, Explain: func() string { return explain(session, v) }}
	})
}

// Each version must run like the one before it until its save. Most must then go another way, or they would test nothing.
func TestGeneratorEditsOnlyTheFuture(t *testing.T) {
	telling := 0
	generate := func(seed uint64) properties.Session { return properties.FutureEdits(seed, reached) }
	total := checkGenerator(t, generate, func(session properties.Session) verdict {
		first := playFresh(session.First)
		before := first
		for _, save := range session.Saves {
			after := playFresh(save.Project)
			want := before.upTo(save.Step)
			if problem := cmp.Or(before.broken(), after.broken(), seeded.FirstDifference(after.upTo(save.Step), want)); problem != "" {
				return verdict{problem, after, want}
			}
			before = after
		}
		if !slices.Equal(first.lines, before.lines) {
			telling++
		}
		return verdict{}
	})
	t.Logf("the edits change the game in %d of %d sessions", telling, total)
	if total >= generatorSeeds && 2*telling < total {
		t.Error("that is too few")
	}
}

func TestGeneratorMakesWorkingGames(t *testing.T) {
	checkGenerator(t, properties.AnyEdits, func(session properties.Session) verdict {
		got, want := playFresh(session.Last()), playFresh(session.Last()).lines
		return verdict{cmp.Or(got.broken(), seeded.FirstDifference(got.lines, want)), got, want}
	})
}
