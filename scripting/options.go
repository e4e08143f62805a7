package scripting

import (
	"cmp"
	"io"
	"io/fs"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/storage/diag"
)

// DefaultScene is the scene that a project starts from.
const DefaultScene = "main.scene.json"

// Options configures a ScriptEngine. It needs Dir, Files or Bundle.
type Options struct {
	// Dir is the project's folder.
	Dir string
	// Files is the project when there is no Dir, as with go:embed. It is not watched or written.
	Files fs.FS
	// Bundle is a built project, which takes the place of both. Set [WorldOptions.SaveDir] too, if scripts save.
	Bundle *Bundle
	// Mods are more script folders. The types of each are called folder/Type.
	Mods []string

	// Watch rebuilds whenever a file is saved.
	Watch bool
	// Poll makes Watch look for changes at this interval, for mounts that give no events.
	Poll time.Duration
	// CacheDir is where a large project's built files are kept, so that it starts sooner next time. "off" keeps none.
	// The default is $FILBERT_CACHE, or else filbert/build in [os.UserCacheDir], or none under `go test`.
	CacheDir string

	// Natives holds the host's behaviours, components and systems, and Calls its internal calls.
	Natives *engine.Registry
	Calls   *glue.Registry
	// NewData, if set, makes the [WorldOptions.Data] of each world that is given none, such as those of gameplay tests and of Check.
	// If what it makes is a [HostState], a rewind puts that back too.
	NewData func() any
	// CancellableRewinds is needed for [World.CancelRewind] only with native behaviours, systems, Simulated calls or a [HostState].
	// A rewind runs those in a second run while the first waits. So it promises that they keep no entity, callback or
	// other part of a run anywhere but in that run, and that LoadState does not replace an object that scripts hold.
	CancellableRewinds bool
	// Physics makes each world's back end. The default is package arcade's, unless NoPhysics is set.
	Physics   func() (physics.Backend, error)
	NoPhysics bool
	// PhysicsName goes into recordings, which replay only under the same name.
	// The default is "arcade", "none", or "custom" if Physics is set.
	PhysicsName string

	Limits Limits
	// Interpret runs all script code in goja's interpreter. Otherwise hot functions are compiled, which changes only their speed.
	Interpret bool
	// Faults says whether an error pauses its script, as it does by default.
	Faults engine.FaultPolicy

	testFile string // built in with the game's scripts
}

// Limits bounds what a mistake can cost. A zero field takes its default.
type Limits struct {
	Budget      time.Duration // one call into script; 1 s
	HeapBytes   uint64        // the process's heap while a script runs; 2 GiB
	CallDepth   int           // 2,000
	SourceBytes int64         // one source file; 16 MiB
	engine.Limits
}

func (l Limits) withDefaults() Limits {
	l.Budget = cmp.Or(max(l.Budget, 0), time.Second)
	l.HeapBytes = cmp.Or(l.HeapBytes, 2<<30)
	l.CallDepth = cmp.Or(l.CallDepth, 2000)
	l.SourceBytes = cmp.Or(l.SourceBytes, 16<<20)
	return l
}

// WorldOptions configures a World. Its functions are called on the world's goroutine, and may be nil.
type WorldOptions struct {
	// Seed starts the random stream at each Play.
	Seed uint64
	// StepRate, MaxStepsPerFrame, SaveDir, Slots, Audio and Canvas are those of [engine.Options].
	StepRate         float64
	MaxStepsPerFrame int
	SaveDir          string
	Slots            engine.SlotStore
	Audio            engine.Audio
	Canvas           engine.Canvas

	// Data is the host's own. Its calls get it from [glue.Caller.Data], and its behaviours and systems from the world's Options.
	Data any

	// History keeps what Rewind, Loop, Replay and Resume need. Record turns it on too.
	History bool
	// Record is given a recording as play goes on, for [ReadRecording]. Closing the world finishes it.
	Record io.Writer
	// Progress is told a few times a second how far a long rewind has got, and when it is over. Of the world, it may use only CancelRewind.
	Progress func(done, total int)
	// HostState lets history put the host's own state back, and check it.
	HostState HostState
	// Rewound is told the step that a rewind or a loop has gone back to, as [Timeline.Steps]
	// counts it. It is for a host that keeps its own copies of its state, or that holds entities.
	Rewound func(step int)

	// Log receives what scripts log. level is log, info, debug, warn or error.
	Log func(level, text string)
	// Report receives every error and warning: of builds, of files, and of running scripts.
	// Of an engine's worlds, only the first to meet a build's error reports it.
	Report func(*diag.Diagnostic)
	// Reloaded receives the outcome of each reload. A failed one's errors have gone to some world's Report too.
	Reloaded func(*ReloadReport)
	// AssetChanged receives the project path of each file that is saved, added or deleted, when the
	// world takes up saves. It leaves out scripts, scenes, prefabs and the input map.
	AssetChanged func(path string)
}
