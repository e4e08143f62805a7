package watcher

import (
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/fsnotify/fsnotify"
)

func TestFollowedFolders(t *testing.T) {
	files := []string{"../lib/src/a.ts", "../lib/node_modules/x/i.ts", "node_modules/own/b.ts", "node_modules/other/c.ts", "packages/in/d.ts"}
	bothWays(t, files, func(p *project, options Options) {
		p.watch(options)
		dirs := []string{"node_modules/own", "../lib/", "../lib/src", "packages/in", "../later"}
		p.watcher.Follow(dirs)
		p.expectOnly("../later", "../lib", "../lib/src", "node_modules/own", "packages/in")

		p.watcher.Follow(dirs)
		for _, file := range files {
			p.write(file, "second")
		}
		p.expectOnly("../lib/src/a.ts", "node_modules/own/b.ts", "packages/in/d.ts")

		p.write("../later/new/e.ts", "here now")
		p.expect("../later/new/e.ts")

		p.watcher.Follow([]string{"../lib/src", "node_modules/other"})
		p.expectOnly("node_modules/other")
		for _, file := range append(files, "../lib/unheard.ts", "../later/new/e.ts") {
			p.write(file, "the third")
		}
		p.expectOnly("../lib/src/a.ts", "node_modules/other/c.ts", "packages/in/d.ts")
		if watches := p.watcher.Watches(); watches > 5 {
			p.Errorf("%d watches for 5 folders", watches)
		}
	})
}

func TestFollowedFolderIsReplaced(t *testing.T) {
	bothWays(t, []string{"node_modules/lib/src/a.ts"}, func(p *project, options Options) {
		p.watch(options)
		p.watcher.Follow([]string{"node_modules/lib"})
		p.expectOnly("node_modules/lib")
		for _, aside := range []string{"node_modules/lib", "node_modules"} {
			p.rename(aside, "../aside")
			p.expect("node_modules/lib")
			p.remove("../aside")
			p.write("node_modules/lib/src/a.ts", "installed again")
			p.expect("node_modules/lib/src/a.ts")
			p.write("node_modules/lib/src/a.ts", "still heard")
			p.expectOnly("node_modules/lib/src/a.ts")
		}
	})
}

func TestFollowFromTheCallback(t *testing.T) {
	bothWays(t, []string{"../lib/a.ts"}, func(p *project, options Options) {
		started := make(chan struct{})
		p.during = func([]string) {
			<-started
			p.watcher.Follow([]string{"../other"})
			p.watcher.Follow([]string{"../lib"})
		}
		p.watch(options)
		close(started)
		p.write("main.ts", "imports the library")
		p.expectOnly("../lib", "main.ts")
		p.write("../lib/a.ts", "second")
		p.expectOnly("../lib/a.ts")
	})
}

func TestFollowStartsFromTheRealFolder(t *testing.T) {
	bothWays(t, []string{"../lib/a.ts", "../links/lib/a.ts"}, func(p *project, options Options) {
		target := p.root
		p.link("../links/alias", target)
		p.root = p.path("../links/alias")
		p.watch(options)
		p.root = target
		p.watcher.Follow([]string{"../lib"})
		p.expectOnly("../lib")
		p.write("../lib/a.ts", "second")
		p.expectOnly("../lib/a.ts")
	})
}

func TestFollowOutOfWatchesFallsBackToPolling(t *testing.T) {
	t.Parallel()
	p := newProject(t, "../lib/a.ts")
	p.watch(Options{addWatch: func(system *fsnotify.Watcher, folder string) error {
		if filepath.Base(folder) == "lib" {
			return syscall.ENOSPC
		}
		return system.Add(folder)
	}})
	p.watcher.Follow([]string{"../lib"})
	p.await(everything)
	p.write("../lib/a.ts", "second")
	p.await("../lib/a.ts")
}

func TestOnlyUnreachedFoldersGetATree(t *testing.T) {
	got := tops([]string{".", "..", "../..", "../a", "../a/node_modules/b", ".cache", "in", "node_modules/c", "node_modules/c/d"})
	if want := []string{"..", "../..", "../a/node_modules/b", ".cache", "node_modules/c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
