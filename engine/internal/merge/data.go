package merge

import (
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file merges one value that both play and the edit have changed. A record and a map go
// member by member, and a list of those row by row. Anything else, such as a vector or a list
// of numbers, is one value, and play's is kept. It goes no deeper than a stored value may nest.

func identical(a, b *jsonc.Node) bool { return a == b || a.Equal(b) }

// dataMerger merges the values of one game.
type dataMerger struct {
	code       Code
	oldClasses *jsonc.Node // the ClassDefaults of the saved game; may be nil
	defaults   map[*storage.Class]classDefaults
	shared     []*jsonc.Node
	claims     map[int]claim
	claiming   map[int]bool // the shared objects that are being merged, since one may hold itself
	notes      *notes
	subject    string // the field that is being merged, for notes
}

func newDataMerger(code Code, saved *scenefile.Saved, notes *notes) *dataMerger {
	d := &dataMerger{
		code: code, notes: notes, oldClasses: saved.ClassDefaults,
		defaults: map[*storage.Class]classDefaults{}, claims: map[int]claim{}, claiming: map[int]bool{},
	}
	if saved.Objects != nil {
		d.shared = saved.Objects.Items
	}
	return d
}

// merge takes values in the usual form. before and after are nil if play's has no counterpart there.
func (d *dataMerger) merge(t storage.Type, before, played, after *jsonc.Node) *jsonc.Node {
	if before == nil || after == nil {
		return d.followClasses(t, played)
	}
	if mayBeReplaced(t, before, d.sharedObject(t, played), after) {
		d.noteDoubt(t, before, after)
		return d.followClasses(t, played)
	}
	return d.mergeParts(t, before, played, after)
}

// mergeParts is merge for what are known to be three versions of one value.
func (d *dataMerger) mergeParts(t storage.Type, before, played, after *jsonc.Node) *jsonc.Node {
	index, isShared := tags.Index(played, len(d.shared))
	switch {
	case isShared:
		d.claim(index, t, before, after)
	case identical(before, played) && identical(before, after):
		return played // the order of a map's keys may be play's
	case identical(before, played):
		return after
	case t.Kind == storage.Map && (isPairs(before) || isPairs(played) || isPairs(after)):
		return d.mergePairs(t, before, played, after)
	case !areAlike(before, played), !areAlike(before, after):
	case played.Kind == jsonc.Object && (hasMembers(t) || t.Kind == storage.Any):
		return d.mergeMembers(t, before, played, after)
	case played.Kind == jsonc.Array && d.isTable(t, before, played, after):
		return d.mergeRows(d.partType(t, played, ""), before.Items, played.Items, after.Items)
	}
	return d.followClasses(t, played)
}

// areAlike reports whether two values can be merged part by part. A tagged one
// is one value, and so is an object that has changed its class.
func areAlike(a, b *jsonc.Node) bool {
	tagOfA, _ := tags.Of(a)
	tagOfB, _ := tags.Of(b)
	return a.Kind == b.Kind && tagOfA == "" && tagOfB == "" && identical(a.Get(tags.Class), b.Get(tags.Class))
}

func hasMembers(t storage.Type) bool { return t.Kind == storage.Record || t.Kind == storage.Map }

// isTable reports whether the elements of a list have members. If its type does not say, its versions must.
func (d *dataMerger) isTable(t storage.Type, versions ...*jsonc.Node) bool {
	if elem := d.partType(t, versions[0], ""); elem.Kind != storage.Any {
		return hasMembers(elem)
	}
	isPlain := func(item *jsonc.Node) bool {
		tag, _ := tags.Of(item)
		return item.Kind != jsonc.Object || tag != "" && tag != tags.Ref
	}
	isList := t.Kind == storage.Any || t.Elem != nil
	return isList && !slices.ContainsFunc(versions, func(list *jsonc.Node) bool { return slices.ContainsFunc(list.Items, isPlain) })
}

func isPairs(node *jsonc.Node) bool {
	tag, _ := tags.Of(node)
	return tag == tags.Pairs
}

// mergePairs merges maps whose keys are not all strings, by the JSON of each key.
func (d *dataMerger) mergePairs(t storage.Type, before, played, after *jsonc.Node) *jsonc.Node {
	keys := map[string]*jsonc.Node{}
	var byKey []*jsonc.Node
	for _, version := range []*jsonc.Node{before, played, after} {
		object, ok := keyedByJSON(version, keys)
		if !ok {
			return d.followClasses(t, played)
		}
		byKey = append(byKey, object)
	}
	merged, pairs := d.mergeMembers(t, byKey[0], byKey[1], byKey[2]), jsonc.NewArray()
	for i, key := range merged.Keys {
		pairs.Append(jsonc.NewArray(keys[key], merged.Items[i]))
	}
	return tags.New(tags.Pairs, pairs)
}

// keyedByJSON notes each key's node in keys. It fails for what is no map, and for keys that read the same, as two objects may.
func keyedByJSON(node *jsonc.Node, keys map[string]*jsonc.Node) (*jsonc.Node, bool) {
	tag, list := tags.Of(node)
	if tag == "" && node.Kind == jsonc.Object {
		list = jsonc.NewArray()
		for i, key := range node.Keys {
			list.Append(jsonc.NewArray(jsonc.NewString(key), node.Items[i]))
		}
	} else if tag != tags.Pairs {
		return nil, false
	}
	object := jsonc.NewObject()
	for _, pair := range list.Items {
		if len(pair.Items) != 2 {
			return nil, false
		}
		key := pair.Items[0].String()
		keys[key], object.Keys, object.Items = pair.Items[0], append(object.Keys, key), append(object.Items, pair.Items[1])
	}
	return object, len(membersOf(object)) == len(object.Keys)
}

func membersOf(object *jsonc.Node) map[string]*jsonc.Node {
	members := make(map[string]*jsonc.Node, len(object.Keys))
	for i, key := range object.Keys {
		members[key] = object.Items[i]
	}
	return members
}

func (d *dataMerger) mergeMembers(t storage.Type, before, played, after *jsonc.Node) *jsonc.Node {
	merged := jsonc.NewObject()
	put := func(key string, value *jsonc.Node) {
		merged.Keys, merged.Items = append(merged.Keys, key), append(merged.Items, value)
	}
	old, live, next := membersOf(before), membersOf(played), membersOf(after)
	for i, key := range played.Keys {
		switch value := played.Items[i]; {
		case old[key] != nil && next[key] != nil:
			put(key, d.merge(d.partType(t, played, key), old[key], value, next[key]))
		case !identical(old[key], value), d.declares(t, played, key): // play added it, or has changed what the edit deletes
			put(key, d.followClasses(d.partType(t, played, key), value))
		}
	}
	for i, key := range after.Keys {
		// Play can delete the key of a map, but not the member of a record.
		if live[key] == nil && (old[key] == nil || t.Kind == storage.Record) {
			put(key, after.Items[i])
		}
	}
	return merged
}

// declares reports whether an object's class has a member. It may, even though its default can no longer be known.
func (d *dataMerger) declares(t storage.Type, object *jsonc.Node, key string) bool {
	class := d.classOf(t, object)
	return class != nil && (&storage.Schema{Fields: class.Members}).Index(key) >= 0
}
