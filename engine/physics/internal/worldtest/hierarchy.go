package worldtest

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/physics"
)

var hierarchyChecks = []check{
	{"a body stands on the colliders below it, and hears of the floor once", func(w *world) {
		floor, table := w.floor(), w.add("table", nil, vec{0, 3, 0}, nil, dynamic)
		legs := w.add("legs", table, vec{0, -1, 0}, nil, nil)
		first, second := w.add("first", legs, vec{-1, 0, 0}, solid, nil), w.add("second", legs, vec{1, 0, 0}, solid, nil)
		w.listen(floor, table, first)
		w.steps(120)
		w.wantAt(table, vec{0, 1.5, 0})
		w.wantHeard("table+floor floor+first first+floor floor+second")
		first.DestroyNow()
		w.steps(30)
		w.wantHeard("first-floor floor-first")
		w.must(table.SetScale(vec{1, 1.2, 1}))
		w.steps(120)
		w.wantAt(table, vec{0, 1.8, 0})
		w.heard = nil
		w.must(second.SetActive(false))
		w.steps(60)
		w.wantHeard("table-floor floor-second")
		w.want(table.Position().Y() < -1, "with no collider, it is at %v", table.Position())
	}},
	{"a collider follows changes to the bodies above it", func(w *world) {
		w.floor()
		outer := w.add("outer", nil, vec{0, 5, 0}, nil, nil)
		inner := w.add("inner", outer, vec{0, -1, 0}, solid, nil)
		tip := w.add("tip", inner, vec{0, -1, 0}, solid, nil)
		w.steps(2)
		w.must(outer.SetComponent("body", dynamic))
		w.steps(120)
		w.wantAt(outer, vec{0, 2.5, 0})
		w.must(tip.SetParent(nil))
		w.must(tip.SetPosition(vec{9, 3, 0}))
		w.steps(120)
		w.wantAt(outer, vec{0, 1.5, 0})
		w.wantAt(tip, vec{9, 3, 0})
		w.must(tip.SetParent(inner))
		w.must(tip.SetPosition(vec{0, -1, 0}))
		w.must(outer.RemoveComponent("body"))
		w.must(outer.SetPosition(vec{0, 9, 0}))
		w.must(inner.SetComponent("body", dynamic))
		w.steps(150)
		w.load(w.save())
		w.steps(30)
		w.wantAt(w.Find("inner"), vec{0, 1.5, 0})
		w.wantAt(w.Find("outer"), vec{0, 9, 0})
	}},
	{"a character carries its shield, which a query of its own passes", func(w *world) {
		w.floor()
		w.add("wall", nil, vec{6, 1, 0}, solid, nil)
		hero := w.add("hero", nil, vec{0, 1, 0}, capsule, kinematic)
		w.add("shield", hero, vec{0.7, 0, 0}, solid, nil)
		for range 100 {
			w.walk(hero, vec{0.05, -0.01, 0})
			w.Step()
		}
		w.wantAt(hero, vec{4.3, 1, 0})
		w.wantHit(vec{0, 1, 0}, vec{1, 0, 0}, "wall 5.50", hero)
		w.wantHit(vec{5.2, 5, 0}, vec{0, -1, 0}, "shield 3.50")
	}},
	{"a sensor keeps its news to itself, unless it is all that the body has", func(w *world) {
		w.add("coin", nil, vec{3, 0, 0}, solid, nil)
		guard := w.add("guard", nil, vec{}, solid, kinematic)
		w.listen(guard, w.add("sight", guard, vec{}, fields{"trigger": true, "size": vec{9, 9, 9}}, nil))
		w.steps(2)
		w.wantHeard("sight+coin")
		w.must(guard.RemoveComponent("collider"))
		w.steps(2)
		w.wantHeard("guard+coin")
	}},
	{"a turned child stretches along its parent's axis", func(w *world) {
		for _, body := range []fields{nil, kinematic} {
			parent := w.add("parent", nil, vec{}, nil, body)
			child := w.add("child", parent, vec{}, solid, nil)
			w.must(parent.SetScale(vec{4, 1, 1}))
			w.must(child.SetRotation(mgl64.QuatRotate(math.Pi/2, vec{0, 1, 0})))
			w.wantHit(vec{-9, 0, 0}, vec{1, 0, 0}, "child 7.00")
			w.wantHit(vec{0, 0, -9}, vec{0, 0, 1}, "child 8.50")
			grandchild := w.add("grandchild", child, vec{0, 0, 1}, nil, nil)
			w.wantAt(grandchild, vec{4, 0, 0})

			// A mirror makes a ramp that rose to the right rise to the left.
			w.must(parent.SetScale(vec{-4, 4, 4}))
			w.must(child.SetRotation(mgl64.QuatRotate(math.Pi/6, vec{0, 0, 1})))
			w.must(grandchild.SetPosition(vec{1, 0, 0}))
			w.wantAt(grandchild, vec{-2 * math.Sqrt(3), 2, 0})
			w.wantHit(vec{-0.5, 9, 0}, vec{0, -1, 0}, "child 6.40")
			parent.DestroyNow()
		}
	}},
	{"a joint comes back with either end, and holds a part's body", func(w *world) {
		if _, ok := w.sampleBackend().(physics.Joints); !ok {
			w.t.Skip("the back end has no joints")
		}
		cart := w.add("cart", nil, vec{}, nil, kinematic)
		hook, lamp := w.add("hook", cart, vec{0, 3, 0}, solid, nil), w.add("lamp", nil, vec{2, 3, 0}, solid, dynamic)
		w.must(lamp.SetComponent("joint", fields{"other": hook}))
		w.steps(30)
		w.wantAt(lamp, vec{2, 3, 0})
		w.must(hook.SetActive(false))
		w.steps(30)
		w.want(lamp.Position().Y() < 2, "with the hook gone, the lamp is at %v", lamp.Position())
		w.must(hook.SetActive(true))
		held := lamp.Position()
		w.steps(30)
		w.wantAt(lamp, held)
	}},
	{"a back end with only the required calls still plays, and says what it lacks", func(w *world) {
		full := w.newBackend
		w.newBackend = func() physics.Backend { return struct{ physics.Backend }{full()} }
		w.floor()
		crate := w.add("crate", nil, vec{0, 2, 0}, solid, dynamic)
		w.add("label", crate, vec{0, 3, 0}, solid, nil)
		hero := w.add("hero", nil, vec{9, 1.5, 0}, capsule, kinematic)
		w.add("lift", nil, vec{9, 0, 0}, solid, carrier)
		w.listen(crate)
		w.steps(90)
		w.want(w.walk(hero, vec{0, -0.1, 0}), "the character is not grounded")
		w.wantAt(crate, vec{0, 0.5, 0})
		w.wantHeard("crate+floor")
		w.wantReports(`"label" is scenery`, "body.carries does nothing")
	}},
}

// sampleBackend gives a closed back end, to ask what it implements.
func (w *world) sampleBackend() physics.Backend {
	backend := w.newBackend()
	w.must(backend.Close())
	return backend
}
