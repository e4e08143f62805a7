package debug

import (
	"maps"
	"slices"

	"github.com/filbert/filbert/storage/diag"
)

// This file is what an editor needs of a game, apart from its stops.

// Look is [Stop.Look] between steps, in no frame. Its result has no Ref.
func (d *Debugger) Look(code string) (shown Variable, err error) {
	stop := &Stop{debugger: d, runtime: d.loader.Runtime(), read: true}
	d.standStill(stop.runtime, func() { shown, err = stop.Look(-1, code) })
	shown.Ref = 0
	return shown, err
}

// Place gives that of the script that is running, for a listener that hears it log. It is zero if none is.
func (d *Debugger) Place() diag.Place {
	if r := d.call.runtime; r != nil && r.Depth() > 0 && !d.busy {
		return r.Here().Place
	}
	return diag.Place{}
}

// Files lists the scripts that the game has, by their paths in diagnostics. It is safe from any goroutine.
func (d *Debugger) Files() []string {
	d.breakpoints.lock.Lock()
	defer d.breakpoints.lock.Unlock()
	return slices.Sorted(maps.Keys(d.breakpoints.units))
}

// BuildSaves builds any script that has been saved, without waiting for the watcher. After a stop, that has a save apply as the step ends.
func (d *Debugger) BuildSaves() {
	p := d.loader.Project()
	for _, build := range p.Newest() {
		if build.Code == nil {
			continue
		}
		for path, u := range build.Code.Units {
			if u.Package {
				continue
			}
			if text, ok := p.Saved(path); ok && text != u.Source {
				p.Rebuild()
				return
			}
		}
	}
}
