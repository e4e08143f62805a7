package live

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate"
)

// An async call that has handed over awaits its newer body, and so ends one promise job later than it would have.
// A debugger must not reorder the game's jobs. So a body that is only instrumented settles the call's promise itself.

// resumePromptly runs such a body, and gives its promise.
func (r *Runtime) resumePromptly(co *coroutine, run goja.Value) goja.Value {
	co.outcome = gojaprivate.ResumedOutcome(r.VM)
	result := invoke(co.moving.body, co.moving.binding.this, run)
	switch promise := result.Export().(*goja.Promise); {
	case co.outcome.Resolve == nil || promise.State() == goja.PromiseStatePending || promise.Result() == run:
	case promise.State() == goja.PromiseStateFulfilled:
		invoke(*co.outcome.Resolve, goja.Undefined(), promise.Result())
	default:
		invoke(*co.outcome.Reject, goja.Undefined(), promise.Result())
	}
	return result
}

// finishPromptly is for one that is ending after a wait of its own.
func (r *Runtime) finishPromptly(co *coroutine) {
	own := gojaprivate.ResumedOutcome(r.VM)
	if own.Resolve == nil || own == co.outcome {
		return
	}
	resolve := *own.Resolve
	passOn := func(settle *goja.Object) *goja.Object {
		return r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
			invoke(settle, goja.Undefined(), call.Argument(0))
			return invoke(resolve, goja.Undefined())
		}).(*goja.Object)
	}
	*own.Resolve, *own.Reject = passOn(*co.outcome.Resolve), passOn(*co.outcome.Reject)
}
