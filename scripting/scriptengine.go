package scripting

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/engine/physics/arcade"
	"github.com/filbert/filbert/scripting/internal/project"
	"github.com/filbert/filbert/scripting/internal/vm"
	"github.com/filbert/filbert/storage/diag"
)

// ScriptEngine builds one project and its mods for any number of worlds. Its
// methods are safe on any goroutine, and separate worlds may step on separate goroutines.
type ScriptEngine struct {
	options Options
	project *project.Project
	watch   vm.Watch
}

// New builds a project. Mistakes in its scripts are not an error here: the first world to
// meet one reports it, and each takes up the code once it is mended. See [ScriptEngine.Err].
func New(options Options) (*ScriptEngine, error) {
	options.Limits = options.Limits.withDefaults()
	if options.Natives == nil {
		options.Natives = &engine.Registry{}
	}
	switch {
	case options.NoPhysics:
		options.Physics, options.PhysicsName = nil, "none"
	case options.Physics != nil:
		options.PhysicsName = cmp.Or(options.PhysicsName, "custom")
	default:
		options.PhysicsName = "arcade"
		options.Physics = func() (physics.Backend, error) { return arcade.New(), nil }
	}
	switch {
	case options.Bundle != nil:
		options.Dir, options.Files = "", options.Bundle.content.Files
	case options.Dir != "":
		dir, err := folder(options.Dir, "project")
		if err != nil {
			return nil, err
		}
		options.Dir, options.Files = dir, os.DirFS(dir)
	case options.Files == nil:
		return nil, errors.New("scripting.Options needs a Dir or Files, or a Bundle")
	}
	opened, err := openProject(options)
	if err != nil {
		return nil, err
	}
	return &ScriptEngine{options: options, project: opened}, nil
}

func openProject(options Options) (*project.Project, error) {
	opening := project.Options{
		Dir: options.Dir, Files: options.Files, TestFile: options.testFile, Watch: options.Watch, Poll: options.Poll,
		API: options.Calls.Exports(), MaxSourceBytes: options.Limits.SourceBytes, CacheDir: options.CacheDir,
	}
	if options.Bundle != nil {
		opening.Bundle = options.Bundle.content
	}
	for _, mod := range options.Mods {
		dir, err := folder(mod, "mod")
		if err != nil {
			return nil, err
		}
		opening.Mods = append(opening.Mods, dir)
	}
	return project.Open(opening)
}

// folder gives the absolute path of a folder that must exist.
func folder(dir, what string) (string, error) {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("the %s folder %q does not exist", what, dir)
	case err != nil:
		return "", err
	case !info.IsDir():
		return "", fmt.Errorf("the %s %q is a file, not a folder", what, dir)
	}
	return filepath.Abs(dir)
}

// Options gives the options in force, with their defaults filled in.
func (e *ScriptEngine) Options() Options { return e.options }

// Rebuild looks at every file now, and builds what has changed. Each world takes the result up before its next step.
func (e *ScriptEngine) Rebuild() { e.project.Rebuild() }

// Err gives the errors of the newest build, or nil.
func (e *ScriptEngine) Err() error { return e.project.Err() }

// Warnings lists what the project's sources ask for and do not get, such as a tsconfig option
// that Filbert overrides. They never stop a build, and [ScriptEngine.Check] leaves them out.
// Each world reports each of them once.
func (e *ScriptEngine) Warnings() diag.List { return e.project.Warnings() }

// Declarations gives the TypeScript typings of the "filbert" module, with the host's own calls and components.
func (e *ScriptEngine) Declarations() string { return e.options.Calls.Declarations(e.options.Natives) }

// Close stops watching. Worlds go on with the code that they have, and are closed separately.
func (e *ScriptEngine) Close() { e.project.Close() }

var singleton struct {
	sync.Mutex
	engine *ScriptEngine
}

// Init makes the engine that Instance gives. It fails if there is one already.
func Init(options Options) (*ScriptEngine, error) {
	singleton.Lock()
	defer singleton.Unlock()
	if singleton.engine != nil {
		return nil, errors.New("scripting.Init has been called already; call Shutdown first, or use New")
	}
	made, err := New(options)
	singleton.engine = made
	return made, err
}

// Instance gives the engine that Init made, or nil.
func Instance() *ScriptEngine {
	singleton.Lock()
	defer singleton.Unlock()
	return singleton.engine
}

// Shutdown closes the engine that Init made, if there is one.
func Shutdown() {
	singleton.Lock()
	defer singleton.Unlock()
	if singleton.engine != nil {
		singleton.engine.Close()
		singleton.engine = nil
	}
}
