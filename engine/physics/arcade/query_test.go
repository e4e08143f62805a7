package arcade_test

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/filbert/filbert/engine/internal/property"
	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/engine/physics/arcade"
	"github.com/filbert/filbert/engine/physics/internal/sample"
)

// The brute force shares nothing with the back end: it knows only each shape's
// signed distance from a point, and finds all else by searching along lines.

func signedDistance(body *physics.Body, point vec) float64 {
	p := body.Pose.Rotation.Conjugate().Rotate(point.Sub(body.Pose.Position))
	if body.Shape.Kind != physics.Box {
		p[1] = max(0, math.Abs(p[1])-body.Shape.HalfHeight)
		return p.Len() - body.Shape.Radius
	}
	for i := range p {
		p[i] = math.Abs(p[i]) - body.Shape.Size[i]/2
	}
	return vec{max(p[0], 0), max(p[1], 0), max(p[2], 0)}.Len() + min(0, max(p[0], p[1], p[2]))
}

// lowest gives where a convex function is least, by golden section.
func lowest(f func(float64) float64, low, high float64) float64 {
	left, right := high-(high-low)/math.Phi, low+(high-low)/math.Phi
	atLeft, atRight := f(left), f(right)
	for high-low > 1e-8 {
		if atLeft < atRight {
			high, right, atRight = right, left, atLeft
			left = high - (high-low)/math.Phi
			atLeft = f(left)
		} else {
			low, left, atLeft = left, right, atRight
			right = low + (high-low)/math.Phi
			atRight = f(right)
		}
	}
	return left
}

func capsuleDistance(body *physics.Body, center vec, radius, halfHeight float64) float64 {
	along := func(y float64) float64 { return signedDistance(body, center.Add(vec{0, y, 0})) }
	return along(lowest(along, -halfHeight, halfHeight)) - radius
}

func firstTouch(body *physics.Body, q sample.Query) (float64, bool) {
	size := body.Shape.Size.Len()/2 + body.Shape.Radius + body.Shape.HalfHeight
	if body.Pose.Position.Sub(q.Origin).Cross(q.Direction).Len() > size+q.Radius+q.HalfHeight {
		return 0, false // too far from the line to be worth a search
	}
	gapAt := func(t float64) float64 {
		return capsuleDistance(body, q.Origin.Add(q.Direction.Mul(t)), q.Radius, q.HalfHeight)
	}
	if gapAt(0) < 0 {
		return 0, true
	}
	outside, inside := 0.0, lowest(gapAt, 0, q.Distance)
	if gapAt(inside) > 0 {
		return 0, false
	}
	for inside-outside > 1e-8 {
		if middle := (outside + inside) / 2; gapAt(middle) > 0 {
			outside = middle
		} else {
			inside = middle
		}
	}
	return inside, true
}

// bruteForce tries every body that passes the filter, and gives the nearest first.
func bruteForce(scene sample.Scene, filter physics.Filter, distance func(*physics.Body) (float64, bool)) (hits []physics.Hit) {
	for _, id := range slices.Sorted(maps.Keys(scene)) {
		body := scene[id]
		if body.Layer&filter.Layers == 0 || body.Trigger && !filter.Triggers || slices.Contains(filter.Exclude, id) {
			continue
		}
		if d, found := distance(&body); found {
			hits = append(hits, physics.Hit{ID: id, Distance: d})
		}
	}
	slices.SortStableFunc(hits, func(a, b physics.Hit) int { return cmp.Compare(a.Distance, b.Distance) })
	return hits
}

func listed(hit physics.Hit, found bool) []physics.Hit {
	if !found {
		return nil
	}
	return []physics.Hit{hit}
}

func TestQueriesAgreeWithBruteForce(t *testing.T) {
	const tolerance = 1e-5
	hitCount := 0
	seeds := property.Seeds(8)
	for _, seed := range seeds {
		random := sample.New(seed, vec{1e7, 0, -1e7}.Mul(float64(seed%2)))
		scene, backend := sample.Scene{}, arcade.New()
		for round := range 80 {
			random.Change(scene, backend)
			if random.IntN(4) == 0 {
				step(t, backend, 1)
			}
			q := random.Query()
			compare := func(name string, got, want []physics.Hit, most int) {
				t.Helper()
				want = want[:min(most, len(want))]
				if !slices.EqualFunc(got, want, func(a, b physics.Hit) bool {
					body := scene[a.ID]
					hitCount++
					// Only a true surface point with a true normal is one unit from the body after one unit along it.
					return a.ID == b.ID && math.Abs(a.Distance-b.Distance) < tolerance &&
						math.Abs(signedDistance(&body, a.Point)) < tolerance &&
						math.Abs(signedDistance(&body, a.Point.Add(a.Normal))-1) < tolerance
				}) {
					t.Fatalf("seed %d, round %d, %s of %+v:\ngot  %+v\nwant %+v", seed, round, name, q, got, want)
				}
			}

			swept := bruteForce(scene, q.Filter, func(b *physics.Body) (float64, bool) { return firstTouch(b, q) })
			compare("Sweep", listed(backend.Sweep(q.Origin, q.Radius, q.HalfHeight, q.Direction, q.Distance, q.Filter)), swept, 1)

			q.Radius, q.HalfHeight = 0, 0
			pierced := bruteForce(scene, q.Filter, func(b *physics.Body) (float64, bool) { return firstTouch(b, q) })
			compare("Raycast", listed(backend.Raycast(q.Origin, q.Direction, q.Distance, q.Filter)), pierced, 1)
			compare("RaycastAll", backend.RaycastAll(q.Origin, q.Direction, q.Distance, q.Filter), pierced, len(pierced))

			radius := q.Distance / 3
			near := bruteForce(scene, q.Filter, func(b *physics.Body) (float64, bool) {
				d := max(0, signedDistance(b, q.Origin))
				return d, d <= radius
			})
			compare("ClosestPoint", listed(backend.ClosestPoint(q.Origin, radius, q.Filter)), near, 1)
			var ids []physics.ID
			for _, hit := range near {
				ids = append(ids, hit.ID)
			}
			slices.Sort(ids)
			if got := backend.OverlapSphere(q.Origin, radius, q.Filter); !slices.Equal(got, ids) {
				t.Fatalf("seed %d, round %d, OverlapSphere of %+v: got %v, want %v", seed, round, q, got, ids)
			}
		}
	}
	if hitCount*8 < 300*len(seeds) {
		t.Errorf("only %d hits were compared", hitCount)
	}
}

func TestTouchesAfterChangesMatchAFreshWorld(t *testing.T) {
	for _, seed := range property.Seeds(2) {
		compareTouches(t, seed)
	}
}

func compareTouches(t *testing.T, seed uint64) {
	random := sample.New(seed, vec{})
	scene, backend := sample.Scene{}, arcade.New()
	seen := 0
	for round := range 400 {
		for range random.IntN(5) {
			random.Change(scene, backend)
		}
		fresh := arcade.New()
		for id, body := range scene {
			fresh.Put(id, body)
		}
		got, want := step(t, backend, 1).Touches, step(t, fresh, 1).Touches
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d, round %d:\ngot  %v\nwant %v", seed, round, got, want)
		}
		seen += len(got)
	}
	if seen < 400 {
		t.Errorf("only %d touches were compared", seen)
	}
}
