package rapier

import (
	"math"
	"slices"
	"testing"

	"github.com/filbert/filbert/engine/internal/property"
	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/engine/physics/arcade"
	"github.com/filbert/filbert/engine/physics/internal/sample"
)

func listed(hit physics.Hit, found bool) []physics.Hit {
	if !found {
		return nil
	}
	return []physics.Hit{hit}
}

// queries puts every answer in the form of hits.
var queries = []struct {
	name              string
	distance, surface float64 // tolerances; the second is for points and normals
	ask               func(physics.Backend, sample.Query) []physics.Hit
}{
	{"Raycast", 1e-3, 0.02, func(b physics.Backend, q sample.Query) []physics.Hit {
		return listed(b.Raycast(q.Origin, q.Direction, q.Distance, q.Filter))
	}},
	{"RaycastAll", 1e-3, 0.02, func(b physics.Backend, q sample.Query) []physics.Hit {
		return b.RaycastAll(q.Origin, q.Direction, q.Distance, q.Filter)
	}},
	{"ClosestPoint", 1e-3, 0.02, func(b physics.Backend, q sample.Query) []physics.Hit {
		return listed(b.ClosestPoint(q.Origin, q.Distance, q.Filter))
	}},
	{"Sweep", 0.01, 0.1, func(b physics.Backend, q sample.Query) []physics.Hit {
		hits := listed(b.Sweep(q.Origin, q.Radius, q.HalfHeight, q.Direction, q.Distance, q.Filter))
		for i, hit := range hits {
			// An overlap has many ways out, and a capsule's side may touch along a line.
			if hit.Distance == 0 {
				hits[i] = physics.Hit{ID: hit.ID}
			} else if q.HalfHeight > 0 {
				hits[i].Point[1] = 0
			}
		}
		return hits
	}},
	{"OverlapSphere", 0, 0, func(b physics.Backend, q sample.Query) (hits []physics.Hit) {
		for _, id := range b.OverlapSphere(q.Origin, q.Distance/3, q.Filter) {
			hits = append(hits, physics.Hit{ID: id})
		}
		return hits
	}},
}

func TestQueriesAgreeWithArcade(t *testing.T) {
	compared := map[string]int{}
	seeds := property.Seeds(15)
	for _, seed := range seeds {
		random, scene := sample.New(seed, vec{}), sample.Scene{}
		w, oracle := open(t), arcade.New()
		for round := range 200 {
			random.Change(scene, w, oracle)
			if random.IntN(4) == 0 {
				step(t, w, 1)
			}
			q := random.Query()
			for _, query := range queries {
				got, want := query.ask(w, q), query.ask(oracle, q)
				if !slices.EqualFunc(got, want, func(a, b physics.Hit) bool {
					return a.ID == b.ID && math.Abs(a.Distance-b.Distance) <= query.distance &&
						a.Point.Sub(b.Point).Len() <= query.surface && a.Normal.Sub(b.Normal).Len() <= query.surface
				}) {
					t.Errorf("seed %d, round %d, %s of %+v:\nrapier %+v\narcade %+v", seed, round, query.name, q, got, want)
				}
				compared[query.name] += len(want)
			}
		}
	}
	for name, count := range compared {
		if count*15 < 200*len(seeds) {
			t.Errorf("%s: only %d hits were compared", name, count)
		}
	}
}

func TestNoQueryWithinTheBoundsStopsRapier(t *testing.T) {
	for _, seed := range property.Seeds(8) {
		random, scene, w := sample.New(seed, vec{}), sample.Scene{}, open(t)
		length := func() float64 { return min(math.Pow(10, random.Between(-6, 11)), w.MaxLength()) }
		for range 300 {
			random.Change(scene, w)
			step(t, w, random.IntN(2))
			q := random.Query()
			q.Origin = q.Origin.Sub(q.Direction.Mul(length() / 2))
			q.Radius, q.HalfHeight = length(), []float64{0, 1e-300, length()}[random.IntN(3)]
			q.Distance = []float64{0, 1e-300, length(), 1e30, math.MaxFloat64}[random.IntN(5)]
			for _, query := range queries {
				for _, hit := range query.ask(w, q) {
					if math.IsNaN(hit.Distance + hit.Point.Len() + hit.Normal.Len()) {
						t.Errorf("seed %d: %s of %+v gives %+v", seed, query.name, q, hit)
					}
				}
				if w.err != nil {
					t.Fatalf("seed %d: after %s of %+v, %v", seed, query.name, q, w.err)
				}
			}
		}
	}
}
