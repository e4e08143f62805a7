package storage_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// TestMain makes the property tests try the same cases every time, unless -rapid.seed or
// -rapid.checks asks for others. The flags are parsed later, in Run. With -short, rapid tries a fifth.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

func drawNames(t *rapid.T, least int) []string {
	return rapid.SliceOfNDistinct(rapid.String(), least, 4, rapid.ID).Draw(t, "names")
}

func drawType(t *rapid.T, depth int) storage.Type {
	isContainer := func(kind int) bool { return int(storage.Array) <= kind && kind <= int(storage.Any) }
	kind := rapid.IntRange(0, len(storage.DataTypeNames())-1).Filter(func(kind int) bool { return !isContainer(kind) }).Draw(t, "kind")
	if depth > 0 && rapid.Bool().Draw(t, "nest") {
		kind = rapid.IntRange(int(storage.Array), int(storage.Record)).Draw(t, "container")
	}
	typ := storage.Type{Kind: storage.DataType(kind)}
	switch typ.Kind {
	case storage.Array, storage.Map:
		typ.Elem = new(drawType(t, depth-1))
	case storage.Record:
		for _, name := range drawNames(t, 0) {
			typ.Fields = append(typ.Fields, storage.RecordField{Name: name, Type: drawType(t, depth-1)})
		}
	case storage.Enum:
		for i, name := range drawNames(t, 1) {
			typ.Members = append(typ.Members, storage.EnumMember{Name: name, Value: float64(i)})
		}
	case storage.Script:
		typ.Script = "Door"
	}
	return typ
}

var anyFloat = rapid.OneOf(
	rapid.Float64(),
	rapid.Map(rapid.Uint64(), math.Float64frombits),
	rapid.Map(rapid.Int64(), func(i int64) float64 { return float64(i) }),
	rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 1 << 63, 1 << 64, math.MaxFloat64}),
)

func drawValue(t *rapid.T, typ storage.Type) storage.Value {
	float := func() float64 { return anyFloat.Draw(t, "float") }
	switch kind := typ.Kind; kind {
	case storage.Bool:
		return rapid.Bool().Draw(t, "bool")
	case storage.Int8, storage.Int16, storage.Int32, storage.Int64:
		largest := int64(math.MaxInt64) >> []int{56, 48, 32, 0}[kind-storage.Int8]
		return rapid.Int64Range(-largest-1, largest).Draw(t, "int")
	case storage.Uint8, storage.Uint16, storage.Uint32, storage.Uint64:
		return rapid.Uint64Max(uint64(math.MaxUint64)>>[]int{56, 48, 32, 0}[kind-storage.Uint8]).Draw(t, "uint")
	case storage.Float32:
		return rapid.Float64Range(-math.MaxFloat32, math.MaxFloat32).Draw(t, "float32")
	case storage.Float64:
		return float()
	case storage.Enum:
		return rapid.SampledFrom(typ.Members).Draw(t, "member").Name
	case storage.Vec2:
		return mgl64.Vec2{float(), float()}
	case storage.Vec3:
		return mgl64.Vec3{float(), float(), float()}
	case storage.Vec4:
		return mgl64.Vec4{float(), float(), float(), float()}
	case storage.Quat:
		return mgl64.Quat{W: float(), V: mgl64.Vec3{float(), float(), float()}}
	case storage.Color:
		return storage.RGBA{float(), float(), float(), float()}
	case storage.Entity, storage.Script:
		return storage.Ref(rapid.String().Draw(t, "id"))
	case storage.Array:
		items := make([]storage.Value, rapid.IntRange(0, 4).Draw(t, "length"))
		for i := range items {
			items[i] = drawValue(t, *typ.Elem)
		}
		return items
	case storage.Map, storage.Record:
		entries := storage.Entries{}
		for _, field := range typ.Fields {
			entries = append(entries, storage.Entry{Key: field.Name, Value: drawValue(t, field.Type)})
		}
		if kind == storage.Map {
			for _, key := range drawNames(t, 0) {
				entries = append(entries, storage.Entry{Key: key, Value: drawValue(t, *typ.Elem)})
			}
		}
		return entries
	}
	return rapid.String().Draw(t, "text")
}

// exactly tells apart what Equal does not, such as 0 and -0.
func exactly(v storage.Value) string { return fmt.Sprintf("%T %#[1]v", v) }

func TestValuesSurviveAFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typ := drawType(t, 3)
		for _, v := range []storage.Value{drawValue(t, typ), typ.Zero()} {
			n, err := typ.Encode(v)
			if err != nil {
				t.Fatal(err)
			}
			file := jsonc.Format(n)
			n, err = jsonc.Parse("f.json", file)
			if err != nil || !json.Valid(file) {
				t.Fatalf("%v in\n%s", err, file)
			}
			got, err := typ.Decode(n)
			if err != nil || exactly(got) != exactly(v) || !storage.Equal(got, v) {
				t.Fatalf("got %#v, %v from\n%s", got, err, file)
			}
			if same, ok := storage.Convert(v, typ, typ); !ok || exactly(same) != exactly(v) {
				t.Fatalf("converting to its own type gave %#v, %v", same, ok)
			}
		}
	})
}

func TestTypesSurviveJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typ := drawType(t, 3)
		var got storage.Type
		data, err := json.Marshal(typ)
		if err == nil {
			err = json.Unmarshal(data, &got)
		}
		if err != nil || !got.Equal(typ) {
			t.Fatalf("got %s, %v from %s", got, err, data)
		}
		if other := drawType(t, 1); other.String() != typ.String() && other.Equal(typ) {
			t.Fatalf("%s equals %s", other, typ)
		}
	})
}

func TestNumberConversionsCanBeUndone(t *testing.T) {
	numberType := rapid.Map(rapid.IntRange(int(storage.Int8), int(storage.Float64)), func(kind int) storage.Type {
		return storage.Type{Kind: storage.DataType(kind)}
	})
	rapid.Check(t, func(t *rapid.T) {
		from, to := numberType.Draw(t, "from"), numberType.Draw(t, "to")
		v := drawValue(t, from)
		if converted, ok := storage.Convert(v, from, to); ok {
			if back, ok := storage.Convert(converted, to, from); !ok || !storage.Equal(back, v) {
				t.Fatalf("%v became %v and then %v", v, converted, back)
			}
		}
	})
}
