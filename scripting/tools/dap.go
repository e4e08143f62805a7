package tools

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools/internal/adapter"
	"github.com/filbert/filbert/scripting/tools/internal/session"
	"github.com/filbert/filbert/scripting/tools/internal/web"
	"github.com/filbert/filbert/storage/diag"
)

type dapCommand struct{}

func (dapCommand) Run(t *terminal, h *host) error {
	out := t.out
	if out == os.Stdout { // a line that the host's own Go printed there would break the protocol
		own, restore, err := claimStdout()
		if err != nil {
			return err
		}
		defer restore()
		out = own
	}
	return adapter.Serve(t.ctx, t.in, out, func(ctx context.Context, launch *adapter.Launch) error {
		return launchGame(&terminal{ctx: ctx, out: launch, err: launch}, h, launch)
	})
}

// launchGame is play, for an editor.
func launchGame(t *terminal, h *host, launch *adapter.Launch) error {
	c, err := playCommandFor(t, h, launch.LaunchArguments)
	if err != nil {
		return err
	}
	pages := c.newSession(h, c.Dir)
	pages.Debugged = true
	g, err := c.open(t, h, opening{dir: c.Dir, watch: true, world: scripting.WorldOptions{History: true, Audio: pages.Speakers()}})
	if err != nil {
		return err
	}
	defer g.close()
	if err := g.canStart(); err != nil {
		return err
	}
	var target *adapter.Target
	var events <-chan web.Event
	if launch.Headless {
		target, g.headless = debugTarget(t.ctx, pages, g.world, func() <-chan web.Event { return nil }), true
		g.onClose(target.Close)
	} else {
		server, err := servePage(t.ctx, pages, g.world, c.Host, c.Port)
		if err != nil {
			return err
		}
		g.onClose(server.close)
		target, events = server.target, server.Events()
		c.announce(t, fmt.Sprintf("Playing %s at %s", pages.Project, server.URL()), server)
	}
	if err := launch.Begin(target); err != nil {
		return err
	}
	if err := g.start(t); err != nil && !errors.Is(err, errReported) {
		return err
	}
	over := false
	if g.headless && g.replay != nil {
		over = replayUnwatched(t, g.world, target)
	}
	if !over {
		pages.Run(t.ctx, g.world, events)
	}
	if g.world.Difference() != nil {
		return adapter.ErrReported
	}
	return nil
}

// playCommandFor reads a launch as the command line that it stands for, so that it has the same defaults and checks.
func playCommandFor(t *terminal, h *host, args adapter.LaunchArguments) (*playCommand, error) {
	if !exists(args.Project) {
		return nil, fmt.Errorf("the project folder %q does not exist", args.Project)
	}
	words := slices.Concat([]string{"play"}, args.Flags)
	if args.Scene != "" {
		words = append(words, "--scene="+args.Scene)
	}
	if args.Seed != nil {
		words = append(words, fmt.Sprintf("--seed=%d", *args.Seed))
	}
	if args.Replay != "" {
		if inProject := filepath.Join(args.Project, args.Replay); !filepath.IsAbs(args.Replay) && exists(inProject) {
			args.Replay = inProject
		}
		words = append(words, "--replay="+args.Replay)
	}
	var line commandLine
	parsed, err := parse(t, h, &line, append(words, "--", args.Project))
	if err == nil && parsed == nil {
		err = errors.New("--help is not a flag to launch with")
	}
	return &line.Play, err
}

// canStart fails for a broken build or a missing scene. Play would wait for them to be mended, but in an editor that looks like a hang.
func (g *game) canStart() error {
	if g.replay != nil { // it brings its own
		return nil
	}
	scene := filepath.FromSlash(g.scene)
	if dir := g.world.Options().Dir; !g.resumes && dir != "" && !exists(scene) && !exists(filepath.Join(dir, scene)) {
		return diag.Errorf(diag.Place{}, "there is no scene %s in %s", g.scene, dir)
	}
	return g.world.Engine().Err()
}

// replayUnwatched does not keep to real time. It reports false if the replay is left early, as by a change at a stop.
func replayUnwatched(t *terminal, world *scripting.World, target *adapter.Target) (toItsEnd bool) {
	left := 0
	for target.Poll(); world.Timeline().Replaying && !t.interrupted(); target.Poll() {
		left = world.Timeline().ReplaySteps - world.Timeline().Replayed - 1
		stepUnwatched(world)
	}
	return left <= 0
}

// debugTarget lets debuggers into a world, and keeps its pages alive while one holds it.
func debugTarget(ctx context.Context, pages *session.Session, world *scripting.World, events func() <-chan web.Event) *adapter.Target {
	target := adapter.NewTarget(ctx, world, adapter.TargetOptions{
		Commands:     pages.Commands,
		WhileStopped: func(at diag.Place) { pages.WhileStopped(world, at, events()) },
		Resumed:      pages.Resumed,
	})
	pages.BetweenFrames = target.Poll
	return target
}
