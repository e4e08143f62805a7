package match

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// pairNamedClosures pairs a closure with the new function that is handed over in its place.
// The call is then unedited, so it does not subscribe a second time, and the closure follows that function's edits:
//
//	bus.on("served", (price) => { … });   becomes   bus.on("served", onServed);
func (p *Pairs) pairNamedClosures(old, next *Tree) {
	added := map[string][]*node{}
	var calls []*node
	next.root.walk(func(n *node) {
		if n.kind == functionKind && p.back[n] == nil && n.givenName() != "" {
			added[n.givenName()] = append(added[n.givenName()], n)
		} else if n.kind == callKind && n.isWholeStatement() {
			calls = append(calls, n)
		}
	})
	calls = slices.DeleteFunc(calls, func(call *node) bool {
		return !slices.ContainsFunc(call.children[1:], func(argument *node) bool { return len(added[argument.name]) == 1 })
	})
	if len(calls) == 0 {
		return
	}
	old.root.walk(func(closure *node) {
		if closure.kind != functionKind || p.forward[closure] != nil || closure.parent.kind != callKind || !closure.parent.isWholeStatement() {
			return
		}
		for _, call := range calls {
			name := p.standsIn(closure, call)
			if name == nil || len(added[name.name]) != 1 {
				continue
			}
			function := added[name.name][0]
			if p.back[function] == nil && mayBecome(closure, name, function) {
				p.names[closure] = name
				p.pair(closure, function)
				p.pair(closure.parent, call)
				p.pair(closure.parent.parent, call.parent)
				return
			}
		}
	})
}

func (n *node) isWholeStatement() bool {
	_, isStatement := n.parent.syntax.(*ast.ExpressionStatement)
	return isStatement
}

// standsIn gives the argument that a new call has in a closure's place, if the two calls are otherwise the same.
func (p *Pairs) standsIn(closure, call *node) (argument *node) {
	was := closure.parent
	free := p.forward[was.parent] == nil && p.back[call.parent] == nil || p.forward[was.parent] == call.parent
	if !free || len(was.children) != len(call.children) || p.forward[was.owner()] != call.owner() {
		return nil
	}
	for i, child := range was.children {
		if child == closure {
			argument = call.children[i]
		} else if child.hash != call.children[i].hash {
			return nil
		}
	}
	return argument
}

// mayBecome reports whether a closure is much like the function that a name means, and would get the `this` that it needs.
func mayBecome(closure, name, function *node) bool {
	if similarity(closure, function) < likely {
		return false
	}
	if _, isMethod := function.parent.syntax.(*ast.MethodDefinition); !isMethod {
		return name.variable != nil && name.variable == function.parent.children[0].variable && !resolve.Find[*resolve.Function](function.tree.File, function.syntax).UsesThis
	}
	// Only a script's own `this.on`, `this.start` and the like call what they are given as a method.
	onThis := func(n *node) bool {
		_, isDot := n.syntax.(*ast.DotExpression)
		return isDot && n.tree.File.OwnMember(n.syntax) != ""
	}
	return onThis(name) && onThis(name.parent.children[0]) && resolve.Find[*resolve.Call](name.tree.File, name.parent.syntax) != nil
}
