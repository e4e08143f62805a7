package transcript

import (
	"flag"
	"hash/fnv"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/debug"
	_ "github.com/filbert/filbert/scripting/internal/tier/tiertest" // for its flag
)

// A debugger must change nothing that a transcript can see. So a few transcripts are played with one as well, and -debugger plays them all so.

var debuggerFlag = flag.String("debugger", "", `play every transcript with a debugger: "launch" has it from the start, and "toggle" attaches or detaches it before each line`)

const (
	launch = "launch"
	toggle = "toggle"
)

// debuggersFor gives the ways to play a transcript, with "" for no debugger.
func debuggersFor(name string) []string {
	if *debuggerFlag != "" {
		return []string{*debuggerFlag}
	}
	const oneIn = 80
	sum := fnv.New32a()
	_, _ = sum.Write([]byte(name)) // a hash cannot fail
	switch sum.Sum32() % oneIn {
	case 0:
		return []string{"", launch}
	case 1:
		return []string{"", toggle}
	}
	return []string{""}
}

// toggleDebugger attaches one that stops at each error and at the first statement, or else detaches it.
func (p *player) toggleDebugger(world *scripting.World) {
	if p.debugger != nil {
		p.check(p.debugger.Detach())
		p.debugger = nil
		return
	}
	var err error
	p.debugger, err = debug.Attach(world.World, debug.Options{Stopped: p.lookAround})
	p.check(err)
	p.debugger.Pause()
}

func (p *player) lookAround(stop *debug.Stop) debug.Resume {
	for frame := range min(len(stop.Frames()), 3) {
		scopes, err := stop.Scopes(frame)
		p.check(err)
		for _, scope := range scopes {
			_, err := stop.Variables(scope.Ref, debug.Page{})
			p.check(err)
		}
	}
	return debug.Continue
}
