package project_test

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/diag"
)

const (
	scene  = "main.scene.json"
	prefab = "parts/cart.prefab.json"
)

// bench is a cache over a scene that holds one prefab.
type bench struct {
	*project.Cache
	t     *testing.T
	files fstest.MapFS
	disk  project.Disk
}

func newBench(t *testing.T) *bench {
	b := &bench{t: t, files: fstest.MapFS{}}
	b.disk = project.Disk{Files: b.files, MaxBytes: 100, Limits: scenefile.Limits{ValueDepth: 9, HierarchyDepth: 9, Entities: 9}}
	b.Cache = project.NewCache(nil, b.disk.Read, b.disk.Limits)
	b.write(scene, `{ "entities": [{ "id": "a", "prefab": "`+prefab+`" }] }`)
	b.write(prefab, prefabNamed("cart"))
	return b
}

func prefabNamed(name string) string { return `{ "entities": [{ "id": "` + name + `" }] }` }

func (b *bench) write(name, content string) { b.files[name] = &fstest.MapFile{Data: []byte(content)} }

func (b *bench) expand() error {
	_, err := b.Expand(scene, scenefile.AsScene)
	return err
}

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) expectChanges(hints []string, want ...string) {
	b.t.Helper()
	var got []string
	for change := range b.Changes(b.disk.Read, hints) {
		got = append(got, change.Name)
	}
	if !slices.Equal(got, want) {
		b.t.Errorf("want changes to %q, got %q", want, got)
	}
}

func (b *bench) expectPrefab(want string) {
	b.t.Helper()
	got, err := b.Prefab("./" + prefab)
	b.must(err)
	if got.Root != want {
		b.t.Errorf("the prefab's root is %q, not %q", got.Root, want)
	}
}

func TestReadSaysWhatIsWrong(t *testing.T) {
	b := newBench(t)
	b.write("full", strings.Repeat("x", 100))
	b.write("big", strings.Repeat("x", 101))
	_, err := b.disk.Read("full")
	b.must(err)
	for name, cause := range map[string]string{
		"big": "limit of 100", "parts": "is not a file",
		"cart": `did you mean "` + prefab, "main.scene": `did you mean "` + scene, "mian.scene.json": `did you mean "` + scene,
	} {
		if _, err := b.disk.Read(name); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: want an error with %q, got %v", name, cause, err)
		}
	}
	if _, err := (project.Disk{}).Read(scene); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with no files, got %v", err)
	}
	if data, err := b.disk.ReadOptional("none"); data != nil || err != nil {
		t.Errorf("a missing optional file gave %q, %v", data, err)
	}
}

func TestABrokenSaveIsSeenButNotUsed(t *testing.T) {
	b := newBench(t)
	b.must(b.expand())
	b.expectPrefab("cart")
	b.write(prefab, "{ broken")
	b.expectChanges(nil, prefab)
	if b.Replace(prefab, []byte("{ broken"), b.expand) == nil {
		t.Error("a broken prefab was taken")
	}
	b.expectChanges(nil)
	b.must(b.expand())
	b.expectPrefab("cart")
	b.must(b.Replace(prefab, []byte(prefabNamed("wagon")), b.expand))
	b.expectPrefab("wagon")
}

func TestAFailedExpansionIsWatchedButKeepsNothing(t *testing.T) {
	b := newBench(t)
	delete(b.files, prefab)
	if b.expand() == nil || b.Good(scene) != nil {
		t.Error("a scene with a missing prefab counts as good")
	}
	b.expectChanges(nil)
	b.write(prefab, "")
	b.expectChanges(nil, prefab)
}

func TestHintsNarrowTheSearchForChanges(t *testing.T) {
	b := newBench(t)
	b.must(b.expand())
	b.write("unused.scene.json", "{}")
	b.write(scene, "{}")
	delete(b.files, prefab)
	b.expectChanges(nil, scene, prefab)
	b.expectChanges([]string{"parts"}, prefab)
	b.expectChanges([]string{"part", "unused.scene.json"})
	b.NoteMissing(prefab)
	b.expectChanges(nil, scene)
	b.expectPrefab("cart")
}

func TestASnapshotNeedsNoDisk(t *testing.T) {
	b := newBench(t)
	b.must(b.expand())
	b.Cache = project.NewCache(b.Snapshot(), project.Disk{}.Read, b.disk.Limits)
	b.must(b.expand())
	b.Forget(scene)
	if err := b.expand(); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a forgotten file gave %v", err)
	}
}

func TestAWarningIsNewOnce(t *testing.T) {
	b := newBench(t)
	isNew := func() bool { return b.FirstWarning(diag.Warnf(diag.Place{File: scene}, "odd")) }
	first, second := isNew(), isNew()
	b.ForgetWarnings()
	if third := isNew(); !first || second || !third {
		t.Errorf("got %v, %v, %v", first, second, third)
	}
}
