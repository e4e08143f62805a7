package live

import (
	"sync/atomic"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/storage"
)

// classLookup is the way from a field's type to the project's classes.
//
// A type outlives its runtime, as in a cached prefab or a tuned value, and must not keep all the
// runtime's objects alive. So once that has closed, the type sees the classes of the one in its place.
type classLookup struct {
	own     *dataClasses // nil once its runtime has closed
	present func() *Runtime
}

// runtimes numbers the runtimes, so that no two share a generation of classes.
var runtimes atomic.Uint64

// classes gives nil between one runtime and the next.
func (l *classLookup) classes() *dataClasses {
	if l.own != nil {
		return l.own
	}
	if present := l.present(); present != nil {
		return present.data
	}
	return nil
}

func (l *classLookup) Generation() uint64 {
	if d := l.classes(); d != nil {
		return d.runtime<<32 | d.generationNow()
	}
	return 0
}

func (l *classLookup) Find(name, base string) *storage.Class {
	if d := l.classes(); d != nil {
		if found := d.describe(d.find(name, d.find(base, nil))); found != nil {
			return &found.Class
		}
	}
	return nil
}

func (l *classLookup) Family(name string) []*storage.Class {
	if d := l.classes(); d != nil {
		return d.family(name)
	}
	return nil
}

// Named and Of make and read objects, so they are only for the runtime's own use. They give nil for a script's class too.
func (l *classLookup) Named(name string) *seam.Class {
	if l.own == nil {
		return nil
	}
	return l.own.describe(l.own.find(name, nil))
}

func (l *classLookup) MadeBy(object *goja.Object) string {
	if l.own == nil {
		return ""
	}
	return l.own.madeBy(object)
}

func (l *classLookup) Of(prototype *goja.Object) *seam.Class {
	if l.own == nil {
		return nil
	}
	l.own.refresh()
	return l.own.describe(l.own.byPrototype[prototype])
}

// ScriptsDefine reports whether any class that extends Script has a field, a method or an accessor of a name.
func (r *Runtime) ScriptsDefine(name string) bool {
	for _, known := range r.classes {
		if !r.b.Handles.ExtendsScript(known.prototype) {
			continue
		}
		if fieldOf(known.newest(), name) != nil {
			return true
		}
		for prototype := known.prototype; r.b.Handles.ExtendsScript(prototype); prototype = prototype.Prototype() {
			if _, found := r.b.Objects.Property(prototype, name); found {
				return true
			}
		}
	}
	return false
}
