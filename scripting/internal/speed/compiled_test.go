package speed

import (
	"testing"

	"github.com/filbert/filbert/scripting"
)

// Some of these have little that the compiler can help with, and must at least be no slower for it.
func BenchmarkCompiled(b *testing.B) {
	const count = 200
	for _, script := range []string{"Empty", "Nudge", "Talker", "Resumer", "Closures", "Privates", "Caller", "Chaser", "Bookkeeper"} {
		b.Run(script, func(b *testing.B) {
			var contenders []contender
			for _, interpret := range []bool{false, true} {
				world := playWith(scripting.Options{Dir: workProject(b, group{script: script, count: count}), Interpret: interpret})
				contenders = append(contenders, contender{step: world.Step, close: world.Close})
			}
			t := race(300, contenders...)
			closeAll(contenders...)
			row("%s, compiled | %s | %.2f × the speed of the interpreter", script, t[0].each(count), t[1].over(t[0]))
		})
	}
}
