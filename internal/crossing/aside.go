package crossing

import "maps"

// SetAside is for a rewind that may be cancelled. putBack leads each callback to the function that it has now.
func (l *Ledger) SetAside() (putBack func()) {
	was := *l // Begin replaces the rest of the maps, but for that of the recorded objects, which outlasts a rewind
	was.callbacks.known, was.callbacks.wanted = maps.Clone(l.callbacks.known), maps.Clone(l.callbacks.wanted)
	targets := map[*Callback]*Target{}
	for _, known := range l.callbacks.known {
		if callback := known.Value(); callback != nil {
			targets[callback] = callback.target.Load()
		}
	}
	return func() {
		was.recorded = l.recorded
		*l = was
		for callback, target := range targets {
			callback.target.Store(target)
		}
	}
}
