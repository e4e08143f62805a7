package watcher

import (
	"hash/maphash"
	"os"
	"path"
	"slices"
)

// maxDigestBytes keeps large data files from being read at every poll.
const maxDigestBytes = 1 << 20

// sourceExtensions are those of the files that a build reads as code or data.
var sourceExtensions = []string{".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs", ".jsx", ".json"}

// poller finds changes by comparing one scan with the next.
type poller struct {
	forest forest
	seed   maphash.Seed
}

func newPoller(root string, followed []string) *poller {
	p := &poller{seed: maphash.MakeSeed()}
	p.forest = scanForest(root, followed, p.digest)
	return p
}

// digest notices an edit that keeps the size and the time, as on a coarse clock.
func (p *poller) digest(n *node) {
	if n.info == nil || !n.info.Mode().IsRegular() || n.info.Size() > maxDigestBytes {
		return
	}
	if !slices.Contains(sourceExtensions, path.Ext(n.rel)) {
		return
	}
	if content, err := os.ReadFile(n.target); err == nil {
		n.digest = maphash.Bytes(p.seed, content)
	}
}

// poll scans the project and the folders that are followed from now on.
func (p *poller) poll(followed []string, b *batch) {
	old := p.forest
	p.forest = scanForest(old.location, followed, p.digest)
	if old.trees["."].target != p.forest.trees["."].target {
		b.add(".", true)
		return
	}
	for top, tree := range p.forest.trees {
		if was := old.find(top); was != nil { // otherwise it is newly followed, and has a hint of its own
			compare(was, tree, b)
		}
	}
}

// compare takes nil for a node that is missing on one side.
func compare(old, now *node, b *batch) {
	switch {
	case old == nil:
		now.addFiles(b)
	case now != nil && old.children != nil && now.children != nil:
		for name, child := range old.children {
			compare(child, now.children[name], b)
		}
		for name, child := range now.children {
			if old.children[name] == nil {
				compare(nil, child, b)
			}
		}
	case now == nil || differs(old, now):
		b.add(old.rel, old.info != nil)
		now.addFiles(b)
	}
}

func differs(old, now *node) bool {
	if old.target != now.target || old.isFile() != now.isFile() {
		return true
	}
	return old.isFile() &&
		(old.digest != now.digest || old.info.Size() != now.info.Size() || !old.info.ModTime().Equal(now.info.ModTime()))
}
