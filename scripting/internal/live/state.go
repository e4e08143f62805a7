package live

import (
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/state"
)

// State copies the private fields of some instances, and the project's module variables and statics.
func (r *Runtime) State(instances []*engine.Instance) *state.Snapshot {
	var roots []state.Root
	for _, instance := range instances {
		if s, ok := instance.Behavior().(*script); ok && s.script.Object != nil {
			roots = append(roots, state.Root{Entity: instance.Entity().Key(), Prefix: instance.TypeName() + ".", Object: s.script.Object, Keep: s.holdsState})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.roots)) {
		modules := r.roots[name].modules
		for _, path := range slices.Sorted(maps.Keys(modules)) {
			roots = append(roots, modules[path].stateRoots()...)
		}
	}
	source := state.Source{Glue: r.b, Name: displayName, Foreign: func(object *goja.Object) bool { return r.foreign[object] }}
	var snapshot *state.Snapshot
	if err := r.Unhurried(func() { snapshot = state.Read(source, roots) }); err != nil {
		return &state.Snapshot{} // a comparison then says that it was not whole
	}
	return snapshot
}

// holdsState leaves out what the world's facts cover. An object in a @field may have more in it than is stored.
func (s *script) holdsState(property seam.Property) bool {
	_, isObject := property.Value.(*goja.Object)
	isField := slices.ContainsFunc(s.kind.fields, func(slot fieldSlot) bool { return slot.key == property.Name })
	return !isEngineKey(property.Name) && (isObject || !isField)
}

func (m *module) stateRoots() []state.Root {
	if m.unit == nil || m.unit.Package {
		return nil
	}
	isStatic := func(property seam.Property) bool {
		return !slices.Contains(functionOwn, property.Name) && !isMark(property.Name)
	}
	// The keys that start with < are the compiler's.
	roots := []state.Root{{Prefix: m.path + ":", Object: m.scope, Keep: func(property seam.Property) bool { return !strings.HasPrefix(property.Name, "<") }}}
	for _, class := range m.version.file.Classes {
		if known := m.version.identity(class).class; known != nil && known.constructor != nil {
			roots = append(roots, state.Root{Prefix: m.path + ":" + class.Name + ".", Object: known.constructor, Keep: isStatic})
		}
	}
	return roots
}
