package glue

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
)

// entityObject is an entity as scripts see it. There is one for each, so that === works.
type entityObject struct {
	opaque
	b          *Bindings
	entity     *engine.Entity
	object     *goja.Object
	transform  *goja.Object
	components map[string]*goja.Object
	natives    map[*engine.Instance]*goja.Object
}

func (e *entityObject) Get(key string) goja.Value {
	if key == selfKey {
		e.b.found = e
		return goja.Undefined()
	}
	return nil
}

func (e *entityObject) Set(key string, _ goja.Value) bool {
	e.b.noSuchProperty("Entity", key)
	return false
}

func (b *Bindings) entityObject(entity *engine.Entity) *entityObject {
	// After a full reload, the entity still holds the old runtime's object.
	if known, ok := entity.Binding.(*entityObject); ok && known.b == b {
		return known
	}
	made := &entityObject{b: b, entity: entity}
	made.object = b.wrap(made, b.prototypes["Entity"])
	entity.Binding = made
	return made
}

// Entity gives an entity's script object, or null.
func (b *Bindings) Entity(entity *engine.Entity) goja.Value {
	if entity == nil {
		return goja.Null()
	}
	return b.entityObject(entity).object
}

func (e *entityObject) transformObject() *goja.Object {
	if e.transform == nil {
		e.transform = e.b.wrap(&transformObject{b: e.b, entity: e.entity}, e.b.prototypes["Transform"])
	}
	return e.transform
}

// entityOf gives the entity that a value is or is a script on, or nil.
func (b *Bindings) entityOf(value goja.Value) *engine.Entity {
	if object, ok := value.(*goja.Object); ok && b.scripts[object] != nil {
		return b.scripts[object].Instance.Entity()
	}
	switch found := b.unwrap(value).(type) {
	case *entityObject:
		return found.entity
	case *nativeObject:
		return found.instance.Entity()
	}
	if object, ok := value.(*goja.Object); ok && b.isScript(object) {
		if own, _ := b.Property(object, "entity"); own.Value != nil {
			return b.entityOf(own.Value)
		}
	}
	return nil
}

// anyEntity gives the receiver, destroyed or not.
func (c call) anyEntity() *entityObject {
	e, ok := c.unwrap(c.This).(*entityObject)
	if !ok {
		c.wrong(-1, "an Entity")
	}
	return e
}

func (c call) selfEntity() *engine.Entity {
	entity := c.anyEntity().entity
	c.check(entity.Err())
	return entity
}

// tagList writes through to the entity, so that `tags.push` does what it seems to.
type tagList struct {
	b      *Bindings
	entity *engine.Entity
	tags   []string
}

func (t *tagList) Len() int { return len(t.tags) }

func (t *tagList) Get(i int) goja.Value {
	if i < 0 || i >= len(t.tags) {
		return nil
	}
	return t.b.vm.ToValue(t.tags[i])
}

func (t *tagList) Set(i int, value goja.Value) bool {
	// Removing an element first sets it to undefined.
	if !goja.IsString(value) && !goja.IsUndefined(value) {
		t.b.throwType("a tag must be a string, not %s", t.b.describe(value))
	}
	if i < 0 || !t.SetLen(max(len(t.tags), i+1)) {
		return false
	}
	if t.tags[i] = ""; goja.IsString(value) {
		t.tags[i] = value.String()
	}
	return t.SetLen(len(t.tags))
}

func (t *tagList) SetLen(length int) bool {
	const maxTags = 1024
	if length > maxTags {
		return false
	}
	t.b.permit(Writes, "changing Entity.tags")
	t.tags = append(t.tags, make([]string, max(0, length-len(t.tags)))...)[:length]
	t.b.throwIf(t.entity.SetTags(slices.DeleteFunc(slices.Clone(t.tags), func(tag string) bool { return tag == "" })...))
	return true
}

func entityCalls() *category {
	e := &category{name: "Entity", exported: "Entity", doc: "A thing in the world. Once it is destroyed, everything but `id` and `valid` throws."}
	e.propertyAs("Id", "id: string", Pure, "The id that scenes and saved games use.", func(c call) goja.Value { return c.value(c.anyEntity().entity.Key()) }, nil)
	e.property("valid: boolean", "False from the moment that it is destroyed.", func(c call) goja.Value { return c.value(c.anyEntity().entity.Valid()) }, nil)
	e.property("name: string", "It need not be unique.",
		func(c call) goja.Value { return c.value(c.selfEntity().Name()) },
		func(c call) goja.Value { return c.done(c.selfEntity().SetName(c.text(0))) })
	e.property("tags: string[]", "The labels that Scene.tagged finds. Changing the array changes the entity.",
		func(c call) goja.Value {
			return c.vm.NewDynamicArray(&tagList{c.Bindings, c.selfEntity(), c.selfEntity().Tags()})
		},
		func(c call) goja.Value { return c.done(c.selfEntity().SetTags(c.texts(0)...)) })
	e.method("hasTag(tag: string): boolean", Reads, "Whether it has a tag.", func(c call) goja.Value { return c.value(slices.Contains(c.selfEntity().Tags(), c.text(0))) })
	e.property("persistent: boolean", "Whether it outlives Scene.load.",
		func(c call) goja.Value { return c.value(c.selfEntity().Persistent()) },
		func(c call) goja.Value { c.selfEntity().SetPersistent(c.flag(0)); return goja.Undefined() })
	e.property("active: boolean", "Its own flag. An inactive entity's scripts, colliders and children rest.",
		func(c call) goja.Value { return c.value(c.selfEntity().Active()) },
		func(c call) goja.Value { return c.done(c.selfEntity().SetActive(c.flag(0))) })
	e.property("activeInHierarchy: boolean", "Whether it and all its ancestors are active.", func(c call) goja.Value { return c.value(c.selfEntity().ActiveInHierarchy()) }, nil)
	e.property("parent: Entity | null", "Setting it keeps the local transform.",
		func(c call) goja.Value { return c.Entity(c.selfEntity().Parent()) },
		func(c call) goja.Value {
			if goja.IsNull(c.Argument(0)) {
				return c.done(c.selfEntity().SetParent(nil))
			}
			return c.done(c.selfEntity().SetParent(c.entity(0)))
		})
	e.property("children: Entity[]", "A new array, in scene order.", func(c call) goja.Value { return arrayOf(c.Bindings, c.selfEntity().Children(), c.Entity) }, nil)
	e.property("transform: Transform", "Where it is.", func(c call) goja.Value { return c.entityObject(c.selfEntity()).transformObject() }, nil)
	attachmentCalls(e)
	componentCalls(e)
	e.method("send(name: string, payload?: unknown): void", Writes, "Calls onMessage on its enabled scripts, at once. The sender is the calling script's entity.", func(c call) goja.Value {
		var sender *engine.Entity
		if caller := c.Context.instance(); caller != nil {
			sender = caller.Entity()
		}
		return c.done(c.selfEntity().Send(c.text(0), c.Payload(c.Argument(1)), sender))
	})
	e.method("destroy(): void", Writes, "Disables it and its children now, and destroys them at the end of the step. A second call does nothing.",
		func(c call) goja.Value { c.anyEntity().entity.Destroy(); return goja.Undefined() })
	e.method("destroyNow(): void", Writes, "Destroys it and its children before it returns.",
		func(c call) goja.Value { c.anyEntity().entity.DestroyNow(); return goja.Undefined() })
	e.method("toJSON(): string", Pure, "Gives the id, so that an entity can be in saved data.", func(c call) goja.Value { return c.value(c.anyEntity().entity.Key()) })
	return e
}
