package tools

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/filbert/filbert/scripting"
)

// playFlags are the flags that play, run and console share.
type playFlags struct {
	Scene  string `placeholder:"FILE" default:"main.scene.json" help:"The scene or saved game to start from."`
	Resume bool   `help:"Keep the session in the project's .resume folder, and carry on from the one kept there."`
	recordFlags
	worldFlags
}

// worldFlags are those of playFlags that test has too.
type worldFlags struct {
	Seed      uint64        `placeholder:"N" default:"1" help:"The random seed."`
	Budget    time.Duration `placeholder:"DURATION" default:"${budget}" help:"How long one call into a script may run."`
	Mod       []string      `placeholder:"DIR" sep:"none" help:"Another script folder, whose types are called DIR/Type. May be repeated."`
	Physics   string        `placeholder:"NAME" default:"${physics}" enum:"${physicsEnum}" help:"The physics back end: ${physicsNames}."`
	MuJoCo    string        `name:"mujoco" placeholder:"PATH" help:"The MuJoCo library, for scenes that use it. The default is $$FILBERT_MUJOCO."`
	Poll      time.Duration `placeholder:"DURATION" help:"Look for saves at this interval, on mounts that give no file events."`
	Interpret bool          `help:"Run all script code in the interpreter, with nothing compiled."`
}

// opening is what a command wants opened, apart from what its flags say.
type opening struct {
	dir   string // a folder, or a bundle
	watch bool
	world scripting.WorldOptions
}

// game is an open project with one world.
type game struct {
	world  *scripting.World
	scene  string
	replay *scripting.Recording // what start plays in place of the scene
	// headless is true if nothing takes over from a replay.
	headless bool
	// resumes is true if start carries on from a kept session.
	resumes bool
	cleanup
}

// open builds the project and makes a world, which has no scene until start.
func (f *playFlags) open(t *terminal, h *host, what opening) (_ *game, err error) {
	if f.Budget <= 0 {
		return nil, usageError{errors.New("--budget must be more than 0")}
	}
	if f.Resume && f.Replay != "" {
		return nil, usageError{errors.New("--resume and --replay cannot be used together")}
	}
	options, err := h.optionsFor(what.dir, f.Mod, f.MuJoCo)
	if err != nil {
		return nil, err
	}
	options.Watch, options.Poll, options.Limits.Budget = what.watch, cmp.Or(f.Poll, options.Poll), f.Budget
	options.Interpret = options.Interpret || f.Interpret
	if err := useBundle(&options, &what.world); err != nil {
		return nil, err
	}

	g := &game{scene: scenePath(what.dir, f.Scene), resumes: f.Resume}
	defer func() {
		if err != nil {
			g.close()
		}
	}()
	folder := what.dir
	if options.Bundle != nil {
		folder = filepath.Dir(what.dir)
		if filepath.IsLocal(f.Scene) { // it is inside the bundle, whatever the working folder holds
			g.scene = filepath.ToSlash(filepath.Clean(f.Scene))
		}
	}
	g.replay, err = f.readRecording()
	if err != nil {
		return nil, err
	}
	library, err := h.usePhysics(f.Physics, &options, folder, t.note)
	if err != nil {
		return nil, err
	}
	if library != nil {
		g.onClose(func() {
			if err := library.Close(); err != nil {
				t.note(fmt.Sprintf("warning: the physics %q did not close: %v", f.Physics, err))
			}
		})
	}
	scripts, err := scripting.New(options)
	if err != nil {
		return nil, err
	}
	g.onClose(scripts.Close)
	if f.Record != "" {
		file, err := f.createRecording()
		if err != nil {
			return nil, err
		}
		what.world.Record = file
		g.onClose(func() { _ = file.Close() }) // each write has been checked
	}
	what.world.Seed = f.Seed
	userRewinds := what.world.History
	what.world.History = what.world.History || g.replay != nil || g.resumes
	g.world = scripts.NewWorld(what.world)
	g.onClose(g.world.Close)
	g.world.Observe(scripting.Listener{Progress: func(int, int) {
		if t.interrupted() { // the command is ending, and need not wait
			g.world.CancelRewind()
		}
	}})
	if userRewinds {
		t.rewinder.Store(g.world)
	}
	return g, nil
}

// start opens the scene and enters Play. With a bad scene it still plays, and takes the scene once it is mended.
func (g *game) start(t *terminal) error {
	if g.resumes {
		return g.resume(t)
	}
	if g.replay != nil {
		return g.world.Replay(g.replay, scripting.ReplayOptions{KeepCode: g.headless})
	}
	err := g.world.Open(g.scene)
	g.world.Report(err)
	if playErr := g.world.Play(); playErr != nil {
		return playErr
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errReported, err)
	}
	return nil
}

// cleanup is what has to be closed.
type cleanup struct{ closers []func() }

// onClose adds to what close does. The last one added runs first, as with defer.
func (c *cleanup) onClose(closer func()) { c.closers = append(c.closers, closer) }

func (c *cleanup) close() {
	for _, closer := range slices.Backward(c.closers) {
		closer()
	}
}

// scenePath takes a scene as relative to the project, or else to the working folder.
// It gives a path inside the project where it can, and otherwise an absolute one.
func scenePath(dir, scene string) string {
	asTyped := filepath.ToSlash(filepath.Clean(scene))
	// A local name that is in neither place is the project's, so that the error suggests the project's files.
	if scene == scripting.DefaultScene || filepath.IsLocal(scene) && (exists(filepath.Join(dir, scene)) || !exists(scene)) {
		return asTyped
	}
	absolute, err := filepath.Abs(scene)
	if err != nil {
		return asTyped
	}
	project, _ := filepath.Abs(dir) // it fails only as the call above would
	if relative, err := filepath.Rel(project, absolute); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return absolute
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
