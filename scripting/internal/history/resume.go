package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/kept"
	"github.com/filbert/filbert/scripting/internal/project"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/storage/diag"
)

// Resumed says how a session came back. Package scripting describes the values.
type Resumed uint8

// The ways that a session comes back.
const (
	Anew Resumed = iota
	Whole
	FromState
)

// ResumeOptions configures Resume. Package scripting describes the fields.
type ResumeOptions struct {
	Dir      string
	Skip     <-chan struct{}
	Progress func(done, total int)
}

// mostAttempts keeps a session that kills the process from doing so at every start.
const mostAttempts = 2

var errSkipped = errors.New("playing it again was cancelled")

// resumption is one call of Resume.
type resumption struct {
	ResumeOptions
	history *History
	folder  *kept.Folder
	// before is where the code stood at the start. The errors in it have been reported.
	before []project.Loaded
}

// Resume enters Play where the session in a folder left off, and keeps the session there from now on.
func (h *History) Resume(ctx context.Context, options ResumeOptions) (Resumed, error) {
	switch {
	case h.busy():
		return Anew, engine.ErrBusy
	case h.keeper != nil:
		return Anew, errors.New("this world keeps its session already")
	}
	folder, err := kept.Open(options.Dir)
	if err == nil {
		h.world.Stop()
		r := &resumption{ResumeOptions: options, history: h, folder: folder, before: slices.Clone(h.scripts.Loaded())}
		var resumed Resumed
		resumed, err = r.resume(ctx)
		if err == nil {
			h.keeper.sync()
			return resumed, nil
		}
		if h.keeper == nil {
			err = errors.Join(err, folder.Close())
		}
	}
	return Anew, fmt.Errorf("cannot resume from %s: %w", options.Dir, err)
}

func (r *resumption) resume(ctx context.Context) (Resumed, error) {
	unfinished, err := r.folder.BeginAttempt()
	if err != nil {
		return Anew, err
	}
	var run []*recording.Event
	var whyNot error
	if unfinished < mostAttempts {
		run, whyNot = r.playAgain(ctx)
	} else {
		whyNot = fmt.Errorf("the last %d attempts to play it again ended the process", unfinished)
	}
	if err := r.folder.EndAttempt(); err != nil {
		return Anew, err
	}
	switch {
	case len(run) > 0:
		r.carryOn(run)
		return Whole, nil
	case ctx.Err() != nil:
		return Anew, ctx.Err()
	}
	return r.fallBack(whyNot)
}

// playAgain simulates the kept run in silence, and gives it. Otherwise it leaves the
// world stopped, and says why unless no run is kept.
func (r *resumption) playAgain(ctx context.Context) (run []*recording.Event, whyNot error) {
	h := r.history
	file, err := r.folder.ReadRecording()
	if file == nil {
		return nil, err
	}
	run = file.LastRun()
	if len(run) == 0 {
		return nil, nil
	}
	if err := h.checkHeader("", file.Header); err != nil {
		return nil, errors.New(diag.From(err)[0].Message)
	}
	check, hostState := newChecker(h, run), h.saveHostState()
	playback := h.newPlayback(run)
	playback.digest = check.digest
	h.silently(playback, func() {
		h.simulateUntil(run[len(run)-1].At, r.Progress, func() bool {
			select {
			case <-ctx.Done():
				whyNot = ctx.Err()
			case <-r.Skip:
				whyNot = errSkipped
			default:
			}
			return whyNot != nil || check.differs
		})
		if check.differs || whyNot == nil && !playback.done() {
			whyNot = fmt.Errorf("it plays differently now, by step %d%s", h.steps, otherMaker(file.Maker.Unlike(recording.ThisMaker())))
		}
		whyNot = cmp.Or(playback.failure, whyNot)
		if whyNot == nil {
			whyNot = h.lackedByHost()
		}
		if whyNot != nil {
			h.world.Stop() // here, so that its hooks reach nothing outside
		}
	})
	if whyNot != nil {
		r.restoreLoaded()
		h.world.Report(h.loadHostState(hostState))
		return nil, whyNot
	}
	return run, nil
}

// restoreLoaded undoes what the playback did to the code. If the project's does not load, the session's stands in.
func (r *resumption) restoreLoaded() {
	loaded := r.history.scripts.Loaded()
	for root, was := range r.before {
		if was.Good == nil {
			was.Good = loaded[root].Good
		}
		loaded[root] = was
	}
}

// checker compares a run that is being played again with its digests.
type checker struct {
	history *History
	// thorough is the last digest of the whole state. Those cost more, and so only it is checked.
	thorough *recording.Event
	differs  bool
}

func newChecker(h *History, run []*recording.Event) *checker {
	c := &checker{history: h}
	for _, event := range run {
		if event.State != nil {
			c.thorough = event
		}
	}
	return c
}

func (c *checker) digest(event *recording.Event) {
	switch {
	case c.differs:
	case event == c.thorough:
		c.differs = !event.State.Agrees(c.history.stateDigest()) || differing(event, new(c.history.digestLike(event))) != ""
	case event.State == nil:
		c.differs = differing(event, new(c.history.digestLike(event))) != ""
	}
}

// carryOn makes the run that has been played again the history's own, and brings in the present.
func (r *resumption) carryOn(run []*recording.Event) {
	h := r.history
	h.events = slices.DeleteFunc(slices.Clone(run), func(e *recording.Event) bool { return e.Kind == recording.Mark || e.State != nil })
	h.unkept, h.inexact, h.shortcuts = nil, nil, newShortcuts()
	h.library, h.loop, h.reloads = recording.Library{}, loop{seconds: h.loop.seconds}, reloadsOf(h.events)
	h.results = resultsOf(h.events)
	for _, event := range run {
		h.recorder.write(event) // so that a recording of this process plays by itself
	}
	r.keep().begin(run...)
	h.inform("resumed the session after %s", countedSteps(h.steps))
	for root, build := range h.options.Project.Newest() {
		if build != r.before[root].Seen {
			h.world.Report(build.Err)
		}
	}
	behaviors := h.world.Behaviors()
	faults, code := behaviors.Faults(), slices.Clone(h.scripts.Loaded())
	h.returnToProject()
	// A reload revives the scripts that were paused. Without one, the author needs to know why they are still.
	sameCode := slices.EqualFunc(code, h.scripts.Loaded(), func(was, is project.Loaded) bool {
		return was.Good == is.Good || was.Good != nil && is.Good != nil && was.Good.Digest() == is.Good.Digest()
	})
	for _, fault := range faults {
		if sameCode && fault.Script != "" {
			h.world.Report(&fault)
		}
	}
}

// fallBack starts from the kept state, or else from the scene. whyNot is nil if no run was kept.
func (r *resumption) fallBack(whyNot error) (Resumed, error) {
	h := r.history
	game, err := r.folder.ReadState()
	switch {
	case err != nil:
		return Anew, err
	case game == nil && whyNot == nil:
		r.keep()
		return Anew, h.world.Play()
	case whyNot == nil:
		whyNot = errors.New("its recording is missing or empty")
	}
	aside, err := r.folder.SetAside()
	if err != nil {
		return Anew, err
	}
	warn := func(format string, args ...any) {
		h.world.Report(diag.Warnf(diag.Place{}, "the session cannot be resumed exactly: %v. %s The old session is in %s", whyNot, fmt.Sprintf(format, args...), aside))
	}
	r.keep()
	err = errors.New("none was saved")
	if game != nil {
		err = h.world.PlayUpdated(game)
	}
	if err != nil {
		warn("There is no state to fall back on (%v), so the game starts anew.", diag.From(err)[0])
		return Anew, h.world.Play()
	}
	warn("It falls back to an updating load of its last saved state, at step %d: entities and @field values are kept, and private state, timers and coroutines start again.", h.world.Time().Step)
	return FromState, nil
}

// keep makes the folder an output of the recorder.
func (r *resumption) keep() *keeper {
	h := r.history
	h.keeper = &keeper{history: h, folder: r.folder}
	h.recorder.outputs = append(h.recorder.outputs, output{h.keeper, "the session is not kept from here on"})
	return h.keeper
}
