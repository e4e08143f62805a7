package typings

import (
	"slices"
	"strings"

	"github.com/filbert/filbert/internal/crossing"
	"github.com/filbert/filbert/storage"
)

// Direction says who gives a value. A script may give more forms of it than it gets.
type Direction bool

// The directions.
const (
	ToScript   Direction = false
	FromScript Direction = true
)

// HostType gives the TypeScript type of one of a host's Go types.
func HostType(t *crossing.Type, direction Direction) string { return hostType(t, direction, nil) }

func hostType(t *crossing.Type, direction Direction, within []*crossing.Type) string {
	if slices.Contains(within, t) {
		return "any" // it holds itself, and has no name to be known by
	}
	part := func(part *crossing.Type) string { return hostType(part, direction, append(within, t)) }
	switch {
	case t.Stored != nil:
		return TypeOf(t.Stored.Stored)
	case t.IsRecord():
		return "Record<string, unknown>"
	}
	switch t.Kind {
	case crossing.List:
		return "Array<" + part(t.Elem) + ">"
	case crossing.Keyed:
		return "Map<" + part(t.Key) + ", " + part(t.Elem) + ">"
	case crossing.Optional:
		return part(t.Elem) + " | null"
	case crossing.Date:
		return "Date"
	case crossing.Held:
		return t.Class.Name
	case crossing.Struct:
		members := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			members[i] = propertyKey(field.Name)
			if field.Omissible && direction == FromScript {
				members[i] += "?"
			}
			members[i] += ": " + part(field.Type)
			if field.Type.Kind == crossing.Held {
				members[i] += " | null"
			}
		}
		return "{ " + strings.Join(members, "; ") + " }"
	}
	return "unknown"
}

// nativeFields adds to a class what its objects have as native behaviours. schema is nil if they are none.
func (w *declarationWriter) nativeFields(class *crossing.Class, schema *storage.Schema) {
	if schema == nil {
		return
	}
	w.block("", "export interface "+class.Name, func() {
		w.line("", "readonly entity: Entity;")
		w.line("", "enabled: boolean;")
		for _, field := range schema.Fields {
			if field.Name != "entity" && field.Name != "enabled" {
				w.line(field.Tooltip, propertyKey(field.Name)+": "+TypeOf(field.Type)+";")
			}
		}
	})
}
