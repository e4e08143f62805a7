package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/engine/physics/arcade"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

const sceneFile = "main.scene.json"

// fixture is a world over a folder of its own, with what it has reported.
type fixture struct {
	*engine.World
	t       testing.TB
	reports []string
}

type files = map[string]string

func withArcade() (physics.Backend, error) { return arcade.New(), nil }

// newFixture registers the behaviours, and opens the scene if there is one.
func newFixture(t testing.TB, options engine.Options, project files, behaviors map[string]any) *fixture {
	t.Helper()
	f := &fixture{t: t}
	options.Dir, options.Registry = t.TempDir(), &engine.Registry{}
	options.Report = func(problem *diag.Diagnostic) { f.reports = append(f.reports, problem.Error()) }
	for name, prototype := range behaviors {
		f.must(options.Registry.AddBehavior(name, prototype))
	}
	f.World = engine.NewWorld(options)
	t.Cleanup(f.Close)
	for name, content := range project {
		f.write(name, content)
	}
	if project[sceneFile] != "" {
		f.must(f.Open(sceneFile))
	}
	return f
}

func (f *fixture) play() *fixture {
	f.t.Helper()
	f.must(f.Play())
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) refuses(err error, cause string) {
	f.t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		f.t.Errorf("want an error with %q, got %v", cause, err)
	}
}

func (f *fixture) path(name string) string { return filepath.Join(f.Options().Dir, name) }

func (f *fixture) write(name, content string) {
	f.t.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	f.must(os.WriteFile(f.path(name), []byte(content), 0o644))
}

func (f *fixture) read(name string) string {
	f.t.Helper()
	content, err := os.ReadFile(f.path(name))
	f.must(err)
	return string(content)
}

func (f *fixture) json(text string) *jsonc.Node {
	f.t.Helper()
	node, err := jsonc.Parse("", []byte(text))
	f.must(err)
	return node
}

// spawn makes an entity with one behaviour.
func (f *fixture) spawn(name, behavior string) *engine.Instance {
	f.t.Helper()
	entity, err := f.Create(name)
	f.must(err)
	instance, err := f.Behaviors().Add(entity, behavior, nil)
	f.must(err)
	return instance
}

func (f *fixture) steps(n int) {
	for range n {
		f.Step()
	}
}

// journal notes what hooks have run.
type journal struct{ lines []string }

func (j *journal) note(line string) { j.lines = append(j.lines, line) }

// expect checks and forgets the notes so far.
func (j *journal) expect(t testing.TB, want string) {
	t.Helper()
	if got := strings.Join(j.lines, " "); got != want {
		t.Errorf("want %q, got %q", want, got)
	}
	j.lines = nil
}

// hooked runs a function from each of its hooks.
type hooked struct {
	Level int `field:"level"`
	run   func(engine.Hook, engine.Tick)
}

func (h *hooked) OnCreate(t engine.Tick)     { h.run(engine.OnCreate, t) }
func (h *hooked) OnAwake(t engine.Tick)      { h.run(engine.OnAwake, t) }
func (h *hooked) OnEnable(t engine.Tick)     { h.run(engine.OnEnable, t) }
func (h *hooked) OnStart(t engine.Tick)      { h.run(engine.OnStart, t) }
func (h *hooked) OnUpdate(t engine.Tick)     { h.run(engine.OnUpdate, t) }
func (h *hooked) OnLateUpdate(t engine.Tick) { h.run(engine.OnLateUpdate, t) }
func (h *hooked) OnRender(t engine.Tick)     { h.run(engine.OnRender, t) }
func (h *hooked) OnDisable(t engine.Tick)    { h.run(engine.OnDisable, t) }
func (h *hooked) OnDestroy(t engine.Tick)    { h.run(engine.OnDestroy, t) }

func (h *hooked) OnMessage(t engine.Tick, _ string, _ any, _ *engine.Entity) {
	h.run(engine.OnMessage, t)
}
func (h *hooked) OnTriggerEnter(t engine.Tick, _ *engine.Entity) { h.run(engine.OnTriggerEnter, t) }
func (h *hooked) OnTriggerStay(t engine.Tick, _ *engine.Entity)  { h.run(engine.OnTriggerStay, t) }
func (h *hooked) OnTriggerExit(t engine.Tick, _ *engine.Entity)  { h.run(engine.OnTriggerExit, t) }

// hooks gives one behaviour, called Hooked.
func hooks(run func(engine.Hook, engine.Tick)) map[string]any {
	return map[string]any{"Hooked": &hooked{run: run}}
}

func (j *journal) hooks() map[string]any {
	return hooks(func(hook engine.Hook, _ engine.Tick) { j.note(hook.String()) })
}

func idle() map[string]any { return hooks(func(engine.Hook, engine.Tick) {}) }
