package match

import "github.com/filbert/filbert/scripting/internal/compiler/resolve"

// pairRenamedDeclarations pairs a top-level class or function that was renamed and much edited in one save.
// It is no longer like itself, but each `new Cart()` that became `new Wagon()` speaks for it, in any file.
func (p *Pairs) pairRenamedDeclarations() {
	cast := votes[string]{}
	for old, next := range p.forward {
		if was, now := old.topLevelName(), next.topLevelName(); was != "" && now != "" && was != now {
			cast[[2]string{was, now}]++
		}
	}
	for _, edit := range p.edits {
		if edit.Old == nil || edit.New == nil || len(cast) == 0 {
			continue
		}
		gone, olds := unpairedDeclarations(edit.Old, edit.New, p.forward)
		come, news := unpairedDeclarations(edit.New, edit.Old, p.back)
		for _, names := range cast.winners(gone, come, func(old, next string) bool { return similarity(olds[old][0], news[next][0]) >= plausible }) {
			for _, old := range olds[names[0]] {
				for _, next := range news[names[1]] {
					if old.kind == next.kind && old.declaresClass() == next.declaresClass() {
						p.pairUnderAnyName(old, next)
					}
				}
			}
		}
	}
}

// pairUnderAnyName pairs two declarations and what they declare, which align would part for their names.
func (p *Pairs) pairUnderAnyName(old, next *node) {
	if old.kind == declarationKind && len(old.children) == 1 && len(next.children) == 1 {
		p.pair(old.children[0], next.children[0])
	}
	p.pair(old, next)
}

// topLevelName gives the name of the top-level variable or the import that a node uses, or "". A declaration is no use.
func (n *node) topLevelName() string {
	if imported, ok := n.imported(); ok {
		return imported.Member
	}
	if n.variable != nil && n.variable.Key != "" && n.variable.Node != n.syntax {
		return n.name
	}
	return ""
}

// unpairedDeclarations lists the classes and functions of a file that have no partner, and whose names the other
// version lacks. Each has its statements, of which a class has up to three, with its definition first.
func unpairedDeclarations(tree, other *Tree, partners map[*node]*node) (names []string, statements map[string][]*node) {
	taken := map[string]bool{}
	for _, variable := range other.File.Variables {
		taken[variable.Name] = true
	}
	statements = map[string][]*node{}
	for _, statement := range tree.File.Statements {
		n, name := tree.nodes[statement.Node], declaredName(tree.File, statement)
		switch {
		case name == "" || taken[name] || partners[n] != nil:
		case statements[name] != nil:
			statements[name] = append(statements[name], n)
		case n.makes && (statement.Class == nil || statement.Defines):
			names, statements[name] = append(names, name), []*node{n}
		}
	}
	return names, statements
}

func declaredName(file *resolve.File, statement *resolve.Statement) string {
	switch {
	case statement.Class != nil:
		return statement.Class.Name
	case len(statement.Declares) != 1:
		return ""
	case statement.Declares[0].ClassHeld(file) != nil:
		return statement.Declares[0].ClassHeld(file).Name
	}
	return statement.Declares[0].Name
}
