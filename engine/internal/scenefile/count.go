package scenefile

import "github.com/filbert/filbert/storage/jsonc"

// fits counts before anything is expanded, since a few small prefabs that hold
// each other many times over can stand for billions of entities.
func (r *reader) fits(file string, root *jsonc.Node) bool {
	total, counts := 0, map[string]int{file: 1}
	for _, entry := range root.Get("entities").Items {
		total += r.count(entry, counts)
		if total > r.limits.Entities {
			r.fail(entry.Place(file), "the file makes more entities than the limit of %d in a world", r.limits.Entities)
			return false
		}
	}
	return true
}

// count gives the entities that an entry makes, or some number past the limit.
// What is wrong with a prefab is left for the expansion to report.
func (r *reader) count(entry *jsonc.Node, counts map[string]int) int {
	name := entry.Get("prefab")
	if name == nil || name.Kind != jsonc.String {
		return 1
	}
	path, err := CleanPath(name.Text)
	if err != nil || counts[path] > 0 {
		return max(counts[path], 1)
	}
	counts[path] = 1 // in case it contains itself
	root, err := r.source(path)
	if err != nil || root.Get("entities") == nil {
		return 1
	}
	total := 0
	for _, inner := range root.Get("entities").Items {
		total += r.count(inner, counts)
		if total > r.limits.Entities {
			break
		}
	}
	counts[path] = max(total, 1)
	return counts[path]
}
