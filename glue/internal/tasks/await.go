package tasks

import (
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/objects"
)

// This file makes a timer, a listener or a task pause and end with its script while it awaits a promise from elsewhere.
//
// The promise may be shared, so it is left alone. Instead, each such await gets a job, which stands between the promise
// and the async call. That is done for the function that was started, for the script's own methods, and for any function that
// these await, unless it is another script's. What is only set going goes on by itself:
//
//	this.on("hit", () => { game.respawnLater(); this.destroy(); });

// run is one call of a timer's, a listener's or a task's function, with all that follows from it across awaits.
type run struct {
	promise *goja.Promise          // what the function gave
	awaited map[*goja.Promise]bool // by its followed awaits
	// awakeIn is the last outermost call in which it was resumed. Until that ends nothing holds it back, so that `die` can destroy the script in
	//
	//	await this.die(); this.emit("dead");
	awakeIn int64
	told    bool // it has been given Cancelled
}

// Reaction is how goja goes on with an async call when the promise that it awaits settles.
type Reaction = func(goja.FunctionCall) goja.Value

// Suspension gives the promise of an async call that awaits, and the places in which goja keeps its reactions.
// It works only while the awaited promise is pending. call is nil if the await never began.
type Suspension = func() (call *goja.Promise, fulfilled, rejected *Reaction)

// await is the work of an async call that awaits anything but a wait of its script's.
type await struct {
	s       *Scheduler
	context Context
	promise *goja.Promise
	this    goja.Value
	find    Suspension

	job      *engine.Job
	rejected Reaction
	held     func() // goes on, if the promise settled while the script was paused
	done     bool   // the call has gone on, or never will
}

// awaits is the scheduler's part in this.
type awaits struct {
	class         goja.Value
	resolve, then goja.Callable // as they were before any script ran

	calls int64    // counts the outermost calls, from 1
	fresh []*await // of this call. Most end within it, and need no job
	// endings are run, last first, when no script code is running and nothing is being cancelled.
	endings []ending
	busy    bool
}

// ending gives Cancelled to something, unless that has ended by itself meanwhile.
type ending struct {
	needed func() bool
	run    func()
}

func newAwaits(vm *goja.Runtime) awaits {
	class := vm.Get("Promise").(*goja.Object)
	resolve, _ := goja.AssertFunction(class.Get("resolve"))
	then, _ := goja.AssertFunction(class.Get("prototype").(*goja.Object).Get("then"))
	return awaits{class: class, resolve: resolve, then: then, calls: 1}
}

// Awaiting is told of each value that project code is about to await, and of that code's `this`. It gives what to await in its place.
// next must find the next await on a promise.
func (s *Scheduler) Awaiting(value, this goja.Value, next func(*goja.Promise) Suspension) goja.Value {
	if timer := s.awaitable(value); timer != nil {
		value = s.realm.VM.ToValue(timer.awaited())
	}
	context := s.host.Context()
	if context.run == nil || !objects.IsObject(value) {
		return value
	}
	if w := s.lastWait; w != nil && w.context == context && w.owner == context.Script && objects.AsPromise(value) == w.promise {
		return value
	}
	value, err := s.awaits.resolve(s.awaits.class, value) // as await does, and so with no extra turn
	rethrow(err)
	if promise := objects.AsPromise(value); promise.State() == goja.PromiseStatePending {
		a := &await{s: s, context: context, promise: promise, this: this, find: next(promise)}
		s.awaits.fresh = appendPruned(s.awaits.fresh, a, (*await).unsettled)
	}
	return value
}

func (a *await) unsettled() bool { return a.promise.State() == goja.PromiseStatePending }

// followFresh gives a job to each await that outlasts its call.
func (s *Scheduler) followFresh() {
	fresh := s.awaits.fresh
	s.awaits.fresh = nil
	for _, a := range slices.Backward(fresh) { // a caller awaits after the function that it called
		if !a.unsettled() {
			continue
		}
		if call, fulfilled, rejected := a.find(); call != nil && a.belongsToRun(call) {
			a.rejected = *rejected
			*fulfilled, *rejected = a.guard(*fulfilled), a.guard(*rejected)
			a.follow()
		}
	}
}

func (a *await) belongsToRun(call *goja.Promise) bool {
	this, _ := a.this.(*goja.Object)
	if call == a.context.run.promise || this == a.context.Script.Object {
		return true
	}
	return a.context.run.awaited[call] && (this == nil || !a.s.realm.IsScript(this))
}

func (a *await) follow() {
	r := a.context.run
	if r.awaited == nil {
		r.awaited = map[*goja.Promise]bool{}
	}
	r.awaited[a.promise] = true
	if task := a.context.task; task == nil || !task.cancelled {
		a.schedule(math.Inf(1))
	}
	switch {
	case a.pending():
	case r.told: // as with a wait, or a loop that catches Cancelled would never end
		a.done = true
	default:
		a.endLater()
	}
}

func (a *await) pending() bool { return a.job != nil && a.job.Pending() }

func (a *await) schedule(steps float64) { a.s.reschedule(&a.job, a.context, steps, a) }

// guard gives a reaction that goes on only when the script may run.
func (a *await) guard(react Reaction) Reaction {
	return func(call goja.FunctionCall) goja.Value {
		value := call.Argument(0)
		switch {
		case a.done:
		case a.context.run.awakeIn == a.s.awaits.calls, a.pending() && a.context.Instance().Running():
			a.resume(react, value)
		case a.pending():
			a.held = func() { a.resume(react, value) }
			a.schedule(0)
			if !a.pending() { // the script is ending, and can have no more jobs
				a.endLater()
			}
		}
		return goja.Undefined()
	}
}

func (a *await) resume(react Reaction, value goja.Value) {
	a.done = true
	delete(a.context.run.awaited, a.promise)
	if a.job != nil {
		a.job.Cancel()
	}
	a.s.wake(a.context)
	react(goja.FunctionCall{This: goja.Undefined(), Arguments: []goja.Value{value}})
}

func (a *await) Run(*engine.Job, any, *engine.Entity) error {
	a.s.do(a.context, a.held)
	return nil
}

// Cancelled has the await reject, once the calls that it waits for have had their turn. So the innermost finally runs first.
func (a *await) Cancelled(job *engine.Job) {
	if a.done || job != a.job {
		return
	}
	byEngine := !a.s.awaits.busy
	a.s.together(func() {
		a.endLater()
		if byEngine { // it is cancelling all that a hook started, one job at a time
			job.Owner().CancelJobs(func(other *engine.Job) bool { return other.Origin == job.Origin && isSuspension(other) })
		}
	})
}

func (a *await) endLater() {
	a.s.awaits.endings = append(a.s.awaits.endings, ending{
		needed: func() bool { return !a.done },
		run: func() {
			if a.context.task != nil {
				a.context.task.cancelled = true
			}
			a.s.wakeToEnd(a.context)
			a.s.do(a.context, func() { a.resume(a.rejected, a.s.newCancelled()) })
		},
	})
}

func isSuspension(job *engine.Job) bool {
	switch job.Work.(type) {
	case *wait, *await, *errand:
		return true
	}
	return false
}

// wake notes that a context's code is resumed in this outermost call, or in the one that is about to begin.
func (s *Scheduler) wake(context Context) {
	if context.run != nil {
		context.run.awakeIn = s.awaits.calls
	}
}

func (s *Scheduler) wakeToEnd(context Context) {
	if context.run != nil {
		context.run.told = true
	}
	s.wake(context)
}

// together holds the endings back until cancel has cancelled all that it means to.
func (s *Scheduler) together(cancel func()) {
	was := s.awaits.busy
	s.awaits.busy = true
	func() {
		defer func() { s.awaits.busy = was }()
		cancel()
	}()
	if !was && s.hasEndings() {
		s.do(Context{}, func() {}) // they run when the outermost call ends, which may be this one
	}
}

// hasEndings drops those on top that are no longer needed, and reports whether any is left.
func (s *Scheduler) hasEndings() bool {
	for len(s.awaits.endings) > 0 && !s.awaits.endings[len(s.awaits.endings)-1].needed() {
		s.popEnding()
	}
	return len(s.awaits.endings) > 0
}

func (s *Scheduler) popEnding() ending {
	last := len(s.awaits.endings) - 1
	top := s.awaits.endings[last]
	s.awaits.endings = slices.Delete(s.awaits.endings, last, last+1)
	return top
}

func (s *Scheduler) runEndings() {
	if s.awaits.busy {
		return
	}
	s.awaits.busy = true
	defer func() { s.awaits.busy = false }()
	for s.hasEndings() {
		s.popEnding().run()
	}
}
