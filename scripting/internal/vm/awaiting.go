package vm

import (
	"errors"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
)

// CallAwaiting is Call for a function that may be async. If its promise settles within the call, that gives
// the result or the error. Otherwise pending is true, and a later rejection is a fault like any other.
func (m *Machine) CallAwaiting(context seam.Context, fn goja.Callable, this goja.Value, args ...goja.Value) (result goja.Value, pending bool, err error) {
	var promise *goja.Promise
	outer := m.awaited
	defer func() { m.awaited = outer }()
	result, err = m.Call(context, func(this goja.Value, args ...goja.Value) (goja.Value, error) {
		given, err := fn(this, args...)
		if err == nil {
			promise = m.Bindings.Tasks.PromiseOf(given)
			m.awaited = promise
		}
		return given, err
	}, this, args...)
	switch {
	case err != nil || promise == nil:
		return result, false, err
	case promise.State() == goja.PromiseStateRejected:
		m.noteRejection(promise, goja.PromiseRejectionHandle)
		if err := m.diagnoseRejection(promise); err != nil {
			return nil, false, err
		}
		return nil, false, errors.New("it was cancelled before it finished")
	}
	return promise.Result(), promise.State() == goja.PromiseStatePending, nil
}

// diagnoseRejection gives nil for Cancelled.
func (m *Machine) diagnoseRejection(promise *goja.Promise) error {
	// Throwing it again is the only way to reach an Error's stack as frames.
	return m.diagnose(m.VM.Try(func() { panic(promise.Result()) }))
}
