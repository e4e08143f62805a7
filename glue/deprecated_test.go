package glue_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// oldHost is a runtime written against the first release: it has one script type, and assigns the fields of Bindings itself.
type oldHost struct {
	vm       *goja.Runtime
	bindings *glue.Bindings
	class    *goja.Object
	logged   []string
	contexts []glue.Context
}

func (h *oldHost) Run(context glue.Context, fn goja.Callable, this goja.Value, args ...goja.Value) (goja.Value, bool) {
	outer := h.bindings.Context
	h.bindings.Context = context
	h.contexts = append(h.contexts, context)
	result, err := fn(this, args...)
	h.bindings.Context = outer
	if err != nil {
		context.Fail(err)
	}
	return result, err == nil
}

func (h *oldHost) ScriptName(*goja.Object) string  { return "Door" }
func (h *oldHost) ScriptClass(string) *goja.Object { return h.class }
func (h *oldHost) OnUnload(*goja.Object) error     { return nil }
func (h *oldHost) Log(_, text string)              { h.logged = append(h.logged, text) }

func (h *oldHost) Sync()                           {}
func (h *oldHost) Begin()                          {}
func (h *oldHost) End()                            {}
func (h *oldHost) Type(string) engine.BehaviorType { return h }
func (h *oldHost) TypeNames() ([]string, bool)     { return []string{"Door"}, true }
func (h *oldHost) Schema() *storage.Schema         { return &storage.Schema{Name: "Door"} }
func (h *oldHost) Prototype() *goja.Object         { return h.class.Get("prototype").(*goja.Object) }

func (h *oldHost) New(instance *engine.Instance) (engine.Behavior, error) {
	behavior := &oldBehavior{host: h, script: glue.Script{Instance: instance}}
	h.bindings.PrepareConstruction(nil)
	object, err := h.vm.New(h.class)
	if err != nil {
		return nil, err
	}
	behavior.script.Object = object
	return behavior, h.bindings.Attach(&behavior.script)
}

type oldBehavior struct {
	host   *oldHost
	script glue.Script
}

func (b *oldBehavior) Script() *glue.Script              { return &b.script }
func (b *oldBehavior) Hooks() engine.HookSet             { return engine.HookSet(0).With(engine.OnCreate) }
func (b *oldBehavior) Field(int) storage.Value           { return nil }
func (b *oldBehavior) SetField(int, storage.Value) error { return nil }
func (b *oldBehavior) Release()                          { b.host.bindings.Detach(&b.script) }

func (b *oldBehavior) Call(hook engine.Hook, _ *engine.HookArgs) error {
	method, _ := goja.AssertFunction(b.script.Object.Get(hook.String()))
	b.host.Run(glue.Context{Script: &b.script, Origin: hook}, method, b.script.Object)
	return nil
}

func newOldHost(t *testing.T) (*oldHost, *engine.World, func(code string) goja.Value) {
	h := &oldHost{vm: goja.New()}
	world := engine.NewWorld(engine.Options{Language: h, Report: func(*diag.Diagnostic) {}})
	t.Cleanup(world.Close)
	h.bindings = glue.Install(h.vm, world, h, nil)
	if err := errors.Join(world.Play(), h.vm.Set("filbert", h.bindings.Module)); err != nil {
		t.Fatal(err)
	}
	return h, world, func(code string) goja.Value {
		value, err := h.vm.RunString(code)
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestAReleasedHostStillRunsScripts(t *testing.T) {
	h, world, eval := newOldHost(t)
	h.class = eval(`var Door = class extends filbert.Script {
		onCreate() { setTimeout(function () { console.log(this.entity.getScript(Door) === this); throw new Error("jammed"); }, 20); }
	}; Door`).(*goja.Object)
	door := eval(`filbert.Scene.create("Front").addScript(Door)`).(*goja.Object)
	for range 4 {
		world.Step()
	}
	if len(h.contexts) != 2 || !slices.Equal(h.logged, []string{"true"}) {
		t.Fatalf("%d calls logged %q", len(h.contexts), h.logged)
	}
	hook, timer := h.contexts[0], h.contexts[1]
	if timer.Script != hook.Script || timer.Origin != engine.OnCreate || timer.Script.Object != door || !timer.Script.Instance.Faulted() {
		t.Errorf("the hook ran as %+v, and its timer as %+v", hook, timer)
	}
	if h.bindings.Kind(door) != glue.EngineObject || h.bindings.ToGo(door) != any(world.Find("Front")) {
		t.Error("the script is not known as one")
	}
}

func TestAReleasedSealWithAStreamStopsTheClockAndStillLogs(t *testing.T) {
	h, world, eval := newOldHost(t)
	world.Step()
	stream := func() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }
	const code = `try { filbert.Time.step; } catch { console.log("sealed"); } console.log(performance.now() === 0); Math.random()`
	h.bindings.Seal = glue.Seal{Where: "a test"}
	shared := eval(code).ToFloat()
	h.bindings.Seal.Random = stream()
	own := eval(code).ToFloat()
	if want := []string{"sealed", "false", "sealed", "true"}; !slices.Equal(h.logged, want) || own != stream().Float64() || own == shared {
		t.Errorf("it logged %q, and drew %v and %v", h.logged, shared, own)
	}
}
