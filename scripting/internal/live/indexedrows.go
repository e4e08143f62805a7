package live

import (
	"cmp"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file is for a table that play keeps its place in by number:
//
//	const wave = WAVES[this.wave]; // after a row is inserted above, that is the wave before
//
// The number may also be shown, or paid for, so it is play's and stays. The report says that it has another row now.

// movedRows is a table in which an edit has given some rows another index.
type movedRows struct {
	table *goja.Object
	shape *shape
	from  int // the first index whose row has changed
}

// noteIndexedRows names the places that pick one of the moved rows by a number that lasts from step to step.
func (t *reload) noteIndexedRows() {
	if len(t.movedRows) == 0 || !t.Started {
		return
	}
	waiting := map[*identity]bool{}
	for _, co := range t.suspended() {
		waiting[co.at.version.identity(co.point().Function)] = true
	}
	said := map[[2]string]bool{}
	for _, m := range t.stale {
		v := m.version
		for _, statement := range v.file.Statements {
			syntax.Walk(statement.Node, func(node ast.Node) bool {
				pick, isPick := node.(*ast.BracketExpression)
				if !isPick {
					return true
				}
				at := slices.IndexFunc(t.movedRows, func(moved movedRows) bool { return t.namesTable(v, pick.Left, moved) })
				if at < 0 {
					return true
				}
				moved, index := t.movedRows[at], lastingNumber(v, pick.Member, waiting)
				if key := [2]string{moved.shape.path(), index}; index != "" && !said[key] {
					said[key] = true
					t.note("%s: %s has other rows from index %d on, and `%s` keeps its number, so it may now pick another row",
						v.file.Place(pick.Idx0()), moved.shape.path(), moved.from, index)
				}
				return true
			})
		}
	}
}

// namesTable goes by the member's name where only running the code would tell, as in `boss.phases`.
func (t *reload) namesTable(v *version, node ast.Node, moved movedRows) bool {
	if variables := v.variablesNamedBy(node); len(variables) > 0 {
		return slices.ContainsFunc(variables, func(id *identity) bool { return same(t.valueOf(id), moved.table) })
	}
	dot, isMember := node.(*ast.DotExpression)
	return isMember && dot.Identifier.Name.String() == moved.shape.name
}

// lastingNumber names a field, a module variable or a suspended call's counter that an index reads, or gives "".
func lastingNumber(v *version, index ast.Node, waiting map[*identity]bool) (name string) {
	changes := func(id *identity) bool { return id.entry.(*resolve.Variable).Assigned }
	syntax.Walk(index, func(node ast.Node) bool {
		if name != "" {
			return false
		}
		if variables := v.variablesNamedBy(node); len(variables) > 0 {
			if at := slices.IndexFunc(variables, changes); at >= 0 {
				name = variables[at].entry.(*resolve.Variable).Name
			}
			return false
		}
		switch n := node.(type) {
		case *ast.CallExpression: // what is called is no number
			for _, argument := range n.ArgumentList {
				name = cmp.Or(name, lastingNumber(v, argument, waiting))
			}
			return false
		case *ast.DotExpression:
			if member := n.Identifier.Name.String(); member != "length" {
				name = member
			}
			return false
		case *syntax.Private:
			name = v.file.Variable(n.Slot).Name
		case *ast.Identifier:
			if local := v.file.Variable(n); local != nil && local.Assigned && local.Scope.Function != nil && waiting[v.identity(local.Scope.Function)] {
				name = local.Name
			}
		}
		return true
	})
	return name
}
