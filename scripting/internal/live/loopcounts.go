package live

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file keeps a suspended call out of a rewritten loop that would start its count over:
//
//	for (const kind of wave) { … }   becomes   for (let i = 0; i < wave.length; i++) { … }

// recounted gives the added local that a loop round a point now counts with, if an old loop round it counted with something that is gone.
func recounted(old, next site) *resolve.Variable {
	had := localsAt(old)
	isGone := func(variable *resolve.Variable) bool {
		id := old.version.identity(variable)
		return id.gone && id.passage == nil
	}
	if !losesIterator(old) && !slices.ContainsFunc(counters(old), isGone) {
		return nil
	}
	for _, variable := range counters(next) {
		if id := next.version.identity(variable); !had[id] && id.passage == nil {
			return variable
		}
	}
	return nil
}

// losesIterator reports whether a for-of round a point is gone.
func losesIterator(old site) bool {
	return slices.ContainsFunc(rewrite.Loops(old.version.file, old.entry.(*resolve.Point)), func(loop *resolve.Loop) bool { return old.version.identity(loop).gone })
}

// rewrittenLoop gives the new loop round a point that has taken the place of a for-of, or nil. Whatever
// that loop counts with, such as a new field, does not know how far the for-of had got.
func rewrittenLoop(old, next site) ast.Node {
	if !losesIterator(old) {
		return nil
	}
	had := map[*identity]bool{}
	for _, statement := range old.entry.(*resolve.Point).Path {
		if turn := old.version.file.TurnOf(statement); turn != nil {
			had[old.version.identity(turn)] = true
		}
	}
	for _, statement := range next.entry.(*resolve.Point).Path {
		if turn := next.version.file.TurnOf(statement); turn != nil && !had[next.version.identity(turn)] {
			return statement
		}
	}
	return nil
}

// counters lists the changing locals in the heads of the loops round a point.
func counters(at site) (variables []*resolve.Variable) {
	for _, statement := range at.entry.(*resolve.Point).Path {
		var head []ast.Expression
		switch loop := statement.(type) {
		case *ast.ForStatement:
			head = []ast.Expression{loop.Test, loop.Update}
		case *ast.WhileStatement:
			head = []ast.Expression{loop.Test}
		case *ast.DoWhileStatement:
			head = []ast.Expression{loop.Test}
		}
		for _, part := range head {
			if part == nil {
				continue
			}
			syntax.Walk(part, func(node ast.Node) bool {
				if variable := at.version.file.Variable(node); variable != nil && variable.Key == "" && variable.Assigned {
					variables = append(variables, variable)
				}
				return !syntax.IsFunction(node)
			})
		}
	}
	return variables
}

// localsAt gives the variables that are in scope at a point.
func localsAt(at site) map[*identity]bool {
	locals := map[*identity]bool{}
	for _, scope := range rewrite.Chain(at.entry.(*resolve.Point).Scope) {
		for _, variable := range scope.Variables {
			locals[at.version.identity(variable)] = true
		}
	}
	return locals
}
