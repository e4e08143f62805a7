package glue

import (
	"errors"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
)

func sceneCalls() *category {
	s := &category{name: "Scene", exported: "Scene", form: namespaceForm, doc: "The entities of the world. Paths are relative to the project."}
	s.method("find(name: string): Entity | null", Reads, "Gives the first entity with a name, or else the one with that id.",
		func(c call) goja.Value { return c.Entity(c.world.Find(c.text(0))) })
	s.method("tagged(tag: string): Entity[]", Reads, "Gives the entities with a tag, in scene order.",
		func(c call) goja.Value { return arrayOf(c.Bindings, c.world.Tagged(c.text(0)), c.Entity) })
	s.property("entities: Entity[]", "Every entity, in scene order.", func(c call) goja.Value { return arrayOf(c.Bindings, c.world.Entities(), c.Entity) }, nil)
	s.method("scripts<T = NativeBehavior>(type: ScriptType<T> | string): T[]", Reads, "Gives every instance of a script and its subclasses, enabled or not.", func(c call) goja.Value {
		test := c.typeTest(0)
		var found []*engine.Instance
		for _, instance := range c.world.Behaviors().All(func(_ string, kind engine.BehaviorType) bool { return kind != nil && test(kind) }) {
			if instance.Entity().Valid() && !instance.Doomed() {
				found = append(found, instance)
			}
		}
		return c.instanceArray(found)
	})
	s.method("create(name: string): Entity", Writes, "Makes an empty entity.", func(c call) goja.Value {
		entity, err := c.world.Create(c.text(0))
		c.check(err)
		return c.Entity(entity)
	})
	s.method("instantiate(prefab: string, options?: SpawnOptions): Entity", Writes,
		"Copies a prefab and gives its root. The options apply before onCreate, and its scripts have got as far as onEnable.", func(c call) goja.Value {
			options := c.options(1, "position", "rotation", "parent", "fields")
			spawn := engine.Spawn{Fields: options.fields(3)}
			if options.has(0) {
				spawn.Position = new(options.vec3(0))
			}
			if options.has(1) {
				spawn.Rotation = new(options.vector(1, quat).quat())
			}
			if options.has(2) {
				spawn.Parent = options.entity(2)
			}
			root, err := c.world.Instantiate(c.text(0), spawn)
			c.check(err)
			return c.Entity(root)
		})
	s.method("load(path: string): void", Writes, "Changes scene at the start of the next step. Module variables and persistent entities stay.",
		func(c call) goja.Value { return c.done(c.world.LoadScene(c.text(0))) })
	s.property("path: string", "The scene that is playing.", func(c call) goja.Value { return c.value(c.world.ScenePath()) }, nil)
	s.property("driven: Entity | null", `The entity that the host says is played, or else the first with the tag "player".`,
		func(c call) goja.Value { return c.Entity(c.world.Driven()) }, nil)
	return s
}

func moduleCalls() *category {
	m := &category{name: "Module", form: functionsForm, doc: "Functions of the module itself."}
	m.method("onUnload(undo: () => unknown): void", Pure, "At a file's top level, registers how to undo its writes to other files' data before it runs again.",
		func(c call) goja.Value { return c.done(c.host.OnUnload(c.callable(0))) })
	return m
}

// FirstScript is the console's `$`: the first script on the entity with an id or name.
func (b *Bindings) FirstScript(fc goja.FunctionCall) goja.Value {
	c := call{fc, b, &definition{label: "$", params: []string{"the entity's name"}}}
	entity, err := b.world.Lookup(c.text(0))
	c.check(err)
	instance := b.firstOn(entity, func(kind engine.BehaviorType) bool { _, ok := kind.(ScriptType); return ok })
	if instance == nil {
		instance = b.firstOn(entity, func(engine.BehaviorType) bool { return true })
	}
	if instance == nil {
		c.fail(errors.New("entity " + quote(entity.Name()) + " has no running script"))
	}
	return b.instanceValue(instance)
}
