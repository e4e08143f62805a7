package scripting

import (
	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/live"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// World is an [engine.World] whose scripts are TypeScript. It belongs to one goroutine.
type World struct {
	*engine.World
	scripts *ScriptEngine
	options WorldOptions
	inbox   inbox
	code    []loaded // for each root
	// runtime is a fresh one for each Play. Outside Play it is made on demand, and only reads schemas.
	runtime *live.Runtime
	history *history // nil unless the options ask for one
}

// NewWorld makes an empty world. Open a scene in it, then Play.
func (e *ScriptEngine) NewWorld(options WorldOptions) *World {
	w := &World{scripts: e, options: options, code: make([]loaded, len(e.roots))}
	w.inbox.signal = make(chan struct{}, 1)
	var tape engine.Tape
	if options.History || options.Record != nil {
		w.history = &history{w: w}
		tape = w.history
	}
	w.World = engine.NewWorld(engine.Options{
		Dir: e.options.Dir, Files: e.options.Files, Limits: e.options.Limits.Limits, Registry: e.options.Natives, Physics: e.options.Physics,
		Seed: options.Seed, StepRate: options.StepRate, MaxStepsPerFrame: options.MaxStepsPerFrame, SaveDir: options.SaveDir,
		Audio: options.Audio, Canvas: options.Canvas, Report: options.Report, Language: language{w}, Tape: tape,
	})
	if options.Record != nil {
		w.history.recorder = newRecorder(w, options.Record)
	}
	e.lock.Lock()
	defer e.lock.Unlock()
	e.worlds = append(e.worlds, w)
	return w
}

// Engine gives the ScriptEngine that made the world.
func (w *World) Engine() *ScriptEngine { return w.scripts }

// Close frees the world and its runtime, without running any hook.
func (w *World) Close() {
	w.history.close()
	w.scripts.forget(w)
	w.World.Close()
	w.dropRuntime()
}

// Pending receives when a save has been built. A host that is not stepping can wait on it, and then call Sync.
func (w *World) Pending() <-chan struct{} { return w.inbox.signal }

// Err says why the newest code is not the code that is running, or is nil.
func (w *World) Err() error {
	w.needRuntime()
	var problems diag.List
	for _, root := range w.code {
		problems = append(problems, diag.From(root.err)...)
	}
	return problems.Err()
}

// Schemas describes every script and native behaviour, sorted by name.
func (w *World) Schemas() (schemas []*storage.Schema) {
	for _, name := range w.Behaviors().TypeNames() {
		schemas = append(schemas, w.Behaviors().Type(name).Schema())
	}
	return schemas
}

// Eval runs a line of TypeScript with the API, the script classes and `$(entity)`
// in scope, and gives its value as a console shows it. shown is false for undefined.
func (w *World) Eval(line string) (text string, shown bool, err error) {
	if w.Behaviors().Busy() {
		return "", false, engine.ErrBusy
	}
	w.needRuntime()
	w.history.noteLine(line)
	w.Behaviors().Guard(func() { text, shown, err = w.runtime.Eval(line) })
	w.Behaviors().FlushFaults()
	return text, shown, err
}

// StateEntry is one value of a script that is not a @field, as text.
type StateEntry = live.StateEntry

// PrivateState shows a script's other fields, for an inspector.
func (w *World) PrivateState(instance *engine.Instance) []StateEntry {
	return live.PrivateState(instance)
}
