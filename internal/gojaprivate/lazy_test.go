package gojaprivate

import (
	"testing"

	"github.com/dop251/goja"
)

func TestLazyPropertiesActAsOthersDo(t *testing.T) {
	for _, use := range []string{
		`[o.a, o.b, o.c, o.d, "b" in o, Object.hasOwn(o, "a")]`,
		`Object.keys(o)`,
		`Object.entries(Object.getOwnPropertyDescriptors(o))`,
		`(delete o.a, [o.a, "a" in o, Reflect.ownKeys(o)])`,
		`(delete o.a, o.a = 5, Object.entries(o))`,
		`[Reflect.set(o, "b", 7), o.b]`,
		`[Reflect.set(Object.create(o), "b", 7)]`,
		`(Object.freeze(o), [Reflect.set(o, "a", 7), o.a, Object.isFrozen(o)])`,
		`(Object.preventExtensions(o), o.a++, [o.a, Object.isSealed(o)])`,
		`(Object.defineProperty(o, "a", { enumerable: false }), [o.a, { ...o }])`,
		`[typeof o, String(o), o instanceof Object, typeof o === "function" && new o() instanceof o]`,
	} {
		for _, isClass := range []bool{false, true} {
			var results []string
			for _, isLazy := range []bool{false, true} {
				m := start(t, "")
				object := m.NewObject()
				if isClass {
					object = m.ToValue(func(goja.ConstructorCall) *goja.Object { return nil }).(*goja.Object)
				}
				for i, name := range []string{"a", "b", "c", "a"} {
					define := func(holder *goja.Object) {
						flag := goja.ToFlag(name != "b")
						if err := holder.DefineDataProperty(name, m.ToValue(i), flag, goja.FLAG_TRUE, flag); err != nil {
							t.Fatal(err)
						}
					}
					if isLazy && name != "c" {
						MakeLazy(object).Define(name, define)
					} else {
						define(object)
					}
				}
				if err := m.Set("o", object); err != nil {
					t.Fatal(err)
				}
				results = append(results, m.run("JSON.stringify("+use+")").String())
			}
			if results[0] != results[1] {
				t.Errorf("%s is %s, and %s if lazy", use, results[0], results[1])
			}
		}
	}
}

func TestReplaceWaitsAndKeepsToItsRuntime(t *testing.T) {
	m := start(t, "")
	math := MakeLazy(m.Get("Math").(*goja.Object))
	floor, ceil := math.Capture("floor"), math.Capture("ceil")
	math.Replace("floor", func(goja.Value) goja.Value { return m.ToValue("replaced") })
	if math.IsMade("floor") || math.IsMade("ceil") {
		t.Error("a property was made before its use")
	}
	if got := m.run(`Math.ceil = null; [Math.floor, Object.keys(Math).length].join()`).String(); got != "replaced,0" {
		t.Error(got)
	}
	for name, captured := range map[string]goja.Value{"floor": floor(), "ceil": ceil()} {
		if got := captured.(*goja.Object).Get("name").String(); got != name {
			t.Errorf("captured %s for %s", got, name)
		}
	}
	if got := start(t, "").run("Math.floor(1.5)").String(); got != "1" {
		t.Errorf("another runtime gives %s", got)
	}
}
