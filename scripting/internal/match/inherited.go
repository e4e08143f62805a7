package match

import (
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// This file is for members that move up into a class's base, in any file of the save.

// newBases gives the base of each new class, where the save has that too.
func (p *Pairs) newBases() map[*resolve.Class]*resolve.Class {
	named := map[string][]*resolve.Class{}
	var heirs []*resolve.Class
	p.eachEntry(newSide, func(entry resolve.Entry) {
		if class, ok := entry.(*resolve.Class); ok {
			named[class.Name] = append(named[class.Name], class)
			if class.Syntax.Literal.SuperClass != nil {
				heirs = append(heirs, class)
			}
		}
	})
	bases := map[*resolve.Class]*resolve.Class{}
	for _, heir := range heirs {
		if name := p.newNodes[syntaxOf(heir.Syntax.Literal.SuperClass)].topLevelName(); name != "" && len(named[name]) == 1 {
			bases[heir] = named[name][0]
		}
	}
	return bases
}

// withAddedBaseFields adds the fields that a base, which may be nil, has gained. One may be the new name of a field of its heir.
func (p *Pairs) withAddedBaseFields(own members, base *resolve.Class) members {
	if base == nil {
		return own
	}
	var had members
	if old, _ := p.Old(base); old != nil {
		had = classMembers(old.(*resolve.Class))
	}
	for _, field := range base.Fields {
		if _, found := had.byName[field.Name]; !found && !strings.HasPrefix(field.Name, "#") {
			own.add(field.Name, member{value: field.Value})
		}
	}
	return own
}

// pairInheritedMethods pairs a method that has moved up. A call that is waiting in it
// still has the right `this`, which it would not if the method had gone to an unrelated class.
func (p *Pairs) pairInheritedMethods() {
	bases := p.newBases()
	p.eachEntry(newSide, func(entry resolve.Entry) { // in order, since two heirs may have had the same method
		heir, _ := entry.(*resolve.Class)
		if bases[heir] == nil {
			return
		}
		old, _ := p.Old(heir)
		if old == nil {
			return
		}
		olds, news := p.unpaired(methodsOf(old.(*resolve.Class), p.oldNodes), methodsOf(bases[heir], p.newNodes))
		for _, pair := range uniquePairs(olds, news, func(n *node) (string, bool) { return n.key(), n.key() != "" }) {
			if similarity(pair[0], pair[1]) >= likely {
				p.pair(pair[0], pair[1])
			}
		}
	})
}

func methodsOf(class *resolve.Class, nodes map[ast.Node]*node) (methods []*node) {
	for _, method := range class.Methods {
		if n := nodes[method.Method]; n != nil {
			methods = append(methods, n)
		}
	}
	return methods
}
