package rewrite

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file instruments live code for a debugger. Each statement becomes
//
//	reached(id) && [listing];
//	try { statement } catch (error) { threw(error) && [listing]; }
//
// reached gives false and threw throws again, so a listing never runs. It is there to be read, by gojaprivate.Listing:
//
//	[Marker, hooks, id, ListedThis, this, ListedRun, run, 12, hp, 9, frame]
//
// A number names an entry of the file's tables: a variable, or a scope whose frame follows.

// The constants in a listing.
const (
	Marker     = "\x00listing"
	ListedThis = -1
	ListedRun  = -2
)

const (
	reachedName = "<reached>"
	neverName   = "<never>"
	headName    = "<head>"
)

// tracingPreamble declares reached in a variable, since looking a hook up would double its cost.
func (r *rewriter) tracingPreamble() []ast.Statement {
	if r.sites == nil {
		return nil
	}
	return []ast.Statement{syntax.Let(syntax.Identifier(reachedName, 1), syntax.Hook("trace", 1)), syntax.Let(syntax.Identifier(neverName, 1), nil)}
}

// listed gives `before && [listing]`.
func (r *rewriter) listed(site *Site, before ast.Expression) ast.Expression {
	at := site.Node.Idx0()
	items := []ast.Expression{syntax.Text(Marker, at), syntax.Identifier(syntax.Hooks, at), syntax.Number(site.ID, at)}
	add := func(id int, value ast.Expression) { items = append(items, syntax.Number(id, at), value) }
	if site.Function.Home() != nil {
		add(ListedThis, &ast.ThisExpression{Idx: at})
	}
	if r.function.waits {
		add(ListedRun, syntax.Identifier(runName, at))
	}
	shadowed := map[string]bool{}
	for _, scope := range slices.Backward(Chain(site.Scope)) {
		if r.borrowed[scope] {
			add(scope.ID, frameOf(scope, at))
			continue
		}
		for _, variable := range scope.Variables {
			// newFrame says why a default must not mention every parameter.
			if Authors(r.file, variable) && !shadowed[variable.Spelling] && (!r.inDefaults[scope] || slices.Contains(site.Function.Free, variable)) {
				add(variable.ID, syntax.Identifier(variable.Spelling, at))
			}
			shadowed[variable.Spelling] = true
		}
	}
	return syntax.Binary(before, token.LOGICAL_AND, &ast.ArrayLiteral{LeftBracket: at, RightBracket: at, Value: items})
}

func (r *rewriter) reached(site *Site) ast.Expression {
	at := site.Node.Idx0()
	if site.Passed {
		return r.passed(site)
	}
	call := syntax.Call(syntax.Identifier(reachedName, at), at, syntax.Number(site.ID, at))
	if r.function.waits {
		call.ArgumentList = append(call.ArgumentList, syntax.Identifier(runName, at))
	}
	return r.listed(site, call)
}

// passed does not tell the debugger, but says which variables the code after it has.
func (r *rewriter) passed(site *Site) ast.Expression {
	return r.listed(site, syntax.Identifier(neverName, site.Node.Idx0()))
}

// watched catches an error while the variables round it are still there. A declaration at the end stays outside the block.
func (r *rewriter) watched(site *Site, list []ast.Statement) []ast.Statement {
	var declaration []ast.Statement
	if last := len(list) - 1; last >= 0 {
		if _, declares := list[last].(*ast.LexicalDeclaration); declares {
			list, declaration = list[:last], list[last:]
		}
	}
	if len(list) == 0 {
		return declaration
	}
	at := site.Node.Idx0()
	caught := syntax.Identifier("<error>", at)
	catch := &ast.CatchStatement{Catch: at, Parameter: caught, Body: syntax.Block(at, syntax.Do(r.listed(site, syntax.Hook("threw", at, caught))))}
	return append([]ast.Statement{&ast.TryStatement{Try: at, Body: syntax.Block(at, list...), Catch: catch}}, declaration...)
}

func (r *rewriter) siteOf(node ast.Node) *Site {
	if r.sites == nil {
		return nil
	}
	if label, ok := node.(*ast.LabelledStatement); ok {
		return r.siteOf(label.Statement)
	}
	return r.sites.starts[node]
}

// traced gives what rewrite does, which is to rewrite a statement, with its instrumentation if there is to be any.
func (r *rewriter) traced(node ast.Statement, rewrite func(ast.Statement) []ast.Statement) []ast.Statement {
	return append(r.tracedAlone(node, rewrite), r.ended(node)...)
}

// ended gives the exit that follows a statement, if it is the last of its function.
func (r *rewriter) ended(node ast.Statement) []ast.Statement {
	if r.sites == nil || r.sites.ends[node] == nil {
		return nil
	}
	return []ast.Statement{syntax.Do(r.reached(r.sites.ends[node]))}
}

// returned gives `head = value, reached(id), head`, if a return statement has an exit.
func (r *rewriter) returned(statement *ast.ReturnStatement, value ast.Expression) ast.Expression {
	if r.sites == nil || r.sites.returns[statement] == nil {
		return value
	}
	head := r.hide(headName, statement.Return)
	return syntax.Sequence(syntax.Assign(head, value), r.reached(r.sites.returns[statement]), head)
}

func (r *rewriter) tracedAlone(node ast.Statement, rewrite func(ast.Statement) []ast.Statement) []ast.Statement {
	site := r.siteOf(node)
	if site == nil {
		return rewrite(node)
	}
	reached := []ast.Statement{syntax.Do(r.reached(site))}
	switch node.(type) {
	case *ast.BranchStatement:
		return append(reached, node)
	case *ast.DebuggerStatement:
		return reached
	case *ast.LexicalDeclaration:
		if list := r.headFirst(node); list != nil {
			return append(reached, r.watched(site, list)...)
		}
	}
	return append(reached, r.watched(site, rewrite(node))...)
}

// headFirst gives `head = value; let name = head`, or nil if a declaration needs no such thing to be watched.
func (r *rewriter) headFirst(declaration ast.Statement) []ast.Statement {
	binding, waits := syntax.Bindings(declaration)[0], resolve.Find[*resolve.Point](r.file, declaration) != nil
	if binding.Initializer == nil || waits || syntax.IsFunction(syntax.Unnamed(binding.Initializer)) || r.placesTarget(binding.Target) {
		return nil
	}
	at := declaration.Idx0()
	head := r.hide(headName, at)
	list := []ast.Statement{syntax.Do(syntax.Assign(head, r.expression(binding.Initializer)))}
	if syntax.NameOf(binding.Target) == "" { // unpacking nothing is the usual mistake, and it throws before it does anything else
		absent := &ast.BinaryExpression{Operator: token.EQUAL, Left: head, Right: &ast.NullLiteral{Idx: at}, Comparison: true}
		list = append(list, syntax.If(absent, r.declaration(declaration, head)...))
	}
	return append(list, r.declaration(declaration, head)...)
}

// test rewrites a loop's test. Instrumented, all but a do-while have it in their body, where an error leaves the loop's variables alive.
func (r *rewriter) test(loop ast.Node) ast.Expression {
	if r.sites == nil {
		return r.expression(loopTest(loop))
	}
	if n, testsLast := loop.(*ast.DoWhileStatement); testsLast {
		return syntax.Sequence(r.reached(r.sites.turns[loop]), r.expression(n.Test))
	}
	return nil
}

func (r *rewriter) update(loop *ast.ForStatement) ast.Expression {
	if r.sites == nil || loop.Update == nil {
		return r.expression(loop.Update)
	}
	return syntax.Sequence(r.passed(r.sites.turns[loop]), r.expression(loop.Update))
}

// withTurn puts the site of a turn before a loop's body, with the test that [rewriter.test] left out.
func (r *rewriter) withTurn(loop ast.Node, body *ast.BlockStatement) *ast.BlockStatement {
	if _, testsLast := loop.(*ast.DoWhileStatement); r.sites == nil || testsLast {
		return body
	}
	site := r.sites.turns[loop]
	list := []ast.Statement{syntax.Do(r.reached(site))}
	if test := loopTest(loop); test != nil {
		leave := syntax.If(syntax.Not(r.expression(test)), &ast.BranchStatement{Idx: test.Idx0(), Token: token.BREAK})
		list = append(list, r.watched(site, []ast.Statement{leave})...)
	}
	return syntax.Block(body.LeftBrace, append(list, body)...)
}

// statics rewrites the static fields and blocks of a top-level class.
func (r *rewriter) statics(steps []ast.Expression) ast.Expression {
	var list []ast.Expression
	for _, step := range steps {
		if site := r.siteOf(step); site != nil {
			list = append(list, r.reached(site))
		}
		list = append(list, r.expression(step))
	}
	return syntax.Sequence(list...)
}

// called makes the record of a coroutine at once, so that a debugger can tell its statements from another call's.
func (r *rewriter) called(at file.Idx) []ast.Statement {
	if r.sites == nil {
		return nil
	}
	return []ast.Statement{syntax.Do(syntax.Assign(syntax.Identifier(runName, at), syntax.Hook("called", at)))}
}

// Replacement rewrites a file that is running already, with instrumentation if there are sites and otherwise without.
// Its function runs none of the author's code. It gives an array of what File's would, and then a
// copy of each function that the file declares and of each of its classes, whose code the real ones are to take.
func Replacement(resolved *resolve.File, sites *Sites) *ast.Program {
	r := newRewriter(resolved, Live, sites)
	_, body := r.statementsOfFile()
	items := []ast.Expression{body}
	for _, statement := range resolved.Statements {
		if declaration, ok := statement.Node.(*ast.FunctionDeclaration); ok {
			items = append(items, r.declaredFunction(declaration))
		} else if statement.Defines {
			items = append(items, called(r.bareClass(statement.Class), statement.Class.Name))
		}
	}
	return r.program([]ast.Statement{syntax.Return(&ast.ArrayLiteral{LeftBracket: 1, RightBracket: 1, Value: items}, 1)})
}

// bareClass gives a class without its base and its computed keys, since working those out may have effects.
func (r *rewriter) bareClass(class *resolve.Class) *ast.ClassLiteral {
	literal := r.literal(class)
	if literal.SuperClass != nil {
		literal.SuperClass = &ast.NullLiteral{Idx: class.Syntax.From}
	}
	elements := literal.Body
	literal.Body = nil
	for _, element := range elements {
		method, isMethod := element.(*ast.MethodDefinition)
		if !isMethod {
			continue
		}
		if method.Computed {
			keyed := *method
			keyed.Key = syntax.Text(numbered("method", &resolve.Row{ID: len(literal.Body)}), method.Idx)
			method = &keyed
		}
		literal.Body = append(literal.Body, method)
	}
	return literal
}
