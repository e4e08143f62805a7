package match

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// A name has been renamed if it is gone, another has come with the same initializer, and
// its uses have become uses of that one. Without the uses, this is a deletion and an addition:
//
//	let kills = 0;   becomes   let deaths = 0;

// votes counts how often each old thing has become each new one.
type votes[T comparable] map[[2]T]int

// winners gives the pairs of a gone thing and a come one that are each the other's clear favourite.
func (v votes[T]) winners(gone, come []T, fits func(old, next T) bool) (pairs [][2]T) {
	if len(gone) == 0 || len(come) == 0 {
		return nil
	}
	forward, back := favourites(gone), favourites(come)
	for pair, count := range v {
		if old, next := forward[pair[0]], back[pair[1]]; old != nil && next != nil {
			old.consider(pair[1], count)
			next.consider(pair[0], count)
		}
	}
	for _, old := range gone {
		if next := forward[old]; next.clear && back[next.choice].clear && back[next.choice].choice == old && fits(old, next.choice) {
			pairs = append(pairs, [2]T{old, next.choice})
		}
	}
	return pairs
}

// favourite is the choice with the most votes so far. It is clear if it has some, and no other has as many.
type favourite[T any] struct {
	choice T
	count  int
	clear  bool
}

func favourites[T comparable](voters []T) map[T]*favourite[T] {
	all := make(map[T]*favourite[T], len(voters))
	for _, voter := range voters {
		all[voter] = &favourite[T]{}
	}
	return all
}

func (f *favourite[T]) consider(choice T, count int) {
	if count >= f.count {
		*f = favourite[T]{choice, count, count > f.count}
	}
}

func (p *Pairs) pairVariable(old, next *resolve.Variable) {
	if p.successors[old] == nil && p.variables[next] == nil {
		p.successors[old], p.variables[next] = next, old
	}
}

func (p *Pairs) eachEntry(side func(Edit) *Tree, visit func(resolve.Entry)) {
	for _, edit := range p.edits {
		if tree := side(edit); tree != nil {
			for _, entry := range tree.File.Entries {
				visit(entry)
			}
		}
	}
}

func oldSide(edit Edit) *Tree { return edit.Old }
func newSide(edit Edit) *Tree { return edit.New }

func (p *Pairs) pairVariables() {
	p.eachEntry(newSide, func(entry resolve.Entry) {
		scope, isScope := entry.(*resolve.Scope)
		if !isScope || len(scope.Variables) == 0 {
			return
		}
		old, _ := p.Old(scope)
		if old == nil {
			return
		}
		// A class may have two temporaries of one name, which then pair in order.
		byName := map[string][]*resolve.Variable{}
		for _, was := range old.(*resolve.Scope).Variables {
			byName[was.Name] = append(byName[was.Name], was)
		}
		for _, variable := range scope.Variables {
			if olds := byName[variable.Name]; len(olds) > 0 {
				p.pairVariable(olds[0], variable)
				byName[variable.Name] = olds[1:]
			}
		}
	})
	var gone, come []*resolve.Variable
	left := func(list *[]*resolve.Variable, partners map[*resolve.Variable]*resolve.Variable) func(resolve.Entry) {
		return func(entry resolve.Entry) {
			if variable, ok := entry.(*resolve.Variable); ok && partners[variable] == nil && variable.Kind != resolve.Import {
				*list = append(*list, variable)
			}
		}
	}
	p.eachEntry(oldSide, left(&gone, p.successors))
	p.eachEntry(newSide, left(&come, p.variables))
	if len(gone) > 0 && len(come) > 0 {
		p.pairByUses(gone, come)
	}
}

// pairByUses pairs the variables that were renamed, or that moved to another block or file.
func (p *Pairs) pairByUses(gone, come []*resolve.Variable) {
	cast, mentions := votes[*resolve.Variable]{}, map[*resolve.Variable]int{}
	imports, imported := votes[string]{}, map[string]bool{}
	for _, old := range p.oldNodes {
		if use, ok := old.imported(); ok {
			imported[use.Member] = true
			if next := p.forward[old]; next != nil {
				imports[[2]string{use.Member, next.name}]++
			}
		}
		if old.variable == nil {
			continue
		}
		mentions[old.variable]++
		if next := p.forward[old]; next != nil && next.variable != nil {
			cast[[2]*resolve.Variable{old.variable, next.variable}]++
		}
	}
	fits := func(old, next *resolve.Variable) bool {
		declaration := p.newNodes[next.Node]
		switch {
		case (old.Key == "") != (next.Key == "") || old.Hidden != next.Hidden:
			return false
		case old.Key == "" && (declaration == nil || p.oldNodes[old.Node] == nil || p.forward[p.oldNodes[old.Node].owner()] != declaration.owner()):
			return old.Hidden // part of a class, or else a variable of some other function
		case old.Name == next.Name:
			return true
		case old.HoldsClass() || old.Kind == resolve.Parameter:
			return p.back[declaration] == p.oldNodes[old.Node]
		}
		// The declaration is one mention. If it is the only one in its file, any uses are in the files that import it.
		usedElsewhere := !imported[old.Name] || imports[[2]string{old.Name, next.Name}] > 0
		used := cast[[2]*resolve.Variable{old, next}] > 1 || mentions[old] == 1 && usedElsewhere && p.back[declaration] == p.oldNodes[old.Node]
		return old.Hidden || used && p.startsAlike(old.Initializer, next.Initializer)
	}
	for _, pair := range cast.winners(gone, come, fits) {
		p.pairVariable(pair[0], pair[1])
	}
}

// startsAlike reports whether two initializers differ in nothing but names, or are the same function.
func (p *Pairs) startsAlike(old, next ast.Expression) bool {
	if old == nil || next == nil {
		return old == nil && next == nil
	}
	was, now := p.oldNodes[syntaxOf(old)], p.newNodes[syntaxOf(next)]
	return was.shape == now.shape || p.forward[was] == now && (was.makes || similarity(was, now) >= likely)
}

// dropUnconfirmed parts two methods or declarations that looked alike, if the uses of the one have not become uses of the other.
func (p *Pairs) dropUnconfirmed() {
	var unconfirmed []*node
	for old, next := range p.forward {
		if !old.makes || old.key() == next.key() || old.kind != next.kind {
			continue
		}
		was, now := old.children[0], next.children[0]
		switch old.syntax.(type) {
		case *ast.MethodDefinition:
			if !p.renamed[[2]string{was.name, now.name}] {
				unconfirmed = append(unconfirmed, old)
			}
		case *ast.Binding, *ast.FunctionDeclaration:
			if was.variable != nil && now.variable != nil && p.variables[now.variable] != was.variable && old.children[1].kind == functionKind {
				unconfirmed = append(unconfirmed, old)
			}
		}
	}
	for _, old := range unconfirmed {
		old.walk(p.unpair)
	}
}

// Rename is a member that was renamed.
type Rename struct {
	From, To string
	// Class is the new version of the class that has it. It and its File are nil for a member of an object literal.
	Class          *resolve.Class
	File           *resolve.File
	Static, Method bool
}

// Record is an object literal that has gained or renamed a key.
type Record struct {
	File    *resolve.File
	Literal *ast.ObjectLiteral
	// Function and Scope say where it is. Function is nil at the top level.
	Function *resolve.Function
	Scope    *resolve.Scope
	OldKeys  []string
	Renames  []Rename
	Added    []*ast.PropertyKeyed
	// Doubtful is true if the literal is only one of several that a moved one may have become, or the reverse.
	Doubtful bool
}

// member is a field, a method or a key. value is its initializer or its function, and may be nil.
type member struct {
	value          ast.Expression
	static, method bool
}

type members struct {
	names  []string
	byName map[string]member
}

func (m *members) add(name string, added member) {
	if m.byName == nil {
		m.byName = map[string]member{}
	}
	if known, found := m.byName[name]; name != "" && !found {
		m.names, m.byName[name] = append(m.names, name), added
	} else if found && known.value == nil {
		m.byName[name] = added
	}
}

func (m *members) without(other members) []string {
	return slices.DeleteFunc(slices.Clone(m.names), func(name string) bool {
		_, found := other.byName[name]
		return found
	})
}

func classMembers(class *resolve.Class) (all members) {
	for _, field := range class.Fields {
		all.add(field.Name, member{value: field.Value})
	}
	for _, field := range class.Statics {
		all.add(field.Name, member{value: field.Value, static: true})
	}
	for _, method := range class.Methods {
		all.add(method.OwnName, member{method.Method.Body, method.Method.Static, true})
	}
	return all
}

// literalMembers gives none for a literal with a spread or a computed key, whose keys are not known.
func literalMembers(literal *ast.ObjectLiteral) (all members) {
	for _, property := range literal.Value {
		keyed, ok := property.(*ast.PropertyKeyed)
		if !ok || keyed.Computed {
			return members{}
		}
		name, _ := syntax.KeyOf(keyed.Key)
		all.add(name, member{value: keyed.Value})
	}
	return all
}

// HasKeys reports whether a literal has just some keys, in any order.
func HasKeys(literal *ast.ObjectLiteral, keys []string) bool {
	if len(literal.Value) != len(keys) {
		return false
	}
	own := literalMembers(literal)
	return len(own.names) == len(keys) && !slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(own.names, key) })
}

func (p *Pairs) findRenames() {
	cast := votes[string]{}
	for old, next := range p.forward {
		_, isDot := old.syntax.(*ast.DotExpression)
		isUse := isDot || old.variable != nil && old.variable.Kind == resolve.Slot && !old.isKey() || old.inPattern()
		if isUse && old.name != next.name {
			cast[[2]string{old.name, next.name}]++
		}
	}
	renames := func(old, next members) (found []Rename) {
		for _, pair := range cast.winners(old.without(next), next.without(old), func(from, to string) bool {
			was, now := old.byName[from], next.byName[to]
			return was.static == now.static && was.method == now.method && p.startsAlike(was.value, now.value)
		}) {
			p.renamed[pair] = true
			found = append(found, Rename{From: pair[0], To: pair[1], Static: next.byName[pair[1]].static, Method: next.byName[pair[1]].method})
		}
		return found
	}
	bases := p.newBases()
	p.eachEntry(newSide, func(entry resolve.Entry) {
		if class, ok := entry.(*resolve.Class); ok {
			if old, _ := p.Old(class); old != nil {
				for _, rename := range renames(classMembers(old.(*resolve.Class)), p.withAddedBaseFields(classMembers(class), bases[class])) {
					rename.Class, rename.File = class, p.newNodes[class.Node].tree.File
					p.Renames = append(p.Renames, rename)
				}
			}
		}
	})
	for _, edit := range p.edits {
		if edit.New != nil {
			edit.New.root.walk(func(n *node) { p.compareLiterals(n, renames) })
		}
	}
	p.findMovedLiterals()
}

func (n *node) inPattern() bool {
	if _, isText := n.syntax.(*ast.StringLiteral); !isText || n.name == "" {
		return false
	}
	_, inPattern := n.parent.parent.syntax.(*ast.ObjectPattern)
	return inPattern
}

func (p *Pairs) compareLiterals(next *node, renames func(old, next members) []Rename) {
	literal, isLiteral := next.syntax.(*ast.ObjectLiteral)
	old := p.back[next]
	if !isLiteral || old == nil || old.hash == next.hash {
		return
	}
	oldLiteral, wasLiteral := old.syntax.(*ast.ObjectLiteral)
	if !wasLiteral {
		return
	}
	was, now := literalMembers(oldLiteral), literalMembers(literal)
	if len(was.names) == 0 || len(now.without(was)) == 0 {
		return
	}
	p.Records = append(p.Records, newRecord(next, was, p.renamesInPlace(was, now, renames(was, now))))
}

func newRecord(next *node, was members, renames []Rename) Record {
	literal := next.syntax.(*ast.ObjectLiteral)
	record := Record{File: next.tree.File, Literal: literal, Scope: next.scope(), OldKeys: was.names, Renames: renames}
	record.Function = record.Scope.Function
	for _, property := range literal.Value {
		name, _ := syntax.KeyOf(property.(*ast.PropertyKeyed).Key)
		if _, had := was.byName[name]; !had && !slices.ContainsFunc(record.Renames, func(rename Rename) bool { return rename.To == name }) {
			record.Added = append(record.Added, property.(*ast.PropertyKeyed))
		}
	}
	return record
}
