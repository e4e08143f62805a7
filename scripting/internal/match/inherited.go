package match

import (
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// pairInheritedMethods pairs a method that has moved up into its class's base, in any file. A call that is
// waiting in it still has the right `this`, which it would not if the method had gone to an unrelated class.
func (p *Pairs) pairInheritedMethods() {
	classes := map[string][]*resolve.Class{}
	var heirs []*resolve.Class
	p.eachEntry(newSide, func(entry resolve.Entry) {
		if class, ok := entry.(*resolve.Class); ok {
			classes[class.Name] = append(classes[class.Name], class)
			if class.Syntax.Literal.SuperClass != nil {
				heirs = append(heirs, class)
			}
		}
	})
	for _, heir := range heirs {
		old, _ := p.Old(heir)
		bases := classes[p.newNodes[syntaxOf(heir.Syntax.Literal.SuperClass)].topLevelName()]
		if old == nil || len(bases) != 1 || bases[0].Name == "" {
			continue
		}
		olds, news := p.unpaired(methodsOf(old.(*resolve.Class), p.oldNodes), methodsOf(bases[0], p.newNodes))
		for _, pair := range uniquePairs(olds, news, func(n *node) (string, bool) { return n.key(), n.key() != "" }) {
			if similarity(pair[0], pair[1]) >= likely {
				p.pair(pair[0], pair[1])
			}
		}
	}
}

func methodsOf(class *resolve.Class, nodes map[ast.Node]*node) (methods []*node) {
	for _, method := range class.Methods {
		if n := nodes[method.Method]; n != nil {
			methods = append(methods, n)
		}
	}
	return methods
}
