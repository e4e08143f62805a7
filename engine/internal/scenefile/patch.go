package scenefile

import (
	"fmt"
	"slices"

	"github.com/filbert/filbert/storage/jsonc"
)

// The functions here change a parsed file in place, so that everything they do
// not touch is written back as it was, comments and unknown keys included.

// Entry finds the object that holds an entity's own values, making the
// override for an entity inside a prefab if need be.
func Entry(root *jsonc.Node, origin Origin) (*jsonc.Node, error) {
	entries := root.Get("entities").Items
	index := slices.Index(IDs(entries), origin.ID)
	if index < 0 {
		return nil, fmt.Errorf("%s no longer has the entity %q", origin.File, origin.ID)
	}
	if origin.Inner == "" {
		return entries[index], nil
	}
	return Object(Object(entries[index], "overrides"), origin.Inner), nil
}

// Object gives the object under a key, making it if need be.
func Object(parent *jsonc.Node, key string) *jsonc.Node {
	if node := parent.Get(key); node == nil || node.Kind != jsonc.Object {
		parent.Set(key, jsonc.NewObject())
	}
	return parent.Get(key)
}

// FindScript gives the nth script of a type in an entry, or nil.
func FindScript(entry *jsonc.Node, scriptType string, nth int) *jsonc.Node {
	if scripts := entry.Get("scripts"); scripts != nil {
		for _, script := range scripts.Items {
			if name := script.Get("type"); name != nil && name.Text == scriptType {
				if nth--; nth < 0 {
					return script
				}
			}
		}
	}
	return nil
}

// Script is FindScript, but adds entries until there is one, as an override of a prefab's script needs.
func Script(entry *jsonc.Node, scriptType string, nth int) *jsonc.Node {
	for FindScript(entry, scriptType, nth) == nil {
		if scripts := entry.Get("scripts"); scripts == nil || scripts.Kind != jsonc.Array {
			entry.Set("scripts", jsonc.NewArray())
		}
		script := jsonc.NewObject()
		script.Set("type", jsonc.NewString(scriptType))
		entry.Get("scripts").Append(script)
	}
	return FindScript(entry, scriptType, nth)
}

// RemoveItems takes the items that match out of an array.
func RemoveItems(array *jsonc.Node, match func(index int, item *jsonc.Node) bool) {
	var kept []*jsonc.Node
	for i, item := range array.Items {
		if !match(i, item) {
			kept = append(kept, item)
		}
	}
	array.Items = kept
}

// PinIDs writes out the ids that numbering gave, so that removing an entry cannot shift them.
func PinIDs(root *jsonc.Node) {
	entries := root.Get("entities").Items
	for i, id := range IDs(entries) {
		if name := entries[i].Get("name"); idOf(entries[i].Get("id")) == nil && name != nil && name.Text != id {
			entries[i].Set("id", jsonc.NewString(id))
		}
	}
}
