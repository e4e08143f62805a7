package buildcache

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var maker = KeyOf("maker")

func large(name string) Result { return Result{Code: name + strings.Repeat(" ", worthWriting)} }

// keep is one build, which makes a result for each name.
func keep(folder, project string, names ...string) {
	c := Open(folder, project, maker)
	for _, name := range names {
		c.Put(KeyOf(name), large(name))
	}
	c.Close()
}

// held counts the names that a cache has a result for, which must be the right one.
func held(t *testing.T, c *Cache, names ...string) (count int) {
	t.Helper()
	for _, name := range names {
		if result, found := c.Get(KeyOf(name)); found {
			count++
			if result.Code != large(name).Code {
				t.Errorf("the result for %s is wrong", name)
			}
		}
	}
	return count
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func namesIn(t *testing.T, folder string) (names []string) {
	entries, err := os.ReadDir(folder)
	check(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestResultsAreForOneProjectAndOneMaker(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "not", "yet")
	keep(folder, "game", "a")
	own, stranger := Open(folder, "game", maker), Open(folder, "game", KeyOf("newer"))
	if held(t, own, "a", "b") != 1 || held(t, Open(folder, "other", maker), "a") != 0 || held(t, stranger, "a") != 0 {
		t.Error("want a hit for the same project and maker alone")
	}
	check(t, os.Rename(own.path, stranger.path))
	if held(t, Open(folder, "game", KeyOf("newer")), "a") != 0 {
		t.Error("another maker's file was believed for its name")
	}
	if KeyOf("ab", "c") == KeyOf("a", "bc") {
		t.Error("inputs run together")
	}
}

func TestADamagedFileIsAMissAndIsReplaced(t *testing.T) {
	folder := t.TempDir()
	keep(folder, "game", "a")
	path := Open(folder, "game", maker).path
	whole, err := os.ReadFile(path)
	check(t, err)
	for _, at := range []int{0, 1, 31, 32, 40, len(whole) / 2, len(whole) - 1} {
		flipped := slices.Clone(whole)
		flipped[at] ^= 1
		for _, damaged := range [][]byte{whole[:at], flipped} {
			check(t, os.WriteFile(path, damaged, 0o644))
			if held(t, Open(folder, "game", maker), "a") != 0 {
				t.Errorf("damage at %d went unseen", at)
			}
		}
	}
	keep(folder, "game", "a")
	if held(t, Open(folder, "game", maker), "a") != 1 {
		t.Error("the file was not replaced")
	}
}

func TestAFolderThatCannotBeWrittenOnlyMisses(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(file, nil, 0o444))
	blocked := t.TempDir()
	check(t, os.Mkdir(Open(blocked, "game", maker).path, 0o755))
	for _, folder := range []string{file, filepath.Join(file, "below"), blocked} {
		keep(folder, "game", "a")
		if held(t, Open(folder, "game", maker), "a") != 0 {
			t.Errorf("%s holds a result", folder)
		}
	}
}

func TestASmallBuildLeavesNothing(t *testing.T) {
	folder := t.TempDir()
	c := Open(filepath.Join(folder, "cache"), "game", maker)
	c.Put(KeyOf("a"), Result{Code: "short"})
	c.Close()
	if left := namesIn(t, folder); len(left) > 0 {
		t.Errorf("it left %q", left)
	}
}

func TestBuildsAtOnceLeaveOneWholeFile(t *testing.T) {
	folder, names := t.TempDir(), []string{"a", "b", "c", "d"}
	var builds sync.WaitGroup
	for _, name := range names {
		builds.Go(func() {
			for range 3 {
				keep(folder, "game", name)
				if held(t, Open(folder, "game", maker), names...) == 0 {
					t.Error("a reader found no whole file")
				}
			}
		})
	}
	builds.Wait()
	if left := namesIn(t, folder); len(left) != 1 {
		t.Errorf("they left %q", left)
	}
}

func TestUnusedResultsAreBounded(t *testing.T) {
	folder := t.TempDir()
	keep(folder, "game", "a", "b", "c")
	keep(folder, "game", "d")
	if c := Open(folder, "game", maker); held(t, c, "d") != 1 || held(t, c, "a", "b", "c") != 1 {
		t.Error("want the new result, and as much again of the old")
	}
}

func TestTrimRemovesTheLongestUnusedAndNothingElse(t *testing.T) {
	folder := t.TempDir()
	age := func(path string, by time.Duration) { check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-by))) }
	for i, project := range []string{"new", "older", "used again"} {
		keep(folder, project, "a")
		age(Open(folder, project, maker).path, time.Duration(i+1)*time.Hour)
	}
	Open(folder, "used again", maker).Close()
	notes := filepath.Join(folder, prefix+"notes")
	check(t, os.WriteFile(notes, []byte("mine"), 0o644))
	age(notes, 2*maxAge)
	has := func(project string) bool { return held(t, Open(folder, project, maker), "a") == 1 }

	trim(folder, worthWriting*5/2)
	if !has("new") || has("older") || !has("used again") {
		t.Error("want the two that were used last")
	}
	age(Open(folder, "new", maker).path, maxAge+time.Hour)
	keep(folder, "newest", "a")
	if has("new") || !has("used again") || !slices.Contains(namesIn(t, folder), filepath.Base(notes)) {
		t.Errorf("want only the expired file gone, and there is %q", namesIn(t, folder))
	}
}

func TestFolder(t *testing.T) {
	for _, c := range []struct{ host, user, want string }{
		{"", "", ""}, // since this is a test
		{"", "user", "user"}, {"", Off, ""}, {"host", "user", "host"}, {"host", Off, "host"}, {Off, "user", ""},
	} {
		t.Setenv(Variable, c.user)
		if got := Folder(c.host); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
