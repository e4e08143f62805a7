package history_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/filbert/filbert/scripting"
)

var update = flag.Bool("update", false, "write the version 2 bundle and recording again; never once a release has read them")

const version2 = "../../testdata/v2"

// One project was stored by each version. Each file plays as it did when it was written:
// version 1 ran imports in another order, and had a copy of a package for each entry point.
func TestStoredModules(t *testing.T) {
	if *update {
		writeVersion2(t)
	}
	for dir, want := range map[string]string{
		"../../testdata/v1/modules": "lib setup shapes shapes,false,3,common,3",
		version2:                    "setup shapes lib,true,3,common,3",
	} {
		bundle, err := scripting.OpenBundle(os.DirFS(dir), "game.filbert")
		if err != nil {
			t.Fatal(err)
		}
		played := playTaped(t, scripting.Options{Bundle: bundle}, nil)
		played.advance(3)

		replayed := openTaped(t, scripting.Options{Bundle: bundle}, nil)
		tape, err := os.ReadFile(dir + "/run.jsonl")
		replayed.check(err)
		replayed.replay(tape, scripting.ReplayOptions{KeepCode: true})

		for name, p := range map[string]*taped{"bundle": played, "recording": replayed} {
			if got := p.eval(`$("A").seen`); got != want || p.problems.Err() != nil || p.world.Difference() != nil {
				t.Errorf("the %s in %s gives %q, want %q; %v, %v", name, dir, got, want, p.problems, p.world.Difference())
			}
		}
	}
}

func writeVersion2(t *testing.T) {
	archive, err := txtar.ParseFile(filepath.Join(version2, "project.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	p := playTaped(t, scripting.Options{Dir: dir}, nil)
	packed, err := p.scripts.Pack()
	p.check(err)
	p.advance(3)
	tape, _ := p.finish()
	p.check(os.WriteFile(filepath.Join(version2, "game.filbert"), packed, 0o644))
	p.check(os.WriteFile(filepath.Join(version2, "run.jsonl"), tape, 0o644))
}
