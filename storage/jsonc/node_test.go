package jsonc_test

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/filbert/filbert/storage/jsonc"
)

func TestEditingACloneLeavesTheOriginal(t *testing.T) {
	n := parse(t, commented)
	clone := n.Clone()
	expectFormat(t, clone, commented)
	clone.Delete("speed")
	clone.Delete("absent")
	clone.Get("route").Append(nil)
	clone.Get("empty").Set("k", jsonc.NewString("v"))
	clone.Set("last", nil)
	if got, want := clone.String(), `{"route":[[0,1,0],[1,2],null],"empty":{"k":"v"},"last":null}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	expectFormat(t, n, commented)
}

func TestNilNode(t *testing.T) {
	var n *jsonc.Node
	n.Set("a", nil)
	n.Delete("a")
	n.Append(nil)
	if _, ok := n.Float(); ok || n.Get("a").Get("b") != nil || n.Clone() != nil || n.Place("f").String() != "f" ||
		n.String() != "null" || !n.Equal(nil) || n.Equal(jsonc.NewNull()) {
		t.Error("a nil node does not act as a missing value")
	}
}

func TestEqual(t *testing.T) {
	for pair, want := range map[string]bool{
		`[1, 1.0]`:                               true,
		`[1e18, 1000000000000000000]`:            true,
		`[9007199254740992, 9007199254740993]`:   false,
		`[1e999, 2e999]`:                         false,
		`[1, "1"]`:                               false,
		`[{"a": 1, "b": 2}, {"b": 2, "a": 1}]`:   true,
		`[{"a": null, "b": 2}, {"b": 2, "c":1}]`: false,
		`[[1, 2], [2, 1]]`:                       false,
		`[[], {}]`:                               false,
	} {
		if items := parse(t, pair).Items; items[0].Equal(items[1]) != want || items[1].Equal(items[0]) != want {
			t.Errorf("%s: want %v", pair, want)
		}
	}
}

func TestNewNumber(t *testing.T) {
	for want, f := range map[string]float64{
		"0.1": 0.1, "-0": math.Copysign(0, -1), "1000000": 1e6, "1e+21": 1e21, "1e-7": 1e-7, "5e-324": 5e-324,
		`"NaN"`: math.NaN(), `"-Infinity"`: math.Inf(-1),
	} {
		if got := jsonc.NewNumber(f).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestInsideEncodingJSON(t *testing.T) {
	const source = `{"Value":{"z":1.50,"a":[18446744073709551615]}}`
	var message struct{ Value *jsonc.Node }
	if err := json.Unmarshal([]byte(source), &message); err != nil {
		t.Fatal(err)
	}
	if got, err := json.Marshal(message); string(got) != source {
		t.Errorf("got %s, %v", got, err)
	}
}
