package authoring

import (
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file is about references to namesakes. Entries that share a name and have no ids are
// known by their order, so "Rock~2" means another rock once one is inserted above it.

// namesakeRef is a reference to such an entry, or to something in its prefab.
type namesakeRef struct {
	text      *jsonc.Node
	label, id string // id is the entry's
}

func namesakeRefs(root *jsonc.Node, types Types) (refs []namesakeRef) {
	entries := itemsOf(root.Get("entities"))
	namesakes := idSet{}
	ids, byName := scenefile.IDs(entries), map[string][]string{}
	for i, entry := range entries {
		if name := entry.Get("name"); name != nil && !scenefile.HasOwnID(entry) {
			byName[name.Text] = append(byName[name.Text], ids[i])
		}
	}
	for name, group := range byName {
		for _, id := range group {
			if len(group) > 1 || id != name {
				namesakes[id] = true
			}
		}
	}
	if len(namesakes) == 0 {
		return nil
	}
	isNamesake := func(id string) bool { return namesakes.entryOf(id) != "" }
	for _, entry := range entries {
		if parent := entry.Get("parent"); parent != nil && isNamesake(parent.Text) {
			refs = append(refs, namesakeRef{parent, "parent", namesakes.entryOf(parent.Text)})
		}
		for _, value := range storedValues(entry, types) {
			texts, certain := value.references(isNamesake)
			for i := 0; certain && i < len(texts); i++ {
				refs = append(refs, namesakeRef{texts[i], value.label, namesakes.entryOf(texts[i].Text)})
			}
		}
	}
	return refs
}

// PinningNamesakes gives a patch that also writes out the id of each namesake that it makes a reference to.
func PinningNamesakes(patch Patch, types Types) Patch {
	return func(root *jsonc.Node) error {
		old := map[*jsonc.Node]bool{}
		for _, ref := range namesakeRefs(root, types) {
			old[ref.text] = true
		}
		if err := patch(root); err != nil {
			return err
		}
		wanted := idSet{}
		for _, ref := range namesakeRefs(root, types) {
			wanted[ref.id] = wanted[ref.id] || !old[ref.text]
		}
		entries := itemsOf(root.Get("entities"))
		ids := scenefile.IDs(entries)
		for i, id := range ids {
			if wanted[id] {
				entries[i].Set("id", jsonc.NewString(id))
			}
		}
		pinIDs(entries, ids)
		return nil
	}
}

// NamesakeWarnings tells of each reference to a namesake in a file. It gives none for a broken file.
func NamesakeWarnings(file string, content []byte, types Types) (warnings diag.List) {
	root, err := jsonc.Parse(file, content)
	if err != nil {
		return nil
	}
	for _, ref := range namesakeRefs(root, types) {
		const message = `%s: %q goes by the order of entities with one name, so it shifts when one is inserted; give that entity an "id"`
		warnings = append(warnings, diag.Warnf(ref.text.Place(file), message, ref.label, ref.id))
	}
	return warnings
}
