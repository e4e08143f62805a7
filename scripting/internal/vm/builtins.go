package vm

import (
	"strings"

	"github.com/dop251/goja"
)

type native = func(goja.FunctionCall) goja.Value

// builtIns replaces parts of a fresh runtime's standard library.
type builtIns struct {
	vm *goja.Runtime
	// These are captured first, since scripts can replace them.
	call, construct, descriptors, defineAll native
}

func newBuiltIns(vm *goja.Runtime) builtIns {
	b := builtIns{vm: vm}
	b.call = b.function("Function.prototype.call")
	b.construct, b.descriptors, b.defineAll = b.function("Reflect.construct"), b.function("Object.getOwnPropertyDescriptors"), b.function("Object.defineProperties")
	return b
}

// must is for changes to a fresh runtime, which cannot fail, and for passing on what script code threw.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func invoke(function native, this goja.Value, args ...goja.Value) goja.Value {
	return function(goja.FunctionCall{This: this, Arguments: args})
}

func (b builtIns) object(path string) *goja.Object {
	object := b.vm.GlobalObject()
	for name := range strings.SplitSeq(path, ".") {
		object = object.Get(name).(*goja.Object)
	}
	return object
}

func (b builtIns) function(path string) native { return b.object(path).Export().(native) }

// disguise gives a replacement the name and length of the original.
func (b builtIns) disguise(replacement any, original *goja.Object) *goja.Object {
	object := b.vm.ToValue(replacement).(*goja.Object)
	for _, key := range []string{"name", "length"} {
		must(object.DefineDataProperty(key, original.Get(key), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
	return object
}

// wrap replaces methods, whose names are separated by spaces.
func (b builtIns) wrap(holder *goja.Object, names string, around func(name string, original native) native) {
	for name := range strings.FieldsSeq(names) {
		original := holder.Get(name).(*goja.Object)
		must(holder.Set(name, b.disguise(around(name, original.Export().(native)), original)))
	}
}

// wrapClass replaces a global constructor with one whose arguments pass through prepare.
func (b builtIns) wrapClass(name string, prepare func(args []goja.Value) []goja.Value) {
	original := b.object(name)
	var class *goja.Object
	class = b.disguise(func(call goja.ConstructorCall) *goja.Object {
		if call.NewTarget == nil || call.NewTarget == class {
			made, err := b.vm.New(original, prepare(call.Arguments)...)
			must(err)
			return made
		}
		var args []any
		for _, arg := range prepare(call.Arguments) {
			args = append(args, arg)
		}
		return invoke(b.construct, nil, original, b.vm.NewArray(args...), call.NewTarget).(*goja.Object)
	}, original)
	b.replaceClass(name, class)
}

// replaceClass puts class in the place of a global constructor, with the same statics and prototype.
func (b builtIns) replaceClass(name string, class *goja.Object) {
	original := b.object(name)
	invoke(b.defineAll, nil, class, invoke(b.descriptors, nil, original))
	must(class.SetPrototype(original.Prototype()))
	must(b.object(name+".prototype").Set("constructor", class))
	must(b.vm.Set(name, class))
}
