package debug

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/storage/diag"
)

// This file says which site a breakpoint's line and column mean.

func takesBreakpoints(site *rewrite.Site) bool { return !site.Passed && !site.Exit }

// siteFor gives the next statement on the line, or else the one that the place is in, or else the next of the same function.
func siteFor(sites *rewrite.Sites, from diag.Place) (found *rewrite.Site, why string) {
	list := slices.DeleteFunc(slices.Clone(sites.List), func(site *rewrite.Site) bool { return !takesBreakpoints(site) })
	slices.SortStableFunc(list, func(a, b *rewrite.Site) int { return comparePlaces(a.Place, b.Place) })
	next, _ := slices.BinarySearchFunc(list, from, func(site *rewrite.Site, place diag.Place) int { return comparePlaces(site.Place, place) })
	if next < len(list) && list[next].Place.Line == from.Line {
		return list[next], ""
	}
	home := functionAt(sites, from.Line)
	for _, site := range slices.Backward(list[:next]) {
		if site.LastLine >= from.Line && comparePlaces(site.Place, home.Start) >= 0 {
			return site, ""
		}
	}
	for _, site := range list[next:] {
		if isInside(site.Function, home.Function) {
			continue
		}
		if home.Function == nil && functionAround(sites, site).Function == nil || site.Function == home.Function && site.Place.Line <= home.LastLine {
			return site, ""
		}
		break
	}
	if home.Function == nil {
		return nil, "no statement begins on this line, and a breakpoint does not move into a function"
	}
	return nil, "no statement begins on this line or after it in " + home.Function.Name
}

// functionAt gives the innermost function that has a part of a line, or the zero Extent.
func functionAt(sites *rewrite.Sites, line int) rewrite.Extent {
	return innermost(sites, func(each rewrite.Extent) bool { return each.Start.Line <= line && line <= each.LastLine })
}

// functionAround is not always a site's own, since a field is written outside the constructor that sets it.
func functionAround(sites *rewrite.Sites, site *rewrite.Site) rewrite.Extent {
	return innermost(sites, func(each rewrite.Extent) bool {
		return comparePlaces(each.Start, site.Place) <= 0 && site.Place.Line <= each.LastLine
	})
}

func innermost(sites *rewrite.Sites, holds func(rewrite.Extent) bool) (found rewrite.Extent) {
	for _, each := range sites.Functions {
		if holds(each) && comparePlaces(each.Start, found.Start) > 0 {
			found = each
		}
	}
	return found
}

func isInside(inner, outer *resolve.Function) bool {
	return inner != nil && outer != nil && (inner.Parent == outer || isInside(inner.Parent, outer))
}

// meantByLine chooses among the sites of a line, for a breakpoint with no column. It prefers the body of a function
// that the statement only defines. If it has rules, it prefers a loop's turns to its start, where the loop has no variables yet.
func meantByLine(sites *rewrite.Sites, first *rewrite.Site, hasRules bool) *rewrite.Site {
	defined := syntax.Unnamed(valueSet(first.Node))
	for _, site := range sites.List {
		if site == first || !takesBreakpoints(site) || site.Place.Line != first.Place.Line {
			continue
		}
		if hasRules && site.Node == first.Node || site.Function != nil && site.Function.Node == ast.Node(defined) {
			return site
		}
	}
	return first
}

// valueSet gives the value in a declaration, a field or an assignment, or nil.
func valueSet(node ast.Node) ast.Expression {
	switch n := node.(type) {
	case *ast.LexicalDeclaration, *ast.VariableStatement:
		return resolve.Head(n)
	case *ast.ExpressionStatement:
		return valueSet(n.Expression)
	case *ast.AssignExpression:
		return n.Right
	case *syntax.Field:
		return n.Value
	}
	return nil
}
