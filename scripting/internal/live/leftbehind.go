package live

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/plural"
	"github.com/filbert/filbert/internal/rows"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// This file reports the state that a merge leaves behind: values that are set aside, and rows that no longer follow the code.

// merges is what the mergers of one reload learn, for one another and for the report.
type merges struct {
	shifted map[*shape]shiftedRow
	aliases map[*identity][]*identity // see aliasesOf
	// abandoned holds the tables, and the rows, that something else has replaced.
	abandoned    []abandoned
	strays       []strayRows
	grownRows    []grownRow
	movedRows    []movedRows
	loopsByArray map[*goja.Object][]*iterator // see loopsOver
	// withheld holds the containers that were not given a new member, because play had removed it.
	withheld []goja.Value
	// See movedvalues.go.
	deletedHomes, addedHomes []*home
	wrapped                  [][2]*home // see wrapValue
}

// abandoned is an old table's objects, which edits no longer reach.
type abandoned struct {
	objects []*goja.Object
	// note is for the report, if play holds any of them.
	note string
}

// strayRows is the rows of a live table that its default lacks, and the columns that an edit gave all the others.
type strayRows struct {
	table   string
	rows    []*goja.Object
	columns []string
}

// rowName names a row for people: by its id if it has one, and otherwise by its key or index.
func rowName(row *shape) string {
	name := row.name
	if at := slices.IndexFunc(row.members, func(cell member) bool { return cell.kind == primitive && rows.IsIdentifier(cell.name) }); at >= 0 {
		name = row.members[at].value.String()
	}
	return fmt.Sprintf("the row %q", strings.Trim(name, `"`))
}

// isRow reports whether a member is a record or a helper object that belongs to its container.
func isRow(m member) bool { return m.kind == keyed && m.made != seam.MapObject }

// isRowOfTable is isRow for a shape that may be a whole default. The shape that holds a class's fields or statics has no class of its own.
func isRowOfTable(s *shape) bool {
	return s.parent != nil && s.parent.class != nil && isRow(member{shape: s})
}

// holdsRows reports whether a default is an array, a record or a Map with rows in it, and nothing else.
func holdsRows(s *shape) bool {
	isContainer := s.made == seam.ArrayObject || s.made == seam.PlainObject || s.made == seam.MapObject
	return isContainer && len(s.members) > 0 && !slices.ContainsFunc(s.members, func(m member) bool { return !isRow(m) })
}

// noteOutlived reports a member that the edit deleted, and that stays.
func (m *merger) noteOutlived(old *shape) {
	name := m.nameOf(old)
	if isRowOfTable(old) {
		name = rowName(old) + " of " + m.nameOf(old.parent)
	}
	m.note("kept %s, which the edit deleted: %s", name, ChangedByPlay)
}

// noteSetAside reports a value of play's that has no place in the new code.
func (t *reload) noteSetAside(name, why string) {
	t.note("set aside the value of %s, which %s; undoing the edit brings it back", name, why)
}

// abandon records that no object of the new code stands for a live value, in case play holds a row of it.
// An instance's rows are read from the live value, and a module variable's are those of its default.
func (m *merger) abandon(live goja.Value, old *shape) {
	isTable := func(s *shape) bool {
		return s.kind == list && slices.ContainsFunc(s.members, isRow) || holdsRows(s)
	}
	object, isObject := live.(*goja.Object)
	if !isObject || old.kind != keyed && old.kind != list {
		return
	}
	var objects []*goja.Object
	add := func(object *goja.Object) { objects = append(objects, object) }
	switch {
	case m.holders == nil:
		old.walk(func(part *shape) {
			if !isTable(part) {
				return
			}
			for _, row := range part.members {
				if isRow(row) {
					add(row.value.(*goja.Object))
				}
			}
		})
	case isTable(old):
		m.read(object).each(add)
	}
	if isRowOfTable(old) {
		add(object)
		if len(objects) == 1 {
			m.abandoned = append(m.abandoned, abandoned{objects, "play holds " + rowName(old) + " of " + m.nameOf(old.parent) +
				", which is no longer the table's and does not follow its edits"})
			return
		}
	}
	if len(objects) > 0 {
		m.abandoned = append(m.abandoned, abandoned{objects, "play holds rows of the old " + m.nameOf(old) +
			", which are no longer the table's and do not follow its edits; look them up again, or use `.reload full`"})
	}
}

// watchStrays records the rows that a merged table has from play, or kept through a deletion, if the edit has added a column.
func (m *merger) watchStrays(v versions, strays []goja.Value) {
	if len(strays) == 0 || !holdsRows(v.next) {
		return
	}
	found := strayRows{table: m.nameOf(v.next)}
	for _, cell := range v.next.members[0].members {
		lacks := func(row member) bool { return row.member(cell.name) == nil }
		if !isMark(cell.name) && !slices.ContainsFunc(v.next.members, lacks) && slices.ContainsFunc(v.old.members, lacks) {
			found.columns = append(found.columns, cell.name)
		}
	}
	contents{items: strays}.each(func(row *goja.Object) { found.rows = append(found.rows, row) })
	if len(found.columns) > 0 {
		m.strays = append(m.strays, found)
	}
}

// noteLeftBehind comes after all that gives play's objects new members, and after all that points a holder at a new object.
func (t *reload) noteLeftBehind() {
	t.noteStrays()
	t.noteAbandoned()
	t.forgetCoincidences()
}

func (t *reload) listDeletedVariables() {
	m := t.newMerger()
	for _, id := range t.deleted {
		variable, ok := id.entry.(*resolve.Variable)
		if !ok || id.defaults == nil || id.defaults.kind == function || variable.Hidden || t.valueOf(id) == nil {
			continue
		}
		h := t.variableHome(id, id.defaults)
		if h == nil {
			continue
		}
		played := !m.untouched(h.value, h.defaults)
		h.vacate = func() {
			t.transferOwnership(id.defaults, nil)
			set(t, &id.defaults, nil)
		}
		h.leave = func() {
			if played {
				t.noteSetAside(h.path, "play had changed and the edit removed")
			}
			m.abandon(h.value, h.defaults)
		}
		t.deleteHome(h)
	}
}

// variableHome gives nil for a constant number or string, which play has no hand in.
func (t *reload) variableHome(id *identity, defaults *shape) *home {
	variable, value := id.entry.(*resolve.Variable), t.valueOf(id)
	if variable.Kind == resolve.Const && !isAnObject(value) {
		return nil
	}
	return &home{holder: id.version.module.scope, key: variable.Key, name: variable.Name, path: defaults.path(), value: value, defaults: defaults}
}

func (t *reload) noteStrays() {
	for _, each := range t.strays {
		for _, column := range each.columns {
			lacking := slices.DeleteFunc(slices.Clone(each.rows), func(row *goja.Object) bool {
				_, has := t.b.Objects.Property(row, column)
				return has
			})
			if len(lacking) == 0 {
				continue
			}
			t.note("%s has %s that the code does not list, without the new member %s%s; set it from the console, or use `.reload full`",
				each.table, plural.Count(len(lacking), "row"), displayName(column), t.exampleOf(lacking[0]))
		}
	}
}

// exampleOf gives a live row's id in brackets, or "" if it has none.
func (t *reload) exampleOf(row *goja.Object) string {
	for _, e := range t.read(row).entries {
		if rows.IsIdentifier(e.Name) && e.Value != nil && !isAnObject(e.Value) {
			return fmt.Sprintf(" (see the row %q)", e.Value.String())
		}
	}
	return ""
}

func (t *reload) noteAbandoned() {
	if len(t.abandoned) == 0 {
		return
	}
	t.objects = nil // a search from before the merge would find the old tables themselves
	reached := map[*goja.Object]bool{}
	for _, object := range t.heap() {
		reached[object] = true
	}
	isHeld := func(row *goja.Object) bool {
		return reached[row] && (t.owned[row] == nil || t.isDeleted(t.owned[row].root()))
	}
	for _, each := range t.abandoned {
		if slices.ContainsFunc(each.objects, isHeld) {
			t.note("%s", each.note)
		}
	}
}

// isDeleted reports whether a default is that of a variable which this edit deleted.
func (t *reload) isDeleted(defaults *shape) bool {
	return slices.ContainsFunc(t.deleted, func(id *identity) bool { return id.defaults == defaults })
}
