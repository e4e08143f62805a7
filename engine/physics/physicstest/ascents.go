package physicstest

var ascents = []walk{
	{"climbs stairs that are narrower than its foot", func(w *walker) {
		w.floor()
		for i := range 5 {
			w.add(box(20, 0.29, 9), vec{11 + 0.25*float64(i), 0.145 + 0.29*float64(i), 0})
		}
		for _, pace := range []float64{0.03, 0.05, 0.1, 0.3} {
			w.teleport(vec{})
			w.move(int(6/pace), vec{pace, -0.005, 0})
			w.want(w.feet.X() > 3 && w.grounded, "at pace %v the feet got to %v", pace, w.feet)
			w.wantNumber("height", w.feet.Y(), 1.45, loose)
		}
	}},
}
