package scripting_test

import (
	"fmt"
	"runtime"
	"testing"
	"weak"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
)

const sparkSource = `
export class Forge extends Script {
	@field made = 0;
	onStart() { this.every(0.5, this.strike); }
	strike() { this.made++; Scene.instantiate("spark.prefab.json", { parent: this.entity }); this.emit("clang"); }
}
export class Spark extends Script {
	glow = %d;
	onStart() {
		this.on("clang", this.flare);
		this.after(9999, this.flare);
		setTimeout(() => this.flare(), 9999999);
		this.start(async () => { await this.wait(9999); });
		this.after(1.2, () => (Random.chance(0.5) ? this.destroy() : this.entity.destroyNow()));
	}
	flare() { this.glow++; }
	onTriggerEnter() { this.glow++; }
}`

func reachable[T any](pointers map[weak.Pointer[T]]bool) (count int) {
	runtime.GC()
	for pointer := range pointers {
		if pointer.Value() != nil {
			count++
		}
	}
	return count
}

func TestALongRunFreesWhatItDestroys(t *testing.T) {
	scripttest.SkipIfBrief(t)
	p := playProject(t, scripting.Options{}, map[string]string{
		scripting.DefaultScene: crowd("Forge", 1), "spark.ts": fmt.Sprintf(sparkSource, 0),
		"spark.prefab.json": `{ "entities": [{ "id": "spark", "tags": ["hot"], "scripts": [{ "type": "Spark" }],
			"components": { "collider": { "trigger": true }, "body": { "type": "kinematic" } } }] }`,
	})
	entities, jobs, codes := map[weak.Pointer[engine.Entity]]bool{}, map[weak.Pointer[engine.Job]]bool{}, map[weak.Pointer[engine.Instance]]bool{}
	for step := 1; step <= 100_000; step++ {
		p.world.Step()
		if step%50 == 0 {
			for _, in := range p.world.Behaviors().All(nil) {
				entities[weak.Make(in.Entity())], codes[weak.Make(in)] = true, true
				for _, job := range in.Jobs() {
					jobs[weak.Make(job)] = true
				}
			}
		}
		if step%5000 == 1000 {
			p.write("spark.ts", fmt.Sprintf(sparkSource, step))
			p.check(p.world.Reload())
		} else if step == 20_000 {
			p.check(p.world.ReloadFull())
		}
	}
	p.check(p.problems.Err())
	if len(entities) < 3000 || len(jobs) < 15_000 {
		t.Fatalf("the run made only %d entities and %d jobs", len(entities), len(jobs))
	}
	// A few are alive, and some lists drop their dead only when they next grow.
	if e, c, j := reachable(entities), reachable(codes), reachable(jobs); e > 40 || c > 40 || j > 100 {
		t.Errorf("%d entities, %d instances and %d jobs are still held", e, c, j)
	}
	p.world.Stop()
	if e, c, j := reachable(entities), reachable(codes), reachable(jobs); e+c+j > 0 {
		t.Errorf("after Stop, %d entities, %d instances and %d jobs are still held", e, c, j)
	}
}

func TestClosedWorldsAreFreed(t *testing.T) {
	p := playProject(t, scripting.Options{}, map[string]string{scripting.DefaultScene: crowd("Spark", 3), "spark.ts": fmt.Sprintf(sparkSource, 0)})
	worlds := map[weak.Pointer[engine.World]]bool{}
	for range 10 {
		world := p.scripts.NewWorld(scripting.WorldOptions{})
		p.check(world.Open(scripting.DefaultScene))
		p.check(world.Play())
		world.Step()
		world.Close()
		worlds[weak.Make(world.World)] = true
	}
	if held := reachable(worlds); held > 0 {
		t.Errorf("%d closed worlds are still held", held)
	}
}
