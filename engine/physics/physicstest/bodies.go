package physicstest

import (
	"math/rand/v2"
	"slices"

	"github.com/filbert/filbert/engine/physics"
)

// stack piles cubes on a floor, with small gaps, and lets them come to rest.
func (s *scene) stack(count int) (floor physics.ID, cubes []physics.ID) {
	floor = s.floor()
	for i := range count {
		cubes = append(cubes, s.add(cube, vec{0, 0.55 + 1.05*float64(i), 0}, dynamic))
	}
	s.step(400)
	s.want(len(s.last.Moved) == 0, "the stack still moves: %v", s.last.Moved)
	return floor, cubes
}

// rain drops seeded bodies into a pen and gives all that the steps reported.
func (s *scene) rain() (moved []physics.Motion, touches []physics.Touch) {
	s.floor()
	for _, side := range []float64{-2.5, 2.5} {
		s.add(box(1, 60, 6), vec{side, 0, 0})
		s.add(box(6, 60, 1), vec{0, 0, side})
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 24 {
		position := vec{2*random.Float64() - 1, 1 + float64(i), 2*random.Float64() - 1}
		s.add([]physics.Shape{cube, ball, pill}[i%3], position, dynamic, rolled(90*random.Float64()), bouncy(0.3))
	}
	for range 200 {
		s.step(1)
		moved, touches = append(moved, s.last.Moved...), append(touches, s.last.Touches...)
	}
	return moved, touches
}

var bodyChecks = []check{
	{"gravity moves only dynamic bodies", func(s *scene) {
		s.add(cube, vec{-3, 0, 0})
		s.add(cube, vec{-6, 0.1, 0}, kinematic, rolled(10))
		s.add(cube, vec{-9, 0.1, 0}, dynamic, weightless)
		plain := s.add(ball, vec{}, dynamic)
		light := s.add(physics.Shape{Kind: physics.NoShape}, vec{-3, 1, 0}, dynamic, func(b *physics.Body) { b.GravityScale = 0.5 })
		s.step(60)
		s.want(len(s.last.Moved) == 2, "got %v, want two motions", s.last.Moved)
		s.wantVec("velocity", s.velocity(plain), vec{0, -9.81, 0}, loose)
		s.wantVec("position", s.positions[plain], vec{0, -4.905, 0}, 0.1)
		s.wantVec("position", s.positions[light], vec{-3, 1 - 4.905/2, 0}, 0.1)
	}},
	{"velocity", func(s *scene) {
		s.add(box(1, 3, 3), vec{1.2, 0, 0})
		platform := s.add(cube, vec{}, kinematic, moving(vec{3, 0, 0}))
		drifter := s.add(ball, vec{0, 9, 0}, dynamic, weightless)
		s.SetVelocity(drifter, vec{0, 0, 2}, vec{})
		s.step(60)
		s.wantAt(platform, vec{3, 0, 0})
		s.wantAt(drifter, vec{0, 9, 2})
		s.SetVelocity(platform, vec{0.02, 0, 0}, vec{})
		s.step(600)
		s.wantAt(platform, vec{3.2, 0, 0})
		s.Move(drifter, at(vec{0, 20, 0}))
		s.step(30)
		s.wantAt(drifter, vec{0, 20, 1})
	}},
	{"an impulse acts at once, by mass", func(s *scene) {
		for _, shape := range []physics.Shape{cube, pill, {Kind: physics.NoShape}} {
			id := s.add(shape, vec{}, dynamic, weighing(4))
			s.Push(id, vec{8, 0, 0}, vec{})
			s.wantVec("velocity", s.velocity(id), vec{2, 0, 0}, exact)
		}
		for _, kind := range []option{weightless, kinematic} {
			id := s.add(cube, vec{}, kind)
			s.Push(id, vec{8, 0, 0}, vec{})
			s.wantVec("velocity", s.velocity(id), vec{}, 0)
		}
	}},
	{"damping", func(s *scene) {
		id := s.add(ball, vec{}, dynamic, weightless, moving(vec{10, 0, 0}), func(b *physics.Body) { b.Damping = 1 })
		s.step(60)
		s.wantNumber("speed", s.velocity(id).X(), 3.68, 0.1)
	}},
	{"a pair uses the larger bounce", func(s *scene) {
		s.floor()
		lively, dead := s.add(ball, vec{0, 4.5, 0}, dynamic, bouncy(0.5)), s.add(ball, vec{3, 4.5, 0}, dynamic)
		s.step(60)
		peak := 0.0
		for range 60 {
			s.step(1)
			peak = max(peak, s.positions[lively].Y())
		}
		s.wantNumber("peak", peak, 1.5, 0.2)
		s.wantAt(dead, vec{3, 0.5, 0})
		s.step(400)
		s.wantAt(lively, vec{0, 0.5, 0})
	}},
	{"a pair uses the mean friction", func(s *scene) {
		s.floor(slippery)
		rough := s.add(cube, vec{0, 0.5, 0}, dynamic, moving(vec{4, 0, 0}), func(b *physics.Body) { b.Friction = 1 })
		smooth := s.add(cube, vec{0, 0.5, 3}, dynamic, moving(vec{4, 0, 0}), slippery)
		s.step(120)
		s.wantNumber("distance", s.positions[rough].X(), 16/9.81, 0.1)
		s.wantAt(smooth, vec{8, 0.5, 3})
	}},
	{"friction holds on a slope", func(s *scene) {
		s.ramp(20)
		held := s.add(cube, vec{0, 0.54, 0}, dynamic, rolled(20))
		sliding := s.add(cube, vec{0, 0.54, 3}, dynamic, rolled(20), slippery)
		s.step(180)
		s.wantAt(held, vec{0, 0.53, 0})
		s.want(s.positions[sliding].X() < -3, "the slippery box is at %v", s.positions[sliding])
	}},
	{"collisions keep momentum", func(s *scene) {
		heavy := s.add(ball, vec{}, dynamic, weightless, weighing(3), moving(vec{4, 0, 0}))
		light := s.add(ball, vec{2, 0, 0}, dynamic, weightless)
		cue := s.add(ball, vec{0, 5, 0}, dynamic, weightless, bouncy(1), moving(vec{4, 0, 0}))
		target := s.add(ball, vec{2.01, 5, 0}, dynamic, weightless)
		s.step(60)
		for id, speed := range map[physics.ID]float64{heavy: 3, light: 3, cue: 0, target: 4} {
			s.wantVec("velocity", s.velocity(id), vec{speed, 0, 0}, 0.2)
		}
	}},
	{"a stack comes to rest", func(s *scene) {
		_, cubes := s.stack(10)
		for i, id := range cubes {
			s.wantVec("position", s.positions[id], vec{0, 0.5 + float64(i), 0}, 0.1)
		}
		s.want(len(s.last.Touches) == 10, "got %v, want 10 touches", s.last.Touches)
	}},
	{"heavy rests on light", func(s *scene) {
		s.floor()
		s.add(cube, vec{0, 0.5, 0}, dynamic)
		heavy := s.add(cube, vec{0, 2, 0}, dynamic, weighing(10))
		s.step(400)
		s.wantVec("position", s.positions[heavy], vec{0, 1.5, 0}, 0.1)
		s.want(len(s.last.Moved) == 0, "it still moves: %v", s.last.Moved)
	}},
	{"sleepers fall when their support goes", func(s *scene) {
		for name, withdraw := range map[string]func(*scene, physics.ID){
			"removed":        func(s *scene, id physics.ID) { s.Remove(id) },
			"moved far":      func(s *scene, id physics.ID) { s.Move(id, at(vec{0, -90, 0})) },
			"moved a little": func(s *scene, id physics.ID) { s.Move(id, at(vec{0, -0.65, 0})) },
			"made a trigger": func(s *scene, id physics.ID) { s.put(id, box(100, 1, 100), vec{0, -0.5, 0}, trigger) },
			"given a mask":   func(s *scene, id physics.ID) { s.put(id, box(100, 1, 100), vec{0, -0.5, 0}, layered(1, 2)) },
		} {
			s := newScene(s.t, s.newBackend)
			floor, cubes := s.stack(3)
			withdraw(s, floor)
			s.step(30)
			s.want(s.positions[cubes[2]].Y() < 2.4, "with the floor %s, the top is at %v", name, s.positions[cubes[2]])
		}
	}},
	{"sleepers wake", func(s *scene) {
		_, cubes := s.stack(2)
		s.Remove(cubes[0])
		s.step(300)
		id := cubes[1]
		s.wantAt(id, vec{0, 0.5, 0})
		for name, rouse := range map[string]func(){
			"Push":        func() { s.Push(id, vec{0, 5, 0}, vec{}) },
			"SetVelocity": func() { s.SetVelocity(id, vec{0, 5, 0}, vec{}) },
			"Move":        func() { s.Move(id, at(vec{0, 3, 0})) },
			"SetGravity":  func() { s.SetGravity(vec{0, 20, 0}) },
		} {
			rouse()
			s.step(15)
			s.want(len(s.last.Moved) == 1 && s.positions[id].Y() > 1, "after %s it is at %v", name, s.positions[id])
			s.SetGravity(vec{0, -9.81, 0})
			s.step(400)
		}
		s.add(ball, vec{-2, 0.6, 0}, dynamic, weightless, weighing(5), moving(vec{8, 0, 0}))
		s.step(30)
		s.want(s.positions[id].X() > 1, "after a blow it is at %v", s.positions[id])
	}},
	{"a kinematic body pushes by velocity", func(s *scene) {
		_, cubes := s.stack(1)
		pusher := s.add(cube, vec{-2, 0.55, 0}, kinematic, moving(right))
		s.step(180)
		s.wantAt(pusher, vec{1, 0.55, 0})
		s.wantAt(cubes[0], vec{2, 0.5, 0})
	}},
	{"a kinematic body pushes by being moved", func(s *scene) {
		_, cubes := s.stack(1)
		pusher := s.add(cube, vec{-2, 0.55, 0}, kinematic)
		for i := range 181 {
			s.Move(pusher, at(vec{-2 + float64(i)*dt, 0.55, 0}))
			s.step(1)
		}
		s.wantVec("position", s.positions[cubes[0]], vec{2, 0.5, 0}, 0.2)
	}},
	{"a platform carries its load", func(s *scene) {
		platform, load := s.floor(kinematic), s.add(cube, vec{0, 0.5, 0}, dynamic)
		s.step(300)
		for _, velocity := range []vec{{1, 1, 0}, {1, -0.5, 0}} {
			s.SetVelocity(platform, velocity, vec{})
			s.step(120)
			s.wantVec("offset", s.positions[load].Sub(s.positions[platform]), up, 0.15)
		}
	}},
	{"Put changes the type", func(s *scene) {
		s.floor()
		id := s.add(cube, vec{0, 3, 0})
		s.step(5)
		s.put(id, cube, vec{0, 3, 0}, dynamic)
		s.step(120)
		s.wantAt(id, vec{0, 0.5, 0})
		s.put(id, cube, vec{0, 3, 0}, moving(right))
		s.step(30)
		s.wantAt(id, vec{0, 3, 0})
	}},
	{"an overlap is resolved without a launch", func(s *scene) {
		s.floor()
		id := s.add(cube, vec{0, 0.2, 0}, dynamic)
		for range 120 {
			s.step(1)
			s.want(s.positions[id].Y() < 0.7, "it was thrown to %v", s.positions[id])
		}
		s.wantAt(id, vec{0, 0.5, 0})
	}},
	{"a continuous body does not tunnel", func(s *scene) {
		s.add(box(0.05, 50, 50), vec{10, 0, 0})
		for i, shape := range []physics.Shape{sphere(0.1), box(0.2, 0.2, 0.2), pill} {
			id := s.add(shape, vec{0, 0, 3 * float64(i)}, dynamic, continuous, weightless, moving(vec{350, 0, 0}))
			s.step(10)
			s.want(s.positions[id].X() > 5 && s.positions[id].X() < 10, "it got to %v", s.positions[id])
		}
	}},
	{"the same calls give the same results", func(s *scene) {
		moved, touches := s.rain()
		movedAgain, touchesAgain := newScene(s.t, s.newBackend).rain()
		s.want(len(touches) > 0 && slices.Equal(moved, movedAgain) && slices.Equal(touches, touchesAgain), "two runs differ")
		for _, motion := range moved {
			p := motion.Pose.Position
			s.want(p.Y() > 0 && max(p.X(), -p.X(), p.Z(), -p.Z()) < 2, "body %d left the pen, to %v", motion.ID, p)
		}
	}},
}
