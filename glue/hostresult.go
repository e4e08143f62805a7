package glue

import (
	"errors"
	"reflect"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/values"
	"github.com/filbert/filbert/internal/crossing"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file gets the result of a host's call to the script, from the host or from a recording.

// errRethrown stands for a callback's own error, when the call returns just that. A recording holds only its text.
var errRethrown = errors.New("its callback threw")

// finish makes the call, or in a replay gives what it gave when it was recorded.
func (in *invocation) finish() (goja.Value, error) {
	// A tape that is not a history cannot number objects.
	if in.recorded && (in.tape != nil || in.result == nil || in.result.Stored != nil) {
		data, err := inHost(in, func() ([]byte, error) { return in.c.World.Exchange("call "+in.Name, in.invokeAndEncode) })
		if err != nil || in.result == nil {
			return goja.Undefined(), err
		}
		return in.decode(data)
	}
	result, err := inHost(in, in.invokeNow)
	switch {
	case err != nil || in.result == nil:
		return goja.Undefined(), err
	case in.result.Stored != nil:
		return in.c.Values.ToScript(in.result.Stored.Stored, in.result.Stored.Read(result), nil)
	}
	tree, err := in.copyResult(result)
	if err != nil {
		return nil, err
	}
	return in.c.Values.FromTree(tree), nil
}

// inHost runs the host's part of a call, whose time is not the script's.
func inHost[T any](in *invocation, do func() (T, error)) (T, error) {
	defer in.c.StopClock()()
	defer in.openCallbacks()()
	return do()
}

func (in *invocation) invokeNow() (reflect.Value, error) {
	result, err := in.invoke(in.args)
	if in.thrown != nil && err == error(in.thrown) { //nolint:errorlint // one that the host has wrapped says more, and is thrown as it is
		err = errRethrown
	}
	return result, err
}

func (in *invocation) copyResult(result reflect.Value) (crossing.Tree, error) {
	copier, w := in.c.Values.Copier(), in.c.World
	switch {
	case in.tape == nil || w.Rendering():
	case !in.recorded:
		copier.Met = in.tape.Ledger().NoteSimulated
	default:
		copier.Met = func(object *crossing.Object) { in.c.Values.SupplyAbsent(object.Class) }
	}
	return copier.Copy(in.result, result)
}

func (in *invocation) invokeAndEncode() ([]byte, error) {
	result, err := in.invokeNow()
	if err != nil || in.result == nil {
		return nil, err
	}
	if stored := in.result.Stored; stored != nil {
		node, err := stored.Stored.Encode(stored.Read(result))
		return []byte(node.String()), err
	}
	tree, err := in.copyResult(result)
	if err != nil {
		return nil, err
	}
	return in.c.Values.Copier().Encode(tree), nil
}

func (in *invocation) decode(data []byte) (goja.Value, error) {
	if in.result.Stored == nil {
		tree, err := in.c.Values.Copier().Decode(data)
		if err != nil {
			return nil, err
		}
		result := in.c.Values.FromTree(tree)
		in.noteOrigin(result)
		return result, nil
	}
	node, err := jsonc.Parse("the recording", data)
	if err != nil {
		return nil, err
	}
	t := in.result.Stored.Stored
	stored, err := t.Decode(node)
	if err != nil {
		return nil, err
	}
	return in.c.Values.ToScript(t, stored, nil)
}

// noteOrigin says how to get an object that only a recording knows of, should it be needed.
func (in *invocation) noteOrigin(result goja.Value) {
	if !in.c.Values.IsAbsentObject(result) || in.hasHoles || len(in.callbacks) > 0 {
		return
	}
	in.c.Values.SetOrigin(result, &values.Origin{Name: in.c.Label(), Again: func() (crossing.Tree, error) {
		if err := in.supplyArguments(); err != nil {
			return nil, err
		}
		fresh, err := inHost(in, in.invokeNow)
		if err != nil {
			return nil, err
		}
		return in.c.Values.Copier().Copy(in.result, fresh)
	}})
}
