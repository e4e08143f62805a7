// Package match pairs the parts of one version of some files with those of the
// next: two trees in, pairs out. It knows nothing of a running game.
//
// Names, text and place are evidence for a pair, and never an identity. A wrong
// pair is worse than none, so a doubtful part is left unpaired.
package match

import (
	"maps"
	"reflect"
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// Edit is one file before and after. Either may be nil, for a file that was added or deleted.
type Edit struct{ Old, New *Tree }

// Pairs is the outcome of matching.
type Pairs struct {
	// Renames lists the members that were renamed together with their uses.
	Renames []Rename
	// Records lists the pairs of object literals whose keys differ.
	Records []Record
	// SameImport says whether two imported names mean one thing. By default they do if they are spelled alike.
	SameImport func(old, next Imported) bool

	edits         []Edit
	forward, back map[*node]*node
	oldNodes      map[ast.Node]*node
	newNodes      map[ast.Node]*node
	// variables gives each new variable's predecessor, and successors the reverse.
	variables, successors map[*resolve.Variable]*resolve.Variable
	renamed               map[[2]string]bool
	// names gives the use of a function's name that has taken each closure's place.
	names map[*node]*node
}

// Imported is a name that a file imports. Member is "" for the whole of an import.
type Imported struct {
	File *resolve.File
	resolve.Use
}

// Match pairs all the files of one save, since a rename or a move may span them.
func Match(edits ...Edit) *Pairs {
	p := &Pairs{
		edits: edits, forward: map[*node]*node{}, back: map[*node]*node{}, oldNodes: map[ast.Node]*node{}, newNodes: map[ast.Node]*node{},
		variables: map[*resolve.Variable]*resolve.Variable{}, successors: map[*resolve.Variable]*resolve.Variable{}, renamed: map[[2]string]bool{},
		names: map[*node]*node{},
		SameImport: func(old, next Imported) bool {
			return old.Member == next.Member && old.Variable.Require.Specifier == next.Variable.Require.Specifier
		},
	}
	for _, edit := range edits {
		if edit.Old != nil {
			maps.Copy(p.oldNodes, edit.Old.nodes)
		}
		if edit.New != nil {
			maps.Copy(p.newNodes, edit.New.nodes)
		}
	}
	p.pairFormerClasses()
	p.pairMovedDeclarations()
	for _, edit := range edits {
		if edit.Old != nil && edit.New != nil {
			p.pair(edit.Old.root, edit.New.root)
			p.recover(edit.Old, edit.New)
			p.pairAssignedCalls(edit.Old, edit.New)
		}
	}
	p.pairRenamedDeclarations()
	p.pairInheritedMethods()
	for _, edit := range edits {
		if edit.Old != nil && edit.New != nil {
			p.pairNamedClosures(edit.Old, edit.New)
			p.pairExtractedLines(edit.Old, edit.New)
		}
	}
	p.pairVariables()
	p.findRenames()
	p.dropUnconfirmed()
	p.dropReplaced()
	p.dropRerouted()
	p.dropSwappedWaits()
	p.dropMergedLoops()
	return p
}

// pairFormerClasses takes the author's word for it where a class says `static formerly`, and the old name is gone.
func (p *Pairs) pairFormerClasses() {
	olds, news := map[string]*node{}, map[string]*resolve.Class{}
	var claimants []*resolve.Class
	p.eachEntry(oldSide, func(entry resolve.Entry) {
		if statement, ok := entry.(*resolve.Statement); ok && statement.Defines {
			olds[statement.Class.Name] = p.oldNodes[statement.Class.Node]
		}
	})
	p.eachEntry(newSide, func(entry resolve.Entry) {
		if statement, ok := entry.(*resolve.Statement); ok && statement.Defines {
			news[statement.Class.Name], claimants = statement.Class, append(claimants, statement.Class)
		}
	})
	for _, class := range claimants {
		for _, name := range class.Formerly() {
			if olds[name] != nil && news[name] == nil && olds[class.Name] == nil {
				// The class, its declarator and its statement, however unlike the old ones they are.
				for old, next := olds[name], p.newNodes[class.Node]; old.parent != nil; old, next = old.parent, next.parent {
					p.pair(old, next)
				}
			}
		}
	}
}

// pairMovedDeclarations pairs what one file has stopped declaring with what another has begun to, under the same name.
func (p *Pairs) pairMovedDeclarations() {
	if len(p.edits) < 2 {
		return
	}
	only := func(tree, other *Tree) (nodes []*node) {
		if tree == nil {
			return nil
		}
		stays := map[string]bool{}
		if other != nil {
			for _, statement := range other.root.children {
				stays[statement.key()] = true
			}
		}
		return slices.DeleteFunc(slices.Clone(tree.root.children), func(n *node) bool { return stays[n.key()] })
	}
	var olds, news []*node
	for _, edit := range p.edits {
		olds, news = append(olds, only(edit.Old, edit.New)...), append(news, only(edit.New, edit.Old)...)
	}
	pairUnique(p, olds, news, func(n *node) (string, bool) { return n.key(), n.key() != "" })
}

// OldNode gives a node's predecessor and its file, or nil.
func (p *Pairs) OldNode(next ast.Node) (ast.Node, *resolve.File) {
	if old := p.back[p.newNodes[syntaxOf(next)]]; old != nil {
		return old.syntax, old.tree.File
	}
	return nil, nil
}

// NewNode gives a node's successor, or nil.
func (p *Pairs) NewNode(old ast.Node) ast.Node {
	if next := p.forward[p.oldNodes[syntaxOf(old)]]; next != nil {
		return next.syntax
	}
	return nil
}

func syntaxOf(source ast.Node) ast.Node {
	if named, ok := source.(*syntax.Named); ok {
		return named.Function
	}
	return source
}

// Old gives the predecessor of an entry of a new file's tables, and the file that it was in. It gives nil for what was added.
func (p *Pairs) Old(next resolve.Entry) (resolve.Entry, *resolve.File) {
	switch entry := next.(type) {
	case *resolve.Variable:
		if old := p.variables[entry]; old != nil {
			return old, p.fileOf(old)
		}
		return nil, nil
	case *resolve.Point:
		if entry.Turn {
			return p.oldTurn(entry)
		}
		return p.oldPoint(entry)
	}
	source, file := p.OldNode(next.Row().Node)
	if source == nil {
		return nil, nil
	}
	for _, old := range file.Rows(source) {
		oldScope, isScope := old.(*resolve.Scope)
		if reflect.TypeOf(old) == reflect.TypeOf(next) && (!isScope || oldScope.Kind == next.(*resolve.Scope).Kind) {
			return old, file
		}
	}
	return nil, nil
}

func (p *Pairs) fileOf(old *resolve.Variable) *resolve.File {
	scope := old.Scope
	for scope.Parent != nil {
		scope = scope.Parent
	}
	return p.oldNodes[scope.Node].tree.File
}

func (p *Pairs) oldTurn(next *resolve.Point) (resolve.Entry, *resolve.File) {
	if loop, file := p.OldNode(next.Loop()); loop != nil && file.TurnOf(loop) != nil {
		return file.TurnOf(loop), file
	}
	return nil, nil
}

// oldPoint goes by the wait itself where it can, so that `await ask()` may become `const answer = await ask()`.
func (p *Pairs) oldPoint(next *resolve.Point) (resolve.Entry, *resolve.File) {
	statement := p.newNodes[next.Node]
	old := p.back[statement]
	if old == nil {
		p.newNodes[syntaxOf(resolve.Head(next.Node))].walk(func(n *node) {
			if n.waits && n.owner() == statement.owner() && old == nil {
				old = p.back[n]
			}
		})
	}
	for ; old != nil; old = old.parent {
		if _, isStatement := old.syntax.(ast.Statement); !isStatement {
			continue
		}
		point := resolve.Find[*resolve.Point](old.tree.File, old.syntax)
		taken := p.forward[old] != nil && p.forward[old] != statement && p.forward[old].waits
		if point == nil || taken || p.forward[old.owner()] != statement.owner() {
			break
		}
		return point, old.tree.File
	}
	return nil, nil
}

// Edited reports whether a new node does anything other than its predecessor did. A rename is no
// edit, and nor is what happens inside a function that the node only makes. An added node is edited.
func (p *Pairs) Edited(next ast.Node) bool {
	now := p.newNodes[syntaxOf(next)]
	old := p.back[now]
	return old == nil || !p.same(old, now, true)
}

// Differs is Edited for two nodes that need not be a pair.
func (p *Pairs) Differs(old, next ast.Node) bool {
	if old == nil || next == nil {
		return old != nil || next != nil
	}
	was, now := p.oldNodes[syntaxOf(old)], p.newNodes[syntaxOf(next)]
	return was == nil || now == nil || !p.same(was, now, false)
}

func (p *Pairs) same(old, next *node, inside bool) bool {
	// A declaration that has moved to another file, or from one, is reached through an import on one side alone.
	if was, now := old.declaration(), next.declaration(); was != nil && now != nil && (was.Member == "") != (now.Member == "") {
		return p.SameImport(*was, *now)
	}
	if old.kind != next.kind {
		return p.names[old] == next
	}
	if old.kind == functionKind && !inside {
		return p.forward[old] == next
	}
	if old.detail != next.detail || len(old.children) != len(next.children) {
		return false
	}
	was, wasImported := old.imported()
	now, isImported := next.imported()
	if wasImported && isImported {
		return p.SameImport(was, now)
	}
	if !p.sameName(old, next) {
		return false
	}
	for i, child := range old.children {
		if !p.same(child, next.children[i], false) {
			return false
		}
	}
	return true
}

func (p *Pairs) sameName(old, next *node) bool {
	if old.variable == nil || next.variable == nil || old.variable.Kind == resolve.Slot {
		return old.variable == nil == (next.variable == nil) && (old.name == next.name || p.renamed[[2]string{old.name, next.name}])
	}
	return p.variables[next.variable] == old.variable || old.name == "" && next.name == "" && !old.variable.HoldsClass()
}

// declaration gives the top-level variable or the imported name that a node uses, or nil.
func (n *node) declaration() *Imported {
	if _, isPair := n.syntax.(*ast.SequenceExpression); isPair && len(n.children) == 2 && n.children[0].detail == "0" {
		n = n.children[1] // esbuild calls an import as `(0, file.name)()`
	}
	if imported, ok := n.imported(); ok && imported.Member != "" {
		return &imported
	}
	if n.variable != nil && n.variable.Key != "" && n.variable.Kind != resolve.Import {
		return &Imported{n.tree.File, resolve.Use{Variable: n.variable}}
	}
	return nil
}

func (n *node) imported() (Imported, bool) {
	variable, member := n.variable, ""
	if _, isDot := n.syntax.(*ast.DotExpression); isDot {
		variable, member = n.children[0].variable, n.name
	}
	if variable == nil || variable.Kind != resolve.Import {
		return Imported{}, false
	}
	return Imported{n.tree.File, resolve.Use{Variable: variable, Member: member}}, true
}
