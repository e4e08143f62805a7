package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/internal/scenefile"
)

// EntityID names an entity. A world never gives one out twice, not even after Stop.
type EntityID uint64

// entityState only ever goes forward.
type entityState uint8

const (
	alive  entityState = iota
	doomed             // Destroy was called; onDestroy is still to come
	dead               // its onDestroy hooks have run, or its run is over
)

// Entity is a thing in a world. Once it is destroyed, changes to it fail with ErrDestroyed.
type Entity struct {
	world *World
	id    EntityID
	rank  uint64 // its place in scene order, which an edit of its file can change
	key   string
	name  string
	tags  []string

	state             entityState
	active            bool
	activeInHierarchy bool
	persistent        bool
	parent            *Entity
	children          []*Entity
	childIndex        int32 // in the parent's children

	transform
	components []component
	instances  []*Instance
	body       *bodyLink

	spec    *scenefile.Entity // as its file has it; nil for one made by Create
	from    scenefile.Link    // the scene or prefab that made it, as that was then
	copyKey string            // the key of the spawned prefab that it is part of

	// Binding is the scripting language's own object for this entity.
	Binding any
}

func (e *Entity) compare(other *Entity) int { return cmp.Compare(e.rank, other.rank) }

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
func (e *Entity) SetPersistent(persistent bool) {
	e.world.noteChange("SetPersistent")
	e.persistent = persistent
}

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
	e.world.noteChange("SetName")
	if e.state == alive {
		e.world.run.entities.byName.Remove(e.name, e)
		e.world.run.entities.byName.Add(name, e)
	}
	if e.state != dead {
		e.name = name
	}
	return e.Err()
}

// SetTags replaces the tags.
func (e *Entity) SetTags(tags ...string) error {
	e.world.noteChange("SetTags")
	if e.state == dead {
		return e.errDestroyed()
	}
	byTag, listed := &e.world.run.entities.byTag, e.state == alive
	if listed {
		for _, tag := range e.tags {
			byTag.Remove(tag, e)
		}
	}
	e.tags = nil
	for _, tag := range tags {
		if slices.Contains(e.tags, tag) {
			continue
		}
		e.tags = append(e.tags, tag)
		if listed {
			byTag.Add(tag, e)
		}
	}
	return nil
}

// Driven gives the entity that is being played: the one the host chose, or
// else the first with the tag "player". It may be nil.
func (w *World) Driven() *Entity {
	if w.run.driven.Valid() {
		return w.run.driven
	}
	return w.run.entities.byTag.Under("player").First()
}

// SetDriven chooses the entity that is being played.
func (w *World) SetDriven(entity *Entity) {
	if entity != w.run.driven {
		w.noteHostCall(EditDrive, string(refTo(entity)), "", nil)
	}
	w.run.driven = entity
}

// Create makes an empty entity.
func (w *World) Create(name string) (*Entity, error) {
	w.noteChange("Create")
	if err := w.roomFor(1); err != nil {
		return nil, err
	}
	return w.newEntity(w.run.entities.freshKey(name), name), nil
}

func (w *World) roomFor(entities int) error {
	if limit := w.options.Limits.Entities; len(w.run.entities.byID)+entities > limit {
		return fmt.Errorf("a world cannot hold more than the limit of %d entities", limit)
	}
	return nil
}

func (w *World) newEntity(key, name string) *Entity {
	w.lastID++
	e := &Entity{world: w, id: w.lastID, rank: uint64(w.lastID), key: key, name: name, active: true, activeInHierarchy: true}
	e.local = placement{rotation: mgl64.QuatIdent(), scale: mgl64.Vec3{1, 1, 1}}
	e.stale = true
	w.run.entities.add(e)
	return e
}

// release lets go of all that a dead entity holds, since scripts may keep the entity itself.
func (e *Entity) release() {
	for _, instance := range e.instances {
		instance.release()
	}
	e.state, e.activeInHierarchy = dead, false
	e.tags, e.parent, e.children, e.instances, e.components, e.body = nil, nil, nil, nil, nil, nil
}
