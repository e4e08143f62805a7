package engine_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/internal/property"
)

// life is what one instance has been through.
type life struct {
	calls   [engine.HookCount]int
	enabled bool
	ranIn   [engine.HookCount]int // the step in which each hook last ran
}

// chaos changes the world at random from inside hooks, and checks each call against the rules.
type chaos struct {
	*fixture
	random *rand.Rand
	lives  map[*engine.Instance]*life
	step   int
	budget int // changes left in this step
	last   [engine.HookCount]*engine.Instance
}

func (c *chaos) hook(hook engine.Hook, t engine.Tick) {
	if c.lives[t.Self] == nil {
		c.lives[t.Self] = &life{}
	}
	l := c.lives[t.Self]
	if broken := c.brokenRule(hook, t.Self, l); broken != "" {
		c.t.Errorf("step %d, %s of %s: %s", c.step, hook, t.Entity.Key(), broken)
	}
	l.calls[hook]++
	l.ranIn[hook], c.last[hook] = c.step, t.Self
	if hook == engine.OnEnable || hook == engine.OnDisable {
		l.enabled = hook == engine.OnEnable
	}
	for c.budget > 0 && c.random.IntN(6) == 0 {
		c.change(t.Entity)
	}
}

func (c *chaos) brokenRule(hook engine.Hook, in *engine.Instance, l *life) string {
	once := hook == engine.OnCreate || hook == engine.OnAwake || hook == engine.OnStart
	update := hook == engine.OnUpdate || hook == engine.OnLateUpdate
	needsEnabled := update || hook == engine.OnStart || hook == engine.OnDisable || hook > engine.OnDestroy
	switch {
	case l.calls[engine.OnDestroy] > 0:
		return "it is destroyed"
	case hook != engine.OnCreate && l.calls[engine.OnCreate] == 0:
		return "it was never created"
	case once && l.calls[hook] > 0:
		return "it ran before"
	case hook == engine.OnAwake && !in.Entity().ActiveInHierarchy():
		return "its entity is inactive"
	case hook == engine.OnEnable && l.calls[engine.OnAwake] == 0:
		return "it never woke"
	case (hook == engine.OnEnable || hook == engine.OnDestroy) && l.enabled:
		return "it is still enabled"
	case needsEnabled && !l.enabled:
		return "it is disabled"
	case (update || hook == engine.OnEnable || hook == engine.OnMessage) && !shouldRun(in):
		return "its flags say that it is disabled"
	case update && l.calls[engine.OnStart] == 0:
		return "it never started"
	case update && l.ranIn[hook] == c.step:
		return "it ran twice in a step"
	case update && c.last[hook] != nil && engine.CompareInstances(c.last[hook], in) > 0:
		return "it is out of order"
	}
	return ""
}

func shouldRun(in *engine.Instance) bool {
	for e := in.Entity(); e != nil; e = e.Parent() {
		if !e.Active() || !e.Valid() {
			return false
		}
	}
	return in.Valid() && in.Enabled() && !in.Doomed()
}

// change ignores errors: a cycle or a destroyed target is refused, and must change nothing.
func (c *chaos) change(self *engine.Entity) {
	c.budget--
	pick := func() *engine.Entity {
		if all := c.Entities(); len(all) > 0 && (self == nil || c.random.IntN(3) > 0) {
			return all[c.random.IntN(len(all))]
		}
		return self
	}
	e, store := pick(), c.Behaviors()
	kind := c.random.IntN(14)
	if e == nil || kind == 0 {
		_, _ = c.Instantiate("pair.prefab.json", engine.Spawn{Parent: e})
		return
	}
	on := store.On(e)
	switch kind {
	case 1:
		_, _ = c.Instantiate("pair.prefab.json", engine.Spawn{})
	case 2:
		_, _ = store.Add(e, "Hooked", nil)
	case 3, 4:
		_ = e.SetActive(c.random.IntN(3) > 0)
	case 5:
		_ = e.SetParent(pick())
	case 6:
		_ = e.SetParent(nil)
	case 7:
		e.Destroy()
	case 8:
		e.DestroyNow()
	case 9:
		_ = e.Send("poke", nil, self)
	case 10:
		c.QueueInstantiate("pair.prefab.json", engine.Spawn{}, nil)
	default:
		if len(on) > 0 && kind == 11 {
			store.Destroy(on[c.random.IntN(len(on))])
		} else if len(on) > 0 {
			_ = on[c.random.IntN(len(on))].SetEnabled(c.random.IntN(3) > 0)
		}
	}
}

func (c *chaos) runStep() {
	c.step, c.budget, c.last = c.step+1, 12, [engine.HookCount]*engine.Instance{}
	c.change(nil)
	due := map[*life]int{}
	for in, l := range c.lives {
		if shouldRun(in) {
			due[l] = l.calls[engine.OnDisable]
		}
	}
	c.Step()
	for l, disables := range due {
		if l.calls[engine.OnDisable] == disables && (l.ranIn[engine.OnUpdate] != c.step || l.ranIn[engine.OnLateUpdate] != c.step) {
			c.t.Errorf("step %d skipped an instance that was enabled throughout", c.step)
		}
	}
	for in, l := range c.lives {
		if l.enabled != shouldRun(in) || !in.Entity().Valid() && l.calls[engine.OnDestroy] == 0 {
			c.t.Errorf("after step %d, the hooks of %s lag behind its state", c.step, in.Entity().Key())
		}
	}
}

func TestLifecycleRulesHoldUnderRandomChanges(t *testing.T) {
	const pair = `{ "entities": [
		{ "id": "top", "components": { "collider": { "trigger": true }, "body": { "type": "kinematic" } }, "scripts": [{ "type": "Hooked" }, { "type": "Hooked" }] },
		{ "id": "below", "scripts": [{ "type": "Hooked" }] } ] }`
	const scene = `{ "entities": [{ "id": "a", "prefab": "pair.prefab.json" }, { "id": "b", "prefab": "pair.prefab.json", "active": false }] }`
	c := &chaos{}
	c.fixture = newFixture(t, engine.Options{Physics: withArcade}, files{sceneFile: scene, "pair.prefab.json": pair}, hooks(c.hook))
	var total [engine.HookCount]int
	seeds := property.Seeds(100)
	for _, seed := range seeds {
		c.random, c.lives, c.budget = rand.New(rand.NewPCG(seed, 0)), map[*engine.Instance]*life{}, 12
		c.play()
		for range 20 {
			c.runStep()
		}
		c.budget = 4
		c.Stop()
		for in, l := range c.lives {
			if l.calls[engine.OnDestroy] != 1 || l.calls[engine.OnEnable] != l.calls[engine.OnDisable] {
				t.Errorf("%s ended with the calls %v", in.Entity().Key(), l.calls)
			}
			for hook, calls := range l.calls {
				total[hook] += calls
			}
		}
		if t.Failed() || len(c.reports) > 0 {
			t.Fatalf("seed %d; reports: %q", seed, c.reports)
		}
	}
	for _, hook := range []engine.Hook{engine.OnStart, engine.OnUpdate, engine.OnDestroy, engine.OnMessage, engine.OnTriggerExit} {
		if total[hook] < len(seeds) {
			t.Errorf("%s ran only %d times, so the test shows little", hook, total[hook])
		}
	}
}

func TestBehaviorStore(t *testing.T) {
	var j journal
	f := newFixture(t, engine.Options{}, nil, j.hooks()).play()
	store, first := f.Behaviors(), f.spawn("A", "Hooked")
	j.expect(t, "onCreate onAwake onEnable")
	e := first.Entity()
	second, err := store.Add(e, "Hooked", engine.Fields{"level": 3})
	f.must(err)
	if level, _ := second.Field("level"); level != int64(3) {
		t.Errorf("Add gave the field %v", level)
	}
	_, err = store.Add(e, "Hoked", nil)
	f.refuses(err, `did you mean "Hooked"`)
	_, err = store.Add(e, "Hooked", engine.Fields{"level": "high"})
	f.refuses(err, "Hooked.level")
	if store.Get(e, "Hooked") != first || len(store.On(e)) != 2 || store.Count() != 2 {
		t.Errorf("the entity has %d behaviours, of %d", len(store.On(e)), store.Count())
	}
	j.lines = nil
	store.Remove(first)
	j.expect(t, "")
	if store.Get(e, "Hooked") != second || !errors.Is(first.SetEnabled(true), engine.ErrDestroyed) {
		t.Error("a removed behaviour is still in use")
	}
	for phase, want := range []string{"", "onStart", "onUpdate", "", "onLateUpdate"} {
		store.RunPhase(engine.Phase(phase))
		j.expect(t, want)
	}
	store.Destroy(second)
	j.expect(t, "onDisable")
	f.Step()
	j.expect(t, "onDestroy")
	if store.Count() != 0 || f.Time().Step != 2 {
		t.Errorf("%d behaviours after %d steps", store.Count(), f.Time().Step)
	}
}

func TestNothingRunsOutsidePlay(t *testing.T) {
	var j journal
	f := newFixture(t, engine.Options{}, files{sceneFile: `{ "entities": [{ "id": "a", "scripts": [{ "type": "Hooked" }] }] }`}, j.hooks())
	before := f.ByKey("a")
	f.must(before.Send("hello", nil, nil))
	f.Frame(1)
	j.expect(t, "")
	f.play()
	played := f.ByKey("a")
	f.must(played.SetName("changed"))
	f.Stop()
	j.expect(t, "onCreate onAwake onEnable onDisable onDestroy")
	if after := f.ByKey("a"); after.Name() != "a" || f.Entity(before.ID()) != nil || f.Entity(played.ID()) != nil {
		t.Error("Stop must restore the scene, under ids that were never used")
	}
}

func TestQueuedSpawnStartsInTheSameDrain(t *testing.T) {
	var j journal
	f := newFixture(t, engine.Options{}, files{"a.prefab.json": `{ "entities": [{ "id": "a", "scripts": [{ "type": "Hooked" }] }] }`}, j.hooks()).play()
	f.QueueInstantiate("a.prefab.json", engine.Spawn{}, func(e *engine.Entity, err error) { j.note(fmt.Sprint(e.Key(), err)) })
	j.expect(t, "")
	f.Step()
	j.expect(t, "onCreate onAwake onEnable a#1<nil> onStart onUpdate onLateUpdate")
}

func TestStopEndsThoughEveryDeathSpawnsTwo(t *testing.T) {
	var f *fixture
	made := 0
	f = newFixture(t, engine.Options{}, nil, hooks(func(hook engine.Hook, _ engine.Tick) {
		if hook == engine.OnDestroy {
			made += 2
			f.spawn("Half", "Hooked")
			f.spawn("Half", "Hooked")
		}
	})).play()
	f.spawn("Rock", "Hooked")
	f.Stop()
	if f.EntityCount() != 0 || made > 1000 {
		t.Errorf("%d entities were made, and %d are left", made, f.EntityCount())
	}
}

func TestHoldsComeAndGoEachByItself(t *testing.T) {
	var j journal
	f := newFixture(t, engine.Options{}, nil, j.hooks()).play()
	store, in := f.Behaviors(), f.spawn("A", "Hooked")
	f.Step()
	j.lines = nil

	in.Fail(engine.OnUpdate, errors.New("oops"))
	in.Park()
	f.must(in.SetEnabled(false))
	store.Resume(nil, func() {})
	f.Step()
	j.expect(t, "")
	if in.Faulted() || !in.Parked() || in.Running() {
		t.Errorf("faulted: %v, parked: %v, running: %v", in.Faulted(), in.Parked(), in.Running())
	}

	in.Retype(in.Type())
	store.Resume([]*engine.Instance{in}, func() {})
	j.expect(t, "onDisable") // owed since it was disabled

	f.must(in.SetEnabled(true))
	in.Fail(engine.OnEnable, errors.New("oops"))
	store.Resume(nil, func() {})
	j.expect(t, "onEnable onEnable") // the one that failed is tried again

	in.Fail(engine.OnUpdate, errors.New("oops"))
	store.Destroy(in)
	j.expect(t, "")
	f.Step()
	j.expect(t, "onDisable onDestroy") // a fault does not excuse these
	if in.Valid() || !in.Doomed() {
		t.Errorf("valid: %v, doomed: %v", in.Valid(), in.Doomed())
	}
}
