package authoring

import (
	"errors"
	"maps"
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// Game is the running game, as Keep needs it.
type Game[Owner any] interface {
	// Locate says where an owner's values belong.
	Locate(owner Owner) Target
	// Content gives a file as the game last read it, or nil if it has not.
	Content(file string) []byte
	// Rewrite is this package's Rewrite, and also tells the game of the result.
	Rewrite(file string, patch Patch) error
}

// Target is where one script's tuned values belong.
type Target struct {
	// Script has no Entity.Origin.File if it was made in play.
	Script
	// Destroyed is true if the script is gone. A value that cannot be written is
	// then dropped, since no one can mend it.
	Destroyed bool
	// IDOf gives the id that the script's file would use for an entity's key.
	IDOf func(key storage.Ref) (storage.Ref, error)
}

// Keep writes the values to their files, forgets them, and gives their number. A
// value that it cannot write stays, and the error says why.
func (t *Tuning[Owner]) Keep(game Game[Owner]) (kept int, err error) {
	var problems diag.List
	byFile := map[string][]Owner{}
	for _, owner := range slices.Clone(t.owners) {
		target := game.Locate(owner)
		if file := target.Entity.Origin.File; file != "" {
			byFile[file] = append(byFile[file], owner)
			continue
		}
		problems = append(problems, diag.Errorf(diag.Place{}, "%s on entity %q was made in play, so no file can keep its values", target.name(), target.Entity.Name))
		if target.Destroyed {
			t.forgetOwner(owner)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		written, refused := t.keepIn(game, file, byFile[file])
		kept += written
		problems = append(problems, refused...)
	}
	return kept, problems.Err()
}

func (t *Tuning[Owner]) keepIn(game Game[Owner], file string, owners []Owner) (written int, problems diag.List) {
	type ownedField struct {
		owner Owner
		field storage.Field
	}
	var settled []ownedField // to forget, but only once the file is safely written
	err := game.Rewrite(file, func(root *jsonc.Node) error {
		versions := fileVersions{patched: root, onDisk: root.Clone()}
		versions.known, _ = jsonc.Parse(file, game.Content(file)) // nil if the game has not read it
		for _, owner := range owners {
			target := game.Locate(owner)
			for _, value := range t.values[owner] {
				err := target.write(versions, value)
				if err == nil {
					written++
				} else {
					problems = append(problems, diag.Errorf(diag.Place{File: file}, "%s.%s on entity %q is not kept: %v", target.name(), value.field, target.Entity.Name, err))
				}
				if err == nil || target.Destroyed {
					settled = append(settled, ownedField{owner: owner, field: storage.Field{Name: value.field}})
				}
			}
		}
		return nil
	})
	if err != nil {
		return 0, append(problems, diag.From(err)...)
	}
	for _, value := range settled {
		t.Forget(value.owner, value.field)
	}
	return written, problems
}

// fileVersions is one file in three states. Where known and onDisk differ, someone else has edited it.
type fileVersions struct {
	known, onDisk, patched *jsonc.Node
}

func (t Target) write(file fileVersions, value tunedValue) error {
	if file.known != nil && t.storedText(file.onDisk, value.field) != t.storedText(file.known, value.field) {
		return errors.New("the file's own value was edited meanwhile, and that edit stands")
	}
	entry, err := t.Entity.entry(file.patched)
	if err != nil {
		return err
	}
	script := t.asWrittenIn(entry)
	if script.find(entry) == nil && !t.Entity.overridesPrefab(entry) {
		return errors.New("the file no longer has that script there")
	}
	field, data := storage.Field{Name: value.field}, value.data
	if t.Schema != nil {
		if index := t.Schema.StoredIndex(value.field); index >= 0 {
			field = t.Schema.Fields[index]
			data, err = t.withIDs(field.Type, data)
			if err != nil {
				return err
			}
		}
	}
	return script.SetField(field, data)(file.patched)
}

// storedText gives a field's value in one version of the file, or "" if it has none there.
func (t Target) storedText(root *jsonc.Node, field string) string {
	entry, err := t.Entity.entry(root)
	if err != nil {
		return ""
	}
	if data := t.asWrittenIn(entry).find(entry).Get("fields").Get(field); data != nil {
		return data.String()
	}
	return ""
}

// withIDs turns the keys in a value back into the ids that the file uses.
func (t Target) withIDs(fieldType storage.Type, data *jsonc.Node) (*jsonc.Node, error) {
	if data == nil || !scenefile.HoldsReferences(fieldType) {
		return data, nil
	}
	value, misfit := fieldType.Decode(data)
	if misfit != nil {
		return data, nil // the field's type has changed since, so the value is kept as it was typed
	}
	var failure error
	value = storage.MapRefs(value, func(key storage.Ref) storage.Ref {
		if key == "" {
			return ""
		}
		id, err := t.IDOf(key)
		if err != nil {
			failure = err
		}
		return id
	})
	if failure != nil {
		return nil, failure
	}
	return fieldType.Encode(value)
}
