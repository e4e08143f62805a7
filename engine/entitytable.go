package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/filbert/filbert/engine/internal/roster"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// entityTable finds a run's entities. A doomed entity leaves the lists at once,
// but keeps its id and key until it is dead, so that onDestroy can still reach it.
type entityTable struct {
	byID  map[EntityID]*Entity
	byKey map[string]*Entity

	// The lists, in scene order.
	all                        *roster.Set[*Entity]
	byName, byTag, byComponent roster.Index[*Entity]

	spawned int64 // numbers the keys of entities made in play
}

func newEntityTable() entityTable {
	order := (*Entity).compare
	return entityTable{
		byID: map[EntityID]*Entity{}, byKey: map[string]*Entity{},
		all: roster.NewSet(order), byName: roster.NewIndex(order), byTag: roster.NewIndex(order), byComponent: roster.NewIndex(order),
	}
}

// add takes a new entity, which has no tags or components yet.
func (t *entityTable) add(e *Entity) {
	t.byID[e.id], t.byKey[e.key] = e, e
	t.all.Add(e)
	t.byName.Add(e.name, e)
}

// unlist takes an entity that has been doomed.
func (t *entityTable) unlist(e *Entity) {
	t.all.Remove(e)
	t.byName.Remove(e.name, e)
	for _, tag := range e.tags {
		t.byTag.Remove(tag, e)
	}
	for _, c := range e.components {
		if c.kind != nil {
			t.byComponent.Remove(c.name, e)
		}
	}
}

// remove takes an entity that is about to be dead.
func (t *entityTable) remove(e *Entity) {
	delete(t.byID, e.id)
	if t.byKey[e.key] == e {
		delete(t.byKey, e.key)
	}
}

func (t *entityTable) hasKey(key string) bool { return t.byKey[key] != nil }

// freshKey gives a key such as "tank#3".
func (t *entityTable) freshKey(stem string) string {
	for {
		t.spawned++
		if key := fmt.Sprintf("%s#%d", stem, t.spawned); !t.hasKey(key) {
			return key
		}
	}
}

// vacate gives a fresh key to whichever entity holds one that is needed.
func (t *entityTable) vacate(key string) {
	if holder := t.byKey[key]; holder != nil {
		t.rekey(holder, t.freshKey(key))
	}
}

// rekey gives an entity a key that is free.
func (t *entityTable) rekey(e *Entity, key string) {
	delete(t.byKey, e.key)
	e.key, t.byKey[key] = key, e
}

// reorder follows a change of the entities' ranks.
func (t *entityTable) reorder() {
	t.all.Reorder()
	t.byName.Reorder()
	t.byTag.Reorder()
	t.byComponent.Reorder()
}

func (t *entityTable) errUnknownKey(key string) error {
	if named := t.byName.Under(key).First(); named != nil && named.key != key {
		return fmt.Errorf("no entity has the id %q; did you mean %q?", key, named.key)
	}
	// Only so many, because this may be asked for each copy of a prefab.
	const searched = 1000
	var keys []string
	for _, entity := range t.all.Some(searched) {
		if entity.copyKey == "" {
			keys = append(keys, entity.key)
		}
	}
	return fmt.Errorf("no entity has the id %q%s", key, diag.Hint(key, keys))
}

// Entities lists the valid entities in scene order.
func (w *World) Entities() []*Entity { return slices.Clone(w.run.entities.all.All()) }

// EntityCount gives the number of valid entities.
func (w *World) EntityCount() int { return w.run.entities.all.Len() }

// Roots lists the valid entities that have no parent.
func (w *World) Roots() []*Entity {
	return slices.DeleteFunc(w.Entities(), func(e *Entity) bool { return e.parent != nil })
}

// Entity finds an entity by id. It gives nil once that entity is destroyed.
func (w *World) Entity(id EntityID) *Entity { return ifValid(w.run.entities.byID[id]) }

// ByKey finds a valid entity by its key, or gives nil.
func (w *World) ByKey(key string) *Entity { return ifValid(w.run.entities.byKey[key]) }

func ifValid(e *Entity) *Entity {
	if !e.Valid() {
		return nil
	}
	return e
}

// Find gives the first entity with this name, or else the one with this key, or nil.
func (w *World) Find(name string) *Entity {
	if entity := w.run.entities.byName.Under(name).First(); entity != nil {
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
	for _, entity := range w.run.entities.all.All() {
		names = append(names, entity.name)
	}
	return nil, fmt.Errorf("no entity has the id or name %q%s", keyOrName, diag.Hint(keyOrName, names))
}

// Tagged lists the entities with a tag, in scene order.
func (w *World) Tagged(tag string) []*Entity {
	return slices.Clone(w.run.entities.byTag.Under(tag).All())
}

// Resolve gives the entity that a stored reference means, even one whose onDestroy is still to come, or nil.
func (w *World) Resolve(ref storage.Ref) *Entity { return w.run.entities.byKey[string(ref)] }
