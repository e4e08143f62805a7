package authoring

import (
	"fmt"
	"strings"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/jsonc"
)

// idSet holds ids that a new entity must not get.
type idSet map[string]bool

// idsInUse gives the ids of a file's entities, and all that its values could mean as one. A field
// that still names a deleted entity would otherwise come to point at a new one.
func idsInUse(root *jsonc.Node) idSet {
	ids, entries := idSet{}, itemsOf(root.Get("entities"))
	for i, id := range scenefile.IDs(entries) {
		ids[id] = true
		ids.addTexts(entries[i].Get("parent"))
		for _, value := range storedValues(entries[i], nil) {
			ids.addTexts(value.data)
		}
	}
	ids.addTexts(root.Get("saved"))
	return ids
}

// addTexts takes every string, whatever its type, since the code that could tell may be broken or gone for now.
func (ids idSet) addTexts(data *jsonc.Node) {
	if data == nil {
		return
	}
	for _, text := range scenefile.Texts(data, func(string) bool { return true }) {
		ids[text.Text] = true
		for i, r := range text.Text {
			if r == '/' {
				ids[text.Text[:i]] = true // "cart/wheel" names "cart" too
			}
		}
	}
}

// fresh takes an id: "tail-lamp" for "Tail Lamp", or "tail-lamp-2" if that is in use.
// It has no "/" or "#", which would make it look like a part or a copy of a prefab.
func (ids idSet) fresh(name string) string {
	words := strings.Fields(strings.NewReplacer("/", " ", "#", " ").Replace(name))
	stem := strings.ToLower(strings.Join(words, "-"))
	if stem == "" {
		stem = "entity"
	}
	id := stem
	for n := 2; ids[id]; n++ {
		id = fmt.Sprintf("%s-%d", stem, n)
	}
	ids[id] = true
	return id
}
