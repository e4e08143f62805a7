package crossing

import (
	"cmp"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage"
)

// Tree is a value as a script is to see it. It is nil, a bool, a float64, a string, a *big.Int, a time.Time, a vector,
// an *engine.Entity, a native behaviour's *engine.Instance, an *Object, a []Tree, a Record or a Map.
type Tree = any

// Record is a plain object. It holds keys and values by turns.
type Record []Tree

// Map is a Map. It holds keys and values by turns.
type Map []Tree

// Object is a Go value that scripts hold by reference.
type Object struct {
	Class *Class
	// Value is nil if only a recording knows of the object.
	Value any
	// number is its place among the objects that recorded calls gave, or 0.
	number int
}

// maxDepth ends the walk through a value that holds itself.
const maxDepth = 2000

var errTooDeep = fmt.Errorf("a value holds itself, or is nested deeper than the limit of %d", maxDepth)

// Copier turns Go values into trees.
type Copier struct {
	World   *engine.World
	Classes Classes
	// Lose, if set, is told of each struct that crosses empty, and Met of each object.
	Lose func(error)
	Met  func(*Object)
}

// Copy copies a value of a type.
func (c Copier) Copy(t *Type, value reflect.Value) (Tree, error) { return c.copy(t, value, 0) }

func (c Copier) copy(t *Type, v reflect.Value, depth int) (Tree, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	switch t.Kind {
	case List:
		items := make([]Tree, v.Len())
		for i := range items {
			item, err := c.copy(t.Elem, v.Index(i), depth+1)
			if err != nil {
				return nil, err
			}
			items[i] = item
		}
		return items, nil
	case Keyed:
		return c.copyMap(t, v, depth)
	case Struct:
		return c.copyStruct(t, v, depth)
	case Optional:
		if v.IsNil() {
			return nil, nil
		}
		return c.copy(t.Elem, v.Elem(), depth+1)
	case Date:
		return v.Interface(), nil
	case Held:
		return c.object(t.Class, v)
	case Any:
		return c.copyLoose(v.Interface(), depth+1)
	}
	return c.scalar(t, v)
}

func (c Copier) scalar(t *Type, v reflect.Value) (Tree, error) {
	switch kind := t.Stored.Stored.Kind; {
	case kind == storage.Entity:
		return c.entity(v.Interface().(*engine.Entity))
	case kind == storage.Int64:
		return big.NewInt(v.Int()), nil
	case kind == storage.Uint64:
		return new(big.Int).SetUint64(v.Uint()), nil
	case v.CanInt():
		return float64(v.Int()), nil
	case v.CanUint():
		return float64(v.Uint()), nil
	}
	return t.Stored.Read(v), nil
}

func (c Copier) entity(entity *engine.Entity) (Tree, error) {
	switch {
	case !entity.Valid():
		return nil, nil
	case entity.World() != c.World:
		return nil, fmt.Errorf("it names the entity %q of another world", entity.Name())
	}
	return entity, nil
}

func (c Copier) copyMap(t *Type, v reflect.Value, depth int) (Tree, error) {
	keys := v.MapKeys()
	slices.SortFunc(keys, compareKeys) // Go's order differs from run to run
	pairs := make([]Tree, 0, 2*len(keys))
	for _, key := range keys {
		name, _ := c.scalar(t.Key, key) // only an entity can fail
		item, err := c.copy(t.Elem, v.MapIndex(key), depth+1)
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, name, item)
	}
	if t.IsRecord() {
		return Record(pairs), nil
	}
	return Map(pairs), nil
}

func compareKeys(a, b reflect.Value) int {
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	}
	return cmp.Compare(a.String(), b.String())
}

func (c Copier) copyStruct(t *Type, v reflect.Value, depth int) (Tree, error) {
	if t.Loss != nil && c.Lose != nil {
		c.Lose(t.Loss)
	}
	record := make(Record, 0, 2*len(t.Fields))
	for _, field := range t.Fields {
		member, err := c.copy(field.Type, v.FieldByIndex(field.Index), depth+1)
		if err != nil {
			return nil, err
		}
		record = append(record, field.Name, member)
	}
	return record, nil
}

func (c Copier) object(class *Class, v reflect.Value) (Tree, error) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch {
	case !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil():
		return nil, nil
	case !v.Comparable():
		return nil, fmt.Errorf("a %s cannot be a %s, since it has no identity; give a pointer to it", v.Type(), class.Name)
	}
	if instance := c.native(v); instance != nil {
		return instance, nil
	}
	object := &Object{Class: class, Value: v.Interface()}
	if c.Met != nil {
		c.Met(object)
	}
	return object, nil
}

// native gives the behaviour whose struct a value points to, or nil.
func (c Copier) native(v reflect.Value) *engine.Instance {
	if c.World.Options().Registry.BehaviorSchema(v.Type()) == nil {
		return nil
	}
	natives := c.World.Options().Registry.BehaviorNames()
	isNative := func(_ string, kind engine.BehaviorType) bool {
		return kind != nil && slices.Contains(natives, kind.Schema().Name)
	}
	for _, instance := range c.World.Behaviors().All(isNative) {
		if instance.Native() == v.Interface() {
			return instance
		}
	}
	return nil
}

// NeedsTree reports whether a value that is held in an `any` crosses through [Copier.CopyLoose].
// The rest are those that a stored field can hold whole, and they cross as such a field's value does.
func (c Copier) NeedsTree(value any) bool {
	_, recorded := value.(Recorded)
	t, err := TypeOf(reflect.TypeOf(value), c.Classes)
	return recorded || err != nil || t.Stored == nil
}

// CopyLoose copies a value that has no declared type, such as the argument of an event.
func (c Copier) CopyLoose(value any) (Tree, error) { return c.copyLoose(value, 0) }

func (c Copier) copyLoose(value any, depth int) (Tree, error) {
	switch v := value.(type) {
	case nil, bool, float64, string, time.Time:
		return v, nil
	case int64:
		return float64(v), nil
	case uint64:
		return float64(v), nil
	case *big.Int:
		if v == nil {
			return nil, nil
		}
		return v, nil
	case Recorded:
		return c.Decode([]byte(v))
	case engine.Exporter:
		return c.copyLoose(v.Export(), depth+1)
	}
	v := reflect.ValueOf(value)
	if class := c.classOf(v.Type()); class != nil {
		return c.object(class, v)
	}
	t, err := TypeOf(v.Type(), c.Classes)
	if isKnownByText(v.Type(), t, err == nil) {
		return fmt.Sprint(value), nil
	}
	if err != nil {
		return nil, err
	}
	tree, err := c.copy(t, v, depth)
	if pairs, isMap := tree.(Map); isMap && t.Go.Kind() == reflect.Map && t.Go.Key().Kind() == reflect.String {
		return Record(pairs), err
	}
	return tree, err
}

// classOf finds the class of a pointer type, or else the first by name of the interfaces that it implements.
func (c Copier) classOf(t reflect.Type) (found *Class) {
	if class := c.Classes[t]; class != nil || t.Kind() != reflect.Pointer || t == reflect.TypeFor[*engine.Entity]() {
		return class
	}
	for _, class := range c.Classes {
		if class.Go.Kind() == reflect.Interface && t.Implements(class.Go) && (found == nil || class.Name < found.Name) {
			found = class
		}
	}
	return found
}

// isKnownByText is true of an error, a *url.URL and the like. It is false of
// an image.Point, a time.Duration and pointers to them, though they too can print themselves.
func isKnownByText(goType reflect.Type, t *Type, crosses bool) bool {
	stringer := reflect.TypeFor[fmt.Stringer]()
	switch {
	case !goType.Implements(stringer) && !goType.Implements(reflect.TypeFor[error]()):
		return false
	case !crosses || t.Loss != nil:
		return true
	case t.Kind == Optional:
		return !goType.Elem().Implements(stringer)
	}
	_, unstorable := engine.NewGoType(goType)
	return unstorable != nil
}
