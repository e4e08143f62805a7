package physicstest

import (
	"math"

	"github.com/filbert/filbert/engine/physics"
)

// walker is a character whose feet start at the origin.
type walker struct {
	*scene
	id       physics.ID
	height   float64 // of its centre above its feet
	feet     vec
	grounded bool
}

var (
	walking = physics.CharacterOptions{StepHeight: 0.3, MaxSlope: math.Pi / 4}
	stride  = vec{0.05, -0.02, 0}
)

func (w *walker) move(count int, delta vec) {
	w.t.Helper()
	for range count {
		result := w.MoveCharacter(w.id, delta, walking)
		w.want(result.Moved, "a kinematic body reports that it was not moved")
		w.feet, w.grounded = result.Position.Sub(vec{0, w.height, 0}), result.Grounded
		w.step(1)
	}
}

func (w *walker) teleport(feet vec) { w.Move(w.id, at(feet.Add(vec{0, w.height, 0}))) }

func (w *walker) wantFeet(want vec, grounded bool) {
	w.t.Helper()
	w.wantVec("feet", w.feet, want, loose)
	w.want(w.grounded == grounded, "grounded at %v: got %v, want %v", w.feet, w.grounded, grounded)
}

func characterChecks() []check {
	checks := []check{{"only a kinematic body moves", func(s *scene) {
		for _, kind := range []option{weightless, dynamic} {
			id := s.add(cube, vec{1, 2, 3}, kind)
			result := s.MoveCharacter(id, right, walking)
			s.want(result == physics.CharacterMove{Position: vec{1, 2, 3}}, "got %+v", result)
		}
	}}}
	return append(checks, inEveryForm(walks)...)
}

type walk struct {
	name string
	run  func(*walker)
}

// inEveryForm tries each walk with a character of each shape.
func inEveryForm(walks []walk) (checks []check) {
	for _, form := range []struct {
		name   string
		shape  physics.Shape
		height float64
	}{{"box", box(1, 2, 1), 1}, {"sphere", ball, 0.5}, {"capsule", pill, 1}} {
		for _, walk := range walks {
			checks = append(checks, check{form.name + "/" + walk.name, func(s *scene) {
				walk.run(&walker{scene: s, id: s.add(form.shape, vec{0, form.height, 0}, kinematic), height: form.height})
			}})
		}
	}
	return checks
}

var walks = []walk{
	{"passes triggers and other layers", func(w *walker) {
		w.add(box(1, 9, 9), vec{2, 0, 0}, trigger)
		w.add(box(1, 9, 9), vec{4, 0, 0}, layered(1, 2))
		w.move(1, vec{8, 1, 0})
		w.wantFeet(vec{8, 1, 0}, false)
		w.wantIDs(w.OverlapSphere(vec{8, 1.5, 0}, 0.1, solids), w.id)
	}},
	{"lands, walks and jumps", func(w *walker) {
		floor := w.floor()
		w.teleport(vec{0, 3, 0})
		w.move(1, vec{0, -10, 0})
		w.wantFeet(vec{}, true)
		w.move(10, vec{0.1, 0, 0})
		w.wantFeet(vec{1, 0, 0}, true)
		w.wantTouching(w.id, floor, true)
		w.move(1, vec{})
		w.wantFeet(vec{1, 0, 0}, true)
		w.move(1, vec{0, 0.2, 0})
		w.wantFeet(vec{1, 0.2, 0}, false)
	}},
	{"slides along a wall into a corner", func(w *walker) {
		w.floor()
		wall := w.add(box(1, 9, 40), vec{2, 0, 0})
		w.add(box(40, 9, 1), vec{0, 0, 6})
		w.move(30, vec{0.1, -0.02, 0.1})
		w.wantFeet(vec{1, 0, 3}, true)
		w.wantTouching(w.id, wall, true)
		w.move(30, vec{0.1, -0.02, 0.1})
		w.wantFeet(vec{1, 0, 5}, true)
	}},
	{"stops at a ceiling", func(w *walker) {
		w.add(box(9, 1, 9), vec{0, 4.5, 0})
		w.move(1, vec{0, 10, 0})
		w.wantFeet(vec{0, 4 - 2*w.height, 0}, false)
	}},
	{"climbs stairs, slowly and fast", func(w *walker) {
		w.floor()
		for i := range 4 {
			w.add(box(20, 0.3, 9), vec{11 + float64(i), 0.15 + 0.3*float64(i), 0})
		}
		for _, pace := range []float64{0.01, 0.1, 0.5} {
			w.teleport(vec{})
			w.move(int(8/pace), vec{pace, -0.1, 0})
			w.wantNumber("height", w.feet.Y(), 1.2, loose)
			w.want(w.feet.X() > 7 && w.grounded, "at pace %v the feet got to %v", pace, w.feet)
		}
	}},
	{"does not climb a high step", func(w *walker) {
		w.floor()
		w.add(box(4, 0.36, 9), vec{4, 0.18, 0})
		for _, pace := range []float64{0.02, 0.4} {
			w.move(100, vec{pace, -0.02, 0})
			w.want(w.feet.X() < 1.6 && w.feet.Y() < loose && w.grounded, "at pace %v the feet got to %v", pace, w.feet)
		}
	}},
	{"does not step into a gap that is too low", func(w *walker) {
		w.floor()
		w.add(box(4, 0.25, 9), vec{4, 0.125, 0})
		w.add(box(4, 1, 9), vec{4, 0.6 + 2*w.height, 0})
		w.move(100, stride)
		w.want(w.feet.X() < 2, "the feet got to %v", w.feet)
	}},
	{"walks up, stands on and walks down a gentle slope", func(w *walker) {
		w.floor()
		w.ramp(30)
		w.teleport(vec{-2, 0, 0})
		w.move(150, stride)
		w.want(w.feet.Y() > 1.8 && w.grounded, "the feet got to %v", w.feet)
		stood := w.feet
		w.move(60, vec{0, -0.2, 0})
		w.wantFeet(stood, true)
		for range 70 {
			w.move(1, vec{-0.1, -0.02, 0})
			w.want(w.grounded, "it left the slope at %v", w.feet)
		}
	}},
	{"neither climbs nor stands on a steep slope", func(w *walker) {
		w.floor()
		w.ramp(55)
		w.teleport(vec{-2, 0, 0})
		w.move(150, stride)
		w.want(w.feet.Y() < loose && w.grounded, "the feet got to %v", w.feet)
		w.teleport(vec{2, 5, 0})
		w.move(1, vec{0, -2.5, 0})
		w.want(!w.grounded, "it stands at %v", w.feet)
		w.move(60, vec{0, -0.2, 0})
		w.want(w.feet.Y() < loose && w.grounded, "it slid only to %v", w.feet)
	}},
	{"crosses seams", func(w *walker) {
		w.tiles()
		for x := range 14 {
			w.add(box(1, 4, 1), vec{float64(x), 2, 1})
		}
		for i := 1.0; i <= 100; i++ {
			w.move(1, vec{0.1, -0.05, 0.05})
			w.wantFeet(vec{0.1 * i, 0, 0}, true)
		}
	}},
	{"walks off a ledge", func(w *walker) {
		w.add(cube, vec{0, -0.5, 0})
		w.move(60, vec{0.05, -0.1, 0})
		w.want(w.feet.Y() < -2 && !w.grounded, "the feet got to %v", w.feet)
	}},
	{"gets out of an overlap", func(w *walker) {
		w.tiles()
		w.teleport(vec{2.5, -0.4, 0})
		w.move(1, vec{})
		w.wantNumber("height", w.feet.Y(), 0, loose)
		w.add(box(1, 9, 9), vec{6, 0, 0})
		w.teleport(vec{5.3, 0, 0})
		w.move(1, stride)
		w.wantFeet(vec{5, 0, 0}, true)
	}},
	{"is stopped by a dynamic body but not pushed by one", func(w *walker) {
		w.floor()
		w.add(box(1, 2, 4), vec{2, 1, 0}, dynamic, weighing(100))
		w.move(40, stride)
		w.wantFeet(vec{1, 0, 0}, true)
		w.add(ball, vec{1, w.height, 0.7}, dynamic)
		w.move(10, vec{0, -0.02, 0})
		w.wantFeet(vec{1, 0, 0}, true)
	}},
	{"never tunnels", func(w *walker) {
		w.add(box(0.01, 50, 50), vec{10, 0, 0})
		w.move(3, vec{1000, 0, 0})
		w.wantFeet(vec{9.495, 0, 0}, false)
	}},
}
