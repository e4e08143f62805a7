package engine

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/engine/internal/roster"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/engine/internal/schedule"
	"github.com/filbert/filbert/engine/internal/slots"
	"github.com/filbert/filbert/storage/diag"
)

// Errors that a host can test for.
var (
	ErrDestroyed  = errors.New("has been destroyed")
	ErrNotPlaying = errors.New("the world is not playing")
	ErrBusy       = errors.New("this cannot be done from inside a hook; use World.Post")
)

// World holds one scene, being edited or played.
type World struct {
	options Options

	entities    *roster.Set[*Entity]
	byID        map[EntityID]*Entity
	byKey       map[string]*Entity
	byName      roster.Index[*Entity]
	byTag       roster.Index[*Entity]
	byComponent roster.Index[*Entity]
	lastID      EntityID
	spawned     int64 // numbers the keys of entities made in play
	driven      *Entity

	disk           project.Disk
	files          *project.Cache
	slots          slots.Folder
	authoredUnread bool
	authored       *scenefile.Scene // what Play starts from and Stop returns to
	scene          *scenefile.Scene // what is being played; Scene.load changes it
	resumed        *scenefile.Scene // the saved game that play goes on from, if any
	start          Start
	tuning         authoring.Tuning[*Instance]

	playing   bool
	rendering bool
	clock     clock
	stream    *rand.PCG
	random    *rand.Rand
	scratch   *rand.Rand // for onRender, whose calls vary with the frame rate

	store         BehaviorStore
	jobs          *schedule.Scheduler[*Job]
	ownerlessJobs schedule.Group[*Job]
	input         Input
	physics       physicsLink
	systems       []namedSystem
	drawing       drawing
	sounds        SoundID
	muted         bool

	doomed    []*Entity
	spawns    []queuedSpawn
	nextScene func()

	posts postQueue
}

// NewWorld makes an empty world that is not playing.
func NewWorld(options Options) *World {
	w := &World{options: options.withDefaults(), authored: &scenefile.Scene{}, stream: &rand.PCG{}}
	w.random = rand.New(w.stream)
	w.store.world, w.physics.world = w, w
	w.disk = w.options.disk()
	w.files = project.NewCache(nil, w.fetch, w.disk.Limits)
	w.slots = slots.Folder{Dir: w.options.SaveDir, MaxBytes: w.disk.MaxBytes, Exchange: w.Exchange}
	w.scene = w.authored
	w.clear()
	w.resetClock(w.options.Seed)
	return w
}

// Options gives the options in force, with their defaults filled in.
func (w *World) Options() Options { return w.options }

// Behaviors gives the world's scripts and native behaviours.
func (w *World) Behaviors() *BehaviorStore { return &w.store }

// Playing reports whether the world is between Play and Stop.
func (w *World) Playing() bool { return w.playing }

// Rendering reports whether onRender is running, when the world may only be read.
func (w *World) Rendering() bool { return w.rendering }

// ScenePath names the scene that is being edited or played.
func (w *World) ScenePath() string { return w.scene.Path }

// Random gives the seeded stream.
func (w *World) Random() *rand.Rand {
	if w.rendering {
		return w.scratch
	}
	return w.random
}

// Open stops play and shows the scene or saved game at path, which is relative
// to the project or absolute. If it cannot be read, the entities stay as they
// were; a world that had no scene takes this one as soon as it is mended.
func (w *World) Open(path string) error {
	if w.store.depth > 0 {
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
	w.authored, w.authoredUnread = scene, false
	w.showAuthored()
	return nil
}

// Start is what one run of Play begins from.
type Start struct {
	Scene string            `json:"scene"`
	Seed  uint64            `json:"seed,string"`
	Files map[string][]byte `json:"files"`
}

// Play starts the authored scene, as it is on disk now. It restarts a playing world.
func (w *World) Play() error {
	if w.store.depth > 0 {
		return ErrBusy
	}
	w.Stop()
	w.Rescan(nil)
	w.loadInputMap()
	w.begin(Start{Scene: w.authored.Path, Seed: w.options.Seed, Files: w.files.Snapshot()})
	return nil
}

// Started gives what the current run began from.
func (w *World) Started() Start { return w.start }

// PlayFrom begins again exactly as an earlier run began. The present run, if
// any, ends with no hooks.
func (w *World) PlayFrom(start Start) error {
	if w.store.depth > 0 {
		return ErrBusy
	}
	w.abandon()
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
	w.begin(start)
	return nil
}

func (w *World) begin(start Start) {
	if w.start = start; w.options.Tape != nil {
		w.options.Tape.Start(start)
	}
	w.input.restart()
	w.enter(w.authored, start.Seed)
}

// enter replaces whatever is in the world with a playing scene or saved game.
func (w *World) enter(scene *scenefile.Scene, seed uint64) {
	w.abandon()
	w.resetClock(seed)
	w.scene, w.playing = scene, true
	if language := w.options.Language; language != nil {
		language.Begin()
	}
	instances := w.build(scene, nil)
	w.startSystems()
	if scene.Saved != nil {
		w.restore(scene, instances)
	} else {
		w.store.construct(instances)
	}
	w.store.FlushFaults()
}

// Stop leaves Play, running onDisable and onDestroy, and restores the authored scene.
// From inside a hook, it takes effect before the next step.
func (w *World) Stop() {
	if !w.playing {
		return
	}
	if w.store.depth > 0 {
		w.Post(w.Stop)
		return
	}
	if w.options.Tape != nil {
		w.options.Tape.Stop()
	}
	w.destroyRoots(func(*Entity) bool { return false })
	w.store.FlushFaults()
	w.showAuthored()
}

// Close frees the world without running any hook.
func (w *World) Close() { w.abandon() }

func (w *World) showAuthored() {
	w.abandon()
	w.resetClock(w.options.Seed)
	w.scene = w.authored
	w.build(w.authored, nil)
}

// abandon drops every entity and the runtime, with no hooks.
func (w *World) abandon() {
	if w.playing {
		w.stopSystems()
		w.playAudio(AudioEvent{Op: AudioStopAll})
		if language := w.options.Language; language != nil {
			language.End()
		}
	}
	w.playing = false
	for _, entity := range w.byID {
		entity.release()
	}
	w.clear()
}

func (w *World) clear() {
	w.entities = roster.NewSet((*Entity).compare)
	w.byID, w.byKey = map[EntityID]*Entity{}, map[string]*Entity{}
	w.byName, w.byTag, w.byComponent = roster.NewIndex((*Entity).compare), roster.NewIndex((*Entity).compare), roster.NewIndex((*Entity).compare)
	w.spawned, w.driven, w.resumed, w.tuning = 0, nil, nil, authoring.Tuning[*Instance]{}
	w.doomed, w.spawns, w.nextScene = nil, nil, nil
	w.drawing = drawing{}
	w.ownerlessJobs.Drop()
	w.jobs = schedule.New[*Job](&w.clock)
	w.store.reset()
	w.physics.reset()
}

// Report hands an error or diagnostic to the host, unless the world is muted.
func (w *World) Report(err error) {
	if w.options.Report == nil || w.muted {
		return
	}
	for _, problem := range diag.From(err) {
		w.options.Report(problem)
	}
}

// SetMuted silences reports, sounds and the Canvas. The world runs as it otherwise would.
func (w *World) SetMuted(muted bool) { w.muted = muted }

// Muted reports what SetMuted last set.
func (w *World) Muted() bool { return w.muted }

// Exchange runs do, which reaches outside the world, in a way that a replay can stand in for.
func (w *World) Exchange(key string, do func() ([]byte, error)) ([]byte, error) {
	if w.options.Tape == nil || !w.playing || w.rendering {
		return do()
	}
	return w.options.Tape.Exchange(key, do)
}

// recovered turns a panic in a host's code into an error.
func recovered(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic in Go code: %v", cause)
	}
}
