package live

import (
	"fmt"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/unit"
)

// holder is a module's scope or a class's statics, with the values that it had before the file ran again.
type holder struct {
	object    *goja.Object
	live      map[any]entry
	old, next *shape
	transient []string
	store     func(*shape)
}

// mergeVariables applies the merge rule to module variables and statics. Their
// defaults are their values now that the whole load has ended.
func (t *reload) mergeVariables(live map[*module]contents) {
	m := t.variables
	for _, module := range t.rerun {
		for _, s := range t.defined[module] {
			if s.prototype != nil {
				s.link(t)
			}
		}
	}
	holders := t.readDefaults(live)
	for _, h := range holders {
		for _, now := range h.next.members {
			if !slices.Contains(h.transient, unit.PrivateName(now.name)) {
				m.pairShapes(h.old.member(now.name), now.shape)
			}
		}
	}
	for _, h := range holders {
		t.mergeHolder(h)
	}
	m.refreshBodies()
	// What the files put into other files' data must be the objects that stayed, too.
	isHolder := map[*goja.Object]bool{}
	for _, h := range holders {
		isHolder[h.object] = true
	}
	if len(m.kept) > 0 {
		t.before.changed(func(object *goja.Object, now contents) {
			if !isHolder[object] {
				m.repointIn(object, now)
			}
		})
		m.repoint(t.before)
	}
	for _, h := range holders {
		t.keepDefaults(h)
	}
}

func (t *reload) readDefaults(live map[*module]contents) (holders []*holder) {
	reader := t.newReader(t.before)
	for fresh := range t.variables.kept {
		reader.classParts[fresh] = true
	}
	for _, m := range t.rerun {
		for _, s := range t.defined[m] {
			reader.noteMethods(prototypeOf(s.constructor))
		}
		defaults := &shape{kind: keyed}
		for _, variable := range m.unit.Variables {
			value := reader.shape(m.scope.Get(variable.Key), defaults, variable.Key)
			value.written = variable.Initializer
			defaults.members = append(defaults.members, member{shape: value})
		}
		holders = append(holders, &holder{object: m.scope, live: live[m].byID(unchanged), old: m.defaults, next: defaults, store: func(s *shape) { m.defaults = s }})
		for _, s := range t.defined[m] {
			h := &holder{object: s.constructor, live: s.liveStatics.byID(unchanged), old: s.statics, next: &shape{kind: keyed, name: s.name}}
			h.store = func(statics *shape) { s.statics = statics }
			reader.fillEntries(h.next, slices.DeleteFunc(t.read(s.constructor).entries, func(e entry) bool { return e.Value == nil }))
			for _, decorated := range t.b.Decorations(s.constructor) {
				if decorated.Static {
					h.transient = append(h.transient, decorated.Name)
				}
			}
			holders = append(holders, h)
		}
	}
	return holders
}

func (t *reload) mergeHolder(h *holder) {
	m := t.variables
	for _, now := range h.next.members {
		was, current := h.old.member(now.name), h.live[now.name].Value
		var value goja.Value
		switch {
		case current == nil || slices.Contains(h.transient, unit.PrivateName(now.name)):
			value = m.adopt(now.shape, now.value)
		case was == nil: // play had set it before the code declared it
			value = current
		default:
			t.noteRenumbered(was, now.shape)
			value = m.merge(current, was, now.shape, now.value)
		}
		if !same(value, now.value) {
			_ = h.object.Set(now.name, value) // a class that froze itself keeps its fresh statics
		}
	}
	// A static that the class no longer declares stays, if it is play's own.
	for _, id := range sortedNames(h.live) {
		current, was := h.live[id], h.old.member(id)
		if _, present := t.b.Objects.Property(h.object, id); !present && t.classes[h.object] != nil && current.Value != nil && (was == nil || !m.untouched(current.Value, was)) {
			_ = define(h.object, current.Property)
		}
	}
}

func sortedNames(entries map[any]entry) (names []string) {
	for _, e := range entries {
		names = append(names, e.Name)
	}
	slices.Sort(names)
	return names
}

// keepDefaults makes the new shapes the ones that the next reload compares with.
func (t *reload) keepDefaults(h *holder) {
	own := func(root *shape, owned bool) {
		root.walk(func(part *shape) {
			if object, ok := part.value.(*goja.Object); ok && part.kind != reference {
				if owned {
					t.owned[object] = part
				} else if t.owned[object] == part {
					delete(t.owned, object)
				}
			}
		})
	}
	h.next.walk(func(part *shape) {
		part.value, part.target, part.index = t.variables.canonical(part.value), nil, nil
		for i := range part.members {
			part.members[i].key = t.variables.canonical(part.members[i].key)
		}
	})
	if h.old != nil {
		// A variable that an edit removed keeps its default, in case the edit is undone.
		for _, was := range h.old.members {
			if property, _ := t.b.Objects.Property(h.object, was.name); property.Value != nil && h.next.member(was.name) == nil {
				was.parent = h.next
				h.next.members = append(h.next.members, was)
			}
		}
		h.next.index = nil
		own(h.old, false)
	}
	own(h.next, true)
	h.store(h.next)
	t.onFailure(func() {
		if own(h.next, false); h.old != nil {
			own(h.old, true)
		}
	})
}

// noteRenumbered names an enum whose numbers moved, since only a @field holds a member by name.
func (t *reload) noteRenumbered(old, next *shape) {
	if old.made != seam.PlainObject || next.made != seam.PlainObject {
		return
	}
	for _, was := range old.members {
		now := next.member(was.name)
		if was.kind != primitive || now == nil || now.kind != primitive || !goja.IsNumber(was.value) || same(was.value, now.value) {
			continue
		}
		if reverse := old.member(was.value.String()); reverse != nil && reverse.kind == primitive && reverse.value.String() == was.name {
			t.report.Notes = append(t.report.Notes, fmt.Sprintf(
				"enum %s was renumbered: a @field({ enum }) keeps its member, but anything else that holds one keeps the old number", next.name))
			return
		}
	}
}
