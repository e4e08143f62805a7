package engine

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file tells of references to entities that are gone, and keeps new entities from taking their ids.

// warnOfDangling tells of each reference to no entity in a stored value.
func (e *Entity) warnOfDangling(schema *storage.Schema, bound storage.BoundValue) {
	field := &schema.Fields[bound.Index]
	for _, dangling := range scenefile.FindDangling(bound, field, e.copyKey, e.mayReferTo) {
		e.world.warnOfFile(diag.Warnf(dangling.Place, "%s.%s: %v", schema.Name, field.Name, e.world.run.entities.errUnknownKey(dangling.ID)))
	}
}

// warnOfDanglingFields is for edit mode, where no script is made, and so none is given its values.
func (w *World) warnOfDanglingFields(instances []*Instance) {
	if w.authored.Saved != nil {
		return // its values can be read only with the game's own classes, in Play
	}
	for _, in := range instances {
		// Asking for a script's type loads every script, which a host that goes straight on to Play would pay for twice.
		if !slices.ContainsFunc(in.stored.Fields, func(field storage.StoredField) bool { return mayHoldID(field.Data) }) {
			continue
		}
		if kind := in.Type(); kind != nil {
			for _, bound := range in.stored.Bind(kind.Schema()).Values {
				in.entity.warnOfDangling(kind.Schema(), bound)
			}
		}
	}
}

// mayHoldID is false for what is no reference whatever its field's type: a number, a flag, null, or an array of those.
func mayHoldID(data *jsonc.Node) bool {
	return data != nil && (data.Kind == jsonc.String || data.Kind == jsonc.Object || slices.ContainsFunc(data.Items, mayHoldID))
}

// namesakeWarnings tells of the references in a scene's own file that go by the order of its entries.
func (w *World) namesakeWarnings(scene *scenefile.Scene, read project.Reader) diag.List {
	if !slices.ContainsFunc(scene.Entities, func(e *scenefile.Entity) bool { return e.NoID && strings.Contains(e.Key, "~") }) {
		return nil // which saves parsing it again
	}
	content, err := read(scene.Path)
	if err != nil {
		return diag.From(err)
	}
	return authoring.NamesakeWarnings(scene.Path, content, editor{w})
}

// warnOfUnreadNames follows an attempt to delete some entities.
func (ed editor) warnOfUnreadNames(keys []string) {
	w := ed.world
	deleted := slices.DeleteFunc(keys, w.run.entities.hasKey)
	if root, err := w.files.Parsed(w.authored.Path); err == nil {
		authoring.WarnOfUnreadNames(root, deleted, ed)
	}
}

// reservedIDs gives the ids that a new entity must not get, beside those that its own file names.
func (w *World) reservedIDs() (ids []string) {
	// A replay must hear the same, whatever prefabs there are by then.
	data, err := w.Exchange("ids named by prefabs", func() ([]byte, error) { return json.Marshal(authoring.NamedByPrefabs(w.disk)) })
	if err == nil {
		err = json.Unmarshal(data, &ids)
	}
	w.Report(err)
	for key := range w.run.entities.byKey {
		ids = append(ids, key)
	}
	return ids
}
