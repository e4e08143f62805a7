package recording

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

func fixture(tb testing.TB) string {
	data, err := os.ReadFile("../../testdata/v1/run.jsonl")
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func TestBadRecordings(t *testing.T) {
	good := fixture(t)
	swap := func(from, to string) string { return strings.Replace(good, from, to, 1) }
	insert := func(line string) string { return swap(`{"at":70,"kind":"end"}`, line) }
	for _, test := range [][2]string{
		{"not a Filbert recording", ""},
		{"not a Filbert recording", `{ "entities": [] }`},
		{"format version 3", swap(`"version":1,"stepRate":60`, `"version":3,"stepRate":"fast"`)},
		{"first line is damaged", swap(`"stepRate":60`, `"stepRate":0`)},
		{"ends before play began", good[:200]},
		{"unit does not match its digest", swap("opened at", "closed at")},
		{"r:3: the recording is damaged", swap("\n", "\n\n]\n")},
		{"no earlier line holds", insert(`{"at":70,"kind":"reload","code":["00"]}`)},
		{"unknown kind", insert(`{"at":70,"kind":"dance"}`)},
		{"input event is incomplete", insert(`{"at":71,"kind":"input"}`)},
		{"method event is incomplete", insert(`{"at":70,"kind":"method"}`)},
		{"message event is incomplete", insert(`{"at":70,"kind":"message","call":{"name":"hi","arguments":[]}}`)},
		{"arguments", insert(`{"at":70,"kind":"event","call":{"name":"hi","arguments":[["vec3",["1"]]]}}`)},
		{"rewind event is incomplete", insert(`{"at":70,"kind":"rewind","to":71}`)},
		{"step 3 cannot follow step 70", insert(`{"at":3,"kind":"mark"}`)},
		{"cannot follow", insert(`{"at":9000000000,"kind":"mark"}`)},
		{"more after its end", good + `{"at":70,"kind":"mark"}`},
		{"outside the project", swap(`"scene":"main.scene.json"`, `"scene":"../main.scene.json"`)},
		{"outside the project", swap(`"input.json"`, `"/input.json"`)},
		{"outside the project", insert(`{"at":70,"kind":"edit","edit":{"op":"kept","file":"../a.json"}}`)},
	} {
		if _, err := Read("r", strings.NewReader(test[1])); err == nil || !strings.Contains(err.Error(), test[0]) {
			t.Errorf("want %q, got %v", test[0], err)
		}
	}
}

func TestWindowsTextReadsTheSame(t *testing.T) {
	file, err := Read("r", strings.NewReader("\ufeff"+strings.ReplaceAll(fixture(t), "\n", "\r\n")))
	if err != nil || !file.Whole || file.Steps != 80 {
		t.Fatalf("%+v, %v", file, err)
	}
}

func TestEveryCutAfterPlayBeganReads(t *testing.T) {
	good := fixture(t)
	play := strings.Index(good, `"kind":"play"`)
	for cut := play + strings.Index(good[play:], "\n"); cut < len(good)-1; cut += 3 {
		if file, err := Read("r", strings.NewReader(good[:cut])); err != nil || file.Whole {
			t.Fatalf("cut at %d: %v", cut, err)
		}
	}
}

// FuzzRead checks that whatever is read can be written, and then reads the same.
func FuzzRead(f *testing.F) {
	f.Add([]byte(fixture(f)))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Read("r", bytes.NewReader(data))
		if err != nil {
			return
		}
		var out bytes.Buffer
		writer := NewWriter(&out, file.Header)
		for _, event := range file.Events {
			writer.Write(event)
		}
		if err := writer.Flush(); err != nil {
			t.Fatal(err)
		}
		if again, err := Read("r", &out); err != nil || len(again.Events) != len(file.Events) || again.Steps != file.Steps {
			t.Fatalf("it reads back differently: %v", err)
		}
	})
}
