package live

import (
	"path"
	"slices"

	"github.com/filbert/filbert/internal/rows"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// This file is for a table that an edit moves from one variable to another, as when it goes into a JSON file or comes out of one:
//
//	const MENU = [{ id: "soup", price: 5 }];
//	import rows from "./menu.json"; const MENU = rows; // the file's table takes over the live one
//
// The code of the two has nothing in common, so they are paired by what they hold. The new variable then merges as if it were the old.

// takeOver gives a variable that had no table of its own the one that another is giving up, if just one such table is like its default.
func (m *merger) takeOver(h *holder, all []*holder) {
	if m.first || h.next.parent != nil || h.old != nil && h.old.kind != reference || h.next.kind != list && h.next.kind != keyed {
		return
	}
	givers := slices.DeleteFunc(m.giversTo(h), func(giver *identity) bool { return !m.mostlySame(giver.defaults, h.next) })
	if len(givers) != 1 {
		return
	}
	giver, table := givers[0], givers[0].defaults
	if h.live == nil {
		h.live = table.value
	}
	h.old, h.suspect = table, true
	set(m.reload, &h.variable.defaults, table)
	if giver.gone {
		set(m.reload, &giver.defaults, nil)
		return
	}
	set(m.reload, &giver.defaults, newShape(table.value, nil, table.name))
	for _, other := range all {
		if other.variable == giver {
			other.old = giver.defaults
		}
	}
}

// giversTo lists the variables whose tables could be the one that h now declares.
func (m *merger) giversTo(h *holder) (givers []*identity) {
	for _, id := range m.deleted {
		if id.defaults == nil || !isAnObject(id.defaults.value) || !same(m.valueOf(id), id.defaults.value) {
			continue
		}
		if h.old != nil && same(h.old.value, id.defaults.value) || h.old == nil && isJSON(id.version) != isJSON(h.variable.version) {
			givers = append(givers, id)
		}
	}
	if h.old == nil {
		givers = append(givers, m.aliasesOf(h.variable)...)
	}
	return givers
}

// aliasesOf lists the variables that the edit has turned into just another name for one.
func (t *reload) aliasesOf(variable *identity) []*identity {
	if t.aliases == nil {
		t.aliases = map[*identity][]*identity{}
		for _, m := range t.stale {
			for _, each := range m.version.file.Variables {
				id := m.version.identity(each)
				if !t.rebuilt[id] || id.defaults == nil || each.Kind != resolve.Const {
					continue
				}
				// It may take several steps, as through an `export default`.
				for named := aliased(id); named != nil && !slices.Contains(t.aliases[named], id); named = aliased(named) {
					t.aliases[named] = append(t.aliases[named], id)
				}
			}
		}
	}
	return t.aliases[variable]
}

// aliased gives the variable whose name is all of another's initializer, or nil.
func aliased(id *identity) *identity {
	variable := id.entry.(*resolve.Variable)
	if variable.Initializer == nil || variable.Assigned {
		return nil
	}
	if named := id.version.variablesNamedBy(variable.Initializer); len(named) == 1 {
		return named[0]
	}
	return nil
}

func isJSON(v *version) bool { return path.Ext(v.module.path) == ".json" }

// mostlySame reports whether more than half the rows of a table are in another, going by their keys, their ids or their content.
func (m *merger) mostlySame(old, next *shape) bool {
	if old.kind != list && old.kind != keyed || !alike(old, next) && !m.isRecast(old, next) {
		return false
	}
	if len(old.members)+len(next.members) == 0 {
		return len(old.values) > 0 && slices.EqualFunc(old.values, next.values, same)
	}
	var named []int
	if old.kind == list && next.kind == list {
		named = rows.ByName(m.table(old.members, acrossEdit), m.table(next.members, acrossEdit))
	}
	found := 0
	for i, was := range m.pairMembers(old, next) {
		if was != rows.None && (named == nil || named[i] == was || m.digest(old.members[was].shape, acrossEdit) == m.digest(next.members[i].shape, acrossEdit)) {
			found++
		}
	}
	return 2*found > len(old.members)
}
