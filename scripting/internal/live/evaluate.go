package live

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage/diag"
)

// This file runs a debugger's TypeScript in a stopped call. All of it is for the time of a StandStill.

// Expression is such TypeScript, compiled. It never changes.
type Expression struct {
	// OnlyReads is true if it neither calls nor assigns.
	OnlyReads bool

	program      *goja.Program
	blind        bool // see rewrite.Evaluation
	assignsHooks bool
	async        bool // it has an async function in it
}

// Compile compiles an expression, or some statements whose last gives the value.
func Compile(code string) (compiled *Expression, err error) {
	defer func() {
		if cause := recover(); cause != nil { // syntax that the compiler's passes never meet
			compiled, err = nil, fmt.Errorf("the debugger cannot run this: %v", cause)
		}
	}()
	source, function, err := parseExpression(code)
	if err != nil {
		return nil, err
	}
	calls, assigns := rewrite.Effects(function)
	async := hasAsync(function)
	program, blind := rewrite.Evaluation(source, function)
	assembled, err := unit.Assemble(source, program, false)
	if err != nil {
		return nil, withoutPlace(err)
	}
	return &Expression{OnlyReads: !calls && !assigns, program: assembled, blind: blind, assignsHooks: assigns, async: async}, nil
}

// hasAsync leaves out the function itself, which is only the wrapping of the code.
func hasAsync(function *ast.FunctionLiteral) (found bool) {
	syntax.Walk(function.Body, func(node ast.Node) bool {
		switch inner := node.(type) {
		case *ast.FunctionLiteral:
			found = found || inner.Async
		case *ast.ArrowFunctionLiteral:
			found = found || inner.Async
		}
		return !found
	})
	return found
}

func withoutPlace(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(diag.From(err)[0].Message)
}

// Change runs do, which may evaluate, as the stopped code would run. What it throws is only its error.
func (r *Runtime) Change(do func()) error { return withoutPlace(r.Aside(do)) }

// Evaluate is for use inside Look or Change. in and thrown may be nil. thrown is what `$error` means.
func (r *Runtime) Evaluate(expression *Expression, in *Activation, thrown goja.Value) goja.Value {
	scope, this := &callNames{runtime: r, in: in, thrown: thrown}, goja.Undefined()
	if in != nil && in.This != nil {
		this = in.This
	}
	if r.look != nil {
		r.look.stopped = in
	}
	switch {
	case r.look == nil:
		r.assignsHooks = r.assignsHooks || expression.assignsHooks
	case expression.async && !expression.OnlyReads: // the rest of it would run in the game
		r.look.refuse()
	case !expression.OnlyReads:
		scope.guard = r.look
		if expression.blind {
			r.look.coverAll()
		}
		r.look.coverGlobals()
		r.look.cover(this)
	}
	names := r.VM.NewDynamicObject(scope)
	must(names.SetPrototype(nil))
	privates := r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
		object, ok := call.Argument(0).(*goja.Object)
		if !ok {
			return goja.Undefined()
		}
		return r.VM.NewDynamicObject(privateMembers{runtime: r, object: object, binds: call.Argument(1).ToBoolean()})
	})
	seen := r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
		if scope.guard != nil {
			scope.guard.coverScriptsIn(call.Argument(0))
		}
		return call.Argument(0)
	})
	return invoke(invoke(mustValue(r.VM.RunProgram(expression.program)), goja.Undefined(), names, privates, seen), this)
}

// callNames is the variables of a stopped call, with its file's behind them, and then the console's names.
type callNames struct {
	noProperties
	runtime *Runtime
	in      *Activation
	thrown  goja.Value
	guard   *look      // nil if the code may change the game, or cannot
	outer   []Variable // the file's, once they are needed
}

func (n *callNames) find(name string) *Variable {
	named := func(variable Variable) bool { return variable.Name == name }
	if n.in != nil && n.in.Site != nil {
		if index := slices.IndexFunc(n.in.Locals, named); index >= 0 {
			return &n.in.Locals[index]
		}
		if n.outer == nil {
			n.outer = slices.Concat(n.in.ModuleVariables())
		}
		if index := slices.IndexFunc(n.outer, named); index >= 0 {
			return &n.outer[index]
		}
	}
	r := n.runtime
	if name == "$error" && n.thrown != nil {
		return &Variable{Name: name, Constant: true, Get: func() goja.Value { return n.thrown }}
	}
	if r.console == nil {
		r.console = r.newConsoleScope()
	}
	if found := r.console.find(name); found != nil {
		return &Variable{Name: name, Get: found.get, Set: found.set}
	}
	return nil
}

func (n *callNames) Has(name string) bool { return n.find(name) != nil }

func (n *callNames) Get(name string) goja.Value {
	variable := n.find(name)
	if variable == nil {
		return nil
	}
	value := variable.Get()
	if value == nil {
		panic(n.runtime.referenceError(name + " is used before its declaration has run"))
	}
	if n.guard != nil {
		n.guard.cover(value)
	}
	return value
}

func (n *callNames) Set(name string, value goja.Value) bool {
	r, variable := n.runtime, n.find(name)
	n.Get(name) // which throws if it is too early
	switch {
	case variable.Constant:
		panic(r.VM.NewTypeError("%s is a constant, and cannot be assigned to", name))
	case r.look != nil:
		r.look.refuse()
	}
	variable.Set(value)
	return true
}

// privateMembers is the #private members of an object, whichever of its classes declared them. binds is true if one is about to be called.
type privateMembers struct {
	noProperties
	runtime *Runtime
	object  *goja.Object
	binds   bool
}

// key gives "" if there is no such field. Of a class's and its base's, it gives the class's.
func (p privateMembers) key(name string) string {
	if p.object.ExportType() != proxyType {
		for _, key := range slices.Backward(p.object.GetOwnPropertyNames()) {
			if isHidden(key) && displayName(key) == name {
				return key
			}
		}
	}
	return ""
}

// function finds a private method, getter or setter of a top-level class, by the name that esbuild gives its variable.
func (p privateMembers) function(name, ending string) goja.Value {
	for holder := p.object; holder != nil && holder.ExportType() != proxyType; holder = holder.Prototype() {
		for _, known := range p.runtime.classes {
			if known.prototype != holder && known.constructor != holder {
				continue
			}
			for _, variable := range known.newest().Scope.Variables {
				if variable.Kind == resolve.ClassPart && variable.Key != "" && strings.TrimRight(variable.Spelling, "0123456789") == name[1:]+ending {
					return p.runtime.valueOf(known.identity.version.identity(variable))
				}
			}
		}
	}
	return nil
}

func (p privateMembers) Get(name string) goja.Value {
	value := p.function(name, "_fn")
	if key := p.key(name); key != "" {
		value = p.object.Get(key)
	} else if getter := p.function(name, "_get"); getter != nil {
		value = invoke(getter, p.object)
	}
	if value == nil {
		panic(p.runtime.VM.NewTypeError("the object has no private member %s", name))
	}
	if _, isFunction := goja.AssertFunction(value); !isFunction || !p.binds {
		return value
	}
	return p.runtime.VM.ToValue(func(call goja.FunctionCall) goja.Value { return invoke(value, p.object, call.Arguments...) })
}

func (p privateMembers) Set(name string, value goja.Value) bool {
	if key := p.key(name); key != "" {
		must(p.object.Set(key, value))
	} else if setter := p.function(name, "_set"); setter != nil {
		invoke(setter, p.object, value)
	} else {
		panic(p.runtime.VM.NewTypeError("the object has no private member %s that can be assigned to", name))
	}
	return true
}

// MessageOf gives the text of what was thrown.
func (r *Runtime) MessageOf(thrown goja.Value) string {
	return r.Describe(r.VM.Try(func() { panic(thrown) }))
}

// NameOfKey gives a property's name as the author wrote it. shown is false for one of the runtime's own.
func NameOfKey(key string) (name string, shown bool) {
	return displayName(key), !isMark(key) && !strings.HasPrefix(key, backingPrefix)
}

// IsBuiltInGetter reports whether reading an accessor runs neither the game's code nor the host's.
func (r *Runtime) IsBuiltInGetter(object, holder *goja.Object, property seam.Property) bool {
	getter, hasGetter := property.Get.(*goja.Object)
	if !hasGetter || !r.foreign[holder] || r.isHandle(object) && r.b.Values.IsHostObject(object) {
		return false
	}
	_, isScript := originOf(getter)
	return !isScript
}

// isHandle must be asked before the sort of handle is, since that reads a property, and might reach a proxy.
func (r *Runtime) isHandle(object *goja.Object) bool {
	return r.b.Objects.Kind(object) == seam.EngineObject && !r.b.Objects.IsScript(object)
}

// PartsOfEntity gives the scripts on an entity, and nothing for any other object.
func (r *Runtime) PartsOfEntity(object *goja.Object) (parts []Variable) {
	if !r.isHandle(object) || r.b.Handles.EntityOf(object) == nil {
		return nil
	}
	for _, instance := range r.options.World.Behaviors().On(r.b.Handles.EntityOf(object)) {
		if s, ok := instance.Behavior().(*script); ok {
			name := "(" + instance.TypeName() + ")"
			for slices.ContainsFunc(parts, func(other Variable) bool { return other.Name == name }) {
				name += "'"
			}
			parts = append(parts, Variable{Name: name, Constant: true, Get: func() goja.Value { return s.script.Object }})
		}
	}
	return parts
}

// SetEntry sets one of a Map's.
func (r *Runtime) SetEntry(collection *goja.Object, key, value goja.Value) {
	mustValue(r.collections.mapSet(collection, key, value))
}
