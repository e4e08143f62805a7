package scripting

import (
	"errors"
	"io"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/history"
	"github.com/filbert/filbert/scripting/internal/recording"
)

// ErrNoHistory is returned by a world that was made without [WorldOptions.History].
var ErrNoHistory = errors.New("this world keeps no history; see WorldOptions.History")

// ErrRewindCancelled is returned by [World.Rewind] after [World.CancelRewind].
var ErrRewindCancelled = history.ErrCancelled

// HostState is what a host keeps outside the world, and scripts change through its calls.
// History saves it at Play, and loads that before it plays the run again. The calls that
// change it must be [glue.Call.Simulated], so that they are made again.
type HostState interface {
	// SaveState gives the same bytes for the same state. It is also called about once a second, for a digest.
	SaveState() ([]byte, error)
	LoadState(state []byte) error
}

// Timeline says where a world stands in its history.
type Timeline struct {
	// Steps is how far Rewind can go back. It counts from Play, whereas loading a game moves Time.Step.
	Steps int
	// Reloads lists the values of Steps at which code was reloaded. Do not change it.
	Reloads []int
	// Loop is what [World.Loop] set, and Looping is true while it feeds in old input.
	Loop    float64
	Looping bool
	// Replaying is true until a replay is over. It has played Replayed of its ReplaySteps.
	Replaying             bool
	Replayed, ReplaySteps int
	// ReplayReach is the highest that Steps will be in the rest of the replay, which may rewind or start again. With no replay it is 0.
	ReplayReach int
	// Inexact is true if the latest rewind of this run did not give what had been. A warning has said why.
	Inexact bool
}

// KeepsHistory reports whether the world was made with [WorldOptions.History] or Record.
func (w *World) KeepsHistory() bool { return w.loader.History != nil }

// Timeline is zero for a world that keeps no history.
func (w *World) Timeline() Timeline { return Timeline(w.loader.History.Timeline()) }

// Rewind goes back some steps, or to the start of Play if that is nearer, and says how many.
//
// It simulates the run again in silence, each step with the code that it had. What
// came after is dropped, and the present code and files come in as a live reload.
// Entities and handles from before are stale. It ends a replay. If the world does
// not come out as it was, there is a warning, and [Timeline.Inexact] is set.
func (w *World) Rewind(steps int) (went int, err error) {
	if w.loader.History == nil {
		return 0, ErrNoHistory
	}
	return w.loader.History.Rewind(steps)
}

// CancelRewind gives up the rewind that is under way, be it that of Rewind, of a loop or of a replay. The game is then
// as it was, and the entities, handles and callbacks from before are good. A replay ends, since it cannot go on without.
//
// Any goroutine may call it, and so may [WorldOptions.Progress]. It does not wait.
// It reports false, and does nothing, if there is no such rewind or that cannot be cancelled.
func (w *World) CancelRewind() bool { return w.loader.History.Cancel() }

// CanCancelRewinds is false with no history, and for a host that needs [Options.CancellableRewinds]. Any goroutine may call it.
func (w *World) CanCancelRewinds() bool { return w.loader.History.CanCancel() }

// canCancelRewinds reports whether a world's run may be set aside while the host's code plays another.
func (o *Options) canCancelRewinds(state HostState) bool {
	hasNatives := o.Natives != nil && len(o.Natives.BehaviorNames())+len(o.Natives.SystemNames()) > 0
	return o.CancellableRewinds || !hasNatives && state == nil && !seam.Simulates(o.Calls)
}

// Loop makes each good save rewind by some seconds and feed in the same input
// again, under the new code. Time spent with no input, as in an editor, does not
// count. 0 turns it off.
func (w *World) Loop(seconds float64) error {
	if w.loader.History == nil {
		return ErrNoHistory
	}
	return w.loader.History.Loop(seconds)
}

// Recording is what [WorldOptions.Record] was given, read back. It never changes, so worlds may share it.
type Recording struct {
	name string
	file *recording.File
}

// ReadRecording reads and checks a recording. One that was cut short plays as far as it goes. name is for errors.
func ReadRecording(name string, in io.Reader) (*Recording, error) {
	file, err := recording.Read(name, in)
	if err != nil {
		return nil, err
	}
	return &Recording{name, file}, nil
}

// ReplayOptions configures a replay.
type ReplayOptions struct {
	// KeepCode leaves the world as the recording did. Without it, the project's
	// present code and files come in at the end as a live reload.
	KeepCode bool
}

// Replay takes the place of Open and Play. Each step then has the recorded input,
// edits and code, and no save or scene is written, until [Timeline.Replaying] is
// false and live input takes over. Stop, Play, Rewind and Reload end it early.
//
// If the project's code is none of the recorded versions, it runs in place of the
// last of them, and [World.Difference] says where that first matters.
func (w *World) Replay(from *Recording, options ReplayOptions) error {
	if w.loader.History == nil {
		return ErrNoHistory
	}
	return w.loader.History.Replay(from.name, from.file, options.KeepCode)
}

// Difference is where a replay first left its recording. It has gone to [WorldOptions.Report] too.
type Difference struct {
	// Step counts from Play.
	Step int
	// Entity is a key, and Field is such as "position", "mesh.color" or "Door.#lock.pins[2]".
	// A module variable or a static has no Entity, and a Field such as "rules.ts:score". With
	// their values, they are known only when edited code runs beside the recorded code.
	Entity, Field      string
	Recorded, Replayed string
	// Matched is the last step whose digest matched, when only digests are known.
	Matched int
	// OlderVersion is true if an older version of Filbert made the recording. A result
	// that was wrong then, and has since been corrected, may be the cause.
	OlderVersion bool
	// OtherCPU and OtherFilbert give the architecture and the version that made the recording, where they are not this program's.
	OtherCPU, OtherFilbert string
}

// Error says what differs.
func (d *Difference) Error() string { return (*history.Difference)(d).Error() }

// Difference is nil while the latest replay agrees with its recording.
func (w *World) Difference() *Difference { return (*Difference)(w.loader.History.Difference()) }
