package scripting

import (
	"errors"
	"fmt"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage"
)

// ErrStaleHandle is returned by a Handle whose script has been reloaded or destroyed. Look it up again by entity.
var ErrStaleHandle = errors.New("the handle is stale: its script has been reloaded or destroyed")

// Handle is how Go code holds one script on one entity. The zero Handle is stale.
type Handle struct {
	world      *World
	instance   *engine.Instance
	generation uint32
}

// Script gives a handle to the first running script of a type on an entity.
func (w *World) Script(id engine.EntityID, typeName string) (Handle, error) {
	entity := w.Entity(id)
	if entity == nil {
		return Handle{}, fmt.Errorf("entity %d %w", id, engine.ErrDestroyed)
	}
	instance := w.Behaviors().Get(entity, typeName)
	if instance == nil || instance.Behavior() == nil || instance.Parked() {
		return Handle{}, fmt.Errorf("entity %q has no running script %q", entity.Name(), typeName)
	}
	return Handle{w, instance, instance.Generation()}, nil
}

// Err gives ErrStaleHandle once the handle cannot be used.
func (h Handle) Err() error {
	in := h.instance
	if in == nil || !in.Valid() || in.Doomed() || !in.Entity().Valid() || in.Parked() || in.Generation() != h.generation {
		return ErrStaleHandle
	}
	return nil
}

// Entity gives the id of the script's entity, even when the handle is stale.
func (h Handle) Entity() engine.EntityID {
	if h.instance == nil {
		return 0
	}
	return h.instance.Entity().ID()
}

// Field reads a @field.
func (h Handle) Field(name string) (storage.Value, error) {
	if err := h.Err(); err != nil {
		return nil, err
	}
	return h.instance.Field(name)
}

// SetField changes a @field as play would. The value is one that [engine.Fields] takes.
func (h Handle) SetField(name string, value any) error {
	if err := h.Err(); err != nil {
		return err
	}
	return h.instance.SetField(name, value)
}

// Memory gives the bytes behind the script's `this.memory`, to read and write.
func (h Handle) Memory() ([]byte, error) {
	if err := h.Err(); err != nil {
		return nil, err
	}
	return h.instance.Memory(), nil
}

// Call calls a method. The arguments may be whatever a [glue.Call] may return. The result is nil, a bool, a float64, a
// string, a vector, a time.Time, an *engine.Entity, an object of one of the host's classes, or a []any or map[string]any
// of these. A throw is the error, and does not pause the script. An async method gives its result, or [ErrUnfinished].
func (h Handle) Call(method string, args ...any) (result any, err error) {
	if err := h.Err(); err != nil {
		return nil, err
	}
	return h.world.loader.Call(h.instance, method, args)
}
