package rapier

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// emptyWasm compiles at once, which keeps the tests of the cache quick.
const emptyWasm = "\x00asm\x01\x00\x00\x00"

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// fakeProject installs a package of these two files, leaving out the empty ones.
func fakeProject(t *testing.T, manifest, wasm string) string {
	t.Helper()
	p := npmPackage{root: t.TempDir()}
	for name, content := range map[string]string{"package.json": manifest, "dist/rapier_wasm3d_bg.wasm": wasm} {
		if content != "" {
			write(t, filepath.Join(p.dir(), name), content)
		}
	}
	return p.root
}

func TestABadInstallGivesTheCommand(t *testing.T) {
	for _, c := range []struct{ manifest, wasm, want string }{
		{"", "", "not installed"},
		{`{"version": "0.19.3"}`, emptyWasm, `version "0.19.3", but 0.21.0`},
		{`{"vers`, emptyWasm, "package.json"},
		{`{"version": "0.21.0"}`, "", "rapier_wasm3d_bg.wasm"},
		{`{"version": "0.21.0"}`, "not wasm", "delete "},
	} {
		project := fakeProject(t, c.manifest, c.wasm)
		_, err := Load(project, Options{CacheDir: t.TempDir()})
		command := "in " + project + " run: npm install @dimforge/rapier3d-deterministic-compat@0.21.0"
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.HasSuffix(err.Error(), command) {
			t.Errorf("got %v, want %q and %q", err, c.want, command)
		}
	}
}

func TestNotifyComesOnlyBeforeARealCompile(t *testing.T) {
	project := filepath.Join(fakeProject(t, "\uFEFF"+`{"version": "0.21.0"}`, emptyWasm), "games", "first")
	load := func(cache, want string) {
		t.Helper()
		var got string
		library, err := Load(project, Options{CacheDir: cache, Notify: func(message string) { got += message }})
		if err != nil {
			t.Fatal(err)
		}
		if (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("got the message %q, want %q", got, want)
		}
		if _, err := library.New(); err == nil {
			t.Error("a wasm that is not Rapier made a world")
		}
		if err := library.Close(); err != nil {
			t.Error(err)
		}
	}
	cache := t.TempDir()
	load(cache, "later runs")
	load(cache, "")

	if err := filepath.WalkDir(cache, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			write(t, path, "damaged")
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	load(cache, "later runs")
	load(cache, "")

	notAFolder := filepath.Join(t.TempDir(), "file")
	write(t, notAFolder, "")
	load(notAFolder, "no writable cache")
}

func TestClosingTheLibraryEndsItsWorlds(t *testing.T) {
	open(t) // fills the cache
	library, err := Load(projectDir(t), Options{})
	if err != nil {
		t.Fatal(err)
	}
	backend, err := library.New()
	if err != nil {
		t.Fatal(err)
	}
	if err := library.Close(); err != nil {
		t.Fatal(err)
	}
	backend.Put(1, floor)
	if _, err := backend.Step(1.0 / 60); err == nil {
		t.Error("a world stepped after its library was closed")
	}
	if _, err := library.New(); err == nil {
		t.Error("a closed library made a world")
	}
	if err := backend.Close(); err != nil {
		t.Error(err)
	}
}
