package scripting

import (
	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/live"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/scripting/internal/vm"
	"github.com/filbert/filbert/storage/diag"
)

// loaded is where one root's code stands in one world.
type loaded struct {
	seen *build     // the newest build that the world has tried
	good *unit.Code // the last code that loaded
	err  error      // why seen is not running
}

// language is a World as package engine sees it.
type language struct{ w *World }

func (l language) Sync() {
	if l.w.history.sync() && l.w.inbox.waiting.Load() {
		l.w.history.save(l.w.takeUpSaves)
	}
}

func (l language) Begin() {
	l.w.dropRuntime()
	l.w.needRuntime()
}

func (l language) End() { l.w.dropRuntime() }

func (l language) Type(name string) engine.BehaviorType {
	l.w.needRuntime()
	return l.w.runtime.Type(name)
}

func (l language) TypeNames() (names []string, complete bool) {
	complete = l.w.Err() == nil
	for _, schema := range l.w.runtime.Schemas() {
		names = append(names, schema.Name)
	}
	return names, complete
}

func (w *World) dropRuntime() {
	if w.runtime != nil {
		w.runtime.Close()
		w.runtime = nil
	}
}

func (w *World) newRuntime() *live.Runtime {
	options := w.scripts.options
	runtime := live.New(live.Options{
		World: w.World, Calls: options.Calls, Natives: options.Natives, Seed: w.Started().Seed,
		Limits:     vm.Limits{Budget: options.Limits.Budget, HeapBytes: options.Limits.HeapBytes, CallDepth: options.Limits.CallDepth},
		ValueDepth: w.Options().Limits.ValueDepth, Log: w.log,
	})
	if w.history != nil {
		runtime.Timekeeper = w.history
	}
	return runtime
}

func (w *World) log(level, text string) {
	switch {
	case level == "overflow":
		w.Report(diag.Warnf(diag.Place{}, "%s", text))
	case w.options.Log != nil && !w.Muted() && (w.Playing() || w.Behaviors().Busy()):
		w.options.Log(level, text) // outside Play only the console speaks, and not a file that is being read for its schemas
	}
}

// needRuntime makes a runtime if there is none, with the newest code that loads.
func (w *World) needRuntime() {
	if w.runtime != nil {
		return
	}
	w.runtime = w.newRuntime()
	builds := w.newestBuilds()
	if h := w.history; h != nil && w.Playing() {
		builds, h.starting = h.starting, nil
	}
	for i, r := range w.scripts.roots {
		state := &w.code[i]
		if builds == nil {
			// In the middle of a run with a history, code changes only by a reload, which is noted.
			if state.good != nil {
				_, err := w.runtime.Load(r.name, state.good, false)
				w.Report(err)
			}
			continue
		}
		newest := builds[i]
		var report *live.Report
		err := state.err
		if failed := state.seen == newest && err != nil; !failed {
			report, err = w.load(w.runtime, i, newest, false)
			w.Report(err)
		} else if state.good == nil { // nothing else can run, and a fresh runtime may get further
			report, err = w.load(w.runtime, i, newest, false)
		}
		if err != nil && state.good != nil {
			report, err = w.runtime.Load(r.name, state.good, false)
			w.Report(err)
		}
		if report != nil && w.Playing() {
			w.Report(report.Warnings)
		}
	}
	w.runtime.Started = w.Playing()
}

func (w *World) newestBuilds() (builds []*build) {
	for _, r := range w.scripts.roots {
		builds = append(builds, r.newest.Load())
	}
	return builds
}

// load tries one build of a root in a runtime, and records how that went.
func (w *World) load(runtime *live.Runtime, root int, b *build, everything bool) (report *live.Report, err error) {
	state := &w.code[root]
	state.seen, state.err = b, b.err
	if b.err == nil {
		if report, state.err = runtime.Load(w.scripts.roots[root].name, b.code, everything); state.err == nil {
			state.good = b.code
		}
	}
	return report, state.err
}
