package glue

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/objects"
)

func sceneCalls() *category {
	s := &category{Name: "Scene", Exported: "Scene", Form: calls.NamespaceForm, Doc: "The entities of the world. Paths are relative to the project."}
	s.Method("find(name: string): Entity | null", gate.Reads, "Gives the first entity with a name, or else the one with that id.",
		func(c call, name arg) goja.Value { return c.Handles.Entity(c.World.Find(c.Text(name))) })
	s.Method("tagged(tag: string): Entity[]", gate.Reads, "Gives the entities with a tag, in scene order.",
		func(c call, tag arg) goja.Value {
			return objects.ArrayOf(c.Objects, c.World.Tagged(c.Text(tag)), c.Handles.Entity)
		})
	s.Property("entities: Entity[]", "Every entity, in scene order.", func(c call) goja.Value { return objects.ArrayOf(c.Objects, c.World.Entities(), c.Handles.Entity) }, nil)
	s.Method("scripts<T = NativeBehavior>(type: ScriptType<T> | string): T[]", gate.Reads, "Gives every instance of a script and its subclasses, enabled or not.", func(c call, kind arg) goja.Value {
		test := readTypeTest(c, kind)
		var found []*engine.Instance
		for _, instance := range c.World.Behaviors().All(func(_ string, t engine.BehaviorType) bool { return t != nil && test(t) }) {
			if instance.Entity().Valid() && !instance.Doomed() {
				found = append(found, instance)
			}
		}
		return instanceArray(c, found)
	})
	s.Method("create(name: string): Entity", gate.Writes, "Makes an empty entity.", func(c call, name arg) goja.Value {
		entity, err := c.World.Create(c.Text(name))
		c.Check(err)
		return c.Handles.Entity(entity)
	})
	s.Method("instantiate(prefab: PrefabPath, options?: SpawnOptions): Entity", gate.Writes,
		"Copies a prefab and gives its root. The options apply before onCreate, and its scripts have got as far as onEnable.", func(c call, prefab, options arg) goja.Value {
			chosen := c.Options(options, "position", "rotation", "parent", "fields")
			spawn := engine.Spawn{Fields: c.Fields(chosen.Get("fields"))}
			if position := chosen.Get("position"); position.Given() {
				spawn.Position = new(c.Vec3(position))
			}
			if rotation := chosen.Get("rotation"); rotation.Given() {
				spawn.Rotation = new(c.Quat(rotation))
			}
			if parent := chosen.Get("parent"); parent.Given() {
				spawn.Parent = c.Entity(parent)
			}
			root, err := c.World.Instantiate(c.Text(prefab), spawn)
			c.Check(err)
			return c.Handles.Entity(root)
		})
	s.Method("load(path: ScenePath): void", gate.Writes, "Changes scene at the start of the next step. Module variables and persistent entities stay.",
		func(c call, path arg) goja.Value { return c.Done(c.World.LoadScene(c.Text(path))) })
	s.Property("path: string", "The scene that is playing.", func(c call) goja.Value { return c.Result(c.World.ScenePath()) }, nil)
	s.Property("driven: Entity | null", `The entity that the host says is played, or else the first with the tag "player".`,
		func(c call) goja.Value { return c.Handles.Entity(c.World.Driven()) }, nil)
	return s
}
