package glue

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// Call is a Go function that scripts can call.
type Call struct {
	// Name is ClassName_MethodName. Scripts reach Weather_WindAt as
	// Weather.windAt, imported from "filbert".
	Name string
	Doc  string
	// Func is the function. Its parameters and its result may be of any type that
	// [engine.FieldTag] allows, and are checked before it runs. It may take a
	// [Caller] first and return an error last; the error is thrown in the script.
	Func any
	// Params names the parameters, for the declaration and for messages.
	Params []string
	Access Access
	// Simulated says that the call depends on, and changes, nothing but the world.
	// A replay then makes it again. Otherwise it gets the recorded result.
	Simulated bool
}

// Caller says who is making a Call. Script is nil when no script is running.
type Caller struct {
	World  *engine.World
	Script *engine.Instance
}

// Registry holds a host's own calls. The zero value has only the built-in ones.
// Fill it before making a ScriptEngine.
type Registry struct {
	added []*category
}

var builtInCategories = sync.OnceValue(builtIn)

func (r *Registry) categories() []*category {
	if r == nil {
		return builtInCategories()
	}
	return slices.Concat(builtInCategories(), r.added)
}

var callName = regexp.MustCompile(`^([A-Z][A-Za-z0-9]*)_([A-Z][A-Za-z0-9]*)$`)

// Add registers calls.
func (r *Registry) Add(calls ...Call) error {
	for _, call := range calls {
		if err := r.add(call); err != nil {
			return fmt.Errorf("internal call %q: %w", call.Name, err)
		}
	}
	return nil
}

func (r *Registry) add(call Call) error {
	parts := callName.FindStringSubmatch(call.Name)
	if parts == nil {
		return errors.New("the name must have the form ClassName_MethodName")
	}
	named := func(c *category) bool { return c.name == parts[1] || c.exported == parts[1] }
	if slices.ContainsFunc(builtInCategories(), named) || slices.Contains(preludeExports, parts[1]) {
		return fmt.Errorf("%s is one of Filbert's own names", parts[1])
	}
	if slices.Contains(r.CallNames(), call.Name) {
		return errors.New("it is already registered")
	}
	bound, err := newHostCall(call)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(r.added, named) {
		r.added = append(r.added, &category{name: parts[1], exported: parts[1], form: namespaceForm, doc: "Calls that the host provides."})
	}
	r.added[slices.IndexFunc(r.added, named)].method(lowerFirst(parts[2])+bound.signature(), call.Access, call.Doc, bound.run)
	return nil
}

// CallNames lists every internal call as ClassName_MethodName.
func (r *Registry) CallNames() (names []string) {
	for _, c := range r.categories() {
		for _, m := range c.members {
			for _, d := range m.definitions() {
				names = append(names, d.name)
			}
		}
	}
	return names
}

func (m *member) definitions() []*definition {
	return slices.DeleteFunc([]*definition{m.run, m.get, m.set}, func(d *definition) bool { return d == nil })
}

// Exports lists what the "filbert" module exports. For an export whose members are fixed, it lists those too.
func (r *Registry) Exports() map[string][]string {
	exports := map[string][]string{"InternalCalls": r.CallNames()}
	for _, name := range preludeExports {
		exports[name] = nil
	}
	for _, c := range r.categories() {
		if c.form == classForm {
			exports[c.exported] = nil
		}
		for _, m := range c.members {
			switch c.form {
			case namespaceForm:
				exports[c.exported] = append(exports[c.exported], m.name)
			case functionsForm:
				exports[m.name] = nil
			}
		}
	}
	return exports
}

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
	if h.takesCaller = len(ins) > 0 && ins[0] == reflect.TypeFor[Caller](); h.takesCaller {
		ins = ins[1:]
	}
	if h.canFail = len(outs) > 0 && outs[len(outs)-1] == reflect.TypeFor[error](); h.canFail {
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

func (h *hostCall) signature() string {
	params := make([]string, len(h.params))
	for i, param := range h.params {
		name := fmt.Sprint("argument", i+1)
		if len(h.Params) > 0 {
			name = h.Params[i]
		}
		params[i] = name + ": " + typeScriptType(param.Stored)
	}
	result := "void"
	if h.result != nil {
		result = typeScriptType(h.result.Stored)
	}
	return "(" + strings.Join(params, ", ") + "): " + result
}

func (h *hostCall) run(c call) goja.Value {
	var args []reflect.Value
	if h.takesCaller {
		args = append(args, reflect.ValueOf(Caller{c.world, c.Context.instance()}))
	}
	if len(c.Arguments) > len(h.params) {
		c.fail(fmt.Errorf("it takes %d arguments, not %d", len(h.params), len(c.Arguments)))
	}
	for i, param := range h.params {
		if param.Stored.Kind == storage.Entity && !isAbsent(c.Argument(i)) {
			c.entity(i) // a destroyed one must not pass as nil
		}
		value, err := c.FromScript(param.Stored, c.Argument(i))
		if err != nil {
			c.throwType("%s: %s: %v", c.def.label, c.def.params[i], err)
		}
		args = append(args, param.Make(c.world, value))
	}
	result, err := h.resultOf(c.world, args)
	c.check(err)
	if h.result == nil {
		return goja.Undefined()
	}
	converted, err := c.ToScript(h.result.Stored, result, nil)
	c.check(err)
	return converted
}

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
