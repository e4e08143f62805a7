package engine

import (
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
)

// This file finds what the project's files hold for a script now. An instance's own stored
// values cannot say: tuning changes them, and a saved game or a full reload replaces them.

// origin gives the place of the instance's entity, or none if the script was made in play.
func (in *Instance) origin() scenefile.Origin {
	e := in.entity
	switch {
	case e.spec == nil || in.stored.AttachedIn == "":
		return scenefile.Origin{}
	case !e.world.run.playing:
		return editor{e.world}.locateEntity(e).Origin
	}
	return e.spec.Origin
}

// readOrigin puts the file that an entity is written in to use, which it need not be after a load.
func (w *World) readOrigin(file string) {
	if file != "" && w.files.Good(file) == nil {
		if name, err := scenefile.CleanPath(file); err == nil {
			_, _ = w.files.Expand(name, kindOfFile(name)) // if it is gone or broken, Keep says so
		}
	}
}

func kindOfFile(name string) scenefile.Kind {
	if strings.HasSuffix(name, project.SceneSuffix) {
		return scenefile.AsScene
	}
	return scenefile.AsPrefab
}

// fileInUse gives a scene or a prefab as the world last read it, or nil. It reads nothing, so it is nothing to a recording.
func (w *World) fileInUse(name string) *scenefile.Scene {
	switch {
	case w.files.Good(name) == nil:
		return nil
	case name == w.run.scene.Path:
		return w.withPresentNames(w.run.scene)
	}
	scene, err := w.files.Expanded(name, kindOfFile(name))
	if err != nil {
		return nil // it was reported when it was saved
	}
	return w.withPresentNames(scene)
}

// filed gives the script as the files have it, or nil if they do not.
func (in *Instance) filed() *storage.ScriptFields {
	w, origin := in.entity.world, in.origin()
	if !w.run.playing {
		return in.stored
	}
	d := draftedAt(w.fileInUse(origin.File), origin)
	if d.Entity == nil {
		return nil
	}
	anyName := in.locate(authoring.Entity{}).AnyName
	scripts := slices.DeleteFunc(slices.Clone(d.scene.Scripts.Scripts(d.Key)), func(script *storage.ScriptFields) bool {
		return script.Type != in.stored.Type && (!anyName || !in.isStoredAs(script.Type))
	})
	if in.nth >= len(scripts) {
		return nil
	}
	return scripts[in.nth]
}

// isStoredAs reports whether a name in a file means the instance's type.
func (in *Instance) isStoredAs(name string) bool {
	return in.isCalled(name) || in.Type() != nil && in.store().Type(name) == in.Type()
}

// filedValue gives the value that the files have under a name.
func (in *Instance) filedValue(name string) (stored storage.StoredField, found bool) {
	if filed := in.filed(); filed != nil {
		return filed.Field(name)
	}
	return stored, false
}

// valueSource is where a field gets the value that it starts with.
type valueSource uint8

const (
	fromDefault valueSource = iota
	fromPrefab              // a file beneath the one that the entity is written in
	fromOwnFile
)

// sourceIn says where a field's value comes from among some stored ones, which may be nil.
func (in *Instance) sourceIn(values *storage.ScriptFields, index int) valueSource {
	if values == nil {
		return fromDefault
	}
	switch bound, found := values.Bind(in.Type().Schema()).Value(index); {
	case !found || bound.Played:
		return fromDefault
	case bound.File != in.origin().File:
		return fromPrefab
	}
	return fromOwnFile
}

// source is sourceIn for the filed values as they would be after a Keep.
func (in *Instance) source(filed *storage.ScriptFields, index int) valueSource {
	switch tuned, found := in.entity.world.run.tuning.Find(in, in.Type().Schema().Fields[index]); {
	case !found:
		return in.sourceIn(filed, index)
	case tuned.Data == nil:
		return in.sourceIn(scenefile.Beneath(filed, in.origin().File), index)
	}
	return fromOwnFile
}

// locateOrphan says where a stored value is written, which for a prefab's is in that prefab.
func (in *Instance) locateOrphan(entity authoring.Entity, name string) authoring.Script {
	own := in.locate(entity)
	orphan, found := in.filedValue(name)
	if !found || orphan.File == entity.Origin.File {
		return own
	}
	prefab := in.entity.world.fileInUse(orphan.File)
	if prefab == nil {
		return own
	}
	for _, spec := range prefab.Entities {
		earlier := map[string]int{}
		for _, script := range prefab.Scripts.Scripts(spec.Key) {
			if stored, found := script.Field(name); found && stored.Data.Place(stored.File) == orphan.Data.Place(orphan.File) {
				own.Entity.Origin, own.Type, own.Nth = spec.Origin, script.Type, earlier[script.Type]
				return own
			}
			earlier[script.Type]++
		}
	}
	return own
}
