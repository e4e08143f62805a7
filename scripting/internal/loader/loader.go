// Package loader keeps one world supplied with code. It makes the world's runtime,
// knows which build of each root runs there, and reloads when a save comes in.
package loader

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/assets"
	"github.com/filbert/filbert/scripting/internal/history"
	"github.com/filbert/filbert/scripting/internal/live"
	"github.com/filbert/filbert/scripting/internal/project"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/scripting/internal/release"
	"github.com/filbert/filbert/scripting/internal/vm"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// Options configures a Loader. Its functions may be nil.
type Options struct {
	// Engine is for the world. The loader fills in Language and Tape.
	Engine engine.Options
	Calls  *glue.Registry
	Limits vm.Limits

	// History keeps one. The rest of this group is for that.
	History     bool
	Record      io.Writer
	PhysicsName string
	Progress    func(done, total int)
	HostState   history.HostState
	Rewound     func(step int)
	Cancellable bool
	// StandIn calls SetStandIn. It must be set.
	StandIn func(*Loader) error

	// Heard reports whether anyone takes the world's reports.
	Heard        func() bool
	Log          func(level, text string)
	Reloaded     func(Outcome)
	AssetChanged func(path string)
}

// Outcome is how one reload went.
type Outcome struct {
	Mod           string
	Full          bool
	Build, Commit time.Duration
	Err           error
	Changes       *live.Report // may be nil if it failed
}

// Loader is a world's [engine.Language]. It belongs to the world's goroutine.
type Loader struct {
	World   *engine.World
	History *history.History // nil unless the options ask for one
	Inbox   *project.Inbox

	project *project.Project
	options Options
	assets  *assets.Tracker  // nil unless the host wants to hear of them
	loaded  []project.Loaded // for each root
	warned  diag.List        // the build's warnings that the world has heard
	// runtime is a fresh one for each Play. Outside Play it is made on demand, and only reads schemas.
	runtime  *live.Runtime
	loads    uint64                 // see Loads
	asked    bool                   // the host has asked for the reload that is running
	lasts    func(path string) bool // nil unless KeepRuntime has been called
	debugger Debugger               // nil unless one is attached
	standsIn bool                   // see SetStandIn
}

// New makes an empty world for a project's scripts.
func New(p *project.Project, options Options) *Loader {
	l := &Loader{Inbox: p.Subscribe(), project: p, options: options, loaded: make([]project.Loaded, len(p.Roots))}
	forWorld := options.Engine
	forWorld.Language = l
	if options.History {
		l.History = history.New(scripts{l}, history.Options{
			Project: p, Budget: options.Limits.Budget, Progress: options.Progress, HostState: options.HostState, Rewound: options.Rewound,
			Cancellable: options.Cancellable,
			Writes:      func(call string) bool { return seam.Writes(options.Calls, call) },
		})
		forWorld.Tape = l.History
	}
	l.World = engine.NewWorld(forWorld)
	if options.History {
		l.History.Attach(l.World, l.header(), options.Record)
	}
	return l
}

// TrackAssets starts to call AssetChanged. It waits to be asked, since it has to look at every file.
func (l *Loader) TrackAssets() {
	if l.assets == nil {
		l.assets = assets.NewTracker(l.options.Engine.Files)
	}
}

func (l *Loader) header() recording.Header {
	header := recording.Header{StepRate: l.World.Options().StepRate, Physics: l.options.PhysicsName}
	if policy := l.World.Options().Faults; policy.GoOn {
		header.FaultLimit = policy.Limit
	}
	for _, mod := range l.project.Roots[1:] {
		header.Mods = append(header.Mods, mod.Name)
	}
	return header
}

// Close frees the world and its runtime, without running any hook.
func (l *Loader) Close() {
	l.History.Close()
	l.project.Unsubscribe(l.Inbox)
	l.World.Close()
	l.dropRuntime()
}

// Sync takes up saves and the outcomes of asynchronous calls, unless the history is playing the past.
func (l *Loader) Sync() {
	if l.History.Sync() && l.Inbox.Waiting() {
		l.History.Save(l.takeUpSaves)
	}
	if l.standsIn && !l.History.Repeating() {
		l.World.Report(l.SetDebugger(nil))
	}
	if l.runtime != nil {
		l.runtime.Bindings.Tasks.Sync()
	}
}

// Resume carries on from a kept session. It needs a History.
func (l *Loader) Resume(ctx context.Context, options history.ResumeOptions) (history.Resumed, error) {
	defer l.reportNewWarnings() // the runtime may have been made in silence
	return l.History.Resume(ctx, options)
}

// Begin starts a fresh runtime.
func (l *Loader) Begin() {
	if l.debugger != nil {
		l.debugger.Began()
	}
	if l.lasts != nil {
		l.startOver()
		return
	}
	l.dropRuntime()
	l.Runtime()
}

// End drops the runtime.
func (l *Loader) End() {
	if l.lasts == nil {
		l.dropRuntime()
	}
}

// Type finds a script type by its present or former name, or gives nil.
func (l *Loader) Type(name string) engine.BehaviorType { return l.Runtime().Type(name) }

// TypeNames lists the script types. complete is false while code that could define more is broken.
func (l *Loader) TypeNames() (names []string, complete bool) {
	for _, schema := range l.Runtime().Schemas() {
		names = append(names, schema.Name)
	}
	return names, l.Err() == nil
}

// SaveVersion gives Save.version, for a saved game to hold.
func (l *Loader) SaveVersion() int { return l.Runtime().SaveVersion() }

// SaveFields reads the scripts' fields for a saved game.
func (l *Loader) SaveFields(instances []*engine.Instance, captured []*storage.ScriptFields, withStatics bool) (engine.SavedFields, error) {
	return l.Runtime().SaveFields(instances, captured, withStatics)
}

// Classes finds the classes whose objects fields may hold.
func (l *Loader) Classes() storage.Classes { return l.Runtime().Classes() }

// Statics describes the static @fields of a class, or gives nil.
func (l *Loader) Statics(class string) *storage.Schema { return l.Runtime().Statics(class) }

// LoadFields gives new instances, and the statics, the values that SaveFields took.
func (l *Loader) LoadFields(instances []*engine.Instance, saved engine.SavedFields, setFields func() map[*engine.Instance][]int) {
	l.Runtime().LoadFields(instances, saved, setFields)
}

// Err says why the newest code is not the code that is running, or is nil.
func (l *Loader) Err() error {
	l.Runtime()
	var problems diag.List
	for _, root := range l.loaded {
		problems = append(problems, diag.From(root.Err)...)
	}
	return problems.Err()
}

// Eval runs a line of TypeScript. shown is false if its value is undefined.
func (l *Loader) Eval(line string) (text string, shown bool, err error) {
	if release.Build { // before it is noted, or another build would run the line when it replays this run
		return "", false, fmt.Errorf("cannot run a line of script: %w", release.ErrNoCompiler)
	}
	behaviors := l.World.Behaviors()
	if behaviors.Busy() {
		return "", false, engine.ErrBusy
	}
	runtime := l.Runtime()
	l.History.NoteLine(line)
	behaviors.Guard(func() { text, shown, err = runtime.Eval(line) })
	behaviors.FlushFaults()
	return text, shown, err
}

// Call calls a script's method for the host.
func (l *Loader) Call(instance *engine.Instance, method string, args []any) (result any, err error) {
	l.History.NoteMethod(instance, method, args)
	l.World.Behaviors().Guard(func() { result, err = live.Invoke(instance, method, args) })
	return result, err
}

// CallExport calls a file's exported function for the host.
func (l *Loader) CallExport(file, name string, args []any) (result any, err error) {
	if !l.World.Playing() {
		return nil, engine.ErrNotPlaying
	}
	runtime, behaviors := l.Runtime(), l.World.Behaviors()
	l.History.NoteFunction(file, name, args)
	behaviors.Guard(func() { result, err = runtime.InvokeExport(file, name, args) })
	if !behaviors.Busy() {
		behaviors.FlushFaults()
	}
	return result, err
}

// Check loads the newest builds into a world that has no runtime yet, and gives their errors and warnings.
func (l *Loader) Check() (problems diag.List) {
	l.runtime = l.newRuntime()
	for root, build := range l.project.Newest() {
		report, err := l.load(l.runtime, root, build, false)
		problems = append(problems, diag.From(err)...)
		if report != nil {
			problems = append(problems, report.Warnings...)
		}
	}
	return problems
}

// Runtime gives the world's runtime. If there is none, it makes one, with the newest code that loads.
func (l *Loader) Runtime() *live.Runtime {
	if l.runtime != nil {
		return l.runtime
	}
	runtime := l.newRuntime()
	l.runtime = runtime
	l.reportNewWarnings()
	builds := l.project.Newest()
	if l.History != nil && l.World.Playing() {
		builds = l.History.TakeStartingBuilds()
	}
	for root := range l.loaded {
		if builds != nil {
			l.loadFirst(root, builds[root])
		} else {
			// In the middle of a run with a history, code changes only by a reload, which is noted.
			_, err := l.loadLastGood(runtime, root)
			l.World.Report(err)
		}
	}
	runtime.Started = l.World.Playing()
	l.History.NoteLoaded()
	return runtime
}

// loadFirst puts a build into a fresh runtime, or else the last code that loaded.
func (l *Loader) loadFirst(root int, build *project.Build) {
	loaded := &l.loaded[root]
	var report *live.Report
	err := loaded.Err
	switch failedBefore := loaded.Seen == build && err != nil; {
	case !failedBefore:
		report, err = l.load(l.runtime, root, build, false)
		l.reportBroken(build, err)
	case loaded.Good == nil: // nothing else can run, and a fresh runtime may get further
		report, err = l.load(l.runtime, root, build, false)
	}
	switch {
	case err == nil:
	case loaded.Good != nil:
		report, err = l.loadLastGood(l.runtime, root)
		l.World.Report(err)
	case l.History == nil || !l.World.Playing(): // a history has already noted what its run may fall back on
		report = l.loadFallback(root, build)
	}
	if report != nil && l.World.Playing() {
		l.World.Report(report.Warnings)
	}
}

// loadLastGood does nothing for a root that has never loaded.
func (l *Loader) loadLastGood(runtime *live.Runtime, root int) (*live.Report, error) {
	good := l.loaded[root].Good
	if good == nil {
		return nil, nil
	}
	return runtime.Load(l.project.Roots[root].Name, good, false)
}

// load tries one build of a root in a runtime, and keeps how that went.
func (l *Loader) load(runtime *live.Runtime, root int, build *project.Build, everything bool) (*live.Report, error) {
	l.loads++
	loaded := &l.loaded[root]
	loaded.Seen, loaded.Err = build, build.Err
	if build.Err != nil {
		return nil, build.Err
	}
	report, err := runtime.Load(l.project.Roots[root].Name, build.Code, everything)
	loaded.Err = err
	if err == nil {
		loaded.Good = build.Code
		l.project.Roots[root].NoteGood(build.Code)
	}
	return report, err
}

func (l *Loader) newRuntime() *live.Runtime {
	runtime := live.New(live.Options{
		World: l.World, Calls: l.options.Calls, Natives: l.options.Engine.Registry, Seed: l.World.Seed(),
		Limits: l.options.Limits, ValueDepth: l.World.Options().Limits.ValueDepth, Log: l.log,
		Present: func() *live.Runtime { return l.runtime },
	})
	if l.History != nil {
		runtime.SetTimekeeper(l.History)
	}
	if l.debugger != nil {
		l.World.Report(runtime.SetTracer(l.debugger))
	}
	return runtime
}

func (l *Loader) dropRuntime() {
	if l.runtime != nil {
		l.runtime.Close()
		l.runtime = nil
	}
}

func (l *Loader) log(level, text string) {
	w := l.World
	switch {
	case level == "overflow":
		w.Report(diag.Warnf(diag.Place{}, "%s", text))
	case l.options.Log != nil && !w.Muted() && (w.Playing() || w.Behaviors().Busy()):
		if l.runtime != nil {
			defer l.runtime.StopClock()() // the host may be writing to a full pipe
		}
		l.options.Log(level, text) // outside Play only the console speaks, and not a file that is being read for its schemas
	}
}
