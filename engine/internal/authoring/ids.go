package authoring

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/jsonc"
)

// idSet holds ids that a new entity must not get.
type idSet map[string]bool

// idsInUse gives the ids of a file's entities, and all that its values could mean as one. A field
// that still names a deleted entity would otherwise come to point at a new one.
func idsInUse(root *jsonc.Node, reserved []string) idSet {
	ids, entries := idSet{}, itemsOf(root.Get("entities"))
	for _, id := range reserved {
		ids[id] = true
	}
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

// NamedByPrefabs gives all that a project's prefabs could mean as the id of an entity in a scene.
// A prefab that cannot be read is left out; check reports it.
func NamedByPrefabs(disk project.Disk) []string {
	named := idSet{}
	for _, name := range disk.Prefabs() {
		data, _ := disk.Read(name)
		root, err := jsonc.Parse(name, data)
		if err != nil {
			continue
		}
		outer := idsInUse(root, nil)
		for _, own := range scenefile.IDs(itemsOf(root.Get("entities"))) {
			delete(outer, own)
		}
		maps.Copy(named, outer)
	}
	return slices.Sorted(maps.Keys(named))
}

// subtree gives an entry's id, and those of the entries under it.
func subtree(entries []*jsonc.Node, top string) idSet {
	ids, written := scenefile.IDs(entries), idSet{}
	for _, id := range ids {
		written[id] = true
	}
	children := map[string][]string{}
	for i, entry := range entries {
		if parent := entry.Get("parent"); parent != nil {
			owner := written.entryOf(parent.Text)
			children[owner] = append(children[owner], ids[i])
		}
	}
	found := idSet{top: true}
	for queue := []string{top}; len(queue) > 0; queue = queue[1:] {
		for _, child := range children[queue[0]] {
			if !found[child] {
				found[child], queue = true, append(queue, child)
			}
		}
	}
	return found
}

// entryOf gives the one of the ids that an entity is written under, which is "cart" for "cart/wheel", or else "".
func (ids idSet) entryOf(id string) string {
	for end := len(id); end > 0; end = strings.LastIndexByte(id[:end], '/') {
		if ids[id[:end]] {
			return id[:end]
		}
	}
	return ""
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
