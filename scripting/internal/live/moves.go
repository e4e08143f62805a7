package live

import (
	"slices"

	"github.com/filbert/filbert/scripting/internal/match"
)

// followMoves pairs the files that have appeared with those that have gone. A file that moved keeps its module, and so its variables.
func (t *reload) followMoves(changed []string) {
	appeared := slices.DeleteFunc(changed, func(path string) bool { return t.root.modules[path] != nil && t.root.modules[path].unit != nil })
	if len(appeared) == 0 || len(t.removed) == 0 {
		return
	}
	var olds, news []match.NamedTree
	for _, m := range t.removed {
		olds = append(olds, match.NamedTree{Path: m.path, Tree: m.version.compared()})
	}
	for _, path := range appeared {
		news = append(news, match.NamedTree{Path: path, Tree: match.NewTree(t.code.Units[path].File)})
	}
	moved := map[*module]bool{}
	for i, was := range match.Files(olds, news) {
		if was < 0 {
			continue
		}
		m := t.removed[was]
		if t.root.modules[m.path] == m {
			put(t, t.root.modules, m.path, nil)
		}
		moved[m], m.path = true, appeared[i]
		put(t, t.root.modules, m.path, m)
	}
	t.removed = slices.DeleteFunc(t.removed, func(m *module) bool { return moved[m] })
}
