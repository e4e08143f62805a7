package values

import (
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/internal/crossing"
	"github.com/filbert/filbert/storage"
)

// HostReader reads a script's values as a host's Go types. It may run getters, and so may throw.
type HostReader struct {
	*Converter
	// Unused is for values that no Go code will get, since a recording answers for it.
	Unused bool
	// Absent counts the objects that were read as nil, because only that recording knows of them.
	Absent int
	depth  int
}

// Read coerces nothing.
func (r *HostReader) Read(t *crossing.Type, value goja.Value) (reflect.Value, error) {
	value = objects.OrUndefined(value)
	if t.Stored != nil {
		stored, err := r.FromScript(t.Stored.Stored, value)
		if err != nil {
			return reflect.Value{}, err
		}
		return t.Stored.Make(r.World, stored), nil
	}
	if r.depth > maxLooseDepth {
		return reflect.Value{}, fmt.Errorf("it holds itself, or is nested deeper than the limit of %d", maxLooseDepth)
	}
	r.depth++
	defer func() { r.depth-- }()
	made := reflect.New(t.Go).Elem()
	return made, r.fill(made, t, value)
}

func (r *HostReader) wrong(want string, value goja.Value) error {
	return fmt.Errorf("want %s, got %s", want, r.Printer.Describe(value))
}

func (r *HostReader) fill(made reflect.Value, t *crossing.Type, value goja.Value) error {
	switch t.Kind {
	case crossing.List:
		return r.fillList(made, t, value)
	case crossing.Keyed:
		return r.fillMap(made, t, value)
	case crossing.Struct:
		return r.fillStruct(made, t, value)
	case crossing.Held:
		return r.fillObject(made, t.Class, value)
	case crossing.Date:
		date, ok := dateOf(value)
		if !ok {
			return r.wrong("a valid Date", value)
		}
		made.Set(reflect.ValueOf(date))
	case crossing.Optional:
		if !objects.IsAbsent(value) {
			made.Set(reflect.New(t.Elem.Go))
			return r.into(made.Elem(), t.Elem, value)
		}
	case crossing.Any:
		if exported := r.export(value); exported != nil {
			made.Set(reflect.ValueOf(exported))
		}
	}
	return nil
}

func (r *HostReader) into(target reflect.Value, t *crossing.Type, value goja.Value) error {
	read, err := r.Read(t, value)
	if err == nil {
		target.Set(read)
	}
	return err
}

func dateOf(value goja.Value) (date time.Time, ok bool) {
	if object, isObject := value.(*goja.Object); isObject && object.ExportType() == reflect.TypeFor[time.Time]() {
		date, ok = object.Export().(time.Time)
	}
	return date.UTC(), ok
}

func (r *HostReader) fillObject(made reflect.Value, class *crossing.Class, value goja.Value) error {
	found, ok, err := r.goObject(class, value, !r.Unused)
	switch {
	case !ok:
		return r.wrong("an object of the class "+class.Name, value)
	case found == nil:
		r.Absent++
	default:
		made.Set(reflect.ValueOf(found))
	}
	return err
}

func (r *HostReader) fillList(made reflect.Value, t *crossing.Type, value goja.Value) error {
	array := r.Realm.As(value, objects.ArrayObject)
	if array == nil {
		return r.wrong("an array", value)
	}
	items, err := objects.Elements(array)
	switch {
	case err != nil:
		return err
	case made.Kind() == reflect.Slice:
		made.Set(reflect.MakeSlice(t.Go, len(items), len(items)))
	case len(items) != made.Len():
		return fmt.Errorf("want an array of %d, got one of %d", made.Len(), len(items))
	}
	for i, item := range items {
		if err := r.into(made.Index(i), t.Elem, item); err != nil {
			return fmt.Errorf("[%d]: %w", i, err)
		}
	}
	return nil
}

func (r *HostReader) fillMap(made reflect.Value, t *crossing.Type, value goja.Value) error {
	var pairs [][2]goja.Value
	if object := r.Realm.As(value, objects.MapObject); object != nil {
		r.Realm.Each(object, func(key, item goja.Value) { pairs = append(pairs, [2]goja.Value{key, item}) })
	} else if object := r.Realm.As(value, objects.PlainObject); object != nil {
		for _, key := range object.Keys() {
			pairs = append(pairs, [2]goja.Value{r.keyOf(t.Key, key), object.Get(key)})
		}
	} else {
		return r.wrong("a Map or a plain object", value)
	}
	made.Set(reflect.MakeMapWithSize(t.Go, len(pairs)))
	for _, pair := range pairs {
		key, err := r.Read(t.Key, pair[0])
		if err != nil {
			return fmt.Errorf("a key: %w", err)
		}
		item, err := r.Read(t.Elem, pair[1])
		if err != nil {
			return fmt.Errorf("%v: %w", key, err)
		}
		made.SetMapIndex(key, item)
	}
	return nil
}

// keyOf reads the name of a property as a number, if the map's keys are numbers and the name is how one is written.
func (r *HostReader) keyOf(t *crossing.Type, name string) goja.Value {
	number, ok := new(big.Int).SetString(name, 10)
	if ok && t.Stored.Stored.Kind != storage.String && number.String() == name {
		return r.Realm.VM.ToValue(number)
	}
	return r.Realm.VM.ToValue(name)
}

func (r *HostReader) fillStruct(made reflect.Value, t *crossing.Type, value goja.Value) error {
	object, _ := value.(*goja.Object)
	if object == nil || !slices.Contains([]objects.Kind{objects.PlainObject, objects.ClassInstance, objects.VectorObject}, r.Realm.Kind(object)) {
		return r.wrong("an object", value)
	}
	if t.Loss != nil {
		r.lose(t.Loss)
		return nil
	}
	for _, field := range t.Fields {
		member := object.Get(field.Name)
		if objects.IsAbsent(member) && (field.Omissible || field.Type.Kind == crossing.Held) {
			continue
		}
		if err := r.into(made.FieldByIndex(field.Index), field.Type, member); err != nil {
			return fmt.Errorf("%s: %w", field.Name, err)
		}
	}
	if r.Realm.Kind(object) == objects.ClassInstance {
		return nil
	}
	for _, key := range object.Keys() {
		if !slices.ContainsFunc(t.Fields, func(field crossing.Field) bool { return field.Name == key }) {
			r.warnOnce("the key %q is left out: the host's %s has no such member", key, t.Go)
		}
	}
	return nil
}
