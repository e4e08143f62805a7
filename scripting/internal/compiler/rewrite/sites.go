package rewrite

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/storage/diag"
)

// Site is a place at which a debugger can stop: a statement, a static field, or a turn of a loop.
type Site struct {
	ID       int
	Place    diag.Place
	Scope    *resolve.Scope
	Function *resolve.Function // nil at the top level
	Node     ast.Node
	// Passed is true for a loop that does nothing before its first turn. Only an error stops there.
	Passed bool
	// Caught is true inside the try block of a catch of its own function's.
	Caught bool
}

// Sites is those of one file, in the order of its built code.
type Sites struct {
	List          []*Site
	starts, turns map[ast.Node]*Site
}

// FindSites lists the sites of a file.
func FindSites(file *resolve.File) *Sites {
	finder := siteFinder{Sites: &Sites{starts: map[ast.Node]*Site{}, turns: map[ast.Node]*Site{}}, file: file, scope: file.Top}
	for _, statement := range file.Statements {
		finder.visit(statement.Node)
	}
	return finder.Sites
}

// siteFinder is copied on the way down the tree.
type siteFinder struct {
	*Sites
	file     *resolve.File
	scope    *resolve.Scope
	function *resolve.Function
	caught   bool
}

func (f siteFinder) add(table map[ast.Node]*Site, node ast.Node, place diag.Place) *Site {
	site := &Site{ID: len(f.List), Place: place, Scope: f.scope, Function: f.function, Node: node, Caught: f.caught}
	f.List, table[node] = append(f.List, site), site
	return site
}

func (f siteFinder) visit(node ast.Node) {
	if place, stops := f.start(node); stops {
		site := f.add(f.starts, node, place)
		switch n := node.(type) {
		case *ast.WhileStatement, *ast.DoWhileStatement:
			site.Passed = true
		case *ast.ForStatement:
			site.Passed = n.Initializer == nil
		case *ast.ExpressionStatement:
			_, site.Passed = n.Expression.(*syntax.Statics)
		}
	}
	for _, entry := range f.file.Rows(node) {
		switch row := entry.(type) {
		case *resolve.Scope:
			f.scope = row
		case *resolve.Function:
			f.function, f.caught = row, false
		}
	}
	if resolve.LoopBody(node) != nil {
		f.add(f.turns, node, f.turnPlace(node))
	}
	if statics, ok := node.(*syntax.Statics); ok {
		for _, step := range statics.Steps {
			if _, isField := step.(*syntax.Field); isField && !f.file.Placeless(step) {
				f.add(f.starts, step, f.file.Place(step.Idx0()))
			}
		}
	}
	try, _ := node.(*ast.TryStatement)
	syntax.Each(node, func(child ast.Node) {
		inner := f
		inner.caught = f.caught || try != nil && try.Catch != nil && child == ast.Node(try.Body)
		inner.visit(child)
	})
}

// start gives the place of a statement that the author wrote, and that does something.
func (f siteFinder) start(node ast.Node) (place diag.Place, stops bool) {
	switch n := node.(type) {
	case *ast.BlockStatement, *ast.TryStatement, *ast.CatchStatement, *ast.CaseStatement, *ast.LabelledStatement, *ast.EmptyStatement, *ast.FunctionDeclaration:
		return place, false
	case *ast.ExpressionStatement:
		if _, onlyNames := n.Expression.(*syntax.Named); onlyNames {
			return place, false
		}
	case *ast.VariableStatement:
		if !slices.ContainsFunc(n.List, func(binding *ast.Binding) bool { return binding.Initializer != nil }) {
			return place, false
		}
	case ast.Statement:
	default:
		return place, false
	}
	place = f.file.PlaceOf(&resolve.Row{Node: node})
	return place, place.Line > 1 || place.Column > 1 || place.Line == 1 && f.function == nil
}

func (f siteFinder) turnPlace(loop ast.Node) diag.Place {
	if test := loopTest(loop); test != nil {
		return f.file.PlaceOf(&resolve.Row{Node: syntax.Do(test)})
	}
	switch n := loop.(type) {
	case *ast.ForOfStatement:
		return f.file.Place(n.Into.Idx0())
	case *ast.ForInStatement:
		return f.file.Place(n.Into.Idx0())
	}
	return f.file.Place(loop.Idx0())
}

// loopTest gives nil for a loop that has none.
func loopTest(loop ast.Node) ast.Expression {
	switch n := loop.(type) {
	case *ast.ForStatement:
		return n.Test
	case *ast.WhileStatement:
		return n.Test
	case *ast.DoWhileStatement:
		return n.Test
	}
	return nil
}

// Authors reports whether the author declared a variable.
func Authors(file *resolve.File, variable *resolve.Variable) bool {
	switch variable.Kind {
	case resolve.Context, resolve.Temporary, resolve.Slot, resolve.ClassPart:
		return false
	}
	return !variable.Hidden && (variable.Spelling[0] != '_' || !file.Placeless(variable.Node))
}
