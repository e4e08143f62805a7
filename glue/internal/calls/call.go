package calls

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/vectors"
)

// Call is one running internal call.
type Call struct {
	*Runtime
	This      goja.Value
	arguments []goja.Value
	def       *Definition
}

func (r *Runtime) newCall(fc goja.FunctionCall, def *Definition) Call {
	return Call{r, fc.This, fc.Arguments, def}
}

// Arg is one argument or option, with the name that messages give it.
type Arg struct {
	Value goja.Value // undefined if it was left out
	name  string
}

// Given reports whether the argument is neither left out, undefined nor null.
func (a Arg) Given() bool { return !objects.IsAbsent(a.Value) }

// Name gives the name that messages use.
func (a Arg) Name() string { return a.name }

// Arg gives the argument for the parameter at an index of the signature.
func (c *Call) Arg(index int) Arg {
	if index < len(c.arguments) {
		return Arg{c.arguments[index], c.def.params[index]}
	}
	return Arg{goja.Undefined(), c.def.params[index]}
}

// Count gives how many arguments were passed.
func (c *Call) Count() int { return len(c.arguments) }

// Rest gives the arguments after the named ones. The slice is goja's, and is reused once the call returns.
func (c *Call) Rest() []goja.Value { return c.arguments[min(len(c.def.params), len(c.arguments)):] }

// From gives the arguments from an index on, under the name of the parameter there.
func (c *Call) From(index int) (args []Arg) {
	for _, value := range c.arguments[min(index, len(c.arguments)):] {
		args = append(args, Arg{value, c.def.params[index]})
	}
	return args
}

// Receiver gives `this` as an argument.
func (c *Call) Receiver() Arg { return Arg{c.This, "its receiver"} }

// Label gives the call's name as an author writes it.
func (c *Call) Label() string { return c.def.label }

// Wrong throws a TypeError that says what an argument must be, such as "a number".
func (c *Call) Wrong(arg Arg, want string) {
	c.FailType("%s must be %s, not %s", arg.name, want, c.Printer.Describe(arg.Value))
}

// WrongThis is Wrong for the receiver.
func (c *Call) WrongThis(want string) { c.Wrong(c.Receiver(), want) }

// FailType throws a TypeError that begins with the call's name.
func (c *Call) FailType(format string, args ...any) {
	c.Objects.ThrowType("%s: %s", c.def.label, fmt.Sprintf(format, args...))
}

// Fail throws an Error that begins with the call's name.
func (c *Call) Fail(err error) { c.Objects.Throw(fmt.Sprintf("%s: %v", c.def.label, err)) }

// Check fails unless err is nil.
func (c *Call) Check(err error) {
	if err != nil {
		c.Fail(err)
	}
}

// Done ends a call that gives nothing.
func (c *Call) Done(err error) goja.Value {
	c.Check(err)
	return goja.Undefined()
}

// Result gives a Go bool, number or string to the script.
func (c *Call) Result(value any) goja.Value { return c.VM.ToValue(value) }

// ThisHandle gives the entity that is the receiver, destroyed or not.
func (c *Call) ThisHandle() *handles.Entity {
	handle, ok := c.Objects.Unwrap(c.This).(*handles.Entity)
	if !ok {
		c.WrongThis("an Entity")
	}
	return handle
}

// ThisEntity gives the entity that is the receiver, and fails if it is destroyed.
func (c *Call) ThisEntity() *engine.Entity {
	entity := c.ThisHandle().Entity
	c.Check(entity.Err())
	return entity
}

// ThisScriptOrNil gives the script that is the receiver, or nil if it is destroyed.
func (c *Call) ThisScriptOrNil() *handles.Script {
	object, ok := c.This.(*goja.Object)
	if !ok || !c.Handles.ExtendsScript(object) {
		c.WrongThis("a Script")
	}
	return c.Handles.Script(object)
}

// ThisScript gives the script that is the receiver, and fails if it is destroyed.
func (c *Call) ThisScript() *handles.Script {
	script := c.ThisScriptOrNil()
	if script == nil {
		c.Fail(fmt.Errorf("this %s %w", c.Objects.ClassName(c.This.(*goja.Object)), engine.ErrDestroyed))
	}
	return script
}

// ThisVector gives the vector that is the receiver.
func (c *Call) ThisVector(kind vectors.Kind) *vectors.Vector {
	v, ok := c.Objects.Unwrap(c.This).(*vectors.Vector)
	if !ok || v.Kind() != kind {
		c.WrongThis("a " + kind.String())
	}
	return v
}

// ThisParts gives the parts of the vector that is the receiver.
func (c *Call) ThisParts(kind vectors.Kind) vectors.Parts { return c.ThisVector(kind).Load() }

// Member gives a property of an argument that is an object, under a name such as "values.x".
func (c *Call) Member(arg Arg, key string) Arg {
	return Arg{objects.OrUndefined(arg.Value.(*goja.Object).Get(key)), arg.name + "." + key}
}
