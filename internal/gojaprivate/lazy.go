package gojaprivate

import (
	"maps"
	"reflect"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// Lazy is an object with properties that are made when they are first used. A function
// takes 700 bytes in goja, and a world has some 800 built in, of which it calls a few.
//
// goja does this for its own built-ins, and a Lazy adds to the same table. So no script can
// tell: a property is listed in its place, and is made before it is read, assigned or deleted.
//
// The functions that make properties run in the middle of one of goja's operations, after scripts may have
// changed any built-in. So they must run no code that a script can replace: see [Lazy.Capture].
type Lazy struct {
	object *goja.Object
	vm     *goja.Runtime
	// A property is in values as goja stores it: see dataOf. There, nil means deleted.
	values map[unistring.String]goja.Value
	names  *[]unistring.String
	makers map[unistring.String]maker
}

type maker = func(*goja.Runtime) goja.Value

// IsLazy reports whether an object may have properties that are not made yet.
func IsLazy(object *goja.Object) bool {
	_, found := find(field(object, "self"), "tmpl")
	return found
}

// MakeLazy takes a plain object, a function made in Go, or one for which [IsLazy] is true. It may be called again for the same one.
func MakeLazy(object *goja.Object) Lazy {
	self := field(object, "self")
	l := Lazy{object: object, vm: field(object, "runtime").Interface().(*goja.Runtime)}
	if !IsLazy(object) {
		self.Set(l.templated(self.Elem().Elem()))
	}
	l.values = field(self, "values").Interface().(map[unistring.String]goja.Value)
	l.names = field(self, "propNames").Addr().Interface().(*[]unistring.String)
	template := field(self, "tmpl")
	// All runtimes share goja's own templates. Those list their names, and a private one leaves that to the object.
	if template.IsNil() || !field(template, "propNames").IsNil() {
		template.Set(l.privateCopy(template))
	}
	l.makers = makersOf(template)
	return l
}

// templated gives an object's implementation in the form that has a template. The types for that
// have no public names, so they are taken from two built-ins: the global object and Function.prototype.
func (l Lazy) templated(was reflect.Value) (made reflect.Value) {
	like := func(model *goja.Object) reflect.Value { return reflect.New(field(model, "self").Elem().Type().Elem()) }
	switch was.Type().Name() {
	case "baseObject":
		made = like(l.vm.GlobalObject())
		field(made, "baseObject").Set(was)
	case "nativeFuncObject":
		made = like(field(l.vm, "global", "FunctionPrototype").Interface().(*goja.Object))
		for _, name := range []string{"baseObject", "f", "construct"} {
			field(made, name).Set(field(was, name))
		}
	default:
		panic("a " + was.Type().Name() + " cannot be lazy")
	}
	field(made, "protoMaterialised").SetBool(true)
	return made
}

func (l Lazy) privateCopy(shared reflect.Value) reflect.Value {
	private := reflect.New(shared.Type().Elem())
	if !shared.IsNil() {
		private.Elem().Set(shared.Elem())
	}
	names, makers := field(private, "propNames"), field(private, "props")
	if *l.names == nil {
		*l.names = slices.Clone(names.Interface().([]unistring.String))
	}
	names.SetZero()
	inherited := makersOf(private)
	makers.Set(reflect.MakeMapWithSize(makers.Type(), len(inherited)))
	maps.Copy(makersOf(private), inherited)
	return private
}

// makersOf sees a template's map under a type that can be named here.
func makersOf(template reflect.Value) map[unistring.String]maker {
	makers := field(template, "props")
	if !makers.Type().Elem().ConvertibleTo(reflect.TypeFor[maker]()) || makers.Type().Key() != reflect.TypeFor[unistring.String]() {
		panic("goja's templates have changed; package gojaprivate must follow this version of goja")
	}
	return *(*map[unistring.String]maker)(makers.Addr().UnsafePointer())
}

// pending gives the maker of a property that is not made yet, or nil.
func (l Lazy) pending(key unistring.String) maker {
	if _, made := l.values[key]; made {
		return nil
	}
	return l.makers[key]
}

// Define adds a property, or replaces one and keeps its place. When it is first used, define
// must add it to the empty object that it is given, from which it is moved.
func (l Lazy) Define(name string, define func(holder *goja.Object)) {
	key := unistring.NewFromString(name)
	if l.values[key] == nil && l.pending(key) == nil {
		*l.names = append(*l.names, key)
	}
	delete(l.values, key)
	l.makers[key] = func(vm *goja.Runtime) goja.Value {
		holder := vm.CreateObject(nil)
		define(holder)
		return field(holder, "self", "values").Interface().(map[unistring.String]goja.Value)[key]
	}
}

// Replace passes the value of a data property through replace: at once if it is made already, and otherwise when it is.
func (l Lazy) Replace(name string, replace func(goja.Value) goja.Value) {
	key := unistring.NewFromString(name)
	if original := l.pending(key); original != nil {
		l.makers[key] = func(vm *goja.Runtime) goja.Value { return withData(original(vm), replace) }
	} else if property := l.values[key]; property != nil {
		l.values[key] = withData(property, replace)
	} else {
		panic("there is no property " + name + " to replace")
	}
}

// withData leaves an accessor as it is.
func withData(property goja.Value, replace func(goja.Value) goja.Value) goja.Value {
	value := dataOf(property)
	if value != nil && !isWrapped(property) {
		return replace(value)
	}
	if value != nil {
		field(property, "value").Set(reflect.ValueOf(replace(value)))
	}
	return property
}

// WhenMade is Replace for a caller that only looks at the value, or changes it in place.
func (l Lazy) WhenMade(name string, do func(goja.Value)) {
	l.Replace(name, func(value goja.Value) goja.Value {
		do(value)
		return value
	})
}

// Capture gives a way to get the value that a data property has now, whatever is done to it later.
func (l Lazy) Capture(name string) func() goja.Value {
	var captured goja.Value
	l.WhenMade(name, func(value goja.Value) { captured = value })
	object := l.object
	return func() goja.Value {
		if captured == nil {
			object.Get(name) // no one has touched it, or it would have been made
		}
		return captured
	}
}

// Names lists an object's own string keys, as GetOwnPropertyNames does, and makes no property.
func (l Lazy) Names() []string {
	names := make([]string, len(*l.names))
	for i, name := range *l.names {
		names[i] = name.String()
	}
	return names
}

// IsMade reports whether the object has a property that is made already.
func (l Lazy) IsMade(name string) bool { return l.values[unistring.NewFromString(name)] != nil }
