package tools

import (
	"errors"
	"fmt"
	"time"

	"github.com/filbert/filbert/scripting"
)

// idleSync is how often a console that is waiting for a line lets its session be kept.
const idleSync = 100 * time.Millisecond

const startAnew = "delete the folder .resume to start anew"

// defaultSeed is that of --seed.
const defaultSeed = 1

// resume is start for --resume.
func (g *game) resume(t *terminal) error {
	sceneErr := g.world.Open(g.scene)
	skip, restore := t.divertInterrupt()
	defer restore()
	resumed, err := g.world.Resume(t.ctx, scripting.ResumeOptions{Skip: skip, Progress: t.resumeProgress()})
	began, seed := g.world.Started(), g.world.Options().Seed
	switch {
	case errors.Is(err, scripting.ErrSessionInUse):
		return fmt.Errorf("%w; end that one, or leave out --resume", err)
	case err != nil:
		return err
	case resumed == scripting.ResumedNothing && sceneErr != nil: // a kept session has its own scene
		g.world.Report(sceneErr)
		return fmt.Errorf("%w: %w", errReported, sceneErr)
	case began.Scene != g.scene && g.scene != scripting.DefaultScene:
		t.note(fmt.Sprintf("warning: the kept session began from %s, so --scene is not used; %s", began.Scene, startAnew))
	case began.Seed != seed && seed != defaultSeed:
		t.note(fmt.Sprintf("warning: the kept session has the seed %d, so --seed is not used; %s", began.Seed, startAnew))
	}
	return nil
}

// resumeProgress tells of a long session about once a second.
func (t *terminal) resumeProgress() func(done, total int) {
	return t.progress("resuming: %d of %d steps played again; Ctrl-C loads the last saved state instead")
}
