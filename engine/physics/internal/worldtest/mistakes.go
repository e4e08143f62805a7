package worldtest

import (
	"math"
	"strings"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/physics"
)

func (w *world) hasJoints() bool {
	_, ok := w.sampleBackend().(physics.Joints)
	return ok
}

var mistakeChecks = []check{
	{"a joint that lacks an end is reported, by check too", func(w *world) {
		w.play(`{ "id": "pivot" },
			{ "id": "a", "components": { "body": {}, "joint": { "other": "pivot" } } },
			{ "id": "b", "components": { "body": {}, "joint": {} } },
			{ "id": "c", "components": { "joint": { "other": "a" } } },
			{ "id": "d", "components": { "body": {}, "joint": { "other": "asleep" } } },
			{ "id": "asleep", "active": false, "components": { "body": {} } }`)
		w.steps(2)
		w.wantReports(`"a" does nothing: its other, "pivot", has no body`, `"b" does nothing: it has no other`, `"c" does nothing: that entity has no body`)
		w.must(w.Find("d").SetComponent("joint", fields{"other": (*engine.Entity)(nil)}))
		w.steps(2)
		problems := w.Check([]string{sceneFile})
		w.want(len(problems) == 2 && problems[0].Line == 2 && strings.Contains(problems[0].Message, `"pivot", has no body`), "check found %v", problems)
	}},
	{"a hinge's anchor scales with its entity, and its ends do not push each other", func(w *world) {
		if !w.hasJoints() {
			w.t.Skip("the back end has no joints")
		}
		post, bob := w.add("post", nil, vec{0, 5, 0}, fields{"size": vec{3, 1, 1}}, kinematic), w.add("bob", nil, vec{2, 5, 0}, solid, fields{})
		w.must(bob.SetScale(vec{2, 2, 2}))
		w.must(bob.SetComponent("joint", fields{"type": "hinge", "other": post, "anchor": vec{-1, 0, 0}}))
		for range 40 {
			w.Step()
			w.want(math.Abs(bob.Position().Sub(post.Position()).Len()-2) < 0.02, "the bob is at %v", bob.Position())
		}
		w.want(bob.Position().Y() < 4, "the bob did not swing: it is at %v", bob.Position())
	}},
	{"spin works, or is reported once", func(w *world) {
		for _, way := range []string{"torque", "impulse", "velocity"} {
			w.play("")
			top := w.add("top", nil, vec{}, solid, fields{})
			for range 2 {
				switch way {
				case "torque":
					w.must(w.Physics().ApplyForce(top, vec{}, vec{0, 9, 0}))
				case "impulse":
					w.must(w.Physics().ApplyImpulse(top, vec{}, vec{0, 1, 0}))
				default:
					w.must(top.SetComponent("body", fields{"angularVelocity": vec{0, 3, 0}}))
				}
				w.steps(2)
			}
			if top.Rotation().W == 1 {
				w.wantReports("angularVelocity does nothing")
			}
			w.wantReports()
		}
	}},
	{"a query may reach without limit", func(w *world) {
		floor, p, all, endless := w.floor(), w.Physics(), engine.Filter{}, math.Inf(1)
		from, down := vec{0, 500, 0}, vec{0, -1, 0}
		for range 2 { // before and after a step
			ray, _ := p.Raycast(from, down, endless, all)
			swept, _ := p.Sweep(from.Add(vec{0, 2, 0}), 1, 1, down, endless, all)
			closest, _ := p.ClosestPoint(from, endless, all)
			each, _ := p.RaycastAll(from, down, endless, all)
			w.want(len(each) == 1, "raycastAll gave %v", each)
			for i, hit := range []*engine.Hit{ray, swept, closest, &each[0]} {
				w.want(hit != nil && hit.Entity == floor && math.Abs(hit.Distance-500) < 0.02, "query %d gave %v", i, hit)
			}
			miss, err := p.Sweep(from, 1, 0, vec{1, 1, 0}, endless, all)
			w.want(miss == nil && err == nil, "a sweep into the sky gave %v, %v", miss, err)
			w.Step()
		}
	}},
	{"a mistyped layer is reported once, and one that is yet to come is not", func(w *world) {
		w.floor()
		for range 2 {
			_, err := w.Physics().OverlapSphere(vec{}, 1, engine.Filter{Layers: []string{"defualt", "enemies", "default"}})
			w.must(err)
		}
		w.wantReports(`"defualt", which no collider has used; did you mean "default"?`)
	}},
}
