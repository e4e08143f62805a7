package debug

import (
	"slices"

	"github.com/filbert/filbert/scripting/internal/project"
	"github.com/filbert/filbert/storage/diag"
)

// This file says what becomes of a file that is saved while the game plays what has been already.

// savesSeen is the project as it was when the last stop ended.
type savesSeen struct {
	builds []*project.Build
	ofJSON uint64
}

func seeSaves(p *project.Project) savesSeen {
	_, ofJSON := p.Saves()
	return savesSeen{p.Newest(), ofJSON}
}

// TakesSave implements history.Guide.
func (t *trip) TakesSave() bool {
	if t.phase != roaming {
		return false
	}
	t.debugger.say(diag.Place{}, "the saved script begins a new future; what came after this step is dropped")
	return true
}

// mentionWaitingSaves is for the end of a stop.
func (d *Debugger) mentionWaitingSaves() {
	h, p := d.loader.History, d.loader.Project()
	was, now := d.saves, seeSaves(p)
	d.saves = now
	if !h.Repeating() || h.SaveIsDue() {
		return
	}
	const toApply = "; to apply it sooner, change a variable at a stop, which drops all that came after"
	code, data := !slices.Equal(was.builds, now.builds), was.ofJSON != now.ofJSON && d.loader.Inbox.Names(project.IsJSON)
	switch {
	case code && p.Err() != nil:
		d.say(diag.Place{}, "the save does not build, so the game goes on as it did: "+p.Err().Error())
	case h.InReplay() && (code || data):
		d.say(diag.Place{}, "the save waits until the replay has ended"+toApply)
	case data:
		d.say(diag.Place{}, "a saved scene, prefab or input file waits until the game is back in the present"+toApply)
	}
}
