package storage_test

import (
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// typeCalled makes a type from a short form: "int8", "array vec3", "record".
func typeCalled(t *testing.T, name string) storage.Type {
	name, elem, nested := strings.Cut(name, " ")
	kind, ok := storage.ParseDataType(name)
	typ := storage.Type{Kind: kind}
	switch {
	case !ok:
		t.Fatalf("no type %s", name)
	case nested:
		typ.Elem = new(typeCalled(t, elem))
	case kind == storage.Enum:
		typ.Members = []storage.EnumMember{{Name: "Idle", Value: 0.0}, {Name: "Hunt", Value: 1.0}}
	case kind == storage.Record:
		typ.Fields = []storage.RecordField{{Name: "speed", Type: typeCalled(t, "int8")}, {Name: "route", Type: typeCalled(t, "array vec3")}}
	}
	return typ
}

func nodeOf(t *testing.T, source string) *jsonc.Node {
	n, err := jsonc.Parse("", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestDecodeTakesWhatLosesNothing(t *testing.T) {
	for _, c := range []struct {
		typ, source string
		want        storage.Value // nil if it does not fit
	}{
		{"int32", `2.0`, int64(2)}, {"int32", `1e3`, int64(1000)}, {"int32", `-0.0`, int64(0)}, {"int32", `2.5`, nil},
		{"int32", `2.00000000000000000001`, nil}, {"int32", `1e-999999999`, nil}, {"int32", `1e999999999`, nil},
		{"int8", `-128`, int64(-128)}, {"int8", `-129`, nil}, {"int8", `128`, nil},
		{"uint8", `255`, uint64(255)}, {"uint8", `256`, nil}, {"uint64", `-1`, nil},
		{"int64", `9007199254740993`, int64(1<<53 + 1)}, {"int64", `"9223372036854775808"`, nil},
		{"uint64", `18446744073709551615`, uint64(math.MaxUint64)}, {"uint64", `18446744073709551616`, nil},
		{"int32", `"12"`, int64(12)}, {"int32", `"007"`, nil}, {"int32", `"NaN"`, nil}, {"int32", `"Infinity"`, nil}, {"int32", `true`, nil},
		{"float64", `"12"`, 12.0}, {"float64", `"1.5"`, nil}, {"float64", `"-Infinity"`, math.Inf(-1)}, {"float64", `null`, nil},
		{"float64", `9007199254740993`, nil}, {"float64", `"9007199254740993"`, nil}, {"float64", `1e999`, nil}, {"float64", `1e-999`, nil},
		{"float64", `1152921504606846976`, float64(1 << 60)}, {"float64", `1152921504606847000`, float64(1 << 60)},
		{"float32", `0.1`, 0.1}, {"float32", `3.4028235e38`, 3.4028235e38}, {"float32", `3.5e38`, nil}, {"float32", `"NaN"`, math.NaN()},
		{"bool", `"true"`, nil}, {"bool", `1`, nil}, {"string", `1`, nil}, {"string", `null`, nil},
		{"enum", `"Hunt"`, "Hunt"}, {"enum", `1`, nil}, {"prefab", `null`, ""},
		{"entity", `null`, storage.Ref("")}, {"script", `"door"`, storage.Ref("door")}, {"entity", `1`, nil},
		{"vec3", `[1, 2]`, nil}, {"vec2", `[1, 2, 3]`, nil}, {"quat", `[1, 2, 3, 4]`, mgl64.Quat{V: mgl64.Vec3{1, 2, 3}, W: 4}},
		{"color", `[1, 0.5, 0]`, storage.RGBA{1, 0.5, 0, 1}}, {"color", `"#f03"`, storage.RGBA{1, 0, 0.2, 1}},
		{"color", `"#FF003300"`, storage.RGBA{1, 0, 0.2, 0}}, {"color", `"#ff003"`, nil}, {"color", `"ff0033"`, nil},
		{"record", `{"route": []}`, storage.Entries{{Key: "speed", Value: int64(0)}, {Key: "route", Value: []storage.Value{}}}},
		{"map bool", `{"z": true, "a": false}`, storage.Entries{{Key: "z", Value: true}, {Key: "a", Value: false}}},
		{"array", `[1]`, nil},
	} {
		got, err := typeCalled(t, c.typ).Decode(nodeOf(t, c.source))
		if !storage.Equal(got, c.want) || (err == nil) != (c.want != nil) {
			t.Errorf("%s from %s: got %#v, %v; want %#v", c.typ, c.source, got, err, c.want)
		}
	}
}

func TestDecodeNamesThePlace(t *testing.T) {
	for _, c := range []struct {
		typ, source, want string
		column            int
	}{
		{"record", `{"route": [[0,0,0], "abc"]}`, `route[1]: want a vec3 (an array of 3 numbers), got "abc"`, 21},
		{"record", `{"sped": 1}`, `the record has no member "sped" (it has speed, route); did you mean "speed"?`, 10},
		{"map enum", `{"a": "hunt"}`, `["a"]: the enum has no member "hunt" (it has Idle, Hunt); did you mean "Hunt"?`, 7},
		{"uint8", `300`, `want a uint8 (a whole number from 0 to 255), got 300`, 1},
		{"vec2", `[1, 1e999]`, `[1]: a float64 cannot hold 1e999`, 5},
	} {
		_, err := typeCalled(t, c.typ).Decode(nodeOf(t, c.source))
		if d := diag.From(err); len(d) != 1 || d[0].Line != 1 || d[0].Column != c.column || !strings.HasSuffix(d.Error(), ": "+c.want) {
			t.Errorf("got %v, want column %d: %s", err, c.column, c.want)
		}
	}
}

func TestConvertBetweenTypes(t *testing.T) {
	for _, c := range [][4]string{ // from, value, to, and the result as it is written, or "" for none
		{"int32", `7`, "int64", `"7"`}, {"int64", `"7"`, "uint8", `7`}, {"int32", `-1`, "uint32", ``},
		{"float64", `2`, "int8", `2`}, {"float64", `2.5`, "int8", ``}, {"float64", `1e39`, "float32", ``},
		{"float64", `1152921504606847000`, "int64", `"1152921504606846976"`}, {"float64", `9223372036854775808`, "int64", ``},
		{"int64", `"9007199254740993"`, "float64", ``}, {"int64", `"7"`, "string", ``}, {"string", `"7"`, "int64", ``},
		{"float64", `"NaN"`, "string", ``}, {"bool", `true`, "int8", ``}, {"string", `"#fff"`, "color", ``},
		{"string", `"Hunt"`, "enum", `"Hunt"`}, {"string", `"Flee"`, "enum", ``}, {"enum", `"Hunt"`, "string", `"Hunt"`},
		{"entity", `"a"`, "script", `"a"`}, {"string", `"a"`, "entity", ``}, {"string", `"a.png"`, "asset", `"a.png"`},
		{"vec3", `[1,2,3]`, "vec2", ``}, {"vec3", `[1,2,3]`, "color", `[1,2,3,1]`}, {"vec4", `[1,2,3,4]`, "quat", `[1,2,3,4]`},
		{"vec2", `[1,2]`, "array int8", `[1,2]`}, {"array int8", `[1,2]`, "vec2", `[1,2]`}, {"array int32", `[1,200]`, "array int8", ``},
		{"map int32", `{"speed":1}`, "record", `{"speed":1,"route":[]}`}, {"map int32", `{"other":1}`, "record", ``},
		{"record", `{}`, "map int8", ``}, {"map int8", `{}`, "array int8", ``},
	} {
		from, to := typeCalled(t, c[0]), typeCalled(t, c[2])
		v, err := from.Decode(nodeOf(t, c[1]))
		got := ""
		if converted, ok := storage.Convert(v, from, to); ok {
			n, _ := to.Encode(converted)
			got = n.String()
		}
		if got != c[3] || err != nil {
			t.Errorf("%s %s to %s: got %s, %v; want %s", c[0], c[1], c[2], got, err, c[3])
		}
	}
}

func TestEncodeRefusesWhatDoesNotFit(t *testing.T) {
	cyclic := []storage.Value{nil}
	cyclic[0] = cyclic
	for _, c := range []struct {
		typ   string
		value storage.Value
		want  string
	}{
		{"int32", 1, "got int(1)"},
		{"int8", int64(128), "from -128 to 127), got int64(128)"},
		{"string", "\xFF", "not valid UTF-8"},
		{"entity", "door", `got "door"`},
		{"vec4", storage.RGBA{}, "got a Go storage.RGBA"},
		{"bool", nil, "got nil"},
		{"array array bool", cyclic, "[0][0]: want a bool"},
		{"map bool", storage.Entries{{Key: "a", Value: true}, {Key: "a", Value: false}}, `duplicate key "a"`},
		{"record", storage.Entries{{Key: "speed", Value: 1.0}}, "speed: want an int8"},
	} {
		if _, err := typeCalled(t, c.typ).Encode(c.value); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.typ, err, c.want)
		}
	}
}

func TestEqualTellsValuesApart(t *testing.T) {
	values := []storage.Value{
		nil, false, int64(0), uint64(0), 0.0, math.NaN(), "", storage.Ref(""), mgl64.Vec2{}, mgl64.Vec3{}, mgl64.Vec3{math.NaN()},
		mgl64.Vec4{}, mgl64.Quat{}, storage.RGBA{}, []storage.Value{}, []storage.Value{""}, storage.Entries{},
		storage.Entries{{Key: "a", Value: ""}}, storage.Entries{{Key: "b", Value: ""}}, storage.Entries{{Key: "a", Value: "x"}},
	}
	for i, a := range values {
		for j, b := range values {
			if storage.Equal(a, b) != (i == j) {
				t.Errorf("Equal(%#v, %#v) is %v", a, b, i != j)
			}
		}
	}
}

func TestMapRefsCopies(t *testing.T) {
	holding := func(id storage.Ref) storage.Value {
		return storage.Entries{{Key: "k", Value: []storage.Value{id, "a"}}}
	}
	original := holding("a")
	got := storage.MapRefs(original, func(id storage.Ref) storage.Ref { return id + "2" })
	if !storage.Equal(got, holding("a2")) || !storage.Equal(original, holding("a")) {
		t.Errorf("got %v from %v", got, original)
	}
}

func TestDepthOfNodes(t *testing.T) {
	for want, source := range []string{`1`, `[]`, `[1, {}]`, `{"a": [[1]], "b": 1}`} {
		if got := storage.Depth(nodeOf(t, source)); got != want {
			t.Errorf("%s: got %d, want %d", source, got, want)
		}
	}
}

func TestDescribingTypes(t *testing.T) {
	typ := typeCalled(t, "map record")
	if got := typ.String(); got != "map of record {speed: int8, route: array of vec3}" {
		t.Errorf("got %s", got)
	}
	for kind, want := range map[storage.DataType]bool{storage.Map: true, storage.Vec3: true, storage.Entity: false} {
		if typ.Contains(func(d storage.DataType) bool { return d == kind }) != want {
			t.Errorf("Contains(%s) is not %v", kind, want)
		}
	}
	if err := new(storage.DataType).UnmarshalText([]byte("flaot32")); err == nil || !strings.Contains(err.Error(), `"float32"?`) {
		t.Errorf("got %v", err)
	}
}
