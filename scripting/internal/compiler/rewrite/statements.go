package rewrite

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

func (r *rewriter) statements(nodes []ast.Statement) (list []ast.Statement) {
	for _, node := range nodes {
		list = append(list, r.traced(node, r.statement)...)
	}
	return list
}

// statement gives the statements that stand for one. The last is the one that a label belongs on.
func (r *rewriter) statement(node ast.Statement) []ast.Statement {
	if point := resolve.Find[*resolve.Point](r.file, node); point != nil && r.function.waits {
		return append(r.wait(point), r.withHead(node, r.hide(valueName, node.Idx0()))...)
	}
	return r.withHead(node, nil)
}

// withHead rewrites a statement. If head is not nil, it stands for the value of the statement's resolve.Head.
func (r *rewriter) withHead(node ast.Statement, head ast.Expression) []ast.Statement {
	if syntax.Bindings(node) != nil {
		return r.declaration(node, head)
	}
	if head == nil {
		head = r.expression(resolve.Head(node))
	}
	var rewritten ast.Statement
	switch n := node.(type) {
	case *ast.ExpressionStatement:
		rewritten = syntax.Do(head)
	case *ast.ReturnStatement:
		rewritten = syntax.Return(r.returned(n, head), n.Return)
	case *ast.ThrowStatement:
		rewritten = &ast.ThrowStatement{Throw: n.Throw, Argument: syntax.Hook("throwing", n.Throw, head)}
	case *ast.IfStatement:
		choice := &ast.IfStatement{If: n.If, Test: head, Consequent: r.block(n.Consequent)}
		if n.Alternate != nil {
			choice.Alternate = r.block(n.Alternate)
		}
		rewritten = choice
	case *ast.BlockStatement:
		rewritten = r.block(n)
	case *ast.ForStatement:
		rewritten = &ast.ForStatement{For: n.For, Initializer: r.initializer(n.Initializer), Test: r.test(n), Update: r.update(n), Body: r.loopBody(n)}
	case *ast.WhileStatement:
		if test := r.test(n); test != nil {
			rewritten = &ast.WhileStatement{While: n.While, Test: test, Body: r.loopBody(n)}
		} else {
			rewritten = &ast.ForStatement{For: n.While, Body: r.loopBody(n)}
		}
	case *ast.DoWhileStatement:
		rewritten = &ast.DoWhileStatement{Do: n.Do, Test: r.test(n), Body: r.loopBody(n), RightParenthesis: n.RightParenthesis}
	case *ast.ForOfStatement:
		rewritten = &ast.ForOfStatement{For: n.For, Into: r.into(n.Into), Source: r.iterated(n, head), Body: r.loopBody(n)}
	case *ast.ForInStatement:
		if source := r.iterated(n, head); source != head {
			rewritten = &ast.ForOfStatement{For: n.For, Into: r.into(n.Into), Source: source, Body: r.loopBody(n)}
		} else {
			rewritten = &ast.ForInStatement{For: n.For, Into: r.into(n.Into), Source: head, Body: r.loopBody(n)}
		}
	case *ast.SwitchStatement:
		choice := *n
		choice.Discriminant, choice.Body = head, nil
		for _, clause := range n.Body {
			choice.Body = append(choice.Body, &ast.CaseStatement{Case: clause.Case, Test: r.expression(clause.Test), Consequent: r.statements(clause.Consequent)})
		}
		rewritten = &choice
	case *ast.TryStatement:
		rewritten = r.try(n, r.block(n.Body), n.Catch)
	case *ast.LabelledStatement:
		return labelled(n, r.statement(n.Statement))
	case *ast.FunctionDeclaration:
		if r.placed(r.file.Variable(n.Function.Name)) {
			return nil // whoever lends the scope makes it
		}
		rewritten = &ast.FunctionDeclaration{Function: r.functionOf(n.Function).(*ast.FunctionLiteral)}
	case *ast.BranchStatement, *ast.EmptyStatement, *ast.DebuggerStatement:
		rewritten = node
	default:
		panic(syntax.Misfit{Old: node})
	}
	return []ast.Statement{rewritten}
}

func labelled(label *ast.LabelledStatement, list []ast.Statement) []ast.Statement {
	if last := len(list) - 1; last >= 0 {
		list[last] = &ast.LabelledStatement{Label: label.Label, Colon: label.Colon, Statement: list[last]}
	}
	return list
}

func (r *rewriter) scopeOf(node ast.Node) *resolve.Scope {
	return resolve.Find[*resolve.Scope](r.file, node)
}

func (r *rewriter) block(node ast.Statement) *ast.BlockStatement {
	block := node.(*ast.BlockStatement)
	scope := r.scopeOf(block)
	list := r.declareFrame(scope)
	defer delete(r.framed, scope)
	return syntax.Block(block.LeftBrace, append(list, r.statements(block.List)...)...)
}

// try rewrites a try statement whose body has been rewritten. catch is its own, or nil.
func (r *rewriter) try(node *ast.TryStatement, body *ast.BlockStatement, catch *ast.CatchStatement) ast.Statement {
	try := &ast.TryStatement{Try: node.Try, Body: body}
	if catch != nil {
		try.Catch = &ast.CatchStatement{Catch: catch.Catch, Body: r.block(catch.Body)}
		if catch.Parameter != nil {
			try.Catch.Parameter = r.node(catch.Parameter).(ast.BindingTarget)
		}
	}
	if node.Finally != nil {
		try.Finally = r.unlessLeaving(r.block(node.Finally))
	}
	if try.Catch == nil && try.Finally == nil {
		return body
	}
	return try
}

// placesTarget reports whether a declaration must be written as an assignment, as it is if its variables are placed.
// So is the var in `catch (e) { var e = 1; }`, which declares one variable and assigns to another.
func (r *rewriter) placesTarget(target ast.Node) (placed bool) {
	syntax.Targets(target, func(name *ast.Identifier) {
		variable := r.file.Variable(name)
		placed = placed || r.placed(variable) || variable.Scope.Kind == resolve.CatchScope
	})
	return placed
}

// assignments gives declarators of placed variables as one expression, or nil if they do nothing.
func (r *rewriter) assignments(bindings []*ast.Binding, lexical bool, head ast.Expression) ast.Expression {
	var list []ast.Expression
	for _, binding := range bindings {
		value := head
		if value == nil {
			value = r.expression(binding.Initializer)
		}
		if value == nil && lexical {
			value = syntax.Undefined(binding.Idx0())
		}
		target := r.declaredTarget(binding.Target).(ast.Expression)
		if value != nil {
			list = append(list, syntax.Assign(target, value))
		}
	}
	if len(list) == 0 {
		return nil
	}
	return syntax.Sequence(list...)
}

func (r *rewriter) bindings(nodes []*ast.Binding) (list []*ast.Binding) {
	for _, node := range nodes {
		list = append(list, r.node(node).(*ast.Binding))
	}
	return list
}

// keyword makes a const a let where a reload may have to give it an edited value. esbuild
// has already refused any assignment to it, but not one that eval is going to make.
func (r *rewriter) keyword(keyword token.Token) token.Token {
	if r.mode == Live && !r.file.Evals {
		return token.LET
	}
	return keyword
}

func (r *rewriter) declaration(node ast.Statement, head ast.Expression) []ast.Statement {
	bindings := syntax.Bindings(node)
	lexical, isLexical := node.(*ast.LexicalDeclaration)
	if r.placesTarget(bindings[0].Target) {
		if assignments := r.assignments(bindings, isLexical, head); assignments != nil {
			return []ast.Statement{syntax.Do(assignments)}
		}
		return nil
	}
	if head != nil {
		bindings = []*ast.Binding{{Target: r.node(bindings[0].Target).(ast.BindingTarget), Initializer: head}}
	} else {
		bindings = r.bindings(bindings)
	}
	if isLexical {
		return []ast.Statement{&ast.LexicalDeclaration{Idx: lexical.Idx, Token: r.keyword(lexical.Token), List: bindings}}
	}
	return []ast.Statement{&ast.VariableStatement{Var: node.Idx0(), List: bindings}}
}

func (r *rewriter) initializer(node ast.ForLoopInitializer) ast.ForLoopInitializer {
	switch n := node.(type) {
	case nil:
		return nil
	case *ast.ForLoopInitializerLexicalDecl:
		lexical := n.LexicalDeclaration
		lexical.Token, lexical.List = r.keyword(lexical.Token), r.bindings(lexical.List)
		return &ast.ForLoopInitializerLexicalDecl{LexicalDeclaration: lexical}
	case *ast.ForLoopInitializerVarDeclList:
		if !r.placesTarget(n.List[0].Target) {
			break
		}
		if assignments := r.assignments(n.List, false, nil); assignments != nil {
			return &ast.ForLoopInitializerExpression{Expression: assignments}
		}
		return nil
	}
	return r.node(node).(ast.ForLoopInitializer)
}

func (r *rewriter) into(node ast.ForInto) ast.ForInto {
	switch n := node.(type) {
	case *ast.ForIntoVar:
		if r.placesTarget(n.Binding.Target) {
			return &ast.ForIntoExpression{Expression: r.declaredTarget(n.Binding.Target).(ast.Expression)}
		}
	case *ast.ForDeclaration:
		return &ast.ForDeclaration{Idx: n.Idx, IsConst: n.IsConst && r.keyword(token.CONST) == token.CONST, Target: r.node(n.Target).(ast.BindingTarget)}
	}
	return r.node(node).(ast.ForInto)
}
