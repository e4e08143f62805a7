package glue

import (
	"errors"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/gate"
)

func scriptCalls() *category {
	s := &category{Name: "Script", Exported: "Script", Construct: constructScript,
		Doc: "The base of every script. Its timers, listeners, coroutines and tweens run with it as `this`, pause while it is disabled, and end with it."}
	s.Declared = []string{
		"/** Scripts with a lower order get each hook first. */\nstatic order?: number;",
		"/** The names that stored data may still have for this script. */\nstatic formerly?: string | string[];",
		"/** Gives each instance this many bytes of `memory`, rounded up to 64, 256 or 1,024. */\nstatic memorySize?: number;",
	}
	s.Property("entity: Entity", "The entity that it is on.", func(c call) goja.Value { return c.Handles.Entity(c.ThisScript().Instance.Entity()) }, nil)
	s.Property("transform: Transform", "Its entity's transform.", func(c call) goja.Value { return c.Handles.Of(c.ThisScript().Instance.Entity()).Transform() }, nil)
	s.Property("enabled: boolean", "Its own flag. It is false once the script is destroyed.",
		func(c call) goja.Value {
			return c.Result(c.ThisScriptOrNil() != nil && c.ThisScriptOrNil().Instance.Enabled())
		},
		func(c call, value arg) { c.Check(c.ThisScript().Instance.SetEnabled(c.Flag(value))) })
	s.Property("restored: boolean", "Whether its fields came from a saved game or a full reload.", func(c call) goja.Value { return c.Result(c.ThisScript().Instance.Restored()) }, nil)
	s.Property("memory: DataView", "Its raw bytes, which the host shares. See `memorySize`.",
		func(c call) goja.Value {
			memory, err := c.Handles.Memory(c.ThisScript())
			c.Check(err)
			return memory
		},
		func(c call, _ arg) {
			c.Fail(errors.New("it cannot be replaced; give a field of your own another name, or an initializer"))
		})
	s.Method("destroy(): void", gate.Writes, "Destroys its entity. To remove only the script, use entity.removeScript.", func(c call) goja.Value {
		if script := c.ThisScriptOrNil(); script != nil {
			script.Instance.Entity().Destroy()
		}
		return goja.Undefined()
	})
	s.Method("send(target: Entity | Script, name: string, payload?: unknown): void", gate.Writes, "Calls onMessage on the target entity's enabled scripts, at once.",
		func(c call, target, name, payload arg) goja.Value {
			return c.Done(c.Entity(target).Send(c.Text(name), c.Values.Payload(payload.Value), c.Handles.EntityOf(c.This)))
		})
	s.Method("emit(name: string, payload?: unknown): void", gate.Writes, "Calls every listener of an event in the world, at once.",
		func(c call, name, payload arg) goja.Value {
			return c.Done(c.World.Emit(c.Text(name), c.Values.Payload(payload.Value), c.Handles.EntityOf(c.This)))
		})
	schedulerCalls(s)
	coroutineCalls(s)
	tweenCalls(s)
	return s
}

func constructScript(c call, prototype *goja.Object) *goja.Object {
	existing, allowed := c.Handles.TakeConstruction()
	if !allowed {
		c.Objects.ThrowType("a script cannot be made with new; use entity.addScript")
	}
	if existing == nil {
		return c.This.(*goja.Object)
	}
	c.Check(existing.SetPrototype(prototype))
	return existing
}
