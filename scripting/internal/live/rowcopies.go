package live

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/rows"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file is for the copies that play has made of a row which has since gained a key:
//
//	const KINDS = [{ id: "rat", hp: 3, armor: 1 }]; // armor is new
//	enemies.push({ ...KINDS[0], x: 0 });            // the rats in the list must get it too
//
// Nothing records what an object was copied from. A copy is known by having the row's old keys, with just those
// that some spread adds. Its row is the one with its id, or else the one with the most values in common.

// grownRow is a record of a module variable's default, with the keys that the edit has added.
type grownRow struct {
	old   *shape
	name  string
	added []entry
}

// spreadKeys lists the keys that each copying literal has of its own. Object.assign and structuredClone add none that can be known.
func (t *reload) spreadKeys() (all [][]string) {
	if slices.ContainsFunc(t.stale, func(m *module) bool {
		return m.version.file.Members["assign"] > 0 || m.version.file.Values["structuredClone"]
	}) {
		all = append(all, nil)
	}
	for _, each := range t.literalsInUse() {
		var keys []string
		spreads := false
		for _, property := range each.Value {
			switch p := property.(type) {
			case *ast.SpreadElement:
				spreads = true
			case *ast.PropertyKeyed:
				key, _ := syntax.KeyOf(p.Key)
				keys = append(keys, key)
			}
		}
		if spreads {
			all = append(all, keys)
		}
	}
	return all
}

func (t *reload) upgradeCopies() {
	if len(t.grownRows) == 0 {
		return
	}
	spreads := t.spreadKeys()
	if len(spreads) == 0 {
		return
	}
	// The rows of a table mostly have the same keys, so each object is compared with few sets of them.
	var groups [][]grownRow
	for _, row := range t.grownRows {
		at := slices.IndexFunc(groups, func(group []grownRow) bool {
			return slices.EqualFunc(group[0].old.members, row.old.members, func(a, b member) bool { return a.name == b.name })
		})
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], row)
	}
	t.objects = nil // the merge has changed what can be reached
	for _, object := range t.heap() {
		if t.owned[object] != nil {
			continue
		}
		for _, group := range groups {
			if t.mayBeCopy(object, group[0].old, spreads) {
				t.upgradeCopy(object, group)
			}
		}
	}
}

func (t *reload) mayBeCopy(object *goja.Object, row *shape, spreads [][]string) bool {
	if t.b.Objects.Kind(object) != seam.PlainObject {
		return false
	}
	keys := object.Keys()
	count := len(keys)
	extras := slices.DeleteFunc(keys, func(key string) bool { return row.member(key) != nil })
	return count-len(extras) == len(row.members) && slices.ContainsFunc(spreads, func(own []string) bool {
		// The same save may have added a key to the spread, so the copy need not have them all.
		return !slices.ContainsFunc(extras, func(key string) bool { return !slices.Contains(own, key) })
	})
}

func (t *reload) upgradeCopy(object *goja.Object, group []grownRow) {
	held := t.read(object)
	cells := held.byID(unchanged)
	var likeliest []grownRow
	best := 1
	for _, row := range group {
		likeness := 0
		for _, cell := range row.old.members {
			if same(cells[cell.name].Value, cell.value) {
				likeness++
				if rows.IsIdentifier(cell.name) {
					likeness += len(row.old.members)
				}
			}
		}
		if likeness > best {
			best, likeliest = likeness, nil
		}
		if likeness == best {
			likeliest = append(likeliest, row)
		}
	}
	if len(likeliest) == 0 {
		return
	}
	row := likeliest[0]
	added := slices.DeleteFunc(slices.Clone(row.added), func(e entry) bool {
		_, has := cells[e.Name]
		return has
	})
	if len(added) == 0 {
		return
	}
	// The table's own rows are no rivals, since those have the new key.
	_, hasRival := t.rivalLiteral(object.Keys())
	agree := !slices.ContainsFunc(likeliest, func(other grownRow) bool { return !slices.EqualFunc(other.added, row.added, sameEntry) })
	switch {
	case hasRival && best <= len(row.old.members): // it was most likely written out there
	case 2*best <= len(row.old.members) || !agree || hasRival || !t.rewrite(object, held, contents{kind: held.kind, entries: slices.Concat(held.entries, added)}):
		t.note("play holds what may be copies of %s, without the new member %s; set it from the console, or use `.reload full`", row.name, added[0].Name)
	}
}
