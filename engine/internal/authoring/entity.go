package authoring

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/jsonc"
)

// Entity says where an entity is written. Its methods give the patches that change it there.
type Entity struct {
	Name   string // for errors
	Origin scenefile.Origin
}

// Create adds an entity, with an id that is made from its name and is not reserved. parent and prefab may be "".
func Create(name, parent, prefab string, reserved []string) Patch {
	name = cmp.Or(strings.TrimSpace(name), "Entity")
	return func(root *jsonc.Node) error {
		entries := root.Get("entities")
		entry := jsonc.NewObject()
		entry.Set("id", jsonc.NewString(idsInUse(root, reserved).fresh(name)))
		entry.Set("name", jsonc.NewString(name))
		if parent != "" {
			entry.Set("parent", jsonc.NewString(parent))
		}
		if prefab != "" {
			entry.Set("prefab", jsonc.NewString(prefab))
		}
		entries.Append(entry)
		return nil
	}
}

// CheckDetachable refuses an entity inside a prefab, which a scene cannot delete, copy or give another parent.
func (e Entity) CheckDetachable() error {
	if e.insidePrefab() {
		return fmt.Errorf("entity %q is part of a prefab; change the prefab's file, or make the entity inactive", e.Name)
	}
	return nil
}

// Delete removes the entity's entry, and those of all that is under it.
func (e Entity) Delete() Patch {
	return func(root *jsonc.Node) error {
		if _, err := e.entry(root); err != nil {
			return err
		}
		entries := root.Get("entities")
		written, gone := scenefile.IDs(entries.Items), subtree(entries.Items, e.Origin.ID)
		var kept []*jsonc.Node
		var keptIDs []string
		for i, entry := range entries.Items {
			if !gone[written[i]] {
				kept, keptIDs = append(kept, entry), append(keptIDs, written[i])
			}
		}
		entries.Items = kept
		pinIDs(kept, keptIDs)
		return nil
	}
}

// SetName renames the entity. Its id stays, even if its old name stood in for one.
func (e Entity) SetName(name *jsonc.Node) Patch {
	return func(root *jsonc.Node) error {
		entry, err := e.entry(root)
		if err != nil {
			return err
		}
		entries := root.Get("entities").Items
		ids := scenefile.IDs(entries)
		entry.Set("name", name)
		pinIDs(entries, ids)
		return nil
	}
}

// SetActive sets the entity's own flag.
func (e Entity) SetActive(active *jsonc.Node) Patch {
	return e.patch(func(entry *jsonc.Node) { entry.Set("active", active) })
}

// SetParent puts the entity under the one with this id, or at the top for "".
func (e Entity) SetParent(id string) Patch {
	return e.patch(func(entry *jsonc.Node) {
		if id == "" {
			entry.Delete("parent")
		} else {
			entry.Set("parent", jsonc.NewString(id))
		}
	})
}

// Reparent is SetParent, and also sets the parts of the transform that an object holds.
func (e Entity) Reparent(id string, parts *jsonc.Node) Patch {
	return func(root *jsonc.Node) error {
		err := e.SetParent(id)(root)
		for i, part := range parts.Keys {
			err = cmp.Or(err, e.SetTransform(part, parts.Items[i])(root))
		}
		return err
	}
}

// SetTransform sets one part of the transform: its position, rotation or scale.
func (e Entity) SetTransform(part string, value *jsonc.Node) Patch {
	return e.patch(func(entry *jsonc.Node) { objectUnder(entry, "transform").Set(part, value) })
}

// SetComponent sets some values of a component, and adds the component if need be.
func (e Entity) SetComponent(name string, values *jsonc.Node) Patch {
	return e.patch(func(entry *jsonc.Node) {
		component := objectUnder(objectUnder(entry, "components"), name)
		for i, key := range values.Keys {
			component.Set(key, values.Items[i])
		}
	})
}

// RemoveComponent takes a component off. Over a prefab it writes null, which hides the prefab's own.
func (e Entity) RemoveComponent(name string) Patch {
	return e.patch(func(entry *jsonc.Node) {
		components := objectUnder(entry, "components")
		if e.overridesPrefab(entry) {
			components.Set(name, jsonc.NewNull())
		} else {
			components.Delete(name)
		}
	})
}

func (e Entity) patch(change func(entry *jsonc.Node)) Patch {
	return func(root *jsonc.Node) error {
		entry, err := e.entry(root)
		if err != nil {
			return err
		}
		change(entry)
		return nil
	}
}

// entry finds the object that holds the entity's own values. For an entity
// inside a prefab that is an override, which it adds if need be.
func (e Entity) entry(root *jsonc.Node) (*jsonc.Node, error) {
	entries := root.Get("entities").Items
	index := slices.Index(scenefile.IDs(entries), e.Origin.ID)
	if index < 0 {
		return nil, fmt.Errorf("%s no longer has the entity %q", e.Origin.File, e.Origin.ID)
	}
	if !e.insidePrefab() {
		return entries[index], nil
	}
	return objectUnder(objectUnder(entries[index], "overrides"), e.Origin.Inner), nil
}

func (e Entity) insidePrefab() bool { return e.Origin.Inner != "" }

// overridesPrefab reports whether the entry's values are laid over a prefab's: at its root, or inside it.
func (e Entity) overridesPrefab(entry *jsonc.Node) bool {
	return entry.Get("prefab") != nil || e.insidePrefab()
}

// objectUnder gives the object under a key, adding it if need be.
func objectUnder(parent *jsonc.Node, key string) *jsonc.Node {
	if node := parent.Get(key); node == nil || node.Kind != jsonc.Object {
		parent.Set(key, jsonc.NewObject())
	}
	return parent.Get(key)
}

// pinIDs writes out the ids that an edit would shift; ids is what the entries had before it. The second
// entry named "Tree" has the id "Tree~2", and would become "Tree" if the first were deleted or renamed.
func pinIDs(entries []*jsonc.Node, ids []string) {
	for pinned := true; pinned; {
		pinned = false
		for i, id := range scenefile.IDs(entries) {
			if id != ids[i] {
				entries[i].Set("id", jsonc.NewString(ids[i]))
				pinned = true
			}
		}
	}
}
