package history_test

import (
	"bytes"
	"errors"
	"image"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
	"github.com/filbert/filbert/storage"
)

// listener writes down all that it is given, in a way that tells every kind of value from every other.
var listener = map[string]string{scripting.DefaultScene: scripttest.Crowd("Listener", 2), "listener.ts": `
	function show(v: any): string {
		if (v instanceof Entity) return "entity " + v.id;
		if (typeof v !== "object" || v === null) return typeof v + " " + (Object.is(v, -0) ? "-0" : escape(String(v)));
		const entries = v instanceof Map ? [...v] : Object.entries(v);
		return v.constructor.name + "{" + entries.map(([key, item]) => escape(key) + ": " + show(item)).join() + "}";
	}
	export class Listener extends Script {
		@field ratio = 1;
		@field({ type: "int64" }) serial = 0n;
		@field({ type: Entity }) target: Entity | null = null;
		heard: string[] = [];
		onStart() { this.on("news", this.onHit); }
		onHit(...args: unknown[]) { this.heard.push(args.map(show).join(" and ")); }
		onMessage(name: string, payload: unknown, sender: Entity | null) { this.onHit(payload, sender); }
		summary() { return this.heard.join("\n") + show([this.ratio, this.serial, this.target]); }
	}`}

type (
	hit struct {
		By     *engine.Entity    `field:"by"`
		At     mgl64.Vec3        `field:""`
		Kind   string            `field:"kind,enum=blunt|sharp"`
		Parts  map[label][]int64 `field:"parts"`
		hidden int
	}
	label string
)

func (p *taped) handle(key string) scripting.Handle {
	handle, err := p.world.Script(p.world.ByKey(key).ID(), "Listener")
	p.check(err)
	return handle
}

// heard asks in a way that a playback may repeat freely.
func (p *taped) heard() []string {
	summary, err := p.handle("E0").Call("summary")
	p.check(err)
	return strings.Split(summary.(string), "\n")
}

func TestScriptsSeeTheSameArgumentsAgain(t *testing.T) {
	p := playTaped(t, scripting.Options{}, listener)
	p.advance(1)
	first, second := p.world.ByKey("E0"), p.world.ByKey("E1")
	gone, err := p.world.Create("Gone")
	p.check(err)
	gone.DestroyNow()
	p.said("cannot keep the host's Create")
	values := []any{
		nil, true, "text", "bad \xff bytes", label("named"), 7, int8(-8), uint16(9), float32(0.1), int64(math.MinInt64), uint64(math.MaxUint64),
		math.NaN(), math.Inf(-1), math.Copysign(0, -1), time.Second, new(big.Int).Lsh(big.NewInt(-1), 100),
		mgl64.Vec2{1, 2}, mgl64.Vec3{1, math.NaN(), 3}, mgl64.Vec4{1, 2, 3, 4}, mgl64.QuatRotate(1, mgl64.Vec3{0, 1, 0}), storage.RGBA{1, 0.5, 0, 1},
		second, (*engine.Entity)(nil), []*engine.Entity{second, nil, gone},
		[]byte{0, 255}, []byte(nil), []int64{1 << 60}, []time.Duration{5}, [][]string{{"a"}, nil}, []any(nil), map[string]any(nil),
		map[string]float64{"b": math.Inf(1), "a": 1}, map[string]any{"__proto__": []any{second, mgl64.Vec2{}, map[string]any{"": nil}}},
		hit{By: second, At: mgl64.Vec3{1, 2, 3}, Kind: "sharp", Parts: map[label][]int64{"arm": {1}}, hidden: 1}, []hit{{Kind: "blunt"}}, struct{ Untagged int }{1},
		&hit{Kind: "blunt"}, errors.New("broken"), map[int]string{1: "a"}, [2]int{1, 2}, [][]any{{1}}, image.Pt(1, 2), time.Unix(5, 0),
	}
	for _, value := range values {
		_, _, err := first.Event("onHit", value, second)
		p.check(err)
		_, err = p.handle("E0").Call("onHit", value)
		p.check(errors.Join(err, first.Send("news", value, second), first.Send("news", value, nil), p.world.Emit("news", value, second)))
	}
	handle := p.handle("E0")
	p.check(errors.Join(handle.SetField("ratio", math.NaN()), handle.SetField("serial", int64(math.MaxInt64)), handle.SetField("target", second)))
	want := p.heard()
	if len(want) != 5*len(values) || !slices.Contains(want, "Vec3{x: number 1,y: number NaN,z: number 3} and entity E1") || len(p.problems) > 0 {
		t.Fatalf("live, the script heard:\n%s\n%v", strings.Join(want, "\n"), p.problems)
	}
	expect := func(when string, p *taped) {
		t.Helper()
		got := p.heard()
		if len(got) != len(want) {
			t.Fatalf("%s, it heard %d things, and live %d", when, len(got), len(want))
		}
		for i := range got {
			if got[i] != want[i] {
				t.Errorf("%s, it heard %s, and live %s", when, got[i], want[i])
			}
		}
	}
	p.advance(3)
	p.rewind(2)
	expect("after a rewind", p)
	for _, when := range []string{"in a replay", "in a replay of that replay"} {
		tape, _ := p.finish()
		if !bytes.HasPrefix(tape, []byte(`{"format":"filbert recording","version":2,`)) {
			t.Errorf("the first release would try to play %.60s", tape)
		}
		p = openTaped(t, scripting.Options{}, listener)
		p.replay(tape, scripting.ReplayOptions{})
		expect(when, p)
	}
}

func TestASetterIsGivenTheSameValueAgain(t *testing.T) {
	p := playTaped(t, scripting.Options{}, map[string]string{
		scripting.DefaultScene: `{ "entities": [{ "id": "E0", "scripts": [{ "type": "Dial" }, { "type": "Dial" }] }] }`,
		"dial.ts": `export class Dial extends Script {
			@field turns = 0;
			onStart() {
				let held = 0;
				Object.defineProperty(this, "turns", { get: () => held, set: (value) => (held = value * 2) });
			}
		}`,
	})
	second := func() *engine.Instance { return p.world.Behaviors().On(p.world.ByKey("E0"))[1] }
	p.advance(1)
	p.check(second().SetField("turns", 3))
	p.advance(2)
	p.rewind(1)
	if turns, err := second().Field("turns"); turns != 6.0 {
		t.Errorf("it is %v; %v", turns, err)
	}
}

func TestWhatCannotBeRecordedWarnsOnce(t *testing.T) {
	elsewhere := playTaped(t, scripting.Options{}, listener)
	var deep any
	for range 2100 {
		deep = []any{deep}
	}
	for want, argument := range map[string]func(*taped) any{
		"has been destroyed": func(p *taped) any {
			gone := p.world.ByKey("E1")
			gone.DestroyNow()
			p.said("cannot keep the host's DestroyNow")
			return []any{gone}
		},
		"another world": func(*taped) any { return elsewhere.world.ByKey("E1") },
		"nested deeper": func(*taped) any { return deep },
	} {
		p := playTaped(t, scripting.Options{}, listener)
		p.advance(1)
		value := argument(p)
		for range 2 {
			_, _, err := p.world.ByKey("E0").Event("onOther", value)
			p.check(err)
		}
		if len(p.problems) != 1 || !strings.Contains(p.problems.Error(), `event "onOther" cannot be recorded`) || !strings.Contains(p.problems.Error(), want) {
			t.Errorf("want one warning with %q, got %v", want, p.problems)
		}
	}
}

// Spawner makes a copy of a prefab at its start, and greets it.
type Spawner struct{}

func (*Spawner) OnStart(t engine.Tick) {
	t.World.QueueInstantiate("listener.prefab.json", engine.Spawn{}, func(made *engine.Entity, _ error) {
		_ = t.World.ByKey("E0").Send("made", made, nil)
	})
}

func playSpawner(t *testing.T) *taped {
	natives := &engine.Registry{}
	if err := natives.AddBehavior("Spawner", &Spawner{}); err != nil {
		t.Fatal(err)
	}
	return playTaped(t, scripting.Options{Natives: natives}, map[string]string{
		"listener.ts": listener["listener.ts"], "listener.prefab.json": scripttest.Crowd("Listener", 1),
		scripting.DefaultScene: `{ "entities": [{ "id": "E0", "scripts": [{ "type": "Listener" }, { "type": "Spawner" }] }] }`,
	})
}

func TestAMessageFromPlayIsNotTheHosts(t *testing.T) {
	p := playSpawner(t)
	p.advance(5)
	p.rewind(1)
	if heard := p.eval(`$("E0").heard.length`); heard != "1" {
		t.Errorf("the message came %s times", heard)
	}
}

func TestAHostsOwnTypeWarnsIfANativeBehaviorCouldTell(t *testing.T) {
	p := playSpawner(t)
	p.advance(1)
	p.check(p.world.ByKey("E0").Send("plain", []int{1}, nil))
	p.check(p.world.ByKey("E0").Send("own", hit{Kind: "blunt"}, nil))
	if len(p.problems) != 1 || !strings.Contains(p.problems.Error(), `message "own" has a history_test.hit in it`) {
		t.Error(p.problems)
	}
}

func TestAnArgumentThatHoldsItselfIsReported(t *testing.T) {
	type ownList []any
	list, table, own := make([]any, 2), map[string]any{}, make(ownList, 1)
	list[0], list[1], table["self"], own[0] = list, list, table, own
	for name, value := range map[string]any{
		"a list": list, "a map": table, "a named list": own, "a struct": []any{&struct{ inner any }{list}},
	} {
		t.Run(name, func(t *testing.T) {
			p := playTaped(t, scripting.Options{}, listener)
			p.advance(1)
			_, _, err := p.world.ByKey("E0").Event("onHit", value, 1)
			p.check(err)
			if got := p.eval(`$("E0").heard.join()`); got != "undefined undefined and number 1" {
				t.Errorf("the script heard %s", got)
			}
			if !strings.Contains(p.problems.Error(), "reaches the script as undefined") {
				t.Errorf("reported: %v", p.problems)
			}
			leftOut := strings.Contains(p.problems.Error(), "cannot be recorded")
			p.advance(2)
			p.rewind(1)
			if got := p.eval(`$("E0").heard.join()`); got != "undefined undefined and number 1" && !leftOut {
				t.Errorf("after a rewind the script has heard %q, and nothing said so", got)
			}
		})
	}
}
