package scripting

import (
	"slices"

	"github.com/filbert/filbert/scripting/internal/loader"
	"github.com/filbert/filbert/storage/diag"
)

// Listener hears a world that someone else has made, as a tool or an adapter must.
// Its functions are those of [WorldOptions], and may be nil.
type Listener struct {
	Log          func(level, text string)
	Report       func(*diag.Diagnostic)
	Reloaded     func(*ReloadReport)
	AssetChanged func(path string)
	Progress     func(done, total int)
}

// Observe tells a listener what happens from now until stop is called, after the functions of the world's own options.
func (w *World) Observe(listener Listener) (stop func()) {
	if listener.AssetChanged != nil {
		w.loader.TrackAssets()
	}
	*w.listeners = append(*w.listeners, &listener)
	return func() {
		// A copy, since a listener may stop while it is being told something.
		*w.listeners = slices.DeleteFunc(slices.Clone(*w.listeners), func(l *Listener) bool { return l == &listener })
	}
}

// listeners passes on what a world has to say.
type listeners []*Listener

func (all *listeners) log(level, text string) {
	for _, l := range *all {
		if l.Log != nil {
			l.Log(level, text)
		}
	}
}

func (all *listeners) report(problem *diag.Diagnostic) {
	for _, l := range *all {
		if l.Report != nil {
			l.Report(problem)
		}
	}
}

func (all *listeners) takeReports() bool {
	return slices.ContainsFunc(*all, func(l *Listener) bool { return l.Report != nil })
}

func (all *listeners) reloaded(outcome loader.Outcome) {
	for _, l := range *all {
		if l.Reloaded != nil {
			l.Reloaded(newReloadReport(outcome))
		}
	}
}

func (all *listeners) assetChanged(path string) {
	for _, l := range *all {
		if l.AssetChanged != nil {
			l.AssetChanged(path)
		}
	}
}

func (all *listeners) progress(done, total int) {
	for _, l := range *all {
		if l.Progress != nil {
			l.Progress(done, total)
		}
	}
}
