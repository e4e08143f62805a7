package scenefile

import (
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// Tuned is a value that was waiting to be kept when a game was saved.
type Tuned struct {
	Entity, Script string
	Nth            int // among the entity's scripts of that type
	Field          string
	Data           *jsonc.Node // nil for a reset
	Orphan         bool        // it is a stored value that was discarded
}

func tunedNode(values []Tuned) *jsonc.Node {
	list := jsonc.NewArray()
	for _, value := range values {
		node := jsonc.NewObject()
		setText(node, "entity", value.Entity)
		setText(node, "script", value.Script)
		if value.Nth > 0 {
			node.Set("nth", jsonc.NewNumber(float64(value.Nth)))
		}
		setText(node, "field", value.Field)
		if value.Data != nil {
			node.Set("value", value.Data)
		}
		if value.Orphan {
			node.Set("orphan", jsonc.NewBool(true))
		}
		list.Append(node)
	}
	return list
}

func (r *reader) tuned(file string, saved *jsonc.Node) (values []Tuned) {
	for node := range r.items(file, saved, "tuned", jsonc.Object, "a tuned value") {
		value := Tuned{Entity: r.text(file, node, "entity"), Script: r.text(file, node, "script"), Field: r.text(file, node, "field"), Data: node.Get("value")}
		r.wholeNumber(file, node, "nth", &value.Nth)
		decode(r, file, node, "orphan", storage.Bool, &value.Orphan)
		values = append(values, value)
	}
	return values
}

// Beneath gives a script's values as its prefabs have them, without those of the file that overrides them. It gives nil for nil.
func Beneath(script *storage.ScriptFields, file string) *storage.ScriptFields {
	if script == nil {
		return nil
	}
	beneath := &storage.ScriptFields{Type: script.Type}
	for _, field := range script.Fields {
		if field.File != file {
			beneath.Fields = append(beneath.Fields, field)
		} else if field.Hides != nil && field.Hides.File != file {
			beneath.Fields = append(beneath.Fields, *field.Hides)
		}
	}
	return beneath
}
