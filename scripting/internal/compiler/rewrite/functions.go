package rewrite

import (
	"fmt"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// HandsOver reports whether a function asks on entry for newer code to run in its place.
// A method of a top-level class need not, since a reload finds it; but a generator's body may start long after its call.
func HandsOver(function *resolve.Function) bool {
	return !function.Constructor && (function.Generator || !function.Tangled && (!function.Declared || function.Method == nil))
}

func (r *rewriter) declaredFunction(declaration *ast.FunctionDeclaration) ast.Expression {
	literal := r.functionOf(declaration.Function).(*ast.FunctionLiteral)
	literal.Name = nil // its own name is the file's variable
	return called(literal, r.file.Variable(declaration.Function.Name).Name)
}

func (r *rewriter) functionOf(node ast.Node) ast.Expression {
	function := resolve.Find[*resolve.Function](r.file, node)
	outer := r.function
	r.function = &activation{waits: r.mode == Live && len(function.Points) > 0, mayLackThis: function.Constructor || function.Arrow && outer.mayLackThis}
	defer func() { r.function = outer }()

	parameters, block := resolve.Parts(node)
	var unpacking []ast.Statement
	unpacks := r.mode == Live && HandsOver(function) && !function.Generator && !resolve.Plain(parameters)
	if !unpacks {
		r.inDefaults[function.Parameters] = true
		parameters = syntax.Map(parameters, r.node).(*ast.ParameterList)
		delete(r.inDefaults, function.Parameters)
	}
	body := slices.Concat(r.declareFrame(function.Parameters), r.declareFrame(function.Body))
	defer delete(r.framed, function.Parameters)
	defer delete(r.framed, function.Body)
	var variables []*ast.Binding // that need a var besides the author's
	if unpacks {
		parameters, unpacking, variables = r.unpack(function, parameters)
	}
	list := block.List
	if function.Constructor {
		list = r.withoutSuperArguments(function.Class, list)
	}
	if r.function.waits {
		var hoisted []ast.Statement
		hoisted, list, variables = r.hoistFunctions(list, variables)
		body = append(body, r.coroutine(function, slices.Concat(unpacking, hoisted, r.statements(list)))...)
	} else {
		body = slices.Concat(body, unpacking, r.statements(list))
	}
	body = r.withHidden(body)
	if at := block.LeftBrace; function.Shadowed != "" {
		advice := fmt.Sprintf("a field initializer and this constructor each have their own %s, which cannot be kept apart in a file that calls eval; rename one", function.Shadowed)
		body = slices.Insert(body, 0, syntax.Do(syntax.Hook("refuse", at, syntax.Text(advice, at))))
	}
	if r.mode == Live {
		body = slices.Insert(body, 0, r.entry(function, parameters))
	}
	return rebuild(node, parameters, syntax.Block(block.LeftBrace, body...), variables)
}

// rebuild copies a function with new parts. Its Source stays, by which package live knows the closures that it makes.
func rebuild(node ast.Node, parameters *ast.ParameterList, body *ast.BlockStatement, variables []*ast.Binding) ast.Expression {
	declarations := func(own []*ast.VariableDeclaration) []*ast.VariableDeclaration {
		if len(variables) == 0 {
			return own
		}
		return append(slices.Clone(own), &ast.VariableDeclaration{Var: body.LeftBrace, List: variables})
	}
	if arrow, ok := node.(*ast.ArrowFunctionLiteral); ok {
		made := *arrow
		made.ParameterList, made.Body, made.DeclarationList = parameters, body, declarations(arrow.DeclarationList)
		return &made
	}
	made := *node.(*ast.FunctionLiteral)
	made.ParameterList, made.Body, made.DeclarationList = parameters, body, declarations(made.DeclarationList)
	return &made
}

// unpack moves defaults and patterns into the body, so that none of the old code has run when a closure hands over:
//
//	({ x }, y = 5) => ...   becomes   (a, b = void 0) => { let { x } = a; let y = b === void 0 ? 5 : b; ... }
//
// The default that is left keeps the function's length as it was.
func (r *rewriter) unpack(function *resolve.Function, written *ast.ParameterList) (plain *ast.ParameterList, unpacking []ast.Statement, variables []*ast.Binding) {
	plain = &ast.ParameterList{Opening: written.Opening, Closing: written.Closing}
	declare := func(target ast.Expression, value ast.Expression) {
		binding := &ast.Binding{Target: r.node(target).(ast.BindingTarget), Initializer: value}
		if function.Redeclares {
			unpacking, variables = append(unpacking, &ast.VariableStatement{Var: target.Idx0(), List: []*ast.Binding{binding}}), append(variables, binding)
		} else {
			unpacking = append(unpacking, syntax.Let(binding.Target, value))
		}
	}
	for i, parameter := range written.List {
		at := parameter.Idx0()
		given := syntax.Identifier(fmt.Sprintf("<argument %d>", i), at)
		if parameter.Initializer == nil {
			plain.List = append(plain.List, &ast.Binding{Target: given})
			declare(parameter.Target, given)
			continue
		}
		plain.List = append(plain.List, &ast.Binding{Target: given, Initializer: syntax.Undefined(at)})
		declare(parameter.Target, syntax.Choice(syntax.Same(given, syntax.Undefined(at)), r.expression(parameter.Initializer), given))
	}
	if written.Rest != nil {
		plain.Rest = syntax.Identifier("<rest>", written.Rest.Idx0())
		declare(written.Rest, plain.Rest)
	}
	return plain, unpacking, variables
}

// hoistFunctions makes a coroutine's own function declarations into vars, since its body is about to go in a block.
func (r *rewriter) hoistFunctions(list []ast.Statement, variables []*ast.Binding) (hoisted, rest []ast.Statement, _ []*ast.Binding) {
	for _, statement := range list {
		declaration, ok := statement.(*ast.FunctionDeclaration)
		if !ok {
			rest = append(rest, statement)
			continue
		}
		name, literal := declaration.Function.Name, r.functionOf(declaration.Function).(*ast.FunctionLiteral)
		literal.Name = nil
		hoisted = append(hoisted, syntax.Do(syntax.Assign(name, called(literal, syntax.NameOf(name)))))
		variables = append(variables, &ast.Binding{Target: name})
	}
	return hoisted, rest, variables
}

// entry gives the first statement of a live function, which costs one test of a variable until a load or an edit:
//
//	if (watch && hooks.enter(id) && hooks.handOver(id, this, [frames], [arguments], complete)) return hooks.callNewer();
func (r *rewriter) entry(function *resolve.Function, parameters *ast.ParameterList) ast.Statement {
	at := function.Node.Idx0()
	enters := syntax.Hook("enter", at, id(function, at))
	if !HandsOver(function) {
		return syntax.If(syntax.Identifier(watchName, at), syntax.Do(enters))
	}
	// Naming `arguments` slows each call down, so the runtime fetches any that were not declared.
	args := &ast.ArrayLiteral{LeftBracket: at, RightBracket: at}
	complete := parameters.Rest != nil
	if context := function.Parameters.Parent; function.Generator || !function.Arrow && usesArguments(context) {
		args.Value, complete = []ast.Expression{&ast.SpreadElement{Expression: syntax.Identifier("arguments", at)}}, true
	} else {
		for _, parameter := range parameters.List {
			args.Value = append(args.Value, parameter.Target)
		}
		if complete {
			args.Value = append(args.Value, &ast.SpreadElement{Expression: parameters.Rest})
		}
	}
	var result ast.Expression = syntax.Hook("callNewer", at)
	handsOver := syntax.Hook("handOver", at, id(function, at), &ast.ThisExpression{Idx: at}, r.frames(Outside(function), function), args, syntax.Boolean(complete, at))
	if function.Generator {
		result = &ast.YieldExpression{Yield: at, Argument: result, Delegate: true}
	}
	return syntax.If(syntax.Identifier(watchName, at), syntax.If(syntax.Binary(enters, token.LOGICAL_AND, handsOver), syntax.Return(result, at)))
}

func usesArguments(context *resolve.Scope) bool {
	return slices.ContainsFunc(context.Variables, func(variable *resolve.Variable) bool { return variable.Spelling == "arguments" })
}

// Outside gives the innermost scope that a closure has before it is called.
func Outside(function *resolve.Function) *resolve.Scope {
	scope := function.Parameters.Parent
	if !function.Arrow {
		scope = scope.Parent // past its context, to its own name if it has one
	}
	return scope
}
