package history_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting"
)

func TestSceneEditsComeBackInAResumeARewindAndAReplay(t *testing.T) {
	const (
		clock = `"scripts": [{ "type": "Clock" }]`
		show  = `Scene.entities.map((e) => e.id + e.getScript(Clock).steps + "@" + e.transform.position.x).join()`
	)
	p := firstSession(t)
	p.write("bell.prefab.json", `{ "entities": [{ "id": "bell", `+clock+` }] }`)
	p.write(scripting.DefaultScene, `{ "entities": [{ "id": "New", "prefab": "bell.prefab.json" }, { "id": "E0", `+clock+` }] }`)
	p.check(p.world.Reload())
	p.advance(10)
	p.write("bell.prefab.json", `{ "entities": [{ "id": "bell", "transform": { "position": [5, 0, 0] }, `+clock+` }] }`)
	p.check(p.world.Reload())
	p.advance(10)
	before := p.eval(show)
	if !strings.HasPrefix(before, "New20@5,E040@") {
		t.Fatalf("the edits gave %s; %v", before, p.problems)
	}

	p = p.next(t, scripting.Options{}).resume(scripting.ResumeOptions{}, scripting.ResumedWhole)
	p.expect(show, before)
	p.rewind(15) // to between the edits, so the second comes in anew
	p.expect(`$("New").steps + "@" + $("New").transform.position.x`, "5@5")

	tape, hash := p.finish()
	replayed := process(t, p.dir, scripting.Options{})
	replayed.replay(tape, scripting.ReplayOptions{KeepCode: true})
	if replayed.world.Hash() != hash || replayed.world.Difference() != nil {
		t.Errorf("the replay differs: %v", replayed.problems)
	}
}

func TestARevivalGoesByWhatTheCallAskedFor(t *testing.T) {
	p := playTaped(t, scripting.Options{}, map[string]string{
		"spawners.ts": `import { Scene, field } from "filbert";
			function spawn(path: string) { try { Scene.instantiate(path); } catch { throw new Error("no reinforcements"); } }
			export class Hook extends Script { @field path = "a.prefab.json"; n = 0; onStart() { spawn(this.path); this.n++; } }
			export class Async extends Script { n = 0; async onStart() { await this.wait(0); spawn("a.prefab.json"); this.n++; } }
			export class Quoter extends Script { n = 0; onUpdate() { this.n++; throw new Error('there is no file "a.prefab.json"'); } }
			export class Later extends Script {
				n = 0;
				onStart() { try { spawn("a.prefab.json"); } catch {} }
				onUpdate() { this.n++; throw new Error("unrelated"); }
			}`,
		scripting.DefaultScene: `{ "entities": [{ "id": "A", "scripts": [{ "type": "Hook" }] },
			{ "id": "B", "scripts": [{ "type": "Hook", "fields": { "path": "b.prefab.json" } }] }, { "id": "C", "scripts": [{ "type": "Async" }] },
			{ "id": "D", "scripts": [{ "type": "Quoter" }] }, { "id": "E", "scripts": [{ "type": "Later" }] }] }`,
	})
	mend := func(prefab, counts, faulty string) {
		t.Helper()
		p.advance(3)
		p.write(prefab, `{ "entities": [{ "id": "thing" }] }`)
		p.world.Rescan(nil)
		p.advance(3)
		p.expect(`[..."ABCDE"].map((key) => $(key).n).join()`, counts)
		var scripts []string
		for _, fault := range p.world.Behaviors().Faults() {
			scripts = append(scripts, fault.Script)
		}
		slices.Sort(scripts)
		if got := strings.Join(scripts, " "); got != faulty {
			t.Errorf("with %s, the faults that stand are those of %s", prefab, got)
		}
	}
	mend("a.prefab.json", "1,0,1,1,1", "Hook Later Quoter")
	mend("b.prefab.json", "1,1,1,1,1", "Later Quoter")
}

func TestAMendedPrefabRevivesTheScriptsThatFailedToSpawnIt(t *testing.T) {
	const show = `[$("A").made, $("B").made, $("C").tries, $("D").made].join()`
	p := playTaped(t, scripting.Options{}, map[string]string{
		"spawners.ts": `import { Scene } from "filbert";
			export class Each extends Script { made = 0; onUpdate() { Scene.instantiate("missing.prefab.json"); this.made++; } }
			export class Once extends Script { made = 0; onStart() { Scene.instantiate("outer.prefab.json"); this.made++; } }
			export class Other extends Script { tries = 0; onUpdate() { this.tries++; throw new Error("unrelated"); } }
			export class Late extends Script { made = 0; onUpdate() { Scene.instantiate("late.prefab.json"); this.made++; } }`,
		scripting.DefaultScene: `{ "entities": [{ "id": "A", "scripts": [{ "type": "Each" }] }, { "id": "B", "scripts": [{ "type": "Once" }] },
			{ "id": "C", "scripts": [{ "type": "Other" }] }, { "id": "D", "scripts": [{ "type": "Late" }] }] }`,
		"outer.prefab.json": `{ "entities": [{ "id": "outer", "prefab": "inner.prefab.json" }] }`,
		"inner.prefab.json": `{ "entities": [{`,
	})
	const sound = `{ "entities": [{ "id": "thing" }] }`
	p.advance(2)
	p.write("missing.prefab.json", sound)
	p.world.Rescan(nil)
	p.advance(2)
	p.expect(show, "2,0,1,0")
	p.write("inner.prefab.json", sound)
	p.world.Rescan(nil)
	p.advance(1)
	p.expect(show, "3,1,1,0")
	p.write("late.prefab.json", sound)
	p.eval(`void Scene.instantiate("late.prefab.json")`) // before the world hears of the save
	p.advance(2)
	p.expect(show, "5,1,1,2")
	if faults := p.world.Behaviors().Faults(); len(faults) != 1 || faults[0].Script != "Other" {
		t.Errorf("the faults that stand are %v", faults)
	}
	p.rewind(1)
	p.expect(show, "4,1,1,1")
}
