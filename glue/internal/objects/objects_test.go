package objects_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/gluetest"
	"github.com/filbert/filbert/glue/internal/objects"
)

func TestKinds(t *testing.T) {
	rig := gluetest.New(t)
	rig.AddScript("door", "class extends Script {}")
	for want, samples := range map[objects.Kind][]string{
		objects.PlainObject:    {"({})", "Object.create(null)"},
		objects.ClassInstance:  {"new (class A {})()", "Object.create({})"},
		objects.ArrayObject:    {"[]", "new (class extends Array {})()"},
		objects.MapObject:      {"new Map()"},
		objects.SetObject:      {"new Set()"},
		objects.FunctionObject: {"() => 1", "(class {})", "(async function () {})", "Math.abs"},
		objects.VectorObject:   {"new Vec3()", "Color.white"},
		objects.EngineObject:   {"door", "door.entity", "door.transform", "door.transform.position", "door.after(1, () => {})"},
		objects.OtherObject:    {"new Date()", "new Proxy({}, {})", "Promise.resolve()", "new Uint8Array(1)"},
	} {
		for _, code := range samples {
			if got := rig.Objects.Kind(rig.Eval(code).(*goja.Object)); got != want {
				t.Errorf("%s is of kind %d, want %d", code, got, want)
			}
		}
	}
}

func TestReadingRunsNoScriptCode(t *testing.T) {
	rig := gluetest.New(t)
	object := rig.Eval(`
		var ran = 0;
		Object.getOwnPropertyDescriptor = Map.prototype.forEach = Function.prototype.toString = () => ran++;
		new (class Chest { gold = 3; items = new Map([["key", 1]]); constructor() { Object.defineProperty(this, "lock", { get() { ran++; } }); } })()`).(*goja.Object)
	var seen []string
	for _, property := range rig.Objects.Properties(object) {
		seen = append(seen, fmt.Sprint(property.Name, " ", property.Value != nil, property.Enumerable))
	}
	rig.Objects.Each(object.Get("items").(*goja.Object), func(key, value goja.Value) { seen = append(seen, key.String()+"="+value.String()) })
	seen = append(seen, rig.Objects.ClassName(object), rig.Objects.FunctionText(rig.Eval("() => 1").(*goja.Object)))
	if want := []string{"gold true true", "items true true", "lock false false", "key=1", "Chest", "() => 1"}; !slices.Equal(seen, want) {
		t.Errorf("got %q, want %q", seen, want)
	}
	rig.Expect("ran", "0")
}

func TestUnwrapGivesOnlyWhatWasWrapped(t *testing.T) {
	rig, secret := gluetest.New(t), new(int)
	wrapped := rig.Objects.WrapOpaque(secret, "Timer")
	if rig.Objects.Unwrap(wrapped) != any(secret) {
		t.Error("the value was lost")
	}
	for _, code := range []string{"1", "({})", `({ "": 1 })`} {
		if found := rig.Objects.Unwrap(rig.Eval(code)); found != nil {
			t.Errorf("%s gave %v", code, found)
		}
	}
	if allocations := testing.AllocsPerRun(100, func() { rig.Objects.Unwrap(wrapped) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestElementsFillsHolesAndRefusesAnAbsurdLength(t *testing.T) {
	rig := gluetest.New(t)
	if items, err := objects.Elements(rig.Eval("[1, , 3]").(*goja.Object)); err != nil || fmt.Sprint(items) != "[1 undefined 3]" {
		t.Errorf("got %v, %v", items, err)
	}
	if _, err := objects.Elements(rig.Eval("new Array(2 ** 24 + 1)").(*goja.Object)); err == nil {
		t.Error("it was walked")
	}
}
