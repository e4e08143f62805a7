package watcher

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// node is a file, a folder or a link as the project sees it. Through links,
// several nodes may stand for one thing on the disk.
type node struct {
	rel      string      // slash-separated from the project, which is "."
	location string      // on the disk, with no link before the last name
	target   string      // with no link at all; "" if it leads nowhere
	info     fs.FileInfo // of the target; nil if it leads nowhere
	link     bool        // also set for a top folder, which no watched folder holds
	digest   uint64      // of the content, when polling
	parent   *node
	children map[string]*node // nil unless this is a folder to look into
}

func ignored(name string) bool { return name == "node_modules" || strings.HasPrefix(name, ".") }

// scanChild reads what the folder n holds under a name, if anything.
func (n *node) scanChild(name string, enter func(*node)) {
	location := filepath.Join(n.target, name)
	info, err := os.Lstat(location)
	if err != nil {
		return
	}
	child := &node{
		rel: path.Join(n.rel, name), location: location, target: location, info: info,
		link: info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0, parent: n, // a Windows junction is irregular
	}
	n.children[name] = child
	child.scan(enter)
}

func (n *node) scan(enter func(*node)) {
	if n.link {
		n.target, n.info = resolve(n.location)
	}
	if n.info != nil && n.info.IsDir() && !n.loops() {
		n.children = map[string]*node{}
	}
	enter(n)
	if n.children == nil {
		return
	}
	entries, _ := os.ReadDir(n.target) // the build reports a folder that cannot be read
	for _, entry := range entries {
		if !ignored(entry.Name()) {
			n.scanChild(entry.Name(), enter)
		}
	}
}

func resolve(location string) (string, fs.FileInfo) {
	target, err := filepath.EvalSymlinks(location)
	if err != nil {
		return "", nil
	}
	info, err := os.Stat(target)
	if err != nil {
		return "", nil
	}
	return target, info
}

// loops reports whether n is a link to a folder that holds one of n's ancestors.
func (n *node) loops() bool {
	const separator = string(filepath.Separator)
	for ancestor := n.parent; n.link && ancestor != nil; ancestor = ancestor.parent {
		if strings.HasPrefix(ancestor.target+separator, strings.TrimSuffix(n.target, separator)+separator) {
			return true
		}
	}
	return false
}

// find returns the node at a path below n, or nil.
func (n *node) find(rel string) *node {
	for name := range strings.SplitSeq(rel, "/") {
		if n != nil && name != "." {
			n = n.children[name]
		}
	}
	return n
}

// walk visits n and everything below it.
func (n *node) walk(visit func(*node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, child := range n.children {
		child.walk(visit)
	}
}

func (n *node) isFile() bool { return n.info != nil && !n.info.IsDir() }

// addFiles puts every file at or below n into the batch.
func (n *node) addFiles(b *batch) {
	n.walk(func(n *node) {
		if n.isFile() {
			b.add(n.rel, false)
		}
	})
}
