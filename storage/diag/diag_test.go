package diag_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/filbert/filbert/storage/diag"
)

func TestErrorLeavesOutWhatIsUnknown(t *testing.T) {
	for at, want := range map[diag.Place]string{
		{}:                                 "bad",
		{File: "a.ts"}:                     "a.ts: bad",
		{File: "a.ts", Line: 2}:            "a.ts:2: bad",
		{File: "a.ts", Line: 2, Column: 5}: "a.ts:2:5: bad",
	} {
		if got := diag.Errorf(at, "bad").Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestListAndFrom(t *testing.T) {
	warning, failure := diag.Warnf(diag.Place{}, "odd"), diag.Errorf(diag.Place{}, "bad")
	if err := (diag.List{warning}).Err(); err != nil {
		t.Errorf("a warning became the error %v", err)
	}
	both := diag.List{warning, failure}.Err()
	if got := diag.From(fmt.Errorf("loading: %w", both)); got.Error() != "odd\nbad" {
		t.Errorf("a wrapped list gave %q", got)
	}
	if got := diag.From(fmt.Errorf("loading: %w", failure)); len(got) != 1 || got[0] != failure {
		t.Errorf("a wrapped diagnostic gave %q", got)
	}
	if got := diag.From(errors.New("plain")); got.Err() == nil || got.Error() != "plain" || diag.From(nil) != nil {
		t.Errorf("a plain error gave %q", got)
	}
}

func TestNearest(t *testing.T) {
	candidates := []string{"position", "rotation", "name", "id", "x"}
	for name, want := range map[string]string{
		"postion": "position", "ROTATION": "rotation", "nmae": "name", "ID": "id",
		"note": "", "naem": "name", "nane": "name", "pasitian": "position",
		"y": "", "velocity": "", "": "", strings.Repeat("name", 1000): "",
	} {
		if got := diag.Nearest(name, candidates); got != want {
			t.Errorf("%.20q: got %q, want %q", name, got, want)
		}
	}
	if got := diag.Hint("nam", candidates) + diag.Hint("velocity", candidates); got != `; did you mean "name"?` {
		t.Errorf("got %q", got)
	}
}

func TestRender(t *testing.T) {
	at := diag.Place{File: "door.ts", Line: 12, Column: 7}
	d := diag.Errorf(at, "no field %q", "sped").Suggest("sped", []string{"speed"})
	d.Source, d.Script, d.Entity, d.Count = "\tthis.sped++;", "Door", "Gate", 3
	d.Stack, d.Notes = []diag.Frame{{Function: "open", Place: at}, {Place: at}}, []string{"it is paused"}
	want := `door.ts:12:7: error: no field "sped"; did you mean "speed"?
    12 |  this.sped++;
       |       ^
    at open (door.ts:12:7)
    at door.ts:12:7
    in script Door on entity "Gate" (3 times)
    note: it is paused
`
	if got := d.Render(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRenderCutsLongLinesAndStacks(t *testing.T) {
	d := diag.Warnf(diag.Place{File: "min.js", Line: 1, Column: 5001}, "odd")
	d.Source, d.Stack = strings.Repeat("a", 5000)+"X"+strings.Repeat("b", 5000), make([]diag.Frame, 2000)
	got := d.Render()
	lines := strings.Split(got, "\n")
	if len(got) > 1000 || strings.Index(lines[1], "X") != strings.Index(lines[2], "^") || !strings.Contains(got, "1992 more calls") {
		t.Errorf("got\n%s", got)
	}
}

func TestLineOf(t *testing.T) {
	for line, want := range []string{"", "one", "", "three", ""} {
		if got := diag.LineOf("one\r\n\nthree", line); got != want {
			t.Errorf("line %d: got %q, want %q", line, got, want)
		}
	}
}
