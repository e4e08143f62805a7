package engine

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/storage/diag"
)

// Options configures a World. The zero value is an empty world with no files and no physics.
type Options struct {
	// Dir is the project's folder. Without it, nothing can be written back to a scene.
	Dir string
	// Files is where scenes, prefabs and assets are read. The default is Dir.
	Files fs.FS
	// SaveDir holds the slots that scripts save. The default is .saves in Dir.
	SaveDir string
	// Slots holds them in its place, if it is set.
	Slots SlotStore
	// StepRate is the steps in a simulated second. The default is 60.
	StepRate float64
	// MaxStepsPerFrame caps how far one frame catches up. The default is 5.
	MaxStepsPerFrame int
	// Seed starts the random stream at each Play.
	Seed   uint64
	Limits Limits
	Faults FaultPolicy

	// Registry holds the host's native behaviours, components and systems.
	Registry *Registry
	// Physics makes a back end. With none, physics calls fail with ErrNoPhysics.
	Physics func() (physics.Backend, error)
	// Audio plays sounds. The default is an AudioRecorder.
	Audio Audio
	// Canvas is given each frame's drawing. World.Drawn has it either way.
	Canvas Canvas
	// Report receives every warning and fault.
	Report func(*diag.Diagnostic)

	// Data is the host's own, for its calls, behaviours and systems to find.
	Data any

	// Language supplies script types, and Tape records or replays. Package scripting sets both.
	Language Language
	Tape     Tape
}

// Limits bounds what a mistake can cost. A zero field takes its default.
type Limits struct {
	MessageDepth   int   // nested messages; 64
	SceneBytes     int64 // a scene, save or asset file; 256 MiB
	ValueDepth     int   // nesting of a stored value; 128
	HierarchyDepth int   // 1,000
	Entities       int   // 1,000,000
}

func (o Options) withDefaults() Options {
	o.StepRate = cmp.Or(max(o.StepRate, 0), 60)
	o.MaxStepsPerFrame = cmp.Or(max(o.MaxStepsPerFrame, 0), 5)
	o.Limits.MessageDepth = cmp.Or(o.Limits.MessageDepth, 64)
	o.Limits.SceneBytes = cmp.Or(o.Limits.SceneBytes, 256<<20)
	o.Limits.ValueDepth = cmp.Or(o.Limits.ValueDepth, 128)
	o.Limits.HierarchyDepth = cmp.Or(o.Limits.HierarchyDepth, 1000)
	o.Limits.Entities = cmp.Or(o.Limits.Entities, 1_000_000)
	o.Faults.Limit = cmp.Or(max(o.Faults.Limit, 0), 100)
	if o.Dir != "" {
		o.SaveDir = cmp.Or(o.SaveDir, filepath.Join(o.Dir, ".saves"))
		if o.Files == nil {
			o.Files = os.DirFS(o.Dir)
		}
	}
	if o.Registry == nil {
		o.Registry = &Registry{}
	}
	if o.Audio == nil {
		o.Audio = &AudioRecorder{}
	}
	return o
}

func (o Options) disk() project.Disk {
	return project.Disk{
		Dir: o.Dir, Files: o.Files, MaxBytes: o.Limits.SceneBytes,
		Limits: scenefile.Limits{ValueDepth: o.Limits.ValueDepth, HierarchyDepth: o.Limits.HierarchyDepth, Entities: o.Limits.Entities},
	}
}

// Language is a source of behaviour types whose code can change.
type Language interface {
	// Sync runs before each step, and may swap code in.
	Sync()
	// Begin starts a fresh runtime, and End drops it.
	Begin()
	End()
	// Type finds a type by its present or former name, or gives nil.
	Type(name string) BehaviorType
	// TypeNames lists the types. complete is false while code that could define more is broken.
	TypeNames() (names []string, complete bool)
}

// Tape sees everything that enters a playing world from outside, so that it can record or replay it.
type Tape interface {
	// Start notes that a run is about to begin, and Stop that its last hooks are about to run.
	Start(start Start)
	Stop()
	// Input may note or replace a step's sample.
	Input(sample *InputSample)
	// Edit notes an edit that is about to be applied.
	Edit(edit Edit)
	// Exchange gives the result of do, or in a replay what do once gave, without calling it.
	Exchange(key string, do func() ([]byte, error)) ([]byte, error)
}
