package watcher

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/fsnotify/fsnotify"
)

// notifier finds changes through system events. It watches real folders only,
// and maps each event back to every path by which the project reaches it.
type notifier struct {
	system   *fsnotify.Watcher
	addWatch func(*fsnotify.Watcher, string) error
	queue    *queue
	forest   forest
	watched  map[string]map[*node]bool // by real folder: its nodes, and links to files in it
	links    map[*node]bool
	stale    map[string]bool // paths to scan again
	moved    bool            // a watch was dropped since the last repair
	failure  error
}

func newNotifier(root string, addWatch func(*fsnotify.Watcher, string) error) (*notifier, error) {
	system, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	n := &notifier{
		system: system, addWatch: addWatch, queue: startQueue(system),
		watched: map[string]map[*node]bool{}, links: map[*node]bool{},
	}
	n.forest = scanForest(root, nil, n.watch)
	if n.failure != nil {
		_ = n.close() // the first failure is the one to tell
		return nil, n.failure
	}
	return n, nil
}

func (n *notifier) close() error {
	if err := n.system.Close(); err != nil {
		return err
	}
	<-n.queue.done
	return nil
}

// follow changes the trees beside the project's. The next refresh tells of any failure.
func (n *notifier) follow(followed []string) {
	// New trees go first, so that a folder that passes from one tree to another keeps its watch.
	for _, top := range followed {
		if n.forest.trees[top] == nil {
			n.forest.scanTree(top, n.watch)
		}
	}
	for _, top := range n.forest.followed() {
		if !slices.Contains(followed, top) {
			n.forest.trees[top].walk(n.unwatch)
			delete(n.forest.trees, top)
		}
	}
}

// watchedFolder returns the real folder whose events matter to a node, if it needs its own.
func watchedFolder(item *node) string {
	switch {
	case item.children != nil:
		return item.target
	case item.link && item.isFile():
		return filepath.Dir(item.target) // an atomic save would end a watch on the file itself
	}
	return ""
}

func (n *notifier) watch(item *node) {
	if item.link {
		n.links[item] = true
	}
	folder := watchedFolder(item)
	if folder == "" || n.failure != nil {
		return
	}
	switch err := n.addWatch(n.system, folder); {
	case err == nil:
		if n.watched[folder] == nil {
			n.watched[folder] = map[*node]bool{}
		}
		n.watched[folder][item] = true
	case errors.Is(err, syscall.ENOSPC):
		n.failure = fmt.Errorf("the system's limit on watches is reached: %w", err)
	case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.ENOTDIR):
		n.failure = err
	}
}

func (n *notifier) unwatch(item *node) {
	delete(n.links, item)
	folder := watchedFolder(item)
	users := n.watched[folder]
	delete(users, item)
	if users != nil && len(users) == 0 {
		delete(n.watched, folder)
		_ = n.system.Remove(folder) // a deleted folder has lost its watch already
		n.moved = n.moved || item.children != nil
	}
}

// note records one event.
func (n *notifier) note(event fsnotify.Event, b *batch) {
	if event.Op == fsnotify.Chmod {
		return
	}
	name := filepath.Base(event.Name)
	for item := range n.watched[filepath.Dir(event.Name)] {
		switch child := item.children[name]; {
		case item.children == nil:
			if item.target == event.Name {
				n.invalidate(item.rel, b)
			}
		case ignored(name):
		case event.Op == fsnotify.Write && child != nil && child.children != nil: // how Windows says that a folder's list changed
		default:
			n.invalidate(path.Join(item.rel, name), b)
		}
	}
	if event.Has(fsnotify.Remove | fsnotify.Rename) {
		for item := range n.watched[event.Name] {
			n.invalidate(item.rel, b)
		}
	}
}

// invalidate reports a path and has the next refresh scan it.
func (n *notifier) invalidate(rel string, b *batch) {
	if n.stale == nil {
		n.stale = map[string]bool{}
	}
	n.stale[rel] = true
	old := n.forest.find(rel)
	b.add(rel, old != nil && (old.info != nil || rel == "."))
}

// checkLinks catches what gives no event in a watched folder: a target or a top folder
// that comes back or is swapped, and a change in the middle of a chain of links.
func (n *notifier) checkLinks(b *batch) {
	for item := range n.links {
		target, info := resolve(item.location)
		if !n.stale[item.rel] && (target != item.target || info != nil && !os.SameFile(info, item.info)) {
			n.invalidate(item.rel, b)
		}
	}
}

// refresh brings the tree and the watches up to date with the events so far.
func (n *notifier) refresh(b *batch) error {
	n.rescan(b)
	if n.moved {
		// The system has one watch for a folder, whatever its name. If a scan found
		// the new name before the old one was dropped, the drop took both.
		live := map[string]bool{}
		for _, folder := range n.system.WatchList() {
			live[folder] = true
		}
		for folder, users := range n.watched {
			for item := range users {
				if !live[folder] {
					n.invalidate(item.rel, b)
				}
			}
		}
		n.rescan(b)
		n.moved = false
	}
	return n.failure
}

func (n *notifier) rescan(b *batch) {
	stale := slices.Sorted(maps.Keys(n.stale)) // a folder before what it holds
	everything := n.stale["."]
	n.stale = nil
	if everything {
		for _, tree := range n.forest.trees {
			tree.walk(n.unwatch)
		}
		n.forest = scanForest(n.forest.location, n.forest.followed(), n.watch)
		return
	}
	// Old watches go first, or a renamed folder would report under its old name.
	for _, rel := range stale {
		old := n.forest.find(rel)
		old.walk(n.unwatch)
		switch {
		case old == nil:
		case old.parent == nil:
			old.children = nil
		default:
			delete(old.parent.children, path.Base(rel))
		}
	}
	for _, rel := range stale {
		item := n.scanAgain(rel)
		if item != nil && !item.isFile() {
			b.dropIfNew(rel) // a new folder is reported as its files
		}
		item.addFiles(b)
	}
}

// scanAgain gives nil if nothing is at the path, or if a scan of a folder above has just read it.
func (n *notifier) scanAgain(rel string) *node {
	if n.forest.trees[rel] != nil {
		n.forest.scanTree(rel, n.watch)
		return n.forest.trees[rel]
	}
	parent, name := n.forest.find(path.Dir(rel)), path.Base(rel)
	if parent == nil || parent.children == nil || parent.children[name] != nil {
		return nil
	}
	parent.scanChild(name, n.watch)
	return parent.children[name]
}
