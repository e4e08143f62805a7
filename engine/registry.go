package engine

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/filbert/filbert/storage"
)

// Registry holds what a host adds to its worlds. The zero value has only the
// built-in components. Fill it before making worlds; they may then share it.
type Registry struct {
	behaviors  map[string]*nativeType
	components []*structType
	ownSprite  bool
	systems    []systemMaker
}

// AddBehavior registers a native behaviour. prototype points to a struct whose
// values are the defaults; see [Tick] for its hooks and [FieldTag] for its fields.
func (r *Registry) AddBehavior(name string, prototype any) error {
	if r.behaviors[name] != nil {
		return fmt.Errorf("two native behaviours are called %q", name)
	}
	native, err := newNativeType(name, prototype)
	if err != nil {
		return fmt.Errorf("native behaviour %s: %w", name, err)
	}
	if r.behaviors == nil {
		r.behaviors = map[string]*nativeType{}
	}
	r.behaviors[name] = native
	return nil
}

// BehaviorNames lists the native behaviours, sorted.
func (r *Registry) BehaviorNames() []string { return slices.Sorted(maps.Keys(r.behaviors)) }

// BehaviorSchema describes the native behaviour whose prototype has a Go type, or gives nil. Of several, it takes the first by name.
func (r *Registry) BehaviorSchema(pointer reflect.Type) (found *storage.Schema) {
	for _, native := range r.behaviors {
		if native.prototype.Addr().Type() == pointer && (found == nil || native.schema.Name < found.Name) {
			found = native.schema
		}
	}
	return found
}

func (r *Registry) behavior(name string) *nativeType {
	if native := r.behaviors[name]; native != nil {
		return native
	}
	var renamed *nativeType
	for _, native := range r.behaviors {
		if slices.Contains(native.schema.Formerly, name) && (renamed == nil || native.schema.Name < renamed.schema.Name) {
			renamed = native
		}
	}
	return renamed
}

// AddComponent registers a component: plain data that scenes store under name.
// prototype points to a struct as for AddBehavior. If it has a method
// `Check() error`, every change must pass it. A host's own "sprite" takes the place of [Sprite].
func (r *Registry) AddComponent(name string, prototype any) error {
	if taken := r.component(name); taken != nil && taken != builtInSprite {
		return fmt.Errorf("two components are called %q", name)
	}
	kind, err := newStructType(name, prototype)
	if err != nil {
		return fmt.Errorf("component %s: %w", name, err)
	}
	r.components = append(r.components, kind)
	// "Sprite" counts too, since the typings would give both the same name.
	r.ownSprite = r.ownSprite || strings.EqualFold(name, builtInSprite.schema.Name)
	return nil
}

// offers is false for the built-in sprite if the host has its own, as one written before there was a built-in may.
func (r *Registry) offers(kind *structType) bool { return kind != builtInSprite || !r.ownSprite }

// Components describes the built-in and added components.
func (r *Registry) Components() (schemas []*storage.Schema) {
	for _, kind := range slices.Concat(builtInComponents, r.components) {
		if r.offers(kind) {
			schemas = append(schemas, kind.schema)
		}
	}
	return schemas
}

func (r *Registry) component(name string) *structType {
	for _, kinds := range [][]*structType{builtInComponents, r.components} {
		for _, kind := range kinds {
			if kind.schema.Name == name && r.offers(kind) {
				return kind
			}
		}
	}
	return nil
}

type systemMaker struct {
	name string
	make func(*World) System
}

// AddSystem has every world make a system when it enters Play, before any hook runs.
func (r *Registry) AddSystem(name string, make func(*World) System) {
	r.systems = append(r.systems, systemMaker{name: name, make: make})
}

// SystemNames lists the systems, in the order that they were added.
func (r *Registry) SystemNames() (names []string) {
	for _, maker := range r.systems {
		names = append(names, maker.name)
	}
	return names
}
