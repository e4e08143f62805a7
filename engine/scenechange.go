package engine

import (
	"cmp"
	"fmt"

	"github.com/filbert/filbert/engine/internal/scenefile"
)

// LoadScene replaces the playing scene at the next drain, keeping the persistent
// entities and the runtime. A file that cannot be read is an error now.
func (w *World) LoadScene(scenePath string) error {
	w.noteChange("LoadScene")
	if !w.run.playing {
		return ErrNotPlaying
	}
	clean, err := scenefile.CleanPath(scenePath)
	if err != nil {
		return err
	}
	scene, err := w.files.Expand(clean, scenefile.AsScene)
	if err != nil {
		w.noteUnread(clean, scenefile.AsScene)
		return err
	}
	edits := w.run.fileEdits
	w.run.nextScene = func() {
		if w.run.fileEdits != edits { // one may be of this scene
			edited, err := w.files.Expand(clean, scenefile.AsScene)
			w.Report(err)
			scene = cmp.Or(edited, scene)
		}
		w.switchTo(scene)
	}
	return nil
}

// switchTo changes the scene within the run, unless the new one is a saved game.
func (w *World) switchTo(scene *scenefile.Scene) {
	if scene.Saved != nil {
		w.enterSaved(scene, LoadOptions{})
		return
	}
	// A persistent entity whose parent is about to go moves to the top, and stays where it is in the world.
	for _, e := range w.Entities() {
		if e.Valid() && e.persistent && e.parent != nil && !e.parent.outlivesScene() {
			placed := *e.placed()
			w.Report(e.SetParent(nil))
			e.local = placed
			e.moved()
		}
	}
	w.destroyRoots((*Entity).outlivesScene)
	if err := w.roomFor(len(scene.Entities)); err != nil {
		w.run.store.Fault(fmt.Errorf("%s: %w", scene.Path, err))
		return
	}
	w.run.scene, w.run.loadedGame = scene, nil
	w.run.store.construct(w.buildScene(scene))
}

func (e *Entity) outlivesScene() bool { return e != nil && (e.persistent || e.parent.outlivesScene()) }
