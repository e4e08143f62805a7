package scenefile

import (
	"slices"
	"strings"

	"github.com/filbert/filbert/storage/diag"
)

// parentLink waits until the whole file is read, since a parent may come after its child.
type parentLink struct {
	child        int
	key, written string
	at           diag.Place
}

// linkParents resolves the parents, then checks for cycles and depth.
func (r *reader) linkParents() {
	entities := r.scene.Entities
	for _, link := range r.parents {
		parent, found := r.index[link.key]
		if !found {
			parent, found = r.enclosingCopy(link)
		}
		if !found {
			r.unknownParent(link)
			continue
		}
		entities[link.child].Parent = parent
	}
	// Each entity climbs until it meets one whose depth is known, so all of them cost one pass.
	const visiting = -1 // on the present climb; 0 is not yet known
	depths := make([]int, len(entities))
	var path []int
	for i := range entities {
		path = path[:0]
		for ; i >= 0 && depths[i] == 0; i = entities[i].Parent {
			depths[i] = visiting
			path = append(path, i)
		}
		depth := 0
		if i >= 0 {
			depth = depths[i]
		}
		if depth == visiting {
			r.cycle(append(path[slices.Index(path, i):], i))
			return
		}
		for _, member := range slices.Backward(path) {
			depth++
			depths[member] = depth
			r.scene.Height = max(r.scene.Height, depth)
			if depth > r.limits.HierarchyDepth {
				r.fail(entities[member].Place, "the hierarchy is nested deeper than the limit of %d", r.limits.HierarchyDepth)
				return
			}
		}
	}
}

// enclosingCopy stands "cart" in for a parent "cart/wheel" that the prefab does not have.
// An edit of the prefab may have renamed the wheel, and that must not keep the scene from opening.
func (r *reader) enclosingCopy(link parentLink) (parent int, found bool) {
	key, written := link.key, link.written
	for cut := strings.LastIndex(written, "/"); cut >= 0; cut = strings.LastIndex(written, "/") {
		key, written = strings.TrimSuffix(key, written[cut:]), written[:cut]
		if !r.copies[key] {
			continue
		}
		if len(r.scene.Warnings) < maxProblems {
			r.scene.Warnings = append(r.scene.Warnings, diag.Warnf(link.at,
				"the parent %q is kept but not used: the prefab has no such entity, so %q is under %q", link.written, r.scene.Entities[link.child].Name, written))
		}
		parent, found = r.index[key]
		return parent, found
	}
	return 0, false
}

func (r *reader) unknownParent(link parentLink) {
	problem := r.problem(link.at, "unknown parent %q: no entity has that id", link.written)
	if len(r.problems) == maxProblems {
		return
	}
	var ids []string
	for _, entity := range r.scene.Entities {
		if entity.Name == link.written {
			problem.Suggestion = entity.Origin.ID
			return
		}
		ids = append(ids, entity.Origin.ID)
	}
	problem.Suggest(link.written, ids)
}

func (r *reader) cycle(members []int) {
	ids := make([]string, len(members))
	for i, member := range members {
		ids[i] = r.scene.Entities[member].Origin.ID
	}
	r.fail(r.scene.Entities[members[0]].Place, "the parents form a cycle: %s", strings.Join(ids, " -> "))
}
