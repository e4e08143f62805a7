package watcher

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fsnotify/fsnotify"
	"go.uber.org/goleak"
)

const (
	patience   = 20 * time.Second
	everything = "<everything>"
	fastPoll   = 5 * time.Millisecond
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// project is a watched folder. Paths are relative to it; "../" is a scratch area.
type project struct {
	*testing.T
	root    string
	watcher *Watcher
	during  func(paths []string) // runs inside each call

	called chan struct{}
	mu     sync.Mutex
	seen   []string
	marks  int
}

func newProject(t *testing.T, files ...string) *project {
	p := &project{T: t, root: filepath.Join(t.TempDir(), "my gäme"), called: make(chan struct{}, 1)}
	p.must(os.Mkdir(p.root, 0o755))
	for _, file := range files {
		p.write(file, "first")
	}
	return p
}

func (p *project) watch(options Options) {
	var err error
	p.watcher, err = New(p.root, options, func(paths []string) {
		if !slices.IsSorted(paths) || paths != nil && len(paths) == 0 {
			p.Errorf("delivered %#v", paths)
		}
		if p.during != nil {
			p.during(paths)
		}
		if paths == nil {
			paths = []string{everything}
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		p.seen = append(p.seen, paths...)
		signal(p.called)
	})
	p.must(err)
	p.Cleanup(func() { p.must(p.watcher.Close()) })
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) path(rel string) string { return filepath.Join(p.root, rel) }
func (p *project) remove(rel string)      { p.must(os.RemoveAll(p.path(rel))) }
func (p *project) rename(from, to string) { p.must(os.Rename(p.path(from), p.path(to))) }

func (p *project) write(rel, content string) {
	p.must(os.MkdirAll(filepath.Dir(p.path(rel)), 0o755))
	p.must(os.WriteFile(p.path(rel), []byte(content), 0o644))
}

func (p *project) link(rel, target string) {
	if err := os.Symlink(target, p.path(rel)); err != nil {
		p.Skipf("no symbolic links here: %v", err)
	}
}

// await waits for all the paths, and returns whatever came since the last wait.
func (p *project) await(paths ...string) []string {
	p.Helper()
	for timeout := time.After(patience); ; {
		p.mu.Lock()
		seen := p.seen
		complete := !slices.ContainsFunc(paths, func(path string) bool { return !slices.Contains(seen, path) })
		if complete {
			p.seen = nil
		}
		p.mu.Unlock()
		if complete {
			return seen
		}
		select {
		case <-p.called:
		case <-timeout:
			p.Fatalf("waited for %q, got %q", paths, seen)
		}
	}
}

// drain returns what earlier changes have yet to deliver. It takes two marks,
// since a poll may pass a file just before it changes and still find the first.
func (p *project) drain() []string {
	p.Helper()
	var seen []string
	for range 2 {
		p.marks++
		mark := fmt.Sprintf("mark%d", p.marks)
		p.write(mark, "x")
		seen = append(seen, p.await(mark)...)
	}
	return slices.DeleteFunc(seen, isMark)
}

func isMark(path string) bool { return strings.HasPrefix(path, "mark") }

// expect waits for the paths, and leaves nothing behind to satisfy the next wait.
func (p *project) expect(paths ...string) []string {
	p.Helper()
	// The last mark may come again: a poll can see it once empty, and once written.
	seen := append(slices.DeleteFunc(p.await(paths...), isMark), p.drain()...)
	slices.Sort(seen)
	return slices.Compact(seen)
}

func (p *project) expectOnly(paths ...string) {
	p.Helper()
	if seen := p.expect(paths...); !slices.Equal(seen, paths) {
		p.Fatalf("got %q, want only %q", seen, paths)
	}
}

// bothWays runs a test with system events and with polling.
func bothWays(t *testing.T, files []string, test func(p *project, options Options)) {
	t.Parallel()
	for name, options := range map[string]Options{"events": {}, "polling": {Poll: fastPoll}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newProject(t, files...), options)
		})
	}
}

func TestWaysOfSaving(t *testing.T) {
	bothWays(t, []string{"src/a.ts", "src/b.ts"}, func(p *project, options Options) {
		p.watch(options)
		p.write("src/a.ts", "in place")
		p.expectOnly("src/a.ts")

		p.write("src/.a.tmp", "atomic")
		p.rename("src/.a.tmp", "src/a.ts")
		p.expectOnly("src/a.ts")

		p.rename("src/a.ts", "src/a.ts~")
		p.write("src/a.ts", "with a backup")
		p.remove("src/a.ts~")
		p.expect("src/a.ts")

		p.write("src/a.ts", "")
		p.expectOnly("src/a.ts")
		p.remove("src/a.ts")
		p.expectOnly("src/a.ts")
	})
}

func TestNoiseIsLeftOut(t *testing.T) {
	bothWays(t, []string{"a.ts", "node_modules/x/i.ts", ".git/HEAD"}, func(p *project, options Options) {
		p.watch(options)
		p.write("node_modules/x/i.ts", "second")
		p.write(".git/HEAD", "second")
		p.write(".cache/new.ts", "second")
		p.link(".#a.ts", "someone@host.123")
		p.must(os.Chmod(p.path("a.ts"), 0o600))
		p.expectOnly()
		if watches := p.watcher.Watches(); watches > 1 {
			p.Errorf("%d watches for one folder", watches)
		}
	})
}

func TestFolders(t *testing.T) {
	bothWays(t, nil, func(p *project, options Options) {
		p.watch(options)
		p.write("a/b/c/x.ts", "new")
		p.write("a/y.ts", "new")
		p.expect("a/b/c/x.ts", "a/y.ts")

		p.rename("a", "z")
		p.expect("a", "z/b/c/x.ts", "z/y.ts")
		p.write("z/b/c/x.ts", "under the new name")
		p.expectOnly("z/b/c/x.ts")

		p.remove("z/b")
		p.write("z/b/c/x.ts", "recreated")
		p.expect("z/b/c/x.ts")
		p.write("z/b/c/x.ts", "still heard")
		p.expectOnly("z/b/c/x.ts")

		p.rename("z", "../outside")
		p.expect("z")
		p.write("../outside/b/c/x.ts", "no longer ours")
		p.expectOnly()
		if watches := p.watcher.Watches(); watches > 1 {
			p.Errorf("%d watches are left for one folder", watches)
		}

		p.rename("../outside", "back")
		p.expectOnly("back/b/c/x.ts", "back/y.ts")
	})
}

func TestRootRecreated(t *testing.T) {
	bothWays(t, []string{"a.ts"}, func(p *project, options Options) {
		p.watch(options)
		p.remove(".")
		p.await(everything)
		p.write("../next/src/a.ts", "again")
		p.rename("../next", ".")
		p.expect(everything)
		p.write("src/a.ts", "still heard")
		p.expectOnly("src/a.ts")
	})
}

func TestLinkedRoot(t *testing.T) {
	bothWays(t, []string{"a.ts", "../other/b.ts"}, func(p *project, options Options) {
		p.link("../alias", p.root)
		p.root = p.path("../alias")
		p.watch(options)
		p.write("a.ts", "second")
		p.expectOnly("a.ts")

		p.link("../next", "other")
		p.rename("../next", ".")
		p.expect(everything)
		p.write("b.ts", "second")
		p.expectOnly("b.ts")
	})
}

func TestLinks(t *testing.T) {
	bothWays(t, []string{"../lib/deep/l.ts", "../single/one.ts", "src/s.ts"}, func(p *project, options Options) {
		p.link("lib", "../lib")
		p.link("file.ts", "../single/one.ts")
		p.link("twin", "src")
		p.link("later.ts", "../not/yet.ts")
		p.link("src/loop", "..")
		p.link("src/above", "../..")
		p.link("self", "self")
		p.watch(options)

		p.write("../lib/deep/l.ts", "second")
		p.expectOnly("lib/deep/l.ts")
		p.write("src/s.ts", "second")
		p.expectOnly("src/s.ts", "twin/s.ts")
		for _, content := range []string{"atomic", "atomic again"} {
			p.write("../single/temp", content)
			p.rename("../single/temp", "../single/one.ts")
			p.expectOnly("file.ts")
		}
		p.write("../not/yet.ts", "here now")
		p.expectOnly("later.ts")

		p.remove("../lib")
		p.expect("lib")
		p.write("../lib/new.ts", "back")
		p.expect("lib/new.ts")

		p.remove("twin")
		p.expectOnly("twin")
		p.write("src/s.ts", "its watch was shared")
		p.expectOnly("src/s.ts")
	})
}

func TestHalfDoneSaveIsNotDelivered(t *testing.T) {
	bothWays(t, []string{"a.ts"}, func(p *project, options Options) {
		p.during = func(paths []string) {
			if content, _ := os.ReadFile(p.path("a.ts")); slices.Contains(paths, "a.ts") && len(content) == 0 {
				p.Error("delivered a half-done save")
			}
		}
		var held atomic.Pointer[chan struct{}]
		options.grace, options.Settle = time.Hour, time.Millisecond
		options.holding = func() { signal(*held.Load()) }
		p.watch(options)
		for _, start := range []func(){func() { p.write("a.ts", "") }, func() { p.remove("a.ts") }} {
			waiting := make(chan struct{}, 1)
			held.Store(&waiting)
			start()
			<-waiting
			p.write("a.ts", "finished")
			p.expectOnly("a.ts")
		}
	})
}

func TestTemporaryFileDoesNotHoldUpASave(t *testing.T) {
	p := newProject(t, "a.ts")
	p.write("../a.ts.tmp", "second")
	p.during = func(paths []string) {
		if slices.Contains(paths, "go") { // both moves land in the next batch
			_ = os.Rename(p.path("../a.ts.tmp"), p.path("a.ts.tmp"))
			_ = os.Rename(p.path("a.ts.tmp"), p.path("a.ts"))
		}
	}
	p.watch(Options{grace: time.Hour})
	p.write("go", "x")
	p.await("a.ts")
}

func TestBusyFileCannotPostponeDelivery(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newProject(t)
		const settle = 4 * fastPoll
		p.watch(Options{Poll: fastPoll, Settle: settle})
		p.write("a.ts", "saved")
		writes := time.Tick(fastPoll)
		for size := 1; len(p.called) == 0; size++ {
			if time.Duration(size)*fastPoll > 2*maxSettles*settle {
				t.Fatal("nothing is delivered while a file keeps changing")
			}
			p.write("log.txt", strings.Repeat("x", size))
			<-writes
		}
		p.await("a.ts", "log.txt")
	})
}

// stall starts the watcher and blocks it inside a call until resume is called.
func (p *project) stall(options Options) (resume func()) {
	entered, release := make(chan struct{}), make(chan struct{})
	block := sync.OnceFunc(func() { close(entered); <-release })
	p.during = func([]string) { block() }
	p.watch(options)
	resume = sync.OnceFunc(func() { close(release) })
	p.Cleanup(resume)
	p.write("stall", "x")
	<-entered
	return resume
}

func TestChangesDuringACallComeAfterIt(t *testing.T) {
	bothWays(t, nil, func(p *project, options Options) {
		resume := p.stall(options)
		p.write("a.ts", "meanwhile")
		p.write("new/b.ts", "meanwhile")
		resume()
		p.await("a.ts", "new/b.ts")
	})
}

func TestOverflowRescans(t *testing.T) {
	if testing.Short() {
		t.Skip("makes thousands of events")
	}
	p := newProject(t, "a", "b")
	resume := p.stall(Options{})
	q := p.watcher.notifier.queue
	full := func() bool {
		q.lock.Lock()
		defer q.lock.Unlock()
		return q.pending.lost
	}
	for i := 0; !full(); i++ { // two names, since repeats are merged
		p.must(os.Truncate(p.path([]string{"a", "b"}[i%2]), int64(1+i%3)))
	}
	p.write("unheard/x.ts", "its event is dropped")
	resume()
	p.expect(everything)
	p.write("unheard/x.ts", "heard")
	p.expectOnly("unheard/x.ts")
}

// Generators and package managers replace a folder by renaming it aside and deleting it.
func TestFoldersRenamedAsideAndDeleted(t *testing.T) {
	const folders = 40
	p := newProject(t)
	generate := func() {
		for i := range folders {
			p.write(fmt.Sprintf("gen%d/deep/a.ts", i), "generated")
		}
	}
	generate()
	var warnings atomic.Int32
	// While the watcher is busy, the system cannot drop a renamed folder's watch before the folder is gone.
	resume := p.stall(Options{Warn: func(error) { warnings.Add(1) }})
	for range 10 {
		for i := range folders {
			p.rename(fmt.Sprint("gen", i), ".old")
			p.remove(".old")
		}
		generate()
		resume()
	}
	p.drain()
	p.write("gen7/deep/a.ts", "still heard")
	p.expectOnly("gen7/deep/a.ts")
	if warnings.Load() != 0 {
		t.Errorf("%d warnings", warnings.Load())
	}
}

// fsnotify sends some errors while it holds the lock that Add waits for.
func TestErrorsAreTakenWhileAWatchIsAdded(t *testing.T) {
	p := newProject(t)
	warnings := make(chan error, 10)
	fail := true
	p.watch(Options{
		Warn: func(err error) { warnings <- err },
		addWatch: func(system *fsnotify.Watcher, folder string) error {
			if filepath.Base(folder) == "new" && fail {
				fail = false
				system.Errors <- syscall.EINVAL
				system.Errors <- syscall.EIO
			}
			return system.Add(folder)
		},
	})
	p.write("new/a.ts", "first")
	p.expect(everything)
	if len(warnings) != 1 || !errors.Is(<-warnings, syscall.EIO) {
		t.Error("want one warning, of the error that may have lost events")
	}
}

func TestScanThatOvertakesARename(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs inotify")
	}
	p := newProject(t, "old/x.ts")
	move := sync.OnceFunc(func() { _ = os.Rename(p.path("old"), p.path("new/moved")) })
	p.watch(Options{addWatch: func(system *fsnotify.Watcher, folder string) error {
		if filepath.Base(folder) == "new" {
			move()
		}
		return system.Add(folder)
	}})
	p.must(os.Mkdir(p.path("new"), 0o755))
	p.expect("old", "new/moved/x.ts")
	p.write("new/moved/x.ts", "still heard")
	p.expectOnly("new/moved/x.ts")
}

func TestOutOfWatchesFallsBackToPolling(t *testing.T) {
	for name, files := range map[string][]string{"at the start": {"full/a.ts"}, "later": nil} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, files...)
			var warnings atomic.Int32
			p.watch(Options{
				Warn: func(error) { warnings.Add(1) },
				addWatch: func(system *fsnotify.Watcher, folder string) error {
					if filepath.Base(folder) == "full" {
						return syscall.ENOSPC
					}
					return system.Add(folder)
				},
			})
			if files == nil {
				p.write("full/a.ts", "first")
				p.await(everything)
			}
			p.write("full/a.ts", "second")
			p.await("full/a.ts")
			if warnings.Load() != 1 || p.watcher.Watches() != 0 {
				t.Errorf("%d warnings and %d watches, want 1 and 0", warnings.Load(), p.watcher.Watches())
			}
		})
	}
}

func TestEditThatKeepsSizeAndTime(t *testing.T) {
	names := []string{"a.ts", "b.json", "c.js", "d.mjs", "e.mts", "f.cjs", "g.cts", "h.jsx", "i.tsx"}
	bothWays(t, names, func(p *project, options Options) {
		p.watch(options)
		for _, name := range names {
			info, err := os.Stat(p.path(name))
			p.must(err)
			p.write(".next", "FIRST")
			p.must(os.Chtimes(p.path(".next"), info.ModTime(), info.ModTime()))
			p.rename(".next", name)
			p.expectOnly(name)
		}
	})
}

func TestAnEditScansNothingElse(t *testing.T) {
	p := newProject(t, "a.ts", "one/b.ts", "one/two/c.ts")
	var scanned atomic.Int32
	p.watch(Options{addWatch: func(system *fsnotify.Watcher, folder string) error {
		scanned.Add(1)
		return system.Add(folder)
	}})
	p.write("one/b.ts", "second")
	p.expectOnly("one/b.ts")
	if scanned.Load() != 3 || p.watcher.Watches() != 3 {
		t.Errorf("%d scans and %d watches for 3 folders", scanned.Load(), p.watcher.Watches())
	}
}

func TestRootMustBeAFolder(t *testing.T) {
	p := newProject(t, "a.ts")
	for _, rel := range []string{"a.ts", "missing"} {
		if _, err := New(p.path(rel), Options{}, func([]string) {}); err == nil || !strings.Contains(err.Error(), rel) {
			t.Errorf("%s: got %v", rel, err)
		}
	}
}

func TestCloseWaitsForTheCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newProject(t)
		resume := p.stall(Options{Poll: fastPoll})
		closed := make(chan error, 1)
		go func() { closed <- p.watcher.Close() }()
		synctest.Wait()
		if len(closed) > 0 {
			t.Error("Close returned during a call")
		}
		resume()
		p.must(<-closed)
	})
}

// BenchmarkEdit times a save until its delivery, in projects of two sizes.
func BenchmarkEdit(b *testing.B) {
	for _, files := range []int{20, 5000} {
		b.Run(strconv.Itoa(files), func(b *testing.B) {
			root := b.TempDir()
			save := func(i int) {
				folder := filepath.Join(root, strconv.Itoa(i%50))
				_ = os.MkdirAll(folder, 0o755)
				if err := os.WriteFile(filepath.Join(folder, strconv.Itoa(i)+".ts"), []byte("x"), 0o644); err != nil {
					b.Fatal(err)
				}
			}
			for i := range files {
				save(i)
			}
			delivered := make(chan []string, 100)
			w, err := New(root, Options{}, func(paths []string) { delivered <- paths })
			if err != nil {
				b.Fatal(err)
			}
			defer func() { _ = w.Close() }()
			b.ReportAllocs()
			for b.Loop() {
				save(0)
				<-delivered
			}
		})
	}
}
