package glue

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/tasks"
	"github.com/filbert/filbert/glue/internal/values"
	"github.com/filbert/filbert/internal/crossing"
)

// A host may keep a callback, and call it later on the world's goroutine. These are the errors of one that was not run.
var (
	// ErrEnded is for good: its script is gone, or the world has stopped or loaded a game. The host should drop it.
	ErrEnded = tasks.ErrEnded
	// ErrPaused lasts while its script is disabled, or paused by a fault.
	ErrPaused = tasks.ErrPaused
	// ErrOtherGoroutine is for a call from any goroutine but the one that last stepped the world, or ran the script.
	ErrOtherGoroutine = tasks.ErrOtherGoroutine
)

var errCallbackStopped = errors.New("the callback was stopped, and its script is paused")

// hostCallback is a script's function that was given to a host's call.
type hostCallback struct {
	*signature
	in     *invocation
	name   string
	loan   *tasks.Loan
	handle *crossing.Callback
	called bool // during the call that took it
}

// callbackThrown is the error of a callback that threw.
type callbackThrown struct {
	message   string
	exception *goja.Exception
}

func (t *callbackThrown) Error() string { return t.message }

// lend gives the Go func for a script's function.
func (in *invocation) lend(p *param, function *goja.Object) reflect.Value {
	cb := &hostCallback{signature: p.callback, in: in, name: p.name, loan: in.c.Tasks.Lend(function)}
	if w := in.c.World; in.tape != nil && w.Playing() && !w.Rendering() {
		cb.handle = in.tape.Ledger().Callback(in.Name, cb, in.answered && !in.isAsync())
	} else {
		cb.handle = crossing.NewCallback(cb)
	}
	in.callbacks = append(in.callbacks, cb)
	handle, s := cb.handle, cb.signature // the func must not hold cb, whose runtime a rewind drops
	return reflect.MakeFunc(s.goType, func(args []reflect.Value) []reflect.Value {
		result, err := handle.Target().(*hostCallback).callFromGo(args)
		failure := reflect.ValueOf(&err).Elem()
		switch {
		case s.result == nil:
			return []reflect.Value{failure}
		case err != nil:
			result = reflect.Zero(s.result.Go)
		}
		return []reflect.Value{result, failure}
	})
}

// openCallbacks marks the start of the call, and gives what marks its end.
func (in *invocation) openCallbacks() (end func()) {
	if len(in.callbacks) == 0 {
		return func() {}
	}
	leave := func() {}
	if in.tape != nil {
		handles := make([]*crossing.Callback, len(in.callbacks))
		for i, cb := range in.callbacks {
			handles[i] = cb.handle
		}
		leave = in.tape.Ledger().Open(handles)
	}
	in.running = true
	in.c.Tasks.Goroutine().Enter()
	return func() {
		in.running = false
		in.c.Tasks.Goroutine().Leave()
		leave()
		for _, cb := range in.callbacks {
			if in.answered {
				cb.loan.NoteUnheard(in.c.Label(), cb.called, in.tape.Ledger().IsWanted(cb.handle))
			}
		}
	}
}

func (cb *hostCallback) callFromGo(args []reflect.Value) (reflect.Value, error) {
	if err := cb.loan.CheckGoroutine(); err != nil {
		return reflect.Value{}, err
	}
	copier, trees := cb.in.c.Values.Copier(), make([]crossing.Tree, len(args))
	if cb.in.tape != nil && !cb.in.tape.PlayingBack() {
		copier.Met = func(object *crossing.Object) { cb.in.c.Values.SupplyAbsent(object.Class) }
	}
	for i, arg := range args {
		var err error
		trees[i], err = copier.Copy(cb.params[i].value, arg)
		if err != nil {
			return reflect.Value{}, fmt.Errorf("argument %d of the callback: %w", i+1, err)
		}
	}
	return cb.call(trees, false)
}

// Repeat implements crossing.Target. What the function gives went to the host the first time.
func (cb *hostCallback) Repeat(args []crossing.Tree) {
	if !cb.loan.Closed() { // edited code may not have lent it again
		_, _ = cb.call(args, true)
	}
}

// call lets a throw during the call that took the function go back through that call, as it does through
// Array.forEach. After that call there is no one to catch it, so it pauses the script, as a listener's does.
func (cb *hostCallback) call(args []crossing.Tree, repeated bool) (result reflect.Value, err error) {
	in, inline := cb.in, cb.in.running
	if inline {
		cb.called, in.running = true, false
		defer func() { in.running = !errors.Is(err, errCallbackStopped) }()
	} else if err := cb.loan.Err(); err != nil {
		return result, err
	}
	if in.tape != nil {
		in.tape.NoteCallback(cb.handle, args)
	}
	var thrown *callbackThrown
	ok := cb.loan.Call(inline, func(function goja.Callable, this goja.Value) (given goja.Value, _ error) {
		exception := in.c.VM.Try(func() { given, result = cb.run(function, this, args, repeated) })
		if exception == nil {
			return given, nil
		}
		thrown = &callbackThrown{in.c.Printer.Message(exception.Value()), exception}
		if inline {
			in.thrown = thrown
			return nil, nil
		}
		return nil, exception
	})
	switch {
	case thrown != nil:
		return result, thrown
	case !ok:
		return result, errCallbackStopped
	}
	return result, nil
}

// run throws if the function does, or gives a value of the wrong type.
func (cb *hostCallback) run(function goja.Callable, this goja.Value, args []crossing.Tree, repeated bool) (given goja.Value, result reflect.Value) {
	c := &cb.in.c
	converted := make([]goja.Value, len(args))
	for i, arg := range args {
		converted[i] = c.Values.FromTree(arg)
	}
	given, err := function(this, converted...)
	if err != nil {
		panic(err)
	}
	if cb.result == nil {
		return given, result
	}
	if objects.AsPromise(given) != nil {
		c.FailType("%s must give its result at once, so it cannot be async", cb.name)
	}
	reader := values.HostReader{Converter: c.Values, Unused: repeated}
	result, err = reader.Read(cb.result, given)
	if err != nil {
		c.FailType("the result of %s: %v", cb.name, err)
	}
	return given, result
}
