package match

import (
	"slices"

	"github.com/dop251/goja/ast"
)

// Small closures all look alike, so where one goes says more of it than its code does. That is its
// path, such as bus.on or door.onUse, and its label, such as the name of an event or the id of a row.
// An edit may change where a closure goes, or what it does. One that changes both has replaced
// it, and if the old one took the new body, a hit would start to heal:
//
//	bus.on("hit", () => hp--);   becomes   bus.on("heal", () => hp++);

// holder gives the call, row or assignment that a node is, or that is all of its statement, or that its function is directly in.
func (n *node) holder() *node {
	if n.kind == functionKind {
		n = n.parent
		if _, inObject := n.syntax.(*ast.PropertyKeyed); inObject {
			return n.parent
		}
	} else if _, isStatement := n.syntax.(*ast.ExpressionStatement); isStatement {
		return n.children[0]
	}
	return n
}

// label gives the string that a holder has with its functions, or "". It is "hit" in each of these:
//
//	bus.on("hit", () => {})    register({ id: "hit", run() {} })    [["hit", () => {}]]
func (n *node) label() string {
	switch n.syntax.(type) {
	case *ast.CallExpression:
		if len(n.children) > 1 && n.children[1].kind == objectKind {
			return n.children[1].label()
		}
		return n.textAt(1)
	case *ast.ArrayLiteral:
		if n.parent.kind == arrayKind {
			return n.textAt(0)
		}
	case *ast.ObjectLiteral:
		for _, key := range []string{"id", "name"} {
			index := slices.IndexFunc(n.children, func(property *node) bool { return property.textAt(1) != "" && property.children[0].name == key })
			if index >= 0 && (n.parent.kind == arrayKind || n.parent.kind == callKind) {
				return n.children[index].textAt(1)
			}
		}
		if n.parent.kind == arrayKind && len(n.children) > 0 {
			return n.children[0].textAt(1)
		}
	}
	return ""
}

// textAt gives the value of a child that is a string, or "".
func (n *node) textAt(index int) string {
	if index < len(n.children) && n.children[index].kind == textKind {
		return n.children[index].detail
	}
	return ""
}

// path gives the names by which an expression reaches something: tween and then, for `this.tween(2).then`.
func (n *node) path() (names []*node) {
	switch n.syntax.(type) {
	case *ast.DotExpression, *ast.BracketExpression, *ast.CallExpression, *ast.Optional, *ast.OptionalChain:
		names = n.children[0].path()
	case *ast.SequenceExpression: // esbuild's (0, imported.name)
		names = n.children[len(n.children)-1].path()
	}
	if n.name != "" {
		names = append(names, n)
	}
	return names
}

func spell(path []*node) (text string) {
	for _, part := range path {
		text += part.name + "."
	}
	return text
}

// destination gives all of where a node's functions go, if that is enough to know it by among its siblings.
func (n *node) destination() (text string, known bool) {
	if !n.makes || n.kind == functionKind {
		return "", false
	}
	holder := n.holder()
	if assignment, ok := holder.syntax.(*ast.AssignExpression); ok {
		_, toMember := assignment.Left.(*ast.DotExpression)
		return spell(holder.children[0].path()), toMember
	}
	label := holder.label()
	return spell(holder.path()) + " " + label, label != ""
}

// rivals reports whether different functions have different labels.
func rivals(old, next *node) bool {
	if !old.makes || !next.makes || old.code == next.code {
		return false
	}
	was, now := old.holder().label(), next.holder().label()
	return was != "" && now != "" && was != now
}

// dropReplaced parts different functions that have different paths. It must wait until renames are known.
func (p *Pairs) dropReplaced() {
	var replaced []*node
	for old, next := range p.forward {
		switch old.syntax.(type) {
		case *ast.CallExpression, *ast.AssignExpression, *ast.PropertyKeyed, *ast.Binding: // the first child is the path
			if old.makes && next.makes && !p.samePath(old.children[0], next.children[0]) && !p.sameCode(old, next) {
				replaced = append(replaced, old)
			}
		}
	}
	for _, old := range replaced {
		for _, handedOver := range old.children[1:] {
			handedOver.walk(p.unpair)
		}
		p.unpair(old)
		if old.parent.holder() == old {
			p.unpair(old.parent)
		}
	}
}

// dropRerouted is dropReplaced for a pair of functions whose calls are no pair, as when a wait is rewritten:
//
//	this.until(() => all.some((w) => w.dead))   becomes   while (all.every((w) => !w.dead)) …
func (p *Pairs) dropRerouted() {
	var replaced []*node
	for old, next := range p.forward {
		if old.isHandedToCall() && next.isHandedToCall() && old.hash != next.hash &&
			!p.samePath(old.parent.children[0], next.parent.children[0]) && !p.same(old, next, true) {
			replaced = append(replaced, old)
		}
	}
	for _, old := range replaced {
		old.walk(p.unpair)
	}
}

func (n *node) isHandedToCall() bool {
	return n.kind == functionKind && n.parent.kind == callKind && n.parent.children[0] != n
}

func (p *Pairs) samePath(old, next *node) bool {
	return slices.EqualFunc(old.path(), next.path(), func(was, now *node) bool { return was.name == now.name || p.sameName(was, now) })
}

// sameCode reports whether two nodes hand the same functions to their paths, but for renames.
func (p *Pairs) sameCode(old, next *node) bool {
	return slices.EqualFunc(functions(old.children[1:]...), functions(next.children[1:]...), func(was, now *node) bool {
		return was.hash == now.hash || p.same(was, now, true)
	})
}

// sharesCode reports whether the functions of two nodes have any name or value in common.
func sharesCode(old, next *node) bool {
	news := functions(next)
	return slices.ContainsFunc(functions(old), func(was *node) bool {
		return slices.ContainsFunc(news, func(now *node) bool { return overlap(was.bag(), now.bag()) > 0 })
	})
}

// functions gives the outermost functions at or under some nodes.
func functions(nodes ...*node) (found []*node) {
	for _, n := range nodes {
		if n.kind == functionKind {
			found = append(found, n)
		} else if n.makes {
			found = append(found, functions(n.children...)...)
		}
	}
	return found
}
