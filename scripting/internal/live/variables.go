package live

import (
	"path"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// This file applies the merge rule to the module variables and statics that a file has rebuilt.

// liveStatics is what a class's statics were before they were made again.
type liveStatics struct {
	class   *class
	entries []entry
}

// clearRebuilt takes away what the file is about to make again, so that the run sees only its own defaults.
func (t *reload) clearRebuilt(v *version) {
	for _, variable := range v.file.Variables {
		id := v.identity(variable)
		if !t.rebuilt[id] {
			continue
		}
		if t.guard.parts[id] != nil {
			t.guard.forget()
		}
		if variable.HoldsClass() {
			t.resetStatics(t.hoistedClass(v.identity(variable.Class)))
			continue
		}
		if lasting := id.function; lasting != nil && variable.Kind != resolve.DeclaredFunction { // it has become an arrow in a const
			put(t, t.lasting, lasting, false)
			set(t, &id.function, nil)
			t.storeDefault(id, t.newReader().shape(lasting, nil, variable.Name))
		}
		if id.defaults != nil {
			t.file.live[id] = t.valueOf(id)
		}
		t.undeclare(v.module, variable)
	}
}

// statics reads a class's static fields, without its methods.
func (r *Runtime) statics(known *class) []entry {
	return slices.DeleteFunc(r.read(known.constructor).entries, func(e entry) bool {
		_, isMethod := known.written[known.constructor][slotKey{name: e.Name}]
		return e.Value == nil || isMethod || isMark(e.Name)
	})
}

func (t *reload) resetStatics(known *class) {
	held := liveStatics{class: known}
	if known.constructor != nil {
		held.entries = t.statics(known)
		t.preserve(known.constructor)
		// A frozen class refuses. It is about to become a fresh one, or else keeps its statics, which the merge then reports.
		for _, e := range held.entries {
			_ = known.constructor.Delete(e.Name)
		}
		if t.guard.existed(known.constructor) {
			t.guard.accept(known.constructor)
			t.guard.disown(known.constructor)
		}
	}
	t.file.statics = append(t.file.statics, held)
}

// isRebuilding reports whether an object is a class whose statics are being made again.
func (t *reload) isRebuilding(object *goja.Object) bool {
	return t.file != nil && t.classes[object] != nil && slices.ContainsFunc(t.file.statics, func(held liveStatics) bool { return held.class.constructor == object })
}

func (t *reload) transientStatics(known *class) (names []string) {
	for _, decorated := range t.b.Decorations(known.constructor) {
		if decorated.Static && decorated.Transient {
			names = append(names, decorated.Name)
		}
	}
	return names
}

// holder is one variable or static, with the value that it had before the file ran.
type holder struct {
	object    *goja.Object
	key       string
	live      goja.Value
	old, next *shape
	// suspect is false if nothing was edited that it rests on. It then stays as it is, whatever the run made.
	suspect, transient bool
	variable           *identity // that dependants know it by; may be nil
	written            site      // zero for a static that its class does not declare
}

func (t *reload) mergeVariables() {
	m := t.newMerger()
	holders, statics := t.readDefaults()
	for _, h := range holders {
		m.takeOver(h, holders)
	}
	for _, h := range holders {
		if !h.transient {
			m.pairShapes(h.old, h.next)
		}
	}
	for _, h := range holders {
		m.mergeHolder(h)
	}
	for i, held := range t.file.statics {
		m.keepPlaysStatics(held, statics[i])
	}
	// What the file put into other files' data must be the objects that stayed, too.
	if len(m.kept) > 0 {
		for _, object := range t.file.written {
			if object != nil {
				m.repointIn(object, m.read(object))
			}
		}
		m.repoint()
	}
	for _, h := range holders {
		h.next.walk(func(part *shape) {
			part.value, part.target, part.index = m.canonical(part.value), nil, nil
			for i := range part.members {
				part.members[i].key = m.canonical(part.members[i].key)
			}
		})
		if h.object == t.file.version.module.scope && (h.suspect || h.old == nil) {
			t.storeDefault(h.variable, h.next)
		}
	}
	for i, held := range t.file.statics {
		t.storeStatics(held.class, statics[i])
	}
	for _, h := range holders {
		t.listIfAdded(h)
	}
	if t.guard.outgrown || len(t.file.statics) > 0 {
		t.guard.forget()
	}
}

// listIfAdded is for a variable or a static that the edit has added, or brought back.
func (t *reload) listIfAdded(h *holder) {
	if h.object != t.file.version.module.scope {
		if h.old == nil && !h.transient {
			t.addHome(staticHome(h.object, h.next, h.object.Get(h.key)))
		}
		return
	}
	if h.old == nil || t.revived[h.variable] {
		if added := t.variableHome(h.variable, h.next); added != nil {
			t.addHome(added)
		}
	}
}

func staticHome(class *goja.Object, defaults *shape, value goja.Value) *home {
	return &home{holder: class, key: defaults.name, name: defaults.name, path: defaults.path(), value: value, defaults: defaults}
}

// readDefaults reads each default as it is at the end of its own file. What later files do to it counts as play.
func (t *reload) readDefaults() (holders []*holder, statics []*shape) {
	v, reader := t.file.version, t.newReader()
	if t.first {
		for _, variable := range v.file.Variables {
			if variable.HoldsClass() {
				t.file.statics = append(t.file.statics, liveStatics{class: v.identity(variable.Class).class})
			}
		}
	}
	statics = make([]*shape, len(t.file.statics))
	readStatics := func(index int, variable *identity) {
		known, live := t.file.statics[index].class, contents{entries: t.file.statics[index].entries}.byID(unchanged)
		statics[index] = &shape{kind: keyed, name: known.newest().Name}
		reader.fillEntries(statics[index], t.statics(known))
		transient := t.transientStatics(known)
		for _, now := range statics[index].members {
			var written site
			for _, field := range known.newest().Statics {
				if field.Name == displayName(now.name) {
					written = site{known.identity.version, field}
				}
			}
			holders = append(holders, &holder{
				object: known.constructor, key: now.name, live: live[now.name].Value, old: known.statics.member(now.name), next: now.shape,
				suspect: variable == nil || t.suspect[variable], transient: slices.Contains(transient, displayName(now.name)), variable: variable, written: written,
			})
		}
	}
	for _, variable := range v.file.Variables {
		id := v.identity(variable)
		switch {
		case !t.rebuilt[id] && !t.first || variable.Kind == resolve.ClassPart || id.function != nil:
		case variable.HoldsClass():
			readStatics(slices.IndexFunc(t.file.statics, func(held liveStatics) bool { return held.class == v.identity(variable.Class).class }), id)
		default:
			name := variable.Name
			if isJSON(v) && variable == v.file.Variables[0] { // the author knows it only as the file
				name = path.Base(v.module.path)
			}
			next := reader.shape(t.valueOf(id), nil, name)
			next.rewritten = t.steps[v.identity(variable.Declaration)] == edited
			holders = append(holders, &holder{object: v.module.scope, key: variable.Key, live: t.file.live[id], old: id.defaults, next: next, suspect: t.suspect[id], variable: id, written: id.site})
		}
	}
	for index := range statics {
		if statics[index] == nil { // of a class that a function made
			readStatics(index, nil)
		}
	}
	return holders, statics
}

func (m *merger) mergeHolder(h *holder) {
	value := h.live
	m.holder = h.object
	if h.written.entry != nil {
		m.declarations[h.next] = h.written
	}
	switch {
	case h.live == nil || h.transient:
		value = m.adopt(h.next, h.next.value)
	case h.old == nil: // play had set it before the code declared it
	case h.suspect:
		if m.edited(h.old, h.next) {
			m.changed[h.variable] = true
			m.noteRenumbered(h.old, h.next)
		}
		m.noteOpaque(h.old, h.next, h.written)
		value = m.merge(h.live, h.old, h.next, h.next.value)
	}
	if !same(value, h.next.value) && h.object.Set(h.key, value) != nil {
		m.note("%s has gone back to its default, because its class is frozen", h.next.path())
	}
}

// keepPlaysStatics puts back each static that the class does not declare, if it is play's own.
func (m *merger) keepPlaysStatics(held liveStatics, next *shape) {
	for _, current := range held.entries {
		was := held.class.statics.member(current.Name)
		if next.member(current.Name) != nil {
			continue
		}
		stays := was == nil || !m.untouched(current.Value, was)
		if stays && define(held.class.constructor, current.Property) != nil {
			m.note("%s.%s is lost, because its class is now frozen", next.name, displayName(current.Name))
		} else if was != nil {
			m.deleteMember(staticHome(held.class.constructor, was, current.Value), stays, false)
		}
	}
}

func (t *reload) storeDefault(variable *identity, next *shape) {
	t.transferOwnership(variable.defaults, next)
	set(t, &variable.defaults, next)
}

func (t *reload) storeStatics(known *class, next *shape) {
	t.transferOwnership(known.statics, next)
	set(t, &known.statics, next)
}

// transferOwnership makes the objects of a new default the ones that other defaults can only name. Either may be nil.
func (t *reload) transferOwnership(old, next *shape) {
	own := func(root *shape, owned bool) {
		if root == nil {
			return
		}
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
	own(old, false)
	own(next, true)
	t.onFailure(func() {
		own(next, false)
		own(old, true)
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
			t.note("enum %s was renumbered: a @field({ enum }) keeps its member, and so does a value that is still its default, but any other keeps the old number", next.name)
			return
		}
	}
}
