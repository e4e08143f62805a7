package physicstest

import (
	"math"

	"github.com/filbert/filbert/engine/physics"
)

// beforeAndAfterStep asks twice, since a back end may index its bodies only when it steps.
func (s *scene) beforeAndAfterStep(ask func()) {
	ask()
	s.step(1)
	ask()
}

// seenBy checks that every query finds just these bodies, which lie in this order along +X.
func (s *scene) seenBy(filter physics.Filter, want ...physics.ID) {
	s.t.Helper()
	var pierced []physics.ID
	for _, hit := range s.RaycastAll(vec{}, right, 20, filter) {
		pierced = append(pierced, hit.ID)
	}
	s.wantIDs(pierced, want...)
	s.wantIDs(s.OverlapSphere(vec{}, 20, filter), want...)
	first := func(hit physics.Hit, found bool) {
		s.t.Helper()
		s.want(found == (len(want) > 0) && (!found || hit.ID == want[0]), "got %+v (found: %v), want the first of %v", hit, found, want)
	}
	first(s.Raycast(vec{}, right, 20, filter))
	first(s.Sweep(vec{}, 0.25, 0.5, right, 20, filter))
	first(s.ClosestPoint(vec{}, 20, filter))
}

var queryChecks = []check{
	{"empty world", func(s *scene) {
		s.beforeAndAfterStep(func() { s.seenBy(everything) })
	}},
	{"ray meets each shape", func(s *scene) {
		wall, orb := s.add(box(2, 2, 2), vec{5, 0, 0}), s.add(sphere(1), vec{5, 10, 0})
		post := s.add(pill, vec{5, 20, 0})
		s.beforeAndAfterStep(func() {
			s.wantHit(wall, 4, vec{4, 0, 0}, left)(s.Raycast(vec{}, right, 20, solids))
			s.wantHit(orb, 4.2, vec{4.2, 10.6, 0}, vec{-0.8, 0.6, 0})(s.Raycast(vec{0, 10.6, 0}, right, 20, solids))
			s.wantHit(post, 4.5, vec{4.5, 20.3, 0}, left)(s.Raycast(vec{0, 20.3, 0}, right, 20, solids))
			s.wantHit(post, 9, vec{5, 21, 0}, up)(s.Raycast(vec{5, 30, 0}, down, math.MaxFloat64, solids))
			s.wantMiss(s.Raycast(vec{}, right, 3.9, solids))
			s.wantMiss(s.Raycast(vec{}, left, 20, solids))
			s.wantMiss(s.Raycast(vec{0, 10.8, 0.8}, right, 20, solids))
		})
	}},
	{"rotated shapes", func(s *scene) {
		diamond, log := s.add(box(2, 2, 2), vec{5, 0, 0}, rolled(45)), s.add(pill, vec{5, 10, 0}, rolled(90))
		s.beforeAndAfterStep(func() {
			x := 5.5 - math.Sqrt2
			s.wantHit(diamond, x, vec{x, 0.5, 0}, vec{-1, 1, 0}.Normalize())(s.Raycast(vec{0, 0.5, 0}, right, 20, solids))
			s.wantHit(log, 4, vec{4, 10, 0}, left)(s.Raycast(vec{0, 10, 0}, right, 20, solids))
			s.wantIDs(s.OverlapSphere(vec{6, 1, 0}, 0.3, solids))
		})
	}},
	{"all hits come by distance and then ID", func(s *scene) {
		far := s.add(cube, vec{9, 0, 0})
		s.put(7, cube, vec{3, 0, 0})
		s.put(5, cube, vec{3, 0, 0})
		s.beforeAndAfterStep(func() {
			hits := s.RaycastAll(vec{}, right, 20, solids)
			s.want(len(hits) == 3, "got %v, want 3 hits", hits)
			s.wantIDs([]physics.ID{hits[0].ID, hits[1].ID}, 5, 7)
			s.wantHit(far, 8.5, vec{8.5, 0, 0}, left)(hits[2], true)
			s.wantIDs(s.OverlapSphere(vec{}, 20, solids), far, 5, 7)
		})
	}},
	{"sweeps", func(s *scene) {
		wall := s.add(box(2, 2, 2), vec{5, 0, 0})
		s.beforeAndAfterStep(func() {
			s.wantHit(wall, 3.5, vec{4, 0, 0}, left)(s.Sweep(vec{}, 0.5, 0, right, 20, solids))
			s.wantHit(wall, 7.5, vec{5, 1, 0}, up)(s.Sweep(vec{5, 10, 0}, 0.5, 1, down, 20, solids))
			s.wantHit(wall, 3.6, vec{4, 1, 0}, vec{-0.8, 0.6, 0})(s.Sweep(vec{0, 1.3, 0}, 0.5, 0, right, 20, solids))
			s.wantMiss(s.Sweep(vec{0, 1.6, 0}, 0.5, 0, right, 20, solids))
			s.wantMiss(s.Sweep(vec{}, 0.5, 0, right, 3.4, solids))
		})
	}},
	{"overlap and closest point", func(s *scene) {
		wall, orb := s.add(box(2, 2, 2), vec{5, 0, 0}), s.add(sphere(1), vec{10, 0, 0})
		s.beforeAndAfterStep(func() {
			s.wantIDs(s.OverlapSphere(vec{7.5, 0, 0}, 1.6, solids), wall, orb)
			s.wantIDs(s.OverlapSphere(vec{7.5, 0, 0}, 1.4, solids))
			s.wantIDs(s.OverlapSphere(vec{5, 0, 0}, 0.1, solids), wall)
			s.wantHit(orb, 4, vec{10, 1, 0}, up)(s.ClosestPoint(vec{10, 5, 0}, 10, solids))
			s.wantHit(wall, 5, vec{4, 1, 0}, vec{-0.6, 0.8, 0})(s.ClosestPoint(vec{1, 5, 0}, 10, solids))
			s.wantMiss(s.ClosestPoint(vec{10, 5, 0}, 3.9, solids))
		})
	}},
	{"starting inside hits at distance zero", func(s *scene) {
		for i, shape := range []physics.Shape{cube, ball, pill} {
			center := vec{0, 0, 5 * float64(i)}
			id, start := s.add(shape, center), center.Add(vec{0.3, 0, 0})
			inside := s.wantHit(id, 0, center.Add(vec{0.5, 0, 0}), right)
			s.beforeAndAfterStep(func() {
				inside(s.Raycast(start, up, 5, solids))
				inside(s.Sweep(start, 0.1, 0, right, 5, solids))
				inside(s.ClosestPoint(start, 1, solids))
				hit, found := s.ClosestPoint(center, 1, solids)
				s.want(found && hit.Distance == 0, "at the very centre got %+v (found: %v)", hit, found)
				s.wantNumber("length of the normal", hit.Normal.Len(), 1, exact)
			})
		}
	}},
	{"leaving a surface is no hit", func(s *scene) {
		floor := s.floor()
		s.beforeAndAfterStep(func() {
			s.wantMiss(s.Raycast(vec{}, up, 5, solids))
			s.wantMiss(s.Sweep(vec{0, 0.5, 0}, 0.5, 0, up, 5, solids))
			s.wantHit(floor, 0, vec{}, up)(s.Sweep(vec{0, 0.5, 0}, 0.5, 0, down, 5, solids))
		})
	}},
	{"filters", func(s *scene) {
		zone := s.add(cube, vec{2, 0, 0}, trigger)
		first, second := s.add(cube, vec{4, 0, 0}), s.add(cube, vec{6, 0, 0}, layered(1<<15, 0))
		s.add(physics.Shape{Kind: physics.NoShape}, vec{1, 0, 0}, kinematic)
		s.beforeAndAfterStep(func() {
			s.seenBy(solids, first, second)
			s.seenBy(everything, zone, first, second)
			s.seenBy(physics.Filter{Layers: 1 << 15}, second)
			s.seenBy(physics.Filter{Triggers: true})
			s.seenBy(physics.Filter{Layers: physics.AllLayers, Triggers: true, Exclude: []physics.ID{first, zone}}, second)
		})
	}},
	{"changes are seen at once", func(s *scene) {
		for _, kind := range []option{weightless, kinematic, dynamic} {
			id := s.add(cube, vec{0, 50, 0}, kind, weightless)
			s.step(1)
			s.Move(id, at(vec{5, 0, 0}))
			s.beforeAndAfterStep(func() {
				s.seenBy(solids, id)
				s.wantIDs(s.OverlapSphere(vec{0, 50, 0}, 1, solids))
			})
			s.put(id, sphere(2), vec{5, 0, 0}, kind, weightless)
			s.beforeAndAfterStep(func() { s.wantHit(id, 3, vec{3, 0, 0}, left)(s.Raycast(vec{}, right, 20, solids)) })
			s.Remove(id)
			s.beforeAndAfterStep(func() { s.seenBy(everything) })
		}
	}},
	{"a body is where the step left it", func(s *scene) {
		id := s.add(ball, vec{}, dynamic, weightless, moving(vec{60, 0, 0}))
		for range 10 {
			s.step(1)
			s.wantIDs(s.OverlapSphere(s.positions[id].Add(vec{0.45, 0, 0}), 0.01, solids), id)
		}
	}},
	{"tiny beside huge and far away", func(s *scene) {
		floor := s.add(box(20000, 2, 20000), vec{0, -1, 0})
		grain := s.add(sphere(0.01), vec{4000, 0.01, 0})
		s.beforeAndAfterStep(func() {
			s.wantHit(grain, 0.98, vec{4000, 0.02, 0}, up)(s.Raycast(vec{4000, 1, 0}, down, 5, solids))
			for _, halfHeight := range []float64{0, 1} {
				slant := vec{0.6, -0.8, 0}
				s.wantHit(floor, 5, vec{13, 0, 7}, up)(s.Sweep(vec{10, 4.5 + halfHeight, 7}, 0.5, halfHeight, slant, 100, solids))
			}
			s.wantHit(floor, 1, vec{4000.125, 0, 0}, up)(s.Raycast(vec{4000.125, 1, 0}, down, 5, solids))
		})
	}},
}
