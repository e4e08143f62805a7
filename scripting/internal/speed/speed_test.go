package speed

import (
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/filbert/filbert/scripting"
)

const crowd = 10_000

func moveContenders(tb testing.TB, class string, count int) []contender {
	return []contender{
		filbert(tb, group{script: class, count: count}), bareGoja(class, count, false), bareGoja(class, count, true),
		bareGoja("Reflected", count, false), gopherLua("Translate", count, true),
	}
}

func steerContenders(tb testing.TB, count int) []contender {
	return []contender{filbert(tb, group{script: "Steer", count: count}), gopherLua("Steer", count, false), gopherLua("Steer", count, true)}
}

func TestContendersDoTheSameWork(t *testing.T) {
	for _, contenders := range [][]contender{moveContenders(t, "Translate", 3), moveContenders(t, "Nudge", 3), steerContenders(t, 3)} {
		if contenders[0].step(); contenders[0].result() == 0 {
			t.Fatal("nothing moved")
		}
		for _, other := range contenders[1:] {
			other.step()
		}
		raceAlike(t, 10, contenders...)
	}
}

// The floor is whichever of its two loops is faster.
func floorOf(inGo, inScript timing) timing {
	return slices.MinFunc([]timing{inGo, inScript}, func(a, b timing) int { return int(a.median() - b.median()) })
}

func BenchmarkEmpty(b *testing.B) {
	t := raceAlike(b, 500, filbert(b, group{script: "Empty", count: crowd}), bareGoja("Empty", crowd, false), bareGoja("Empty", crowd, true), gopherLua("Empty", crowd, true))
	floor := floorOf(t[1], t[2])
	row("empty onUpdate | %s | %.2f × the floor; %.2f × gopher-lua | %s", t[0].each(crowd), t[0].over(floor), t[0].over(t[3]), t[0].spread())
}

func BenchmarkMove(b *testing.B) {
	for _, class := range []string{"Translate", "Nudge"} {
		t := raceAlike(b, 200, moveContenders(b, class, crowd)...)
		row("%s | %s | %.2f × the floor; %.1f times faster than reflection; %.2f × gopher-lua | %s",
			class, t[0].each(crowd), t[0].over(floorOf(t[1], t[2])), t[3].over(t[0]), t[0].over(t[4]), t[0].spread())
	}
}

func BenchmarkSteer(b *testing.B) {
	t := raceAlike(b, 100, steerContenders(b, crowd)...)
	row("steering | %s | %.1f times faster than gopher-lua with tables; %.2f × it with userdata | %s", t[0].each(crowd), t[1].over(t[0]), t[0].over(t[2]), t[0].spread())
}

func BenchmarkResting(b *testing.B) {
	active := group{script: "Translate", count: 100}
	t := raceAlike(b, 5000, filbert(b, active), filbert(b, active, group{"Translate", crowd, true}), filbert(b, active, group{script: "Sleeper", count: crowd}))
	row("100 active beside 10,000 disabled; sleeping | %s | %.2f ×; %.2f × the 100 alone | %s", t[1].each(100), t[1].over(t[0]), t[2].over(t[0]), t[1].spread())
}

func BenchmarkScale(b *testing.B) {
	var each, bytes [2]float64
	for i, count := range []int{crowd, 10 * crowd} {
		before := liveHeap()
		c := filbert(b, group{script: "Translate", count: count})
		t := race(100, c)[0]
		each[i], bytes[i] = float64(t.median())/float64(count), (liveHeap()-before)/float64(count)
		c.close()
	}
	row("100,000 instances against 10,000 | %.0f ns | %.2f × the time and %.2f × the memory of each", each[1], each[1]/each[0], bytes[1]/bytes[0])
	before := liveHeap()
	idle := filbert(b, group{script: "Idle", count: crowd})
	idle.step()
	row("memory of an idle scripted entity, its scene entry included | %.0f bytes", (liveHeap()-before)/crowd)
	idle.close()
}

func BenchmarkSpawn(b *testing.B) {
	spawner := group{script: "Spawner", count: 1}
	t := raceAlike(b, 200, filbert(b, spawner), filbert(b, spawner, group{script: "Idle", count: 10 * crowd}))
	row("spawn and destroy 1,000 prefabs a step | %s | %.2f × as much among 100,000 entities | %s", t[0].each(1000), t[1].over(t[0]), t[0].spread())
}

func BenchmarkMessagesAndCoroutines(b *testing.B) {
	contenders := []contender{filbert(b, group{script: "Empty", count: crowd}), filbert(b, group{script: "Talker", count: crowd}), filbert(b, group{script: "Resumer", count: crowd})}
	t := raceAlike(b, 100, contenders...)
	row("an update that sends a message | %s | %.1f × an empty one | %s", t[1].each(crowd), t[1].over(t[0]), t[1].spread())
	row("a coroutine resumed and suspended | %s | %.1f × an empty update | %s", t[2].each(crowd), t[2].over(t[0]), t[2].spread())
}

func medianOf(runs int, do func() time.Duration) time.Duration {
	t := make(timing, runs)
	for i := range t {
		t[i] = do()
	}
	slices.Sort(t)
	return t.median()
}

func BenchmarkLoadAndSave(b *testing.B) {
	small := workProject(b, group{script: "Idle", count: 1})
	row("cold start: build, load and play one entity | %s", millis(medianOf(9, func() time.Duration {
		var world *scripting.World
		defer func() { world.Close() }()
		return timed(func() { world = play(small) })
	})))
	for _, count := range []int{crowd, 10 * crowd} {
		dir := workProject(b, group{script: "Idle", count: count})
		var world *scripting.World
		loading := timed(func() { world = play(dir) })
		saving := timed(func() { check(world.SaveGame(filepath.Join(dir, "saved.json"))) })
		row("open and play; save, %d entities | %s; %s", count, millis(loading), millis(saving))
		world.Close()
	}
}

func BenchmarkTwoWorlds(b *testing.B) {
	first, second := filbert(b, group{script: "Translate", count: crowd}), filbert(b, group{script: "Translate", count: crowd})
	defer closeAll(first, second)
	run := func(c contender) {
		for range 10 {
			c.step()
		}
	}
	t := race(20, contender{step: func() { run(first) }}, contender{step: func() {
		var both sync.WaitGroup
		both.Go(func() { run(first) })
		both.Go(func() { run(second) })
		both.Wait()
	}})
	row("two worlds on two goroutines | | %.2f × the time of one, on %d cores", t[1].over(t[0]), runtime.GOMAXPROCS(0))
}

// A step's own bookkeeping must not allocate, however many scripts it calls.
func TestDispatchDoesNotAllocatePerScript(t *testing.T) {
	var allocations []float64
	for _, groups := range [][]group{{{script: "Idle", count: 200}, {script: "Sleeper", count: 200}}, {{script: "Empty", count: 2}}, {{script: "Empty", count: 200}}} {
		c := filbert(t, groups...)
		c.step()
		allocations = append(allocations, testing.AllocsPerRun(20, c.step))
		c.close()
	}
	if slices.Max(allocations) != 0 {
		t.Errorf("allocations in a step with no hook, 2 and 200 empty ones: %v", allocations)
	}
}

// Most of the allocations are goja's own. Making a wait's promise with NewPromise would double the count.
func TestResumingACoroutineAllocatesLittle(t *testing.T) {
	const count, most = 100, 20
	c := filbert(t, group{script: "Resumer", count: count})
	defer c.close()
	c.step()
	if each := testing.AllocsPerRun(20, c.step) / count; each > most {
		t.Errorf("a resumption makes %.1f allocations, and should make at most %d", each, most)
	}
}
