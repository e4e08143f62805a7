package history

import (
	"errors"
	"fmt"

	"github.com/filbert/filbert/internal/crossing"
	"github.com/filbert/filbert/scripting/internal/recording"
)

// This file notes and repeats what passes through a host's objects, callbacks and asynchronous calls.

var _ crossing.Tape = (*History)(nil)

// Ledger implements crossing.Tape.
func (h *History) Ledger() *crossing.Ledger { return &h.ledger }

// PlayingBack implements crossing.Tape.
func (h *History) PlayingBack() bool { return h.playback != nil }

func (h *History) copier() crossing.Copier {
	return crossing.Copier{World: h.world, Classes: h.ledger.Classes}
}

// NoteCallback implements crossing.Tape.
func (h *History) NoteCallback(callback *crossing.Callback, args []crossing.Tree) {
	if h.notingHost() {
		h.noteTold(recording.Event{Kind: recording.Callback, Text: h.ledger.IDOf(callback), Value: h.copier().Encode(args)})
	}
}

func (h *History) repeatCallback(event *recording.Event) {
	tree, err := h.copier().Decode(event.Value)
	h.world.Report(err)
	args, isList := tree.([]crossing.Tree)
	if callback := h.ledger.Find(event.Text); callback != nil && isList && err == nil {
		callback.Target().Repeat(args)
	}
}

// wantCallbacks keeps those that some events call from being freed before then.
func (h *History) wantCallbacks(events []*recording.Event) {
	for _, event := range events {
		if event.Kind == recording.Callback {
			h.ledger.Want(event.Text)
		}
		if _, isCall := callOf(event.Text); isCall && event.Answers() {
			if answer, _ := readToldAnswer(event.Data.Bytes()); answer != nil { // damage is reported when its turn comes
				h.wantCallbacks(answer.Told)
			}
		}
	}
}

// NoteOutcome implements crossing.Tape.
func (h *History) NoteOutcome(id string, result crossing.Tree, err error) {
	if h.noting() {
		h.note(recording.Event{Kind: recording.Outcome, Text: id, Value: h.copier().Encode(result), Error: failureText(err)})
	}
}

func (h *History) repeatOutcome(event *recording.Event) {
	result, err := h.copier().Decode(event.Value)
	if event.Error != "" {
		err = errors.New(event.Error)
	}
	if err != nil {
		result = nil
	}
	h.scripts.Bindings().Tasks.Settle(event.Text, result, err)
}

// lackedByHost says what scripts hold or have given that the host never saw, having been answered for by another process's recording. It may be nil.
func (h *History) lackedByHost() error {
	if !h.world.Playing() {
		return nil
	}
	const advice = "set Call.Simulated on such a call, if it can be made again"
	bindings := h.scripts.Bindings()
	if call := bindings.Tasks.UnheardCall(); call != "" {
		return fmt.Errorf("the host does not have the function that a script gave to %s in the recorded run (%s)", call, advice)
	}
	if class := bindings.Values.LostClass(); class != "" {
		return fmt.Errorf("the host does not have an object of the class %s that it gave to a script in the recorded run (%s)", class, advice)
	}
	return nil
}
