package glue

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/objects"
)

func entityCalls() *category {
	e := &category{Name: "Entity", Exported: "Entity", Doc: "A thing in the world. Once its onDestroy hooks have run, everything but `id` and `valid` throws."}
	e.PropertyAs("Id", "id: string", gate.Pure, "The id that scenes and saved games use.", func(c call) goja.Value { return c.Result(c.ThisHandle().Entity.Key()) }, nil)
	e.Property("valid: boolean", "False from the moment that it is destroyed.", func(c call) goja.Value { return c.Result(c.ThisHandle().Entity.Valid()) }, nil)
	e.Property("name: string", "It need not be unique.",
		func(c call) goja.Value { return c.Result(c.ThisEntity().Name()) },
		func(c call, value arg) { c.Check(c.ThisEntity().SetName(c.Text(value))) })
	e.Property("tags: string[]", "The labels that Scene.tagged finds. Changing the array changes the entity.",
		func(c call) goja.Value {
			return c.VM.NewDynamicArray(&tagList{c.Runtime, c.ThisEntity(), c.ThisEntity().Tags()})
		},
		func(c call, value arg) { c.Check(c.ThisEntity().SetTags(c.Texts(value)...)) })
	e.Method("hasTag(tag: string): boolean", gate.Reads, "Whether it has a tag.", func(c call, tag arg) goja.Value { return c.Result(slices.Contains(c.ThisEntity().Tags(), c.Text(tag))) })
	e.Property("persistent: boolean", "Whether it outlives Scene.load.",
		func(c call) goja.Value { return c.Result(c.ThisEntity().Persistent()) },
		func(c call, value arg) { c.ThisEntity().SetPersistent(c.Flag(value)) })
	e.Property("active: boolean", "Its own flag. An inactive entity's scripts, colliders and children rest.",
		func(c call) goja.Value { return c.Result(c.ThisEntity().Active()) },
		func(c call, value arg) { c.Check(c.ThisEntity().SetActive(c.Flag(value))) })
	e.Property("activeInHierarchy: boolean", "Whether it and all its ancestors are active.", func(c call) goja.Value { return c.Result(c.ThisEntity().ActiveInHierarchy()) }, nil)
	e.Property("parent: Entity | null", "Setting it keeps the local transform.",
		func(c call) goja.Value { return c.Handles.Entity(c.ThisEntity().Parent()) },
		func(c call, value arg) {
			entity := c.ThisEntity()
			if goja.IsNull(value.Value) {
				c.Check(entity.SetParent(nil))
			} else {
				c.Check(entity.SetParent(c.Entity(value)))
			}
		})
	e.Property("children: Entity[]", "A new array, in scene order.", func(c call) goja.Value {
		return objects.ArrayOf(c.Objects, c.ThisEntity().Children(), c.Handles.Entity)
	}, nil)
	e.Property("transform: Transform", "Where it is.", func(c call) goja.Value { return c.Handles.Of(c.ThisEntity()).Transform() }, nil)
	attachmentCalls(e)
	componentCalls(e)
	e.Method("send(name: string, payload?: unknown): void", gate.Writes, "Calls onMessage on its enabled scripts, at once. The sender is the calling script's entity.", func(c call, name, payload arg) goja.Value {
		var sender *engine.Entity
		if caller := c.Host.Context().Instance(); caller != nil {
			sender = caller.Entity()
		}
		return c.Done(c.ThisEntity().Send(c.Text(name), c.Values.Payload(payload.Value), sender))
	})
	e.Method("destroy(): void", gate.Writes, "Disables it and its children now, and destroys them at the end of the step. A second call does nothing.",
		func(c call) goja.Value { c.ThisHandle().Entity.Destroy(); return goja.Undefined() })
	e.Method("destroyNow(): void", gate.Writes, "Destroys it and its children before it returns.",
		func(c call) goja.Value { c.ThisHandle().Entity.DestroyNow(); return goja.Undefined() })
	e.Method("toJSON(): string", gate.Pure, "Gives the id, so that an entity can be in saved data.", func(c call) goja.Value { return c.Result(c.ThisHandle().Entity.Key()) })
	return e
}

// tagList writes through to the entity, so that `tags.push` does what it seems to.
type tagList struct {
	*calls.Runtime
	entity *engine.Entity
	tags   []string // with "" for a hole, which the entity is not given
}

func (t *tagList) Len() int { return len(t.tags) }

func (t *tagList) Get(i int) goja.Value {
	if i < 0 || i >= len(t.tags) {
		return nil
	}
	return t.VM.ToValue(t.tags[i])
}

func (t *tagList) Set(i int, value goja.Value) bool {
	// Removing an element first sets it to undefined.
	if !goja.IsString(value) && !goja.IsUndefined(value) {
		t.Objects.ThrowType("a tag must be a string, not %s", t.Printer.Describe(value))
	}
	if i < 0 || !t.SetLen(max(len(t.tags), i+1)) {
		return false
	}
	t.tags[i] = ""
	if goja.IsString(value) {
		t.tags[i] = value.String()
	}
	return t.SetLen(len(t.tags))
}

func (t *tagList) SetLen(length int) bool {
	const maxTags = 1024
	if length > maxTags {
		return false
	}
	t.Gate.Permit(gate.Writes, "changing Entity.tags")
	t.tags = append(t.tags, make([]string, max(0, length-len(t.tags)))...)[:length]
	t.Objects.ThrowIf(t.entity.SetTags(slices.DeleteFunc(slices.Clone(t.tags), func(tag string) bool { return tag == "" })...))
	return true
}
