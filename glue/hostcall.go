package glue

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/typings"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// hostCall is a Call with its types worked out.
type hostCall struct {
	Call
	function    reflect.Value
	takesCaller bool
	params      []engine.GoType
	result      *engine.GoType
	canFail     bool
}

func newHostCall(call Call) (*hostCall, error) {
	h := &hostCall{Call: call, function: reflect.ValueOf(call.Func)}
	if h.function.Kind() != reflect.Func || h.function.IsNil() || h.function.Type().IsVariadic() {
		return nil, fmt.Errorf("it needs a function with fixed parameters, not a %T", call.Func)
	}
	ins, outs := slices.Collect(h.function.Type().Ins()), slices.Collect(h.function.Type().Outs())
	h.takesCaller = len(ins) > 0 && ins[0] == reflect.TypeFor[Caller]()
	if h.takesCaller {
		ins = ins[1:]
	}
	h.canFail = len(outs) > 0 && outs[len(outs)-1] == reflect.TypeFor[error]()
	if h.canFail {
		outs = outs[:len(outs)-1]
	}
	if len(outs) > 1 {
		return nil, errors.New("it may return one value and an error; use a tagged struct for more")
	}
	if len(call.Params) != 0 && len(call.Params) != len(ins) {
		return nil, fmt.Errorf("it names %d parameters and the function has %d", len(call.Params), len(ins))
	}
	for _, t := range slices.Concat(ins, outs) {
		converted, err := engine.NewGoType(t)
		if err != nil {
			return nil, err
		}
		h.params = append(h.params, converted)
	}
	if len(outs) == 1 {
		h.params, h.result = h.params[:len(ins)], &h.params[len(ins)]
	}
	return h, nil
}

func (h *hostCall) paramNames() []string {
	names := slices.Clone(h.Params)
	for i := len(names); i < len(h.params); i++ {
		names = append(names, fmt.Sprint("argument", i+1))
	}
	return names
}

func (h *hostCall) signature() string {
	var params []string
	for i, name := range h.paramNames() {
		params = append(params, name+": "+typings.TypeOf(h.params[i].Stored))
	}
	result := "void"
	if h.result != nil {
		result = typings.TypeOf(h.result.Stored)
	}
	return "(" + strings.Join(params, ", ") + "): " + result
}

func (h *hostCall) run(c call) goja.Value {
	var args []reflect.Value
	if h.takesCaller {
		args = append(args, reflect.ValueOf(Caller{c.World, c.Host.Context().Instance()}))
	}
	if c.Count() > len(h.params) {
		c.Fail(fmt.Errorf("it takes %d arguments, not %d", len(h.params), c.Count()))
	}
	for i, param := range h.params {
		passed := c.Arg(i)
		if param.Stored.Kind == storage.Entity && passed.Given() {
			c.Entity(passed) // a destroyed one must not pass as nil
		}
		value, err := c.Values.FromScript(param.Stored, passed.Value)
		if err != nil {
			c.FailType("%s: %v", passed.Name(), err)
		}
		args = append(args, param.Make(c.World, value))
	}
	result, err := func() (storage.Value, error) {
		defer c.StopClock()() // the host's time is not the script's
		return h.resultOf(c.World, args)
	}()
	c.Gate.Pass() // even a Pure call, or one that fails, may have been slow
	c.Check(err)
	if h.result == nil {
		return goja.Undefined()
	}
	converted, err := c.Values.ToScript(h.result.Stored, result, nil)
	c.Check(err)
	return converted
}

// resultOf makes the call, or in a replay gives what it gave when it was recorded.
func (h *hostCall) resultOf(w *engine.World, args []reflect.Value) (storage.Value, error) {
	if h.Simulated || w.Options().Tape == nil {
		return h.invoke(args)
	}
	data, err := w.Exchange("call "+h.Name, func() ([]byte, error) {
		result, err := h.invoke(args)
		if err != nil || h.result == nil {
			return nil, err
		}
		node, err := h.result.Stored.Encode(result)
		return []byte(node.String()), err
	})
	if err != nil || h.result == nil {
		return nil, err
	}
	node, err := jsonc.Parse("the recording", data)
	if err != nil {
		return nil, err
	}
	return h.result.Stored.Decode(node)
}

func (h *hostCall) invoke(args []reflect.Value) (result storage.Value, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in Go code: %v", cause)
		}
	}()
	results := h.function.Call(args)
	if h.canFail && !results[len(results)-1].IsNil() {
		return nil, results[len(results)-1].Interface().(error)
	}
	if h.result != nil {
		result = h.result.Read(results[0])
	}
	return result, nil
}
