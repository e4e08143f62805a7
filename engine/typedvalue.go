package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file checks a value that a person has typed or picked: that it fits, and that what it names is there.

// checkTyped checks a value for a field, and turns the entity names in it into keys.
func (in *Instance) checkTyped(index int, typed *jsonc.Node) (*jsonc.Node, error) {
	w, field := in.entity.world, in.Type().Schema().Fields[index]
	value, err := field.Decode(typed)
	switch {
	case err != nil:
		err = withoutPlace(err)
	case value == nil:
		return typed, nil
	default:
		value = storage.MapRefs(value, func(ref storage.Ref) storage.Ref {
			if ref == "" {
				return ""
			}
			target, lookupErr := w.Lookup(string(ref))
			err = cmp.Or(err, lookupErr)
			return refTo(target)
		})
	}
	if err == nil && len(targetsOf(field.Type, value)) > 0 {
		shown := in.inspect(func(index int) storage.Value { return in.liveData(index) })[index].Value
		old, _, _ := field.Read(shown, nil) // nil if play has put something else there
		err = w.missingTarget(field.Type, value, old, w.findFile)
	}
	if err != nil {
		return nil, fmt.Errorf("%s.%s: %w", in.TypeName(), field.Name, err)
	}
	return field.Type.Encode(value)
}

// checkComponentTargets leaves it to SetComponent to refuse an unknown name, or a value that does not fit.
func (e *Entity) checkComponentTargets(name string, values *jsonc.Node) error {
	for _, schema := range e.world.options.Registry.Components() {
		if schema.Name != name {
			continue
		}
		for _, field := range schema.Fields {
			if values.Get(field.Name) == nil {
				continue
			}
			value, _ := field.Decode(values.Get(field.Name))
			old, _ := e.ComponentField(name, field.Name)
			if err := e.world.missingTarget(field.Type, value, old, e.world.findFile); err != nil {
				return fmt.Errorf("%s.%s: %w", name, field.Name, err)
			}
		}
	}
	return nil
}

// findFile asks in a way that a replay can stand in for, since the file may come or go later.
func (w *World) findFile(path string) error {
	_, err := w.Exchange("find file "+path, func() ([]byte, error) { return nil, w.disk.Find(path) })
	return err
}

// target is a file, or a script on an entity, that a value names.
type target struct {
	path   string
	entity storage.Ref
	script string
}

func targetsOf(t storage.Type, value storage.Value) (targets []target) {
	t.Walk(value, func(t storage.Type, part storage.Value) {
		if path, _ := part.(string); path != "" && t.Kind.Traits().Path {
			targets = append(targets, target{path: path})
		}
		if ref, _ := part.(storage.Ref); ref != "" && t.Kind == storage.Script {
			targets = append(targets, target{entity: ref, script: t.Script})
		}
	})
	return targets
}

// missingTarget gives an error for the first file or script that a value names and that is not there.
// It passes over those that old names too, or one bad item would make the rest of its list read-only.
func (w *World) missingTarget(t storage.Type, value, old storage.Value, findFile func(path string) error) error {
	excused := map[target]bool{}
	for _, each := range targetsOf(t, old) {
		excused[each] = true
	}
	for _, each := range targetsOf(t, value) {
		switch e := w.ByKey(string(each.entity)); {
		case excused[each]:
		case each.path != "":
			if err := findFile(each.path); err != nil {
				return err
			}
		case e != nil && !e.HasScript(each.script):
			return fmt.Errorf("entity %q has no %s", cmp.Or(e.name, e.key), each.script)
		}
		excused[each] = true
	}
	return nil
}

// subtype is a BehaviorType of a language that has inheritance.
type subtype interface {
	// Extends reports whether a field whose type is some script's takes this one.
	Extends(script string) bool
}

// extends gives false for a kind that is nil.
func extends(kind BehaviorType, script string) bool {
	if inherits, ok := kind.(subtype); ok {
		return inherits.Extends(script)
	}
	return kind != nil && kind.Schema().Name == script
}

// HasScript reports whether the entity has a script of some type, or of a subclass. A field of that type takes no other entity.
func (e *Entity) HasScript(script string) bool {
	return slices.ContainsFunc(e.instances, func(in *Instance) bool { return !in.doomed && extends(in.Type(), script) })
}
