package merge

import (
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/scenefile"
)

// This file pairs entities whose keys differ. An entry with no id is known by its name, so renaming it
// changes its key. It is still the same entity if nothing else in it has changed, and no other is like it:
//
//	{ "name": "Wall", "tags": ["solid"] }   becomes   { "name": "Fence", "tags": ["solid"] }
//
// The same goes for one that keeps its name and gets an id. With a new id and a new name, it is another entity.

// likeness is what two entities must share to be taken for one.
type likeness struct {
	inside  string // the key of the prefab copy that they lie in
	content uint64
}

func insideOf(key string) string { return key[:strings.LastIndex(key, "/")+1] }

// pairRenamed takes the entities that are still unpaired, and lie within depth prefab copies.
func (p *pairing) pairRenamed(before, after *scenefile.Scene, depth int, code Code) {
	unpaired := func(scene *scenefile.Scene, pairs map[string]*scenefile.Entity) []*scenefile.Entity {
		return slices.DeleteFunc(slices.Clone(scene.Entities), func(e *scenefile.Entity) bool {
			return pairs[e.Key] != nil || strings.Count(e.Key, "/") != depth
		})
	}
	old, next := map[likeness][]*scenefile.Entity{}, map[likeness][]*scenefile.Entity{}
	for _, e := range unpaired(before, p.successor) {
		if key, found := p.moved(e.Key); found {
			like := likeness{insideOf(key), rowDigest(entityCells(before, e, code))}
			old[like] = append(old[like], e)
		}
	}
	for _, e := range unpaired(after, p.predecessor) {
		like := likeness{insideOf(e.Key), rowDigest(entityCells(after, e, code))}
		next[like] = append(next[like], e)
	}
	for like, was := range old {
		if now := next[like]; len(was) == 1 && len(now) == 1 && (now[0].NoID || now[0].Name == was[0].Name) {
			p.join(was[0], now[0])
		}
	}

	// Of the rest, one is in doubt if a new entry with no id has its name, or its scripts and components.
	names, builds := map[string]bool{}, map[string]bool{}
	for _, e := range unpaired(after, p.predecessor) {
		if e.NoID {
			names[e.Name], builds[buildOf(after, e)] = true, true
		}
	}
	for _, e := range unpaired(before, p.successor) {
		if build := buildOf(before, e); names[e.Name] || build != "" && builds[build] {
			p.doubtful = append(p.doubtful, e.Key)
		}
	}
}

// buildOf names an entity's components and scripts.
func buildOf(scene *scenefile.Scene, e *scenefile.Entity) string {
	var parts []string
	for _, component := range e.Components {
		parts = append(parts, component.Name)
	}
	for _, script := range scene.Scripts.Scripts(e.Key) {
		parts = append(parts, script.Type)
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}
