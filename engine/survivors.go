package engine

import (
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
)

// This file decides which entities of a new scene are not built, because one that outlived the last scene stands in for them.

// standIns gives the survivor, or nil, for each entity of a scene that is about to be built. Each takes the key of its entry.
func (t *entityTable) standIns(scene *scenefile.Scene) []*Entity {
	chosen := make([]*Entity, len(scene.Entities))
	if t.all.Len() == 0 {
		return chosen
	}
	// First those that come from this very scene. One may have given its key up to a namesake in another.
	byOrigin, taken := map[scenefile.Origin]*Entity{}, map[*Entity]bool{}
	for _, e := range t.all.All() {
		spawned := e.from.Source != nil && e.from.Source.IsPrefab() // any file can be spawned
		if e.spec != nil && e.spec.Origin.File == scene.Path && !spawned {
			byOrigin[e.spec.Origin] = e
		}
	}
	for i, spec := range scene.Entities {
		if e := byOrigin[spec.Origin]; e != nil {
			chosen[i], taken[e] = e, true
		}
	}
	// Then the travellers that both scenes have, and after them their parts.
	for _, persistent := range []bool{true, false} {
		for i, spec := range scene.Entities {
			e := t.byKey[spec.Key]
			if chosen[i] != nil || !e.Valid() || taken[e] || e.persistent != persistent || !e.resembles(spec) {
				continue
			}
			if persistent || e.travelsWithAncestorOf(spec, scene, chosen) {
				chosen[i], taken[e] = e, true
			}
		}
	}
	for i, e := range chosen {
		if key := scene.Entities[i].Key; e != nil && e.key != key {
			t.vacate(key)
			t.rekey(e, key)
			e.copyKey = ""
		}
	}
	return chosen
}

// resembles reports whether an entry of another scene may mean this entity. The entry may say less, as a placeholder
// does, or more. But a "key" tagged "red" is not a "key" tagged "blue".
func (e *Entity) resembles(spec *scenefile.Entity) bool {
	within := func(some, all []string) bool {
		return !slices.ContainsFunc(some, func(tag string) bool { return !slices.Contains(all, tag) })
	}
	return e.spec != nil && e.spec.Name == spec.Name && (within(spec.Tags, e.spec.Tags) || within(e.spec.Tags, spec.Tags))
}

// travelsWithAncestorOf reports whether the scene has an entry under the same survivor that this entity is under.
// The hero's hat is that of the next level's hero, but the key that he has picked up is not the one on its floor.
func (e *Entity) travelsWithAncestorOf(spec *scenefile.Entity, scene *scenefile.Scene, chosen []*Entity) bool {
	for at := spec.Parent; at >= 0; at = scene.Entities[at].Parent {
		if e.isUnder(chosen[at]) {
			return true
		}
	}
	return false
}
