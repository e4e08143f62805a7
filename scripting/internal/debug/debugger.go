package debug

import (
	"errors"
	"sync/atomic"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/live"
	"github.com/filbert/filbert/scripting/internal/loader"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage/diag"
)

// Debugger is attached to one world, through all its runs.
type Debugger struct {
	world   *engine.World
	loader  *loader.Loader
	options Options

	breakpoints   breakpoints
	pausing       atomic.Bool
	ignoresErrors atomic.Bool

	position Position
	clock    clock
	call     currentCall
	step     *step // nil unless one is under way
	trip     *trip // nil unless it is going back, or is in the past
	saves    savesSeen
	// stoppedFor holds each error that there has been a stop for, until it is reported or the step ends.
	stoppedFor []goja.Value
	// busy is true while the game stands still. Code that runs then is the debugger's own.
	busy, detached bool
}

// clock says which run of the history's the position is in.
type clock struct {
	start int
	// known is false until a step begins, since the count missed what came before the debugger attached.
	known bool
}

// currentCall is what is known of the innermost call into script. It is worked out once for all that call's statements.
type currentCall struct {
	runtime *live.Runtime
	changes uint64
	// stops is false for code that is not the game's doing, such as a getter that an inspector reads.
	// counts is false for code that a replay may not repeat, such as onRender.
	stops, counts bool
	// changeDue is true if a playback may come to a recorded change.
	changeDue bool
}

// Attach debugs the world of a [scripting.World], which may be playing. It fails from inside a hook, and if the world has a debugger.
func Attach(world *engine.World, options Options) (*Debugger, error) {
	l, hasScripts := world.Options().Language.(*loader.Loader)
	if !hasScripts {
		return nil, errors.New("the world has no scripts to debug")
	}
	d := newDebugger(l, options)
	if standIn, ok := l.Debugger().(tracer); ok {
		d.position, d.clock = standIn.position, standIn.clock
	}
	if err := l.SetDebugger(tracer{d}); err != nil {
		if l.Debugger() == (tracer{d}) { // it is half attached, and would keep all others out
			err = errors.Join(err, d.Detach())
		}
		return nil, err
	}
	d.breakpoints.setLate(world.Playing())
	for _, code := range l.Code() {
		d.breakpoints.follow(code)
	}
	if d.breakpoints.hasBundle() {
		d.say(diag.Place{}, "the game is a bundle, whose code cannot be stopped in; debug the project that it was built from")
	}
	return d, nil
}

func newDebugger(l *loader.Loader, options Options) *Debugger {
	d := &Debugger{world: l.World, loader: l, options: options, saves: seeSaves(l.Project())}
	d.breakpoints.init(l.Project())
	if l.History != nil {
		d.clock.start, d.position.Step = l.History.Clock()
	}
	return d
}

// Detach puts the plain code back. It fails from inside a hook, and so at a stop. Detaching again does nothing.
func (d *Debugger) Detach() error {
	if d.detached {
		return nil
	}
	err := d.loader.SetDebugger(nil)
	d.detached = !errors.Is(err, engine.ErrBusy)
	if err == nil && d.loader.History.ExpectsChanges() {
		standIn := newStandIn(d.loader)
		standIn.position, standIn.clock = d.position, d.clock
		err = d.loader.SetStandIn(tracer{standIn})
	}
	return err
}

// Pause stops at the next statement, whenever that runs.
func (d *Debugger) Pause() { d.pausing.Store(true) }

// CancelPause takes back a Pause that has yet to stop.
func (d *Debugger) CancelPause() { d.pausing.Store(false) }

// StopOnErrors says whether to stop where an uncaught error is thrown, as it does at first. It is safe from any goroutine.
func (d *Debugger) StopOnErrors(on bool) { d.ignoresErrors.Store(!on) }

func (d *Debugger) say(place diag.Place, text string) {
	if d.options.Output != nil {
		d.options.Output(Output{Text: text, Place: place, Problem: true})
	}
}

// followClock counts steps as the history does, if there is one. Loading a game sets the world's own clock back.
func (d *Debugger) followClock() {
	if h := d.loader.History; h != nil {
		if start, step := h.Clock(); start != d.clock.start || step != d.position.Step {
			d.position, d.clock, d.stoppedFor = Position{Step: step}, clock{start, true}, nil
		}
		return
	}
	step := int(d.world.Time().Step)
	if d.world.Stepping() {
		step++
	}
	if step != d.position.Step {
		d.position, d.stoppedFor = Position{Step: step}, nil
	}
}

// awake reports whether the code that is running is the game's, and so can be stopped in.
func (d *Debugger) awake(r *live.Runtime) bool {
	if d.busy {
		return false
	}
	if running := r.Running(); r != d.call.runtime || running.Changes != d.call.changes {
		d.followClock()
		stops := (d.world.Playing() || d.world.Behaviors().Busy()) && (running.OfPlay || r.Depth() > 1 || d.world.Stepping())
		counts := running.OfPlay && !d.world.Rendering() && !r.Reloading() && (d.clock.known || d.loader.History == nil)
		d.call = currentCall{r, running.Changes, stops, counts, d.loader.History.DueChange() != nil}
	}
	return d.call.stops && !r.Rehearsing()
}

// heeded reports whether the user is to see what happens now.
func (d *Debugger) heeded() bool {
	if d.trip != nil {
		return d.trip.phase == roaming
	}
	return !d.world.Muted()
}

// standStill runs do with the game's clocks stopped, and nothing counted.
func (d *Debugger) standStill(r *live.Runtime, do func()) {
	defer func(was bool) { d.busy = was }(d.busy)
	d.busy = true
	r.StandStill(do)
}

// tracer is the debugger as the loader and its runtimes see it.
type tracer struct{ *Debugger }

func (t tracer) Began() {
	if t.loader.History == nil {
		t.position = Position{}
	}
	t.step, t.stoppedFor, t.call = nil, nil, currentCall{}
	t.breakpoints.resetHits(t.trip == nil && t.loader.History.Timeline().Steps == 0)
	t.showMoved(t.breakpoints.setLate(false))
}

func (t tracer) Loaded(code *unit.Code) { t.showMoved(t.breakpoints.follow(code)) }

func (d *Debugger) showMoved(all []Breakpoint) {
	for _, moved := range all {
		if d.options.Moved != nil {
			d.options.Moved(moved)
		}
	}
}

// Reached runs before every statement, so it does as little as it can.
func (t tracer) Reached(code *live.Traced, site int, run goja.Value) {
	d := t.Debugger
	if code.Sites[site].Exit {
		d.reachedExit(code.Runtime, run)
		return
	}
	if !d.awake(code.Runtime) {
		return
	}
	if d.trip != nil && d.trip.abandons {
		code.Runtime.Abandon()
	}
	marks := &d.breakpoints.marksOf(code)[site]
	counted := d.call.counts && marks.counted
	if counted {
		d.position.Statement++
	}
	special := counted && (d.trip != nil && d.trip.notes(code.Runtime, code.Sites[site], run) || d.call.changeDue && d.isChangeDue())
	if special || marks.breakpoints != nil || marks.isDebugger || d.step != nil || d.pausing.Load() {
		d.consider(code.Runtime, marks, run, counted)
	}
}

// consider stops at a statement if there is a reason to.
func (d *Debugger) consider(r *live.Runtime, marks *marks, run goja.Value, counted bool) {
	stop := &Stop{Position: d.position, Exact: counted, debugger: d, runtime: r, atSite: true}
	if marks.breakpoints != nil && (counted || d.heeded()) {
		d.standStill(r, func() { d.tryBreakpoints(stop, marks.breakpoints) })
	}
	hit := len(stop.Breakpoints) > 0
	if counted {
		d.repeatChanges(stop)
	}
	switch {
	case counted && d.trip != nil && d.trip.stopsAt(stop, hit || marks.isDebugger):
	case !d.heeded():
		return
	case hit:
		stop.Reason = AtBreakpoint
	case marks.isDebugger:
		stop.Reason = AtDebuggerStatement
	case d.step != nil && d.stepEndsAt(r, run):
		stop.Reason = Stepped
	case d.pausing.Load():
		stop.Reason = Paused
	default:
		return
	}
	d.stop(stop)
}

func (d *Debugger) stop(stop *Stop) {
	d.step = nil
	d.pausing.Store(false)
	if d.options.Stopped == nil {
		return
	}
	d.standStill(stop.runtime, func() {
		defer func() { stop.over = true }()
		d.goOn(stop)
	})
	if d.trip != nil && d.trip.abandons && stop.atSite {
		stop.runtime.Abandon()
	}
}

// goOn asks how to, until the answer is one that can be done.
func (d *Debugger) goOn(stop *Stop) {
	for {
		resume := d.options.Stopped(stop)
		d.mentionWaitingSaves()
		if resume != StepBack && resume != ReverseContinue {
			d.step = newStep(stop, resume)
			return
		}
		err := stop.CanGoBack()
		if err == nil {
			d.goBack(stop, resume)
			return
		}
		d.say(stop.place(), err.Error())
	}
}

func isDebugger(node ast.Node) bool {
	_, is := node.(*ast.DebuggerStatement)
	return is
}
