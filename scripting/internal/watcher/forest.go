package watcher

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// forest is the project's tree and one for each followed folder. No path is in two of them.
type forest struct {
	location string           // of the project
	trees    map[string]*node // by the path of the top folder; "." is the project
}

// scanForest reads the project and the folders that [tops] gave. It calls enter for
// each node before listing it, so that a watch made there misses nothing.
func scanForest(location string, followed []string, enter func(*node)) forest {
	f := forest{location: location, trees: map[string]*node{}}
	f.scanTree(".", enter)
	for _, top := range followed {
		f.scanTree(top, enter)
	}
	return f
}

func (f forest) scanTree(top string, enter func(*node)) {
	tree := &node{rel: top, location: f.location, link: true}
	if top != "." {
		// If the project is a link, ".." is beside what it leads to.
		tree.location = filepath.Join(cmp.Or(f.trees["."].target, f.location), top)
	}
	f.trees[top] = tree
	tree.scan(enter)
}

// followed lists the top folders other than the project.
func (f forest) followed() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f.trees)), func(top string) bool { return top == "." })
}

// find returns the node at a path, or nil.
func (f forest) find(rel string) *node {
	for top, tree := range f.trees {
		if rest, ok := below(top, rel); ok {
			return tree.find(rest)
		}
	}
	return nil
}

// below gives a path from a top folder, if a scan of that folder reaches it. A scan
// of "." reaches "packages/lib", but neither "../lib" nor "node_modules/lib".
func below(top, rel string) (rest string, ok bool) {
	if rel == top {
		return ".", true
	}
	rest, ok = rel, true
	if top != "." {
		rest, ok = strings.CutPrefix(rel, top+"/")
	}
	return rest, ok && !slices.ContainsFunc(strings.Split(rest, "/"), ignored)
}

// tops picks the folders that need a tree of their own, since no other scan reaches them.
func tops(dirs []string) []string {
	candidates := append([]string{"."}, dirs...)
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool {
		return dir == "." || slices.ContainsFunc(candidates, func(other string) bool {
			_, reached := below(other, dir)
			return reached && other != dir
		})
	})
}
