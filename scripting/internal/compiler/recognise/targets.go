package recognise

import (
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// target mends a fault of esbuild's, which writes `for (this.#item of list)` and `[this.#item = 0] = list` with
// `this._item`, the name of the slot's variable. An author's own member of that name would be mentioned somewhere else too.
func (r *recogniser) target(target ast.Node) ast.Node {
	switch n := target.(type) {
	case *ast.PropertyKeyed:
		return &ast.PropertyKeyed{Key: r.expression(n.Key), Kind: n.Kind, Value: r.target(n.Value).(ast.Expression), Computed: n.Computed}
	case *ast.AssignExpression:
		return &ast.AssignExpression{Operator: n.Operator, Left: r.target(n.Left).(ast.Expression), Right: r.expression(n.Right)}
	case *ast.DotExpression:
		name := n.Identifier.Name.String()
		kind := r.slotKinds[name]
		if kind == "" || r.isMember(name) {
			break
		}
		if kind != "WeakMap" { // which setter it was is lost
			const advice = "a private setter cannot be the variable of a loop, or have a default in a pattern; use a const there, and assign that to it"
			return syntax.Dot(syntax.Hook("refuse", n.Idx0(), syntax.Text(advice, n.Idx0())), name, n.Idx0())
		}
		return r.private([]ast.Expression{n.Left, syntax.Identifier(name, n.Identifier.Idx)})
	}
	return r.node(target)
}

// isMember reports whether the file names a member other than as such a target.
func (r *recogniser) isMember(name string) (found bool) {
	syntax.Walk(syntax.Block(1, r.program.Body...), func(node ast.Node) bool {
		key, _ := syntax.KeyOf(node)
		if dot, ok := node.(*ast.DotExpression); ok {
			key = dot.Identifier.Name.String()
		}
		found = found || key == name
		switch node.(type) {
		case *ast.ForIntoExpression, *ast.ArrayPattern, *ast.ObjectPattern:
			return false
		}
		return !found
	})
	return found
}
