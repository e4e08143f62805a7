package physicstest

import "github.com/filbert/filbert/engine/physics"

// wantGround takes bodies that were added after the walker.
func (w *walker) wantGround(want ...physics.ID) {
	w.t.Helper()
	var got []physics.ID
	for _, touch := range optional[physics.Platforms](w.scene).Ground(w.id, walking) {
		w.want(touch.A == w.id && !touch.Trigger, "got %+v, want a solid touch of the character", touch)
		w.wantVec("normal", touch.Normal, up, loose)
		got = append(got, touch.B)
	}
	w.wantIDs(got, want...)
}

var rides = []walk{
	{"the ground is what it stands on", func(w *walker) {
		first, second := w.add(cube, vec{-0.5, -0.5, 0}, kinematic), w.add(cube, vec{0.5, -0.5, 0})
		w.add(box(1, 9, 9), vec{1, 0, 0})
		w.add(cube, vec{0, -0.5, 0}, trigger)
		w.wantGround(first, second)
		w.move(1, vec{0, 0.1, 0})
		w.wantGround()
	}},
	{"is carried after its platform has moved, as far as a wall", func(w *walker) {
		platforms := optional[physics.Platforms](w.scene)
		platform := w.add(box(9, 1, 9), vec{0, -0.5, 0}, kinematic)
		w.add(box(1, 9, 9), vec{3, 0, 0})
		var offset vec
		for _, c := range []struct{ delta, feet vec }{{vec{1, 0.4, 0}, vec{1, 0.4, 0}}, {vec{0, -2, 1}, vec{1, -1.6, 1}}, {vec{2, 0, 1}, vec{2, -1.6, 2}}} {
			offset = offset.Add(c.delta)
			w.Move(platform, at(offset.Add(vec{0, -0.5, 0})))
			position := platforms.Carry(w.id, c.delta, []physics.ID{platform}, walking)
			w.wantVec("position", position, c.feet.Add(vec{0, w.height, 0}), exact)
			w.wantIDs(w.OverlapSphere(position, 0.1, solids), w.id)
			w.wantGround(platform)
		}
	}},
}
