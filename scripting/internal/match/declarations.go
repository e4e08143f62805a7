package match

import "github.com/filbert/filbert/scripting/internal/compiler/resolve"

// pairRenamedDeclarations pairs a top-level class or function that was renamed and much edited in one save.
// It is no longer like itself, but each `new Cart()` that became `new Wagon()` speaks for it, in any file.
func (p *Pairs) pairRenamedDeclarations() {
	cast := votes[string]{}
	vote := func(old, next *node) {
		if was, now := old.topLevelName(), next.topLevelName(); was != "" && now != "" && was != now {
			cast[[2]string{was, now}]++
		}
	}
	for old, next := range p.forward {
		vote(old, next)
		// A file's own name and an import are unlike, and so have no partners, though the calls that use them do.
		if len(old.children) == len(next.children) && old.hash != next.hash {
			for i, child := range old.children {
				if p.forward[child] == nil && p.back[next.children[i]] == nil {
					vote(child, next.children[i])
				}
			}
		}
	}
	if len(cast) == 0 {
		return
	}
	for _, edit := range p.edits {
		p.pairRenamedAmong([]Edit{edit}, cast)
	}
	p.pairRenamedAmong(p.edits, cast) // it may have moved to another file as well
}

func (p *Pairs) pairRenamedAmong(edits []Edit, cast votes[string]) {
	var gone, come declarations
	for _, edit := range edits {
		gone.addUnpaired(edit.Old, edit.New, p.forward)
		come.addUnpaired(edit.New, edit.Old, p.back)
	}
	alike := func(old, next string) bool {
		return !gone.repeated[old] && !come.repeated[next] && similarity(gone.statements[old][0], come.statements[next][0]) >= plausible
	}
	for _, names := range cast.winners(gone.names, come.names, alike) {
		for _, old := range gone.statements[names[0]] {
			for _, next := range come.statements[names[1]] {
				if old.kind == next.kind && old.declaresClass() == next.declaresClass() {
					p.pairUnderAnyName(old, next)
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
	if used := n.declaration(); used != nil && used.Member != "" {
		return used.Member
	}
	if n.variable != nil && n.variable.Key != "" && n.variable.Node != n.syntax {
		return n.name
	}
	return ""
}

// declarations is a list of classes and functions.
type declarations struct {
	names []string
	// statements has up to three for a class, with its definition first.
	statements map[string][]*node
	// repeated marks the names that more than one file declares.
	repeated map[string]bool
}

// addUnpaired adds those of a file that have no partner, and whose names the other version lacks. Either tree may be nil.
func (d *declarations) addUnpaired(tree, other *Tree, partners map[*node]*node) {
	if tree == nil {
		return
	}
	if d.statements == nil {
		d.statements, d.repeated = map[string][]*node{}, map[string]bool{}
	}
	taken := map[string]bool{}
	if other != nil {
		for _, variable := range other.File.Variables {
			taken[variable.Name] = true
		}
	}
	for _, statement := range tree.File.Statements {
		n, name := tree.nodes[statement.Node], declaredName(tree.File, statement)
		switch {
		case name == "" || taken[name] || partners[n] != nil:
		case d.statements[name] != nil && d.statements[name][0].tree != tree:
			d.repeated[name] = true
		case d.statements[name] != nil:
			d.statements[name] = append(d.statements[name], n)
		case n.makes && (statement.Class == nil || statement.Defines):
			d.names, d.statements[name] = append(d.names, name), []*node{n}
		}
	}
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
