package rewrite

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/storage/diag"
)

// Site is a place at which a debugger can stop: a statement, a static field, a turn of a loop, or a way out of a function.
type Site struct {
	ID       int
	Place    diag.Place
	LastLine int // of its own expressions, without the statements inside it
	Scope    *resolve.Scope
	Function *resolve.Function // nil at the top level
	Node     ast.Node
	// Passed is true for a loop that does nothing before its first turn. Only an error stops there.
	Passed bool
	// Exit is true where a function has done all but return. Only a step that comes from a call of its own stops there.
	Exit bool
	// Caught is true inside the try block of a catch of its own function's.
	Caught bool
}

// Extent is where the author wrote a function.
type Extent struct {
	Function *resolve.Function
	Start    diag.Place
	LastLine int
}

// Sites is those of one file, in the order of its built code.
type Sites struct {
	List          []*Site
	Functions     []Extent
	starts, turns map[ast.Node]*Site
	// returns holds exits by their return statement, and ends by the last statement of their function.
	returns, ends map[ast.Node]*Site
}

// FindSites lists the sites of a file.
func FindSites(file *resolve.File) *Sites {
	sites := &Sites{starts: map[ast.Node]*Site{}, turns: map[ast.Node]*Site{}, returns: map[ast.Node]*Site{}, ends: map[ast.Node]*Site{}}
	finder := siteFinder{Sites: sites, file: file, scope: file.Top}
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
	site := &Site{ID: len(f.List), Place: place, LastLine: f.lastLine(node), Scope: f.scope, Function: f.function, Node: node, Caught: f.caught}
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
		case *ast.ReturnStatement:
			if mayCall(n) {
				f.add(f.returns, node, place).Exit = true
			}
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
			if place := f.file.PlaceOf(&resolve.Row{Node: syntax.Do(step)}); isWritten(place) && !callsHelper(step) {
				f.add(f.starts, step, place)
			}
		}
	}
	try, _ := node.(*ast.TryStatement)
	syntax.Each(node, func(child ast.Node) {
		inner := f
		inner.caught = f.caught || try != nil && try.Catch != nil && child == ast.Node(try.Body)
		inner.visit(child)
	})
	if syntax.IsFunction(node) {
		f.addEnd(node)
		parameters, _ := resolve.Parts(node)
		start := f.file.Place(max(node.Idx0(), parameters.Opening))
		if isWritten(start) {
			f.Functions = append(f.Functions, Extent{f.function, start, f.lastLine(node)})
		}
	}
}

// addEnd gives a function an exit at its closing brace, if it may come there straight from a call.
func (f siteFinder) addEnd(function ast.Node) {
	_, body := resolve.Parts(function)
	for _, last := range slices.Backward(body.List) {
		switch last.(type) {
		case *ast.FunctionDeclaration:
			continue
		case *ast.ReturnStatement, *ast.ThrowStatement:
			return
		}
		if place := f.file.Place(body.RightBrace); isWritten(place) && mayCall(last) {
			f.scope = f.function.Body
			site := f.add(f.ends, last, place)
			site.Node, site.Exit = body, true
		}
		return
	}
}

// mayCall reports whether a statement has a call, a wait or a member, which may be a getter.
func mayCall(statement ast.Node) (found bool) {
	syntax.Walk(statement, func(node ast.Node) bool {
		switch node.(type) {
		case *ast.CallExpression, *ast.NewExpression, *ast.DotExpression, *ast.BracketExpression, *ast.AwaitExpression, *ast.YieldExpression, *ast.ForOfStatement:
			found = true
		}
		return !found && !syntax.IsFunction(node)
	})
	return found
}

// lastLine goes by the source map, which has the start of each expression and each closing bracket.
func (f siteFinder) lastLine(root ast.Node) (last int) {
	syntax.Walk(root, func(node ast.Node) bool {
		at := node.Idx0()
		switch n := node.(type) {
		case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
			_, body := resolve.Parts(n)
			if at = body.RightBrace; len(body.List) > 0 { // an arrow may have no brace
				last = max(last, f.lastLine(body.List[len(body.List)-1]))
			}
		case *ast.ObjectLiteral:
			at = n.RightBrace
		case *ast.ArrayLiteral:
			at = n.RightBracket
		case *ast.CallExpression:
			at = n.RightParenthesis
		case *ast.DotExpression:
			at = n.Identifier.Idx
		case *syntax.Class, *syntax.Statics:
			return false
		case ast.Statement:
			if node != root {
				return false
			}
		}
		last = max(last, f.file.Place(at).Line)
		return true
	})
	return last
}

// isWritten is false for the place of code that esbuild made up.
func isWritten(place diag.Place) bool { return place.Line > 1 || place.Column > 1 }

func callsHelper(step ast.Expression) bool {
	call, isCall := step.(*ast.CallExpression)
	if !isCall {
		return false
	}
	_, isHelper := call.Callee.(*syntax.Helper)
	return isHelper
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
	return place, isWritten(place) || place.Line == 1 && f.function == nil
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
