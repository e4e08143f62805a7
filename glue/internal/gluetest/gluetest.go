// Package gluetest gives the tests under glue a runtime with the "filbert" module
// in a playing world, and no compiler, watchdog or reloads.
package gluetest

import (
	"errors"
	"testing"

	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/tasks"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/storage/diag"
)

// Probe is a native behaviour, which also lends its instance to each test script.
type Probe struct {
	Speed  float64    `field:"speed"`
	Offset mgl64.Vec3 `field:"offset"`
}

// Rig is a runtime and its host. The module's exports are globals in it.
type Rig struct {
	*calls.Runtime
	// Sealed is the seal that code runs under.
	Sealed gate.Seal
	// Logged has "level: text" for each line, and Reported the message of each warning and fault.
	Logged, Reported []string

	t       *testing.T
	context tasks.Context
}

// New makes a rig with the built-in calls.
func New(t *testing.T) *Rig {
	t.Helper()
	return NewWith(t, nil)
}

// NewWith makes a rig with a host's calls too.
func NewWith(t *testing.T, registry *glue.Registry) *Rig {
	t.Helper()
	r, natives := &Rig{t: t}, &engine.Registry{}
	r.Must(natives.AddBehavior("Probe", &Probe{Speed: 2}))
	world := engine.NewWorld(engine.Options{
		Registry: natives,
		Report:   func(problem *diag.Diagnostic) { r.Reported = append(r.Reported, problem.Message) },
	})
	t.Cleanup(world.Close)
	r.Must(world.Play())

	vm := goja.New()
	vm.SetAsyncContextTracker(&tracker{rig: r})
	r.Runtime = seam.Install(vm, world, r, registry)
	for _, name := range r.Module.GetOwnPropertyNames() {
		r.Must(vm.Set(name, r.Module.Get(name)))
	}
	return r
}

// Must ends the test if err is not nil.
func (r *Rig) Must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// Eval runs JavaScript that must not throw.
func (r *Rig) Eval(code string) goja.Value {
	r.t.Helper()
	value, err := r.VM.RunString(code)
	r.Must(err)
	return value
}

// Expect runs JavaScript, and compares its value as a console shows it, or else "throws " and the message.
func (r *Rig) Expect(code, want string) {
	r.t.Helper()
	var got string
	var thrown *goja.Exception
	if value, err := r.VM.RunString(code); errors.As(err, &thrown) {
		got = "throws " + r.Printer.Message(thrown.Value())
	} else {
		r.Must(err)
		got = r.Printer.Format(value)
	}
	if got != want {
		r.t.Errorf("%s\n got: %s\nwant: %s", code, got, want)
	}
}

// AddScript makes a script on a new entity, and a global of the same name that holds it.
func (r *Rig) AddScript(name, class string) *handles.Script {
	r.t.Helper()
	entity, err := r.World.Create(name)
	r.Must(err)
	instance, err := r.World.Behaviors().Add(entity, "Probe", nil)
	r.Must(err)
	r.Handles.PrepareConstruction(nil)
	script := &handles.Script{Object: r.Eval("new (" + class + ")()").(*goja.Object), Instance: instance}
	r.Must(r.Handles.Attach(script))
	r.Must(r.VM.Set(name, script.Object))
	return script
}

// Step runs some steps of the world, each of a sixtieth of a second.
func (r *Rig) Step(count int) {
	for range count {
		r.World.Step()
	}
}

// Run implements calls.Host.
func (r *Rig) Run(context tasks.Context, fn goja.Callable, this goja.Value, args ...goja.Value) (goja.Value, bool) {
	outer := r.context
	r.context = context
	result, err := fn(this, args...)
	r.context = outer
	if err != nil && !context.Fail(err) {
		r.Reported = append(r.Reported, err.Error())
	}
	return objects.OrUndefined(result), err == nil
}

// Context implements calls.Host.
func (r *Rig) Context() tasks.Context { return r.context }

// Seal implements calls.Host.
func (r *Rig) Seal() *gate.Seal { return &r.Sealed }

// Log implements calls.Host.
func (r *Rig) Log(level, text string) { r.Logged = append(r.Logged, level+": "+text) }

// ScriptName implements calls.Host, which has no script types.
func (r *Rig) ScriptName(*goja.Object) string { return "" }

// ScriptClass implements calls.Host.
func (r *Rig) ScriptClass(string) *goja.Object { return nil }

// ScriptOf implements calls.Host.
func (r *Rig) ScriptOf(engine.Behavior) *handles.Script { return nil }

// OnUnload implements calls.Host.
func (r *Rig) OnUnload(*goja.Object) error { return errors.New("no file is loading") }

// tracker carries the context across an await.
type tracker struct {
	rig   *Rig
	outer tasks.Context
}

func (t *tracker) Grab() any { return t.rig.context }
func (t *tracker) Resumed(context any) {
	t.outer, t.rig.context = t.rig.context, context.(tasks.Context)
}
func (t *tracker) Exited() { t.rig.context = t.outer }
