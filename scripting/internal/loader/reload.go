package loader

import (
	"errors"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/live"
	"github.com/filbert/filbert/scripting/internal/project"
	"github.com/filbert/filbert/storage/diag"
)

// takeUpSaves commits what the watcher has built, and then the edits to scenes and prefabs.
func (l *Loader) takeUpSaves() {
	hints := l.Inbox.Take()
	l.reportNewWarnings()
	for root, newest := range l.project.Newest() {
		if warning := l.project.Roots[root].TakeWarning(); warning != nil {
			l.World.Report(warning)
		}
		if newest != l.loaded[root].Seen {
			_ = l.reload(root, newest, false) // it has been reported
		}
	}
	l.rescan(hints)
}

// rescan takes up the files that are not code.
func (l *Loader) rescan(hints []string) {
	l.World.Rescan(hints)
	if l.assets == nil {
		return
	}
	for _, name := range l.assets.Changes(hints) {
		l.options.AssetChanged(name)
	}
}

// Reload looks at every file now and reloads live. With everything, unchanged files run again too.
func (l *Loader) Reload(everything bool) error {
	if l.World.Behaviors().Busy() {
		return engine.ErrBusy
	}
	l.Runtime() // with the code as it was, so that the edit is loaded and reported once
	l.History.EndReplay()
	l.project.Rebuild()
	hints := l.Inbox.Take()
	l.reportNewWarnings()
	defer l.askedFor()()
	var problems diag.List
	l.History.Save(func() {
		for root, newest := range l.project.Newest() {
			if root == 0 || everything || newest != l.loaded[root].Seen || l.loaded[root].Err != nil {
				problems = append(problems, diag.From(l.reload(root, newest, everything))...)
			}
		}
		l.rescan(hints)
	})
	return problems.Err()
}

func (l *Loader) reload(root int, build *project.Build, everything bool) error {
	runtime := l.Runtime()
	l.History.NoteReload(root, build, everything)
	began := time.Now()
	outcome := Outcome{Mod: l.project.Roots[root].Name}
	if build != l.loaded[root].Seen {
		outcome.Build = build.Took
	}
	outcome.Changes, outcome.Err = l.load(runtime, root, build, everything)
	l.History.NoteLoaded()
	return l.announce(build, outcome, began)
}

// announce tells the host of a reload, and gives its error.
func (l *Loader) announce(build *project.Build, outcome Outcome, began time.Time) error {
	outcome.Commit = time.Since(began)
	l.reportBroken(build, outcome.Err)
	if outcome.Changes != nil {
		l.World.Report(outcome.Changes.Warnings)
	}
	if l.options.Reloaded != nil && !l.World.Muted() {
		l.options.Reloaded(outcome)
	}
	return outcome.Err
}

// ReloadFull looks at every file now and moves to a fresh runtime.
func (l *Loader) ReloadFull() error {
	if l.World.Behaviors().Busy() {
		return engine.ErrBusy
	}
	if !l.World.Playing() {
		return l.Reload(false)
	}
	l.History.EndReplay()
	began := time.Now()
	l.project.Rebuild()
	hints := l.Inbox.Take()
	l.reportNewWarnings()
	defer l.rescan(hints)
	defer l.askedFor()()
	return l.reloadFull(l.project.Newest(), time.Since(began))
}

func (l *Loader) reloadFull(builds []*project.Build, took time.Duration) error {
	l.History.NoteFullReload(builds)
	began := time.Now()
	fresh := l.newRuntime()
	changes, err := l.load(fresh, 0, builds[0], false)
	if err != nil {
		fresh.Close()
		return l.announce(builds[0], Outcome{Full: true, Build: took, Err: err}, began)
	}
	for mod := 1; mod < len(builds); mod++ {
		if _, err := l.load(fresh, mod, builds[mod], false); err != nil {
			l.reportBroken(builds[mod], err)
			_, err = l.loadLastGood(fresh, mod)
			l.World.Report(err)
		}
	}
	// Native behaviours have no code to reload, and go on as they are.
	var instances []*engine.Instance
	for _, instance := range l.World.Behaviors().All(nil) {
		if instance.Native() == nil {
			instances = append(instances, instance)
		}
	}
	l.World.Behaviors().Recreate(instances, func() {
		l.dropRuntime()
		l.runtime, fresh.Started = fresh, true
		l.History.NoteLoaded()
	})
	if l.runtime != fresh { // the world has said why
		fresh.Close()
		return l.announce(builds[0], Outcome{Full: true, Build: took, Err: errors.New("the fields' values cannot be carried over")}, began)
	}
	changes = &live.Report{Instances: len(instances), Warnings: changes.Warnings}
	return l.announce(builds[0], Outcome{Full: true, Build: took, Changes: changes}, began)
}
