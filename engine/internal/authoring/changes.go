package authoring

import (
	"cmp"
	"errors"
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/jsonc"
)

// ChangeKind is the kind of a Change.
type ChangeKind string

// The kinds, with the parts of Change that each one reads.
const (
	SetTransform    ChangeKind = "transform"       // Field, Value
	SetName         ChangeKind = "name"            // Value
	SetActive       ChangeKind = "active"          // Value
	SetParent       ChangeKind = "parent"          // Parent; Value: the parts of the transform that change with it
	SetComponent    ChangeKind = "component"       // Part, Field, Value
	AddComponent    ChangeKind = "addComponent"    // Part
	RemoveComponent ChangeKind = "removeComponent" // Part
	SetEnabled      ChangeKind = "enabled"         // Part, Nth, Value
	AddScript       ChangeKind = "addScript"       // Part
	RemoveScript    ChangeKind = "removeScript"    // Part
	AddEntity       ChangeKind = "add"             // Keys, Parent; Value: the entries; Originals: what each is a copy of
	DeleteEntity    ChangeKind = "delete"          // Keys
)

// Change is something other than a script's field that the author changed during Play. It holds
// the value as it was set, whatever play has done since. A saved game stores it as it is here.
type Change struct {
	Kind   ChangeKind       `json:"kind"`
	What   string           `json:"what"` // as in `deleting "Door"`
	Key    string           `json:"key"`  // of the live entity
	Origin scenefile.Origin `json:"origin,omitzero"`
	// Refusal says why no file can hold it. It then has no Origin.
	Refusal string `json:"refusal,omitempty"`
	// Was tells what the file had in its place. Once that is different, the file has had the last word.
	Was string `json:"was,omitempty"`

	Part      string      `json:"part,omitempty"`
	Nth       int         `json:"nth,omitempty"`
	Field     string      `json:"field,omitempty"`
	Value     *jsonc.Node `json:"value,omitempty"`
	Parent    string      `json:"parent,omitempty"`
	Keys      []string    `json:"keys,omitempty"` // of all the entities that come or go
	Originals []string    `json:"originals,omitempty"`
}

// IsValue is true of a change that only sets something, so that a later one of the same thing makes it pointless.
func (c Change) IsValue() bool {
	return slices.Contains([]ChangeKind{SetTransform, SetName, SetActive, SetComponent, SetEnabled}, c.Kind)
}

func (c Change) isOfSameThing(other Change) bool {
	return c.Kind == other.Kind && c.Part == other.Part && c.Nth == other.Nth && c.Field == other.Field
}

// Patch gives the patch that writes the change.
func (c Change) Patch() Patch {
	e, value := Entity{Name: c.Key, Origin: c.Origin}, cmp.Or(c.Value, jsonc.NewNull()).Clone()
	script, values := Script{Entity: e, Type: c.Part, Nth: c.Nth}, jsonc.NewObject()
	switch c.Kind {
	case SetTransform:
		return e.SetTransform(c.Field, value)
	case SetName:
		return e.SetName(value)
	case SetActive:
		return e.SetActive(value)
	case SetParent:
		return e.Reparent(c.Parent, value)
	case SetComponent:
		values.Set(c.Field, value)
		return e.SetComponent(c.Part, values)
	case AddComponent:
		return e.SetComponent(c.Part, values)
	case RemoveComponent:
		return e.RemoveComponent(c.Part)
	case SetEnabled:
		return script.SetEnabled(value)
	case AddScript:
		return script.Add()
	case RemoveScript:
		return script.Remove()
	case AddEntity:
		return insert(value.Items, c.Originals)
	case DeleteEntity:
		return e.Delete()
	}
	return func(*jsonc.Node) error { return errors.New("this version of Filbert has no such change") }
}

// Alters applies the change to a file, and reports whether that made a difference.
func (c Change) Alters(root *jsonc.Node) (bool, error) {
	before := root.Clone()
	err := c.Patch()(root)
	return err == nil && !root.Equal(before), err
}

// Addition runs a patch that adds entries, and gives the change that would add the same. original is the id that it copies, or "".
func Addition(root *jsonc.Node, patch Patch, original string) (Change, error) {
	entries := root.Get("entities")
	old, c := slices.Clone(entries.Items), Change{Kind: AddEntity, Value: jsonc.NewArray()}
	copied := subtree(old, original)
	c.Originals = slices.DeleteFunc(scenefile.IDs(old), func(id string) bool { return original == "" || !copied[id] })
	if err := patch(root); err != nil {
		return c, err
	}
	c.Value.Items = slices.DeleteFunc(slices.Clone(entries.Items), func(entry *jsonc.Node) bool { return slices.Contains(old, entry) })
	c.Key = scenefile.IDs(c.Value.Items)[max(slices.Index(c.Originals, original), 0)]
	return c, nil
}

// insert adds entries. Copies go after their originals, and take those's comments and layout.
func insert(added []*jsonc.Node, originals []string) Patch {
	return func(root *jsonc.Node) error {
		entries := root.Get("entities")
		ids, last := scenefile.IDs(entries.Items), -1
		added := slices.Clone(added)
		for i, id := range scenefile.IDs(added) {
			if slices.Contains(ids, id) {
				return errors.New("the file has another entity with the id " + id)
			}
			if i >= len(originals) || !slices.Contains(ids, originals[i]) {
				continue
			}
			at := slices.Index(ids, originals[i])
			entry := entries.Items[at].Clone()
			for _, key := range slices.Concat(entry.Keys, added[i].Keys) {
				if value := added[i].Get(key); value != nil {
					entry.Set(key, value)
				} else {
					entry.Delete(key)
				}
			}
			added[i], last = entry, max(last, at)
		}
		if last < 0 {
			last = len(ids) - 1
		}
		entries.Items = slices.Insert(entries.Items, last+1, added...)
		return nil
	}
}

// Patch gives the patch that writes a tuned value, with no regard for other edits.
func (t Target) Patch(field string, data *jsonc.Node, orphan bool) Patch {
	return func(root *jsonc.Node) error { return t.write(fileVersions{patched: root}, field, data, orphan) }
}
