// Package values converts between a script's values and Go's: by a declared
// type for fields and host calls, and loosely for payloads and events.
package values

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/printing"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/storage"
)

// Converter converts the values of one realm. Every exported field must be set.
type Converter struct {
	Realm   *objects.Realm
	Printer *printing.Printer
	Gate    *gate.Gate
	Vectors *vectors.Maker
	Handles *handles.Table
	Host    handles.Host
	World   *engine.World

	overfilled []string // the record types that have been warned of
}

// Source gives a script's value to the engine, which reads it once it knows the field's type.
func (c *Converter) Source(value goja.Value) engine.FieldSource {
	return func(t storage.Type) (storage.Value, error) { return c.FromScript(t, value) }
}

// Contact gives a collision's contact as scripts see it.
func (c *Converter) Contact(contact engine.Contact) goja.Value {
	return c.Realm.NewRecord("point", c.Vectors.NewVec3(contact.Point), "normal", c.Vectors.NewVec3(contact.Normal))
}
