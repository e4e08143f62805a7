package engine

// A tape cannot keep a change that the host makes directly, as with SetPosition. Each method
// that makes one says so here, so that the tape can warn that a rewind will leave it out.

// changeTape is a Tape that wants to know of them.
type changeTape interface {
	// NoteChange names the method. ofPlay is true within a hook, a step or a change that the tape has kept.
	NoteChange(method string, ofPlay bool)
}

// noteChange is small enough to be inlined, since scripts come through it too.
func (w *World) noteChange(method string) {
	if w.changes != nil {
		w.tellOfChange(method)
	}
}

func (w *World) tellOfChange(method string) {
	if w.run.playing {
		w.changes.NoteChange(method, w.keptChanges > 0 || w.posts.inPlay.Load())
	}
}

// beginKeptChange marks what happens until endKeptChange as something that playing again will do again.
func (w *World) beginKeptChange() { w.keptChanges++ }
func (w *World) endKeptChange()   { w.keptChanges-- }
