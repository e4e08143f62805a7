package scripting

import (
	"errors"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/live"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/storage/diag"
)

// takeUpSaves commits what the watcher has built, and then the edits to scenes and prefabs.
func (w *World) takeUpSaves() {
	hints, posted := w.inbox.take()
	if !posted {
		return
	}
	for i, r := range w.scripts.roots {
		if warning := r.warning.Swap(nil); warning != nil {
			w.Report(warning)
		}
		if newest := r.newest.Load(); newest != w.code[i].seen {
			_ = w.reload(i, newest, false) // it has been reported
		}
	}
	w.Rescan(hints)
}

// Reload looks at every file now and reloads live, as a save does when the engine
// is watching. Even with nothing changed, it revives the scripts that faults have paused.
func (w *World) Reload() error { return w.reloadNow(false) }

// ReloadAll is Reload with every file run again, changed or not. The world comes
// out the same, which makes it a test of top-level code that a save could upset.
func (w *World) ReloadAll() error { return w.reloadNow(true) }

func (w *World) reloadNow(everything bool) error {
	if w.Behaviors().Busy() {
		return engine.ErrBusy
	}
	w.needRuntime() // with the code as it was, so that the edit is loaded and reported once
	w.history.endReplay()
	w.scripts.Rebuild()
	hints, _ := w.inbox.take()
	var problems diag.List
	w.history.save(func() {
		for i, newest := range w.newestBuilds() {
			if i == 0 || everything || newest != w.code[i].seen || w.code[i].err != nil {
				problems = append(problems, diag.From(w.reload(i, newest, everything))...)
			}
		}
		w.Rescan(hints)
	})
	return problems.Err()
}

func (w *World) reload(root int, newest *build, everything bool) error {
	w.needRuntime()
	w.history.noteReload(recording.Event{Kind: recording.Reload, Root: root, All: everything}, newest)
	began := time.Now()
	report := &ReloadReport{Mod: w.scripts.roots[root].name}
	if newest != w.code[root].seen {
		report.Build = newest.took
	}
	changes, err := w.load(w.runtime, root, newest, everything)
	w.finishReload(report, changes, err, began)
	return err
}

func (w *World) finishReload(report *ReloadReport, changes *live.Report, err error, began time.Time) {
	report.Commit, report.Errors = time.Since(began), diag.From(err)
	if changes != nil {
		report.Changes = *changes
	}
	w.Report(report.Errors)
	w.Report(report.Warnings)
	if w.options.Reloaded != nil && !w.Muted() {
		w.options.Reloaded(report)
	}
}

// ReloadFull looks at every file now and moves to a fresh runtime. Entities stay;
// each script is made anew with its @field values, and goes through the start-up
// hooks. If the game's code does not load, nothing changes.
func (w *World) ReloadFull() error {
	if w.Behaviors().Busy() {
		return engine.ErrBusy
	}
	if !w.Playing() {
		return w.Reload()
	}
	w.history.endReplay()
	rebuilt := time.Now()
	w.scripts.Rebuild()
	hints, _ := w.inbox.take()
	defer w.Rescan(hints)
	return w.reloadFull(w.newestBuilds(), time.Since(rebuilt))
}

func (w *World) reloadFull(builds []*build, took time.Duration) error {
	w.history.noteReload(recording.Event{Kind: recording.Full}, builds...)
	report, began := &ReloadReport{Full: true, Build: took}, time.Now()
	fresh := w.newRuntime()
	changes, err := w.load(fresh, 0, builds[0], false)
	if err != nil {
		fresh.Close()
		w.finishReload(report, nil, err, began)
		return err
	}
	for i, r := range w.scripts.roots[1:] {
		if _, modErr := w.load(fresh, i+1, builds[i+1], false); modErr != nil && w.code[i+1].good != nil {
			_, lastErr := fresh.Load(r.name, w.code[i+1].good, false)
			w.Report(errors.Join(modErr, lastErr))
		} else {
			w.Report(modErr)
		}
	}
	// Native behaviours have no code to reload, and go on as they are.
	var scripts []*engine.Instance
	for _, instance := range w.Behaviors().All(nil) {
		if instance.Native() == nil {
			scripts = append(scripts, instance)
		}
	}
	w.Behaviors().Recreate(scripts, func() {
		w.dropRuntime()
		w.runtime, fresh.Started = fresh, true
	})
	w.finishReload(report, &live.Report{Instances: len(scripts), Warnings: changes.Warnings}, nil, began)
	return nil
}
