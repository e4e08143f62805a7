package roster_test

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/filbert/filbert/engine/internal/property"
	"github.com/filbert/filbert/engine/internal/roster"
)

func TestSetAgreesWithASortedMap(t *testing.T) {
	for _, seed := range property.Seeds(20) {
		changeAtRandom(t, seed)
	}
}

func changeAtRandom(t *testing.T, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	set, model := roster.NewSet(cmp.Compare[int]), map[int]bool{}
	for change := range 500 {
		item := 1 + random.IntN(20)
		if model[item] {
			set.Remove(item)
			delete(model, item)
		} else {
			set.Add(item)
			model[item] = true
		}
		want := slices.Sorted(maps.Keys(model))
		agrees := set.Len() == len(want)
		// Reading tidies the set, so most changes go unread.
		switch random.IntN(12) {
		case 0:
			agrees = agrees && slices.Equal(set.All(), want)
		case 1:
			agrees = agrees && set.First() == append(want, 0)[0]
		case 2:
			agrees = agrees && slices.Equal(slices.Sorted(slices.Values(set.Some(100))), want) && len(set.Some(3)) <= 3
		}
		if !agrees {
			t.Fatalf("seed %d, change %d: want %v, got %v", seed, change, want, set.All())
		}
	}
}

func TestReorderFollowsNewRanks(t *testing.T) {
	rank := map[string]int{"a": 1, "b": 2}
	set := roster.NewSet(func(a, b string) int { return cmp.Compare(rank[a], rank[b]) })
	set.Add("a")
	set.Add("b")
	rank["a"] = 3
	set.Reorder()
	if first := set.First(); first != "b" {
		t.Errorf("the first is %q", first)
	}
}

func TestIndexForgetsAnEmptyName(t *testing.T) {
	index := roster.NewIndex(cmp.Compare[int])
	index.Add("odd", 3)
	index.Add("odd", 1)
	index.Add("even", 2)
	index.Remove("even", 2)
	if names := slices.Collect(maps.Keys(maps.Collect(index.Sets()))); !slices.Equal(names, []string{"odd"}) {
		t.Errorf("the names are %q", names)
	}
	if odd := index.Under("odd").All(); !slices.Equal(odd, []int{1, 3}) {
		t.Errorf("odd holds %v", odd)
	}
	if even := index.Under("even"); even.Len() != 0 || even.First() != 0 || even.All() != nil {
		t.Errorf("even holds %v", even.All())
	}
}
