package worldtest

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/internal/property"
)

var hookChecks = []check{
	{"every Enter gets one Exit, under random changes", func(w *world) {
		c := &chaos{world: w, counts: map[string]int{}}
		w.onTouch = c.hook
		seeds := property.Seeds(40)
		for _, seed := range seeds {
			c.seed, c.random = seed, rand.New(rand.NewPCG(seed, 0))
			c.run()
		}
		for _, what := range []string{"onTriggerExit", "onCollisionExit", "touches in a saved game", "pairs at rest"} {
			w.want(c.counts[what] >= 5*len(seeds), "there were only %d %s, so the test shows little", c.counts[what], what)
		}
	}},
	{"an entity that is reused within a step is met afresh", func(w *world) {
		zone, shot := w.add("zone", nil, vec{}, trigger, nil), w.add("shot", nil, vec{}, solid, kinematic)
		w.listen(zone, shot)
		w.steps(2)
		w.wantHeard("zone+shot shot+zone")
		w.must(shot.SetActive(false))
		w.wantHeard("shot-zone")
		w.must(shot.SetActive(true))
		w.steps(2)
		w.wantHeard("zone-shot zone+shot shot+zone")
	}},
	{"a faulted script gets its Exit when it is mended, or when the other dies", func(w *world) {
		zone := w.add("zone", nil, vec{}, trigger, nil)
		leaver, loser := w.add("leaver", nil, vec{}, solid, kinematic), w.add("loser", nil, vec{}, solid, kinematic)
		w.listen(zone)
		w.steps(2)
		w.Behaviors().On(zone)[0].Fail(engine.OnUpdate, errors.New("oops"))
		w.must(leaver.SetPosition(vec{9, 0, 0}))
		loser.Destroy()
		w.steps(2)
		w.wantHeard("zone+leaver zone+loser zone-loser")
		w.Behaviors().Resume(nil, func() {})
		w.steps(2)
		w.wantHeard("zone-leaver")
		w.wantReports("oops")
	}},
	{"a continuous body gets both hooks for a trigger that it crosses", func(w *world) {
		shot := w.add("shot", nil, vec{}, solid, fields{"continuous": true, "gravityScale": 0, "velocity": vec{600, 0, 0}})
		w.listen(shot, w.add("gate", nil, vec{15, 0, 0}, trigger, nil))
		w.steps(4)
		w.wantHeard("shot+gate gate+shot shot-gate gate-shot")
	}},
}

// chaos changes a world at random, between steps and from inside hooks, and checks each hook.
type chaos struct {
	*world
	seed   uint64
	random *rand.Rand
	budget int // changes left in this step
	counts map[string]int
	probes map[*probe]*engine.Instance // those of this run that have had a hook
	game   []byte
}

const chaosScene = `
	{ "id": "zone", "components": { "collider": { "trigger": true, "size": [3, 3, 3] } }, "scripts": [{ "type": "Probe" }] },
	{ "id": "wall", "transform": { "position": [1, 0, 0] }, "components": { "collider": {} }, "scripts": [{ "type": "Probe" }] },
	{ "id": "hero", "persistent": true, "components": { "collider": {}, "body": { "type": "kinematic" } }, "scripts": [{ "type": "Probe" }, { "type": "Probe" }] },
	{ "id": "sword", "parent": "hero", "components": { "collider": { "trigger": true } }, "scripts": [{ "type": "Probe" }] }`

func (c *chaos) run() {
	c.probes, c.game = map[*probe]*engine.Instance{}, nil
	c.play(chaosScene)
	for range 40 {
		c.budget = 5
		c.change(nil)
		c.change(nil)
		switch c.random.IntN(16) {
		case 0:
			c.must(c.LoadScene(sceneFile))
		case 1, 2:
			c.reload()
		case 3:
			c.checkBothSides()
		}
		c.Step()
		for p, in := range c.probes {
			c.want(in.Running() || len(p.Inside) == 0, "seed %d: a script that is off is owed Exits for %v", c.seed, p.Inside)
		}
	}
	c.budget = 0
	c.Stop()
	for p := range c.probes {
		c.want(len(p.Inside) == 0, "seed %d: no Exit came for %v", c.seed, p.Inside)
	}
}

// reload goes back to the last saved game, which may be from the middle of a hook.
func (c *chaos) reload() {
	if c.game == nil {
		c.game = c.save()
	}
	c.load(c.game)
	c.probes, c.game = map[*probe]*engine.Instance{}, nil
	for _, in := range c.Behaviors().All(nil) {
		p := in.Native().(*probe)
		c.probes[p] = in
		c.counts["touches in a saved game"] += len(p.Inside)
	}
}

// hook keeps its record in a field, so that a saved game carries it. It goes by name, since a change of scene may change a key.
func (c *chaos) hook(p *probe, t engine.Tick, hook engine.Hook, other *engine.Entity) {
	c.probes[p] = t.Self
	c.counts[hook.String()]++
	entry := hook.String()[:3] + " " + other.Name()
	index := slices.Index(p.Inside, entry)
	enters := strings.HasSuffix(hook.String(), "Enter")
	if enters != (index < 0) || other.Err() != nil {
		c.t.Errorf("seed %d: %s got %s for %s, with %v open; the other's error is %v", c.seed, t.Entity.Name(), hook, other.Name(), p.Inside, other.Err())
		return
	}
	if enters {
		p.Inside = append(p.Inside, entry)
	} else if strings.HasSuffix(hook.String(), "Exit") {
		p.Inside = slices.Delete(p.Inside, index, index+1)
	}
	for c.budget > 0 && c.random.IntN(8) == 0 {
		c.change([]*engine.Entity{t.Entity, other}[c.random.IntN(2)])
	}
}

// checkBothSides lets the world settle. Then whoever a script is inside must be inside it too.
func (c *chaos) checkBothSides() {
	c.budget = 0
	c.steps(2)
	for p, in := range c.probes {
		for _, entry := range p.Inside {
			// A body also hears of what its parts touch, but the other side then hears of the part.
			other := c.Find(entry[4:])
			c.want(other != nil && other.ActiveInHierarchy(), "seed %d: %s is still inside %s", c.seed, in.Entity().Name(), entry)
			for _, theirs := range c.Behaviors().On(other) {
				if theirs.Running() && len(in.Entity().Children()) == 0 {
					c.counts["pairs at rest"]++
					c.want(slices.Contains(theirs.Native().(*probe).Inside, entry[:4]+in.Entity().Name()),
						"seed %d: only %s has %s", c.seed, in.Entity().Name(), entry)
				}
			}
		}
	}
}

// change ignores errors: a cycle or a destroyed target is refused, and must change nothing.
func (c *chaos) change(e *engine.Entity) {
	c.budget--
	all, flip := c.Entities(), c.random.IntN(3) > 0
	place := vec{c.random.Float64() * 3, c.random.Float64(), 0}
	if len(all) < 4 {
		e = nil
	} else if e == nil {
		e = all[c.random.IntN(len(all))]
	}
	kind := c.random.IntN(16)
	if e == nil || kind < 2 {
		body := []fields{nil, kinematic, {"type": "kinematic", "continuous": true}, {"gravityScale": 0}}[c.random.IntN(4)]
		made := c.add("thing", nil, place, fields{"trigger": flip}, body)
		c.must(made.SetName(made.Key()))
		c.listen(made)
		return
	}
	scripts := c.Behaviors().On(e)
	switch kind {
	case 2, 3:
		_ = e.SetPosition(place)
	case 4:
		_ = e.SetActive(flip)
	case 5:
		_, _ = e.SetActive(false), e.SetActive(true)
	case 6:
		e.Destroy()
	case 7:
		e.DestroyNow()
	case 8:
		_ = e.SetParent([]*engine.Entity{nil, all[c.random.IntN(len(all))]}[c.random.IntN(2)])
	case 9:
		_ = e.SetComponent("collider", fields{"trigger": flip})
	case 10:
		_ = e.RemoveComponent([]string{"collider", "body"}[c.random.IntN(2)])
	case 11:
		_ = e.SetComponent("body", kinematic)
	case 12:
		_, _ = c.Behaviors().Add(e, "Probe", nil)
	case 13:
		c.game = c.save()
	default:
		if len(scripts) > 0 && c.random.IntN(4) == 0 {
			c.Behaviors().Destroy(scripts[0])
		} else if len(scripts) > 0 {
			_ = scripts[c.random.IntN(len(scripts))].SetEnabled(flip)
		}
	}
}
