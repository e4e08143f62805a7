package speed

import (
	"testing"

	"github.com/filbert/filbert/scripting/internal/debug"
)

// The steps are short, since on a busy machine a long one is more likely to be preempted.
func BenchmarkDebugger(b *testing.B) {
	for _, work := range []group{{script: "Cruncher", count: 2}, {script: "Caller", count: 2}, {script: "Steer", count: 30}, {script: "Resumer", count: 30}} {
		b.Run(work.script, func(b *testing.B) {
			var contenders []contender
			for _, debugged := range []bool{false, true} {
				world := play(workProject(b, work))
				if world.Step(); debugged {
					must(debug.Attach(world.World, debug.Options{}))
				}
				contenders = append(contenders, contender{step: world.Step, close: world.Close})
			}
			t := race(1000, contenders...)
			closeAll(contenders...)
			row("%s, with a debugger attached | %s | %.2f × the time with none | %s", work.script, t[1].each(work.count), t[1].over(t[0]), t[1].spread())
		})
	}
}
