package rapier

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/engine/physics/internal/worldtest"
	"github.com/filbert/filbert/engine/physics/physicstest"
)

// projectDir gives a folder in which Rapier is installed, or skips the test.
func projectDir(t testing.TB) string {
	t.Helper()
	if testing.Short() {
		t.Skip("compiling Rapier takes seconds")
	}
	modules := os.Getenv("FILBERT_NODE_MODULES")
	if _, err := os.Stat(filepath.Join(modules, packageName)); modules == "" || err != nil {
		stop := t.Skip
		if os.Getenv("FILBERT_REQUIRE_TOOLS") == "1" {
			stop = t.Fatal
		}
		stop("Rapier is missing: run `" + installCommand + "` and set FILBERT_NODE_MODULES to that node_modules folder")
	}
	return filepath.Dir(filepath.Clean(modules))
}

var sharedLibrary = sync.OnceValues(func() (*Library, error) {
	return Load(filepath.Dir(filepath.Clean(os.Getenv("FILBERT_NODE_MODULES"))), Options{})
})

func newBackend(t testing.TB) physics.Backend {
	t.Helper()
	projectDir(t)
	library, err := sharedLibrary()
	if err != nil {
		t.Fatal(err)
	}
	backend, err := library.New()
	if err != nil {
		t.Fatal(err)
	}
	return backend
}

func TestConformance(t *testing.T) {
	open(t)
	physicstest.Run(t, func() physics.Backend { return newBackend(t) })
	physicstest.RunExtended(t, func() physics.Backend { return newBackend(t) })
}

func TestInAWorld(t *testing.T) {
	open(t)
	worldtest.Run(t, func() physics.Backend { return newBackend(t) })
}

func BenchmarkWorldRatio(b *testing.B) {
	projectDir(b)
	worldtest.Benchmark(b, func() physics.Backend { return newBackend(b) })
}

// open gives a world that is closed with the test.
func open(t *testing.T) *world {
	t.Helper()
	w := newBackend(t).(*world)
	t.Cleanup(func() {
		if err := w.Close(); err != nil {
			t.Error(err)
		}
	})
	return w
}
