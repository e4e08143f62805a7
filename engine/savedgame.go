package engine

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/engine/internal/slots"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// SavedGame gives every valid entity with its field values, the clock and the
// random state, as a file. It runs onBeforeSave first. The same state gives the same bytes.
func (w *World) SavedGame() ([]byte, error) {
	if !w.run.playing {
		return nil, ErrNotPlaying
	}
	w.beforeSave()
	data, warnings, err := w.snapshot()
	w.Report(warnings)
	w.run.physics.warnOfTornMeetings()
	return data, err
}

// Snapshot is SavedGame without onBeforeSave and without warnings, so taking one changes nothing in the game.
func (w *World) Snapshot() ([]byte, error) {
	data, _, err := w.snapshot()
	return data, err
}

// snapshot's warnings name the values that will not come back as they are.
func (w *World) snapshot() ([]byte, diag.List, error) {
	if !w.run.playing {
		return nil, nil, ErrNotPlaying
	}
	scene, warnings, err := w.capture()
	if err != nil {
		return nil, nil, err
	}
	for _, e := range scene.Entities {
		for _, script := range scene.Scripts.Scripts(e.Key) {
			for _, field := range script.Fields {
				if limit := w.options.Limits.ValueDepth; storage.Depth(field.Data) > limit {
					return nil, nil, fmt.Errorf("%s.%s on entity %q is nested deeper than the limit of %d", script.Type, field.Name, e.Name, limit)
				}
			}
		}
	}
	data := jsonc.Format(scene.Document())
	if limit := w.options.Limits.SceneBytes; int64(len(data)) > limit {
		return nil, nil, fmt.Errorf("the saved game would have %d bytes, more than the limit of %d for a file", len(data), limit)
	}
	return data, warnings, nil
}

// SaveGame writes SavedGame atomically to path, which is relative to the project
// or absolute. It leaves a file of a newer format alone.
func (w *World) SaveGame(path string) error {
	data, err := w.SavedGame()
	if err != nil {
		return err
	}
	return slots.WriteFile(w.disk.Path(path), data, w.disk.MaxBytes)
}

// LoadGame replaces the world with the saved game in a file, in a fresh runtime.
// The old instances get no hooks. If the file is bad, nothing changes.
func (w *World) LoadGame(path string) error { return w.LoadGameWith(path, LoadOptions{}) }

// LoadGameWith is LoadGame with options. For a saved game that is in memory, use Restore.
func (w *World) LoadGameWith(path string, options LoadOptions) error {
	path, err := filepath.Abs(w.disk.Path(path))
	if err != nil {
		return err
	}
	data, err := w.disk.Read(path)
	if err != nil {
		return err
	}
	return w.Apply(loadEdit(path, data, options))
}

// Restore is the inverse of SavedGame. In a playing world it is LoadGame. Any other enters Play
// with the saved game, and need not have opened a scene. If the game is bad, nothing changes.
func (w *World) Restore(game []byte) error { return w.RestoreWith(game, LoadOptions{}) }

// RestoreWith is Restore with options.
func (w *World) RestoreWith(game []byte, options LoadOptions) error {
	switch {
	case w.run.store.Busy():
		return ErrBusy
	case len(game) == 0:
		return errors.New(blobName + " is empty")
	case !w.run.playing:
		return w.playNow(bytes.Clone(game), options)
	}
	if _, err := w.parseBlob(game); err != nil { // an EditLoad would take a scene too
		return err
	}
	return w.Apply(loadEdit(blobName, game, options))
}

// blobName is what messages call a saved game that came from no file.
const blobName = "the saved game"

func (w *World) parseBlob(data []byte) (*scenefile.Scene, error) {
	if limit := w.options.Limits.SceneBytes; int64(len(data)) > limit {
		return nil, fmt.Errorf("%s has %d bytes, more than the limit of %d for a file", blobName, len(data), limit)
	}
	game, err := w.parseSaved(blobName, data)
	if err == nil && game.Saved == nil {
		return nil, errors.New(`this is not a saved game: it has no "saved" part`)
	}
	return game, err
}

func loadEdit(name string, data []byte, options LoadOptions) Edit {
	if options.Update {
		return Edit{Op: EditLoadUpdated, File: name, Data: data}
	}
	return Edit{Op: EditLoad, File: name, Data: data}
}

// load applies an EditLoad or an EditLoadUpdated.
func (w *World) load(name string, data []byte, options LoadOptions) error {
	game, err := w.parseSaved(name, data)
	if err != nil {
		return err
	}
	if !w.run.playing {
		return ErrNotPlaying
	}
	w.enterSaved(game, options)
	return nil
}

func (w *World) parseSaved(name string, data []byte) (*scenefile.Scene, error) {
	return project.Reader(w.ReadAsset).With(name, data).Expand(name, scenefile.AsScene, w.disk.Limits)
}

// enterSaved loads a saved game into a world that goes on playing. The count of
// faults carries over, and so does being in the middle of a step.
func (w *World) enterSaved(game *scenefile.Scene, options LoadOptions) {
	midStep, faults := w.Stepping(), w.run.store.faults.total
	tuned, changes := w.waitingValues(), w.UnkeptChanges("")
	w.enter(game, options)
	w.reportLostTuning(tuned)
	w.reportLostChanges(changes)
	w.run.store.faults.total += faults
	if midStep {
		w.run.clock.begun++
	}
}

// capture gives the run as a saved game holds it.
func (w *World) capture() (*scenefile.Scene, diag.List, error) {
	r, c := &w.run, &w.run.clock
	random, _ := r.stream.MarshalBinary() // a PCG always marshals
	scene := &scenefile.Scene{Unknown: r.scene.Unknown, Saved: &scenefile.Saved{
		Scene: r.scene.Path, Step: c.completed, Time: c.scaled / c.rate, Unscaled: c.unscaled / c.rate, Scale: c.scale,
		Random: hex.EncodeToString(random), Seed: new(r.seed), Spawned: r.entities.spawned, Driven: string(refTo(r.driven)), Gravity: r.physics.gravity,
		Systems: r.systems.save(), Tuned: w.captureTuning(), Changes: w.captureChanges(),
	}}
	if from := r.loadedGame; from != nil {
		scene.Unknown, scene.Saved.Unknown, scene.Saved.Scene = from.Unknown, from.Saved.Unknown, from.Saved.Scene
	}
	entities := w.Entities()
	positions := positionsOf(entities)
	var instances []*Instance
	for _, e := range entities {
		scene.Entities = append(scene.Entities, e.capture(positions[e.parent]))
		for _, in := range e.instances {
			if !in.doomed {
				instances = append(instances, in)
			}
		}
	}
	scene.Saved.Touches, scene.Saved.Characters = captureMeetings(instances), r.physics.characters()
	captured, saved, err := w.captureAll(instances, true)
	if err != nil {
		return nil, nil, fmt.Errorf("the fields' values cannot be read: %w", err)
	}
	for i, in := range instances {
		stored := scene.Scripts.Entity(in.entity.key)
		stored.Scripts = append(stored.Scripts, captured[i])
	}
	scene.Saved.Objects, scene.Saved.Statics, scene.Saved.Aliases = saved.Objects, saved.Statics, saved.Aliases
	w.recordSources(scene, entities)
	return scene, saved.Warnings, nil
}

// positionsOf gives each entity's index, and -1 for nil.
func positionsOf(entities []*Entity) map[*Entity]int {
	positions := make(map[*Entity]int, len(entities)+1)
	positions[nil] = -1
	for i, e := range entities {
		positions[e] = i
	}
	return positions
}

// outline is capture without the components.
func (e *Entity) outline(parent int) *scenefile.Entity {
	spec := &scenefile.Entity{
		Key: e.key, Name: e.name, Parent: parent, Active: e.active, Persistent: e.persistent, Tags: e.tags,
		Position: e.local.position, Rotation: e.local.rotation, Scale: e.local.scale,
	}
	if e.spec != nil {
		spec.Origin, spec.Unknown, spec.UnknownInTransform = e.spec.Origin, e.spec.Unknown, e.spec.UnknownInTransform
	}
	return spec
}

func (e *Entity) capture(parent int) *scenefile.Entity {
	spec := e.outline(parent)
	e.world.run.physics.refresh(e)
	for i := range e.components {
		spec.Components = append(spec.Components, e.components[i].capture())
	}
	return spec
}

// restore does for a saved game's instances what construct does for a scene's.
// fresh holds the scripts that an update has added, which start as a scene's do.
func (w *World) restore(game *scenefile.Scene, instances []*Instance, fresh map[*storage.ScriptFields]bool) {
	r, c := &w.run, &w.run.clock
	saved, at := game.Saved, diag.Place{File: game.Path}
	r.loadedGame = game
	c.begun, c.completed, c.scale = saved.Step, saved.Step, saved.Scale
	c.scaled, c.unscaled = c.stepsIn(saved.Time), c.stepsIn(saved.Unscaled)
	r.entities.spawned = saved.Spawned
	r.driven = w.ByKey(saved.Driven)
	r.physics.gravity = saved.Gravity
	for _, in := range instances {
		if !fresh[in.stored] {
			in.restored, in.from.loaded, in.from.owesAfterLoad = true, true, true
			in.recallPlaceInFile()
		}
	}
	for _, e := range r.entities.all.All() {
		if e.spec.Origin.File != saved.Scene {
			e.copyKey = scenefile.CopyKey(e.key)
		}
	}
	r.systems.load(saved.Systems, func(name string, err error) { w.Report(diag.Errorf(at, "%s: %v", name, err)) })
	// Edits to the scene that the game was saved from still reach its entities. A game
	// holds all that it needs, so it is no error if that scene is gone or broken.
	if name, err := scenefile.CleanPath(saved.Scene); err == nil {
		if scene, err := w.files.Expand(name, scenefile.AsScene); err == nil && scene.Saved == nil {
			r.scene = scene
		}
	}
	w.watchSources()
	r.physics.recallDeparted(saved.Touches)
	r.store.remakeBehaviors(instances, SavedFields{Statics: saved.Statics, Aliases: saved.Aliases})
	w.warnOfNewerGame(game, instances)
	for _, in := range instances {
		if in.kind != nil {
			in.from.loadedUnder = in.kind.Schema()
		}
	}
	// The random state comes after the constructors. Any numbers that they draw were
	// drawn before the save too, and must not be taken from the stream again.
	if saved.Random != "" {
		state, err := hex.DecodeString(saved.Random)
		if err != nil || r.stream.UnmarshalBinary(state) != nil {
			w.Report(diag.Warnf(at, "the saved random state is damaged; the seed is used instead"))
		}
	}
	r.physics.restoreMeetings(saved.Touches)
	r.physics.restoreRides(saved.Characters)
	w.restoreChanges(saved.Changes)
	w.restoreTuning(saved.Tuned)
	r.store.bringUp(instances)
}
