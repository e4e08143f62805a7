package speed

import (
	"testing"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/debug"
)

// The steps are short, since on a busy machine a long one is more likely to be preempted.
func BenchmarkDebugger(b *testing.B) {
	for _, work := range []group{{script: "Cruncher", count: 2}, {script: "Caller", count: 2}, {script: "Steer", count: 30}, {script: "Resumer", count: 30}} {
		b.Run(work.script, func(b *testing.B) {
			var contenders []contender
			for _, way := range []string{"debugged", "interpreted", "compiled"} {
				world := playWith(scripting.Options{Dir: workProject(b, work), Interpret: way == "interpreted"})
				if world.Step(); way == "debugged" {
					must(debug.Attach(world.World, debug.Options{}))
				}
				contenders = append(contenders, contender{step: world.Step, close: world.Close})
			}
			t := race(1000, contenders...)
			closeAll(contenders...)
			row("%s, with a debugger attached | %s | %.2f × the time interpreted; %.2f × compiled", work.script, t[0].each(work.count), t[0].over(t[1]), t[0].over(t[2]))
		})
	}
}
