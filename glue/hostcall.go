package glue

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/tasks"
	"github.com/filbert/filbert/glue/internal/typings"
	"github.com/filbert/filbert/glue/internal/values"
	"github.com/filbert/filbert/internal/crossing"
	"github.com/filbert/filbert/storage"
)

// hostCall is a Call with its types worked out.
type hostCall struct {
	Call
	*signature
	function reflect.Value
	receiver *param // set for a method
}

// newHostCall takes the class that the call's name begins with, or nil.
func newHostCall(call Call, class *crossing.Class, classes crossing.Classes) (h *hostCall, err error) {
	h = &hostCall{Call: call, function: reflect.ValueOf(call.Func)}
	if h.function.Kind() != reflect.Func || h.function.IsNil() {
		return nil, fmt.Errorf("it needs a function, not a %T", call.Func)
	}
	h.signature, err = newSignature(h.function.Type(), classes)
	if err != nil {
		return nil, err
	}
	if class != nil && len(h.params) > 0 && h.goType.In(h.params[0].index) == class.Go {
		h.receiver, h.params = &h.params[0], h.params[1:]
	}
	if h.isAsync() && (h.Simulated || h.Access != Writes) {
		return nil, errors.New("it takes a context, so it is asynchronous, and can be neither Simulated, Reads nor Pure")
	}
	return h, h.name(call.Params)
}

func (h *hostCall) isAsync() bool { return h.context >= 0 }

// declaration gives the parameters and the result in TypeScript.
func (h *hostCall) declaration() string {
	result := h.resultType(typings.ToScript, "void")
	if h.MayGiveNull && h.result != nil && h.result.Kind == crossing.Held {
		result += " | null"
	}
	if h.isAsync() {
		result = "Promise<" + result + ">"
	}
	return h.parameterList(typings.FromScript) + ": " + result
}

// invocation is one use of a hostCall.
type invocation struct {
	*hostCall
	c    call
	tape crossing.Tape // may be nil
	// recorded is true if a tape notes the result, and answered if one gives it in the host's place.
	recorded, answered bool

	args []reflect.Value
	// absent holds the arguments that are objects which only a recording knows of. hasHoles is true if any lies deeper.
	absent   []absentArgument
	hasHoles bool

	callbacks []*hostCallback
	running   bool            // the function is under way, and none of its callbacks is
	thrown    *callbackThrown // what one of those last threw
}

type absentArgument struct {
	param *param
	value goja.Value
}

func (h *hostCall) run(c call) goja.Value {
	w := c.World
	in := &invocation{hostCall: h, c: c, tape: crossing.TapeOf(w)}
	// A native behaviour is a part of the world, so a replay must run its methods as it does its hooks.
	simulated := h.Simulated || h.receiver != nil && !h.isAsync() && c.Values.IsNative(c.This)
	looks := c.Host.Seal().Looks
	in.recorded = !simulated && w.Options().Tape != nil && w.Playing() && !w.Rendering() && (looks == nil || !looks.Unrecorded)
	in.answered = in.recorded && in.tape != nil && in.tape.PlayingBack()
	in.readArguments()
	if h.isAsync() {
		return in.begin()
	}
	result, err := in.finish()
	c.Gate.Pass() // even a Pure call, or one that fails, may have been slow
	if err != nil && in.thrown != nil && err.Error() == errRethrown.Error() {
		panic(in.thrown.exception)
	}
	c.Check(err)
	return result
}

func (in *invocation) readArguments() {
	c := &in.c
	in.args = make([]reflect.Value, in.goType.NumIn())
	if in.caller >= 0 {
		in.args[in.caller] = reflect.ValueOf(Caller{c.World, c.Host.Context().Instance()})
	}
	if c.Count() > len(in.params) && !in.goType.IsVariadic() {
		c.Fail(fmt.Errorf("it takes %d arguments, not %d", len(in.params), c.Count()))
	}
	if in.receiver != nil {
		in.args[in.receiver.index] = in.read(in.receiver, c.Receiver())
	}
	for i := range in.params {
		p, passed := &in.params[i], c.Arg(i)
		switch goType := in.goType.In(p.index); {
		case p.rest:
			in.args[p.index] = reflect.Zero(goType)
			for _, each := range c.From(i) {
				in.args[p.index] = reflect.Append(in.args[p.index], in.read(p, each))
			}
		case p.optional && !passed.Given():
			in.args[p.index] = reflect.Zero(goType)
		case p.callback != nil:
			in.args[p.index] = in.lend(p, c.Function(passed))
		default:
			in.args[p.index] = in.read(p, passed)
		}
	}
}

func (in *invocation) read(p *param, passed arg) reflect.Value {
	if stored := p.value.Stored; stored != nil && stored.Stored.Kind == storage.Entity && passed.Given() {
		in.c.Entity(passed) // a destroyed one must not pass as nil
	}
	reader := values.HostReader{Converter: in.c.Values, Unused: in.answered}
	value, err := reader.Read(p.value, passed.Value)
	switch {
	case err != nil:
		in.c.FailType("%s: %v", passed.Name(), err)
	case reader.Absent > 0 && p.value.Kind == crossing.Held && !p.rest:
		in.absent = append(in.absent, absentArgument{p, passed.Value})
	case reader.Absent > 0:
		in.hasHoles = true
	}
	return value
}

// supplyArguments makes ready a call that a recording answered, and that is to be made after all.
func (in *invocation) supplyArguments() (err error) {
	if in.hasHoles {
		return errors.New("an argument holds an object of the recorded run, which is not in this one")
	}
	reader := values.HostReader{Converter: in.c.Values}
	for _, argument := range in.absent {
		in.args[argument.param.index], err = reader.Read(argument.param.value, argument.value)
		if err != nil {
			return err
		}
	}
	return nil
}

// invoke calls the host's function. It uses nothing of the world, so any goroutine may run it.
func (h *hostCall) invoke(args []reflect.Value) (result reflect.Value, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in Go code: %v", cause)
		}
	}()
	call := h.function.Call
	if h.goType.IsVariadic() {
		call = h.function.CallSlice
	}
	results := call(args)
	if h.canFail && !results[len(results)-1].IsNil() {
		return result, results[len(results)-1].Interface().(error)
	}
	if h.result != nil {
		result = results[0]
	}
	return result, nil
}

// begin starts an asynchronous call, and gives its promise.
func (in *invocation) begin() goja.Value {
	errand := tasks.Errand{Name: in.Name, Label: in.c.Label(), GivesResult: in.result != nil, Prepare: in.supplyArguments}
	errand.Work = func(ctx context.Context) tasks.Outcome {
		args := slices.Clone(in.args)
		args[in.context] = reflect.ValueOf(ctx)
		result, err := in.invoke(args)
		return func() (crossing.Tree, error) {
			if err != nil || in.result == nil {
				return nil, err
			}
			return in.copyResult(result)
		}
	}
	return in.c.VM.ToValue(in.c.Tasks.Send(errand))
}
