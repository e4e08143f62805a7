package gojaprivate

import (
	"fmt"
	"reflect"
	"sync"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// This file is for the fields that a load reads of every method. Reflection finds each once, and checks its type.

// offset is where a struct keeps a T.
type offset[T any] uintptr

func (o offset[T]) in(owner unsafe.Pointer) T { return *(*T)(unsafe.Add(owner, o)) }

// offsetOf takes unsafe.Pointer for any pointer. The field may be that of an embedded struct.
func offsetOf[T any](owner reflect.Type, name string) offset[T] {
	described, found := owner.FieldByName(name)
	wanted := reflect.TypeFor[T]()
	found = found && (described.Type == wanted || described.Type.Kind() == reflect.Pointer && wanted.Kind() == reflect.UnsafePointer)
	var total uintptr
	for at, i := owner, 0; found && i < len(described.Index); i++ {
		if found = at.Kind() == reflect.Struct; found {
			step := at.Field(described.Index[i])
			at, total = step.Type, total+step.Offset
		}
	}
	if !found {
		panic(fmt.Errorf("goja's %v has no field %q of type %v; package gojaprivate must follow this version of goja", owner, name, wanted))
	}
	return offset[T](total)
}

var selfIndex = sync.OnceValue(func() int {
	field(&goja.Object{}, "self")
	described, _ := reflect.TypeFor[goja.Object]().FieldByName("self")
	return described.Index[0]
})

// selfOf gives the pointer to all that an object is.
func selfOf(object *goja.Object) reflect.Value {
	return reflect.ValueOf(object).Elem().Field(selfIndex()).Elem()
}

// functionLayout is that of one of goja's kinds of script function.
type functionLayout struct {
	source       offset[string]
	scope, outer offset[unsafe.Pointer]
	values       offset[[]goja.Value]
}

var functionLayouts sync.Map // by type

// functionLayoutOf gives nil for any other kind of object.
func functionLayoutOf(self reflect.Type) *functionLayout {
	if known, found := functionLayouts.Load(self); found {
		return known.(*functionLayout)
	}
	var layout *functionLayout
	if scope, isScript := self.Elem().FieldByName("stash"); isScript {
		layout = &functionLayout{
			source: offsetOf[string](self.Elem(), "src"), scope: offsetOf[unsafe.Pointer](self.Elem(), "stash"),
			outer: offsetOf[unsafe.Pointer](scope.Type.Elem(), "outer"), values: offsetOf[[]goja.Value](scope.Type.Elem(), "values"),
		}
	}
	functionLayouts.Store(self, layout)
	return layout
}

// objectLayout is that of an ordinary object, and of what it wraps a property in unless that is writable, enumerable and configurable.
type objectLayout struct {
	ordinary, wrapper                            reflect.Type
	properties                                   offset[map[unistring.String]goja.Value]
	value                                        offset[goja.Value]
	writable, enumerable, configurable, accessor offset[bool]
}

var objects = sync.OnceValue(func() *objectLayout {
	sample := goja.New().NewObject()
	_ = sample.DefineDataProperty("x", goja.Null(), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE) // a new object takes any
	self := selfOf(sample)
	l := &objectLayout{ordinary: self.Type(), properties: offsetOf[map[unistring.String]goja.Value](self.Type().Elem(), "values")}
	l.wrapper = reflect.TypeOf(l.properties.in(self.UnsafePointer())["x"])
	flag := func(name string) offset[bool] { return offsetOf[bool](l.wrapper.Elem(), name) }
	l.value = offsetOf[goja.Value](l.wrapper.Elem(), "value")
	l.writable, l.enumerable, l.configurable, l.accessor = flag("writable"), flag("enumerable"), flag("configurable"), flag("accessor")
	return l
})
