package unit

import (
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
)

func (r *rewriter) expression(node ast.Expression) ast.Expression {
	return r.visit(node).(ast.Expression)
}

// visit rewrites a node and all that is under it.
func (r *rewriter) visit(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.Identifier:
		return r.variable(n)
	case *ast.PropertyShort:
		return r.shorthand(n)
	case *ast.DotExpression:
		if replaced := r.member(n); replaced != nil {
			return replaced
		}
	case *ast.CallExpression:
		return r.call(n)
	case *ast.AssignExpression:
		if key, isSlot := r.privates[nameOf(n.Left)]; isSlot {
			return assign(n.Left, text(key, n.Left.Idx0()))
		}
	case *ast.FunctionLiteral:
		r.function(n, nameOf(n.Name), n.Source)
		return n
	case *ast.ArrowFunctionLiteral:
		r.function(n, "", n.Source)
		return n
	case *ast.MethodDefinition:
		if n.Key = r.expression(n.Key); !n.Computed {
			r.function(n.Body, strings.Trim(r.source(n.Key), `"`), n.Body.Source)
		} else {
			r.function(n.Body, "", n.Body.Source)
		}
		return n
	case *ast.ClassLiteral:
		return r.class(n)
	case *ast.AwaitExpression:
		n.Argument = callHook("awaiting", n.Await, r.expression(n.Argument), text(r.within.Site, n.Await))
		return n
	case *ast.ThrowStatement:
		n.Argument = callHook("throwing", n.Throw, r.expression(n.Argument))
		return n
	case *ast.MetaProperty: // new.target, which would be one run's own copy of the class
		return callHook("lasting", n.Idx, n)
	case *ast.BlockStatement, *ast.ExpressionBody, *ast.ForInStatement, *ast.ForOfStatement, *ast.SwitchStatement,
		*ast.ForStatement, *ast.WhileStatement, *ast.DoWhileStatement:
		r.depth++
		replaceChildren(node, r.visit)
		r.depth--
		markLoop(node)
		return node
	}
	replaceChildren(node, r.visit)
	return node
}

// markLoop gives an empty loop a position, which goja otherwise notes only where something can throw.
func markLoop(loop ast.Node) {
	var body ast.Statement
	switch n := loop.(type) {
	case *ast.ForStatement:
		body = n.Body
	case *ast.WhileStatement:
		body = n.Body
	case *ast.DoWhileStatement:
		body = n.Body
	}
	if block, ok := body.(*ast.BlockStatement); ok && len(block.List) == 0 {
		block.List = []ast.Statement{statement(dot(identifier(hooksName, loop.Idx0()), "", loop.Idx0()))}
	}
}

func (r *rewriter) variable(name *ast.Identifier) ast.Expression {
	if key, found := r.keys[nameOf(name)]; found {
		return dot(identifier(scopeName, name.Idx), key, name.Idx)
	}
	if index, found := r.imports[nameOf(name)]; found && r.within == nil {
		r.compiled.Requires[index].Eager = true
	}
	return name
}

func (r *rewriter) shorthand(n *ast.PropertyShort) ast.Node {
	if n.Initializer != nil {
		n.Initializer = r.expression(n.Initializer)
	}
	value := r.variable(&n.Name)
	if value == ast.Expression(&n.Name) {
		return n
	}
	if n.Initializer != nil {
		value = assign(value, n.Initializer)
	}
	return &ast.PropertyKeyed{Key: text(nameOf(&n.Name), n.Name.Idx), Kind: ast.PropertyKindValue, Value: value}
}

// member notes the use of an import, and unwraps a #private that is assigned to in place.
func (r *rewriter) member(n *ast.DotExpression) ast.Expression {
	if args := callTo(n.Left, "__privateWrapper"); len(args) == 2 {
		return r.privateMember(args)
	}
	imported, use := n, Use{}
	if inner, ok := n.Left.(*ast.DotExpression); ok {
		imported, use.Member = inner, nameOf(&n.Identifier)
	}
	// A namespace import may be asked for what it lacks.
	if index, found := r.imports[nameOf(imported.Left)]; found && strings.HasPrefix(nameOf(imported.Left), "import_") {
		use.Name, use.Place = nameOf(&imported.Identifier), r.place(n.Identifier.Idx)
		required := &r.compiled.Requires[index]
		required.Uses, required.Eager = append(required.Uses, use), required.Eager || r.within == nil
		return n
	}
	return nil
}

func (r *rewriter) call(n *ast.CallExpression) ast.Node {
	args, callee := n.ArgumentList, nameOf(n.Callee)
	switch {
	case r.isAPI(n.Callee, "field") && len(args) == 1:
		r.deferType(args[0])
	case callee == "require" && requireIn(n) != nil:
		r.require(requireIn(n))
	case callee == "Symbol" && r.depth == 0 && r.within == nil && !r.console:
		// A new symbol for each run would orphan all that play has filed under the old one.
		replaceChildren(n, r.visit)
		name := r.declaring + " " + r.source(n)
		r.symbols[name]++
		return callHook("symbol", n.LeftParenthesis, n, text(name+strconv.Itoa(r.symbols[name]), n.LeftParenthesis))
	case callee == "__name" && r.within != nil && isFunction(args[0]):
		return r.visit(args[0]) // the language names it, and this would cost a call each time
	case callee == "__runInitializers" && len(args) >= 3:
		return r.initializers(n)
	case callee == "__publicField" || callee == "__privateAdd":
		r.noteFormerly(args)
		defer func(was bool) { r.inField = was }(r.inField)
		r.inField = r.depth == 1 && r.within != nil && r.within.Name == "constructor"
		if len(args) == 3 && callTo(args[2], "__name") != nil {
			replaceChildren(args[2], r.visit) // a field's function gets no name from the language
			args[0], args[1] = r.expression(args[0]), r.expression(args[1])
			return n
		}
	case callee == "__privateGet" && len(args) == 2:
		return r.privateMember(args)
	case callee == "__privateSet" && len(args) == 3:
		return assign(r.privateMember(args), r.expression(args[2]))
	case callee == "__privateMethod":
		return &ast.SequenceExpression{Sequence: []ast.Expression{r.expression(args[0]), r.expression(args[2])}}
	}
	replaceChildren(n, r.visit)
	if _, moved := r.keys[callee]; moved { // the scope must not become `this`
		n.Callee = &ast.SequenceExpression{Sequence: []ast.Expression{n.Callee}}
	}
	return n
}

func isFunction(node ast.Node) bool {
	switch node.(type) {
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		return true
	}
	return false
}

// initializers skips the helper for a field whose decorators added no initializer, as @field adds none.
func (r *rewriter) initializers(n *ast.CallExpression) ast.Expression {
	replaceChildren(n, r.visit)
	const firstField = 8
	number, _ := n.ArgumentList[1].(*ast.NumberLiteral)
	flags, _ := number.Value.(int64)
	if flags < firstField {
		return n
	}
	at := n.LeftParenthesis
	list := &ast.BracketExpression{Left: n.ArgumentList[0], Member: &ast.NumberLiteral{Idx: at, Value: flags >> 1}, LeftBracket: at, RightBracket: at}
	if len(n.ArgumentList) == 3 {
		return &ast.ConditionalExpression{Test: dot(list, "length", at), Consequent: n, Alternate: void(at)}
	}
	return &ast.ConditionalExpression{Test: dot(list, "length", at), Consequent: n, Alternate: n.ArgumentList[3]}
}

func void(at file.Idx) ast.Expression {
	return &ast.UnaryExpression{Operator: token.VOID, Idx: at, Operand: &ast.NumberLiteral{Idx: at, Value: int64(0)}}
}

func (r *rewriter) function(node ast.Node, name, source string) {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(source)) // a hash cannot fail
	outer := r.within
	if name == "" && outer != nil {
		name = "a closure in " + strings.TrimPrefix(outer.Name, "a closure in ")
	} else if name == "" {
		name = r.declaring
	}
	r.within = &Function{Name: name, Site: strconv.FormatUint(sum.Sum64(), 36), Place: r.place(node.Idx0()), Stateless: r.depth == 0 || r.inField}
	if first := r.compiled.Functions[source]; first == nil {
		r.compiled.Functions[source] = r.within
	} else if !r.within.Stateless {
		first.Stateless = false
	}
	inField := r.inField
	r.inField = false
	replaceChildren(node, r.visit)
	r.within, r.inField = outer, inField
}
