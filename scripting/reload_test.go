package scripting_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
)

func tagged(tag any) string {
	return fmt.Sprintf(`class Tool { tag() { return "%v"; } }
export class Keeper extends Script {
  @field count = 0;
  tool = new Tool();
  list = [%[1]q];
  onHit = () => "%[1]v";
  onStart() { this.every(0.01, this.tick); this.start(this.loop); }
  tick() { this.count++; }
  async loop() { for (;;) await this.wait(%[1]q.length); }
  tag() { return this.tool.tag(); }
  hops() { let n = 0; for (let p = Object.getPrototypeOf(this.tool); !Object.hasOwn(p, "tag"); p = Object.getPrototypeOf(p)) n++; return n; }
}`, fmt.Sprint(tag))
}

func TestHandlesGoStale(t *testing.T) {
	p := playProject(t, scripting.Options{}, map[string]string{
		"keeper.ts": tagged("v1"), "other.ts": "export class Other extends Script { @field n = 4; }",
		"main.scene.json": `{ "entities": [{ "id": "A", "scripts": [{ "type": "Keeper" }, { "type": "Other" }] }] }`,
	})
	entity := p.world.Find("A")
	lookUp := func(name string) scripting.Handle {
		handle, err := p.world.Script(entity.ID(), name)
		p.check(err)
		return handle
	}
	keeper, other := lookUp("Keeper"), lookUp("Other")
	p.check(keeper.SetField("count", 7))

	p.write("keeper.ts", "broken(")
	if p.world.Reload() == nil || keeper.Err() != nil {
		t.Fatalf("a failed reload must leave handles good: %v", keeper.Err())
	}
	p.write("keeper.ts", tagged("v2"))
	p.check(p.world.Reload())
	if _, err := keeper.Call("tag"); !errors.Is(err, scripting.ErrStaleHandle) {
		t.Fatalf("after a reload, got %v", err)
	}
	p.check(other.Err())
	keeper = lookUp("Keeper")
	tag, err := keeper.Call("tag")
	if count, _ := keeper.Field("count"); err != nil || tag != "v2" || count != 7.0 {
		t.Fatalf("looked up again: %v, %v, %v", tag, count, err)
	}

	p.check(p.world.ReloadFull())
	if _, err := other.Field("n"); !errors.Is(err, scripting.ErrStaleHandle) {
		t.Fatalf("after a full reload, got %v", err)
	}
	other = lookUp("Other")
	entity.Destroy()
	if err := other.SetField("n", 1); !errors.Is(err, scripting.ErrStaleHandle) {
		t.Fatalf("after a destroy, got %v", err)
	}
}

func TestTheNewestSaveWins(t *testing.T) {
	p := playProject(t, scripting.Options{Watch: true}, map[string]string{"keeper.ts": tagged(0), "main.scene.json": crowd("Keeper", 1)})
	const saves = 60
	for save := 1; save <= saves; save++ {
		p.write("keeper.ts", tagged(save))
		p.write(fmt.Sprintf("extra/%d.ts", save), "export const n = 1;") // so that builds are under way
		p.world.Step()
	}
	p.syncUntil(func() bool {
		tag, _, err := p.world.Eval(`$("E0").tag()`) // there is no script while a half-written save is the newest build
		return err == nil && tag == fmt.Sprint(saves)
	})
}

func TestTheEnginesOwnWriteIsNotAnEdit(t *testing.T) {
	p := playProject(t, scripting.Options{Watch: true}, map[string]string{"keeper.ts": tagged("v1"), "main.scene.json": crowd("Keeper", 1)})
	p.check(p.world.Apply(tune("E0", "Keeper", "count", 5)))
	p.eval(`$("E0").count = 9`)
	_, err := p.world.Keep()
	p.check(err)
	// Saves arrive in order, so once this one has, the scene's has too.
	p.write("keeper.ts", tagged("v2"))
	p.syncUntil(func() bool { return len(p.reloads) > 0 })
	if count := p.eval(`$("E0").count`); count != "9" || len(p.reloads) != 1 || len(p.problems) > 0 {
		t.Errorf("count %s after %d reloads, with %v", count, len(p.reloads), p.problems)
	}
}

// inotifyWatches counts the process's watches, where the system shows them.
func inotifyWatches() (watches int) {
	files, _ := filepath.Glob("/proc/self/fdinfo/*")
	for _, file := range files {
		info, _ := os.ReadFile(file)
		watches += strings.Count(string(info), "inotify wd:")
	}
	return watches
}

func TestAThousandReloadsLeaveNothingBehind(t *testing.T) {
	scripttest.SkipIfBrief(t)
	p := playProject(t, scripting.Options{Watch: true}, map[string]string{"keeper.ts": tagged(0), "main.scene.json": crowd("Keeper", 3)})
	reload := func(from, to int) (objects uint64, goroutines, watches int) {
		for version := from; version < to; version++ {
			p.write("keeper.ts", tagged(version))
			p.check(p.world.Reload())
			p.world.Step()
		}
		p.reloads = nil
		p.scripts.Rebuild() // waits for a build that the watcher may have begun
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapObjects, runtime.NumGoroutine(), inotifyWatches()
	}
	objects, goroutines, watches := reload(1, 400)
	objectsAfter, goroutinesAfter, watchesAfter := reload(400, 1400)
	// One version of the file is thousands of objects. The slack is for a build in flight.
	if objectsAfter > objects+5000 || goroutinesAfter > goroutines+8 || watchesAfter != watches {
		t.Errorf("objects %d to %d, goroutines %d to %d, watches %d to %d", objects, objectsAfter, goroutines, goroutinesAfter, watches, watchesAfter)
	}
	if got := p.eval(`$("E0").tag() + " " + $("E0").hops()`); got != "1399 0" {
		t.Errorf("the first helper object's method and its distance are %q", got)
	}
}

// The closure, the task and the generator are made once, and each runs in every version.
const handedOverSource = `
function* count() { for (let n = 1; ; n++) yield { n, version: %[1]d }; }
export class Runner extends Script {
  closure: any; task: any; counter: any;
  onCreate() {
    let calls = 0;
    this.closure = () => ({ n: ++calls, version: %[1]d });
    this.counter = count();
    this.start(this.loop);
  }
  async loop() { for (let n = 1; ; n++) { await this.wait(0); this.task = { n, version: %[1]d }; } }
  onUpdate() { this.closure(); this.counter.next(); }
  show() { return [this.closure(), this.counter.next().value, this.task].map((each) => each.version).join(); }
}`

func TestClosuresAndCoroutinesHoldNoMoreAfterManyEdits(t *testing.T) {
	scripttest.SkipIfBrief(t)
	const runners = 20
	p := playProject(t, scripting.Options{}, map[string]string{"runner.ts": fmt.Sprintf(handedOverSource, 0), "main.scene.json": crowd("Runner", runners)})
	version := 0
	objectsAfter := func(edits int) uint64 {
		for version < edits {
			version++
			p.write("runner.ts", fmt.Sprintf(handedOverSource, version))
			p.check(p.world.Reload())
			p.steps(2)
		}
		if got, want := p.eval(`$("E0").show()`), fmt.Sprintf("%d,%[1]d,%[1]d", edits); got != want {
			t.Fatalf("the closure, the generator and the task are in the versions %s, want %s", got, want)
		}
		p.reloads = nil
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapObjects
	}
	// Were each runner to keep one object from each edit, that would be 5,000.
	early, late := objectsAfter(50), objectsAfter(300)
	if late > early+2500 {
		t.Errorf("%d objects are held after 50 edits, and %d after 300", early, late)
	}
	p.check(p.problems.Err())
}

func TestWorldsStepOnSeparateGoroutines(t *testing.T) {
	p := playProject(t, scripting.Options{}, map[string]string{"keeper.ts": tagged("v1"), "main.scene.json": crowd("Keeper", 20)})
	hashes := make([]string, 3)
	var group sync.WaitGroup
	for i := range hashes {
		group.Go(func() {
			world := p.scripts.NewWorld(scripting.WorldOptions{})
			defer world.Close()
			err := errors.Join(world.Open(scripting.DefaultScene), world.Play())
			for range 20 {
				world.Step()
				err = errors.Join(err, world.ReloadAll())
			}
			hashes[i] = world.Hash()
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if hashes[0] != hashes[1] || hashes[1] != hashes[2] || hashes[0] == p.world.Hash() {
		t.Errorf("digests %v, and %s before any step", hashes, p.world.Hash())
	}
}

func TestTheSingleton(t *testing.T) {
	made, err := scripting.Init(scripting.Options{Dir: t.TempDir()})
	if err != nil || scripting.Instance() != made {
		t.Fatalf("Init gave %v, and Instance %v", err, scripting.Instance())
	}
	if _, err := scripting.Init(scripting.Options{Dir: t.TempDir()}); err == nil {
		t.Error("a second Init must fail")
	}
	scripting.Shutdown()
	if scripting.Instance() != nil {
		t.Error("Instance must be nil after Shutdown")
	}
}
