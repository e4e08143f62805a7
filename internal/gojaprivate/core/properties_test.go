package core

import (
	"slices"
	"testing"

	"github.com/dop251/goja"
)

func TestOwnDataAgreesWithTheDescriptor(t *testing.T) {
	vm := goja.New()
	made, err := vm.RunString(`
		const o = { plain: 1, "é": 2, 3: 3, nothing: undefined, get getter() { throw 1; }, set setter(x) {}, wasData: 1, get wasGetter() {} };
		for (const flag of ["writable", "enumerable", "configurable"]) Object.defineProperty(o, flag, { value: flag, [flag]: true });
		Object.defineProperty(o, "wasData", { get: undefined });
		Object.defineProperty(o, "wasGetter", { value: 4 });
		o`)
	if err != nil {
		t.Fatal(err)
	}
	object := made.(*goja.Object)
	describe, _ := goja.AssertFunction(vm.Get("Object").(*goja.Object).Get("getOwnPropertyDescriptor"))
	for _, name := range object.GetOwnPropertyNames() {
		described, _ := describe(nil, object, vm.ToValue(name))
		descriptor := described.(*goja.Object)
		got, found := OwnData(object, name)
		if found != (descriptor.Get("value") != nil) {
			t.Fatalf("%s: found is %t", name, found)
		}
		flag := func(name string) bool { return descriptor.Get(name).ToBoolean() }
		if found && got != (Data{descriptor.Get("value"), flag("writable"), flag("enumerable"), flag("configurable")}) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	_, inherited := OwnData(object, "toString")
	_, ofArray := OwnData(vm.NewArray(), "length")
	if inherited || ofArray {
		t.Error("want only the own properties of ordinary objects")
	}
}

func TestAppendNamesAgreesWithGoja(t *testing.T) {
	vm := goja.New()
	for _, code := range []string{
		`({ b: 1, "": 2, "é": 3, "\ud800": 4, [Symbol()]: 5, get a() {} })`, `({ b: 1, 2: 2, 1: 3 })`, `((o) => (delete o.a, o.a = 1, o))({ a: 1, b: 2 })`,
		`Object.assign(() => {}, { extra: 1 })`, `({ m() {} }).m`, `(class { static x = 1 })`, `(function* () {})`,
		`((f) => (f.prototype, f))(function () {})`, `[1, 2]`, `Math`, `Math.abs`,
	} {
		made, err := vm.RunString(code)
		if err != nil {
			t.Fatal(err)
		}
		object := made.(*goja.Object)
		if got, want := AppendNames(nil, object), object.GetOwnPropertyNames(); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}
