package watcher

import (
	"hash/maphash"
	"os"
	"path"
)

// maxDigestBytes keeps large data files from being read at every poll.
const maxDigestBytes = 1 << 20

// poller finds changes by comparing one scan with the next.
type poller struct {
	tree *node
	seed maphash.Seed
}

func newPoller(root string) *poller {
	p := &poller{seed: maphash.MakeSeed()}
	p.tree = scanRoot(root, p.digest)
	return p
}

// digest notices an edit that keeps the size and the time, as on a coarse clock.
func (p *poller) digest(n *node) {
	if n.info == nil || !n.info.Mode().IsRegular() || n.info.Size() > maxDigestBytes {
		return
	}
	if extension := path.Ext(n.rel); extension != ".ts" && extension != ".json" {
		return
	}
	if content, err := os.ReadFile(n.target); err == nil {
		n.digest = maphash.Bytes(p.seed, content)
	}
}

func (p *poller) poll(b *batch) {
	old := p.tree
	p.tree = scanRoot(old.location, p.digest)
	if old.target != p.tree.target {
		b.add(".", true)
		return
	}
	compare(old, p.tree, b)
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
