package live

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file tells whether a reload was plain: it gave functions new bodies and defaults new values, and did no more.
// A loop may go straight from one version to another where the reloads between them were plain. In doubt, a reload is not.
//
//	jump = 5;   to   jump = 6;       plain
//	jump = 5;   to   leap = 5;       not: the value moves, and the old name lives on
//	onReload() { this.tries++; }     no reload of this script is

// LastLoadWasPlain is false too if that load failed.
func (r *Runtime) LastLoadWasPlain() bool { return r.plain }

// SkipLoad stands for a plain load that is left out. The random stream of each later one goes by their count.
func (r *Runtime) SkipLoad() { r.reloads++ }

// wasPlain is for a reload that has been announced.
func (t *reload) wasPlain() bool {
	report := t.report
	told := len(report.Notes) + len(report.Warnings) + len(report.Restarted) + len(report.OldCode) + report.Parked + report.Revived
	if t.first || t.unloaded || told+len(t.afterwards)+len(t.later)+len(t.removed) > 0 {
		return false
	}
	if slices.ContainsFunc(t.renewed, func(done *renewal) bool { return done.to.hooks.Has(engine.OnReload) }) {
		return false
	}
	seen := map[string]bool{}
	for _, m := range t.stale {
		if len(m.unloaders) > 0 || t.reachesPackage(m.path, seen) || t.next[m] != nil && !t.keepsItsParts(t.next[m]) {
			return false
		}
	}
	return true
}

// reachesPackage matters because a reload runs constructors, and cannot undo what they do inside a package.
func (t *reload) reachesPackage(path string, seen map[string]bool) bool {
	built := t.code.Units[path]
	if built == nil || seen[path] {
		return false
	}
	seen[path] = true
	for _, imported := range built.Imports {
		if t.reachesPackage(imported, seen) {
			return true
		}
	}
	return built.Package
}

// keepsItsParts reports whether each part of a version that outlasts a call has succeeded the one in the same place.
func (t *reload) keepsItsParts(next *version) bool {
	parts := lastingEntries(next.file)
	var predecessors []resolve.Entry
	var old *version
	for _, entry := range parts {
		was, inherited := t.previous[next.identities[entry.Row().ID]]
		if !inherited || was.version.module != next.module || old != nil && was.version != old {
			return false
		}
		old, predecessors = was.version, append(predecessors, was.entry)
	}
	return old != nil && slices.Equal(predecessors, lastingEntries(old.file)) && slices.Equal(objectOutline(old.file), objectOutline(next.file))
}

// lastingEntries leaves out the scopes, and the locals that no closure or coroutine can hold.
func lastingEntries(file *resolve.File) []resolve.Entry {
	return slices.DeleteFunc(slices.Clone(file.Entries), func(entry resolve.Entry) bool {
		switch entry := entry.(type) {
		case *resolve.Scope:
			return true
		case *resolve.Variable:
			return entry.Scope.Local() && !entry.Scope.Shared
		}
		return false
	})
}

// objectOutline lists the keys of a file's literals and the bases of its classes. Live objects keep what an edit of those gives them.
func objectOutline(file *resolve.File) (names []string) {
	for _, statement := range file.Body {
		syntax.Walk(statement, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.ObjectLiteral:
				names = append(names, "{")
				for _, property := range node.Value {
					name := "..."
					if keyed, isKeyed := property.(*ast.PropertyKeyed); isKeyed {
						name, _ = syntax.KeyOf(keyed.Key)
					}
					names = append(names, name)
				}
			case *syntax.Class:
				names = append(names, "class")
				if base := node.Literal.SuperClass; base != nil {
					names = append(names, namesIn(base)...)
				}
			}
			return true
		})
	}
	return names
}

func namesIn(expression ast.Expression) (names []string) {
	syntax.Walk(expression, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Identifier:
			names = append(names, node.Name.String())
		case *ast.DotExpression:
			names = append(names, node.Identifier.Name.String())
		}
		return true
	})
	return names
}
