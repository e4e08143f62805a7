package vm

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate"
)

type native = func(goja.FunctionCall) goja.Value

// builtIns replaces parts of a fresh runtime's standard library.
type builtIns struct {
	vm *goja.Runtime
	// These are captured first, since scripts can replace them.
	call, construct, descriptors, defineAll native
}

func newBuiltIns(vm *goja.Runtime) *builtIns {
	b := &builtIns{vm: vm}
	b.call = b.function("Function.prototype.call")
	b.descriptors, b.defineAll = b.function("Object.getOwnPropertyDescriptors"), b.function("Object.defineProperties")
	global := gojaprivate.MakeLazy(vm.GlobalObject())
	makeReflect := global.Capture("Reflect") // few games use it
	var construct native
	global.WhenMade("Reflect", func(made goja.Value) { construct = made.(*goja.Object).Get("construct").Export().(native) })
	b.construct = func(call goja.FunctionCall) goja.Value {
		makeReflect()
		return construct(call)
	}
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

func (b *builtIns) object(path string) *goja.Object {
	object := b.vm.GlobalObject()
	for name := range strings.SplitSeq(path, ".") {
		object = object.Get(name).(*goja.Object)
	}
	return object
}

func (b *builtIns) function(path string) native { return b.object(path).Export().(native) }

// disguise gives a replacement the name and length of the original.
func (b *builtIns) disguise(replacement any, original *goja.Object) *goja.Object {
	object := b.vm.ToValue(replacement).(*goja.Object)
	for _, key := range []string{"name", "length"} {
		must(object.DefineDataProperty(key, original.Get(key), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
	return object
}

// wrap replaces methods, whose names are separated by spaces. around is called when one is first used; see [gojaprivate.Lazy].
func (b *builtIns) wrap(holder *goja.Object, names string, around func(name string, original native) native) {
	for name := range strings.FieldsSeq(names) {
		replace := func(original goja.Value) goja.Value {
			return b.disguise(around(name, original.Export().(native)), original.(*goja.Object))
		}
		if gojaprivate.IsLazy(holder) {
			gojaprivate.MakeLazy(holder).Replace(name, replace)
		} else {
			must(holder.Set(name, replace(holder.Get(name))))
		}
	}
}

// wrapClass gives a constructor whose arguments pass through prepare on their way to the original.
func (b *builtIns) wrapClass(original *goja.Object, prepare func(args []goja.Value) []goja.Value) *goja.Object {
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
	return class
}

// replaceClass puts another class in the place of a global constructor, with the same statics and prototype.
// replace is called when the global is first used.
func (b *builtIns) replaceClass(name string, replace func(original *goja.Object) *goja.Object) {
	gojaprivate.MakeLazy(b.vm.GlobalObject()).Replace(name, func(value goja.Value) goja.Value {
		original := value.(*goja.Object)
		class, statics := replace(original), invoke(b.descriptors, nil, original).(*goja.Object)
		for _, key := range statics.Keys() { // a script may have added get or value to Object.prototype
			must(statics.Get(key).(*goja.Object).SetPrototype(nil))
		}
		invoke(b.defineAll, nil, class, statics)
		must(class.SetPrototype(original.Prototype()))
		must(original.Get("prototype").(*goja.Object).Set("constructor", class))
		return class
	})
}
