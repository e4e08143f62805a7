package engine

import (
	"fmt"

	"github.com/filbert/filbert/engine/internal/scenefile"
)

// LoadScene replaces the playing scene at the next drain, keeping the persistent
// entities and the runtime. A file that cannot be read is an error now.
func (w *World) LoadScene(scenePath string) error {
	if !w.playing {
		return ErrNotPlaying
	}
	clean, err := scenefile.CleanPath(scenePath)
	if err != nil {
		return err
	}
	scene, err := w.files.Expand(clean, scenefile.AsScene)
	if err != nil {
		return err
	}
	w.nextScene = func() { w.switchTo(scene) }
	return nil
}

func (w *World) switchTo(scene *scenefile.Scene) {
	if scene.Saved != nil {
		w.enterSaved(scene)
		return
	}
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
		w.store.Fault(fmt.Errorf("%s: %w", scene.Path, err))
		return
	}
	w.scene, w.resumed = scene, nil
	w.store.construct(w.build(scene, nil))
}

func (e *Entity) outlivesScene() bool { return e != nil && (e.persistent || e.parent.outlivesScene()) }

// survivor gives the persistent entity that stands in for a scene's own, so that
// going back to a scene does not double it. Another holder of the key gives it up.
func (w *World) survivor(key string, spec *scenefile.Entity) *Entity {
	holder := w.byKey[key]
	if holder == nil || holder.Valid() && holder.spec != nil && holder.spec.Name == spec.Name {
		return holder
	}
	holder.key = w.freshKey(key)
	w.byKey[holder.key] = holder
	return nil
}
