package engine

import (
	"github.com/filbert/filbert/storage/jsonc"
)

// System is a simulation that steps with a playing world, just before its physics.
type System interface {
	// Step advances by dt seconds. An error is reported as a fault.
	Step(dt float64) error
	Close()
}

// SavedSystem is a System with state that belongs in a saved game. A world that keeps
// history also saves it about once a second, to check a rewind or a replay against.
type SavedSystem interface {
	System
	SaveState() *jsonc.Node
	LoadState(state *jsonc.Node) error
}

// System gives a playing world's system of that name, or nil.
func (w *World) System(name string) System {
	for _, system := range w.run.systems {
		if system.name == name {
			return system.System
		}
	}
	return nil
}

// systems is those of one run, in the order that they were registered.
type systems []namedSystem

type namedSystem struct {
	name string
	System
}

// start adds them one by one, so that a system can look up an earlier one as it is made.
func (s *systems) start(w *World) {
	for _, maker := range w.options.Registry.systems {
		*s = append(*s, namedSystem{name: maker.name, System: maker.make(w)})
	}
}

// step counts as a hook, so that what a system does is not taken for the host's doing and recorded.
func (s systems) step(dt float64, store *BehaviorStore) {
	store.Guard(func() {
		for _, system := range s {
			if err := system.step(dt); err != nil {
				store.Fault(err)
			}
		}
	})
}

func (s namedSystem) step(dt float64) (err error) {
	defer recovered(&err)
	return s.Step(dt)
}

func (s *systems) close() {
	for _, system := range *s {
		system.Close()
	}
	*s = nil
}

// save gives an object with each system's state under its name, or nil if none has any.
func (s systems) save() (states *jsonc.Node) {
	for _, system := range s {
		saved, ok := system.System.(SavedSystem)
		if !ok {
			continue
		}
		if state := saved.SaveState(); state != nil {
			if states == nil {
				states = jsonc.NewObject()
			}
			states.Set(system.name, state)
		}
	}
	return states
}

// load takes what save gave, and tells failed of each system that refuses its state.
func (s systems) load(states *jsonc.Node, failed func(name string, err error)) {
	for _, system := range s {
		saved, ok := system.System.(SavedSystem)
		if state := states.Get(system.name); ok && state != nil {
			if err := saved.LoadState(state); err != nil {
				failed(system.name, err)
			}
		}
	}
}
