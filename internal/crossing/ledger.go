package crossing

import (
	"strconv"

	"github.com/filbert/filbert/engine"
)

// Tape is what the bindings need of a world's history.
type Tape interface {
	Ledger() *Ledger
	// PlayingBack reports whether a recording stands in for the host.
	PlayingBack() bool
	// NoteCallback notes that the host is about to call a script's function.
	NoteCallback(callback *Callback, args []Tree)
	// NoteOutcome notes how an asynchronous call has ended.
	NoteOutcome(id string, result Tree, err error)
}

// TapeOf gives nil for a world that keeps no history.
func TapeOf(w *engine.World) Tape {
	tape, _ := w.Options().Tape.(Tape)
	return tape
}

// Ledger numbers the objects, callbacks and asynchronous calls of one run, so that a recording can name them. It outlasts
// a rewind. It keeps the objects alive: the call that gave one is not made again, and a script may hold it at any step.
type Ledger struct {
	// Classes are the host's. A runtime sets them as it starts.
	Classes Classes

	recorded numbering // upward from 1
	// simulated counts downward from -1. Those calls are made again, and may then give other objects.
	simulated numbering

	counts    map[string]int // see NextID
	callbacks callbacks
}

type identity struct {
	class *Class
	value any
}

type numbering struct {
	numbers map[identity]int
	objects map[int]*Object
	last    int
}

func (n *numbering) add(number int, object *Object) {
	if n.objects == nil {
		n.numbers, n.objects = map[identity]int{}, map[int]*Object{}
	}
	n.objects[number] = object
	if key := (identity{object.Class, object.Value}); object.Value != nil && n.numbers[key] == 0 {
		n.numbers[key] = number
	}
}

// Begin is for each start of a run. again is true if a rewind or a resume is about to repeat it.
func (l *Ledger) Begin(again bool) {
	l.simulated, l.counts = numbering{}, map[string]int{}
	if !again {
		l.recorded, l.callbacks.known = numbering{}, nil
	}
}

// NextID names a callback or an asynchronous call, as in "Path_Find 3". Each
// name has its own count, so that an edit which adds one call leaves the others their IDs.
func (l *Ledger) NextID(name string) string {
	l.counts[name]++
	return name + " " + strconv.Itoa(l.counts[name])
}

// NoteSimulated is told of each object that a Simulated call gives.
func (l *Ledger) NoteSimulated(object *Object) {
	if l.simulated.numbers[identity{object.Class, object.Value}] == 0 {
		l.simulated.last--
		l.simulated.add(l.simulated.last, object)
	}
}

func (l *Ledger) numberOf(object *Object) int {
	key := identity{object.Class, object.Value}
	for _, number := range []int{object.number, l.simulated.numbers[key], l.recorded.numbers[key]} {
		if number != 0 {
			return number
		}
	}
	l.recorded.last++
	object.number = l.recorded.last
	l.recorded.add(object.number, object)
	return object.number
}

// object gives one with no Value if it was another process's.
func (l *Ledger) object(class *Class, number int) *Object {
	among := &l.recorded
	if number < 0 {
		among = &l.simulated
	}
	if known := among.objects[number]; known != nil && known.Class == class {
		return known
	}
	absent := &Object{Class: class, number: number}
	among.add(number, absent)
	l.recorded.last = max(l.recorded.last, number)
	return absent
}

// Supply gives a Value to an object that had none.
func (l *Ledger) Supply(object *Object, value any) {
	object.Value = value
	if object.number > 0 {
		l.recorded.add(object.number, object)
	}
}
