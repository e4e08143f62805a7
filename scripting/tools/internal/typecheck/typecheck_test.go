package typecheck

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/filbert/filbert/storage/diag"
)

func TestParse(t *testing.T) {
	got := parse("my (old) game/a.ts(3,14): error TS2322: Type 'f(1,2): x' is wrong.\r\n  Because of this.\r\nerror TS18003: No inputs were found.\r\nFound 2 errors.\r\n")
	want := diag.List{
		{Severity: diag.Error, Place: diag.Place{File: "my (old) game/a.ts", Line: 3, Column: 14}, Message: "TS2322: Type 'f(1,2): x' is wrong.", Notes: []string{"Because of this."}},
		{Severity: diag.Error, Message: "TS18003: No inputs were found."},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnErrorIsToldOnceEvenIfItMoves(t *testing.T) {
	var told map[string]bool
	for _, round := range [][2]string{
		{"", ""},
		{"a.ts(1,1): error TS1: one\n", "a.ts:1:1: TS1: one"},
		{"a.ts(5,1): error TS1: one\na.ts(6,1): error TS2: two\n", "a.ts:6:1: TS2: two"},
		{"", "The type errors are gone."},
		{"a.ts(1,1): error TS1: one\n", "a.ts:1:1: TS1: one"},
	} {
		var news diag.List
		news, told = untold(parse(round[0]), told)
		if news.Error() != round[1] || news.Err() != nil {
			t.Errorf("after %q: got %q, want only the warning %q", round[0], news, round[1])
		}
	}
}

// standIn makes a project whose tsc is a shell script.
func standIn(t *testing.T, script string) (dir string) {
	if runtime.GOOS == "windows" {
		t.Skip("this needs a shell")
	}
	dir = t.TempDir()
	if err := os.MkdirAll(filepath.Join(dir, "node_modules/.bin"), 0o755); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{"tsconfig.json": "{}", "node_modules/.bin/tsc": "#!/bin/sh\n" + script} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestACompilerThatCannotRunIsNotAPass(t *testing.T) {
	_, err := Find(standIn(t, "echo 'node: not found' >&2; exit 127")).Check(t.Context())
	if err == nil || !strings.Contains(err.Error(), "node: not found") {
		t.Errorf("got %v", err)
	}
}

func TestAStuckCompilerHoldsNobodyUp(t *testing.T) {
	dir := standIn(t, "echo > started; exec sleep 3600")
	started := filepath.Join(dir, "started")
	if err := exec.Command("mkfifo", started).Run(); err != nil {
		t.Fatal(err)
	}
	background := Start(dir, func(news diag.List) { t.Errorf("warned of %v", news) })
	if _, err := os.ReadFile(started); err != nil { // a pipe, so this waits for the echo
		t.Fatal(err)
	}
	background.Request()
	background.Request()
	background.Close()
}
