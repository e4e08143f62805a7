package history_test

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// adder adds the number of each step to the host's counter, which makes 190 after 20 steps.
var adder = map[string]string{scripting.DefaultScene: scripttest.Crowd("Adder", 1), "adder.ts": `
	import { Counter } from "filbert";
	export class Adder extends Script {
		@field hits = 0;
		onUpdate() { Counter.add(Time.step); }
		hit() { this.hits++; }
	}`}

func counting(t *testing.T, call glue.Call) scripting.Options {
	options := scripting.Options{Calls: &glue.Registry{}, Natives: &engine.Registry{}}
	call.Name = "Counter_Add"
	if err := options.Calls.Add(call); err != nil {
		t.Fatal(err)
	}
	return options
}

type counter struct{ total float64 }

func (*counter) Step(float64) error { return nil }
func (*counter) Close()             {}

type savedCounter struct{ *counter }

func (c savedCounter) SaveState() *jsonc.Node    { return jsonc.NewNumber(c.total) }
func (savedCounter) LoadState(*jsonc.Node) error { return nil }

// said checks that there is one problem for each text, in order, and forgets them.
func (p *taped) said(texts ...string) {
	p.tb.Helper()
	if !slices.EqualFunc(p.problems, texts, func(problem *diag.Diagnostic, text string) bool { return strings.Contains(problem.Message, text) }) {
		p.tb.Errorf("want %q, got %v", texts, p.problems)
	}
	p.problems = nil
}

func TestARewindOfASystemIsRightOrSaysSo(t *testing.T) {
	for name, c := range map[string]struct {
		call    glue.Call
		saved   bool
		total   float64
		warning []string
	}{
		"simulated":            {call: glue.Call{Simulated: true}, total: 190},
		"simulated and saved":  {call: glue.Call{Simulated: true}, saved: true, total: 190},
		"skipped and saved":    {saved: true, warning: []string{`the rewind to step 20 is not exact: the system "counter" differs by step 2`}},
		"skipped":              {warning: []string{`starts the systems ["counter"] anew, and does not repeat the host's calls Counter_Add`}},
		"said to only read it": {call: glue.Call{Access: glue.Reads}},
	} {
		t.Run(name, func(t *testing.T) {
			var present *counter
			c.call.Func = func(n float64) { present.total += n }
			options := counting(t, c.call)
			options.Natives.AddSystem("counter", func(*engine.World) engine.System {
				present = &counter{}
				if c.saved {
					return savedCounter{present}
				}
				return present
			})
			p := playTaped(t, options, adder)
			p.advance(30)
			p.rewind(10)
			p.said(c.warning...)
			if inexact := p.world.Timeline().Inexact; present.total != c.total || inexact != (c.saved && c.total == 0) {
				t.Errorf("the total is %v, and Inexact is %v", present.total, inexact)
			}
			p.rewind(1) // this agrees with the run as it now is
			p.said()
		})
	}
}

// purse is state that no world owns.
type purse struct {
	coins   int
	refuses error
}

func (p *purse) add(n int)                  { p.coins += n }
func (p *purse) SaveState() ([]byte, error) { return []byte(strconv.Itoa(p.coins)), nil }

func (p *purse) LoadState(state []byte) (err error) {
	p.coins, err = strconv.Atoi(string(state))
	return errors.Join(err, p.refuses)
}

func openWithPurse(t *testing.T, own *purse, simulated bool, options scripting.WorldOptions) *taped {
	p := openTaped(t, counting(t, glue.Call{Func: own.add, Simulated: simulated}), adder)
	options.HostState, options.History = own, true
	options.Report = func(problem *diag.Diagnostic) { p.problems = append(p.problems, problem) }
	p.newWorld(options)
	p.check(p.world.Open(scripting.DefaultScene))
	return p
}

func TestTheHostsStateComesBack(t *testing.T) {
	var tape bytes.Buffer
	var told []int
	own := &purse{coins: 1000}
	p := openWithPurse(t, own, true, scripting.WorldOptions{Record: &tape, Rewound: func(step int) { told = append(told, step, own.coins) }})
	p.check(p.world.Play())
	p.advance(70)
	p.rewind(50)
	p.said()
	if !slices.Equal(told, []int{20, 1190}) {
		t.Errorf("the host was told %v", told)
	}
	p.world.Close()

	other := &purse{}
	p = openWithPurse(t, other, true, scripting.WorldOptions{})
	p.replay(tape.Bytes(), scripting.ReplayOptions{})
	p.said("every digest matches")
	if other.coins != 1190 {
		t.Errorf("a replay leaves %d coins", other.coins)
	}
}

func TestTheHostsStateIsChecked(t *testing.T) {
	var tape bytes.Buffer
	own := &purse{}
	p := openWithPurse(t, own, false, scripting.WorldOptions{Record: &tape})
	p.check(p.world.Play())
	p.advance(30)
	p.rewind(10)
	p.said("not exact: the host's state differs by step 2")
	own.refuses = errors.New("it is locked")
	p.rewind(1)
	p.said("not exact: the host's state cannot be loaded: it is locked")
	p.world.Close()

	p = openWithPurse(t, &purse{}, false, scripting.WorldOptions{})
	p.replay(tape.Bytes(), scripting.ReplayOptions{})
	if difference := p.world.Difference(); difference == nil || difference.Step != 2 {
		t.Errorf("the replay's difference is %v", difference)
	}
}

func TestAResumeBringsTheHostsStateBackOrLeavesItAlone(t *testing.T) {
	for simulated, want := range map[bool]int{true: 1190, false: 7} {
		options := scripting.ResumeOptions{Dir: t.TempDir()}
		p := openWithPurse(t, &purse{coins: 1000}, simulated, scripting.WorldOptions{})
		_, err := p.world.Resume(context.Background(), options)
		p.check(err)
		p.advance(20)
		p.world.Close()

		own := &purse{coins: 7}
		p = openWithPurse(t, own, simulated, scripting.WorldOptions{})
		resumed, err := p.world.Resume(context.Background(), options)
		if own.coins != want || (resumed == scripting.ResumedWhole) != simulated || err != nil {
			t.Errorf("with Simulated %v there are %d coins; %v, %v", simulated, own.coins, resumed, err)
		}
	}
}

// changes are those that history cannot keep.
var changes = map[string]func(w *engine.World, e *engine.Entity){
	"SetPosition":       func(_ *engine.World, e *engine.Entity) { _ = e.SetWorldPosition(mgl64.Vec3{1, 2, 3}) },
	"SetRotation":       func(_ *engine.World, e *engine.Entity) { _ = e.LookAt(mgl64.Vec3{1, 2, 3}) },
	"SetTags":           func(_ *engine.World, e *engine.Entity) { _ = e.SetTags("red") },
	"SetComponent":      func(_ *engine.World, e *engine.Entity) { _ = e.SetComponent("mesh", nil) },
	"Create":            func(w *engine.World, _ *engine.Entity) { _, _ = w.Create("New") },
	"SetTimeScale":      func(w *engine.World, _ *engine.Entity) { _ = w.SetTimeScale(2) },
	"SetGravity":        func(w *engine.World, _ *engine.Entity) { _ = w.Physics().SetGravity(mgl64.Vec3{}) },
	"SetEnabled":        func(w *engine.World, e *engine.Entity) { _ = w.Behaviors().On(e)[0].SetEnabled(true) },
	"BehaviorStore.Add": func(w *engine.World, e *engine.Entity) { _, _ = w.Behaviors().Add(e, "Adder", nil) },
}

func TestAChangeBetweenStepsWarnsOnce(t *testing.T) {
	for method, change := range changes {
		p := playTaped(t, counting(t, glue.Call{Func: func(int) {}}), adder)
		for range 3 {
			p.advance(5)
			change(p.world.World, p.world.ByKey("E0"))
		}
		p.said("history cannot keep the host's " + method + " between steps")
		p.rewind(10)
		p.said("the rewind to step 5 is not exact: it leaves out the host's " + method + " between steps, at step 5")
		change(p.world.World, p.world.ByKey("E0"))
		p.rewind(1) // to before the change
		p.said()
	}
}

func TestAChangeInACallWarnsUnlessItIsSimulated(t *testing.T) {
	for method, change := range changes {
		for _, simulated := range []bool{true, false} {
			call := glue.Call{Simulated: simulated, Func: func(c glue.Caller, _ int) { change(c.World, c.Script.Entity()) }}
			p := playTaped(t, counting(t, call), adder)
			p.advance(3)
			p.rewind(1)
			if simulated {
				p.said()
			} else {
				p.said("cannot keep the host's "+method+" in its call Counter_Add", "the rewind to step 2 is not exact")
			}
		}
	}
}

func TestACallIntoScriptFromACallIsRepeatedOrOwnedUpTo(t *testing.T) {
	call := glue.Call{Func: func(c glue.Caller, _ int) { _, _, _ = c.Script.Entity().Event("hit") }}
	p := playTaped(t, counting(t, call), adder)
	p.advance(5)
	p.rewind(1)
	if hits := p.eval(`$("E0").hits`); (hits == "4") == p.world.Timeline().Inexact {
		t.Errorf("it has %s hits; %v", hits, p.problems)
	}
}

func TestADigestFindsAChangeThatNothingElseSees(t *testing.T) {
	p := playTaped(t, scripting.Options{}, map[string]string{
		scripting.DefaultScene: scripttest.Crowd("Raw", 1), "raw.ts": `export class Raw extends Script { static memorySize = 64; }`,
	})
	p.advance(10)
	p.world.Behaviors().On(p.world.ByKey("E0"))[0].Memory()[0] = 1
	p.advance(60)
	p.rewind(5)
	p.said("the rewind to step 65 is not exact: the world differs by step 60")
}

type unsavable struct{ savedCounter }

func (unsavable) SaveState() *jsonc.Node { panic("not now") }

func TestASystemThatCannotBeSavedWarnsOnce(t *testing.T) {
	options := counting(t, glue.Call{Func: func(int) {}})
	options.Natives.AddSystem("counter", func(*engine.World) engine.System { return unsavable{} })
	p := playTaped(t, options, adder)
	p.advance(70)
	p.rewind(5)
	p.said(`the system "counter" cannot be saved, so a rewind or a replay may get it wrong: panic in Go code: not now`)
}
