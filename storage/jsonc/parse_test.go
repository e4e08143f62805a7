package jsonc_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

func parse(t testing.TB, source string) *jsonc.Node {
	t.Helper()
	n, err := jsonc.Parse("f.json", []byte(source))
	if err != nil {
		t.Fatalf("%q: %v", source, err)
	}
	return n
}

func TestParseKeepsPlacesAndSpelling(t *testing.T) {
	n := parse(t, "\uFEFF{\r\n\t\"é😀\": [1.50, /* ü */ \"a\\n\\ud83d\\ude00\",],\r\n \"b\": true,\r\n} // end")
	if got, want := n.String(), `{"é😀":[1.50,"a\n😀"],"b":true}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	list := n.Get("é😀")
	for node, want := range map[*jsonc.Node]string{n: "f:1:1", list: "f:2:8", list.Items[1]: "f:2:23", n.Get("b"): "f:3:7"} {
		if got := node.Place("f").String(); got != want {
			t.Errorf("%s is at %s, want %s", node, got, want)
		}
	}
}

var mistakes = map[string]string{
	"":                            "1:1: the file is empty",
	" // nothing\n":               "1:1: the file is empty",
	"{\"a\": 1,\n \"a\": 2}":      `2:2: duplicate key "a": it is on line 1 and again on line 2`,
	`{"a": 1, "\u0061": 2}`:       `1:10: duplicate key "a"`,
	"[\n<<<<<<< HEAD\n1\n]":       "2:1: the file holds a git conflict marker",
	`{“a”: 1}`:                    "1:2: “ is a curly quote",
	`{"é": 'b'}`:                  "1:7: JSON needs double quotes",
	"{\"a\": 1\n \"b\": 2}":       "2:2: missing comma",
	`[[[1 2]], 3 4]`:              "1:6: missing comma",
	`[[[1]], [[1 2]]]`:            "1:13: missing comma",
	"[[\n{\"a\": 1,\n\"a\": 2}]]": `3:1: duplicate key "a": it is on line 2 and again on line 3`,
	`[[["\ud800"]]]`:              "1:5: the escape",
	"```json\n{}\n```":            "1:1: this line is a Markdown code fence",
	`[1 2]`:                       "1:4: missing comma",
	`[1; 2]`:                      `1:3: want a comma or a closing bracket, got ";"`,
	`[1,, 2]`:                     "1:4: missing value",
	`{"a": }`:                     "1:7: missing value",
	`{"a" 1}`:                     "1:6: missing colon",
	`{name: 1}`:                   "1:2: the key name needs double quotes",
	`{[]: 1}`:                     "1:2: want a key in double quotes",
	`[True]`:                      `1:2: True is not a JSON value; text needs double quotes; did you mean "true"?`,
	`[.5]`:                        "1:2: .5 is not a JSON number",
	`[NaN]`:                       "1:2: JSON has no number NaN",
	"[1,\u00A02]":                 "1:4: the invisible character U+00A0",
	"# note\n{}":                  "1:1: a comment starts with //",
	"{\"a\": [1}":                 `1:9: "}" does not close the "[" on line 1`,
	"{\n\"a\": [1,\n\n":           `2:9: the file ends before the "[" on line 2 is closed`,
	"{}\n}":                       `2:1: unexpected "}" after the end`,
	"[1] /* open":                 "1:5: this comment is never closed",
	`["a", "b\"c`:                 `1:7: this string has no closing "`,
	"{\"a\": \"b,\n \"c\": 1}":    `1:7: this string has no closing "`,
	`["C:\games"]`:                "1:5: a backslash in a string",
	"[\"a\tb\"]":                  `1:4: a string cannot hold the control character '\t'`,
	`["\\ud800 \ud800"]`:          `1:11: the escape \ud800 is only half of a character`,
	"[\"caf\xE9\", \"é\"]":        "1:6: the byte 0xE9 is not UTF-8",
	strings.Repeat(`{"":[`, 600):  "1:2751: the nesting is deeper than the limit of 1100",
}

func TestPlacesAtEveryDepth(t *testing.T) {
	outer := parse(t, "[[0,\n [1, [2]],\n 3]]").Items[0].Items
	for node, want := range map[*jsonc.Node]string{outer[1]: "f:2:2", outer[1].Items[1].Items[0]: "f:2:7", outer[2]: "f:3:2"} {
		if got := node.Place("f").String(); got != want {
			t.Errorf("%s is at %s, want %s", node, got, want)
		}
	}
}

func TestParseExplainsMistakes(t *testing.T) {
	for source, want := range mistakes {
		_, err := jsonc.Parse("f.json", []byte(source))
		if err == nil || !strings.HasPrefix(err.Error(), "f.json:"+want) {
			t.Errorf("%.40q: got %v, want %s", source, err, want)
		}
	}
	_, err := jsonc.Parse("f.json", []byte("[\r\n  1 2\r\n]"))
	if got := diag.From(err)[0].Source; got != "  1 2" {
		t.Errorf("the source line is %q", got)
	}
}

func TestDuplicateInALargeObject(t *testing.T) {
	source := "{"
	for i := range 100 {
		source += fmt.Sprintf("\"k%d\": 0,\n", i)
	}
	parse(t, source+"}")
	if _, err := jsonc.Parse("", []byte(source+`"k7": 1}`)); err == nil || !strings.Contains(err.Error(), "line 8 and again on line 101") {
		t.Errorf("got %v", err)
	}
}

func TestDepthLimit(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	parse(t, nested(1100))
	parse(t, `["\"`+nested(2000)+`" /* `+nested(2000)+" */] // "+nested(2000))
	for _, depth := range []int{1101, 5_000_000} {
		if _, err := jsonc.Parse("", []byte(nested(depth))); err == nil || !strings.Contains(err.Error(), "limit of 1100") {
			t.Errorf("depth %d: got %v", depth, err)
		}
	}
}

var markedComment = regexp.MustCompile(`/\*keep\*/`)

func FuzzParse(f *testing.F) {
	for source := range mistakes {
		f.Add([]byte(source))
	}
	f.Add([]byte(commented))
	f.Add([]byte(`/*keep*/{/*keep*/"a"/*keep*/:/*keep*/[/*keep*/1/*keep*/,/*keep*/]/*keep*/}/*keep*/`))
	f.Fuzz(func(t *testing.T, data []byte) {
		n, err := jsonc.Parse("f.json", data)
		if err != nil {
			var d *diag.Diagnostic
			if !errors.As(err, &d) || d.File != "f.json" || d.Line < 1 || d.Column < 1 {
				t.Fatalf("an error without a place: %v", err)
			}
			return
		}
		formatted := jsonc.Format(n)
		again := parse(t, string(formatted))
		if !n.Equal(again) || !bytes.Equal(jsonc.Format(again), formatted) {
			t.Fatalf("not a fixed point:\n%s\n%s", formatted, jsonc.Format(again))
		}
		if len(markedComment.FindAll(formatted, -1)) < len(markedComment.FindAll(data, -1)) {
			t.Fatalf("a comment is lost:\n%s", formatted)
		}
		var want, got any
		if utf8.Valid(data) && json.Unmarshal(data, &want) == nil {
			if err := json.Unmarshal([]byte(n.String()), &got); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("got %v (%v), but encoding/json reads %v", got, err, want)
			}
		}
	})
}

// BenchmarkScene reads and writes 100,000 entities, beside encoding/json.
func BenchmarkScene(b *testing.B) {
	var source strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&source, `{"id": "e%d", "name": "Crate", "transform": {"position": [%d.5, 1, 0]},
			"scripts": [{"type": "Door", "fields": {"speed": 2, "key": "gold"}}]},`, i, i)
	}
	scene := parse(b, `{"version": 1, "entities": [`+source.String()+"]}")
	data := jsonc.Format(scene)
	run := func(name string, work func() error) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if err := work(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	run("Format", func() error { jsonc.Format(scene); return nil })
	run("Parse", func() error { _, err := jsonc.Parse("", data); return err })
	run("encoding/json", func() error { return json.Unmarshal(data, new(any)) })
}
