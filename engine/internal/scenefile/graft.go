package scenefile

import (
	"slices"

	"github.com/filbert/filbert/storage"
)

// This file gives a scene parts of a later version of itself.

func (s *Scene) copy() *Scene {
	copied := *s
	copied.Entities, copied.Scripts, copied.again = slices.Clone(s.Entities), storage.ScriptStorage{}, nil
	for _, e := range s.Entities {
		if scripts := s.Scripts.Scripts(e.Key); len(scripts) > 0 {
			copied.Scripts.Entity(e.Key).Scripts = slices.Clone(scripts)
		}
	}
	return &copied
}

// WithEntitiesOf gives a copy that also has those entities of a later version whose keys are given, if it lacked them.
func (s *Scene) WithEntitiesOf(later *Scene, keys []string) *Scene {
	result, index := s.copy(), map[string]int{}
	for i, e := range s.Entities {
		index[e.Key] = i
	}
	for _, e := range later.Entities {
		if _, present := index[e.Key]; !present && slices.Contains(keys, e.Key) {
			index[e.Key] = len(result.Entities)
			result.Entities = append(result.Entities, new(*e))
			result.Scripts.Entity(e.Key).Scripts = later.Scripts.Scripts(e.Key)
		}
	}
	for _, e := range result.Entities[len(s.Entities):] {
		if e.Parent < 0 {
			continue
		}
		parent, present := index[later.Entities[e.Parent].Key]
		e.Parent = parent
		if !present {
			e.Parent = -1
		}
	}
	return result
}

// WithScript gives a copy in which an entity has one more script.
func (s *Scene) WithScript(key string, script *storage.ScriptFields) *Scene {
	result := s.copy()
	stored := result.Scripts.Entity(key)
	stored.Scripts = append(stored.Scripts, script)
	return result
}
