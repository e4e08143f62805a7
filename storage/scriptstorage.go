package storage

// ScriptEntityStorage holds the stored fields of one entity's scripts, in attachment order.
type ScriptEntityStorage struct {
	Scripts []*ScriptFields
}

// Index gives the position of the nth script of a type, counting from 0, or -1.
func (s *ScriptEntityStorage) Index(scriptType string, nth int) int {
	for i, script := range s.Scripts {
		if script.Type == scriptType {
			if nth == 0 {
				return i
			}
			nth--
		}
	}
	return -1
}

// ScriptStorage holds the stored fields of one scene, by entity id. The zero value is empty.
type ScriptStorage struct {
	entities map[string]*ScriptEntityStorage
}

// Scripts gives the scripts stored for an entity.
func (s *ScriptStorage) Scripts(id string) []*ScriptFields {
	if entity := s.entities[id]; entity != nil {
		return entity.Scripts
	}
	return nil
}

// Entity gives an entity's storage, making it if need be.
func (s *ScriptStorage) Entity(id string) *ScriptEntityStorage {
	if s.entities == nil {
		s.entities = map[string]*ScriptEntityStorage{}
	}
	if s.entities[id] == nil {
		s.entities[id] = &ScriptEntityStorage{}
	}
	return s.entities[id]
}
