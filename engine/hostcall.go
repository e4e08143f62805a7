package engine

import (
	"encoding/json"

	"github.com/filbert/filbert/storage/jsonc"
)

// argumentTape is a Tape that takes what the host tells behaviours in its turn, with the
// arguments as they are. Any other Tape gets only events, as edits whose arguments are JSON.
type argumentTape interface {
	NoteEvent(to *Entity, name string, args []any)
	// NoteMessage is for Send, and for Emit if to is nil.
	NoteMessage(to *Entity, name string, payload any, sender *Entity)
	NoteField(in *Instance, name string, value *jsonc.Node)
}

// hostTape gives the tape if the caller is the host, and otherwise nil. What
// play's own code does is not noted, since playing again makes it do that again.
func (w *World) hostTape() Tape {
	if w.run.store.Busy() || w.run.store.callingBack || !w.Playing() {
		return nil
	}
	return w.options.Tape
}

// HostsTurn reports whether the code that is running is outside play: the host's, between
// steps or directly within an [World.Exchange]. Playing again does not run it, so a Tape notes what it tells behaviours.
func (w *World) HostsTurn() bool {
	return w.run.store.depth == w.run.store.exchangeDepth && !w.run.store.callingBack
}

// argumentTape gives the tape if it is the host's turn, and the tape is of that sort.
func (w *World) argumentTape() (tape argumentTape, ok bool) {
	if w.HostsTurn() && w.Playing() {
		tape, ok = w.options.Tape.(argumentTape)
	}
	return tape, ok
}

// callBack runs Go code that is part of play, though it is not in a hook.
func (w *World) callBack(do func()) {
	outer := w.run.store.callingBack
	w.run.store.callingBack = true
	defer func() { w.run.store.callingBack = outer }()
	defer w.posts.leavePlay(w.posts.enterPlay())
	do()
}

func (w *World) noteEvent(to *Entity, name string, args []any) {
	if tape, ok := w.argumentTape(); ok {
		tape.NoteEvent(to, name, args)
	} else {
		w.noteChange("Event")
		w.noteHostCall(EditEvent, to.key, name, args)
	}
}

func (w *World) noteMessage(to *Entity, name string, payload any, sender *Entity) {
	if tape, ok := w.argumentTape(); ok {
		tape.NoteMessage(to, name, payload, sender)
	} else {
		w.noteChange("Send or Emit")
	}
}

// noteHostCall records a call that the host makes between steps, if its arguments are plain data.
func (w *World) noteHostCall(op EditOp, key, name string, args []any) {
	if w.hostTape() == nil {
		return
	}
	var value jsonc.Node
	if data, err := json.Marshal(args); err == nil && json.Unmarshal(data, &value) == nil {
		w.options.Tape.Edit(Edit{Op: op, Entity: key, Field: name, Value: &value})
	}
}
