package jsonc_test

import (
	"strings"
	"testing"

	"github.com/filbert/filbert/storage/jsonc"
)

const commented = `// above the document
{
  // above a key
  "speed": 2, // beside a value
  /* two
     lines */
  "route": [
    [0, 1, 0], /* start */ // of the route
    [
      1, // x
      2
    ]
    // more to come
  ],
  "empty": {
    // nothing yet
  },
  "last": "<a> & é" // no comma
} // beside the document
// below it
`

func expectFormat(t *testing.T, n *jsonc.Node, want string) {
	t.Helper()
	if got := string(jsonc.Format(n)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestFormat(t *testing.T) {
	long := `"` + strings.Repeat("x", 50) + `"`
	quat := "[-0.18257418583505536, -0.3651483716701107, -0.5477225575051661, -0.7302967433402214]"
	for source, want := range map[string]string{
		commented:                     commented,
		`{"b":[1,"a",null,],"a":{},}`: "{\n  \"b\": [1, \"a\", null],\n  \"a\": {}\n}\n",
		`[[]]`:                        "[\n  []\n]\n",
		"[" + long + "," + long + "]": "[\n  " + long + ",\n  " + long + "\n]\n",
		quat:                          quat + "\n",
		`"\u0000\u2028\"\\\/"`:        `"\u0000\u2028\"\\/"` + "\n",
		`{"a" /*1*/ : /*2*/ 0 /*3*/}`: "{\n  /*1*/\n  /*2*/\n  \"a\": 0\n  /*3*/\n}\n",
		"[1 // a\n, // b\n2]":         "[\n  1, // a\n  // b\n  2\n]\n",
	} {
		expectFormat(t, parse(t, source), want)
		expectFormat(t, parse(t, want), want)
	}
}

func TestSetKeepsOrderAndComments(t *testing.T) {
	n := parse(t, commented)
	n.Set("speed", jsonc.NewNumber(3))
	n.Set("route", jsonc.NewArray(
		jsonc.NewArray(jsonc.NewNumber(0), jsonc.NewNumber(1), jsonc.NewNumber(0)),
		jsonc.NewArray(jsonc.NewNumber(7), jsonc.NewNumber(2)),
	))
	n.Set("empty", jsonc.NewBool(true))
	expectFormat(t, n, strings.NewReplacer(
		`"speed": 2`, `"speed": 3`,
		"1, // x", "7, // x",
		"\"empty\": {\n    // nothing yet\n  }", "// nothing yet\n  \"empty\": true",
	).Replace(commented))
}
