// Package values converts between a script's values and Go's: by a declared
// type for fields and host calls, and loosely for payloads and events.
package values

import (
	"fmt"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/printing"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/internal/crossing"
	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// Converter converts the values of one realm. Every exported field but the classes must be set.
type Converter struct {
	Realm   *objects.Realm
	Printer *printing.Printer
	Gate    *gate.Gate
	Vectors *vectors.Maker
	Handles *handles.Table
	Host    handles.Host
	World   *engine.World
	// Classes is nil in a runtime that stores no fields.
	Classes Classes
	// HostClasses are the Go types that scripts hold by reference.
	HostClasses crossing.Classes

	hostObjects hostObjects

	// loaded holds the shared objects of a saved game that have been made so far.
	loaded       map[storage.Link]*goja.Object
	standIns     map[*goja.Object]*standIn
	standInOrder []*standIn
	copies       []watchedCopy
	warned       map[string]bool
	// postponed is set during LoadTogether, and holds the initializers that wait for its end.
	postponed *[]func()
}

func (c *Converter) warnOnce(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if c.warned[message] {
		return
	}
	if c.warned == nil {
		c.warned = map[string]bool{}
	}
	c.warned[message] = true
	c.World.Report(diag.Warnf(diag.Place{}, "%s", message))
}

// Source gives a script's value to the engine, which reads it once it knows the field's type.
func (c *Converter) Source(value goja.Value) engine.FieldSource {
	c.putToUse(value)
	return func(t storage.Type) (storage.Value, error) {
		stored, losses, err := c.Stored(t, value)
		for _, loss := range losses {
			c.warnOnce("the value given to a field%s %s", loss.Path, loss.Why)
		}
		return stored, err
	}
}

// Stored reads a value that is meant to fit a type. For a script's field, that is with its classes and all their members.
func (c *Converter) Stored(t storage.Type, value goja.Value) (storage.Value, []Loss, error) {
	if t.Classes == nil {
		stored, err := c.FromScript(t, value)
		return stored, nil, err
	}
	field := storage.Field{Type: t}
	node, losses := c.Save(&field, value, value)
	misfit := slices.IndexFunc(losses, func(loss Loss) bool { return loss.Misfit })
	if tag, _ := tags.Of(node); misfit < 0 && node != nil && tag != tags.Any && tag != tags.Undefined {
		stored, _, err := field.Read(node, nil)
		return stored, losses, err
	}
	// It may be near enough, as a plain { x, y, z } is to a Vec3.
	t.Classes = nil
	stored, err := c.FromScript(t, value)
	return stored, nil, err
}

// DefaultOf gives the default of a member or a static in the form that a save writes, or nil if any of it would be lost.
func (c *Converter) DefaultOf(field *storage.Field, initial goja.Value) storage.Value {
	node, losses := c.Save(field, initial, nil)
	if node == nil || len(losses) > 0 {
		return nil
	}
	value, _, err := field.Read(node, nil)
	if err != nil {
		return nil
	}
	return value
}

// Contact gives a collision's contact as scripts see it.
func (c *Converter) Contact(contact engine.Contact) goja.Value {
	return c.Realm.NewRecord("point", c.Vectors.NewVec3(contact.Point), "normal", c.Vectors.NewVec3(contact.Normal))
}
