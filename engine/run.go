package engine

import (
	"math/rand/v2"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/engine/internal/schedule"
)

// run is everything that one run of a scene owns. Play, Stop, Open and loading a
// saved game each replace it whole, so a field added here can never leak from one
// run into the next. Outside Play there is a run too, which only shows the scene.
//
// World holds it by value, and it is replaced in place. So what a host got from
// Behaviors, Physics or Random before Play means the present run ever after.
type run struct {
	scene      *scenefile.Scene // LoadScene changes it
	loadedGame *scenefile.Scene // the saved game that play goes on from, if any
	source     *scenefile.Scene // the version of scene that its entities rest on; nil if that is not known
	fileEdits  int              // how many edits of scenes and prefabs it has taken
	playing    bool
	rendering  bool

	clock  clock
	seed   uint64 // see World.Seed
	stream rand.PCG
	// renderRandom is for onRender. How often that runs depends on the frame
	// rate, so it must not draw from the stream that the game depends on.
	renderRandom *rand.Rand

	entities entityTable
	driven   *Entity
	store    BehaviorStore
	tuning   authoring.Tuning[*Instance]
	unkept   authoring.Changes

	jobs          *schedule.Scheduler[*Job]
	ownerlessJobs schedule.Group[*Job]
	physics       physicsLink
	systems       systems
	drawing       drawing
	lastSound     SoundID
	lacks         lacks

	// What waits for the next drain.
	doomed    []*Entity
	spawns    []queuedSpawn
	nextScene func()
}

// replaceRun ends the present run with no hooks, and puts an empty one, not yet playing, in its place.
func (w *World) replaceRun(scene *scenefile.Scene, seed uint64) {
	w.endRun()
	w.run = w.newRun(scene, seed)
}

func (w *World) newRun(scene *scenefile.Scene, seed uint64) run {
	return run{
		scene:        scene,
		clock:        newClock(w.options.StepRate),
		seed:         seed,
		stream:       *rand.NewPCG(seed, 1),
		renderRandom: rand.New(rand.NewPCG(seed, 2)),
		entities:     newEntityTable(),
		store:        newBehaviorStore(w),
		jobs:         schedule.New[*Job](&w.run.clock),
		physics:      newPhysicsLink(w),
	}
}

// abandonRun leaves the world empty. A host can still ask which scene it had, and how far that got.
func (w *World) abandonRun() {
	reached := w.run.clock
	w.replaceRun(w.run.scene, w.options.Seed)
	w.run.clock = reached
}

// endRun frees what the run holds outside itself, and marks what others may still hold as destroyed.
func (w *World) endRun() {
	r := &w.run
	if r.playing {
		r.systems.close()
		w.StopSounds()
		if language := w.options.Language; language != nil {
			language.End()
		}
		r.playing = false
	}
	r.release()
}

func (r *run) release() {
	for _, entity := range r.entities.byID {
		entity.release()
	}
	r.ownerlessJobs.Drop()
	r.physics.close()
}
