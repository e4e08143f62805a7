package values_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/glue/internal/gluetest"
	"github.com/filbert/filbert/glue/internal/values"
	"github.com/filbert/filbert/storage"
)

// A new row of storage's table is tested here with no more said.
func TestEveryDataTypeCanBeNamedAndComesBack(t *testing.T) {
	rig := gluetest.New(t)
	for _, name := range storage.DataTypeNames() {
		kind, _ := storage.ParseDataType(name)
		declared, err := rig.Values.FieldType(values.TypeOptions{Type: rig.VM.ToValue(name)}, nil, 8)
		if kind.Traits().Composite {
			if isWhole := err == nil; isWhole != (kind == storage.Any) {
				t.Errorf("%q as a whole type: %v", name, err)
			}
			continue
		}
		rig.Must(err)
		value, err := rig.Values.ToScript(declared, declared.Zero(), nil)
		rig.Must(err)
		rig.Must(rig.VM.Set("value", value))
		held := rig.Eval(`value === null ? "Entity | null" : typeof value === "object" ? value.constructor.name : typeof value`).String()
		if held != kind.Traits().TypeScript {
			t.Errorf("scripts hold a %s as a %s, and the typings say %s", name, held, kind.Traits().TypeScript)
		}
		if back, err := rig.Values.FromScript(declared, value); err != nil || !storage.Equal(back, declared.Zero()) {
			t.Errorf("the zero of %s came back as %v, %v", name, back, err)
		}
		if _, err := rig.Values.FromScript(declared, rig.Eval("() => {}")); err == nil {
			t.Errorf("a function passed as a %s", name)
		}
	}
}

func TestFieldTypes(t *testing.T) {
	rig := gluetest.New(t)
	for _, c := range []struct{ options, initial, want string }{
		{`{}`, `{ hp: 1, path: [Vec3.zero], id: 1n }`, "record {hp: float64, path: array of vec3, id: int64}"},
		{`{}`, `new Map([["a", true]])`, "map of bool"},
		{`{ type: { map: [() => Entity] } }`, `null`, "map of array of entity"},
		{`{ enum: { Idle: 0, 0: "Idle", Inf: -1, "-1": "Inf" } }`, `[0]`, "array of enum (Idle, Inf)"},
		{`{ type: "flaot32" }`, `0`, `there is no type "flaot32"; did you mean "float32"?`},
		{`{}`, `[[[[1]]]]`, "its value is nested deeper than the limit of 3"},
	} {
		options := rig.Eval("(" + c.options + ")").(*goja.Object)
		typ, err := rig.Values.FieldType(values.TypeOptions{Type: options.Get("type"), Enum: options.Get("enum")}, rig.Eval("("+c.initial+")"), 3)
		got := typ.String()
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s = %s: got %s, want %s", c.options, c.initial, got, c.want)
		}
	}
}

func TestFromScriptLosesNothing(t *testing.T) {
	rig := gluetest.New(t)
	bytes := storage.Type{Kind: storage.Array, Elem: &storage.Type{Kind: storage.Uint8}}
	for code, want := range map[string]string{
		"[-0, 255, 7n]": "[0 255 7] <nil>",
		"[1, 1.5]":      "[1]: want a value of type uint8, got 1.5",
		"[256]":         "[0]: want a value of type uint8, got 256",
		`["1"]`:         "[0]: want a value of type uint8, got '1'",
	} {
		if got := fmt.Sprint(rig.Values.FromScript(bytes, rig.Eval(code))); !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %s, want %s", code, got, want)
		}
	}
}

func TestARecordKeepsTheClassOfWhatItReplaces(t *testing.T) {
	rig := gluetest.New(t)
	record := storage.Type{Kind: storage.Record, Fields: []storage.RecordField{{Name: "hp", Type: storage.Type{Kind: storage.Int32}}}}
	made, err := rig.Values.ToScript(record, storage.Entries{{Key: "hp", Value: int64(9)}}, rig.Eval("new (class Stats { hp = 1; mood = 'ok' })()"))
	if got := rig.Printer.Format(made); err != nil || got != "Stats { hp: 9, mood: 'ok' }" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestLooseValues(t *testing.T) {
	rig := gluetest.New(t)
	value := rig.Eval(`var v = { at: new Vec2(1, 2), big: 5n, set: new Set([1]), call() {} }; v.self = v; v`)
	if got := rig.Values.ToJSON(value).String(); got != `{"at":[1,2],"big":"5","call":null,"self":null,"set":[1]}` {
		t.Errorf("got %s", got)
	}
	if rig.Values.FromGo(rig.Values.Payload(value)) != value {
		t.Error("a payload was copied on its way to another script")
	}
}

func TestViewsWriteThrough(t *testing.T) {
	rig := gluetest.New(t)
	instance := rig.AddScript("door", "class extends Script {}").Instance
	rig.Eval(`var probe = door.entity.getScript("Probe"); probe.speed *= 3; probe.offset.y = 4`)
	if got := *instance.Native().(*gluetest.Probe); got != (gluetest.Probe{Speed: 6, Offset: mgl64.Vec3{0, 4, 0}}) {
		t.Errorf("got %+v", got)
	}
	rig.Expect(`var mesh = door.entity.addComponent("mesh"); mesh.color.g = 0.25; door.entity.mesh.color.g`, "0.25")
	rig.Expect(`door.entity.removeComponent("mesh"); try { mesh.color = Color.white; } catch {} door.entity.mesh`, "null")
}
