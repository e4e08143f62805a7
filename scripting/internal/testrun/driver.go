// Package testrun is the "filbert/test" module, and the Go side that steps the world for it.
package testrun

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/vm"
	"github.com/filbert/filbert/storage/diag"
)

// Declarations is the module's typings.
//
//go:embed test.d.ts
var Declarations string

var (
	//go:embed module.ts
	moduleSource string
	//go:embed matchers.ts
	matchersSource string
)

// Modules gives the sources that a build of a test file needs, by specifier.
func Modules() map[string]string {
	return map[string]string{"filbert/test": moduleSource, "filbert/test/matchers": matchersSource}
}

// Case is one test that a file declares.
type Case struct {
	Name    string
	Skipped bool
}

// Driver runs one test in a playing world whose code has a test file in it.
type Driver struct {
	World    *engine.World
	Machine  *vm.Machine
	Sounds   *Sounds
	MaxSteps int
	// CallWait is how long it waits for a host's asynchronous call.
	CallWait time.Duration

	update *engine.Edit // the updating load of a file that the test has asked for
	held   []heldAction
}

// heldAction is the first line of a test that holds or presses an action.
type heldAction struct {
	name string
	at   *diag.Diagnostic
}

// Sounds is an [engine.Audio] that keeps every sound that starts.
type Sounds []engine.Sound

// Handle implements [engine.Audio].
func (s *Sounds) Handle(event engine.AudioEvent) {
	if event.Op == engine.AudioPlay {
		*s = append(*s, event.Sound)
	}
}

// Cases lists the file's tests.
func (d *Driver) Cases() (cases []Case, err error) {
	if d.module() == nil {
		return nil, nil // the file does not import the module
	}
	listed, err := d.call("listAsJson")
	if err != nil {
		return nil, err
	}
	return cases, json.Unmarshal([]byte(listed.String()), &cases)
}

// What the module's next gives in place of a number of steps.
const (
	passed     = -1
	awaitsCall = -2
)

// Run runs a test to its end, or to the first fault, which the world has then reported.
func (d *Driver) Run(ctx context.Context, index int) error {
	_, err := d.call("start", index, d.host())
	for budget := int64(d.MaxSteps); err == nil && !d.faulted(); {
		var next goja.Value
		if next, err = d.call("next"); err != nil || next.ToInteger() == passed {
			break
		}
		steps := next.ToInteger()
		// A load counts as one, so that no loop can go on for ever.
		if budget -= max(steps, 1); budget < 0 {
			_, err = d.call("abort", fmt.Sprintf("the test needs more than the limit of %d steps", d.MaxSteps))
		} else if steps == awaitsCall {
			err = d.finishCalls(ctx)
		} else if err = d.advance(ctx, steps); err == nil && !d.faulted() {
			_, err = d.call("resume")
		}
	}
	if err == nil && !d.faulted() && d.Machine.Bindings.Tasks.HasUnownedErrand() {
		_, err = d.call("abort", "the test ended before an asynchronous call that it made had returned; await the call")
	}
	d.warnOfUnreadActions()
	return err
}

func (d *Driver) isGoObject(value goja.Value) bool {
	object, isObject := value.(*goja.Object)
	return isObject && d.Machine.Bindings.Values.IsHostObject(object)
}

// finishCalls is for a test that awaits a host's asynchronous call. No step passes meanwhile.
func (d *Driver) finishCalls(ctx context.Context) error {
	tasks := d.Machine.Bindings.Tasks
	if err := tasks.WaitForErrands(ctx, d.CallWait); err != nil {
		return err
	}
	if finished, slow := tasks.FinishUnowned(); !finished {
		_, err := d.call("abort", fmt.Sprintf("the test awaits %s, which has not returned after %v", slow, d.CallWait))
		return err
	}
	return nil
}

func (d *Driver) hold(action string, value float64) {
	d.World.Input().Hold(action, value)
	if !slices.ContainsFunc(d.held, func(held heldAction) bool { return held.name == action }) {
		d.held = append(d.held, heldAction{action, d.Machine.Here()})
	}
}

// warnOfUnreadActions waits for the end of the test, since a script may read an action long after it is first held.
func (d *Driver) warnOfUnreadActions() {
	for _, held := range d.held {
		if warning := d.World.CheckHold(held.name); warning != nil {
			warning.Place, warning.Stack = held.at.Place, held.at.Stack
			d.World.Report(warning)
		}
	}
}

// advance with no steps takes up a scene or a saved game that the test has asked for.
func (d *Driver) advance(ctx context.Context, steps int64) error {
	if update := d.update; update != nil {
		d.update = nil
		if err := d.World.Apply(*update); err != nil {
			return err
		}
	}
	if steps == 0 {
		d.World.Behaviors().RunPhase(engine.PhaseDrain)
		d.World.Render(0)
	}
	for ; steps > 0 && ctx.Err() == nil && !d.faulted(); steps-- {
		// So a result always comes in the step after its call, however fast the machine is.
		if err := d.Machine.Bindings.Tasks.WaitForErrands(ctx, d.CallWait); err != nil {
			return err
		}
		d.World.Step()
		d.World.Render(1 / d.World.Options().StepRate)
	}
	return ctx.Err()
}

func (d *Driver) faulted() bool { return d.World.Behaviors().FaultCount() > 0 }

func (d *Driver) module() *goja.Object {
	object, _ := d.Machine.VM.Get("filbert test driver").(*goja.Object)
	return object
}

func (d *Driver) call(method string, args ...any) (result goja.Value, err error) {
	values := make([]goja.Value, len(args))
	for i, arg := range args {
		values[i] = d.Machine.VM.ToValue(arg)
	}
	function, _ := goja.AssertFunction(d.module().Get(method))
	d.World.Behaviors().Guard(func() { result, err = d.Machine.Call(seam.Context{}, function, goja.Undefined(), values...) })
	d.World.Behaviors().FlushFaults()
	return result, err
}

func (d *Driver) host() map[string]any {
	asJSON := func(value any) (string, error) {
		data, err := json.Marshal(value)
		return string(data), err
	}
	input := d.World.Input()
	return map[string]any{
		"update":       d.queueUpdate,
		"hold":         d.hold,
		"point":        func(x, y float64) { input.SetPointer(engine.Pointer{X: x, Y: y, Aspect: 16.0 / 9}) },
		"clickButton":  d.clickButton,
		"click":        input.Click,
		"soundsAsJson": func() (string, error) { return asJSON(d.Sounds) },
		"drawnAsJson":  func() (string, error) { return asJSON(d.World.Drawn()) },
		"awaitsCall":   d.Machine.Bindings.Tasks.HasUnownedErrand,
		"isGoObject":   d.isGoObject,
		"show":         func(value goja.Value) string { return d.Machine.Bindings.Printer.Format(value) },
	}
}

// clickButton gives why it could not, or "".
func (d *Driver) clickButton(label string) (problem string) {
	if err := d.World.ClickButton(label); err != nil {
		return err.Error()
	}
	return ""
}

// queueUpdate reads the file now, so that a wrong name fails at the test's own line. It gives why it could not, or "".
func (d *Driver) queueUpdate(file string) (problem string) {
	if strings.HasSuffix(strings.ToLower(file), ".prefab.json") {
		return file + " is a prefab, not a saved game, so there is nothing to update"
	}
	data, err := d.World.ReadAsset(file)
	if err != nil {
		return err.Error()
	}
	d.update = &engine.Edit{Op: engine.EditLoadUpdated, File: file, Data: data}
	return ""
}

// Relocate moves a problem that arose inside the module to the author's line that called it.
func (d *Driver) Relocate(problem *diag.Diagnostic) {
	modules := Modules()
	problem.Stack = slices.DeleteFunc(slices.Clone(problem.Stack), func(frame diag.Frame) bool { return modules[frame.File] != "" })
	if modules[problem.File] != "" {
		if problem.Place, problem.Source = (diag.Place{}), ""; len(problem.Stack) > 0 {
			problem.Place = problem.Stack[0].Place
			d.Machine.Explain(problem)
		}
	}
	if len(problem.Stack) == 1 && problem.Script == "" {
		problem.Stack = nil // it would only repeat the place
	}
}
