package live

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/scripting/internal/match"
)

// This file is for plain objects that could not gain a key of their literal. Objects are known by their
// keys, so without it they would miss every later edit to that literal, with nothing said.

// laggingKeys says that objects with the keys held come from a literal with the keys written. Both are sorted.
type laggingKeys struct{ written, held []string }

// madeByLiteral reports whether an object has just some keys, or is known to lag behind a literal that has.
func (t *reload) madeByLiteral(object *goja.Object, keys []string) bool {
	return t.hasKeys(object, keys, true) || slices.ContainsFunc(t.lagging, func(each laggingKeys) bool {
		return t.hasKeys(object, each.held, true) && slices.Equal(each.written, slices.Sorted(slices.Values(keys)))
	})
}

// noteLagging comes after some objects have gained what they can of a literal's added keys.
func (t *reload) noteLagging(objects []*goja.Object, oldKeys []string, record match.Record) {
	written := slices.Clone(oldKeys)
	for _, property := range record.Added {
		name, _ := syntax.KeyOf(property.Key)
		written = append(written, name)
	}
	slices.Sort(written)
	for _, object := range objects {
		if t.madeByLiteral(object, written) {
			continue
		}
		// If another literal has their keys, they may well be its objects.
		if _, doubtful := t.rivalLiteral(object.Keys()); doubtful || record.Doubtful {
			return
		}
		set(t, &t.lagging, append(slices.Clone(t.lagging), laggingKeys{written, slices.Sorted(slices.Values(object.Keys()))}))
	}
}

// renameLagging keeps up with the rename of a key, in the literal that has some keys.
func (t *reload) renameLagging(keys []string, rename match.Rename) {
	renamed := func(names []string) []string {
		names = slices.Clone(names)
		if at := slices.Index(names, rename.From); at >= 0 {
			names[at] = rename.To
		}
		return slices.Sorted(slices.Values(names))
	}
	all := slices.Clone(t.lagging)
	for i, each := range all {
		if slices.Equal(each.written, slices.Sorted(slices.Values(keys))) {
			all[i] = laggingKeys{renamed(each.written), renamed(each.held)}
		}
	}
	set(t, &t.lagging, all)
}
