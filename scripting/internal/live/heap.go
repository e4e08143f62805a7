package live

import (
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/gojaprivate"
)

// heap lists the objects that the game can reach: through its variables, its scripts, its timers, its suspended calls, and the closures
// in any of those. It is one pass over all the state, so a reload makes it only for an edit that needs it, and only once.
//
// It cannot see what only a promise, a package's closure or the host holds.
func (t *reload) heap() []*goja.Object {
	if t.objects != nil {
		return t.objects
	}
	seen, objects := map[*goja.Object]bool{}, []*goja.Object{}
	add := func(object *goja.Object) {
		if !seen[object] && !t.foreign[object] {
			seen[object], objects = true, append(objects, object)
		}
	}
	var roots []goja.Value
	for _, name := range slices.Sorted(maps.Keys(t.roots)) {
		modules := t.roots[name].modules
		for _, path := range slices.Sorted(maps.Keys(modules)) {
			if v := modules[path].version; v != nil {
				for _, variable := range v.file.Variables {
					roots = append(roots, t.valueOf(v.identity(variable)))
				}
			}
		}
	}
	scripts := t.scripts(nil)
	for _, s := range scripts {
		for _, e := range t.appendProperties(nil, s.script.Object) {
			roots = append(roots, e.Value)
		}
	}
	for _, started := range t.pending(scripts) {
		if !started.IsTask() && !t.ends(started.Site) { // a task's function has been called already
			for _, function := range started.Functions {
				roots = append(roots, function)
			}
		}
	}
	contents{items: slices.Concat(roots, t.globals(), t.taskLocals())}.each(add)
	for i := 0; i < len(objects); i++ {
		held := t.readDefault(objects[i])
		held.each(add)
		if held.kind != seam.PlainObject && held.kind != seam.ArrayObject {
			contents{items: t.heldByGenerator(objects[i])}.each(add)
		}
		if known := t.classes[objects[i]]; known != nil {
			add(known.prototype)
		}
	}
	t.objects = objects
	return objects
}

// globals gives what scripts have put on globalThis.
func (r *Runtime) globals() (values []goja.Value) {
	global := gojaprivate.MakeLazy(r.VM.GlobalObject())
	for _, name := range global.Names() {
		if !global.IsMade(name) {
			continue // a built-in that no one has used
		}
		if property, _ := r.b.Objects.Property(r.VM.GlobalObject(), name); property.Enumerable {
			values = append(values, property.Value)
		}
	}
	return values
}

// instancesOf lists the helper objects of a class and of its subclasses.
func (t *reload) instancesOf(known *class) (objects []*goja.Object) {
	for _, object := range t.heap() {
		if t.isInstance(object, known) {
			objects = append(objects, object)
		}
	}
	return objects
}

func (t *reload) isInstance(object *goja.Object, known *class) bool {
	if kind := t.b.Objects.Kind(object); t.lasting[object] || kind == seam.EngineObject || object.ExportType() == proxyType {
		return false
	}
	for prototype := object.Prototype(); prototype != nil && prototype.ExportType() != proxyType; prototype = prototype.Prototype() {
		if prototype == known.prototype {
			return true
		}
	}
	return false
}

// classesOf lists the lasting classes that were written at one place.
func (t *reload) classesOf(id *identity) (found []*class) {
	for _, known := range t.classes {
		if known.identity == id {
			found = append(found, known)
		}
	}
	slices.SortFunc(found, func(a, b *class) int { return strings.Compare(a.suffix, b.suffix) })
	return found
}
