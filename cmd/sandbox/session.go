package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/movers"
	"github.com/filbert/filbert/engine/physics/rapier"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/glue/mujoco"
	"github.com/filbert/filbert/scripting"
)

// playFlags are the flags that play, run and console share.
type playFlags struct {
	Scene string `placeholder:"FILE" default:"main.scene.json" help:"The scene or saved game to start from."`
	recordFlags
	worldFlags
}

// worldFlags are those of playFlags that test has too.
type worldFlags struct {
	Seed    uint64        `placeholder:"N" default:"1" help:"The random seed."`
	Budget  time.Duration `placeholder:"DURATION" default:"1s" help:"How long one call into a script may run."`
	Mod     []string      `placeholder:"DIR" sep:"none" help:"Another script folder, whose types are called DIR/Type. May be repeated."`
	Physics string        `placeholder:"NAME" default:"arcade" enum:"arcade,rapier,none" help:"The physics back end: arcade, rapier or none."`
	MuJoCo  string        `name:"mujoco" placeholder:"PATH" help:"The MuJoCo library, for scenes that use it. The default is $$FILBERT_MUJOCO."`
	Poll    time.Duration `placeholder:"DURATION" help:"Look for saves at this interval, on mounts that give no file events."`
}

// session is an open project with one world.
type session struct {
	world  *scripting.World
	scene  string
	replay *scripting.Recording // what start plays in place of the scene
	// headless is true if nothing takes over from a replay.
	headless bool
	closers  []func()
}

// hostOptions gives what the sandbox adds to every project, as any host may.
func hostOptions(dir, mujocoLibrary string) (scripting.Options, error) {
	options := scripting.Options{Dir: dir, Natives: &engine.Registry{}, Calls: &glue.Registry{}}
	return options, errors.Join(movers.Register(options.Natives), mujoco.Register(options.Natives, options.Calls, mujocoLibrary))
}

// open builds the project and makes a world, which has no scene until start.
func (f *playFlags) open(t *terminal, dir string, watch bool, worldOptions scripting.WorldOptions) (*session, error) {
	if f.Budget <= 0 {
		return nil, usageError{errors.New("--budget must be more than 0")}
	}
	options, err := hostOptions(dir, f.MuJoCo)
	if err != nil {
		return nil, err
	}
	options.Mods, options.Watch, options.Poll, options.NoPhysics = f.Mod, watch, f.Poll, f.Physics == "none"
	options.Limits.Budget = f.Budget
	s := &session{scene: scenePath(dir, f.Scene)}
	if err := useBundle(&options, &worldOptions); err != nil {
		return nil, err
	}
	if options.Bundle != nil {
		if dir = filepath.Dir(dir); filepath.IsLocal(f.Scene) {
			s.scene = filepath.ToSlash(filepath.Clean(f.Scene))
		}
	}
	if s.replay, err = f.readRecording(); err != nil {
		return nil, err
	}
	if f.Physics == "rapier" {
		library, err := rapier.Load(dir, rapier.Options{Notify: t.note})
		if err != nil {
			return nil, err
		}
		options.Physics, options.PhysicsName = library.New, f.Physics
		s.closers = append(s.closers, func() { _ = library.Close() }) // the process is about to end
	}
	scripts, err := scripting.Init(options)
	if err != nil {
		s.close()
		return nil, err
	}
	s.closers = append(s.closers, scripting.Shutdown)
	if f.Record != "" {
		file, err := f.createRecording()
		if err != nil {
			s.close()
			return nil, err
		}
		worldOptions.Record = file
		s.closers = append(s.closers, func() { _ = file.Close() }) // each write has been checked
	}
	worldOptions.Seed, worldOptions.History = f.Seed, worldOptions.History || s.replay != nil
	s.world = scripts.NewWorld(worldOptions)
	s.closers = append(s.closers, s.world.Close)
	return s, nil
}

// start opens the scene and enters Play. With a bad scene it still plays, and takes the scene once it is mended.
func (s *session) start() error {
	if s.replay != nil {
		return s.world.Replay(s.replay, scripting.ReplayOptions{KeepCode: s.headless})
	}
	err := s.world.Open(s.scene)
	s.world.Report(err)
	if playErr := s.world.Play(); playErr != nil {
		return playErr
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errReported, err)
	}
	return nil
}

func (s *session) close() {
	for _, closer := range slices.Backward(s.closers) {
		closer()
	}
}

// scenePath takes a scene as relative to the project, or else to the working folder.
func scenePath(dir, scene string) string {
	if _, err := os.Stat(filepath.Join(dir, scene)); err == nil && filepath.IsLocal(scene) {
		return filepath.ToSlash(filepath.Clean(scene))
	}
	absolute, err := filepath.Abs(scene)
	if _, missing := os.Stat(absolute); err != nil || missing != nil && filepath.IsLocal(scene) || scene == scripting.DefaultScene {
		return filepath.ToSlash(filepath.Clean(scene))
	}
	project, _ := filepath.Abs(dir) // it worked just above
	if relative, err := filepath.Rel(project, absolute); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return absolute
}

// worldOptions sends what scripts log to standard output, and all else to standard error.
func (t *terminal) worldOptions() scripting.WorldOptions {
	return scripting.WorldOptions{
		Log: func(level, text string) {
			if level == "warn" || level == "error" {
				t.note(text)
			} else {
				t.print(text)
			}
		},
		History:  true,
		Progress: t.rewindProgress(),
		Report:   t.report,
		Reloaded: func(report *scripting.ReloadReport) { t.note(report.String()) },
	}
}
