package crossing

import (
	"maps"
	"slices"
	"strconv"
	"sync/atomic"
	"weak"
)

// Target is a script's function, as one runtime has it.
type Target interface {
	// Repeat makes a call that the host once made.
	Repeat(args []Tree)
}

// Callback stands between the func that a host holds and a script's function. A rewind makes a new runtime, and does
// not make the call again by which the host got the func. So it gives the same Callback a new Target.
type Callback struct {
	id     string
	target atomic.Pointer[Target]
}

// Target may be called from any goroutine.
func (c *Callback) Target() Target { return *c.target.Load() }

// NewCallback makes one that no recording can name.
func NewCallback(target Target) *Callback {
	made := &Callback{}
	made.target.Store(&target)
	return made
}

type callbacks struct {
	known   map[string]weak.Pointer[Callback]
	sweepAt int // the size at which dead entries are next looked for
	// wanted keeps alive those that a playback is going to call, whether or not the host still holds them.
	wanted map[string]*Callback
	// own are those of the innermost call that has any. A recording names them by their place,
	// so that a call which does the same in each step is noted only once.
	own []*Callback
}

// Callback numbers a function that is given to the call with a name. If a recording
// answers for that call, it gives the Callback that was made the first time, if there still is one.
func (l *Ledger) Callback(name string, target Target, answered bool) *Callback {
	all, id := &l.callbacks, l.NextID(name)
	callback := all.known[id].Value()
	if callback == nil || !answered {
		callback = &Callback{id: id}
	}
	callback.target.Store(&target)
	if len(all.known) >= all.sweepAt {
		maps.DeleteFunc(all.known, func(_ string, p weak.Pointer[Callback]) bool { return p.Value() == nil })
		all.sweepAt = 2*len(all.known) + 16
	}
	if all.known == nil {
		all.known = map[string]weak.Pointer[Callback]{}
	}
	all.known[id] = weak.Make(callback)
	if l.IsWanted(callback) {
		all.wanted[id] = callback
	}
	return callback
}

// Want is told of each ID that a playback names.
func (l *Ledger) Want(id string) {
	if l.callbacks.wanted == nil {
		l.callbacks.wanted = map[string]*Callback{}
	}
	l.callbacks.wanted[id] = l.callbacks.known[id].Value()
}

// WantNone undoes every Want.
func (l *Ledger) WantNone() { l.callbacks.wanted = nil }

// IsWanted reports whether the host went on to call a callback after the call that took it.
func (l *Ledger) IsWanted(callback *Callback) bool {
	_, wanted := l.callbacks.wanted[callback.id]
	return wanted
}

// Open says that a call with some callbacks is under way, until leave is called.
func (l *Ledger) Open(own []*Callback) (leave func()) {
	outer := l.callbacks.own
	l.callbacks.own = own
	return func() { l.callbacks.own = outer }
}

// IDOf gives what a recording calls a callback.
func (l *Ledger) IDOf(callback *Callback) string {
	if place := slices.Index(l.callbacks.own, callback); place >= 0 {
		return strconv.Itoa(place)
	}
	return callback.id
}

// Find is the inverse of IDOf. It gives nil if edited code has made no such callback.
func (l *Ledger) Find(id string) *Callback {
	if place, err := strconv.Atoi(id); err == nil && place >= 0 && place < len(l.callbacks.own) {
		return l.callbacks.own[place]
	}
	return l.callbacks.known[id].Value()
}
