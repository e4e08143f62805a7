package scenefile

import (
	"slices"

	"github.com/filbert/filbert/storage"
)

// Scripts over a prefab merge by type, and one type can have two names:
//
//	lamp.prefab.json   { "id": "lamp", "scripts": [{ "type": "Lamp" }] }
//	main.scene.json    { "prefab": "lamp.prefab.json", "scripts": [{ "type": "Torch" }] }
//
// That is one script if Lamp was formerly Torch, and otherwise two. Only the code knows,
// and it changes while the files do not. So a file is first read by the names as they are
// written, and is read again if the code makes a difference, which is seldom.

// rereading is what a scene keeps in order to be read again.
type rereading struct {
	// rivals pairs the type of each script that overrode nothing with each that it might have overridden.
	rivals map[[2]string]bool
	read   func(presentName func(string) string) (*Scene, error)

	// last is the latest result, and lastNames the present names that went into it.
	last      *Scene
	lastNames map[string]string
}

func (r *reader) noteRivals(name string, inherited []*storage.ScriptFields) {
	for _, script := range inherited {
		if script.Type != name {
			r.rivals[[2]string{name, script.Type}] = true
		}
	}
}

// WithPresentNames gives the scene as it is once `formerly` is applied. presentName gives
// what a script type is called now. It is not asked unless a script could merge differently.
func (s *Scene) WithPresentNames(presentName func(string) string) (*Scene, error) {
	again := s.again
	if again == nil {
		return s, nil
	}
	differs := false
	for names := range again.rivals {
		differs = differs || presentName(names[0]) == presentName(names[1])
	}
	if !differs {
		return s, nil
	}
	outdated := again.last == nil
	for written, present := range again.lastNames {
		outdated = outdated || presentName(written) != present
	}
	if !outdated {
		return again.last, nil
	}
	names := map[string]string{}
	scene, err := again.read(func(written string) string {
		names[written] = presentName(written)
		return names[written]
	})
	again.last, again.lastNames = scene, names
	return scene, err
}

// overridden gives the inherited script that an entry's script overrides, or nil. earlier holds the types before it in the entry.
func overridden(inherited []*storage.ScriptFields, name string, earlier []string) *storage.ScriptFields {
	nth := len(slices.DeleteFunc(slices.Clone(earlier), func(other string) bool { return other != name }))
	list := storage.ScriptEntityStorage{Scripts: inherited}
	if index := list.Index(name, nth); index >= 0 {
		return inherited[index]
	}
	return nil
}
