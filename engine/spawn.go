package engine

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
)

// Spawn says how to place a copy of a prefab. It all applies before onCreate.
type Spawn struct {
	Position *mgl64.Vec3 // relative to Parent; nil keeps the prefab's
	Rotation *mgl64.Quat
	Parent   *Entity
	// Fields go to every script on the root that has a field of that name.
	Fields Fields
}

type queuedSpawn struct {
	prefab string
	spawn  Spawn
	done   func(*Entity, error)
}

// prefabCopy is a prefab being copied: the root's key and scripts, and where it goes.
type prefabCopy struct {
	key     string
	scripts []*storage.ScriptFields
	Spawn
}

// Instantiate copies a prefab into the world and gives its root. The copy's
// behaviours have got as far as onEnable when it returns.
func (w *World) Instantiate(prefabPath string, spawn Spawn) (*Entity, error) {
	w.noteChange("Instantiate")
	prefab, err := w.files.Prefab(prefabPath)
	if err != nil {
		w.noteUnread(prefabPath, scenefile.AsPrefab)
		return nil, err
	}
	prefab = w.withPresentNames(prefab)
	if err := w.checkSpawn(prefab, spawn); err != nil {
		return nil, err
	}
	made := prefabCopy{scripts: prefab.Scripts.Scripts(""), Spawn: spawn}
	if len(spawn.Fields) > 0 {
		made.scripts = slices.Clone(made.scripts)
		if err := spawn.Fields.storeIn(made.scripts, &w.run.store); err != nil {
			return nil, fmt.Errorf("%s: %w", prefab.Path, err)
		}
	}
	stem, _, _ := strings.Cut(path.Base(prefab.Path), ".")
	made.key = w.run.entities.freshKey(stem)
	instances := w.build(prefab, &made)
	root := w.run.entities.byKey[made.key]
	w.run.store.construct(instances)
	return root, nil
}

func (w *World) checkSpawn(prefab *scenefile.Scene, spawn Spawn) error {
	if spawn.Position != nil && !finiteVec(*spawn.Position) {
		return errNumber("a position", "finite", *spawn.Position)
	}
	if spawn.Rotation != nil {
		if err := checkRotation(*spawn.Rotation); err != nil {
			return err
		}
	}
	if spawn.Parent != nil {
		if err := w.canAdopt(spawn.Parent, prefab.Height); err != nil {
			return err
		}
	}
	return w.roomFor(len(prefab.Entities))
}

// QueueInstantiate does Instantiate at the next drain. If done is nil, an error is reported.
func (w *World) QueueInstantiate(prefabPath string, spawn Spawn, done func(*Entity, error)) {
	w.noteChange("QueueInstantiate")
	w.run.spawns = append(w.run.spawns, queuedSpawn{prefab: prefabPath, spawn: spawn, done: done})
}

func (w *World) runQueuedSpawns() {
	queued := w.run.spawns
	w.run.spawns = nil
	for _, request := range queued {
		root, err := w.Instantiate(request.prefab, request.spawn)
		if request.done != nil {
			w.callBack(func() { request.done(root, err) })
		} else if err != nil {
			w.Report(err)
		}
	}
}

// build makes the entities of a scene, or of one copy of a prefab, and gives their
// instances, which are yet to be constructed.
func (w *World) build(scene *scenefile.Scene, made *prefabCopy) []*Instance {
	for _, warning := range scene.Warnings {
		w.warnOfFile(warning)
	}
	var prefix string
	var entities []*Entity
	if made == nil {
		entities = w.run.entities.standIns(scene)
	} else {
		prefix, entities = made.key, make([]*Entity, len(scene.Entities))
	}
	// All are made before any is filled in, since a parent or a reference may come later in the file.
	var built []int // leaves out the survivors of the last scene
	for i, spec := range scene.Entities {
		if entities[i] == nil {
			w.run.entities.vacate(prefix + spec.Key)
			entities[i] = w.buildEntity(prefix, spec)
			if scene.Saved == nil {
				entities[i].from = scenefile.Link{Source: scene, Key: spec.Key}
			}
			built = append(built, i)
		}
	}
	return w.fill(scene, entities, built, made)
}

// fill gives the entities at some indexes their parents, components and scripts. entities is parallel to the scene's.
func (w *World) fill(scene *scenefile.Scene, entities []*Entity, built []int, made *prefabCopy) (instances []*Instance) {
	for _, i := range built {
		e, spec := entities[i], scene.Entities[i]
		scripts := scene.Scripts.Scripts(spec.Key)
		if spec.Parent >= 0 {
			e.link(entities[spec.Parent])
		} else if made != nil {
			scripts = made.scripts
			e.place(made.Spawn)
			e.from.Given, e.from.GivenValues = made.given(), made.givenValues()
		}
		for _, source := range spec.Components {
			e.addComponent(e.loadComponent(source))
		}
		for index, script := range scripts {
			in := w.run.store.attach(e, script)
			in.from.ScriptLink = spec.ScriptLink(index)
			instances = append(instances, in)
		}
	}
	for _, i := range built {
		entities[i].spreadActivity(nil)
	}
	return instances
}

// buildScene is build for the scene or saved game of the run.
func (w *World) buildScene(scene *scenefile.Scene) []*Instance {
	scene = w.withPresentNames(scene)
	w.run.source = scene
	if scene.Saved != nil {
		w.run.source = scene.Saved.Source
	} else if scene.Path == "" {
		w.run.source = nil
	}
	return w.build(scene, nil)
}

func (w *World) buildEntity(prefix string, spec *scenefile.Entity) *Entity {
	e := w.newEntity(prefix+spec.Key, spec.Name)
	e.spec, e.from, e.copyKey = spec, spec.From, prefix
	e.active, e.persistent = spec.Active, spec.Persistent
	e.local = placementOf(spec)
	_ = e.SetTags(spec.Tags...) // fails only for a dead entity
	return e
}

func placementOf(spec *scenefile.Entity) placement {
	return placement{position: spec.Position, rotation: spec.Rotation, scale: spec.Scale}
}

func (e *Entity) place(spawn Spawn) {
	if spawn.Position != nil {
		e.local.position = *spawn.Position
	}
	if spawn.Rotation != nil {
		e.local.rotation = scenefile.UnitRotation(*spawn.Rotation)
	}
	e.link(spawn.Parent)
}
