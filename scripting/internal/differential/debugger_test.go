package differential_test

import (
	"testing"

	"github.com/filbert/filbert/scripting/internal/debug"
	"github.com/filbert/filbert/scripting/internal/memgame"
)

// The debugger attaches to the running game, and a save then gives that instrumented code from the top level down.
func TestProgramsMeanTheSameUnderADebugger(t *testing.T) {
	compareSome(t, defaultSeeds/8, onFilbert(playAndAttach, (*memgame.Game).Save))
}

// playAndAttach steps through the first statements, and reads each one's variables.
func playAndAttach(files memgame.Files) (*memgame.Game, error) {
	game, err := memgame.Play(files)
	if err != nil {
		return nil, err
	}
	stops := 0
	debugger, err := debug.Attach(game.World.World, debug.Options{Stopped: func(stop *debug.Stop) debug.Resume {
		const mostStops = 150
		for frame := range min(len(stop.Frames()), 2) {
			scopes, _ := stop.Scopes(frame)
			for _, scope := range scopes[:max(len(scopes)-1, 0)] { // the file's own are many, and always the same
				_, err := stop.Variables(scope.Ref, debug.Page{})
				game.World.Report(err)
			}
		}
		if stops++; stops < mostStops {
			return debug.StepIn
		}
		return debug.Continue
	}})
	if err == nil {
		debugger.Pause()
	}
	return game, err
}
