package physicstest

import "github.com/filbert/filbert/engine/physics"

var bare = physics.Shape{Kind: physics.NoShape}

// addPart takes the options that concern a collider.
func (s *scene) addPart(body physics.ID, shape physics.Shape, offset vec, options ...option) physics.ID {
	id := physics.ID(len(s.positions) + 1)
	s.putPart(id, body, shape, offset, options...)
	return id
}

func (s *scene) putPart(id, body physics.ID, shape physics.Shape, offset vec, options ...option) {
	s.positions[id] = offset
	like := describe(shape, offset, options...)
	optional[physics.Parts](s).PutPart(id, physics.Part{
		Body: body, Shape: shape, Pose: like.Pose, Trigger: like.Trigger, Layer: like.Layer, Mask: like.Mask,
	})
}

var partChecks = []check{
	{"a body stands on its parts, which do not meet each other", func(s *scene) {
		floor, table := s.floor(), s.add(box(4, 1, 1), vec{0, 4, 0}, dynamic)
		first, second := s.addPart(table, box(1, 2, 1), vec{-1, -1, 0}), s.addPart(table, box(1, 2, 1), vec{1, -1, 0})
		aura := s.addPart(table, sphere(3), vec{}, trigger)
		s.step(400)
		s.wantAt(table, vec{0, 2, 0})
		s.want(len(s.last.Touches) == 3 && len(s.last.Moved) == 0, "got %+v, want three touches and no motion", s.last)
		s.wantVec("normal", s.wantTouching(floor, first, true).Normal, down, loose)
		s.wantVec("point", s.wantTouching(floor, second, true).Point, vec{1, 0, 0}, 0.75)
		s.want(s.wantTouching(floor, aura, true).Trigger, "the touch is not marked as a trigger")
		s.Remove(first)
		s.Remove(second)
		s.step(120)
		s.wantAt(table, vec{0, 0.5, 0})
	}},
	{"queries find a part wherever its body goes", func(s *scene) {
		body := s.add(bare, vec{}, kinematic, rolled(90))
		part := s.addPart(body, box(2, 1, 1), vec{0, -5, 0}, rolled(90))
		s.wantHit(part, 4, vec{4, 0, 0}, left)(s.Raycast(vec{}, right, 99, solids))
		s.wantMiss(s.Raycast(vec{}, right, 99, physics.Filter{Layers: 1, Exclude: []physics.ID{part}}))
		s.step(1)
		s.Move(body, at(vec{9, 5, 0}))
		s.wantHit(part, 8.5, vec{8.5, 0, 0}, left)(s.Raycast(vec{}, right, 99, solids))
		s.SetVelocity(body, vec{6, 0, 0}, vec{})
		s.step(30)
		s.wantHit(part, 11.5, vec{11.5, 0, 0}, left)(s.Raycast(vec{}, right, 99, solids))
		s.putPart(part, body, box(2, 1, 1), vec{-5, -5, 0})
		s.wantHit(part, 6, vec{6, 0, 0}, left)(s.Raycast(vec{}, right, 99, solids))
		s.Remove(part)
		s.wantMiss(s.Raycast(vec{}, right, 99, solids))
	}},
	{"parts share the body's mass, bounce and type", func(s *scene) {
		s.floor()
		body := s.add(bare, vec{0, 4.5, 0})
		s.addPart(body, ball, vec{-1, 0, 0})
		s.addPart(body, ball, vec{1, 0, 0})
		s.step(5)
		s.put(body, bare, vec{0, 4.5, 0}, dynamic, weighing(4), bouncy(0.5))
		s.Push(body, vec{0, 0, 8}, vec{})
		s.wantVec("velocity", s.velocity(body), vec{0, 0, 2}, exact)
		s.step(75)
		s.wantNumber("height", s.positions[body].Y(), 1.45, 0.25)
	}},
	{"a blow to a part moves the body", func(s *scene) {
		body := s.add(bare, vec{}, dynamic, weightless)
		s.addPart(body, ball, vec{0, 5, 0})
		s.step(300)
		s.add(ball, vec{-2, 5, 0}, dynamic, weightless, moving(vec{4, 0, 0}))
		s.step(60)
		s.wantVec("velocity", s.velocity(body), vec{2, 0, 0}, 0.2)
	}},
	{"moving a part lifts its body and wakes what lay on it", func(s *scene) {
		s.floor()
		body, shelf := s.add(bare, vec{0, 0.5, 0}, dynamic), s.add(bare, vec{5, 0, 0}, kinematic)
		foot, board := s.addPart(body, cube, vec{}), s.addPart(shelf, cube, vec{0, 3, 0})
		load := s.add(cube, vec{5, 4, 0}, dynamic)
		s.step(300)
		s.wantAt(load, vec{5, 4, 0})
		s.putPart(foot, body, cube, vec{0, -0.3, 0})
		s.putPart(board, shelf, cube, vec{0, 3, 5})
		s.step(120)
		s.wantAt(body, vec{0, 0.8, 0})
		s.wantAt(load, vec{5, 0.5, 0})
	}},
	{"a part has its own layers", func(s *scene) {
		s.floor()
		body := s.add(cube, vec{0, 3, 0}, dynamic)
		part := s.addPart(body, cube, vec{0, -2, 0}, layered(2, 0))
		s.step(120)
		s.wantAt(body, vec{0, 0.5, 0})
		s.wantIDs(s.OverlapSphere(vec{}, 9, physics.Filter{Layers: 2}), part)
	}},
	{"a part of a continuous body crosses a trigger", func(s *scene) {
		zone, shot := s.add(sheet, vec{7, 9, 0}, trigger), s.add(bare, vec{}, dynamic, continuous, weightless, moving(vec{300, 0, 0}))
		s.wantHistory(zone, s.addPart(shot, bullet, vec{0, 9, 0}), "+-")
	}},
	{"a character is not in its own way, and its shield stops at a wall", func(s *scene) {
		s.floor()
		s.add(box(1, 9, 9), vec{6, 0, 0})
		w := &walker{scene: s, id: s.add(pill, vec{0, 1, 0}, kinematic), height: 1}
		s.addPart(w.id, box(1, 1, 1), vec{0.7, 0, 0})
		s.addPart(w.id, sphere(3), vec{}, trigger)
		w.move(20, stride)
		w.wantFeet(vec{1, 0, 0}, true)
		w.move(100, stride)
		w.wantFeet(vec{4.3, 0, 0}, true)
	}},
	{"a character that is all parts takes stairs", func(s *scene) {
		w := &walker{scene: s, id: s.add(bare, vec{}, kinematic)}
		s.addPart(w.id, pill, vec{0, 1, 0})
		bottom := w.stairs(0.5, 0.25, 4)
		w.want(w.staysGrounded(4, stride), "it left the stairs")
		w.wantFeet(vec{4, bottom, 0}, true)
		w.move(120, vec{-0.05, -0.02, 0})
		w.want(w.feet.X() < 0 && w.feet.Y() > -loose && w.grounded, "the feet got to %v", w.feet)
	}},
}
