package live

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
)

// This file merges an edit into objects that are frozen or sealed.

func (r *Runtime) extensible(object *goja.Object) bool {
	return r.collections.isExtensible(goja.FunctionCall{Arguments: []goja.Value{object}}).ToBoolean()
}

func (r *Runtime) frozen(object *goja.Object) bool {
	return r.collections.isFrozen(goja.FunctionCall{Arguments: []goja.Value{object}}).ToBoolean()
}

// fitsInside reports whether an object that takes no new keys can take an edit all the same. The members must be the same
// ones in the same order. A frozen object takes no new values either, so each edited member must follow the edit in place.
func (m *merger) fitsInside(object *goja.Object, old, next *shape) bool {
	if !byMember(old, next) || !m.sameMembers(old, next) {
		return false
	}
	if !m.frozen(object) {
		return true
	}
	for i, now := range next.members {
		was := old.members[i].shape
		if m.edited(was, now.shape) && (!pairable(was, now.shape) || !m.takesEdits(was)) {
			return false
		}
	}
	return true
}

// canCopy reports whether a frozen array or record can give way to a copy, which takes the edit and is frozen in its turn.
// Unlike the fresh value, the copy holds the rows that the game is using.
//
//	const GUNS = Object.freeze([{ name: "bow" }]);
//	const GUNS = Object.freeze([{ name: "club" }, { name: "bow" }]); // another array, but the same bow
func (m *merger) canCopy(v versions) bool {
	object, ok := m.stillLike(v.live, v.old)
	made, isObject := v.fresh.(*goja.Object)
	return ok && isObject && !v.old.varies && byMember(v.old, v.next) && (v.old.made == seam.ArrayObject || v.old.made == seam.PlainObject) &&
		m.frozen(object) && m.frozen(made) && len(m.symbolsOf(made)) == 0
}

// openCopy makes the copy that canCopy allows, and queues its members to be merged.
func (m *merger) openCopy(v versions) *goja.Object {
	original := v.live.(*goja.Object)
	held := m.read(original)
	duplicate := m.VM.NewObject()
	if held.kind == seam.ArrayObject {
		duplicate = m.VM.NewArray()
	}
	must(duplicate.SetPrototype(original.Prototype()))
	must(m.write(duplicate, contents{}, held))
	if v.old.kind == list {
		m.rowPlaces[livePart{duplicate, v.old}] = m.findRows(v, held.items)
	}
	m.keep(v)
	m.kept[v.fresh.(*goja.Object)] = duplicate
	m.adopted = append(m.adopted, adoption{duplicate, v.next})
	m.copies = append(m.copies, duplicate)
	v.live = duplicate
	m.opened = append(m.opened, v)
	return duplicate
}

func (m *merger) freezeCopies() {
	for len(m.copies) > 0 {
		mustValue(m.collections.freeze(goja.Undefined(), pop(&m.copies)))
	}
}
