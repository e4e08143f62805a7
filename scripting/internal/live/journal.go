package live

import (
	"errors"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate"
)

// journal holds the way back from each change that a reload has made, so that it takes effect whole or not at all.
type journal struct {
	undo []func()
	// failAt, if it is not 0, makes the reload fail on noting that many changes. Tests try every one.
	failAt int
}

var errInjected = errors.New("a test has made the reload fail here")

// onFailure notes how to undo a change. It may be called just before the change or just after.
func (j *journal) onFailure(undo func()) {
	j.undo = append(j.undo, undo)
	if len(j.undo) == j.failAt {
		panic(errInjected)
	}
}

// rollBack undoes the changes, newest first.
func (j *journal) rollBack(attempt func(step func())) {
	for _, undo := range slices.Backward(j.undo) {
		attempt(undo)
	}
}

// set assigns to a variable of Go's, undoably.
func set[T any](t *reload, variable *T, value T) {
	was := *variable
	t.onFailure(func() { *variable = was })
	*variable = value
}

// put sets a key, or with the zero value deletes it, undoably.
func put[K, V comparable](t *reload, table map[K]V, key K, value V) {
	var none V
	store := func(value V) {
		if value == none {
			delete(table, key)
		} else {
			table[key] = value
		}
	}
	was := table[key]
	t.onFailure(func() { store(was) })
	store(value)
}

// rewrite changes an object's contents, undoably. It reports whether the object took all of the change.
func (t *reload) rewrite(object *goja.Object, now, wanted contents) bool {
	if now.equal(wanted) {
		return true
	}
	t.onFailure(func() { must(t.write(object, t.read(object), now)) })
	err := t.write(object, now, wanted)
	t.guard.accept(object)
	return err == nil
}

// preserve notes an object's contents before a change that is not made through rewrite.
func (t *reload) preserve(object *goja.Object) {
	was := t.read(object)
	t.onFailure(func() { must(t.write(object, t.read(object), was)) })
}

// ifReloading notes how to undo a change that play makes too, such as a hand-over.
func (r *Runtime) ifReloading(undo func()) {
	if r.reloading != nil {
		r.reloading.onFailure(undo)
	}
}

// become gives a function the body of another. It keeps its identity, and the properties that it has been given.
func (r *Runtime) become(old, fresh *goja.Object) {
	extras, prototype := r.read(old).entries, prototypeOf(old)
	symbols := r.symbolSlots(old)
	r.ifReloading(gojaprivate.Become(old, fresh))
	r.bodies++
	for _, extra := range extras {
		must(define(old, extra.Property))
	}
	for _, slot := range symbols {
		must(slot.install(old))
	}
	// What an old-style constructor has made must stay its instances.
	if prototype != nil && prototypeOf(old) != nil {
		gojaprivate.SetPrototypeProperty(old, prototype)
	}
}
