package rewrite

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

func (r *rewriter) expression(node ast.Expression) ast.Expression {
	if node == nil {
		return nil
	}
	return r.node(node).(ast.Expression)
}

func (r *rewriter) expressions(nodes []ast.Expression) (list []ast.Expression) {
	for _, node := range nodes {
		list = append(list, r.expression(node))
	}
	return list
}

// node rewrites anything but a statement.
func (r *rewriter) node(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.Identifier, *ast.MetaProperty:
		if variable := r.file.Variable(n); variable != nil {
			return r.variable(variable, n.Idx0())
		}
	case *syntax.Helper:
		return withoutHelpers(n)
	case *ast.CallExpression:
		return r.call(n)
	case *ast.AwaitExpression:
		return r.await(r.expression(n.Argument), n.Await)
	case *ast.TemplateLiteral:
		template := *n
		template.Tag, template.Expressions = r.callee(n.Tag), r.expressions(n.Expressions)
		return &template
	case *ast.Binding:
		target := r.node(n.Target).(ast.BindingTarget)
		return &ast.Binding{Target: target, Initializer: r.value(n.Initializer, syntax.NameOf(target))}
	case *ast.PropertyKeyed:
		if key, literal := syntax.KeyOf(n.Key); literal && key != "__proto__" {
			return &ast.PropertyKeyed{Key: n.Key, Kind: n.Kind, Value: r.value(n.Value, key), Computed: n.Computed}
		}
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		return r.functionOf(n)
	case *syntax.Named:
		return r.value(n, "")
	case *syntax.Deferred:
		return syntax.Arrow(n.From, nil, syntax.Return(r.expression(n.Value), n.From))
	case *syntax.Class:
		return r.innerClass(resolve.Find[*resolve.Class](r.file, n))
	case *syntax.Statics:
		return r.statics(n.Steps)
	case *syntax.Field:
		return r.field(n)
	case *syntax.Private:
		return syntax.Index(r.checked(n.Object, n.Slot), r.expression(n.Slot), n.Slot.Idx)
	case *syntax.Marked:
		return r.checked(n.Object, n.Slot)
	}
	return syntax.Map(node, r.node)
}

// spelling gives the name of a variable that stays one of JavaScript's own.
func spelling(variable *resolve.Variable) string {
	if variable.Kind == resolve.Slot || variable.Spelling[0] == '<' {
		return numbered("variable", variable)
	}
	return variable.Spelling
}

// placed reports whether a variable lives on an object: the file's scope, or a frame.
func (r *rewriter) placed(variable *resolve.Variable) bool {
	return variable.Key != "" || r.borrowed[variable.Scope]
}

func (r *rewriter) variable(variable *resolve.Variable, at file.Idx) ast.Expression {
	switch {
	case variable.Key != "":
		return syntax.Dot(syntax.Identifier(scopeName, at), variable.Key, at)
	case r.borrowed[variable.Scope]:
		r.needs[variable] = true
		return syntax.Index(frameOf(variable.Scope, at), syntax.Number(UseIndex(variable), at), at)
	case variable.Kind == resolve.Context && variable.Spelling != "arguments":
		return &ast.MetaProperty{Meta: syntax.Identifier("new", at), Property: syntax.Identifier("target", at), Idx: at}
	}
	return syntax.Identifier(spelling(variable), at)
}

// declaredTarget rewrites what a declaration binds, where the variables are placed, as the left of an assignment.
func (r *rewriter) declaredTarget(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.Identifier:
		variable := r.file.Variable(n)
		if !r.placed(variable) || variable.Scope.Kind == resolve.CatchScope {
			return r.variable(variable, n.Idx)
		}
		if variable.Key != "" {
			return syntax.Dot(syntax.Identifier(initName, n.Idx), variable.Key, n.Idx)
		}
		r.declares[variable] = true
		return syntax.Index(frameOf(variable.Scope, n.Idx), syntax.Number(UseIndex(variable)+1, n.Idx), n.Idx)
	case *ast.AssignExpression:
		return syntax.Assign(r.declaredTarget(n.Left).(ast.Expression), r.expression(n.Right))
	case *ast.PropertyKeyed:
		return &ast.PropertyKeyed{Key: r.expression(n.Key), Kind: n.Kind, Value: r.declaredTarget(n.Value).(ast.Expression), Computed: n.Computed}
	}
	return syntax.Map(node, r.declaredTarget)
}

// value rewrites an expression that stands where the language would call a function `given`.
func (r *rewriter) value(node ast.Expression, given string) ast.Expression {
	named, ok := node.(*syntax.Named)
	if !ok {
		return r.expression(node)
	}
	function := r.expression(named.Function)
	literal, isLiteral := function.(*ast.FunctionLiteral)
	switch {
	case isLiteral && syntax.NameOf(literal.Name) == named.Name:
		return function
	case isLiteral && literal.Name != nil || !syntax.IsFunction(function):
		return syntax.Hook("name", named.From, function, syntax.Text(named.Name, named.From))
	case given == named.Name:
		return function
	}
	return called(function, named.Name)
}

// called names a function or a class as the language does, which stack traces see too: `({ name: value }).name`.
func called(value ast.Expression, name string) ast.Expression {
	at := value.Idx0()
	property := &ast.PropertyKeyed{Key: syntax.Text(name, at), Kind: ast.PropertyKindValue, Value: value, Computed: name == "__proto__"}
	return syntax.Dot(&ast.ObjectLiteral{LeftBrace: at, RightBrace: at, Value: []ast.Property{property}}, name, at)
}

// callee keeps the object that a variable was placed on from becoming `this`.
func (r *rewriter) callee(node ast.Expression) ast.Expression {
	if optional, ok := node.(*ast.Optional); ok {
		return &ast.Optional{Expression: r.callee(optional.Expression)}
	}
	variable, name := r.file.Variable(node), syntax.NameOf(node)
	mayBeConsoles := r.mode.isLine() && variable == nil && name != "" && name != "eval"
	if mayBeConsoles || variable != nil && r.placed(variable) {
		return syntax.Sequence(syntax.Number(0, node.Idx0()), r.expression(node))
	}
	return r.expression(node)
}

func (r *rewriter) call(node *ast.CallExpression) ast.Expression {
	call := *node
	call.Callee, call.ArgumentList = r.callee(node.Callee), r.expressions(node.ArgumentList)
	if r.mode != Live {
		return &call
	}
	at := node.LeftParenthesis
	if symbol := resolve.Find[*resolve.Symbol](r.file, node); symbol != nil {
		// A new symbol for each run would orphan all that play has filed under the old one.
		return syntax.Hook("symbol", at, id(symbol, at), &call)
	}
	if site := resolve.Find[*resolve.Call](r.file, node); site != nil && !inOptionalChain(node.Callee) {
		return syntax.Hook("scheduled", at, id(site, at), &call)
	}
	return &call
}

// inOptionalChain reports whether `?.` may skip an expression, which must then stay part of its chain.
func inOptionalChain(node ast.Expression) bool {
	switch n := node.(type) {
	case *ast.Optional:
		return true
	case *ast.DotExpression:
		return inOptionalChain(n.Left)
	case *ast.BracketExpression:
		return inOptionalChain(n.Left)
	case *ast.CallExpression:
		return inOptionalChain(n.Callee)
	}
	return false
}
