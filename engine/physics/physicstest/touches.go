package physicstest

import (
	"slices"

	"github.com/filbert/filbert/engine/physics"
)

var touchChecks = []check{
	{"walking through a trigger enters and leaves once", func(s *scene) {
		zone, hero := s.add(box(2, 2, 2), vec{5, 0, 0}, trigger), s.add(ball, vec{}, kinematic)
		for x := 0.05; x < 10; x += 0.1 {
			s.Move(hero, at(vec{x, 0, 0}))
			s.step(1)
			inside := x > 3.5 && x < 6.5
			s.want(s.wantTouching(zone, hero, inside).Trigger == inside, "the touch is not marked as a trigger")
		}
	}},
	{"every pair with a body that is not static", func(s *scene) {
		kinds := []option{weightless, kinematic, dynamic}
		for _, form := range []option{weightless, trigger} {
			for i, first := range kinds {
				for j, second := range kinds {
					a := s.add(cube, vec{}, first, form, weightless)
					b := s.add(ball, vec{0.999, 0, 0}, second, weightless)
					s.step(1)
					s.wantTouching(a, b, i+j > 0)
					s.Remove(a)
					s.Remove(b)
				}
			}
		}
	}},
	{"two triggers", func(s *scene) {
		a, b := s.add(cube, vec{}, trigger), s.add(ball, vec{0.5, 0, 0}, trigger, kinematic)
		s.step(1)
		s.wantTouching(a, b, true)
	}},
	{"the normal points from B to A", func(s *scene) {
		before, floor := s.add(ball, vec{2, 0.6, 0}, dynamic), s.floor()
		after := s.add(cube, vec{-3, 0.6, 0}, dynamic)
		s.step(60)
		touch := s.wantTouching(before, floor, true)
		s.want(!touch.Trigger, "a solid touch is marked as a trigger")
		s.wantVec("normal", touch.Normal, up, loose)
		s.wantVec("point", touch.Point, vec{2, 0, 0}, loose)
		touch = s.wantTouching(floor, after, true)
		s.wantVec("normal", touch.Normal, down, loose)
		s.wantVec("point", touch.Point, vec{-3, 0, 0}, 0.75)
	}},
	{"resting never flickers", func(s *scene) {
		below := s.floor()
		var pairs [][2]physics.ID
		for i, shape := range []physics.Shape{cube, cube, pill} {
			id := s.add(shape, vec{0, 0.6 + 1.5*float64(i), 0}, dynamic)
			pairs, below = append(pairs, [2]physics.ID{below, id}), id
		}
		s.step(60)
		for range 300 {
			s.step(1)
			for _, pair := range pairs {
				s.wantTouching(pair[0], pair[1], true)
			}
		}
	}},
	{"a bounce is a touch", func(s *scene) {
		floor, id := s.floor(), s.add(ball, vec{0, 3, 0}, dynamic, bouncy(0.9))
		touched := false
		for range 70 {
			s.step(1)
			_, now := s.touch(floor, id)
			touched = touched || now
		}
		s.want(touched, "the ball bounced without touching")
		s.wantTouching(floor, id, false)
	}},
	{"layers must agree both ways", func(s *scene) {
		floor := s.floor(layered(1, 2|4))
		met := s.add(ball, vec{0, 0.5, 0}, dynamic, layered(2, 1))
		blind := s.add(ball, vec{2, 0.5, 0}, dynamic, layered(4, 2))
		unseen := s.add(ball, vec{4, 0.5, 0}, dynamic, layered(8, 1))
		s.step(10)
		s.wantTouching(floor, met, true)
		s.wantTouching(floor, blind, false)
		s.wantTouching(floor, unseen, false)
		s.step(50)
		s.wantAt(met, vec{0, 0.5, 0})
		s.want(s.positions[blind].Y() < -2 && s.positions[unseen].Y() < -2, "the floor held a body of another layer")
	}},
	{"a trigger blocks nothing", func(s *scene) {
		s.floor(trigger)
		id := s.add(ball, vec{0, 1, 0}, dynamic)
		s.step(60)
		s.want(s.positions[id].Y() < -3, "the ball is at %v", s.positions[id])
	}},
	{"a trigger notices a sleeping body", func(s *scene) {
		s.floor()
		id := s.add(cube, vec{0, 0.5, 0}, dynamic)
		s.step(300)
		zone := s.add(ball, vec{0, 1, 0}, trigger)
		s.step(1)
		s.wantTouching(id, zone, true)
		s.Move(zone, at(vec{0, 9, 0}))
		s.step(1)
		s.wantTouching(id, zone, false)
	}},
	{"changes keep or end a touch", func(s *scene) {
		a, b := s.add(cube, vec{}), s.add(ball, vec{0.9, 0, 0}, kinematic)
		s.step(1)
		earlier, copied := s.last.Touches, slices.Clone(s.last.Touches)
		s.put(a, box(1, 2, 1), vec{}, trigger)
		s.want(slices.Equal(earlier, copied), "Put changed the last step's result")
		s.step(1)
		s.want(s.wantTouching(a, b, true).Trigger, "the touch did not become a trigger")
		s.put(a, cube, vec{}, layered(1, 0))
		s.step(1)
		s.wantTouching(a, b, false)
		s.put(a, cube, vec{})
		s.step(1)
		s.Remove(b)
		s.put(b, ball, vec{0.9, 0, 0}, kinematic)
		s.step(1)
		s.wantTouching(a, b, true)
		s.Remove(a)
		s.step(1)
		s.wantTouching(a, b, false)
	}},
}
