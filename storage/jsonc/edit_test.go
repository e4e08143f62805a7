package jsonc_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/filbert/filbert/storage/jsonc"
)

func edited(t *testing.T, source string, change func(root *jsonc.Node)) string {
	t.Helper()
	data, err := jsonc.Edit("f", []byte(source), func(root *jsonc.Node) error {
		change(root)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestEditChangesOnlyWhatWasAsked(t *testing.T) {
	type change = func(*jsonc.Node)
	set := func(key, value string) change { return func(n *jsonc.Node) { n.Set(key, parse(t, value)) } }
	remove := func(key string) change { return func(n *jsonc.Node) { n.Delete(key) } }
	add := func(value string) change { return func(n *jsonc.Node) { n.Append(parse(t, value)) } }
	drop := func(i int) change { return func(n *jsonc.Node) { n.Items = slices.Delete(n.Items, i, i+1) } }
	for name, test := range map[string]struct {
		before string
		change change
		after  string
	}{
		"a vector keeps its spelling": {`{"v": [0.10, 1e0 /*y*/, 0]}`, set("v", `[0.1, 0, 1]`), `{"v": [0.10, 0 /*y*/, 1]}`},
		"minus zero":                  {`{"v": 0}`, set("v", `-0`), `{"v": -0}`},
		"a list grows": {
			"{\"v\": [\n\t[0], // a\n\t// [7],\n\t[5] // b\n]}", set("v", `[[0], [5], [9]]`),
			"{\"v\": [\n\t[0], // a\n\t// [7],\n\t[5], // b\n\t[9]\n]}",
		},
		"a list grows at its start": {"{\"v\": [\n \"a\", // a\n]}", set("v", `["z", "a"]`), "{\"v\": [\n \"z\",\n \"a\", // a\n]}"},
		"comments move with items":  {"{\"v\": [\n \"a\", // a\n \"b\" // b\n]}", set("v", `["b", "a"]`), "{\"v\": [\n \"b\", // b\n \"a\" // a\n]}"},
		"an edited item stays":      {`{"v": ["a", "b" /*b*/, "c"]}`, set("v", `["a", "x", "c", "d"]`), `{"v": ["a", "x" /*b*/, "c", "d"]}`},
		"a line goes":               {"[\n  1,\n\n  // heading\n  // 9,\n  2,\n  3\n]", drop(1), "[\n  1,\n\n  // heading\n  // 9,\n  3\n]"},
		"the last line goes":        {"[\n  1, // one\n  2 // two\n]", drop(1), "[\n  1 // one\n  // two\n]"},
		"the first of a line goes":  {`[1, 2]`, drop(0), `[2]`},
		"the last of a line goes":   {`{ "a": 1, "b": 2 }`, remove("b"), `{ "a": 1 }`},
		"the only one goes":         {`{ "a": 1 }`, remove("a"), `{}`},
		"a bracket is not hidden":   {"[1, // one\n 2]", drop(1), "[1 // one\n]"},
		"a key's comment stays":     {`{ "a" /*k*/: [/*in*/], "b": 2 }`, remove("a"), `{ /*k*/ "b": 2 }`},
		"inner comments may stay":   {`{ "a": [/*in*/], "b": 2 }`, func(n *jsonc.Node) { n.DeleteLeavingComments("a") }, `{ /*in*/ "b": 2 }`},
		"compact":                   {`{"a":1}`, set("b", `{"c": [1, 2]}`), `{"a":1,"b":{"c":[1,2]}}`},
		"one entry a line":          {"[\n  { \"a\": 1 },\n]", add(`{"b": {"c": 2}}`), "[\n  { \"a\": 1 },\n  { \"b\": { \"c\": 2 } },\n]"},
		"tall, with tabs": {
			"[\n\t{\n\t\t\"t\": {\"p\": 1},\n\t},\n]", add(`{"t": {"p": [1, 2]}, "u": {"q": 1}}`),
			"[\n\t{\n\t\t\"t\": {\"p\": 1},\n\t},\n\t{\n\t\t\"t\": {\"p\": [1, 2]},\n\t\t\"u\": {\n\t\t\t\"q\": 1,\n\t\t},\n\t},\n]",
		},
		"into an empty list": {"[\n  // none yet\n]", add(`1`), "[\n  1\n  // none yet\n]"},
		"a copy has its comments": {
			"[\n  // heading\n  [1.0 /*in*/] // beside\n]", func(n *jsonc.Node) { n.Append(n.Items[0].Clone()) },
			"[\n  // heading\n  [1.0 /*in*/], // beside\n  [1.0 /*in*/] // beside\n]",
		},
	} {
		for _, newline := range []string{"\n", "\r\n", "\r"} {
			before, want := strings.ReplaceAll(test.before, "\n", newline), strings.ReplaceAll(test.after, "\n", newline)
			if got := edited(t, before, test.change); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestEditKeepsTheEncoding(t *testing.T) {
	for _, test := range []struct {
		encoding.Encoding
		spelling string
	}{
		{unicode.UTF8BOM, "é😀"},
		{unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "é😀"},
		{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "é😀"},
		{charmap.Windows1252, `\u00e9\ud83d\ude00`},
	} {
		encode := func(value string) string {
			text, err := test.NewEncoder().String("// café\r\n{ \"a\": \"" + value + "\" } // end")
			if err != nil {
				t.Fatal(err)
			}
			return text
		}
		if got, want := edited(t, encode("x"), func(n *jsonc.Node) { n.Set("a", jsonc.NewString("é😀")) }), encode(test.spelling); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
