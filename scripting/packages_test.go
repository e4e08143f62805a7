package scripting_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
)

func TestRealPackagesAcrossAReload(t *testing.T) {
	modules := scripttest.Tool(t, "FILBERT_NODE_MODULES", "the node_modules that `npm ci` makes in .ci")
	for name, c := range map[string]struct{ source, old, edited, before, after string }{
		"xstate": {`import { createActor, createMachine } from "xstate";
			const light = createMachine({ initial: "red", states: { red: { after: { 250: "green" } }, green: { after: { 500: "amber" } }, amber: {} } });
			export class User extends Script {
				actor = createActor(light);
				seen: string[] = [];
				onStart() { this.actor.subscribe((state) => this.note(state.value)); this.actor.start(); }
				note(state: string) { this.seen.push("old " + state); }
				show() { return this.seen.join(); }
			}`, "old ", "new ", "old red,old green", "old red,old green,new amber"},
		"tween.js": {`import { Group, Tween } from "@tweenjs/tween.js";
			export class User extends Script {
				group = new Group();
				onStart() { this.group.add(new Tween({ x: 0 }).to({ x: 6 }, 1000).onUpdate((at) => this.place(at.x)).start()); }
				onUpdate() { this.group.update(); }
				place(x: number) { this.transform.position.x = x * 1; }
				show() { return this.transform.position.x.toFixed(2); }
			}`, "x * 1", "x * 2", "3.00", "12.00"},
		"simplex-noise": {`import { createNoise2D } from "simplex-noise";
			const noise = createNoise2D();
			export class User extends Script {
				first = 0;
				onStart() { this.first = noise(0.3, 0.7); }
				show() { return "old " + (this.first !== 0 && noise(0.3, 0.7) === this.first); }
			}`, "old ", "new ", "old true", "new true"},
		"pathfinding": {`import PF from "pathfinding";
			const grid = new PF.Grid(5, 5);
			export class User extends Script {
				finder = new PF.AStarFinder();
				onStart() { for (let y = 0; y < 4; y++) grid.setWalkableAt(2, y, false); }
				show() { return this.finder.findPath(0, 0, 4, 0, grid.clone()).length; }
			}`, "4, 0, grid", "3, 0, grid", "13", "12"},
	} {
		t.Run(name, func(t *testing.T) {
			p := playProject(t, scripting.Options{}, map[string]string{"main.scene.json": noEntities})
			p.check(os.Symlink(modules, filepath.Join(p.dir, "node_modules")))
			p.write("user.ts", c.source)
			p.write("main.scene.json", crowd("User", 1))
			p.check(p.world.Reload())
			p.check(p.world.Play())
			p.steps(30)
			p.want(`$("E0").show()`, c.before)
			p.write("user.ts", strings.Replace(c.source, c.old, c.edited, 1))
			p.check(p.world.Reload())
			p.steps(30)
			p.want(`$("E0").show()`, c.after)
			p.check(p.problems.Err())
		})
	}
}

func TestGlobalsThatPackagesExpect(t *testing.T) {
	wantTrue(t,
		`new TextEncoder().encode("aé€😀\ud800").join() === "97,195,169,226,130,172,240,159,152,128,239,191,189"`,
		`new TextDecoder().decode(new TextEncoder().encode("\ufeffaé€😀")) === "aé€😀"`,
		`new TextDecoder().decode(new Uint8Array([0xe2, 0x41, 0xc0, 0xed, 0xa0, 0xf0])) === "\ufffdA\ufffd\ufffd\ufffd\ufffd"`,
		`((d) => d.decode(new Uint8Array([0xc3]), { stream: true }) + d.decode(new Uint8Array([0xa9])))(new TextDecoder()) === "é"`,
		`["", "f", "fo", "foo", "fo\xff\0"].map(btoa).join() === ",Zg==,Zm8=,Zm9v,Zm//AA==" && atob("Zm//\nAA==") + atob("Zm8") === "fo\xff\0fo"`,
		`global === globalThis && self === globalThis && process.env.PATH === undefined && new WeakRef(Math).deref() === Math`,
		`((c, n) => (c.signal.addEventListener("abort", () => n++), c.abort(), c.abort(), n === 1 && c.signal.reason.name === "AbortError"))(new AbortController(), 0)`,
	)
	p := playProject(t, scripting.Options{}, map[string]string{"main.scene.json": noEntities})
	p.wantThrow(`atob("a")`, "not base64")
	p.wantThrow(`btoa("€")`, "Latin-1")
	p.wantThrow(`new TextDecoder("utf-8", { fatal: true }).decode(new Uint8Array([255]))`, "not valid")
	p.eval(`console.count(); console.count(); console.countReset(); console.count(); console.time("t"); console.timeEnd("t")`)
	if got := strings.Join(p.logs, ";"); !strings.HasPrefix(got, "default: 1;default: 2;default: 1;t: ") || !strings.HasSuffix(got, "ms") {
		t.Errorf("got %s", got)
	}
}
