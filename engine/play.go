package engine

import (
	"path/filepath"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
)

// Open stops play and shows the scene or saved game at path, which is relative
// to the project or absolute. If it cannot be read, the entities stay as they
// were; a world that had no scene takes this one as soon as it is mended.
func (w *World) Open(path string) error {
	if w.run.store.Busy() {
		return ErrBusy
	}
	if clean, err := scenefile.CleanPath(path); err == nil && !filepath.IsAbs(path) {
		path = clean
	}
	w.files.Forget(path)
	scene, err := w.files.Expand(path, scenefile.AsScene)
	if err != nil {
		if w.authored.Path == "" {
			w.authored.Path, w.authoredUnread = path, true
		}
		return err
	}
	w.Stop()
	if scene.Path != w.authored.Path {
		w.written = authoring.History{} // an undo must not change a file that is out of sight
	}
	w.authored, w.authoredUnread = scene, false
	w.showAuthored()
	return nil
}

// Start is what one run of Play begins from.
type Start struct {
	Scene string            `json:"scene"`
	Seed  uint64            `json:"seed,string"`
	Files map[string][]byte `json:"files"`
	// Game, if set, is a saved game that the run begins with, in place of the scene. The load is an updating one unless Exact is set.
	Game  []byte `json:"game,omitempty"`
	Exact bool   `json:"exact,omitempty"`
}

// Play starts the authored scene, as it is on disk now. It restarts a playing world.
func (w *World) Play() error { return w.PlayUpdated(nil) }

// PlayUpdated is Play and then an updating load of a saved game, but the authored scene runs no hook
// on the way. If the game cannot be read, the world is left stopped. With nil, it is just Play.
func (w *World) PlayUpdated(game []byte) error {
	if w.run.store.Busy() {
		return ErrBusy
	}
	w.Stop()
	return w.playNow(game, LoadOptions{Update: true})
}

// playNow begins a run in a stopped world, with the files as they are on disk. game may be nil.
func (w *World) playNow(game []byte, options LoadOptions) error {
	w.Rescan(nil)
	w.loadInputMap()
	return w.begin(Start{Scene: w.authored.Path, Seed: w.options.Seed, Files: w.files.Snapshot(), Game: game, Exact: game != nil && !options.Update})
}

// Started gives what the current run began from.
func (w *World) Started() Start { return w.start }

// Seed gives the seed of the present run. A saved game brings its own, so that `const HILLS = Math.random()`
// at the top of a file comes out as it did, and a default that rests on it does not look edited.
func (w *World) Seed() uint64 { return w.run.seed }

// PlayFrom begins again exactly as an earlier run began. The present run, if
// any, ends with no hooks.
func (w *World) PlayFrom(start Start) error {
	if w.run.store.Busy() {
		return ErrBusy
	}
	w.abandonRun()
	w.files = project.NewCache(start.Files, w.fetch, w.disk.Limits)
	w.authored, w.authoredUnread = &scenefile.Scene{Path: start.Scene}, start.Scene != ""
	if start.Files[start.Scene] != nil {
		scene, err := w.files.Expand(start.Scene, scenefile.AsScene)
		if err != nil {
			return err
		}
		w.authored, w.authoredUnread = scene, false
	}
	w.loadInputMap()
	return w.begin(start)
}

func (w *World) begin(start Start) (err error) {
	scene := w.authored
	if start.Game != nil {
		scene, err = w.parseBlob(start.Game)
		if err != nil {
			return err
		}
	}
	w.start = start
	if w.options.Tape != nil {
		w.options.Tape.Start(start)
	}
	w.input.restart()
	w.enter(scene, LoadOptions{Update: start.Game != nil && !start.Exact})
	return nil
}

// enter replaces the run with one that plays a scene or saved game.
func (w *World) enter(scene *scenefile.Scene, options LoadOptions) {
	w.beginKeptChange()
	defer w.endKeptChange()
	seed := w.start.Seed
	if scene.Saved != nil && scene.Saved.Seed != nil {
		seed = *scene.Saved.Seed
	}
	w.replaceRun(scene, seed)
	w.run.playing = true
	if language := w.options.Language; language != nil {
		language.Begin()
	}
	var fresh map[*storage.ScriptFields]bool
	if options.Update && scene.Saved != nil {
		scene, fresh = w.updated(scene)
	}
	w.warnOfEmptiedFields()
	instances := w.buildScene(scene)
	w.callBack(func() { w.run.systems.start(w) })
	if scene.Saved != nil {
		w.restore(scene, instances, fresh)
	} else {
		w.run.store.construct(instances)
	}
	w.run.store.FlushFaults()
}

// Stop leaves Play, running onDisable and onDestroy, and restores the authored scene.
// From inside a hook, it takes effect before the next step.
func (w *World) Stop() {
	if !w.run.playing {
		return
	}
	if w.run.store.Busy() {
		w.Post(w.Stop)
		return
	}
	if w.options.Tape != nil {
		w.options.Tape.Stop()
	}
	w.beginKeptChange()
	defer w.endKeptChange()
	w.destroyRoots(func(*Entity) bool { return false })
	w.run.store.FlushFaults()
	w.showAuthored()
}

// showAuthored replaces the run with one that shows the authored scene, and runs no code.
func (w *World) showAuthored() {
	w.replaceRun(w.authored, w.options.Seed)
	w.warnOfDanglingFields(w.buildScene(w.authored))
	for _, warning := range w.namesakeWarnings(w.authored, w.files.GoodOr(w.disk.Read)) {
		w.warnOfFile(warning)
	}
}
