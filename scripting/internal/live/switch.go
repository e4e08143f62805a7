package live

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// This file puts new versions in the place of old ones, with the values of their variables.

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
