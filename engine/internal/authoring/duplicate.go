package authoring

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/jsonc"
)

// Editor is the world, as what follows references needs it.
type Editor interface {
	Types
	Warn(at *jsonc.Node, message string)
}

// numbering is what follows the stem in "tree-2" and "Tree~2".
var numbering = regexp.MustCompile(`[-~#]\d+$`)

// Duplicate copies the entity's entry and those under it, and puts the copies, in the same order, after the
// last of them. A reference from one of them to another points at the copy. No copy gets a reserved id.
func (e Entity) Duplicate(editor Editor, reserved []string) Patch {
	return func(root *jsonc.Node) error {
		if _, err := e.entry(root); err != nil {
			return err
		}
		entries := root.Get("entities")
		copied, inUse := subtree(entries.Items, e.Origin.ID), idsInUse(root, reserved)
		renamed := renaming{entries: idSet{}, copies: map[string]string{}}
		var copies []*jsonc.Node
		last := 0
		for i, id := range scenefile.IDs(entries.Items) {
			renamed.entries[id] = true
			if !copied[id] {
				continue
			}
			stem := numbering.ReplaceAllString(id, "")
			inUse[stem] = true // the copy of "tree-2" is "tree-3", even if "tree" is gone
			renamed.copies[id] = inUse.fresh(stem)
			entry := entries.Items[i].Clone()
			if entry.Get("name") == nil && id != e.Origin.ID {
				entry.Set("name", jsonc.NewString(id)) // scripts may look for a child by its name
			}
			entry.Set("id", jsonc.NewString(renamed.copies[id]))
			entry.Delete("origin") // in a saved game
			copies, last = append(copies, entry), i
		}
		for _, entry := range copies {
			renamed.applyTo(entry, editor)
		}
		entries.Items = slices.Insert(entries.Items, last+1, copies...)
		return nil
	}
}

// renaming gives the id of each entry's copy.
type renaming struct {
	entries idSet // copied or not
	copies  map[string]string
}

// of also renames an id inside a prefab, such as "cart/wheel". It gives "" for an id that stays.
func (r renaming) of(id string) string {
	entry := r.entries.entryOf(id)
	if r.copies[entry] == "" {
		return ""
	}
	return r.copies[entry] + id[len(entry):]
}

func (r renaming) applyTo(entry *jsonc.Node, editor Editor) {
	if parent := entry.Get("parent"); parent != nil && r.of(parent.Text) != "" {
		entry.Set("parent", jsonc.NewString(r.of(parent.Text)))
	}
	for _, value := range storedValues(entry, editor) {
		texts, certain := value.references(func(id string) bool { return r.of(id) != "" })
		for _, text := range texts {
			if certain {
				text.Text = r.of(text.Text)
			} else {
				editor.Warn(text, fmt.Sprintf("no field reads %s, so the copy has %q there too; if that is an id, make it %q", value.label, text.Text, r.of(text.Text)))
			}
		}
	}
}
