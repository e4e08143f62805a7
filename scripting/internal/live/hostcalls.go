package live

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/storage/diag"
)

// This file runs the script code that the host calls by name.

// ErrUnfinished is for an async function that is still waiting. Package scripting describes it.
var ErrUnfinished = errors.New("the function is async and has not finished, so it has no result to give; it carries on as the world steps")

// Invoke calls a script's method for the host. A throw is the caller's error, and does not pause the script.
func Invoke(instance *engine.Instance, name string, args []any) (result any, err error) {
	s, ok := instance.Behavior().(*script)
	if !ok {
		return nil, errors.New("it is not a TypeScript script; use Instance.Native")
	}
	call := s.method(name)
	if call == nil {
		return nil, diag.Errorf(diag.Place{}, "%s has no method %q", s.kind.schema.Name, name).Suggest(name, s.kind.prototype.GetOwnPropertyNames())
	}
	return s.kind.runtime.callForHost(s.context(), call, s.script.Object, args)
}

// InvokeExport calls a function that a file exports. A mod's file is named as errors name it, with the mod's folder first.
func (r *Runtime) InvokeExport(file, name string, args []any) (result any, err error) {
	m, err := r.loadedFile(strings.TrimPrefix(path.Clean(file), "/"))
	if err != nil {
		return nil, err
	}
	exports := r.exportsOf(m)
	if !slices.Contains(exports, name) {
		return nil, diag.Errorf(diag.Place{File: m.path}, "it exports no %q", name).Suggest(name, exports)
	}
	var value goja.Value
	if err := r.Do(seam.Context{}, func() { value = m.scope.Get(name) }); err != nil {
		return nil, err
	}
	call, isFunction := goja.AssertFunction(value)
	if !isFunction {
		return nil, diag.Errorf(diag.Place{File: m.path}, "its export %q is not a function", name)
	}
	return r.callForHost(seam.Context{}, call, goja.Undefined(), args)
}

func (r *Runtime) loadedFile(file string) (*module, error) {
	var loaded []string
	for _, rootName := range slices.Sorted(maps.Keys(r.roots)) {
		if m := r.projectModule(rootName, file); m != nil {
			return m, nil
		}
		for _, m := range r.roots[rootName].modules {
			if m.version != nil {
				loaded = append(loaded, m.path)
			}
		}
	}
	slices.Sort(loaded)
	return nil, diag.Errorf(diag.Place{}, "no script file %q is loaded", file).Suggest(file, loaded)
}

func (r *Runtime) callForHost(context seam.Context, call goja.Callable, this goja.Value, args []any) (result any, err error) {
	value, pending, err := r.CallAwaiting(context, call, this, fromGo(r.b, args)...)
	switch {
	case err != nil:
		return nil, err
	case pending:
		return nil, ErrUnfinished
	}
	return r.b.Values.Export(value), nil
}
