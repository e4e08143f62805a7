package core

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/dop251/goja"
)

// kinds tells goja's private types apart; see parts.
var kinds struct {
	// Of a goja.Value.
	integer, float, boolean, ascii, imported, property unsafe.Pointer
	// Of an object's implementation.
	plain, dynamic, array, arrayIterator, typedArray, keyed, set unsafe.Pointer
	templated, templatedArray, templatedFunction                 unsafe.Pointer
	function, method, arrow, class, native                       unsafe.Pointer
	// Of a typed array's bytes.
	float64s, float32s, int32s, uint32s, int16s, uint16s, int8s, uint8s unsafe.Pointer
}

// The types have no public names, so they are taken from samples.
func init() {
	sample := goja.New()
	checkMachine()
	findValues(sample)
	findObjects(sample)
	findTypedArrays(sample)
	findQuickNatives(sample)
}

func changed(format string, args ...any) {
	panic(fmt.Errorf("goja has changed: %s; package gojaprivate must follow this version of goja", fmt.Sprintf(format, args...)))
}

// fieldOf follows a path of fields, through pointers and slices.
func fieldOf(owner reflect.Type, path ...string) (field reflect.StructField) {
	for _, name := range path {
		var found bool
		if field, found = inside(owner).FieldByName(name); !found {
			changed("%v has no field %q", owner, name)
		}
		owner = field.Type
	}
	return field
}

func inside(kind reflect.Type) reflect.Type {
	for kind.Kind() == reflect.Pointer || kind.Kind() == reflect.Slice {
		kind = kind.Elem()
	}
	return kind
}

// layoutOf lists a struct's fields, with those of the structs that it embeds in their places. Base stands for an embedded baseObject.
func layoutOf(kind reflect.Type, offset uintptr) (fields []string) {
	for field := range kind.Fields() {
		if field.Anonymous || field.Name == "Base" {
			fields = append(fields, layoutOf(field.Type, offset+field.Offset)...)
		} else {
			fields = append(fields, fmt.Sprintf("%s at %d of %d", strings.ToLower(field.Name), offset+field.Offset, field.Type.Size()))
		}
	}
	return fields
}

// checkLayout panics unless T is laid out as one of goja's types is.
func checkLayout[T any](theirs reflect.Type) {
	want, got := fmt.Sprint(layoutOf(inside(reflect.TypeFor[T]()), 0)), fmt.Sprint(layoutOf(inside(theirs), 0))
	if got != want {
		changed("%v is %s, and not %s", theirs, got, want)
	}
}

func checkMachine() {
	theirs := reflect.TypeFor[goja.Runtime]()
	machine := fieldOf(theirs, "vm")
	runtime.vm, runtime.globalStash = machine.Offset, fieldOf(theirs, "global").Offset+fieldOf(theirs, "global", "stash").Offset
	of := func(path ...string) reflect.Type { return fieldOf(machine.Type, path...).Type }
	checkLayout[VM](machine.Type)
	checkLayout[Stash](of("stash"))
	checkLayout[context](of("callStack"))
	checkLayout[tryFrame](of("tryStack"))
	checkLayout[iteration](of("iterStack"))
	checkLayout[iteratorRecord](of("iterStack", "iter"))
	checkLayout[sampler](of("profTracker"))
	checkLayout[Program](of("prg"))
	checkLayout[stackFrame](reflect.TypeFor[goja.StackFrame]())
	checkLayout[object](reflect.TypeFor[goja.Object]())
	if instruction := of("prg", "code").Elem(); instruction.NumMethod() != 1 || instruction.Method(0).Type != reflect.FuncOf([]reflect.Type{machine.Type}, nil, false) {
		changed("an instruction is no longer just exec(*vm)")
	}
}

func evaluate(sample *goja.Runtime, source string) goja.Value {
	value, err := sample.RunString("(" + source + ")")
	if err != nil {
		changed("%s fails: %v", source, err)
	}
	return value
}

func checkName(theirs reflect.Type, name string) {
	if inside(theirs).Name() != name {
		changed("there is a %v where there was a %s", theirs, name)
	}
}

func findValues(sample *goja.Runtime) {
	kindOf := func(value goja.Value, name string) unsafe.Pointer {
		checkName(reflect.TypeOf(value), name)
		return partsOf(value).kind
	}
	long := sample.ToValue(strings.Repeat("x", 100))
	kinds.integer, kinds.float = kindOf(sample.ToValue(1), "valueInt"), kindOf(sample.ToValue(0.5), "valueFloat")
	kinds.ascii, kinds.imported = kindOf(sample.ToValue("x"), "asciiString"), kindOf(long, "importedString")
	checkLayout[importedString](reflect.TypeOf(long))
	True, False = sample.ToValue(true), sample.ToValue(false)
	kinds.boolean = kindOf(True, "valueBool")
	for i := range cachedIntegers {
		cachedIntegers[i] = sample.ToValue(i + lowestCached)
	}
	checkLayout[loadVal](reflect.TypeOf(ProgramOf(goja.MustCompile("", "1", true)).Code[0]))

	frozen := evaluate(sample, "{ get x() {} }").(*goja.Object)
	checkLayout[baseObject](typeOfImplementation(frozen))
	property := (*baseObject)(implementationOf(frozen).data).Values["x"]
	kinds.property = kindOf(property, "valueProperty")
	checkLayout[valueProperty](reflect.TypeOf(property))
}

func typeOfImplementation(o *goja.Object) reflect.Type {
	return reflect.ValueOf(o).Elem().FieldByName("self").Elem().Type()
}

func findObjects(sample *goja.Runtime) {
	// find checks that the implementation starts with a baseObject.
	find := func(kind *unsafe.Pointer, source, name string) reflect.Type {
		o := evaluate(sample, source).(*goja.Object)
		theirs := typeOfImplementation(o)
		checkName(theirs, name)
		if first := layoutOf(theirs.Elem(), 0)[0]; first != layoutOf(reflect.TypeFor[baseObject](), 0)[0] {
			changed("%v starts with %s", theirs, first)
		}
		*kind = implementationOf(o).kind
		return theirs
	}
	find(&kinds.plain, "{}", "baseObject")
	find(&kinds.keyed, "new Map()", "mapObject")
	find(&kinds.set, "new Set()", "setObject")
	find(&kinds.templated, "globalThis", "templatedObject")
	find(&kinds.templatedArray, "Array.prototype", "templatedArrayObject")
	find(&kinds.templatedFunction, "Function.prototype", "templatedFuncObject")
	find(&kinds.function, "function () {}", "funcObject")
	find(&kinds.method, "{ f() {} }.f", "methodFuncObject")
	checkLayout[arrowFunction](find(&kinds.arrow, "() => {}", "arrowFuncObject"))
	find(&kinds.class, "class {}", "classFuncObject")
	checkLayout[nativeFunction](find(&kinds.native, "Math.abs", "nativeFuncObject"))
	checkLayout[arrayObject](find(&kinds.array, "[]", "arrayObject"))
	checkLayout[arrayIterator](find(&kinds.arrayIterator, "[].values()", "arrayIterObject"))
	typed := find(&kinds.typedArray, "new Int8Array(1)", "typedArrayObject")
	checkLayout[typedArray](typed)
	checkLayout[arrayBuffer](fieldOf(typed, "viewedArrayBuf").Type)

	wrapped := sample.NewDynamicObject(nil)
	checkLayout[dynamicObject](typeOfImplementation(wrapped))
	kinds.dynamic = implementationOf(wrapped).kind
}

func findTypedArrays(sample *goja.Runtime) {
	for class, kind := range map[string]*unsafe.Pointer{
		"Float64": &kinds.float64s, "Float32": &kinds.float32s, "Int32": &kinds.int32s, "Uint32": &kinds.uint32s,
		"Int16": &kinds.int16s, "Uint16": &kinds.uint16s, "Int8": &kinds.int8s, "Uint8": &kinds.uint8s,
	} {
		array := evaluate(sample, "new "+class+"Array(1)").(*goja.Object)
		*kind = (*typedArray)(implementationOf(array).data).TypedArray.kind
	}
}
