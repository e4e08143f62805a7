package glue

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// ScriptType is implemented by the behaviour types that scripts define.
type ScriptType interface {
	Prototype() *goja.Object
}

// ScriptBehavior is implemented by the behaviours that scripts define.
type ScriptBehavior interface {
	Script() *Script
}

// instanceValue gives an instance as scripts see it, or nil if it has no running code.
func (b *Bindings) instanceValue(instance *engine.Instance) goja.Value {
	if instance.Behavior() == nil || instance.Parked() {
		return nil
	}
	if behavior, ok := instance.Behavior().(ScriptBehavior); ok {
		return behavior.Script().Object
	}
	owner := b.entityObject(instance.Entity())
	if owner.natives[instance] == nil {
		if owner.natives == nil {
			owner.natives = map[*engine.Instance]*goja.Object{}
		}
		owner.natives[instance] = b.vm.NewDynamicObject(&nativeObject{b: b, instance: instance})
	}
	return owner.natives[instance]
}

func (b *Bindings) instanceArray(instances []*engine.Instance) *goja.Object {
	return arrayOf(b, slices.DeleteFunc(instances, func(in *engine.Instance) bool { return b.instanceValue(in) == nil }), b.instanceValue)
}

// typeTest reads a script class, which its subclasses match too, or a type's name.
func (c call) typeTest(i int) func(engine.BehaviorType) bool {
	if goja.IsString(c.Argument(i)) {
		wanted := c.world.Behaviors().Type(c.typeName(i))
		return func(kind engine.BehaviorType) bool { return kind == wanted }
	}
	class, _ := c.Argument(i).(*goja.Object)
	if class == nil || c.Kind(class) != FunctionObject {
		c.wrong(i, "a script class or the name of one")
	}
	prototype, _ := class.Get("prototype").(*goja.Object)
	return func(kind engine.BehaviorType) bool {
		script, ok := kind.(ScriptType)
		return ok && inherits(script.Prototype(), prototype)
	}
}

// inherits reports whether ancestor is object or is on its prototype chain.
func inherits(object, ancestor *goja.Object) bool {
	for ; object != nil && object.ExportType() != proxyType; object = object.Prototype() {
		if object == ancestor {
			return true
		}
	}
	return false
}

func (c call) typeName(i int) string {
	if class, ok := c.Argument(i).(*goja.Object); ok {
		name := c.host.ScriptName(class)
		if name == "" {
			c.wrong(i, "an exported class that extends Script")
		}
		return name
	}
	name, store := c.qualified(c.text(i)), c.world.Behaviors()
	if store.Type(name) == nil {
		c.fail(fmt.Errorf("no script is called %q%s", name, diag.Hint(name, store.TypeNames())))
	}
	return name
}

// qualified gives the type that a name means in the calling file: a mod's own comes first, and "/Name" is the game's.
func (c call) qualified(name string) string {
	if strings.Contains(name, "/") {
		return strings.TrimPrefix(name, "/")
	}
	var frames [3]goja.StackFrame // this call, then its caller
	if stack := c.vm.CaptureCallStack(2, frames[:0]); len(stack) > 1 {
		if mod, _, found := strings.Cut(stack[1].SrcName(), "/"); found && c.host.ScriptClass(mod+"/"+name) != nil {
			return mod + "/" + name
		}
	}
	return name
}

func (b *Bindings) firstOn(entity *engine.Entity, test func(engine.BehaviorType) bool) *engine.Instance {
	for _, instance := range b.world.Behaviors().On(entity) {
		if b.instanceValue(instance) != nil && test(instance.Type()) {
			return instance
		}
	}
	return nil
}

// fields reads an optional object of field values, each of which is checked against its field later.
func (c call) fields(i int) engine.Fields {
	if !c.has(i) {
		return nil
	}
	object, ok := c.Argument(i).(*goja.Object)
	if !ok || c.Kind(object) != PlainObject {
		c.wrong(i, "a plain object")
	}
	fields := engine.Fields{}
	for _, key := range object.Keys() {
		if value := object.Get(key); !goja.IsUndefined(value) {
			fields[key] = engine.FieldSource(func(t storage.Type) (storage.Value, error) { return c.FromScript(t, value) })
		}
	}
	return fields
}

func attachmentCalls(e *category) {
	e.property("scripts: Script[]", "Its scripts and native behaviours, in attachment order.",
		func(c call) goja.Value { return c.instanceArray(c.world.Behaviors().On(c.selfEntity())) }, nil)
	e.method("getScript<T = NativeBehavior>(type: ScriptType<T> | string): T | null", Reads,
		"Gives its first script of a class or a subclass. A name finds a native behaviour or a mod's script.", func(c call) goja.Value {
			if instance := c.firstOn(c.selfEntity(), c.typeTest(0)); instance != nil {
				return c.instanceValue(instance)
			}
			return goja.Null()
		})
	e.method("addScript<T = NativeBehavior>(type: ScriptType<T> | string, fields?: Partial<T>): T", Writes,
		"Attaches a script, which has got as far as onEnable when this returns.", func(c call) goja.Value {
			var made goja.Value
			entity, name, fields, outer := c.selfEntity(), c.typeName(0), c.fields(1), c.onConstructed
			c.onConstructed = func(script *Script) { made, c.onConstructed = script.Object, nil }
			instance, err := c.world.Behaviors().Add(entity, name, fields)
			c.onConstructed = outer
			c.check(err)
			if value := c.instanceValue(instance); value != nil {
				return value
			} else if made == nil {
				c.fail(errors.New("the script's constructor failed"))
			}
			return made // it has destroyed itself already
		})
	e.method("removeScript(type: ScriptType<unknown> | Script | string): boolean", Writes,
		"Disables a script now and destroys it at the end of the step. It gives false if there was none.", func(c call) goja.Value {
			entity := c.selfEntity()
			var instance *engine.Instance
			if object, ok := c.Argument(0).(*goja.Object); ok && c.isScript(object) {
				if script := c.scripts[object]; script != nil && script.Instance.Entity() == entity {
					instance = script.Instance
				}
			} else {
				instance = c.firstOn(entity, c.typeTest(0))
			}
			if instance != nil {
				c.world.Behaviors().Destroy(instance)
			}
			return c.value(instance != nil)
		})
}

// nativeObject is a Go behaviour as scripts see it: its fields, enabled and entity.
type nativeObject struct {
	b        *Bindings
	instance *engine.Instance
}

func (n *nativeObject) Get(key string) goja.Value {
	switch key {
	case selfKey:
		n.b.found = n
		return goja.Undefined()
	case "entity":
		return n.b.Entity(n.instance.Entity())
	case "enabled":
		return n.b.vm.ToValue(n.instance.Enabled())
	}
	schema := n.instance.Type().Schema()
	index := schema.Index(key)
	if index < 0 {
		return nil
	}
	return n.b.liveField(schema.Fields[index].Type,
		func() (storage.Value, error) { return n.instance.Field(key) },
		func(value storage.Value) error { return n.instance.SetField(key, value) })
}

func (n *nativeObject) Set(key string, value goja.Value) bool {
	n.b.permit(Writes, "changing a behaviour")
	if flag, ok := asBool(value); key == "enabled" && ok {
		n.b.throwIf(n.instance.SetEnabled(flag))
		return true
	}
	n.b.throwIf(n.instance.SetField(key, engine.FieldSource(func(t storage.Type) (storage.Value, error) { return n.b.FromScript(t, value) })))
	return true
}

func (n *nativeObject) Has(key string) bool { return n.instance.Type().Schema().Index(key) >= 0 }
func (n *nativeObject) Delete(string) bool  { return false }
func (n *nativeObject) Keys() []string      { return n.instance.Type().Schema().FieldNames() }
