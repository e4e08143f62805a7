package engine_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage"
)

type loot struct {
	Name  string `field:"name"`
	Count uint8  `field:"count"`
}

type chest struct {
	Weight float32          `field:"weight,min=0,formerly=mass"`
	Lock   string           `field:"lock,enum=open|shut"`
	At     mgl64.Vec3       `field:""`
	Key    *engine.Entity   `field:"key"`
	Loot   []loot           `field:"loot"`
	Visits map[string]int64 `field:"visits"`
	log    *journal
}

func (c *chest) OnFieldChanged(_ engine.Tick, name string, old storage.Value) {
	c.log.note(fmt.Sprint(name, "=", old))
}

func (c *chest) OnEvent(_ engine.Tick, name string, args []any) any {
	return fmt.Sprint(name, args, c.Lock)
}

func TestNativeFieldsAreStored(t *testing.T) {
	var j journal
	f := newFixture(t, engine.Options{}, files{sceneFile: `{ "entities": [
		{ "id": "a", "scripts": [{ "type": "Chest", "fields": { "mass": 2.5, "at": [1, 2, 3], "key": "b", "visits": { "ann": "9007199254740993" } } }] },
		{ "id": "b", "scripts": [{ "type": "Chest" }] } ] }`},
		map[string]any{"Chest": &chest{Lock: "shut", Loot: []loot{{"coin", 1}}, log: &j}}).play()
	native := func(key string) *chest { return f.Behaviors().Get(f.ByKey(key), "Chest").Native().(*chest) }
	native("a").Loot[0].Count = 9
	f.must(f.Apply(engine.Edit{Op: engine.EditSetField, Entity: "a", Script: "Chest", Field: "lock", Value: f.json(`"open"`)}))
	j.expect(t, "lock=shut")
	f.must(f.SaveGame("game.json"))
	f.must(f.LoadGame("game.json"))
	want := &chest{2.5, "open", mgl64.Vec3{1, 2, 3}, f.ByKey("b"), []loot{{"coin", 9}}, map[string]int64{"ann": 1<<53 + 1}, &j}
	if got := native("a"); !reflect.DeepEqual(got, want) || native("b").Loot[0].Count != 1 || len(f.reports) > 0 {
		t.Errorf("got %+v and %+v; reports: %q", got, native("b"), f.reports)
	}
	if result, handled, err := f.ByKey("a").Event("knock", 2); result != "knock[2]open" || !handled || err != nil {
		t.Errorf("the event gave %v, %v, %v", result, handled, err)
	}
}

func TestNativeTimersAndListeners(t *testing.T) {
	var j journal
	f := newFixture(t, engine.Options{StepRate: 10}, nil, hooks(func(hook engine.Hook, t engine.Tick) {
		if hook == engine.OnStart {
			t.After(0.3, func(t engine.Tick) { j.note(fmt.Sprint("after@", t.Step)) })
			t.Every(0.2, func(t engine.Tick) { j.note(fmt.Sprint("every@", t.Step)) })
			t.On("bell", func(t engine.Tick, payload any) { j.note(fmt.Sprint(payload, "@", t.Delta)) })
		}
	})).play()
	in := f.spawn("A", "Hooked")
	f.steps(4)
	f.must(f.Emit("bell", "ding", nil))
	j.expect(t, "every@1 after@2 every@3 ding@0.1")
	f.must(in.SetEnabled(false))
	f.steps(10)
	f.must(f.Emit("bell", "unheard", nil))
	f.must(in.SetEnabled(true))
	f.steps(2)
	j.expect(t, "every@15")
	in.Entity().DestroyNow()
	if len(f.Jobs()) > 0 {
		t.Errorf("%d jobs outlive their owner", len(f.Jobs()))
	}
}

func TestNativeAccidentsPauseOneInstance(t *testing.T) {
	updates := map[string]int{}
	f := newFixture(t, engine.Options{}, nil, hooks(func(hook engine.Hook, t engine.Tick) {
		switch name := t.Entity.Name(); {
		case name == "Flicker" && (hook == engine.OnEnable || hook == engine.OnDisable):
			_ = t.Self.SetEnabled(hook == engine.OnDisable)
		case hook == engine.OnUpdate:
			updates[name]++
			if name == "Panic" {
				panic("out of cheese")
			}
		}
	})).play()
	for _, name := range []string{"Panic", "Flicker", "Sound"} {
		f.spawn(name, "Hooked")
	}
	f.steps(3)
	reports := strings.Join(f.reports, "\n")
	if !reflect.DeepEqual(updates, map[string]int{"Panic": 1, "Sound": 3}) || !strings.Contains(reports, "out of cheese") || !strings.Contains(reports, "nested deeper") {
		t.Errorf("updates: %v; reports:\n%s", updates, reports)
	}
}

type wrongHook struct{}

func (*wrongHook) OnUpdate(float64) {}

type mistypedHook struct{}

func (*mistypedHook) OnUpdat(engine.Tick) {}

func TestRegistryRefusesMistakes(t *testing.T) {
	type channel struct {
		C chan int `field:"c"`
	}
	type option struct {
		N int `field:"n,mni=0"`
	}
	for cause, prototype := range map[string]any{
		"must point to a struct": chest{}, "OnUpdate must be a func(engine.Tick)": &wrongHook{}, `did you mean "OnUpdate"`: &mistypedHook{},
		"cannot be stored": &channel{}, `unknown option "mni"`: &option{}, "the default of lock": &chest{},
	} {
		(&fixture{t: t}).refuses(new(engine.Registry).AddBehavior("X", prototype), cause)
	}
}
