package engine

import (
	"encoding/json"

	"github.com/filbert/filbert/storage/jsonc"
)

// argumentTape is a Tape that takes what the host tells behaviours between steps, with the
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

// callBack runs Go code that is part of play, though it is not in a hook.
func (w *World) callBack(do func()) {
	outer := w.run.store.callingBack
	w.run.store.callingBack = true
	defer func() { w.run.store.callingBack = outer }()
	defer w.posts.leavePlay(w.posts.enterPlay())
	do()
}

func (w *World) noteEvent(to *Entity, name string, args []any) {
	if tape, ok := w.hostTape().(argumentTape); ok {
		tape.NoteEvent(to, name, args)
	} else {
		w.noteChange("Event")
		w.noteHostCall(EditEvent, to.key, name, args)
	}
}

func (w *World) noteMessage(to *Entity, name string, payload any, sender *Entity) {
	if tape, ok := w.hostTape().(argumentTape); ok {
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
