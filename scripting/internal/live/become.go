package live

import (
	"reflect"

	"github.com/dop251/goja"
)

// goja keeps all that an object is behind one interface field, and the *Object is
// only its identity. Swapping that field gives a function a new body at no cost
// per call, where a forwarding function would tax every call for ever.
//
// This is the one place that reaches into goja. If the field ever goes, whole
// objects are copied instead, which differs only in forgetting WeakMap entries.
var implementationField, hasImplementationField = reflect.TypeFor[goja.Object]().FieldByName("self")

func implementation(object *goja.Object) reflect.Value {
	value := reflect.ValueOf(object).Elem()
	if !hasImplementationField {
		return value
	}
	return reflect.NewAt(implementationField.Type, value.FieldByIndex(implementationField.Index).Addr().UnsafePointer()).Elem()
}

// become makes old behave as fresh does, and keeps its identity.
func (t *reload) become(old, fresh *goja.Object) {
	saved := *old
	implementation(old).Set(implementation(fresh))
	t.onFailure(func() { implementation(old).Set(implementation(&saved)) })
}

// swapBody is become for a function, which keeps the properties that it has been given.
func (t *reload) swapBody(old, fresh *goja.Object) {
	extras, prototype := t.read(old), prototypeOf(old)
	t.become(old, fresh)
	for _, extra := range extras.entries {
		must(define(old, extra.Property))
	}
	// An old-style constructor's objects must stay its instances.
	if made := prototypeOf(old); prototype != nil && made != nil && made.Get("constructor") == goja.Value(fresh) {
		methods := t.read(made)
		methods.entries[0].Value = old
		t.rewrite(prototype, t.read(prototype), methods)
		must(old.Set("prototype", prototype))
	}
}

// refreshBodies swaps in the new copies of unedited functions too, where that loses
// nothing, so that an error in one is reported at the line that it is on now.
func (m *merger) refreshBodies() {
	for fresh, live := range m.kept {
		if text := m.functionTextOf(fresh); m.isStale(text) && m.functionTextOf(live) == text && implementation(live).Interface() != implementation(fresh).Interface() {
			m.swapBody(live, fresh)
		}
	}
}

// isStale reports whether an unedited function has moved, or may now import from somewhere else.
func (t *reload) isStale(text string) bool {
	was, now := t.oldFunctions[text], t.newFunctions[text]
	return was != nil && now != nil && was.Stateless && now.Stateless && (was.Place != now.Place || t.relinked)
}
