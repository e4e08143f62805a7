package physicstest

import "github.com/filbert/filbert/engine/physics"

func tumbling(b *physics.Body) { b.Type = physics.Dynamic }

// drive moves a kinematic body by setting its position before each step.
func (s *scene) drive(id physics.ID, velocity vec, steps int) {
	for range steps {
		s.positions[id] = s.positions[id].Add(velocity.Mul(dt))
		s.Move(id, at(s.positions[id]))
		s.step(1)
	}
}

var pushChecks = []check{
	{"a body that is moved pushes a row of crates over seams, at any pace", func(s *scene) {
		for _, speed := range []float64{0.5, 5, 20} {
			s := newScene(s.t, s.newBackend)
			s.tiles()
			hero := s.add(pill, vec{0, 1.01, 0}, kinematic)
			first, second := s.add(cube, vec{2, 0.5, 0}, tumbling), s.add(cube, vec{3.5, 0.5, 0}, tumbling)
			s.step(120)
			s.drive(hero, vec{speed, 0, 0}, int(5*60/speed))
			s.step(30)
			s.wantVec("the first crate", s.positions[first], vec{6, 0.5, 0}, 0.1)
			s.wantVec("the second crate", s.positions[second], vec{7, 0.5, 0}, 0.1)
		}
	}},
	{"a body that is moved lifts a stack, and does not throw it", func(s *scene) {
		lift := s.add(box(8, 1, 8), vec{0, -0.5, 0}, kinematic)
		lower, upper := s.add(cube, vec{0, 0.5, 0}, tumbling), s.add(cube, vec{0, 1.5, 0}, tumbling)
		s.step(120)
		s.drive(lift, vec{0, 3, 0}, 360)
		s.wantTouching(lift, lower, true)
		s.step(10)
		s.wantAt(lower, vec{0, 18.5, 0})
		s.wantAt(upper, vec{0, 19.5, 0})
		s.step(120)
		s.drive(lift, vec{0, -1, 0}, 120)
		s.step(30)
		s.wantVec("after going down", s.positions[lower], vec{0, 16.5, 0}, 0.1)
	}},
	{"a crate is not pushed through a wall", func(s *scene) {
		s.floor()
		s.add(box(0.1, 9, 9), vec{3.05, 0, 0})
		ram, crate := s.add(cube, vec{0, 0.51, 0}, kinematic), s.add(cube, vec{1.5, 0.5, 0}, dynamic)
		s.drive(ram, vec{3, 0, 0}, 36)
		s.want(s.positions[crate].X() > 2.4 && s.positions[crate].X() < 2.7, "the crate is at %v", s.positions[crate])
	}},
	{"a trigger, or a body on an ignored layer, pushes nothing", func(s *scene) {
		for _, kind := range []option{trigger, layered(1, 2)} {
			s := newScene(s.t, s.newBackend)
			ghost, crate := s.add(cube, vec{}, kinematic, kind), s.add(cube, vec{2, 0, 0}, dynamic, weightless)
			s.drive(ghost, vec{4, 0, 0}, 60)
			s.wantAt(crate, vec{2, 0, 0})
		}
	}},
	{"a bullet keeps its speed, and stops at a thin wall", func(s *scene) {
		s.add(box(0.1, 9, 9), vec{1100, 0, 0})
		bullet := s.add(sphere(0.05), vec{}, dynamic, weightless, continuous, moving(vec{1000, 0, 0}))
		s.step(60)
		s.wantAt(bullet, vec{1000, 0, 0})
		s.step(20)
		s.want(s.positions[bullet].X() < 1100, "the bullet is at %v", s.positions[bullet])
	}},
}
