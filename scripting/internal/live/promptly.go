package live

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate"
)

// This file keeps a debugger from reordering the game's promise jobs.
//
// An edit costs an async call one job: after the first, the original body awaits the newer one, and after any other, the run goes
// back to the original body. A debugger's hand-over must cost none. So the body that is left runs the newer one at once,
// and that settles the promise of the one that was left, as if they were one body.

// promptness is a coroutine's part in this.
type promptness struct {
	// due is true from when it leaves a body until the next begins, if that is to be in this way.
	due bool
	// outcome is that of the promise which the running body settles in place of its own. It is zero if there is none.
	outcome gojaprivate.Outcome
	// starter is that of the body that ran this one. It is the resumed call until this one has waited.
	starter gojaprivate.Outcome
	// unedited is true if the original body has been left for a debugger alone, so that the first edit is yet to come.
	unedited bool
}

// planPromptness is told that an async call is leaving its body.
func (r *Runtime) planPromptness(co *coroutine, edited bool) {
	original := co.lent == nil
	switch {
	case !edited:
		co.due, co.unedited = true, original
	case co.unedited: // the original body has been awaiting this one, and is to await the edited one in its place
		co.promptness = promptness{due: true}
	default:
		r.endPromptly(co)
	}
}

// follows reports whether a body that has been left, and is not the original, is to run the newer one itself.
func (r *Runtime) follows(c hookCall) goja.Value { return r.VM.ToValue(c.coroutine().due) }

// resumePromptly runs the newer body, and gives its promise.
func (r *Runtime) resumePromptly(co *coroutine, run goja.Value) goja.Value {
	co.due, co.starter = false, gojaprivate.ResumedOutcome(r.VM)
	if co.outcome.Resolve == nil {
		co.outcome = co.starter
	}
	outcome := co.outcome
	result := invoke(co.moving.body, co.moving.binding.this, run)
	switch promise := result.Export().(*goja.Promise); {
	case outcome.Resolve == nil || promise.State() == goja.PromiseStatePending:
	case promise.State() == goja.PromiseStateFulfilled:
		invoke(*outcome.Resolve, goja.Undefined(), promise.Result())
	default:
		invoke(*outcome.Reject, goja.Undefined(), promise.Result())
	}
	return result
}

// endPromptly is told that a body is about to give its result, or the run. If it has not waited, resumePromptly passes that on.
func (r *Runtime) endPromptly(co *coroutine) {
	was := co.promptness
	if was.outcome.Resolve == nil {
		return
	}
	co.promptness = promptness{}
	own := gojaprivate.ResumedOutcome(r.VM)
	if own.Resolve == nil || own == was.starter {
		return
	}
	resolve := *own.Resolve
	passOn := func(settle *goja.Object) *goja.Object {
		return r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
			invoke(settle, goja.Undefined(), call.Argument(0))
			return invoke(resolve, goja.Undefined())
		}).(*goja.Object)
	}
	*own.Resolve, *own.Reject = passOn(*was.outcome.Resolve), passOn(*was.outcome.Reject)
}
