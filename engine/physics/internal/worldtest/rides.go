package worldtest

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
)

var (
	carrier = fields{"type": "kinematic", "carries": true}
	deck    = fields{"size": vec{8, 1, 8}}
	gravity = vec{0, -0.005, 0}
)

// board adds a character that has just landed with its feet at a place.
func (w *world) board(name string, feet vec) *engine.Entity {
	e := w.add(name, nil, feet.Add(vec{0, 1.001, 0}), capsule, kinematic)
	w.want(w.walk(e, gravity), "%s did not land", name)
	return e
}

func (w *world) shift(e *engine.Entity, by vec) { w.must(e.SetPosition(e.Position().Add(by))) }

var rideChecks = []check{
	{"a platform carries, however it is moved and whoever goes first", func(w *world) {
		for _, velocity := range []vec{{2, 0, 0}, {1, 30, 0}, {0, -30, 3}} {
			for _, way := range []string{"before", "after", "by its parent", "by velocity"} {
				w.play("")
				rig := w.add("rig", nil, vec{}, nil, nil)
				lift := w.add("lift", rig, vec{0, -0.5, 0}, deck, carrier)
				hero, idler := w.board("hero", vec{}), w.board("idler", vec{1, 0, 0})
				w.listen(hero)
				w.heard = nil
				w.onUpdate = func(*engine.Entity) {
					if mover := map[string]*engine.Entity{"before": lift, "by its parent": rig}[way]; mover != nil {
						w.shift(mover, velocity.Mul(1.0/60))
					}
					w.want(w.walk(hero, gravity), "moved %s at %v, the lift lost the hero at %v", way, velocity, hero.Position())
					if way == "after" {
						w.shift(lift, velocity.Mul(1.0/60))
					}
				}
				if way == "by velocity" {
					w.must(lift.SetComponent("body", fields{"velocity": velocity}))
				}
				w.steps(60)
				w.wantAt(hero, velocity.Add(vec{0, 1, 0}))
				w.wantAt(idler, velocity.Add(vec{1, 1, 0}))
				w.want(len(w.heard) > 0 && w.heard[0] == "hero+lift" && !slices.Contains(w.heard, "hero-lift"), "moved %s at %v, heard %v", way, velocity, w.heard)
			}
		}
	}},
	{"a turntable carries on its parts, and on a ship", func(w *world) {
		ship := w.add("ship", nil, vec{0, -1.5, 0}, deck, carrier)
		table := w.add("table", nil, vec{0, -0.5, 0}, nil, carrier)
		w.add("top", table, vec{}, deck, nil)
		w.walk(table, gravity)
		hero := w.board("hero", vec{3, 0, 0})
		for i := range 60 {
			w.must(table.SetRotation(mgl64.QuatRotate(float64(i+1)*math.Pi/120, vec{0, 1, 0})))
			w.shift(ship, vec{0.1, 0.1, 0})
			w.Step()
		}
		w.wantAt(hero, vec{6, 7, -3})
	}},
	{"a rider goes on across a saved game", func(w *world) {
		w.add("lift", nil, vec{0, -0.5, 0}, deck, carrier)
		w.board("hero", vec{})
		w.load(w.save())
		w.shift(w.Find("lift"), vec{1, -1, 0})
		w.Step()
		w.wantAt(w.Find("hero"), vec{1, 0, 0})
	}},
	{"a platform leaves behind what does not ride it", func(w *world) {
		lift := w.add("lift", nil, vec{0, -0.5, 0}, deck, carrier)
		jumper, respawned, stayer := w.board("jumper", vec{-2, 0, 0}), w.board("respawned", vec{}), w.board("stayer", vec{2, 0, 0})
		door, child := w.add("door", nil, vec{0, 0.5, 2}, solid, kinematic), w.board("child", vec{0, 0, -2})
		w.must(child.SetParent(lift))
		w.must(child.SetWorldPosition(vec{0, 1, -2}))
		w.steps(2)
		w.walk(jumper, vec{0, 0.2, 0})
		w.must(respawned.SetPosition(vec{50, 1, 0}))
		w.shift(lift, vec{0.5, 0, 0})
		w.Step()
		w.must(lift.SetComponent("body", fields{"carries": false}))
		w.shift(lift, vec{0.5, 0, 0})
		w.Step()
		w.wantAt(jumper, vec{-2, 1.2, 0})
		w.wantAt(respawned, vec{50, 1, 0})
		w.wantAt(door, vec{0, 0.5, 2})
		w.wantAt(child, vec{1, 1, -2})
		w.wantAt(stayer, vec{2.5, 1, 0})
	}},
}
