package authoring

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// Game is the running game, as Keep needs it.
type Game[Owner comparable] interface {
	// Locate says where a value belongs.
	Locate(value Tuned[Owner]) Target
	// Content gives a file as the game last read it, or nil if it has not.
	Content(file string) []byte
	// Rewrite is this package's Rewrite, and also tells the game of the result, which then calls Compare.
	Rewrite(file string, patch Patch) error
}

// Target is where a tuned value belongs.
type Target struct {
	// Script has no Entity.Origin.File if it was made in play.
	Script
	// Destroyed is true if the script is gone. A value that cannot be written is
	// then dropped, since no one can mend it.
	Destroyed bool
	// IDOf gives the id that the script's file would use for an entity's key.
	IDOf func(key storage.Ref) (storage.Ref, error)
}

// Keep writes the waiting values to their files, and gives the number that it stored. A
// value that it cannot write goes on waiting, and the error says why.
func (t *Tuning[Owner]) Keep(game Game[Owner]) (kept int, err error) {
	var problems diag.List
	byFile := map[string][]Tuned[Owner]{}
	for _, value := range t.Waiting() {
		target := game.Locate(value)
		if file := target.Entity.Origin.File; file != "" {
			byFile[file] = append(byFile[file], value)
			continue
		}
		problems = append(problems, diag.Errorf(diag.Place{}, "%s on entity %q was made in play, so no file can keep its %s", target.name(), target.Entity.Name, value.Field))
		if target.Destroyed {
			t.stopWaiting([]int{value.serial})
		}
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		written, refused := t.keepIn(game, file, byFile[file])
		kept += written
		problems = append(problems, refused...)
	}
	return kept, problems.Err()
}

func (t *Tuning[Owner]) keepIn(game Game[Owner], file string, values []Tuned[Owner]) (kept int, problems diag.List) {
	latest := map[spot]Tuned[Owner]{}
	for _, value := range t.values {
		latest[game.Locate(value).spot(value.Field, value.Orphan)] = value
	}
	written := map[spot]bool{}
	var settled []int // the serials of those that need wait no longer, once the file is safely written
	err := game.Rewrite(file, func(root *jsonc.Node) error {
		versions := fileVersions{patched: root, onDisk: root.Clone()}
		versions.known, _ = jsonc.Parse(file, game.Content(file)) // nil if the game has not read it
		for _, value := range values {
			target := game.Locate(value)
			at := target.spot(value.Field, value.Orphan)
			err := checkAgreement(game, value, latest[at])
			if err == nil {
				err = target.write(versions, value.Field, value.Data, value.Orphan)
			}
			if err == nil {
				written[at] = true
			} else {
				problems = append(problems, diag.Errorf(diag.Place{File: file}, "%s.%s on entity %q is not kept: %v", target.name(), value.Field, target.Entity.Name, err))
			}
			if err == nil || target.Destroyed {
				settled = append(settled, value.serial)
			}
		}
		return nil
	})
	if err != nil {
		return 0, append(problems, diag.From(err)...)
	}
	t.stopWaiting(settled)
	return len(written), problems
}

// stopWaiting drops those of some values that are still waiting.
func (t *Tuning[Owner]) stopWaiting(serials []int) {
	t.drop(func(v Tuned[Owner]) bool { return !v.inFile && slices.Contains(serials, v.serial) })
}

// spot is the place of one value in a file. All the spawned copies of a prefab share it.
type spot struct {
	origin        scenefile.Origin
	script, field string
	nth           int
	orphan        bool
}

func (t Target) spot(name string, orphan bool) spot {
	return spot{origin: t.Entity.Origin, script: t.name(), field: t.field(name, orphan).Name, nth: t.Nth, orphan: orphan}
}

// field gives the field that a tuned value is for, or else one that has nothing but its name.
func (t Target) field(name string, orphan bool) storage.Field {
	if t.Schema != nil && !orphan {
		if index := t.Schema.StoredIndex(name); index >= 0 {
			return t.Schema.Fields[index]
		}
	}
	return storage.Field{Name: name}
}

// checkAgreement refuses a value if another copy of its prefab was later given a different one.
func checkAgreement[Owner comparable](game Game[Owner], value, latest Tuned[Owner]) error {
	asWritten := func(v Tuned[Owner]) string {
		if v.Data == nil {
			return "a reset"
		}
		target := game.Locate(v)
		data, err := target.WithIDs(target.field(v.Field, v.Orphan).Type, v.Data)
		if err != nil {
			return v.Data.String() // writing it says why it cannot be kept
		}
		return data.String()
	}
	if own, other := asWritten(value), asWritten(latest); own != other {
		return fmt.Errorf("a prefab has one value for all its copies, and after this one's %.60s another copy was given %.60s; discard this one, or set it again to keep it instead", own, other)
	}
	return nil
}

// fileVersions is one file in three states. Where known and onDisk differ, someone else has edited it.
type fileVersions struct {
	known, onDisk, patched *jsonc.Node
}

func (t Target) write(file fileVersions, name string, data *jsonc.Node, orphan bool) error {
	if file.known != nil && t.storedText(file.onDisk, name) != t.storedText(file.known, name) {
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
	field := t.field(name, orphan)
	data, err = t.WithIDs(field.Type, data)
	if err != nil {
		return err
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

// WithIDs turns the keys in a value back into the ids that the file uses.
func (t Target) WithIDs(fieldType storage.Type, data *jsonc.Node) (*jsonc.Node, error) {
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
