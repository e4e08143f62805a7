package recording

import (
	"math"
	"math/big"
	"reflect"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage"
)

// Package history tests what scripts see. Native behaviours are given the Go values themselves.
func TestArgumentsComeBackAsEqualGoValues(t *testing.T) {
	w := engine.NewWorld(engine.Options{})
	defer w.Close()
	entity, err := w.Create("Door")
	if err != nil {
		t.Fatal(err)
	}
	args := []any{
		nil, false, "", "\xff", 1, int8(2), int16(3), int32(4), int64(math.MinInt64), uint(5), uint8(6), uint16(7), uint32(8), uint64(math.MaxUint64),
		float32(0.1), 0.1, math.Inf(1), big.NewInt(-9), (*big.Int)(nil), entity, (*engine.Entity)(nil), []*engine.Entity{entity, nil},
		mgl64.Vec2{1, 2}, mgl64.Vec3{1, 2, 3}, mgl64.Vec4{1, 2, 3, 4}, mgl64.Quat{W: 1, V: mgl64.Vec3{2, 3, 4}}, storage.RGBA{1, 2, 3, 4},
		[]byte{}, []byte(nil), []byte{255}, []int{}, []int(nil), map[string][]float32{"\xfe": {1}, "a": nil}, map[string]any{"a": []any{nil, 1}},
	}
	data, changed, err := EncodeArguments(w, args)
	if err != nil || changed != nil {
		t.Fatal(changed, err)
	}
	got, err := DecodeArguments(data, w.ByKey)
	if err != nil || !reflect.DeepEqual(got, args) {
		t.Errorf("got %#v, %v\nfrom %s", got, err, data)
	}
}

func TestDamagedArgumentsAreErrors(t *testing.T) {
	for _, data := range []string{
		``, `{}`, `[1]`, `[["int"]]`, `[["planet", "1"]]`, `[["int8", "300"]]`, `[["int", true]]`, `[["bool", "true"]]`, `[["string", null]]`,
		`[["bigint", "x"]]`, `[["vec2", ["1"]]]`, `[["entity", []]]`, `[[["list", "uint8"], "!"]]`, `[[["map", "int"], ["a"]]]`, `[[[[], []], null]]`,
		`[[["struct", ["lower", "", "int"]], ["1"]]]`, `[[["struct", ["A", "", "int"], ["A", "", "int"]], ["1", "2"]]]`, `[[["struct", 1], []]]`,
	} {
		if args, err := DecodeArguments([]byte(data), func(string) *engine.Entity { return nil }); err == nil {
			t.Errorf("%s gives %v", data, args)
		}
	}
}
