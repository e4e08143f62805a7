package match

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// This file finds the edits to object literals that neither the pairing of trees nor the uses of a key show.

// renamesInPlace adds each key that has taken another's place with the very same value, if that is no constant.
// `reward: 150 + id` to `pay: 150 + id` is a rename, but `kills: 0` to `deaths: 0` says nothing.
func (p *Pairs) renamesInPlace(was, now members, found []Rename) []Rename {
	gone, come := was.without(now), now.without(was)
	// A place is counted in keys that stay, so that one added above does not shift it.
	place := func(names, passing []string, name string) int {
		return len(slices.DeleteFunc(slices.Clone(names[:slices.Index(names, name)]), func(other string) bool { return slices.Contains(passing, other) }))
	}
	cast := votes[string]{}
	for _, from := range gone {
		for _, to := range come {
			old, next := was.byName[from].value, now.byName[to].value
			taken := slices.ContainsFunc(found, func(rename Rename) bool { return rename.From == from || rename.To == to })
			if !taken && place(was.names, gone, from) == place(now.names, come, to) && !p.Differs(old, next) && p.newNodes[syntaxOf(next)].varies() {
				cast[[2]string{from, to}]++
			}
		}
	}
	for _, pair := range cast.winners(gone, come, func(_, _ string) bool { return true }) {
		found = append(found, Rename{From: pair[0], To: pair[1]})
	}
	return found
}

// varies reports whether an expression may give another value each time.
func (n *node) varies() (varies bool) {
	n.walk(func(part *node) {
		_, isThis := part.syntax.(*ast.ThisExpression)
		variable := part.variable
		varies = varies || isThis || part.kind == callKind || variable != nil && variable.Kind != resolve.Import && (variable.Key == "" || variable.Assigned)
	})
	return varies && !n.makes
}

func (n *node) scope() (scope *resolve.Scope) {
	for holder := n; scope == nil; holder = holder.parent {
		scope = resolve.Find[*resolve.Scope](n.tree.File, holder.syntax)
	}
	return scope
}

type looseLiteral struct {
	*node
	members
}

// looseLiterals lists the literals inside functions that have no literal for a partner.
func (p *Pairs) looseLiterals(side func(Edit) *Tree, partners map[*node]*node) (loose []looseLiteral) {
	for _, edit := range p.edits {
		tree := side(edit)
		if tree == nil {
			continue
		}
		tree.root.walk(func(n *node) {
			literal, isLiteral := n.syntax.(*ast.ObjectLiteral)
			if !isLiteral || partners[n] != nil && partners[n].kind == objectKind || n.scope().Function == nil {
				return
			}
			if keys := literalMembers(literal); len(keys.names) > 0 {
				loose = append(loose, looseLiteral{n, keys})
			}
		})
	}
	return loose
}

// findMovedLiterals finds the literals that gained a key in the save that moved them, as into a variable or a function.
func (p *Pairs) findMovedLiterals() {
	olds, news := p.looseLiterals(oldSide, p.forward), p.looseLiterals(newSide, p.back)
	covers := func(next, old looseLiteral) bool { return len(old.without(next.members)) == 0 }
	sameKeys := func(a, b looseLiteral) bool { return covers(a, b) && covers(b, a) }
	// Those that only moved are accounted for.
	gone := slices.DeleteFunc(slices.Clone(olds), func(old looseLiteral) bool {
		return slices.ContainsFunc(news, func(next looseLiteral) bool { return sameKeys(old, next) })
	})
	come := slices.DeleteFunc(slices.Clone(news), func(next looseLiteral) bool {
		return slices.ContainsFunc(olds, func(old looseLiteral) bool { return sameKeys(old, next) })
	})
	for i, old := range gone {
		if slices.ContainsFunc(gone[:i], func(earlier looseLiteral) bool { return sameKeys(earlier, old) }) {
			continue
		}
		heirs := slices.DeleteFunc(slices.Clone(come), func(next looseLiteral) bool { return !covers(next, old) })
		for _, next := range heirs {
			contested := slices.ContainsFunc(gone, func(other looseLiteral) bool { return covers(next, other) && !sameKeys(other, old) })
			record := newRecord(next.node, old.members, nil)
			record.Doubtful = len(heirs) > 1 || contested
			p.Records = append(p.Records, record)
		}
	}
}

// Construction is a `new` that an edit has added to a function.
type Construction struct {
	File *resolve.File
	Node *ast.NewExpression
}

// Constructions lists them, with the keys of each literal that one may have taken the place of, or been put round.
func (p *Pairs) Constructions() (added []Construction, replaced [][]string) {
	isAdded := func(n *node) bool {
		_, isNew := n.syntax.(*ast.NewExpression)
		return isNew && (p.back[n] == nil || p.back[n].kind != n.kind)
	}
	for _, edit := range p.edits {
		if edit.New != nil {
			edit.New.root.walk(func(n *node) {
				if isAdded(n) && n.owner() != edit.New.root {
					added = append(added, Construction{edit.New.File, n.syntax.(*ast.NewExpression)})
				}
			})
		}
	}
	if len(added) == 0 {
		return nil, nil
	}
	for _, old := range p.looseLiterals(oldSide, nil) {
		next := p.forward[old.node]
		listed := slices.ContainsFunc(replaced, func(keys []string) bool { return slices.Equal(keys, old.names) })
		if !listed && (next == nil || next.kind != objectKind || isAdded(next.parent)) {
			replaced = append(replaced, old.names)
		}
	}
	return added, replaced
}

// ReplacedSpreads gives the keys that are written out in each literal with a spread, where the literal has no successor.
func (p *Pairs) ReplacedSpreads() (replaced [][]string) {
	for _, edit := range p.edits {
		if edit.Old == nil {
			continue
		}
		edit.Old.root.walk(func(n *node) {
			literal, isLiteral := n.syntax.(*ast.ObjectLiteral)
			if !isLiteral || p.forward[n] != nil && p.forward[n].kind == objectKind || n.scope().Function == nil {
				return
			}
			written := slices.DeleteFunc(slices.Clone(literal.Value), func(property ast.Property) bool {
				_, isSpread := property.(*ast.SpreadElement)
				return isSpread
			})
			if keys := literalMembers(&ast.ObjectLiteral{Value: written}).names; len(written) < len(literal.Value) {
				replaced = append(replaced, keys)
			}
		})
	}
	return replaced
}
