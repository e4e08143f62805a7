package history_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
)

// subject gives a project whose script runs `now` at step 3, which is the fourth step from Play.
func subject(top, members, now string) map[string]string {
	return map[string]string{
		scripting.DefaultScene: `{ "entities": [{ "id": "E0", "components": { "mesh": {} }, "scripts": [{ "type": "S" }] }] }`,
		"s.ts":                 top + "\nexport class S extends Script { " + members + "\nonUpdate() { if (Time.step === 3) { " + now + " } } }",
	}
}

// recordBeforeEdit records some steps with each EDIT in the script as 1, and opens a project where it is 2.
func recordBeforeEdit(t *testing.T, files map[string]string, steps int) (edited *taped, tape []byte) {
	source := files["s.ts"]
	files["s.ts"] = strings.ReplaceAll(source, "EDIT", "1")
	recorded := playTaped(t, scripting.Options{}, files)
	recorded.advance(steps)
	recorded.check(recorded.problems.Err())
	tape, _ = recorded.finish()
	files["s.ts"] = strings.ReplaceAll(source, "EDIT", "2")
	return openTaped(t, scripting.Options{}, files), tape
}

func TestReplayNamesADifferenceThatNoDigestCovers(t *testing.T) {
	for _, test := range []struct{ top, members, now, want string }{
		{"", "private n = 0;", "this.n = EDIT", `on entity "E0", S.n was 1 in the recording and is now 2`},
		{"", "#n = 0;", "this.#n = EDIT", "S.#n was 1"},
		{"", "@field shown = 0; #n = 0;", "this.#n = EDIT", "S.#n was 1"},
		{"class Lock { #pins = [0, 0]; set(n: number) { this.#pins[1] = n; } }", "#lock = new Lock();", "this.#lock.set(EDIT)", "S.#lock.#pins[1] was 1"},
		{"class Bag { size = 1; #n = 0; add(n: number) { this.#n += n; } }", "@field bag = new Bag();", "this.bag.add(EDIT)", "S.bag.#n was 1"},
		{"", "seen: any = {};", `this.seen["k" + EDIT] = true`, "S.seen.k1 was true in the recording and is now absent"},
		{"", "list: number[] = [];", "this.list.length = EDIT", "S.list.length was 1"},
		{"", `m = new Map([["a", { n: 0 }]]);`, `this.m.get("a")!.n = EDIT`, `S.m.get("a").n was 1`},
		{"", "m = new Map();", "this.m.set({}, EDIT + 0n.toString())", `S.m.values()[0] was "10"`},
		{"", "s = new Set();", "this.s.add(BigInt(EDIT))", "S.s.values()[0] was 1n"},
		{"", "v = new Vec3();", "this.v.y = EDIT", "S.v was Vec3 [0 1 0]"},
		{"", "grid = new Float32Array(4);", "this.grid[3] = EDIT", "S.grid was Float32Array of 16 bytes"},
		{"", "when = new Date(0);", "this.when = new Date(EDIT)", "S.when was Date"},
		{"", "who: any;", "this.who = [null, this.entity, this][EDIT]", `S.who was Entity "E0" in the recording and is now S "E0"`},
		{"", "state: any; idle() {} chase() {}", "this.state = [null, this.idle, this.chase][EDIT]", "S.state was function idle"},
		{"class Idle {} class Chase {}", "state: any;", "this.state = new ([Idle, Idle, Chase][EDIT])()", "S.state was an instance of Idle"},
		{"", "chain: any;", "this.chain = { n: EDIT }; for (let i = 0; i < 5000; i++) this.chain = { next: this.chain }", ".next….next"},
		{"", "static made = 0;", "S.made += EDIT", "step 4: s.ts:S.made was 1"},
		{"let score = 0;", "", "score += EDIT", "step 4: s.ts:score was 1"},
		{"let gold = EDIT;", "", "gold += 10", "s.ts:gold was 11"},
		{"const table = [{ hp: 5 }];", "", "table[0].hp -= EDIT", "s.ts:table[0].hp was 4"},
		{"", "", `this.entity.getComponent("mesh")!.emissive = EDIT / 4`, "mesh.emissive was 0.25"},
		{"", "", `if (EDIT > 1) this.entity.addComponent("light")`, "the component light was absent"},
		{"", "", `if (EDIT > 1) this.entity.removeComponent("mesh")`, "the component mesh was present"},
		{"", "", `this.entity.tags.push("t" + EDIT)`, `tags was ["t1"]`},
		{"", "", `if (EDIT > 1) throw new Error("no")`, "the script S was running in the recording and is now paused by a fault"},
	} {
		t.Run(test.want, func(t *testing.T) {
			p, tape := recordBeforeEdit(t, subject(test.top, test.members, test.now), 8)
			p.replay(tape, scripting.ReplayOptions{KeepCode: true})
			if d := p.world.Difference(); d == nil || d.Step != 4 || !strings.Contains(d.Error(), test.want) || strings.Contains(p.problems.Error(), "no difference") {
				t.Error(p.problems)
			}
		})
	}
}

func TestAnEditAloneIsNoDifference(t *testing.T) {
	const trap = `function trap(): any { console.log("it ran"); throw new Error("it ran"); } const UNUSED = EDIT;`
	for name, test := range map[string]struct{ top, members, now string }{
		"constants":         {"const LIMIT = EDIT; let spare = [EDIT]; enum Kind { A = EDIT }", "static MAX = EDIT;", ""},
		"a held table row":  {`const items = { sword: { text: "v" + EDIT, uses: 0, ["k" + EDIT]: 0 } };`, "held: any;", "this.held = items.sword; this.held.uses++"},
		"renamed fields":    {"let vEDIT = 0; class Box { bEDIT = 0; }", "nEDIT = 0; #pEDIT = 0; box = new Box();", "vEDIT++; this.nEDIT++; this.#pEDIT++"},
		"an earlier alias":  {"", "aEDIT = [1]; list = this.aEDIT;", "this.list.push(2)"},
		"a function's body": {"", "act = () => EDIT;", ""},
		"cycles":            {trap, "ring: any = {};", "this.ring.next = { next: this.ring, owner: this }"},
		"getters and traps": {trap, "held: any;", `
			const proxy = new Proxy({}, new Proxy({}, { get: () => trap }));
			this.held = [{ get x() { return trap(); }, toString: trap, valueOf: trap, toJSON: trap }, proxy, Object.create(proxy), Symbol("s"),
				Object.defineProperty([1], 0, { get: trap }), Object.defineProperty(new Error(), "message", { get: trap }),
				Object.assign(new Map(), { forEach: trap }), new (class { static get name() { return trap(); } })(), new WeakMap(), /a/, Promise.resolve()];
			Object.defineProperty(this, "own", { get: trap });`},
	} {
		t.Run(name, func(t *testing.T) {
			p, tape := recordBeforeEdit(t, subject(test.top, test.members, test.now), 8)
			p.replay(tape, scripting.ReplayOptions{KeepCode: true})
			if !strings.Contains(p.problems.Error(), "the edits make no difference") || p.problems.Err() != nil || len(p.logs) > 0 {
				t.Error(p.problems, p.logs)
			}
		})
	}
}

func TestWhatOnRenderStoresIsNoDifference(t *testing.T) {
	p, tape := recordBeforeEdit(t, subject("const UNUSED = EDIT;", `frames = 0; times: number[] = []; eye = new Vec3();
		onRender(dt: number) { this.frames++; this.times.push(dt); this.eye.x += dt; }`, ""), 8)
	recording, err := scripting.ReadRecording("run.jsonl", bytes.NewReader(tape))
	p.check(err)
	p.check(p.world.Replay(recording, scripting.ReplayOptions{}))
	for p.world.Timeline().Replaying {
		p.world.Frame(1.0 / 144)
	}
	if !strings.Contains(p.problems.Error(), "the edits make no difference") {
		t.Error(p.problems)
	}
}

func TestLargeStateIsComparedLessOften(t *testing.T) {
	scripttest.SkipIfShort(t)
	p, tape := recordBeforeEdit(t, subject("", "chain: any; n = 0; onCreate() { for (let i = 0; i < 70_000; i++) this.chain = { next: this.chain }; }", "this.n = EDIT"), 5)
	p.replay(tape, scripting.ReplayOptions{KeepCode: true})
	if d := p.world.Difference(); d == nil || d.Field != "S.n" || d.Step < 4 || !strings.Contains(p.problems.Error(), "some steps late") {
		t.Error(p.problems)
	}
}

func TestStateBeyondTheLimitIsNotCalledTheSame(t *testing.T) {
	p, tape := recordBeforeEdit(t, subject("", "sparse: number[] = [];", "this.sparse[4e9] = EDIT"), 8)
	p.replay(tape, scripting.ReplayOptions{KeepCode: true})
	if told := p.problems.Error(); !strings.Contains(told, "too much to compare") || strings.Contains(told, "make no difference") {
		t.Error(told)
	}
}
