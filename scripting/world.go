package scripting

import (
	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/debug"
	"github.com/filbert/filbert/scripting/internal/live"
	"github.com/filbert/filbert/scripting/internal/loader"
	"github.com/filbert/filbert/scripting/internal/vm"
	"github.com/filbert/filbert/storage"
)

// World is an [engine.World] whose scripts are TypeScript. It belongs to one goroutine.
type World struct {
	*engine.World
	scripts   *ScriptEngine
	loader    *loader.Loader
	listeners *listeners
	fileCheck fileCheck
}

// NewWorld makes an empty world. Open a scene in it, then Play.
func (e *ScriptEngine) NewWorld(options WorldOptions) *World {
	limits := e.options.Limits
	if options.Data == nil && e.options.NewData != nil {
		options.Data = e.options.NewData()
		if options.HostState == nil {
			options.HostState, _ = options.Data.(HostState)
		}
	}
	heard := &listeners{}
	l := loader.New(e.project, loader.Options{
		Engine: engine.Options{
			Dir: e.options.Dir, Files: e.options.Files, Limits: limits.Limits, Registry: e.options.Natives, Physics: e.options.Physics,
			Seed: options.Seed, StepRate: options.StepRate, MaxStepsPerFrame: options.MaxStepsPerFrame, SaveDir: options.SaveDir,
			Slots: options.Slots, Faults: e.options.Faults,
			Audio: options.Audio, Canvas: options.Canvas, Report: heard.report, Data: options.Data,
		},
		Calls:   e.options.Calls,
		Limits:  vm.Limits{Budget: limits.Budget, HeapBytes: limits.HeapBytes, CallDepth: limits.CallDepth, Watch: &e.watch, Interpret: e.options.Interpret},
		History: options.History || options.Record != nil,
		Record:  options.Record, PhysicsName: e.options.PhysicsName, Progress: heard.progress, Log: heard.log,
		Heard: heard.takeReports, AssetChanged: heard.assetChanged, Reloaded: heard.reloaded,
		HostState: options.HostState, Rewound: options.Rewound, StandIn: debug.StandIn,
		Cancellable: e.options.canCancelRewinds(options.HostState),
	})
	world := &World{World: l.World, scripts: e, loader: l, listeners: heard}
	world.Observe(Listener{Log: options.Log, Report: options.Report, Reloaded: options.Reloaded, AssetChanged: options.AssetChanged, Progress: options.Progress})
	return world
}

// Engine gives the ScriptEngine that made the world.
func (w *World) Engine() *ScriptEngine { return w.scripts }

// Close frees the world and its runtime, without running any hook. The one exception
// is onBeforeSave, for the state at exit of a session that [World.Resume] keeps.
func (w *World) Close() { w.loader.Close() }

// Pending receives when a save has been built. A host that is not stepping can wait on it, and then call Sync.
func (w *World) Pending() <-chan struct{} { return w.loader.Inbox.Pending() }

// Err says why the newest code is not the code that is running, or is nil.
func (w *World) Err() error { return w.loader.Err() }

// Reload looks at every file now and reloads live, as a save does when the engine
// is watching. Even with nothing changed, it revives the scripts that faults have paused.
func (w *World) Reload() error { return w.loader.Reload(false) }

// ReloadAll is Reload with every file run again, changed or not. The world comes
// out the same, which makes it a test of top-level code that a save could upset.
func (w *World) ReloadAll() error { return w.loader.Reload(true) }

// ReloadFull looks at every file now and moves to a fresh runtime. Entities stay;
// each script is made anew with its @field values, and goes through the start-up
// hooks. If the game's code does not load, nothing changes.
func (w *World) ReloadFull() error { return w.loader.ReloadFull() }

// Schemas describes every script and native behaviour, sorted by name.
func (w *World) Schemas() (schemas []*storage.Schema) {
	for _, name := range w.Behaviors().TypeNames() {
		schemas = append(schemas, w.Behaviors().Type(name).Schema())
	}
	return schemas
}

// Eval runs a line of TypeScript with the API, the script classes, the project's exports, `$(entity)`
// and `$file(path)` in scope, and gives its value as a console shows it. shown is false for undefined.
// A line that is left awaiting something says so, and logs its value when that comes.
func (w *World) Eval(line string) (text string, shown bool, err error) {
	return w.loader.Eval(line)
}

// PrivateState shows a script's other fields, for an inspector.
func (w *World) PrivateState(instance *engine.Instance) []StateEntry {
	return live.PrivateState(instance)
}
