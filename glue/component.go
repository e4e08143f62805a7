package glue

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/gate"
)

func componentCalls(e *category) {
	e.Method("getComponent<K extends keyof Components>(name: K): Components[K] | null", gate.Reads,
		"Gives a live view of a component. `entity.mesh` is short for `entity.getComponent(\"mesh\")`.",
		func(c call, name arg) goja.Value { return c.Values.Component(c.ThisEntity(), c.Component(name)) })
	e.Method("addComponent<K extends keyof Components>(name: K, values?: Partial<Components[K]>): Components[K]", gate.Writes,
		"Adds a component, or changes the one that is there.", func(c call, name, given arg) goja.Value {
			c.Check(c.ThisEntity().SetComponent(c.Text(name), c.Fields(given)))
			return c.Values.Component(c.ThisEntity(), c.Component(name))
		})
	e.Method("removeComponent(name: keyof Components): void", gate.Writes, "Takes a component off, if it is there.",
		func(c call, name arg) goja.Value {
			return c.Done(c.ThisEntity().RemoveComponent(c.Component(name).Name))
		})
}
