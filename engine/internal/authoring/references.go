package authoring

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// Types finds schemas by name. Each method gives nil for a name that no code defines.
type Types interface {
	Script(name string) *storage.Schema
	Component(name string) *storage.Schema
}

// storedValue is one value of a script or a component, in a parsed file.
type storedValue struct {
	label string         // such as "Door.key"
	field *storage.Field // nil if no code declares it
	data  *jsonc.Node
}

// storedValues lists the values in an entry and in its overrides. With nil types, none has a field.
func storedValues(entry *jsonc.Node, types Types) (values []storedValue) {
	add := func(owner string, schemaOf func(Types, string) *storage.Schema, fields *jsonc.Node) {
		var schema *storage.Schema
		if types != nil {
			schema = schemaOf(types, owner)
		}
		for _, name := range keysOf(fields) {
			value := storedValue{label: owner + "." + name, data: fields.Get(name)}
			if schema != nil && schema.StoredIndex(name) >= 0 {
				value.field = &schema.Fields[schema.StoredIndex(name)]
			}
			values = append(values, value)
		}
	}
	for _, object := range slices.Concat([]*jsonc.Node{entry}, itemsOf(entry.Get("overrides"))) {
		components := object.Get("components")
		for _, name := range keysOf(components) {
			add(name, Types.Component, components.Get(name))
		}
		for _, script := range itemsOf(object.Get("scripts")) {
			name := cmp.Or(script.Get("type"), jsonc.NewString("")).Text
			add(name, Types.Script, script.Get("fields"))
			add(name, Types.Script, script.Get("orphans"))
		}
	}
	return values
}

// references gives the texts in the value that are wanted, and that its field reads as ids.
// If no field can read the value, it gives all the wanted texts, and certain is false.
func (v storedValue) references(wanted func(id string) bool) (texts []*jsonc.Node, certain bool) {
	texts = scenefile.Texts(v.data, wanted)
	if len(texts) == 0 {
		return nil, true
	}
	if v.field != nil {
		if ids, err := scenefile.IDsAmong(texts, v.field, v.data); err == nil {
			return ids, true
		}
	}
	return texts, false
}

// WarnOfUnreadNames tells of the values that no field reads, and that may name a deleted entity. The world warns of the others.
func WarnOfUnreadNames(root *jsonc.Node, deleted []string, editor Editor) {
	for _, entry := range itemsOf(root.Get("entities")) {
		for _, value := range storedValues(entry, editor) {
			texts, certain := value.references(func(id string) bool { return slices.Contains(deleted, id) })
			for i := 0; !certain && i < len(texts); i++ {
				editor.Warn(texts[i], fmt.Sprintf("%s, which no field reads, may still name the deleted entity %q", value.label, texts[i].Text))
			}
		}
	}
}

func keysOf(node *jsonc.Node) []string {
	if node == nil {
		return nil
	}
	return node.Keys
}

func itemsOf(node *jsonc.Node) []*jsonc.Node {
	if node == nil {
		return nil
	}
	return node.Items
}
