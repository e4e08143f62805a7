package live

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/rows"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file is for a default that names a row of a table, and names another only because rows came, went or moved:
//
//	const MONSTERS = [{ id: "skeleton" }]; // the edit puts an orc first
//	def = MONSTERS[0];                     // a placeholder, which play may have set to that very skeleton
//
// Nothing tells an untouched value from one that play set to the same row, so it stays the row that it is.

// shiftedRow is a row of a table whose rows an edit has inserted, deleted or moved.
type shiftedRow struct {
	old, next *shape // the table
	was, now  int    // the row's index in each; was is rows.None for a new row
}

// noteShift records where the rows of a table have gone, under their old shapes and their new ones. A deleted row has no entry.
func (m *merger) noteShift(old, next *shape) {
	if len(next.members) == 0 || !isAnObject(next.members[0].value) || m.shifted[next.members[0].shape].old == old || m.sameMembers(old, next) {
		return
	}
	if m.shifted == nil {
		m.shifted = map[*shape]shiftedRow{}
	}
	for now, was := range m.pairMembers(old, next) {
		row := shiftedRow{old, next, was, now}
		m.shifted[next.members[now].shape] = row
		if was != rows.None {
			m.shifted[old.members[was].shape] = row
		}
	}
}

// shiftedRowsOf lists the shifted rows that a reference leads to or into, innermost first.
func (m *merger) shiftedRowsOf(reference *shape) (found []shiftedRow) {
	part := reference.target
	if part == nil {
		part = m.owned[reference.value.(*goja.Object)]
	}
	for ; part != nil; part = part.parent {
		if row, shifted := m.shifted[part]; shifted {
			found = append(found, row)
		}
	}
	return found
}

// keepsRow reports whether an untouched reference stays as it is, because only a shift of rows has changed its default.
func (m *merger) keepsRow(v versions) bool {
	if len(m.shifted) == 0 || v.old.kind != reference || v.next.kind != reference {
		return false
	}
	for _, from := range m.shiftedRowsOf(v.old) {
		for _, to := range m.shiftedRowsOf(v.next) {
			if from.next == to.next && from.was != rows.None && from.now != to.now && m.onlyShifted(v.next, from, to) {
				m.note("kept %s as %s, though its default now names %s; edit the default or assign it to change that",
					m.nameOf(v.next), rowName(from.next.members[from.now].shape), rowName(to.next.members[to.now].shape))
				return true
			}
		}
	}
	return false
}

// keepsObjectOfRow is keepsRow for an object that was made from such a row, as `new Enemy(ENEMIES[0])` is.
// Its constructor may have copied from the row, so merging it would give a slime the name of a rat.
func (m *merger) keepsObjectOfRow(v versions) bool {
	if len(m.shifted) == 0 || v.old.made != seam.ClassInstance || v.old.kind != keyed || !alike(v.old, v.next) {
		return false
	}
	for i, was := range m.pairMembers(v.old, v.next) {
		if was != rows.None && m.keepsRow(versions{old: v.old.members[was].shape, next: v.next.members[i].shape}) {
			m.note("kept the rest of %s too, since it was made from that row", m.nameOf(v.next))
			return true
		}
	}
	return false
}

func (m *merger) onlyShifted(next *shape, from, to shiftedRow) bool {
	if written, isWhole := m.declarations[next]; isWhole {
		if variable, ok := written.entry.(*resolve.Variable); ok && !variable.Assigned {
			return false // play cannot have set it
		}
		search := editSearch{reload: m.reload, table: from, seen: map[resolve.Entry]bool{}}
		return !search.restsOnEdit(written)
	}
	// Part of a default has no initializer of its own, so the sign is that it names the same index as before.
	// One inside a table is a link that was worked out from the order, such as `next: LEVELS[i + 1]`.
	for part := next.parent; part != nil; part = part.parent {
		if part.kind == list || part == from.next {
			return false
		}
	}
	return from.was == to.now
}

// editSearch looks for an edit in an initializer, or in the constants, functions and fields that it names. The table's own does not count.
type editSearch struct {
	*reload
	table shiftedRow // may be zero
	seen  map[resolve.Entry]bool
	// skipsCoroutines leaves out the bodies of generators and async functions, whose suspended calls follow their edits.
	skipsCoroutines bool
}

func (s editSearch) restsOnEdit(written site) bool {
	if s.seen[written.entry] {
		return false
	}
	s.seen[written.entry] = true
	v := written.version
	id := v.identity(written.entry)
	switch entry := written.entry.(type) {
	case *resolve.Variable:
		if entry.Declaration == nil || entry.HoldsClass() || entry.ClassHeld(v.file) != nil || s.isTable(id.defaults) {
			return false
		}
		if s.skipsCoroutines && id.function != nil {
			return s.namesEdit(v, entry.Declaration.Node, nil)
		}
		return s.edited[v.identity(entry.Declaration)] || s.namesEdit(v, entry.Declaration.Node, nil)
	case *resolve.Field:
		if entry.Value == nil || s.table.next != nil && s.isTable(s.table.next.root().member(entry.Name)) {
			return false
		}
		old, inherited := s.previous[id]
		if inherited && old.entry != written.entry && s.pairs.Differs(old.entry.(*resolve.Field).Value, entry.Value) || !inherited && s.next[v.module] != nil {
			return true
		}
		return s.namesEdit(v, entry.Value, entry.Class)
	}
	return false
}

// isTable reports whether a default is the table, or has it inside.
func (s editSearch) isTable(defaults *shape) bool {
	for _, part := range []*shape{s.table.old, s.table.next} {
		for ; part != nil; part = part.parent {
			if part == defaults {
				return true
			}
		}
	}
	return false
}

// namesEdit searches some code. class, which may be nil, is that of its `this`.
func (s editSearch) namesEdit(v *version, code ast.Node, class *resolve.Class) (found bool) {
	syntax.Walk(code, func(node ast.Node) bool {
		if function := resolve.Find[*resolve.Function](v.file, node); function != nil {
			if s.skipsCoroutines && (function.Generator || function.Async) {
				return false
			}
			found = found || s.edited[v.identity(function)]
		}
		if dot, ok := node.(*ast.DotExpression); ok && class != nil {
			_, isOwn := dot.Left.(*ast.ThisExpression)
			field := fieldOf(class, dot.Identifier.Name.String())
			found = found || isOwn && field != nil && s.restsOnEdit(site{v, field})
		}
		named := v.variablesNamedBy(node)
		found = found || slices.ContainsFunc(named, func(id *identity) bool { return s.restsOnEdit(id.site) })
		return !found && len(named) == 0
	})
	return found
}

// variablesNamedBy gives the module variables that a node means, if it is just a name, imported or not.
func (v *version) variablesNamedBy(node ast.Node) []*identity {
	use, isImported := v.file.ImportedName(node)
	if !isImported {
		use.Variable = v.file.Variable(node)
	}
	if use.Variable == nil || use.Variable.Key == "" && use.Variable.Kind != resolve.Import {
		return nil
	}
	return v.meaningOf(use, present).variables
}
