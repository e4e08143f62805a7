package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// EntityID names an entity. A world never gives one out twice, not even after Stop.
type EntityID uint64

type entityState uint8

const (
	alive  entityState = iota
	doomed             // Destroy was called; onDestroy is still to come
	dead
)

// Entity is a thing in a world. Once it is destroyed, changes to it fail with ErrDestroyed.
type Entity struct {
	world *World
	id    EntityID
	key   string
	name  string
	tags  []string

	state             entityState
	active            bool
	activeInHierarchy bool
	persistent        bool
	parent            *Entity
	children          []*Entity
	slot              int32 // in the parent's children

	transform
	components []component
	instances  []*Instance
	body       *bodyLink

	spec *scenefile.Entity // nil for one made by Create
	copy string            // the key of the spawned prefab that it is part of

	// Binding is the scripting language's own object for this entity.
	Binding any
}

func (e *Entity) compare(other *Entity) int { return cmp.Compare(e.id, other.id) }

// World gives the world that the entity is, or was, in.
func (e *Entity) World() *World { return e.world }

// ID gives the id that Go code holds.
func (e *Entity) ID() EntityID { return e.id }

// Key gives the id that files and scripts use. It is the same in every run.
func (e *Entity) Key() string { return e.key }

// Name gives the name, which need not be unique.
func (e *Entity) Name() string { return e.name }

// Tags gives a copy of the tags.
func (e *Entity) Tags() []string { return slices.Clone(e.tags) }

// Persistent reports whether the entity outlives LoadScene.
func (e *Entity) Persistent() bool { return e.persistent }

// SetPersistent sets whether the entity outlives LoadScene.
func (e *Entity) SetPersistent(persistent bool) { e.persistent = persistent }

// Valid is false from the moment that Destroy is called, and for nil.
func (e *Entity) Valid() bool { return e != nil && e.state == alive }

// Err is nil while the entity can be used, which lasts until its onDestroy hooks have run.
func (e *Entity) Err() error {
	if e.state == dead {
		return e.errDestroyed()
	}
	return nil
}

func (e *Entity) errDestroyed() error { return fmt.Errorf("entity %q %w", e.name, ErrDestroyed) }

// SetName renames the entity.
func (e *Entity) SetName(name string) error {
	if e.state == alive {
		e.world.byName.Remove(e.name, e)
		e.world.byName.Add(name, e)
	}
	if e.state != dead {
		e.name = name
	}
	return e.Err()
}

// SetTags replaces the tags.
func (e *Entity) SetTags(tags ...string) error {
	if e.state != alive {
		return e.Err()
	}
	for _, tag := range e.tags {
		e.world.byTag.Remove(tag, e)
	}
	e.tags = nil
	for _, tag := range tags {
		if !slices.Contains(e.tags, tag) {
			e.tags = append(e.tags, tag)
			e.world.byTag.Add(tag, e)
		}
	}
	return nil
}

// Entities lists the valid entities in scene order.
func (w *World) Entities() []*Entity { return slices.Clone(w.entities.All()) }

// EntityCount gives the number of valid entities.
func (w *World) EntityCount() int { return w.entities.Len() }

// Roots lists the valid entities that have no parent.
func (w *World) Roots() []*Entity {
	return slices.DeleteFunc(w.Entities(), func(e *Entity) bool { return e.parent != nil })
}

// Entity finds an entity by id. It gives nil once that entity is destroyed.
func (w *World) Entity(id EntityID) *Entity { return ifValid(w.byID[id]) }

// ByKey finds a valid entity by its key, or gives nil.
func (w *World) ByKey(key string) *Entity { return ifValid(w.byKey[key]) }

func ifValid(e *Entity) *Entity {
	if !e.Valid() {
		return nil
	}
	return e
}

// Find gives the first entity with this name, or else the one with this key, or nil.
func (w *World) Find(name string) *Entity {
	if entity := w.byName.Under(name).First(); entity != nil {
		return entity
	}
	return w.ByKey(name)
}

// Lookup finds an entity by key or else by name, as a person would type it.
func (w *World) Lookup(keyOrName string) (*Entity, error) {
	if entity := cmp.Or(w.ByKey(keyOrName), w.Find(keyOrName)); entity != nil {
		return entity, nil
	}
	var names []string
	for _, entity := range w.entities.All() {
		names = append(names, entity.name)
	}
	return nil, fmt.Errorf("no entity has the id or name %q%s", keyOrName, diag.Hint(keyOrName, names))
}

func (w *World) errUnknownKey(key string) error {
	if named := w.byName.Under(key).First(); named != nil {
		return fmt.Errorf("no entity has the id %q; did you mean %q?", key, named.key)
	}
	// Only so many, because this may be asked for each copy of a prefab.
	const searched = 1000
	var keys []string
	for _, entity := range w.entities.Some(searched) {
		if entity.copy == "" {
			keys = append(keys, entity.key)
		}
	}
	return fmt.Errorf("no entity has the id %q%s", key, diag.Hint(key, keys))
}

// Tagged lists the entities with a tag, in scene order.
func (w *World) Tagged(tag string) []*Entity { return slices.Clone(w.byTag.Under(tag).All()) }

// Driven gives the entity that is being played: the one the host chose, or
// else the first with the tag "player". It may be nil.
func (w *World) Driven() *Entity {
	if w.driven.Valid() {
		return w.driven
	}
	return w.byTag.Under("player").First()
}

// SetDriven chooses the entity that is being played.
func (w *World) SetDriven(entity *Entity) {
	if entity != w.driven {
		w.noteHostCall(EditDrive, string(refTo(entity)), "", nil)
	}
	w.driven = entity
}

// Create makes an empty entity.
func (w *World) Create(name string) (*Entity, error) {
	if err := w.roomFor(1); err != nil {
		return nil, err
	}
	return w.newEntity(w.freshKey(name), name), nil
}

func (w *World) roomFor(entities int) error {
	if limit := w.options.Limits.Entities; len(w.byID)+entities > limit {
		return fmt.Errorf("a world cannot hold more than the limit of %d entities", limit)
	}
	return nil
}

func (w *World) freshKey(stem string) string {
	for {
		w.spawned++
		if key := fmt.Sprintf("%s#%d", stem, w.spawned); w.byKey[key] == nil {
			return key
		}
	}
}

func (w *World) newEntity(key, name string) *Entity {
	w.lastID++
	e := &Entity{world: w, id: w.lastID, key: key, name: name, active: true, activeInHierarchy: true}
	e.local = placement{rotation: mgl64.QuatIdent(), scale: mgl64.Vec3{1, 1, 1}}
	e.stale = true
	w.byID[e.id], w.byKey[key] = e, e
	w.entities.Add(e)
	w.byName.Add(name, e)
	return e
}

// release lets go of all that a dead entity holds, since scripts may keep the entity itself.
func (e *Entity) release() {
	for _, instance := range e.instances {
		instance.release()
	}
	e.state, e.activeInHierarchy = dead, false
	e.parent, e.children, e.instances, e.components, e.body = nil, nil, nil, nil, nil
}

// Resolve gives the entity that a stored reference means, even one whose onDestroy is still to come, or nil.
func (w *World) Resolve(ref storage.Ref) *Entity { return w.byKey[string(ref)] }
