package builder_test

import (
	"os"
	"testing"

	"github.com/filbert/filbert/scripting/internal/builder"
	"github.com/filbert/filbert/scripting/internal/scripttest"
)

func TestPreparingChangesNoResult(t *testing.T) {
	dir, names := t.TempDir(), []string{"main.ts"}
	newBuilder := func() *builder.Builder {
		return builder.New(builder.Options{Files: os.DirFS(dir), Dir: dir, MaxSourceBytes: 1 << 20})
	}
	scripttest.Write(t, dir, "main.ts", "export const value = 1;")
	b := newBuilder()
	if _, _, err := b.Build(nil); err != nil {
		t.Fatal(err)
	}
	for _, save := range []struct{ early, final string }{
		{"export const value = 2;", "export const value = 2;"},
		{"export const value = 3;", "export const value = 34;"},
		{"export const value =", "export const value = 5;"},
	} {
		scripttest.Write(t, dir, "main.ts", save.early)
		b.Prepare([]string{"main.ts", "main.ts~"})
		scripttest.Write(t, dir, "main.ts", save.final)
		got, fresh, err := b.Build(names)
		if err != nil || !fresh {
			t.Fatalf("%q: fresh is %v, and the error %v", save.final, fresh, err)
		}
		want, _, err := newBuilder().Build(nil)
		if err != nil || got.Units["main.ts"].ID != want.Units["main.ts"].ID {
			t.Errorf("after preparing %q, the build is not that of %q: %v", save.early, save.final, err)
		}
	}
}
