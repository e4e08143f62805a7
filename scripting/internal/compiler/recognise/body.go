package recognise

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

func (r *recogniser) expression(node ast.Expression) ast.Expression {
	return r.node(node).(ast.Expression)
}

// node recognises a node and all that is under it.
func (r *recogniser) node(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.Identifier:
		if r.helpers[syntax.NameOf(n)] != nil {
			return &syntax.Helper{Made: syntax.At(n.Idx), Spelling: syntax.NameOf(n)}
		}
		return n
	case *ast.PropertyShort:
		return r.shorthand(n)
	case *ast.CallExpression:
		if lowered := r.lowered(n); lowered != nil {
			return lowered
		}
	case *ast.DotExpression: // a #private that is assigned to in place, as by ++
		if args := r.helperCall(n.Left, "__privateWrapper"); len(args) == 2 && !r.isMark(args[1]) {
			return r.private(args)
		}
	case *ast.ForIntoExpression, *ast.ArrayPattern, *ast.ObjectPattern:
		return syntax.Map(n, r.target)
	case *ast.SequenceExpression:
		return r.sequence(n)
	case *ast.ClassLiteral:
		return r.class(classParts{literal: n})
	case *ast.FunctionLiteral:
		function := *n
		function.ParameterList = r.node(n.ParameterList).(*ast.ParameterList)
		function.Body = withList(n.Body, r.functionBody(n.Body.List))
		return &function
	case *ast.ArrowFunctionLiteral:
		arrow := *n
		arrow.ParameterList = r.node(n.ParameterList).(*ast.ParameterList)
		if body, isBlock := n.Body.(*ast.BlockStatement); isBlock {
			arrow.Body = withList(body, r.functionBody(body.List))
		} else { // so that `x => y` and `x => { return y; }` are the same
			result := r.expression(n.Body.(*ast.ExpressionBody).Expression)
			arrow.Body = syntax.Block(result.Idx0(), syntax.Return(result, result.Idx0()))
		}
		return &arrow
	case *ast.BlockStatement:
		return withList(n, r.statements(n.List))
	case *ast.CaseStatement:
		clause := &ast.CaseStatement{Case: n.Case, Consequent: r.statements(n.Consequent)}
		if n.Test != nil {
			clause.Test = r.expression(n.Test)
		}
		return clause
	}
	return braced(syntax.Map(node, r.node))
}

func withList(block *ast.BlockStatement, list []ast.Statement) *ast.BlockStatement {
	return &ast.BlockStatement{LeftBrace: block.LeftBrace, RightBrace: block.RightBrace, List: list}
}

// braced makes a block of each branch and loop body, so that every statement
// is in a list, and putting braces round one is not an edit.
func braced(node ast.Node) ast.Node {
	switch node.(type) {
	case *ast.IfStatement, *ast.ForStatement, *ast.ForOfStatement, *ast.ForInStatement, *ast.WhileStatement, *ast.DoWhileStatement:
		return syntax.Map(node, func(child ast.Node) ast.Node {
			switch body := child.(type) {
			case *ast.BlockStatement:
			case *ast.EmptyStatement:
				return syntax.Block(body.Idx0())
			case ast.Statement:
				return syntax.Block(body.Idx0(), splitDeclarations(simplifyLoop(body))...)
			}
			return child
		})
	}
	return node
}

// shorthand writes `{ x }` out as `{ x: x }`, so that the name and the variable are two nodes.
func (r *recogniser) shorthand(short *ast.PropertyShort) ast.Node {
	name := short.Name.Name.String()
	var value ast.Expression = &short.Name
	if short.Initializer != nil {
		assignment := syntax.Assign(value, r.expression(short.Initializer))
		assignment.ParenthesizedLeft = false
		value = assignment
	}
	// Written out, a plain `__proto__:` would set the prototype.
	return &ast.PropertyKeyed{Key: syntax.Text(name, short.Name.Idx), Kind: ast.PropertyKindValue, Value: value, Computed: name == "__proto__"}
}

// functionBody recognises the statements of a function.
func (r *recogniser) functionBody(list []ast.Statement) []ast.Statement {
	list, temporaries := r.withTemporaries(list)
	var declarations []ast.Statement
	for _, name := range temporaries {
		declarations = append(declarations, &ast.VariableStatement{Var: name.Idx, List: []*ast.Binding{{Target: name}}})
	}
	return append(declarations, list...)
}

// withTemporaries recognises statements that start with esbuild's `var _a, _hp_dec;`.
// The temporaries of a class move into that class, and the rest are given apart.
func (r *recogniser) withTemporaries(list []ast.Statement) (body []ast.Statement, unclaimed []*ast.Identifier) {
	var declared []*ast.Identifier
	list = slices.DeleteFunc(slices.Clone(list), func(statement ast.Statement) bool {
		declaration, ok := statement.(*ast.VariableStatement)
		if !ok || slices.ContainsFunc(declaration.List, func(binding *ast.Binding) bool {
			return binding.Initializer != nil || !r.Placeless(binding.Target)
		}) {
			return false
		}
		for _, binding := range declaration.List {
			name := binding.Target.(*ast.Identifier)
			r.temporaries[syntax.NameOf(name)], declared = name, append(declared, name)
		}
		return true
	})
	body = r.statements(list)
	for _, name := range declared {
		if r.temporaries[syntax.NameOf(name)] == name {
			delete(r.temporaries, syntax.NameOf(name))
			unclaimed = append(unclaimed, name)
		}
	}
	return body, unclaimed
}

func (r *recogniser) statements(list []ast.Statement) (recognised []ast.Statement) {
	list = slices.Clone(list)
	done := 0 // how many of list are in recognised
	flush := func(until int) {
		for _, statement := range list[done:until] {
			if _, empty := statement.(*ast.EmptyStatement); !empty {
				recognised = append(recognised, simplifyLoop(r.node(statement).(ast.Statement))...)
			}
		}
	}
	for i := 0; i < len(list); i++ {
		if declaration, from, to := r.classStatement(list, done, i); declaration != nil {
			flush(from)
			recognised = append(recognised, declaration)
			done, i = to, to-1
		}
	}
	flush(len(list))
	return nameDeclarations(splitDeclarations(recognised))
}

// splitDeclarations makes `const a = 1, b = 2` two statements, which are then edited apart.
func splitDeclarations(list []ast.Statement) (split []ast.Statement) {
	for _, statement := range list {
		bindings := syntax.Bindings(statement)
		if len(bindings) < 2 {
			split = append(split, statement)
			continue
		}
		for _, binding := range bindings {
			split = append(split, redeclare(statement, binding))
		}
	}
	return split
}

// redeclare makes a declaration of the same kind as another.
func redeclare(like ast.Statement, binding *ast.Binding) ast.Statement {
	if lexical, ok := like.(*ast.LexicalDeclaration); ok {
		return &ast.LexicalDeclaration{Idx: binding.Idx0(), Token: lexical.Token, List: []*ast.Binding{binding}}
	}
	return &ast.VariableStatement{Var: binding.Idx0(), List: []*ast.Binding{binding}}
}

// nameDeclarations deals with the `__name(f, "f");` after each declared function. One that
// changes nothing goes. The rest go first, since a function has its name before its line has run.
func nameDeclarations(list []ast.Statement) []ast.Statement {
	var first, rest []ast.Statement
	for _, statement := range list {
		named, ok := syntax.ExpressionOf(statement).(*syntax.Named)
		if !ok || syntax.NameOf(named.Function) == "" {
			rest = append(rest, statement)
			continue
		}
		spelling := syntax.NameOf(named.Function)
		switch {
		case spelling == named.Name:
		case nameVariable(rest, spelling, named.Name):
		default:
			first = append(first, statement)
		}
	}
	return append(first, rest...)
}

// nameVariable names a function that was declared in a block, which esbuild makes `let f2 = function () {}`.
func nameVariable(list []ast.Statement, spelling, name string) bool {
	for i, statement := range list {
		if bindings := syntax.Bindings(statement); len(bindings) == 1 && syntax.NameOf(bindings[0].Target) == spelling && syntax.IsFunction(bindings[0].Initializer) {
			function := bindings[0].Initializer
			list[i] = redeclare(statement, &ast.Binding{Target: bindings[0].Target, Initializer: &syntax.Named{Made: syntax.At(function.Idx0()), Function: function, Name: name}})
			return true
		}
	}
	return false
}
