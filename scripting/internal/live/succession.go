package live

import (
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/dop251/goja"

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

// switchVersions puts the new code in force. From here on, old closures hand over to it.
func (t *reload) switchVersions() {
	type state struct {
		site
		gone bool
	}
	was := make(map[*identity]state, len(t.previous)+len(t.deleted))
	t.onFailure(func() {
		for id, old := range was {
			id.site, id.gone = old.site, old.gone
		}
	})
	for _, id := range t.deleted {
		was[id], id.gone = state{id.site, id.gone}, true
		if variable, ok := id.entry.(*resolve.Variable); ok && variable.Key != "" && variable.Kind != resolve.ClassPart {
			put(t, t.root.retired, retiredKeyOf(id.version.module, variable), id)
		}
	}
	values := map[*identity]goja.Value{}
	for _, m := range slices.Concat(t.stale, t.removed) {
		if t.newest(m) == m.version {
			continue
		}
		t.preserve(m.scope)
		t.retire(m)
		if m.version == nil {
			continue
		}
		for index, id := range m.version.identities {
			if _, inherited := t.previous[id]; !inherited {
				continue
			}
			if variable, ok := id.entry.(*resolve.Variable); ok && variable.Key != "" {
				values[id] = t.valueOf(id)
			}
			was[id] = state{id.site, id.gone}
			id.site, id.gone = site{m.version, m.version.file.Entries[index]}, false
		}
	}
	t.placeVariables(values)
}

func (t *reload) retire(m *module) {
	old := m.version
	m.version, m.unit = t.newest(m), nil
	if m.version != nil {
		m.unit = m.version.unit
		t.assignsHooks = t.assignsHooks || m.unit.AssignsHooks
		for _, name := range m.aliases {
			must(m.scope.Delete(name))
		}
		m.aliases = nil
	}
	if old == nil {
		return
	}
	t.onFailure(func() {
		old.stale = false
		old.updateWatch()
	})
	old.stale, old.tree = true, nil
	old.updateWatch()
	if slices.ContainsFunc(t.deleted, func(id *identity) bool { return id.version == old && holdsCode(id.entry) }) {
		m.former = append([]*version{old}, m.former[:min(len(m.former), keptVersions-1)]...)
	}
}

func holdsCode(entry resolve.Entry) bool {
	switch entry.(type) {
	case *resolve.Function, *resolve.Point, *resolve.Statement:
		return true
	}
	return false
}

// placeVariables moves the value of each variable that was renamed or moved to another file, and makes room for the added ones.
func (t *reload) placeVariables(values map[*identity]goja.Value) {
	var moved []*identity
	for _, m := range t.stale {
		if t.next[m] == nil {
			continue
		}
		for _, variable := range m.version.file.Variables {
			id := m.version.identity(variable)
			if old, inherited := t.previous[id]; inherited && (old.version.module != m || old.entry.(*resolve.Variable).Key != variable.Key) {
				t.forward(old, id)
				moved = append(moved, id)
			}
		}
	}
	for _, m := range t.stale {
		if t.next[m] == nil {
			continue
		}
		for _, variable := range m.version.file.Variables {
			id := m.version.identity(variable)
			if key := retiredKeyOf(m, variable); t.root.retired[key] != nil {
				put(t, t.root.retired, key, nil)
			}
			if values[id] == nil {
				t.undeclare(m, variable)
			} else if slices.Contains(moved, id) {
				must(declare(m.scope, variable.Key, values[id]))
			}
		}
	}
}

// forward leaves an accessor under a variable's old key, for old code that is still in a statement which uses it.
func (t *reload) forward(old site, variable *identity) {
	r, scope := t.Runtime, old.version.module.scope
	now := func() (*goja.Object, string) {
		return variable.version.module.scope, variable.entry.(*resolve.Variable).Key
	}
	get := r.VM.ToValue(func(goja.FunctionCall) goja.Value {
		holder, key := now()
		return holder.Get(key)
	})
	assign := r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
		holder, key := now()
		must(holder.Set(key, call.Argument(0)))
		return nil
	})
	t.preserve(scope)
	must(scope.DefineAccessorProperty(old.entry.(*resolve.Variable).Key, get, assign, goja.FLAG_TRUE, goja.FLAG_FALSE))
}
