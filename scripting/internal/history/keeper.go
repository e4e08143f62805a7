package history

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"github.com/filbert/filbert/scripting/internal/kept"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/storage/diag"
)

const (
	// markInterval is the most that a crash loses of the recording, by the game's clock and by the real one.
	markInterval = 250 * time.Millisecond
	// The state is saved every stateInterval, or less often where that would take more than 1/stateShare of the time.
	stateInterval = 750 * time.Millisecond
	stateShare    = 50
)

// keeper keeps a session in its folder as play goes on. It is an output of the recorder. A nil one does nothing.
type keeper struct {
	history *History
	folder  *kept.Folder
	err     error // the first; after it, nothing is written

	// A resume goes as far as the last mark or digest.
	markedStep int
	markedAt   time.Time
	// unmarked is true if something other than a step has happened since.
	unmarked bool

	stateStep  int
	stateStale bool // something other than a step has happened since the state was saved
	stateDue   time.Time
	warned     bool // that the state cannot be saved
}

// Write follows the recorder.
func (k *keeper) Write(event *recording.Event) {
	if k.err != nil {
		return
	}
	switch event.Kind { //nolint:exhaustive // the rest happen between steps
	case recording.Play:
		// A run that begins from the kept state must not lose it by crashing at once.
		if event.Data == nil {
			k.err = k.folder.Clear()
		}
		first := *event
		first.At = 0
		k.begin(&first)
		return
	case recording.Stop:
		k.err = k.folder.Clear()
		return
	case recording.Mark, recording.Digest:
		k.markedStep, k.markedAt, k.unmarked = event.At, time.Now(), false
	case recording.Input, recording.Answer, recording.Result, recording.Runaway, recording.End:
	default:
		k.unmarked, k.stateStale = true, true
	}
	k.folder.Write(event)
}

// Flush follows the recorder.
func (k *keeper) Flush() error {
	if k.err == nil {
		k.err = k.folder.Flush()
	}
	return k.err
}

func (k *keeper) begin(run ...*recording.Event) {
	if k.err == nil {
		k.err = k.folder.BeginRecording(k.history.header, run...)
	}
	k.unmarked, k.stateStale, k.stateDue = true, true, time.Time{}
}

// sync runs between steps, when nothing is half done.
func (k *keeper) sync() {
	if k == nil || k.err != nil || !k.history.world.Playing() {
		return
	}
	h, now := k.history, time.Now()
	steps := float64(h.steps - k.markedStep)
	switch {
	case (k.stateStale || h.steps != k.stateStep) && !now.Before(k.stateDue) && !k.folder.Busy():
		k.writeStateDigest()
		// Hooks would make the game depend on when this runs, and a warning would come every second.
		muted := h.world.Muted()
		h.world.SetMuted(true)
		game, err := h.world.Snapshot()
		h.world.SetMuted(muted)
		k.writeState(game, err)
		k.stateDue = now.Add(max(stateInterval, stateShare*time.Since(now)))
	case k.unmarked, steps >= markInterval.Seconds()*h.header.StepRate, steps > 0 && now.Sub(k.markedAt) >= markInterval:
		k.Write(&recording.Event{At: h.steps, Kind: recording.Mark})
	default:
		return
	}
	h.recorder.flush()
}

func (k *keeper) writeStateDigest() {
	h := k.history
	digest := h.digest(true)
	digest.State = h.stateDigest()
	k.Write(&digest)
}

func (k *keeper) writeState(game []byte, err error) {
	h := k.history
	k.stateStep, k.stateStale = h.steps, false
	if err == nil {
		k.err = cmp.Or(k.Flush(), k.folder.WriteState(game))
	} else if !k.warned {
		k.warned = true
		h.world.Report(diag.Warnf(diag.Place{}, "the session is kept, but the state that it would fall back on cannot be saved: %v", err))
	}
}

// close finishes the recorder's outputs, and then saves the state at exit, as a host's own save would.
// In that order, what onBeforeSave does is no part of the session.
func (k *keeper) close() {
	h := k.history
	// After a failure the old state stays, since a recording that stops short would win over a new one.
	atRest := k.err == nil && h.world.Playing() && !h.busy()
	if atRest {
		k.writeStateDigest()
	}
	h.recorder.finish()
	told := k.err != nil
	if atRest && !told {
		k.warned = false
		k.writeState(h.world.SavedGame())
	}
	if err := cmp.Or(k.err, k.folder.Close()); err != nil && !told {
		h.world.Report(diag.Errorf(diag.Place{}, "the end of the session cannot be kept: %v", err))
	}
}

// stateDigest covers what the world's own hash does not.
func (h *History) stateDigest() *recording.StateDigest {
	digest := &recording.StateDigest{World: h.factsDigest()}
	// Frames are not recorded, and onRender may store anything anywhere.
	if !h.rendered {
		digest.Private = h.state().Digest()
	}
	return digest
}

func (h *History) factsDigest() string {
	sum := sha256.New()
	for _, fact := range facts(h.world) {
		sum.Write([]byte(fact.Entity + "\x00" + fact.What + "\x00" + fact.Value + "\x00"))
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}
