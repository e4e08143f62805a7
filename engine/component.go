package engine

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/internal/merge"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// component is one component on one entity. With no kind, it is one that this
// world cannot use, carried along so that a saved game keeps it.
type component struct {
	name   string
	kind   *structType
	value  reflect.Value
	stored *storage.ScriptFields
	held   merge.Held
}

// Component gives a copy of the entity's component of type T, such as [Mesh].
func Component[T any](e *Entity) (value T, found bool) {
	if pointer := componentOf[T](e); pointer != nil {
		if _, isBody := any(pointer).(*Body); isBody {
			e.world.run.physics.refresh(e)
		}
		return *pointer, true
	}
	return value, false
}

func componentOf[T any](e *Entity) *T {
	for i := range e.components {
		if c := &e.components[i]; c.kind != nil && c.value.Type() == reflect.TypeFor[T]() {
			return c.value.Addr().Interface().(*T)
		}
	}
	return nil
}

// Components names the entity's components.
func (e *Entity) Components() (names []string) {
	for _, c := range e.components {
		if c.kind != nil {
			names = append(names, c.name)
		}
	}
	return names
}

// HasComponent reports whether the entity has the named component.
func (e *Entity) HasComponent(name string) bool { return e.component(name) != nil }

func (e *Entity) component(name string) *component {
	for i := range e.components {
		if c := &e.components[i]; c.name == name && c.kind != nil {
			return c
		}
	}
	return nil
}

// WithComponent lists the entities that have a component, in scene order.
func (w *World) WithComponent(name string) []*Entity {
	return slices.Clone(w.run.entities.byComponent.Under(name).All())
}

// ComponentField reads one value of a component.
func (e *Entity) ComponentField(name, field string) (storage.Value, error) {
	c := e.component(name)
	if c == nil {
		return nil, e.errNoComponent(name)
	}
	index, err := c.kind.fieldIndex(field)
	if err != nil {
		return nil, err
	}
	e.world.run.physics.refresh(e)
	return c.kind.getFor(e, c.value, index), nil
}

func (e *Entity) errNoComponent(name string) error {
	if e.state == dead {
		return e.errDestroyed()
	}
	return fmt.Errorf("entity %q has no %s", e.name, name)
}

func (t *structType) fieldIndex(name string) (int, error) {
	index := t.schema.Index(name)
	if index < 0 {
		return 0, fmt.Errorf("a %s has no %q%s", t.schema.Name, name, diag.Hint(name, t.schema.FieldNames()))
	}
	return index, nil
}

func (w *World) componentType(name string) (*structType, error) {
	if kind := w.options.Registry.component(name); kind != nil {
		return kind, nil
	}
	var names []string
	for _, schema := range w.options.Registry.Components() {
		names = append(names, schema.Name)
	}
	return nil, fmt.Errorf("no component is called %q%s", name, diag.Hint(name, names))
}

// SetComponent changes some values of a component, adding it with its defaults
// first if the entity lacks it. If any value is refused, nothing changes.
func (e *Entity) SetComponent(name string, values Fields) error {
	e.world.noteChange("SetComponent")
	w := e.world
	kind, err := w.componentType(name)
	if err := cmp.Or(err, e.Err()); err != nil {
		return err
	}
	w.run.physics.refresh(e)
	changed, c := kind.make(w), e.component(name)
	if c != nil {
		changed.Set(c.value)
	}
	for _, field := range sortedKeys(values) {
		index, err := kind.fieldIndex(field)
		if err != nil {
			return err
		}
		value, err := fieldValue(kind.schema.Fields[index].Type, values[field])
		if err != nil {
			return fmt.Errorf("%s.%s: %w", name, field, err)
		}
		kind.set(w, changed, index, value)
	}
	if err := w.checkComponent(kind, changed); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if c == nil {
		// One of this name may be there but unusable, as when its file had a bad value.
		e.components = slices.DeleteFunc(e.components, func(c component) bool { return c.name == name })
		e.addComponent(component{name: name, kind: kind, value: changed})
		return nil
	}
	c.value.Set(changed)
	w.run.physics.componentChanged(e, name, values)
	return nil
}

func (e *Entity) addComponent(c component) {
	e.components = append(e.components, c)
	if c.kind != nil && e.state == alive {
		e.world.run.entities.byComponent.Add(c.name, e)
		e.world.run.physics.componentChanged(e, c.name, nil)
	}
}

// RemoveComponent takes a component off the entity, if it is there.
func (e *Entity) RemoveComponent(name string) error {
	e.world.noteChange("RemoveComponent")
	if e.state == dead || e.component(name) == nil {
		return e.Err()
	}
	e.world.run.physics.refresh(e)
	e.components = slices.DeleteFunc(e.components, func(c component) bool { return c.name == name })
	if e.state == alive {
		e.world.run.entities.byComponent.Remove(name, e)
		e.world.run.physics.componentChanged(e, name, nil)
	}
	return nil
}

func (w *World) checkComponent(kind *structType, value reflect.Value) error {
	for i, goIndex := range kind.indexes {
		switch part := value.Field(goIndex).Addr().Interface().(type) {
		case *float64:
			if !finite(*part) {
				return errNumber(kind.schema.Fields[i].Name, "finite", *part)
			}
		case *mgl64.Vec3:
			if !finiteVec(*part) {
				return errNumber(kind.schema.Fields[i].Name, "finite", *part)
			}
		}
	}
	pointer := value.Addr().Interface()
	if collider, ok := pointer.(*Collider); ok {
		if err := w.run.physics.addLayers(append([]string{collider.Layer}, collider.Ignore...)...); err != nil {
			return err
		}
	}
	if sprite, ok := pointer.(*Sprite); ok {
		w.warnIfBadImage(sprite.Image, true)
	}
	if checked, ok := pointer.(interface{ Check() error }); ok {
		return checked.Check()
	}
	return nil
}

// loadComponent makes a component from a file's values, and warns of what it cannot use.
func (e *Entity) loadComponent(source scenefile.Component) component {
	w, c := e.world, component{name: source.Name, stored: source.Fields}
	kind, err := w.componentType(source.Name)
	if err != nil {
		w.warnOfFile(diag.Warnf(source.Fields.Place, "%v (its values are kept)", err))
		return c
	}
	value, binding := kind.make(w), source.Fields.Bind(kind.schema)
	for _, orphan := range binding.Orphans {
		w.warnOfFile(orphan.Problem)
	}
	for _, bound := range binding.Values {
		resolved, missing := e.resolve(bound, kind.schema.Fields[bound.Index].Type)
		if missing != "" {
			e.warnOfDangling(kind.schema, bound)
		}
		kind.set(w, value, bound.Index, resolved)
	}
	if err := w.checkComponent(kind, value); err != nil {
		w.warnOfFile(diag.Errorf(source.Fields.Place, "the %s is left out: %v", c.name, err))
		return c
	}
	c.kind, c.value = kind, value
	return c
}

// capture gives the values that differ from the defaults, beside the stored ones that are not used.
func (c *component) capture() scenefile.Component {
	if c.kind == nil {
		return scenefile.Component{Name: c.name, Fields: c.stored}
	}
	fields := &storage.ScriptFields{Type: c.name}
	if c.stored != nil {
		for _, orphan := range c.stored.Bind(c.kind.schema).Orphans {
			fields.Fields = append(fields.Fields, orphan.StoredField)
		}
	}
	for i, field := range c.kind.schema.Fields {
		if value := c.kind.get(c.value, i); !storage.Equal(value, field.Default) {
			fields.Fields = append(fields.Fields, storage.StoredField{Name: field.Name, Data: encodeField(field.Type, value)})
		}
	}
	return scenefile.Component{Name: c.name, Fields: fields}
}
