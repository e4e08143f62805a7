//go:build linux || darwin

package storage_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/filbert/filbert/internal/filelock"
	"github.com/filbert/filbert/storage"
)

const (
	writerRole = "FILBERT_TEST_WRITER"
	nobody     = 65534
)

func mustDo(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// oldFile makes a folder that holds only save.json, and returns the file's path.
func oldFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "save.json")
	mustDo(t, os.WriteFile(path, []byte("old"), 0o644))
	return path
}

func expectAlone(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if string(got) != want || len(entries) != 1 {
		t.Errorf("got %.20q, %v among %v; want %q alone", got, err, entries, want)
	}
}

// writerProcess runs TestWriterProcess in the folder of path.
func writerProcess(t *testing.T, role, path string) *exec.Cmd {
	self, err := os.Executable()
	mustDo(t, err)
	cmd := exec.Command(self, "-test.run=^TestWriterProcess$")
	cmd.Dir, cmd.Env = filepath.Dir(path), append(os.Environ(), writerRole+"="+role, "GORACE=atexit_sleep_ms=0")
	return cmd
}

// generation is a file whose every byte tells which write made it.
func generation(i byte) []byte { return bytes.Repeat([]byte{i}, 200_000+int(i)) }

func TestWriterProcess(t *testing.T) {
	switch os.Getenv(writerRole) {
	case "":
		t.Skip("other tests run this as a subprocess")
	case "endless":
		for i := byte(0); ; i++ {
			mustDo(t, storage.WriteFile("save.json", generation(i)))
			fmt.Println("written")
		}
	case "full disk":
		mustDo(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100_000, Max: 100_000}))
	case "ordinary user":
		if os.Getuid() == 0 { // root ignores modes
			mustDo(t, syscall.Setuid(nobody))
		}
		_, err := os.ReadFile("save.json")
		mustDo(t, err)
	}
	fmt.Println(storage.WriteFile("save.json", generation(1)))
}

func TestKilledWriterLeavesAWholeFile(t *testing.T) {
	const writesEach = 4
	kills := 50
	if testing.Short() {
		kills = 5
	}
	path, random := oldFile(t), rand.New(rand.NewPCG(1, 2))
	for range kills {
		cmd := writerProcess(t, "endless", path)
		out, err := cmd.StdoutPipe()
		mustDo(t, err)
		mustDo(t, cmd.Start())
		lines, started := bufio.NewScanner(out), time.Now()
		for i := range writesEach {
			if !lines.Scan() || lines.Text() != "written" {
				t.Errorf("the writer said %q", lines.Text())
			}
			if i == 0 {
				started = time.Now()
			}
		}
		// Not a wait for anything: it puts the kill at a random point of the next write.
		time.Sleep(time.Duration(random.Float64() * float64(time.Since(started)) / writesEach))
		mustDo(t, cmd.Process.Kill())
		_ = cmd.Wait() // it reports the kill
		if got, err := os.ReadFile(path); len(got) == 0 || !bytes.Equal(got, generation(got[0])) {
			t.Fatalf("a torn file of %d bytes, %v", len(got), err)
		}
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if entry.Name() != "save.json" && !strings.HasPrefix(entry.Name(), ".") {
			t.Errorf("%s was left in plain sight", entry.Name())
		}
	}
	mustDo(t, storage.WriteFile(path, []byte("last")))
	expectAlone(t, path, "last")
}

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	for role, c := range map[string]struct {
		folderMode fs.FileMode
		want       error
	}{"full disk": {0o755, syscall.EFBIG}, "ordinary user": {0o555, syscall.EACCES}} {
		path := oldFile(t)
		mustDo(t, os.Chmod(path, 0o666))
		mustDo(t, os.Chmod(filepath.Dir(path), c.folderMode))
		out, err := writerProcess(t, role, path).CombinedOutput()
		mustDo(t, os.Chmod(filepath.Dir(path), 0o755))
		if !strings.HasPrefix(string(out), "write save.json: "+c.want.Error()) {
			t.Errorf("%s: got %s, %v", role, out, err)
		}
		expectAlone(t, path, "old")
	}
}

func TestWriteFileKeepsTheMode(t *testing.T) {
	for _, mode := range []fs.FileMode{0o600, 0o777} {
		path := oldFile(t)
		mustDo(t, os.Chmod(path, mode))
		mustDo(t, storage.WriteFile(path, []byte("new")))
		expectAlone(t, path, "new")
		if info, _ := os.Stat(path); info.Mode() != mode {
			t.Errorf("the mode %v became %v", mode, info.Mode())
		}
	}
}

func TestWriteFileGoesThroughLinks(t *testing.T) {
	path, links := oldFile(t), t.TempDir()
	relative, err := filepath.Rel(links, path)
	mustDo(t, err)
	mustDo(t, os.Symlink(relative, filepath.Join(links, "near")))
	mustDo(t, os.Symlink(filepath.Join(links, "near"), filepath.Join(links, "far")))
	for _, content := range []string{"replaced", "created at a dangling link"} {
		mustDo(t, storage.WriteFile(filepath.Join(links, "far"), []byte(content)))
		expectAlone(t, path, content)
		mustDo(t, os.Remove(path))
	}
}

func TestWriteFileRefuses(t *testing.T) {
	path := oldFile(t)
	folder, loop := filepath.Dir(path), filepath.Join(t.TempDir(), "loop")
	mustDo(t, os.Chmod(path, 0o444))
	mustDo(t, os.Symlink("loop", loop))
	for target, want := range map[string]string{
		path: "read-only", folder: "not a regular file", loop: "too many levels", filepath.Join(folder, "no", "a.json"): "no such file",
	} {
		var pathErr *fs.PathError
		if err := storage.WriteFile(target, nil); !errors.As(err, &pathErr) || pathErr.Path != target || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	expectAlone(t, path, "old")
}

func TestWriteFileClearsOnlyWhatIsAbandoned(t *testing.T) {
	path := oldFile(t)
	beside := func(name string) string { return filepath.Join(filepath.Dir(path), name) }
	lock, err := filelock.Acquire(beside(".filbert-SLOW.lock"), 0)
	mustDo(t, err)
	defer lock.Release()
	mustDo(t, os.WriteFile(beside(".filbert-KILLED.lock"), nil, 0o644))
	files := map[string]struct {
		age  time.Duration
		kept bool
	}{
		".filbert-KILLED.tmp": {0, false}, ".filbert-SLOW.tmp": {time.Hour, true},
		".filbert-OLD.tmp": {time.Hour, false}, ".filbert-NEW.tmp": {0, true}, ".filbert-notes.txt": {time.Hour, true},
	}
	for name, file := range files {
		mustDo(t, os.WriteFile(beside(name), nil, 0o644))
		mustDo(t, os.Chtimes(beside(name), time.Time{}, time.Now().Add(-file.age)))
	}
	mustDo(t, storage.WriteFile(path, []byte("new")))
	for name, file := range files {
		if _, err := os.Stat(beside(name)); (err == nil) != file.kept {
			t.Errorf("%s: want kept to be %v, got %v", name, file.kept, err)
		}
	}
}
