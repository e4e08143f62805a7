package live

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// This file is for a default that cannot be looked into: a generator, an iterator, a promise or an object of the host's.
// Any two of them look equal, and nothing tells whether play has used one. So the live one stays, and the code tells whether to say so.
//
//	weather = sky(1); // edited to sky(3)

const cannotBeCompared Reason = "a generator, an iterator or a promise is not made again; assign it in the console or in onReload"

const belongsToHost Reason = "an object of the host's is not replaced; assign it in the console or in onReload"

// hidesItsState reports whether a shape is one of those.
func (r *Runtime) hidesItsState(s *shape) bool {
	object, ok := s.value.(*goja.Object)
	if !ok || s.kind != whole || len(s.members)+len(s.values) > 0 {
		return false
	}
	if r.b.Values.IsHostObject(object) {
		return true
	}
	var tag goja.Value
	if thrown := r.VM.Try(func() { tag = object.GetSymbol(goja.SymToStringTag) }); thrown != nil || !goja.IsString(tag) {
		return false // the built-in ones have a plain tag
	}
	name := tag.String()
	return name == "Promise" || strings.HasSuffix(name, "Generator") || strings.HasSuffix(name, "Iterator")
}

// noteOpaque reports each such part of a default whose initializer was edited, or rests on something that was.
func (m *merger) noteOpaque(old, next *shape, written site) {
	found := false
	next.walk(func(part *shape) { found = found || m.hidesItsState(part) })
	if !found {
		return
	}
	restsOnEdit := func(written site) bool {
		search := editSearch{reload: m.reload, seen: map[resolve.Entry]bool{}, skipsCoroutines: true}
		return written.entry != nil && search.restsOnEdit(written)
	}
	edited := restsOnEdit(written)
	m.walkPairs(old, next, func(was, now *shape) {
		reason := cannotBeCompared
		if now.made == seam.EngineObject {
			reason = belongsToHost
		}
		switch {
		case !m.hidesItsState(now) || m.edited(was, now) || reason == belongsToHost && was.value == now.value:
		case now == next && edited || now != next && restsOnEdit(m.helperFieldOf(now)):
			m.noteKept(now, reason)
		case edited: // the edit may have been to any part of the initializer
			m.note("kept %s, in case the edit of %s was meant for it: %s", m.nameOf(now), m.nameOf(next), reason)
		}
	})
}

// helperFieldOf gives where the class of a helper object declares one of its members, or the zero site.
func (r *Runtime) helperFieldOf(part *shape) site {
	if constructor, ok := part.parent.class.(*goja.Object); ok && r.classes[constructor] != nil {
		for _, known := range r.ancestry(constructor) {
			if field := fieldOf(known.newest(), displayName(part.name)); field != nil {
				return site{known.identity.version, field}
			}
		}
	}
	return site{}
}

// noteOpaqueFields is noteOpaque for the fields of a script.
func (tr *transition) noteOpaqueFields() {
	for _, change := range tr.fields {
		if change.transient {
			continue
		}
		var written site
		if known, field := tr.to.declaration(change.next.name); field != nil {
			written = site{known.identity.version, field}
		}
		tr.merger.noteOpaque(change.old, change.next, written)
	}
}
