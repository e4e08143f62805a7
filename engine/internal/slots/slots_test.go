package slots_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine/internal/slots"
)

func newFolder(t *testing.T) slots.Set {
	return slots.Set{
		Dir: filepath.Join(t.TempDir(), "saves"), MaxBytes: 100,
		Exchange: func(_ string, do func() ([]byte, error)) ([]byte, error) { return do() },
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refuses(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("want an error with %q, got %v", cause, err)
	}
}

func TestSlotsAreWrittenListedAndRemoved(t *testing.T) {
	folder := newFolder(t)
	if names, err := folder.List(); len(names) > 0 || err != nil {
		t.Errorf("before the folder is made, it lists %q: %v", names, err)
	}
	for _, slot := range []string{"quick save", "Übung.2", "gone"} {
		must(t, folder.Write(slot, []byte(slot)))
	}
	must(t, os.WriteFile(filepath.Join(folder.Dir, "notes.txt"), nil, 0o644))
	must(t, folder.Remove("gone"))
	must(t, folder.Remove("gone"))
	if names, err := folder.List(); !slices.Equal(names, []string{"quick save", "Übung.2"}) || err != nil {
		t.Errorf("it lists %q: %v", names, err)
	}
	if data, err := folder.Read("quick save"); string(data) != "quick save" || err != nil {
		t.Errorf("a slot holds %q: %v", data, err)
	}
	if data, err := folder.Read("gone"); data != nil || err != nil {
		t.Errorf("an empty slot holds %q: %v", data, err)
	}
}

func TestMistakesAreRefused(t *testing.T) {
	folder := newFolder(t)
	must(t, folder.Write(strings.Repeat("n", 64), make([]byte, 100)))
	for _, slot := range []string{"", "../out", "a/b", `a\b`, "a..b", ".hidden", strings.Repeat("n", 65)} {
		refuses(t, folder.Write(slot, nil), "is not a slot name")
	}
	refuses(t, folder.Write("big", make([]byte, 101)), "limit of 100")
	folder.Dir = ""
	refuses(t, folder.Write("a", nil), "no folder for saves")
}

func TestOnlyANewerFormatIsLeftAlone(t *testing.T) {
	folder := newFolder(t)
	for _, old := range []string{`{ "version": 1 }`, `{ "version": "x" }`, `{}`, `[2]`, `{ broken`, `{ "version": 99 }`} {
		must(t, folder.Write("a", []byte(old)))
	}
	refuses(t, folder.Write("a", []byte(`{}`)), "format version 99")
	if data, err := folder.Read("a"); string(data) != `{ "version": 99 }` {
		t.Errorf("the slot holds %q: %v", data, err)
	}
}

func TestDataIsNumberedApartFromSavedGames(t *testing.T) {
	folder := newFolder(t)
	must(t, folder.Write("game", []byte(`{ "version": 2, "saved": {}, "entities": [] }`)))
	must(t, folder.Write("game", []byte(`{}`)))
	for slot, newer := range map[string]string{"a": `{ "version": 2, "data": 1 }`, "b": `{ "data": 1, "version": 2 }`} {
		must(t, folder.Write(slot, []byte(newer)))
		refuses(t, folder.Write(slot, []byte(`{}`)), "newer than this Filbert writes (1)")
	}
}

func TestAnExchangeCanStandInForTheDisk(t *testing.T) {
	folder := newFolder(t)
	var keys []string
	folder.Exchange = func(key string, _ func() ([]byte, error)) ([]byte, error) {
		keys = append(keys, key)
		return []byte("b/a/"), nil
	}
	must(t, folder.Write("a", nil))
	must(t, folder.Remove("a"))
	_, err := folder.Read("a")
	must(t, err)
	if names, err := folder.List(); !slices.Equal(names, []string{"a", "b"}) {
		t.Errorf("it lists %q: %v", names, err)
	}
	if want := []string{"write slot a", "remove slot a", "read slot a", "list slot all"}; !slices.Equal(keys, want) {
		t.Errorf("recordings hold the keys %q, not %q", want, keys)
	}
	if _, err := os.Stat(folder.Dir); err == nil {
		t.Error("the folder was made")
	}
}
