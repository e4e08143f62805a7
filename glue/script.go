package glue

import (
	"errors"
	"fmt"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
)

// Script ties a script's object to its instance.
type Script struct {
	Object   *goja.Object
	Instance *engine.Instance

	tasks  []*task
	memory *goja.Object
	viewed []byte // what memory is a view of
}

// construction is the object that Script's constructor is about to give.
type construction struct {
	object *goja.Object
}

// OwnNames are the properties that Script puts on each instance, or that a field must not hide.
var OwnNames = []string{"entity", "transform", "enabled", "restored"}

// PrepareConstruction lets the next script constructor run. If existing is not
// nil, the class's initializers run on that object in place of a new one.
func (b *Bindings) PrepareConstruction(existing *goja.Object) {
	b.constructing = &construction{existing}
}

func constructScript(c call, prototype *goja.Object) *goja.Object {
	pending := c.constructing
	if pending == nil {
		c.throwType("a script cannot be made with new; use entity.addScript")
	}
	if c.constructing = nil; pending.object == nil {
		return c.This.(*goja.Object)
	}
	c.check(pending.object.SetPrototype(prototype))
	return pending.object
}

// Attach makes a constructed object the script of an instance.
func (b *Bindings) Attach(script *Script) error {
	owner := b.entityObject(script.Instance.Entity())
	// Own properties, because they are read in every update and a getter costs a call.
	err := errors.Join(
		script.Object.DefineDataProperty("entity", owner.object, goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE),
		script.Object.DefineDataProperty("transform", owner.transformObject(), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE),
	)
	if err != nil {
		return errors.New("a script must not be frozen or sealed")
	}
	if b.scripts[script.Object] = script; b.onConstructed != nil {
		b.onConstructed(script)
	}
	return nil
}

// Detach forgets a script that is gone. Its object can still be read, but not used.
func (b *Bindings) Detach(script *Script) {
	delete(b.scripts, script.Object)
	for _, t := range script.tasks {
		t.cancelled = true
	}
	script.tasks = nil
}

func (b *Bindings) isScript(object *goja.Object) bool {
	return b.scripts[object] != nil || object != b.prototypes["Script"] && inherits(object, b.prototypes["Script"])
}

// IsScriptPrototype reports whether a class with this prototype extends Script.
func (b *Bindings) IsScriptPrototype(prototype *goja.Object) bool { return b.isScript(prototype) }

// anyScript gives the receiver, or nil if it is destroyed.
func (c call) anyScript() *Script {
	object, ok := c.This.(*goja.Object)
	if !ok || !c.isScript(object) {
		c.wrong(-1, "a Script")
	}
	return c.scripts[object]
}

func (c call) script() *Script {
	script := c.anyScript()
	if script == nil {
		c.fail(fmt.Errorf("this %s %w", c.ClassName(c.This.(*goja.Object)), engine.ErrDestroyed))
	}
	return script
}

func scriptCalls() *category {
	s := &category{name: "Script", exported: "Script", construct: constructScript,
		doc: "The base of every script. Its timers, listeners and coroutines run with it as `this`, pause while it is disabled, and end with it."}
	s.declared = []string{
		"/** Scripts with a lower order get each hook first. */\nstatic order?: number;",
		"/** The names that stored data may still have for this script. */\nstatic formerly?: string | string[];",
		"/** Gives each instance this many bytes of `memory`, rounded up to 64, 256 or 1,024. */\nstatic memorySize?: number;",
	}
	s.property("entity: Entity", "The entity that it is on.", func(c call) goja.Value { return c.Entity(c.script().Instance.Entity()) }, nil)
	s.property("transform: Transform", "Its entity's transform.", func(c call) goja.Value { return c.entityObject(c.script().Instance.Entity()).transformObject() }, nil)
	s.property("enabled: boolean", "Its own flag. It is false once the script is destroyed.",
		func(c call) goja.Value { return c.value(c.anyScript() != nil && c.anyScript().Instance.Enabled()) },
		func(c call) goja.Value { return c.done(c.script().Instance.SetEnabled(c.flag(0))) })
	s.property("restored: boolean", "Whether its fields came from a saved game or a full reload.", func(c call) goja.Value { return c.value(c.script().Instance.Restored()) }, nil)
	s.property("memory: DataView", "Its raw bytes, which the host shares. See `memorySize`.", scriptMemory, func(c call) goja.Value {
		return c.done(errors.New("it cannot be replaced; give a field of your own another name, or an initializer"))
	})
	s.method("destroy(): void", Writes, "Destroys its entity. To remove only the script, use entity.removeScript.", func(c call) goja.Value {
		if script := c.anyScript(); script != nil {
			script.Instance.Entity().Destroy()
		}
		return goja.Undefined()
	})
	s.method("send(target: Entity | Script, name: string, payload?: unknown): void", Writes, "Calls onMessage on the target entity's enabled scripts, at once.",
		func(c call) goja.Value {
			return c.done(c.entity(0).Send(c.text(1), c.Payload(c.Argument(2)), c.entityOf(c.This)))
		})
	s.method("emit(name: string, payload?: unknown): void", Writes, "Calls every listener of an event in the world, at once.",
		func(c call) goja.Value {
			return c.done(c.world.Emit(c.text(0), c.Payload(c.Argument(1)), c.entityOf(c.This)))
		})
	schedulerCalls(s)
	return s
}

func scriptMemory(c call) goja.Value {
	script := c.script()
	bytes := script.Instance.Memory()
	if len(bytes) == 0 {
		c.fail(errors.New("this script has none; give its class a `static memorySize`"))
	}
	if len(script.viewed) != len(bytes) || &script.viewed[0] != &bytes[0] {
		view, err := c.vm.New(c.dataViewClass, c.value(c.vm.NewArrayBuffer(bytes)))
		c.check(err)
		script.memory, script.viewed = view, bytes
	}
	return script.memory
}
