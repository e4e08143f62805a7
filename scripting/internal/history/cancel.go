package history

import (
	"errors"
	"sync/atomic"

	"github.com/filbert/filbert/scripting/internal/state"
)

// This file lets a rewind be cancelled. To come back by playing the run again would take longer than the rewind
// itself. So the present is set aside whole, with its entities and its runtime, and ends only when the past is ready.

// ErrCancelled is described by package scripting.
var ErrCancelled = errors.New("the rewind was cancelled")

// cancellation is safe on any goroutine. Whichever of ask and finish comes first wins.
type cancellation struct{ state atomic.Int32 }

const (
	nothingToCancel int32 = iota
	cancellable
	cancelAsked
)

func (c *cancellation) begin()      { c.state.Store(cancellable) }
func (c *cancellation) ask() bool   { return c.state.CompareAndSwap(cancellable, cancelAsked) }
func (c *cancellation) asked() bool { return c.state.Load() == cancelAsked }

func (c *cancellation) finish() (cancelled bool) { return c.state.Swap(nothingToCancel) == cancelAsked }

// CanCancel and Cancel may be called on any goroutine, and on a nil History.
func (h *History) CanCancel() bool { return h != nil && h.options.Cancellable }

// Cancel reports whether a rewind is under way that will now be given up.
func (h *History) Cancel() bool { return h != nil && h.cancellation.ask() }

// setAside keeps all that a playback changes, until settle is told whether to put it back.
// If that cannot be done, the playback ends the present run as it begins, and cannot be cancelled.
func (h *History) setAside() (settle func(played *playback, cancelled bool)) {
	if !h.CanCancel() {
		return func(*playback, bool) {}
	}
	hostState := h.saveHostState()
	if hostState == nil && h.options.HostState != nil {
		return func(*playback, bool) {}
	}
	putHistoryBack, putLedgerBack := h.setOwnAside(), h.ledger.SetAside()
	putWorldBack, discardWorld := h.world.SetAside()
	putScriptsBack, discardScripts := h.scripts.SetAside()
	h.cancellation.begin()
	return func(played *playback, cancelled bool) {
		// The host's systems are closed here, and nothing that they do then is a part of the game.
		if !cancelled {
			h.unnoted(played, discardWorld)
			discardScripts()
			h.world.DropHookPosts() // they belong to a step that is undone
			return
		}
		h.unnoted(played, putWorldBack)
		putScriptsBack()
		putLedgerBack()
		putHistoryBack()
		h.world.Report(h.loadHostState(hostState))
	}
}

// setOwnAside keeps those of the history's fields that follow a playback.
func (h *History) setOwnAside() (putBack func()) {
	steps, calls, sample, rendered, travel := h.steps, h.calls, h.sample, h.rendered, h.travel
	var asLoaded *state.Snapshot
	if h.replay != nil {
		asLoaded = h.replay.asLoaded
	}
	return func() {
		h.steps, h.calls, h.sample, h.rendered, h.travel = steps, calls, sample, rendered, travel
		if h.replay != nil {
			h.replay.asLoaded = asLoaded
		}
	}
}
