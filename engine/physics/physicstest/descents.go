package physicstest

// stairs adds steps that go down towards +X from the origin, and a floor after them. It gives the floor's height.
func (w *walker) stairs(run, rise float64, count int) float64 {
	for i := range count {
		w.add(box(20, 1, 9), vec{run*float64(i+1) - 10, -0.5 - rise*float64(i), 0})
	}
	bottom := -rise * float64(count)
	w.add(box(100, 1, 9), vec{0, bottom - 0.5, 0})
	return bottom
}

// staysGrounded walks from the origin towards +X.
func (w *walker) staysGrounded(distance float64, delta vec) bool {
	w.teleport(vec{})
	always := true
	for range int(distance / delta.X()) {
		w.move(1, delta)
		always = always && w.grounded
	}
	return always
}

var descents = []walk{
	{"goes down stairs on its feet, at any pace", func(w *walker) {
		bottom := w.stairs(0.5, 0.3, 6)
		for _, delta := range []vec{{0.02, -0.005, 0}, {0.1, -0.005, 0}, {0.1, 0, 0}, {0.3, -0.1, 0}, {0.8, -0.005, 0}} {
			w.want(w.staysGrounded(6, delta), "it left the stairs with moves of %v", delta)
			w.wantNumber("height", w.feet.Y(), bottom, loose)
		}
	}},
	{"falls from a step that is too high", func(w *walker) {
		w.stairs(1, 0.4, 1)
		w.want(!w.staysGrounded(3, vec{0.1, -0.005, 0}), "it was pulled down to %v", w.feet)
	}},
	{"is not pulled down in a jump or a fall", func(w *walker) {
		w.floor()
		w.move(1, vec{0.1, 0.1, 0})
		w.move(5, vec{0.1, -0.005, 0})
		w.wantFeet(vec{0.6, 0.075, 0}, false)
	}},
}
