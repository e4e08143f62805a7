package live

import (
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/match"
)

// This file gives each entry of a new version the identity of the one that it was, and finds what was edited.

// keptVersions is how many saves back a deletion can be undone, with the closures and coroutines of what was deleted.
const keptVersions = 2

// retiredKey finds a deleted top-level variable by its name, however long ago that was. A class has no module, since it may come back in any.
type retiredKey struct {
	module *module
	key    string
}

func retiredKeyOf(m *module, variable *resolve.Variable) retiredKey {
	if variable.HoldsClass() {
		m = nil
	}
	return retiredKey{m, variable.Key}
}

func (v *version) compared() *match.Tree {
	if v.tree == nil {
		v.tree = match.NewTree(v.file)
	}
	return v.tree
}

// newest gives the version that a file has once this reload is done.
func (t *reload) newest(m *module) *version {
	if v := t.next[m]; v != nil {
		return v
	}
	if slices.Contains(t.removed, m) {
		return nil
	}
	return m.version
}

// inheritance is the pairs between some old versions and the new ones.
type inheritance struct {
	*match.Pairs
	olds    map[*resolve.File]*version
	entries []site // the new ones that have a predecessor here
}

func (t *reload) matchVersions() {
	var edits []match.Edit
	main := &inheritance{olds: map[*resolve.File]*version{}}
	var compared []*version
	for _, m := range slices.Concat(t.stale, t.removed) {
		old, next := m.version, t.next[m]
		if next != nil {
			for specifier, path := range next.unit.Imports {
				if target := t.root.modules[path]; target != nil {
					next.targets[specifier] = target
				}
			}
		}
		switch {
		case t.first || t.newest(m) == old:
			continue
		case old != nil && next != nil && old.unit.Compiled == next.unit.Compiled && maps.Equal(old.targets, next.targets):
			for _, entry := range old.file.Entries {
				t.inherit(next, entry, old.identity(entry))
			}
			continue
		}
		var edit match.Edit
		if old != nil {
			edit.Old, main.olds[old.file] = old.compared(), old
		}
		if next != nil {
			edit.New, compared = next.compared(), append(compared, next)
		}
		edits = append(edits, edit)
	}
	main.Pairs = match.Match(edits...)
	t.pairs = main.Pairs
	all := []*inheritance{main}
	for _, next := range compared {
		t.inheritFrom(main, next)
	}
	for _, next := range compared {
		for _, former := range next.module.former {
			if slices.ContainsFunc(next.file.Entries, next.isOrphan) {
				undone := &inheritance{Pairs: match.Match(match.Edit{Old: former.compared(), New: next.compared()}), olds: map[*resolve.File]*version{former.file: former}}
				t.inheritFrom(undone, next)
				all = append(all, undone)
			}
		}
		t.inheritByName(next)
	}
	for _, each := range all {
		t.findEdits(each)
	}
	t.findDeleted()
	t.markRenamingClasses()
}

func (v *version) isOrphan(entry resolve.Entry) bool {
	return holdsCode(entry) && v.identities[entry.Row().ID] == nil
}

func (t *reload) inherit(next *version, entry resolve.Entry, id *identity) bool {
	if _, taken := t.previous[id]; taken || next.identities[entry.Row().ID] != nil || reflect.TypeOf(id.entry) != reflect.TypeOf(entry) {
		return false
	}
	next.identities[entry.Row().ID], t.previous[id] = id, id.site
	if id.gone {
		t.revived[id] = true
	}
	if id.unsafe != nil { // the edit that made it so is being undone
		set(t, &id.unsafe, nil)
	}
	return true
}

func (t *reload) inheritFrom(from *inheritance, next *version) {
	for _, entry := range next.file.Entries {
		old, file := from.Old(entry)
		if old == nil || retuned(from.Pairs, old, entry) {
			continue
		}
		was := from.olds[file]
		if why := unsafeWait(from.Pairs, old, entry); why != nil {
			set(t, &was.identity(old).unsafe, why)
			continue
		}
		if id := was.identity(old); (id.gone || !was.stale) && t.inherit(next, entry, id) {
			from.entries = append(from.entries, site{next, entry})
		}
	}
}

var errRelocated = errors.New("its wait has moved into or out of another function")

// unsafeWait says why a call in an old wait must not go on after its match. It is nil for any other entry.
func unsafeWait(pairs *match.Pairs, old, next resolve.Entry) error {
	point, isPoint := next.(*resolve.Point)
	switch {
	case !isPoint || point.Turn:
	case pairs.Regrouped(old.Row().Node, point.Node):
		return errors.New("the lines after its wait have moved into or out of the function that it waits for")
	case pairs.Split(old.Row().Node, point.Node):
		return errors.New("its wait has become several, and it is not clear which of them it is in")
	case pairs.Crossed(old.Row().Node, point.Node):
		return errors.New("a line has moved across its wait, and must run just once")
	}
	return nil
}

// retuned reports whether a local constant has been given another value. It then counts as a new
// variable, so that the closures and coroutines which use it get that value, as they would a module's.
//
//	onStart() { const damage = 5; this.on("hit", () => (this.hp -= damage)); }
func retuned(pairs *match.Pairs, old, next resolve.Entry) bool {
	was, isVariable := old.(*resolve.Variable)
	if !isVariable {
		return false
	}
	now := next.(*resolve.Variable)
	fixed := func(v *resolve.Variable) bool {
		return v.Key == "" && !v.Assigned && v.Kind != resolve.Parameter && v.Initializer != nil && resolve.Constant(v.Initializer)
	}
	return fixed(was) && fixed(now) && pairs.Differs(was.Initializer, now.Initializer)
}

func (t *reload) inheritByName(next *version) {
	for _, variable := range next.file.Variables {
		id := t.root.retired[retiredKeyOf(next.module, variable)]
		if id == nil || !id.gone || !t.inherit(next, variable, id) {
			continue
		}
		if variable.HoldsClass() {
			t.inherit(next, variable.Class, id.version.identity(id.entry.(*resolve.Variable).Class))
		}
	}
}

func (t *reload) findEdits(from *inheritance) {
	news := map[*resolve.File]*version{}
	for _, next := range t.next {
		news[next.file] = next
	}
	from.SameImport = func(old, next match.Imported) bool {
		was, now := from.olds[old.File].meaningOf(old.Use, present), news[next.File].meaningOf(next.Use, t.newest)
		if len(was.variables)+len(now.variables) == 0 { // the engine's, or a package's
			return old.Member == next.Member && old.Variable.Require.Specifier == next.Variable.Require.Specifier
		}
		return old.Member == "" && next.Member == "" || slices.Equal(was.variables, now.variables)
	}
	for _, each := range from.entries {
		switch entry := each.entry.(type) {
		case *resolve.Function, *resolve.Statement:
			if from.Edited(entry.Row().Node) {
				t.edited[each.version.identity(entry)] = true
			}
		case *resolve.Class:
			if !entry.Syntax.Hoisted && (from.Edited(entry.Node) || entry.Constructor != nil && from.Edited(entry.Constructor.Node)) {
				t.edited[each.version.identity(entry)] = true
			}
		}
	}
}

// findDeleted also suspects each variable that an unchanged importer can no longer mean.
func (t *reload) findDeleted() {
	for _, m := range slices.Concat(t.stale, t.removed) {
		old, next := m.version, t.newest(m)
		if old == nil || old == next {
			continue
		}
		for _, entry := range old.file.Entries {
			id := old.identity(entry)
			if _, stays := t.previous[id]; !stays {
				t.deleted, t.edited[id], t.suspect[id] = append(t.deleted, id), true, true
				if wait, isPoint := entry.(*resolve.Point); isPoint && !wait.Turn && id.unsafe == nil && t.pairs.Relocated(wait) {
					set(t, &id.unsafe, errRelocated)
				}
			}
		}
		if next == nil {
			continue
		}
		for _, export := range old.file.Exports {
			if was := old.exported(export.Name, present); next.unit.Exports[export.Name] && !slices.Equal(was.variables, next.exported(export.Name, t.newest).variables) {
				for _, id := range was.variables {
					t.suspect[id] = true
				}
			}
		}
	}
}
