package merge

import (
	"slices"

	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file merges the objects that several places share. Each place has its own default, and at most
// one of those can be where the object began. After `this.chosen = this.offers[1]`, it is the offer's.
// The place whose old value is most like the object is taken to be that one. If two are as like
// it and their edits differ, the object stays as play had it.

// claim is what one place would make of a shared object.
type claim struct {
	differences int
	merged      *jsonc.Node
	disputed    bool
}

// sharedObject gives what a node refers to, in the usual form, or the node itself if it is no reference.
func (d *dataMerger) sharedObject(t storage.Type, node *jsonc.Node) *jsonc.Node {
	if index, isRef := tags.Index(node, len(d.shared)); isRef {
		return d.usual(t, d.shared[index], nil)
	}
	return node
}

func (d *dataMerger) claim(index int, t storage.Type, before, after *jsonc.Node) {
	if d.claiming[index] {
		return
	}
	d.claiming[index] = true
	defer delete(d.claiming, index)
	played := d.usual(t, d.shared[index], nil)
	made := claim{differences: differences(before, played)}
	if made.differences >= max(len(before.Items), 1) {
		return // they have nothing in common
	}
	if played.Kind == jsonc.Object && played.Get(tags.Class) != nil && before.Get(tags.Class) == nil && t.Class != "" {
		// A shared object always names its class, and a default of the type's own class need not.
		before, after = d.named(t, before), d.named(t, after)
	}
	made.merged = d.mergeParts(t, before, played, after)
	switch best, claimed := d.claims[index]; {
	case made.merged.Kind != played.Kind: // the edit puts null there, which is nothing to the other places
	case !claimed || made.differences < best.differences:
		d.claims[index] = made
	case made.differences == best.differences && !identical(made.merged, best.merged):
		best.disputed = true
		d.claims[index] = best
	}
}

func (d *dataMerger) named(t storage.Type, object *jsonc.Node) *jsonc.Node {
	if object.Kind != jsonc.Object || object.Get(tags.Class) != nil {
		return object
	}
	object = object.Clone()
	object.Set(tags.Class, jsonc.NewString(t.Class))
	return object
}

// differences counts the parts of an old value that play's does not have.
func differences(before, played *jsonc.Node) (count int) {
	if len(before.Items) == 0 && !identical(before, played) {
		return 1
	}
	members := membersOf(played)
	for i, item := range before.Items {
		switch {
		case before.Kind == jsonc.Object && identical(item, members[before.Keys[i]]):
		case before.Kind == jsonc.Array && i < len(played.Items) && identical(item, played.Items[i]):
		default:
			count++
		}
	}
	return count
}

// sharedObjects gives them all with the edits in them. It comes after every field has been merged.
func (d *dataMerger) sharedObjects() []*jsonc.Node {
	merged := slices.Clone(d.shared)
	d.subject = "an object that several fields share"
	for i, object := range d.shared {
		if _, claimed := d.claims[i]; !claimed {
			merged[i] = d.followClasses(anyType, d.usual(anyType, object, nil))
		}
	}
	for i, claim := range d.claims {
		if !claim.disputed {
			merged[i] = claim.merged
		}
	}
	return merged
}

// writeValuesApart merges the values that are in no entity: statics, and shared objects.
// The result gets a list of those of its own, and its values are pointed into that.
func (m *merger) writeValuesApart() {
	game := m.result.Game
	for _, statics := range game.Saved.Statics {
		for i, stored := range statics.Fields {
			statics.Fields[i].Data = m.data.mergeStatic(statics.Type, stored)
		}
	}
	old := game.Saved.Objects
	if old == nil {
		return
	}
	game.Saved.Objects = &storage.Objects{Items: m.data.sharedObjects(), OfGame: true}
	repoint := func(stored []*storage.ScriptFields) {
		for _, script := range stored {
			for i, field := range script.Fields {
				if field.Objects == old {
					script.Fields[i].Objects = game.Saved.Objects
				}
			}
		}
	}
	repoint(game.Saved.Statics)
	for _, e := range game.Entities {
		repoint(game.Scripts.Scripts(e.Key))
	}
}

// mergeStatic brings edits into the parts of a static that play has left alone.
func (d *dataMerger) mergeStatic(class string, stored storage.StoredField) *jsonc.Node {
	t := anyType
	d.subject = staticsMark + class + "." + stored.Name
	var before, after *jsonc.Node
	if schema := d.code.Statics(class); schema != nil && !stored.Orphan && schema.StoredIndex(stored.Name) >= 0 {
		field := schema.Fields[schema.StoredIndex(stored.Name)]
		t, before, after = field.Type, d.oldClasses.Get(staticsMark+class).Get(stored.Name), field.DefaultData()
	}
	return d.merge(t, d.usual(t, before, oldDefaults), d.usual(t, stored.Data, nil), d.usual(t, after, newDefaults))
}
