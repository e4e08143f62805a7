package authoring

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/jsonc"
)

// Editor is what Duplicate needs of the world.
type Editor interface {
	Types
	Warn(at *jsonc.Node, message string)
}

// numbering is what follows the stem in "tree-2" and "Tree~2".
var numbering = regexp.MustCompile(`[-~#]\d+$`)

// Duplicate copies the entries that have these ids, and puts the copies after the last of them. The first
// id is the one that the others are under. A reference from one of them to another points at the copy.
func Duplicate(ids []string, editor Editor) Patch {
	return func(root *jsonc.Node) error {
		entries := root.Get("entities")
		written, inUse := scenefile.IDs(entries.Items), idsInUse(root)
		if !slices.Contains(written, ids[0]) {
			return fmt.Errorf("the file no longer has the entity %q", ids[0])
		}
		renamed := renaming{}
		var copies []*jsonc.Node
		last := 0
		for i, id := range written {
			if !slices.Contains(ids, id) {
				continue
			}
			stem := numbering.ReplaceAllString(id, "")
			inUse[stem] = true // the copy of "tree-2" is "tree-3", even if "tree" is gone
			renamed[id] = inUse.fresh(stem)
			entry := entries.Items[i].Clone()
			if entry.Get("name") == nil && id != ids[0] {
				entry.Set("name", jsonc.NewString(id)) // scripts may look for a child by its name
			}
			entry.Set("id", jsonc.NewString(renamed[id]))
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
type renaming map[string]string

// of also renames an id inside a prefab, such as "cart/wheel". It gives "" for an id that stays.
func (r renaming) of(id string) string {
	for end := len(id); end > 0; end = strings.LastIndexByte(id[:end], '/') {
		if copied, found := r[id[:end]]; found {
			return copied + id[end:]
		}
	}
	return ""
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
