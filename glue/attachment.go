package glue

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/storage/diag"
)

func attachmentCalls(e *category) {
	e.Property("scripts: Script[]", "Its scripts and native behaviours, in attachment order.",
		func(c call) goja.Value { return instanceArray(c, c.World.Behaviors().On(c.ThisEntity())) }, nil)
	e.Method("getScript<T = NativeBehavior>(type: ScriptType<T> | string): T | null", gate.Reads,
		"Gives its first script of a class or a subclass. A name finds a native behaviour or a mod's script.", func(c call, kind arg) goja.Value {
			if instance := c.Handles.FirstOn(c.ThisEntity(), readTypeTest(c, kind)); instance != nil {
				return c.Values.Instance(instance)
			}
			return goja.Null()
		})
	e.Method("addScript<T = NativeBehavior>(type: ScriptType<T> | string, fields?: Partial<T>): T", gate.Writes,
		"Attaches a script, which has got as far as onEnable when this returns. The fields must be @fields.", addScript)
	e.Method("removeScript(type: ScriptType<unknown> | Script | string): boolean", gate.Writes,
		"Disables a script now and destroys it at the end of the step. It gives false if there was none.", func(c call, kind arg) goja.Value {
			entity := c.ThisEntity()
			var instance *engine.Instance
			if object, ok := kind.Value.(*goja.Object); ok && c.Handles.ExtendsScript(object) {
				if script := c.Handles.Script(object); script != nil && script.Instance.Entity() == entity {
					instance = script.Instance
				}
			} else {
				instance = c.Handles.FirstOn(entity, readTypeTest(c, kind))
			}
			if instance != nil {
				c.World.Behaviors().Destroy(instance)
			}
			return c.Result(instance != nil)
		})
}

func addScript(c call, kind, fields arg) goja.Value {
	entity, name, given := c.ThisEntity(), readTypeName(c, kind), c.Fields(fields)
	// A script may destroy itself before Add returns, and the instance then has no
	// object to give. So the object is caught as it is attached.
	var made goja.Value
	table := c.Handles
	outer := table.OnAttach
	table.OnAttach = func(script *handles.Script) { made, table.OnAttach = script.Object, nil }
	instance, err := c.World.Behaviors().Add(entity, name, given)
	table.OnAttach = outer
	c.Check(err)
	if value := c.Values.Instance(instance); value != nil {
		return value
	}
	if made == nil {
		c.Fail(errors.New("the script's constructor failed"))
	}
	return made
}

// instanceArray leaves out the instances that have no running code.
func instanceArray(c call, instances []*engine.Instance) *goja.Object {
	running := slices.DeleteFunc(instances, func(in *engine.Instance) bool { return !handles.HasCode(in) })
	return objects.ArrayOf(c.Objects, running, c.Values.Instance)
}

// readTypeTest reads a script class, which its subclasses match too, or a type's name.
func readTypeTest(c call, kind arg) func(engine.BehaviorType) bool {
	if goja.IsString(kind.Value) {
		wanted := c.World.Behaviors().Type(readTypeName(c, kind))
		return func(t engine.BehaviorType) bool { return t == wanted }
	}
	class := c.Objects.As(kind.Value, objects.FunctionObject)
	if class == nil {
		c.Wrong(kind, "a script class or the name of one")
	}
	prototype, _ := class.Get("prototype").(*goja.Object)
	return handles.Extending(prototype)
}

// readTypeName reads a script class, or the name of a script or a native behaviour.
func readTypeName(c call, kind arg) string {
	if class, ok := kind.Value.(*goja.Object); ok {
		name := c.Host.ScriptName(class)
		if name == "" {
			c.Wrong(kind, "an exported class that extends Script")
		}
		return name
	}
	name, store := qualified(c, c.Text(kind)), c.World.Behaviors()
	if store.Type(name) == nil {
		c.Fail(fmt.Errorf("no script is called %q%s", name, diag.Hint(name, store.TypeNames())))
	}
	return name
}

// qualified gives the type that a name means in the calling file: a mod's own comes first, and "/Name" is the game's.
func qualified(c call, name string) string {
	if strings.Contains(name, "/") {
		return strings.TrimPrefix(name, "/")
	}
	var frames [3]goja.StackFrame // this call, then its caller
	if stack := c.VM.CaptureCallStack(2, frames[:0]); len(stack) > 1 {
		if mod, _, found := strings.Cut(stack[1].SrcName(), "/"); found && c.Host.ScriptClass(mod+"/"+name) != nil {
			return mod + "/" + name
		}
	}
	return name
}
