package rewrite

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// A frame is one scope of old code, lent to newer code. The old code makes it
// only when it hands over, from an accessor that reads and writes its variables:
//
//	frame ??= hooks.frame(id, (index, value) => { switch (index) { case 8: return hits; case 9: return hits = value; } })
//
// The newer code then says frame[8] for `hits`, with its own index for it.

// UseIndex gives the index that reads a variable through an accessor, and that reads or writes it in a frame.
// The next index writes it through an accessor, and declares it in a frame.
func UseIndex(variable *resolve.Variable) int { return 2 * variable.ID }

func frameOf(scope *resolve.Scope, at file.Idx) *ast.Identifier {
	return syntax.Identifier(numbered("frame", scope), at)
}

// Chain lists the local scopes that code in a scope can see, outermost first.
func Chain(scope *resolve.Scope) (chain []*resolve.Scope) {
	for ; scope != nil; scope = scope.Parent {
		if scope.Local() && (len(scope.Variables) > 0 || scope.Kind == resolve.BlockScope) {
			chain = append(chain, scope)
		}
	}
	slices.Reverse(chain)
	return chain
}

// declareFrame gives a scope a variable for its frame, so that all its closures lend the same
// one, and share any variable that an edit adds. The caller deletes it from framed as the scope ends.
func (r *rewriter) declareFrame(scope *resolve.Scope) []ast.Statement {
	if r.mode != Live || !scope.Shared || len(scope.Variables) == 0 && scope.Kind != resolve.BlockScope {
		return nil
	}
	r.framed[scope] = true
	return []ast.Statement{syntax.Let(frameOf(scope, scope.Node.Idx0()), nil)}
}

// frames gives an array of the frames of a scope and those round it, for code in function.
func (r *rewriter) frames(innermost *resolve.Scope, function *resolve.Function) ast.Expression {
	at := function.Node.Idx0()
	list := &ast.ArrayLiteral{LeftBracket: at, RightBracket: at}
	hidden := map[string]bool{} // only where there is an eval does esbuild let one variable shadow another
	for _, scope := range slices.Backward(Chain(innermost)) {
		var frame ast.Expression
		switch {
		case r.borrowed[scope]:
			frame = frameOf(scope, at)
		case scope.Kind == resolve.ContextScope && scope.Function != function.Home():
			continue
		case r.framed[scope]:
			frame = &ast.AssignExpression{Operator: token.COALESCE, Left: frameOf(scope, at), Right: r.newFrame(scope, function, hidden)}
		default:
			frame = r.newFrame(scope, function, hidden)
		}
		list.Value = append(list.Value, frame)
	}
	slices.Reverse(list.Value)
	return list
}

func (r *rewriter) newFrame(scope *resolve.Scope, function *resolve.Function, hidden map[string]bool) ast.Expression {
	at := function.Node.Idx0()
	if len(scope.Variables) == 0 {
		return syntax.Hook("frame", at, id(scope, at))
	}
	const indexName, givenName = "<index>", "<given>"
	choice := &ast.SwitchStatement{Switch: at, RightBrace: at, Discriminant: syntax.Identifier(indexName, at), Default: -1}
	add := func(index int, value ast.Expression) {
		choice.Body = append(choice.Body, &ast.CaseStatement{Case: at, Test: syntax.Number(index, at), Consequent: []ast.Statement{syntax.Return(value, at)}})
	}
	for _, variable := range scope.Variables {
		if hidden[spelling(variable)] {
			continue
		}
		hidden[spelling(variable)] = true
		// goja drops the argument for a parameter that a default mentions too early, so
		// the closure in `open(done = () => {})` lends only the parameters that it uses.
		if r.inDefaults[scope] && !slices.Contains(function.Free, variable) {
			continue
		}
		add(UseIndex(variable), r.variable(variable, at))
		if variable.Kind != resolve.Context && variable.Kind != resolve.OwnName {
			add(UseIndex(variable)+1, syntax.Assign(r.variable(variable, at), syntax.Identifier(givenName, at)))
		}
	}
	// The hooks object is no variable's value, and says that the accessor cannot reach that one.
	unknown := syntax.Return(syntax.Identifier(syntax.Hooks, at), at)
	return syntax.Hook("frame", at, id(scope, at), syntax.Arrow(at, []string{indexName, givenName}, choice, unknown))
}
