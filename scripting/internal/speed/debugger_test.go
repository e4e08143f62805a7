package speed

import (
	"testing"

	"github.com/filbert/filbert/scripting/internal/debug"
)

func BenchmarkDebugger(b *testing.B) {
	for _, work := range []group{{script: "Cruncher", count: 20}, {script: "Caller", count: 20}, {script: "Steer", count: 1000}, {script: "Resumer", count: 1000}} {
		var contenders []contender
		for _, debugged := range []bool{false, true} {
			world := play(workProject(b, work))
			if world.Step(); debugged {
				must(debug.Attach(world.World, debug.Options{}))
			}
			contenders = append(contenders, contender{step: world.Step, close: world.Close})
		}
		t := race(200, contenders...)
		closeAll(contenders...)
		row("%s, with a debugger attached | %s | %.2f × the time with none | %s", work.script, t[1].each(work.count), t[1].over(t[0]), t[1].spread())
	}
}
