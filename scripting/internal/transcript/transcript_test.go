package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// verdict stands in for a test, and keeps the failure that would have ended it.
type verdict struct {
	testing.TB
	failure string
}

func (v *verdict) Fatalf(format string, args ...any) {
	v.failure = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

// A runner that let a wrong transcript pass would make all the others worthless.
func TestAWrongTranscriptFailsAtItsLine(t *testing.T) {
	for _, c := range []struct{ session, want string }{
		{"> 1 + 1\n= 2\n> nope\n? nope\nhas a.txt `one`\nlacks a.txt `two`", ""},
		{"> 1 + 1\n= 3", `:3: want "3"`},
		{"> 1 + 1\n> 2", ":3: unexpected"},
		{"> 1 + 1", ":3: unexpected"},
		{"> nope\n?! other", ":4: unexpected"},
		{"> nope\n? other", ":3: want a match"},
		{"> nope\n?! nope", ":3: want a match"},
		{"> 1\n= $a\n> 2\n= $a", `:5: want "1"`},
		{"> 1\n= $a\n> 1\n= $b", ":5: $b equals $a"},
		{"has a.txt `two`", ":2: has a.txt"},
		{"lacks a.txt `one`", ":2: lacks a.txt"},
		{"swap a.txt `two` `three`", ":2: a.txt has no"},
		{"swap a.txt `one`", ":2: want a file and 2"},
		{"same a.txt main.scene.json", ":2: the files differ"},
		{"opne", ":2: unknown direction"},
	} {
		path := filepath.Join(t.TempDir(), "wrong.txtar")
		archive := "open\n" + c.session + "\n-- a.txt --\none\n-- main.scene.json --\n{ \"entities\": [] }\n"
		if err := os.WriteFile(path, []byte(archive), 0o644); err != nil {
			t.Fatal(err)
		}
		got := &verdict{TB: t}
		var playing sync.WaitGroup
		playing.Go(func() { playFile(got, path, "") })
		playing.Wait()
		if !strings.Contains(got.failure, c.want) || c.want == "" && got.failure != "" {
			t.Errorf("%q failed with %q, want %q", c.session, got.failure, c.want)
		}
	}
}
