// Package vm makes calls into script safe: it keeps them within their limits,
// follows whose code is running, and turns whatever goes wrong into a diagnostic.
package vm

import (
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/gojaprivate"
	"github.com/filbert/filbert/internal/gojaprivate/core"
	"github.com/filbert/filbert/scripting/internal/tier"
	"github.com/filbert/filbert/storage/diag"
)

// Limits bounds one runtime.
type Limits struct {
	Budget    time.Duration
	HeapBytes uint64
	CallDepth int
	// Watch is shared by the machines that have these limits. If it is nil, a machine has its own.
	Watch *Watch
	// Interpret keeps the machine from running compiled code.
	Interpret bool
}

// Machine is one goja runtime and its watchdog.
type Machine struct {
	VM *goja.Runtime
	// Bindings must be set before the first call.
	Bindings *seam.Runtime
	// Explain adds the source line to a diagnostic.
	Explain func(*diag.Diagnostic)
	// Unowned receives the failures of code that belongs to no script.
	Unowned func(error)
	// Failing, if set, is told of each failure before anyone is blamed for it. thrown is nil if no value was.
	Failing func(err error, thrown goja.Value)
	// Returned, if set, is told of the end of each outermost call.
	Returned func()

	limits   Limits
	watchdog *watchdog
	guards   *guards
	tier     *tier.Runner
	tally    tally
	depth    int
	running  Running
	instead  goja.Value   // see ReturnInstead
	context  seam.Context // whose code is running
	resumed  seam.Context // what was running before a promise job
	boxed    any          // the context that goja last gave or was given; see Grab
	jobs     *gojaprivate.Jobs
	stopped  []*seam.Script // whose jobs are being skipped
	rejected []rejection
	awaited  *goja.Promise // whose rejection goes to the caller of CallAwaiting
	thrown   thrownValue

	timekeeper Timekeeper // may be nil
	timing     timing
	allowance  allowance
}

type rejection struct {
	promise *goja.Promise
	context seam.Context
}

// New makes a runtime. Close stops its watchdog.
func New(limits Limits) *Machine {
	m := &Machine{VM: goja.New(), limits: limits}
	m.jobs = gojaprivate.TakeOverJobs(m.VM)
	m.VM.SetMaxCallStackSize(limits.CallDepth + 1) // for the call that TakeOverJobs adds
	m.VM.SetAsyncContextTracker(m)
	m.VM.SetPromiseRejectionTracker(m.noteRejection)
	m.tier = tier.Attach(m.VM)
	m.tier.SetOn(!limits.Interpret)
	m.watchdog = startWatchdog(m.VM, limits)
	standard := newBuiltIns(m.VM)
	m.guards = installGuards(standard, m.watchdog)
	pinTimeZone(standard)
	return m
}

// Close frees the machine.
func (m *Machine) Close() { m.watchdog.stop() }

// Depth counts the calls into script that are running.
func (m *Machine) Depth() int { return m.depth }

// Context says whose code is running.
func (m *Machine) Context() seam.Context { return m.context }

// noteRejection is also told of rejections that are handled later, so only what is left after the drain counts.
func (m *Machine) noteRejection(promise *goja.Promise, operation goja.PromiseRejectionOperation) {
	if instead := m.instead; instead != nil && promise.Result() == instead {
		m.instead = nil
		gojaprivate.TakePromise(promise, instead.Export().(*goja.Promise))
		return
	}
	if operation == goja.PromiseRejectionReject {
		m.rejected = append(m.rejected, rejection{promise, m.context})
		return
	}
	for i, known := range slices.Backward(m.rejected) {
		if known.promise == promise {
			m.rejected = slices.Delete(m.rejected, i, i+1)
			return
		}
	}
}

// Run calls script code. If it fails, the script at fault is paused and ok is false.
func (m *Machine) Run(context seam.Context, fn goja.Callable, this goja.Value, args ...goja.Value) (result goja.Value, ok bool) {
	result, thrown, err := m.call(context, true, fn, this, args)
	if err != nil {
		m.blame(context, err, thrown)
	}
	return result, err == nil
}

// Call calls script code, and gives its failure to the caller. Other scripts'
// code that fails meanwhile, in a promise job, is paused as by Run.
func (m *Machine) Call(context seam.Context, fn goja.Callable, this goja.Value, args ...goja.Value) (goja.Value, error) {
	result, _, err := m.call(context, true, fn, this, args)
	return result, err
}

// call is Call. ofPlay is for [Timekeeper.Plan].
func (m *Machine) call(context seam.Context, ofPlay bool, fn goja.Callable, this goja.Value, args []goja.Value) (result, thrown goja.Value, err error) {
	result, culprit, failure := m.attempt(context, ofPlay, fn, this, args)
	if failure != nil {
		thrown, err = valueOf(failure), m.diagnose(failure)
		if err != nil && culprit.Script != context.Script && culprit.Script != nil {
			m.blame(culprit, err, thrown)
			err = nil
		}
		m.finishJobs(culprit, failure)
	}
	if m.depth == 0 {
		if m.Returned != nil {
			m.Returned()
		}
		m.Bindings.EndCall()
		if len(m.rejected) > 0 {
			m.reportRejections()
		}
	}
	if result == nil {
		result = goja.Undefined()
	}
	return result, thrown, err
}

// attempt calls a function under the watchdog, and then runs the promise jobs. culprit is whose code was running last.
func (m *Machine) attempt(context seam.Context, ofPlay bool, fn goja.Callable, this goja.Value, args []goja.Value) (result goja.Value, culprit seam.Context, err error) {
	outer := m.context
	m.context = context
	m.depth++
	outerCall := m.running
	m.running = Running{OfPlay: ofPlay, Base: m.jobs.Depth(), Changes: outerCall.Changes + 1}
	allocated := m.watchdog.heap.startMetering()
	mark := m.watchdog.enter()
	var outerTiming timing
	if m.timekeeper != nil {
		outerTiming = m.beginTiming(context, ofPlay)
	}
	result, err = m.protect(fn, this, args)
	if err == nil && m.jobs.Due() {
		_, err = m.protect(m.runJobs, nil, nil)
	}
	if m.timekeeper != nil {
		err = m.endTiming(context, outerTiming, err)
	}
	m.watchdog.leave(mark)
	m.depth--
	outerCall.Changes = m.running.Changes + 1
	m.running = outerCall
	if m.depth == 0 {
		m.guards.reserved, m.allowance = 0, allowance{}
		if allocated != 0 || m.tally != nil {
			m.meter(context, allocated)
		}
	}
	culprit, m.context = m.context, outer
	return result, culprit, err
}

// Direct gives a callable, for Run and Call only, of a function that is called every step.
// goja's own catches interrupts and tidies the stack, which attempt makes needless, and which costs a fifth of an empty hook.
func (m *Machine) Direct(function *goja.Object) goja.Callable {
	if machine := core.VMOf(m.VM); core.IsScriptFunction(function) {
		return func(this goja.Value, args ...goja.Value) (goja.Value, error) {
			result, thrown := machine.Call(function, this, args)
			if thrown != nil {
				return nil, thrown
			}
			return result, nil
		}
	}
	raw, isPlain := function.Export().(func(goja.FunctionCall) goja.Value)
	if !isPlain {
		usual, _ := goja.AssertFunction(function)
		return usual
	}
	return func(this goja.Value, args ...goja.Value) (result goja.Value, err error) {
		if thrown := m.VM.Try(func() { result = raw(goja.FunctionCall{This: this, Arguments: args}) }); thrown != nil {
			return nil, thrown
		}
		return result, nil
	}
}

// Do runs Go code that touches script objects, and so may run getters and setters.
func (m *Machine) Do(context seam.Context, do func()) error {
	if m.depth == 0 {
		m.tier.LetGo()
	}
	_, _, err := m.call(context, false, func(goja.Value, ...goja.Value) (goja.Value, error) {
		if thrown := m.VM.Try(do); thrown != nil {
			return nil, thrown
		}
		return nil, nil
	}, nil, nil)
	return err
}

// Unhurried runs do with a far larger budget, for work such as loading a package or merging a reload.
func (m *Machine) Unhurried(do func()) error {
	const patience = 30 * time.Second
	return m.Do(seam.Context{}, func() {
		m.watchdog.extend(patience)
		do()
	})
}

// protect catches what goja lets through: a Go panic, or an interrupt inside Try.
func (m *Machine) protect(fn goja.Callable, this goja.Value, args []goja.Value) (result goja.Value, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = panicError(cause)
		}
	}()
	return fn(this, args...)
}

func (m *Machine) blame(context seam.Context, err error, thrown goja.Value) {
	if m.Failing != nil {
		m.Failing(err, thrown)
	}
	if !context.Fail(err) {
		m.Unowned(err)
	}
}

func (m *Machine) reportRejections() {
	rejected := m.rejected
	m.rejected = nil
	for _, each := range rejected {
		if each.promise == m.awaited {
			continue
		}
		if err := m.diagnoseRejection(each.promise); err != nil {
			m.blame(each.context, err, each.promise.Result())
		}
	}
	m.thrown = thrownValue{}
}
