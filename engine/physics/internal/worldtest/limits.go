package worldtest

import (
	"math"
	"strings"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/physics"
)

// watched notes the most touches that a step has had. It passes the other calls through.
type watched struct {
	physics.Backend
	physics.Parts
	most *int
}

func (b watched) Step(dt float64) (physics.StepResult, error) {
	result, err := b.Backend.Step(dt)
	*b.most = max(*b.most, len(result.Touches))
	return result, err
}

func (w *world) watchTouches() *int {
	most, plain := new(int), w.newBackend
	w.newBackend = func() physics.Backend {
		backend := plain()
		return watched{backend, backend.(physics.Parts), most}
	}
	return most
}

var limitChecks = []check{
	{"2,000 bodies at one point do not all touch each other", func(w *world) {
		most := w.watchTouches()
		for _, form := range []string{"plain", "scattered a little", "of many sizes", "made of parts", "moved there"} {
			w.play("")
			*most = 0
			for i := range 2000 {
				switch form {
				case "plain":
					w.add("rock", nil, vec{}, solid, dynamic)
				case "scattered a little":
					w.add("rock", nil, vec{math.Sin(float64(i)), math.Sin(float64(7 * i)), math.Sin(float64(13 * i))}.Mul(0.3).Add(vec{0.5, 0.5, 0.5}), solid, dynamic)
				case "of many sizes":
					w.add("rock", nil, vec{0.3, 0.3, 0.3}, fields{"shape": "sphere", "radius": 0.05 * float64(1+i%40)}, dynamic)
				case "made of parts":
					w.add("shape", w.add("rock", nil, vec{}, nil, dynamic), vec{}, solid, nil)
				default:
					rock := w.add("rock", nil, vec{float64(2 * i), 9, 0}, trigger, kinematic)
					w.hitAlong(vec{}, vec{0, 0, 1})
					w.must(rock.SetPosition(vec{}))
				}
			}
			w.Step()
			w.want(*most > 100 && *most < 12000, "%s: there were %d touches", form, *most)
			w.wantReports("more than 128 bodies overlap")
		}
	}},
	{"bodies that wait keep their place and their speed until there is room", func(w *world) {
		w.floor()
		var crowd []*engine.Entity
		for range 128 {
			crowd = append(crowd, w.add("ghost", nil, vec{0, 3, 0}, trigger, kinematic))
		}
		rock := w.add("rock", nil, vec{0, 3, 0}, solid, fields{"velocity": vec{0, -3, 0}, "lockRotation": true})
		hero := w.add("hero", nil, vec{0, 3, 0}, capsule, kinematic)
		w.steps(2)
		w.must(w.Physics().ApplyImpulse(rock, vec{0, -2, 0}, vec{}))
		w.walk(hero, vec{0, -9, 0})
		w.steps(2)
		w.wantAt(rock, vec{0, 3, 0})
		w.wantAt(hero, vec{0, 3, 0})
		w.wantHit(vec{0, 9, 0}, vec{0, -1, 0}, "rock 5.50", hero)
		w.wantReports(`entity "rock" and any others wait`)
		w.must(hero.SetPosition(vec{9, 3, 0}))
		w.want(w.walk(hero, vec{0, -9, 0}), "away from the crowd, the character went to %v", hero.Position())
		for _, e := range crowd {
			e.Destroy()
		}
		w.steps(6)
		w.want(math.Abs(rock.Position().Y()-2.45) < 0.02, "a tenth of a second later, the rock is at %v", rock.Position())
		w.steps(90)
		w.wantAt(rock, vec{0, 0.5, 0})
	}},
	{"bodies that are packed, static or pass through each other are no crowd", func(w *world) {
		for i := range 216 {
			w.add("packed", nil, vec{float64(i % 6), float64(i / 6 % 6), float64(i / 36)}, solid, kinematic)
			w.add("static", nil, vec{20, 0, 0}, solid, nil)
			w.add("spark", nil, vec{40, 0, 0}, fields{"layer": "sparks", "ignore": []any{"sparks"}}, dynamic)
		}
		w.steps(2)
		w.want(w.Entities()[647].Position().Y() < 0, "the last spark did not fall")
	}},
	{"no query stops physics", func(w *world) {
		w.floor()
		ball, hero := w.add("ball", nil, vec{0, 3, 0}, solid, dynamic), w.add("hero", nil, vec{5, 1, 0}, capsule, kinematic)
		_, bounded := w.sampleBackend().(physics.Bounded)
		p, all, down := w.Physics(), engine.Filter{}, vec{0, -1, 0}
		for _, huge := range []float64{1e20, 1e39} {
			_, far := p.Raycast(vec{0, huge, 0}, down, huge, all)
			_, wide := p.Sweep(vec{}, huge, 0, down, 1, all)
			_, tall := p.Sweep(vec{}, 1, huge, down, 1, all)
			_, _, long := p.MoveCharacter(hero, vec{0, huge, 0})
			for i, err := range []error{far, wide, tall, long} {
				w.want(bounded == (err != nil && strings.Contains(err.Error(), "within 1e+09")), "query %d with %v gave the error %v", i, huge, err)
			}
			hit, err := p.Sweep(vec{9, 9, 0}, 1, 0, down, huge, all)
			w.want(err == nil && hit != nil && hit.Entity.Name() == "floor", "a sweep as far as %v gave %v, %v", huge, hit, err)
		}
		w.steps(90)
		w.wantAt(ball, vec{0, 0.5, 0})
	}},
}
