package speed

import (
	"fmt"
	"math"
	"strconv"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/filbert/filbert/scripting"
)

// work is a class that is written twice, in testdata/FILE.ts and testdata/FILE.lua.
type work struct {
	name, file, class string
	count             int
	// outcome is an expression that sums up the state of the script s.
	outcome string
	inMean  bool
}

var works = []work{
	{"move", "against", "Move", crowd, "s.outcome()", true},
	{"steering", "work", "Steer", crowd, "s.at.x", true},
	{"states", "against", "Guard", 2000, "s.outcome()", true},
	{"nearest", "against", "Nearest", 200, "s.outcome()", true},
	{"loop", "against", "Loop", 200, "s.outcome()", true},
	{"astar", "against", "Pathfinder", 2, "s.outcome()", false},
	{"coroutine", "against", "Waiter", crowd, "s.outcome()", false},
}

// filberts are the ways of running Filbert that are set against gopher-lua.
var filberts = []struct {
	name    string
	options scripting.Options
}{
	{"Filbert", scripting.Options{}},
	{"interpreted", scripting.Options{Interpret: true}},
}

// contenders gives gopher-lua, and then each of filberts.
func (w work) contenders(tb testing.TB, count int) []contender {
	all := []contender{luaFrom(w.file+".lua", w.class, count, true)}
	for _, f := range filberts {
		f.options.Dir = projectOf(tb, []string{w.file + ".ts"}, group{script: w.class, count: count})
		world := playWith(f.options)
		all = append(all, contender{world.Step, func() float64 {
			text, _, err := world.Eval(fmt.Sprintf("Scene.scripts(%s).reduce((sum, s) => sum + %s, 0)", w.class, w.outcome))
			check(err)
			return must(strconv.ParseFloat(text, 64))
		}, world.Close})
	}
	return all
}

// resumeAll gives each instance a coroutine, and gives a step that resumes them all.
func resumeAll(state *lua.LState, run *lua.LFunction, instances []lua.LValue) func() {
	// A thread takes its sizes from here, and would have 100 KB of stack.
	state.Options.RegistrySize, state.Options.CallStackSize = 32, 4
	threads := make([]*lua.LState, len(instances))
	for i := range threads {
		threads[i], _ = state.NewThread()
	}
	arguments := 1 // only the first resume passes the instance
	return func() {
		for i, thread := range threads {
			_, err, _ := state.Resume(thread, run, instances[i:i+arguments]...)
			check(err)
		}
		arguments = 0
	}
}

func TestLuaDoesTheSameWork(t *testing.T) {
	for _, w := range works {
		t.Run(w.name, func(t *testing.T) {
			steps := 200 // enough for a guard to pass through all its states
			if w.class == "Pathfinder" {
				steps = 10
			}
			contenders := w.contenders(t, 2)
			race(10, contenders...)
			if contenders[0].result() == 0 {
				t.Fatal("nothing was done")
			}
			raceAlike(t, steps, contenders...)
		})
	}
}

// stepsIn gives how many steps of each contender fit in a time. It stops short of
// where steering arrives, after which the last bit of a rounding decides the path.
func stepsIn(limit time.Duration, contenders []contender) int {
	var round time.Duration
	for _, t := range race(10, contenders...) {
		round += t.median()
	}
	return min(int(limit/round)+1, 1200)
}

func BenchmarkAgainstLua(b *testing.B) {
	speeds := make([][]float64, len(filberts))
	for _, w := range works {
		b.Run(w.name, func(b *testing.B) {
			contenders := w.contenders(b, w.count)
			t := raceAlike(b, stepsIn(4*time.Second, contenders), contenders...)
			for i, f := range filberts {
				speed := t[0].over(t[i+1])
				row("%s, %s | %s | %.2f × the speed of gopher-lua (%s) | %s", w.name, f.name, t[i+1].each(w.count), speed, t[0].each(w.count), t[i+1].spread())
				if w.inMean {
					speeds[i] = append(speeds[i], speed)
				}
			}
		})
	}
	for i, f := range filberts {
		if len(speeds[i]) > 1 {
			row("geometric mean of %d kinds of update, %s | | %.2f × the speed of gopher-lua", len(speeds[i]), f.name, geometricMean(speeds[i]))
		}
	}
}

func geometricMean(values []float64) float64 {
	product := 1.0
	for _, value := range values {
		product *= value
	}
	return math.Pow(product, 1/float64(len(values)))
}
