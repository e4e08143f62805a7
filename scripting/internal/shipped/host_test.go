//go:build !filbert_release && !wasm

package shipped

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
)

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	output, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, output)
	}
	return string(output)
}

func TestReleaseLinksNeitherEsbuildNorFsnotify(t *testing.T) {
	for tags, want := range map[string]bool{"": true, "filbert_release": false} {
		linked := run(t, "go", "list", "-deps", "-tags="+tags, "../../../cmd/sandbox") // which imports every layer
		for _, library := range []string{"github.com/evanw/esbuild", "github.com/fsnotify"} {
			if strings.Contains(linked, library) != want {
				t.Errorf("with the tags %q, linking %s is %t", tags, library, !want)
			}
		}
	}
}

func TestReleaseHostPlaysAsTheProjectDoes(t *testing.T) {
	scripttest.SkipIfShort(t)
	host := filepath.Join(t.TempDir(), "host.exe")
	run(t, "go", "build", "-tags=filbert_release", "-o", host, "./testdata/host")

	scripts, err := scripting.New(scripting.Options{Dir: fixtures + "v1/project"})
	check(t, err)
	world := scripts.NewWorld(scripting.WorldOptions{SaveDir: t.TempDir()})
	defer world.Close()
	check(t, world.Open(scripting.DefaultScene))
	check(t, world.Play())
	for range 120 {
		world.Step()
	}
	packed, err := scripts.Pack()
	check(t, err)
	fresh := filepath.Join(t.TempDir(), "game.filbert")
	check(t, os.WriteFile(fresh, packed, 0o644))
	for _, bundle := range []string{fresh, fixtures + "v1/game.filbert"} {
		if got, want := run(t, host, bundle, t.TempDir()), fmt.Sprint(world.Hash()); got != want {
			t.Errorf("%s ends with the digest %s, and its project with %s", bundle, got, want)
		}
	}
}
