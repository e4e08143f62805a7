package match_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting/internal/compiler/compilertest"
	"github.com/filbert/filbert/scripting/internal/match"
)

func TestClosures(t *testing.T) {
	checkEdits(t, "class Hero { onStart() {\nBODY\n} }", []edit{
		{
			"an edit",
			`this.every(1, «a»() => { this.hp += 1; });`,
			`this.every(1, «a»() => { this.hp += 2; log("healed"); });`,
		},
		{
			"a whole new body in the same place",
			`this.every(1, «a»() => spawn());`,
			`this.every(1, «a»() => { if (alive) wave.next(3); });`,
		},
		{
			"the delay and the body at once",
			`this.tween(2).then(«a»() => shake(1));`,
			`this.tween(3).then(«a»() => shake(2));`,
		},
		{
			"an arrow becomes a function",
			`list.push(«a»() => shake(1));`,
			`list.push(«a»function () { return shake(1); });`,
		},
		{
			"an insertion between two",
			`this.after(1, «a»() => open()); this.after(2, «b»() => shut());`,
			`this.after(1, «a»() => open()); this.after(2, «c»() => creak()); this.after(2, «b»() => shut());`,
		},
		{
			"an insertion before one that is edited",
			`this.after(1, «a»() => door.open(1));`,
			`this.after(1, «b»() => bell.ring(1)); this.after(1, «a»() => door.open(2));`,
		},
		{
			"a deletion",
			`this.after(1, «a»() => open()); this.after(1, «b»() => shut());`,
			`this.after(1, «b»() => shut());`,
		},
		{
			"a swap",
			`this.after(1, «a»() => open()); this.after(1, «b»() => shut());`,
			`this.after(1, «b»() => shut()); this.after(1, «a»() => open());`,
		},
		{
			"a swap with edits",
			`this.after(1, «a»() => door.open(1)); this.after(2, «b»() => bell.ring(1));`,
			`this.after(2, «b»() => bell.ring(5)); this.after(1, «a»() => door.open(5));`,
		},
		{
			"a plain copy, of which the first is the old one",
			`this.on("hit", «a»() => hp--);`,
			`this.on("hit", «a»() => hp--); this.on("hit", «b»() => hp--);`,
		},
		{
			"equal closures keep their order",
			`list.push(«a»() => n++); list.push(«b»() => n++);`,
			`log(); list.push(«a»() => n++); list.push(«b»() => n++);`,
		},
		{
			"a copy above, edited",
			`this.on("hit", «a»() => { hp -= 1; });`,
			`this.on("hit", «b»() => { hp -= 2; }); this.on("hit", «a»() => { hp -= 1; });`,
		},
		{
			"a copy for another event, and the original edited",
			`this.on("hit", «a»() => { hp -= 1; });`,
			`this.on("burn", «b»() => { hp -= 1; }); this.on("hit", «a»() => { hp -= 2; });`,
		},
		{
			"a copy for another object, and the original edited",
			`door.onUse = «a»() => play(1);`,
			`chest.onUse = «b»() => play(1); door.onUse = «a»() => play(2);`,
		},
		{
			"two listeners swap bodies",
			`this.on("left", «a»() => turn(1)); this.on("right", «b»() => turn(-1));`,
			`this.on("left", «a»() => turn(-1)); this.on("right", «b»() => turn(1));`,
		},
		{
			"the event is renamed",
			`this.on("hit", «a»() => hp--);`,
			`this.on("struck", «a»() => hp--);`,
		},
		{
			"replaced by a listener for another event",
			`this.on("hit", «a»() => hp--);`,
			`this.on("heal", «b»() => hp++);`,
		},
		{
			"replaced by a listener on another object",
			`door.on("use", «a»() => open());`,
			`chest.on("use", «b»() => loot());`,
		},
		{
			"replaced by another kind of timer",
			`this.every(1, «a»() => spawn());`,
			`this.after(1, «b»() => win());`,
		},
		{
			"replaced by another handler",
			`door.onOpen = «a»() => creak();`,
			`door.onShut = «b»() => slam();`,
		},
		{
			"one is deleted, and another added elsewhere",
			`this.after(1, «a»() => open()); first(); second();`,
			`first(); second(); this.after(1, «b»() => explode());`,
		},
		{
			"it could be either of two",
			`this.after(1, «a»() => fire(1));`,
			`this.after(1, «b»() => fire(2)); this.after(1, «c»() => fire(3));`,
		},
		{
			"either of two could be it",
			`this.after(1, «a»() => fire(1)); this.after(1, «b»() => fire(2));`,
			`this.after(1, «c»() => fire(3));`,
		},
		{
			"what it is handed to is renamed",
			`const bus = make(); bus.on("hit", «a»() => bus.send(1));`,
			`const events = make(); events.on("hit", «a»() => events.send(2));`,
		},
		{
			"a branch is added above",
			`if (near) this.after(1, «a»() => bite(1));`,
			`if (far) this.after(1, «b»() => bite(9)); else if (near) this.after(1, «a»() => bite(1));`,
		},
		{
			"the branches are swapped",
			`if (near) { this.after(1, «a»() => bite()); } else { this.after(1, «b»() => spit()); }`,
			`if (!near) { this.after(1, «b»() => spit()); } else { this.after(1, «a»() => bite()); }`,
		},
		{
			"two arguments are swapped",
			`ask(«a»() => accept(), «b»() => refuse());`,
			`ask(«b»() => refuse(), «a»() => accept());`,
		},
		{
			"a link is added to a chain",
			`fade(1).then(«a»() => show());`,
			`fade(1).then(«b»() => load()).then(«a»() => show());`,
		},
		{
			"a link is taken from a chain",
			`fade(1).then(«a»() => load()).then(«b»() => show());`,
			`fade(1).then(«b»() => show());`,
		},
		{
			"put inside a new closure",
			`this.every(1, «a»() => spawn());`,
			`this.after(5, «b»() => { this.every(1, «a»() => spawn()); });`,
		},
		{
			"put inside a new closure of the same kind",
			`this.after(1, «a»() => spawn());`,
			`this.after(1, «b»() => { this.after(1, «a»() => spawn()); });`,
		},
		{
			"put in an if",
			`this.every(1, «a»() => spawn(1));`,
			`if (hard) { this.every(1, «a»() => spawn(2)); }`,
		},
		{
			"put in a loop",
			`this.every(1, «a»() => spawn(1));`,
			`for (const lane of lanes) this.every(1, «a»() => spawn(1));`,
		},
		{
			"taken out of a try",
			`try { this.every(1, «a»() => spawn(1)); } catch {}`,
			`this.every(1, «a»() => spawn(1));`,
		},
		{
			"put in a variable",
			`this.every(1, «a»() => spawn(1));`,
			`const tick = «a»() => spawn(1); this.every(1, tick);`,
		},
		{
			"one inside another",
			`this.on("hit", «a»() => { this.after(1, «b»() => fade(1)); });`,
			`this.on("hit", «a»() => { flash(); this.after(1, «b»() => fade(2)); });`,
		},
	})
}

func TestRowsThatHoldClosures(t *testing.T) {
	checkEdits(t, "BODY", []edit{
		{
			"reordered",
			`const items = [{ id: "sword", use: «a»() => hit(1) }, { id: "potion", use: «b»() => heal(1) }];`,
			`const items = [{ id: "potion", use: «b»() => heal(1) }, { id: "sword", use: «a»() => hit(1) }];`,
		},
		{
			"reordered and tuned",
			`const items = [{ id: "sword", cost: 1, use: «a»() => hit(1) }, { id: "axe", cost: 2, use: «b»() => hit(2) }];`,
			`const items = [{ id: "axe", cost: 1, use: «b»() => hit(1) }, { id: "sword", cost: 2, use: «a»() => hit(2) }];`,
		},
		{
			"copied, and the original tuned",
			`const items = [{ kind: "blade", name: "sword", cost: 1, use: «a»() => hit(1) }];`,
			`const items = [{ kind: "blade", name: "knife", cost: 1, use: «b»() => hit(1) }, { kind: "blade", name: "sword", cost: 5, use: «a»() => hit(5) }];`,
		},
		{
			"replaced",
			`const items = [{ id: "sword", use: «a»() => hit(1) }];`,
			`const items = [{ id: "potion", use: «b»() => heal(1) }];`,
		},
		{
			"given another name",
			`const items = [{ name: "sword", use: «a»() => hit(1) }];`,
			`const items = [{ name: "Long sword", use: «a»() => hit(1) }];`,
		},
		{
			"replaced in a call",
			`register({ id: "sword", use: «a»() => hit(1) });`,
			`register({ id: "potion", use: «b»() => heal(1) });`,
		},
		{
			"replaced in a Map",
			`const items = new Map([["sword", «a»() => hit(1)]]);`,
			`const items = new Map([["potion", «b»() => heal(1)]]);`,
		},
		{
			"replaced under a key",
			`const items = { sword: { use: «a»() => hit(1) } };`,
			`const items = { potion: { use: «b»() => heal(1) } };`,
		},
		{
			"keys reordered and edited",
			`const states = { idle: «a»() => go(1), run: «b»() => go(2) };`,
			`const states = { run: «b»() => go(1), idle: «a»() => go(2) };`,
		},
		{
			"an object that is no row",
			`const boss = { name: "Bob", act: «a»() => hit(1) };`,
			`const boss = { name: "Rob", act: «a»() => hit(2) };`,
		},
		{
			"bare closures, with an insertion",
			`const steps = [«a»() => open(), «b»() => shut()];`,
			`const steps = [«c»() => knock(), «a»() => open(), «b»() => shut()];`,
		},
	})
}

func TestWaits(t *testing.T) {
	checkEdits(t, "class Hero { async run() {\nBODY\n} }", []edit{
		{
			"lines round it are edited",
			`say(1); «a»await this.wait(1); say(2);`,
			`say(3); bow(); «a»await this.wait(1); say(4);`,
		},
		{
			"a delay becomes what the next one was",
			`«a»await this.wait(1); «b»await this.wait(2);`,
			`«a»await this.wait(2); «b»await this.wait(3);`,
		},
		{
			"two delays are swapped",
			`«a»await this.wait(1); say(); «b»await this.wait(2);`,
			`«a»await this.wait(2); say(); «b»await this.wait(1);`,
		},
		{
			"two different waits are swapped",
			`«a»await this.walk(); «b»await this.talk(); «c»await this.rest();`,
			`«d»await this.talk(); «e»await this.walk(); «c»await this.rest();`,
		},
		{
			"two waits of different shapes are swapped",
			`«a»await this.walk(door, 2); «b»await talk();`,
			`«c»await talk(); «d»await this.walk(door, 2);`,
		},
		{
			"one is moved past the others",
			`«a»await this.bow(); «b»await this.walk(); «c»await this.talk();`,
			`«b»await this.walk(); «c»await this.talk(); «d»await this.bow();`,
		},
		{
			"two lines of speech are swapped",
			`«a»await say("hello"); «b»await say("goodbye");`,
			`«c»await say("goodbye"); «d»await say("hello");`,
		},
		{
			"an insertion before",
			`«a»await this.walk(1);`,
			`«b»await this.bow(1); «a»await this.walk(1);`,
		},
		{
			"an insertion before one that is edited",
			`«a»await this.walk(1);`,
			`«b»await this.bow(1); «a»await this.walk(2);`,
		},
		{
			"a deletion before one that is edited",
			`«a»await this.bow(1); «b»await this.walk(2);`,
			`«b»await this.walk(1);`,
		},
		{
			"equal waits are told apart by their neighbours",
			`one(); «a»await this.wait(1); two(); «b»await this.wait(1); three();`,
			`zero(); «c»await this.wait(1); one(); «a»await this.wait(1); two(); «b»await this.wait(1); three();`,
		},
		{
			"the first of two equal waits is deleted",
			`one(); «a»await this.wait(1); two(); «b»await this.wait(1); three();`,
			`two(); «b»await this.wait(1); three();`,
		},
		{
			"a copy",
			`«a»await this.wait(1);`,
			`«a»await this.wait(1); «b»await this.wait(1);`,
		},
		{
			"another kind of wait in its place",
			`one(); «a»await this.wait(1); two();`,
			`one(); «a»await this.nextStep(); two();`,
		},
		{
			"its result is kept",
			`«a»await ask("name");`,
			`«a»const answer = await ask("name");`,
		},
		{
			"the branches are swapped",
			`if (near) { bite(); «a»await this.wait(1); } else { spit(); «b»await this.wait(2); }`,
			`if (!near) { spit(); «b»await this.wait(2); } else { bite(); «a»await this.wait(1); }`,
		},
		{
			"a branch is added above",
			`if (near) { bite(); «a»await this.wait(1); }`,
			`if (far) { spit(); «b»await this.wait(1); } else if (near) { bite(); «a»await this.wait(1); }`,
		},
		{
			"a case is added above",
			`switch (mood) { case 1: bite(); «a»await this.wait(1); break; }`,
			`switch (mood) { case 0: spit(); «b»await this.wait(1); break; case 1: bite(); «a»await this.wait(1); break; }`,
		},
		{
			"its loop is edited as it is taken out of another",
			`for (let «w»wave = 0; wave < 3; wave++) { for (let «i»i = 0; i < 3 + wave; i++) { spawn(i); «a»await this.wait(1); } «b»await this.wait(5); }`,
			`for (let «i»i = 0; i < 3; i++) { spawn(i); «a»await this.wait(1); }`,
		},
		{
			"its loop gains one like it",
			`for (let «i»i = 0; i < 3; i++) { spawn(i); «a»await this.wait(1); }`,
			`for (let «i»i = 0; i < 3; i++) { spawn(i); «a»await this.wait(1); for (let «j»j = 0; j < 3; j++) { spawn(j); «b»await this.wait(1); } }`,
		},
		{
			"its loop is put in another",
			`for (let «i»i = 0; i < 3; i++) { spawn(i); «a»await this.wait(1); }`,
			`for (let «w»wave = 0; wave < 3; wave++) { for (let «i»i = 0; i < 3; i++) { spawn(i); «a»await this.wait(1); } «b»await this.wait(5); }`,
		},
		{
			"put in an if",
			`one(); «a»await this.wait(1); two();`,
			`one(); if (slow) { «a»await this.wait(1); } two();`,
		},
		{
			"put in a try",
			`«a»await this.walk(); «b»await this.talk();`,
			`try { «a»await this.walk(); «b»await this.talk(); } finally { rest(); }`,
		},
		{
			"put in a loop",
			`let «n»n = 0; «a»await this.wait(1); n++;`,
			`while (true) { let «n»n = 0; «a»await this.wait(1); n++; }`,
		},
		{
			"its loop's limit is edited",
			`for (let «i»i = 0; i < 3; i++) { spawn(i); «a»await this.wait(1); }`,
			`for (let «i»i = 0; i < 9; i++) { spawn(i, 2); «a»await this.wait(2); }`,
		},
		{
			"a loop is copied above, and edited",
			`for (let i = 0; i < 3; i++) { spawn("rat"); «a»await this.wait(1); }`,
			`for (let i = 0; i < 3; i++) { spawn("bat"); «b»await this.wait(1); } for (let i = 0; i < 3; i++) { spawn("rat"); «a»await this.wait(1); }`,
		},
		{
			"two loops are swapped",
			`while (near()) { «a»await this.flee(); } while (far()) { «b»await this.chase(); }`,
			`while (far()) { «c»await this.chase(); } while (near()) { «d»await this.flee(); }`,
		},
		{
			"moved into another function",
			`«a»await this.wait(1);`,
			`this.start(async () => { «b»await this.wait(1); });`,
		},
	})
}

func TestVariables(t *testing.T) {
	checkEdits(t, "BODY", []edit{
		{
			"renamed with its uses",
			`let «a»kills = 0; function score() { return kills++; }`,
			`let «a»frags = 0; function score() { return frags++; }`,
		},
		{
			"two renamed at once, and reordered",
			`let «a»x = 0; let «b»y = 0; function move() { x += x + 1; y -= y * 2; }`,
			`let «b»top = 0; let «a»left = 0; function move() { left += left + 1; top -= top * 2; }`,
		},
		{
			"a local and a parameter",
			`function f(«a»n) { let «b»sum = 0; return () => sum += n; }`,
			`function f(«a»step) { let «b»total = 0; return () => total += step; }`,
		},
		{
			"parameters are swapped",
			`function f(«a»x, «b»y) { return () => x - y; }`,
			`function f(«b»y, «a»x) { return () => x - y; }`,
		},
		{
			"a function",
			`«f»function «a»fire() { shots++; } fire();`,
			`«f»function «a»shoot() { shots++; } shoot();`,
		},
		{
			"a class",
			`«c»class Gun { ammo = 6; fire() { this.ammo--; } } new Gun();`,
			`«c»class Pistol { ammo = 6; fire() { this.ammo--; } } new Pistol();`,
		},
		{
			"a class that says what it was",
			`«c»class Gun { ammo = 6; }`,
			`«c»class Bow { static formerly = ["Gun"]; draw() { return pull(3); } }`,
		},
		{
			"a class in the place of another",
			`«c»class Gun { ammo = 6; fire() { this.ammo--; } }`,
			`«d»class Door { open = false; use(key) { this.open = key.fits; } }`,
		},
		{
			"a new local shadows it",
			`let «a»x = 1; function f() { return x; }`,
			`let «a»x = 1; function f() { let «b»x = 1; return x; }`,
		},
		{
			"not renamed, as its uses went with it",
			`let «a»kills = 0; function f() { kills++; }`,
			`let «b»deaths = 0; function f() {} function g() { return show(deaths, 2); }`,
		},
		{
			"not renamed, as it starts otherwise",
			`let «a»lives = 3; function f() { return lives; }`,
			`let «b»seen = new Set(); function f() { return seen; }`,
		},
		{
			"not renamed, as the old name stays",
			`let «a»hp = 0; function f() { hp++; }`,
			`let «a»hp = 0; let «b»mana = 0; function f() { mana++; }`,
		},
		{
			"not renamed, as it is another function's",
			`function f() { let «a»n = 0; return n; } function g() {}`,
			`function f() {} function g() { let «b»n = 0; return n; }`,
		},
		{
			"an export is renamed with its uses elsewhere",
			`export const «a»foes = [];
---
import { foes } from "./a"; export function add(x) { foes.push(x); }`,
			`export const «a»enemies = [];
---
import { enemies } from "./a"; export function add(x) { enemies.push(x); }`,
		},
		{
			"an export is not renamed, as its uses elsewhere went with it",
			`export const «a»foes = [];
---
import { foes } from "./a"; export function add(x) { foes.push(x); }`,
			`export const «b»shots = [];
---
import { shots } from "./a"; export function add(x) {} export const count = () => shots.length;`,
		},
		{
			"moved to another file",
			`export let «a»gold = 0; export «f»function earn() { gold++; } log();
---
log(2);`,
			`log();
---
export let «a»gold = 0; export «f»function earn() { gold += 2; } log(2);`,
		},
		{
			"a class is moved to a new file",
			`export «c»class Gun { «m»fire() {} } log();
---
`,
			`log();
---
export «c»class Gun { «m»fire() { bang(); } }`,
		},
		{
			"moved to either of two files",
			`let «a»gold = 0; log();
---

---
`,
			`log();
---
let «b»gold = 0;
---
let «c»gold = 0;`,
		},
	})
}

func TestMembers(t *testing.T) {
	for _, test := range []struct{ name, before, after, renames string }{
		{
			"a field",
			`class A { hp = 3; hit() { this.hp--; } }`,
			`class A { life = 3; hit() { this.life--; } }`,
			`hp to life`,
		},
		{
			"a private field",
			`class A { #hp = 3; hit() { this.#hp--; } }`,
			`class A { #life = 3; hit() { this.#life--; } }`,
			`#hp to #life`,
		},
		{
			"a static",
			`class A { static n = 0; hit() { A.n++; } }`,
			`class A { static count = 0; hit() { A.count++; } }`,
			`n to count`,
		},
		{
			"a method",
			`class A { «m»hit() { shake(2); } run() { this.hit(); } }`,
			`class A { «m»hurt() { shake(2); } run() { this.hurt(); } }`,
			`hit to hurt`,
		},
		{
			"a field that another file uses",
			`export class A { hp = 3; }
---
export function hit(a) { a.hp--; }`,
			`export class A { life = 3; }
---
export function hit(a) { a.life--; }`,
			`hp to life`,
		},
		{
			"a key",
			`const hero = { hp: 3 }; function hit() { const { hp: left } = hero; return left; }`,
			`const hero = { life: 3 }; function hit() { const { life: left } = hero; return left; }`,
			`hp to life`,
		},
		{
			"no uses follow the field",
			`class A { kills = 0; }`,
			`class A { deaths = 0; }`,
			``,
		},
		{
			"the field starts otherwise",
			`class A { hp = 3; show() { return this.hp; } }`,
			`class A { title = "Sir"; show() { return this.title; } }`,
			``,
		},
		{
			"the old field stays",
			`class A { hp = 3; hit() { this.hp--; } }`,
			`class A { hp = 3; mana = 3; hit() { this.mana--; } }`,
			``,
		},
		{
			"the uses go two ways",
			`class A { hp = 3; a() { this.hp--; } b() { this.hp++; } }`,
			`class A { life = 3; mana = 3; a() { this.life--; } b() { this.mana++; } }`,
			``,
		},
		{
			"one hook gives way to another",
			`class A { «a»onEnable() { shake(2); } }`,
			`class A { «b»onDisable() { shake(2); } }`,
			``,
		},
		{
			"methods swap bodies",
			`class A { «a»left() { turn(1); } «b»right() { turn(2); } }`,
			`class A { «a»left() { turn(2); } «b»right() { turn(1); } }`,
			``,
		},
		{
			"accessors are reordered",
			`class A { «a»get hp() { return 1; } «b»set hp(v) {} }`,
			`class A { «b»set hp(v) {} «a»get hp() { return 2; } }`,
			``,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			pairs := matchMarked(t, test.before, test.after)
			renames := pairs.Renames
			for _, record := range pairs.Records {
				renames = append(renames, record.Renames...)
			}
			var got []string
			for _, rename := range renames {
				got = append(got, rename.From+" to "+rename.To)
			}
			if strings.Join(got, ", ") != test.renames {
				t.Errorf("the renames are %q, want %q", got, test.renames)
			}
		})
	}
}

func TestARecordGainsAKey(t *testing.T) {
	records := matchMarked(t, `function make() { return { hp: 3 }; }`, `function make() { return { hp: 3, mana: 1 }; }`).Records
	if len(records) != 1 || !slices.Equal(records[0].OldKeys, []string{"hp"}) || len(records[0].Added) != 1 || records[0].Function.Name != "make" {
		t.Errorf("the records are %+v", records)
	}
}

func TestEdited(t *testing.T) {
	const before = `let n = 0; function f() { if (ready) n += 1; return () => show(2); }`
	for after, want := range map[string]bool{
		`let n = 0; function f() { /* why */ if (ready) { n += 1; } return () => { return show(2); }; }`: false,
		`let m = 0; function f() { if (ready) m += 1; return () => show(2); }`:                           false,
		`let n = 0; function f() { if (ready) n += 1; return () => show(3); }`:                           false,
		`let n = 0; function f() { if (ready) n -= 1; return () => show(2); }`:                           true,
		`let n = 0; function f() { if (armed) n += 1; return () => show(2); }`:                           true,
		`let n = 0; async function f() { if (ready) n += 1; return () => show(2); }`:                     true,
	} {
		old, next := marked{}.read(t, before), marked{}.read(t, after)
		if got := match.Match(match.Edit{Old: old, New: next}).Edited(next.File.Functions[0].Node); got != want {
			t.Errorf("Edited is %t for %s", got, after)
		}
	}
}

func TestFiles(t *testing.T) {
	const (
		gun   = `export class Gun { ammo = 6; fire() { this.ammo--; bang("gun"); } }`
		rifle = `export class Rifle { ammo = 30; fire() { this.ammo--; bang("rifle"); } }`
		door  = `export function open(key) { return key.fits && creak(); }`
	)
	type files = [][2]string // the path and the source of each
	trees := func(list files) (named []match.NamedTree) {
		for _, file := range list {
			named = append(named, match.NamedTree{Path: file[0], Tree: marked{}.read(t, file[1])})
		}
		return named
	}
	for _, test := range []struct {
		name       string
		gone, come files
		want       []int
	}{
		{"renamed", files{{"a.ts", gun}}, files{{"b.ts", gun}}, []int{0}},
		{"moved and edited", files{{"a.ts", gun}}, files{{"lib/a.ts", gun + door}}, []int{0}},
		{"two alike are not crossed", files{{"a.ts", gun}, {"b.ts", rifle}}, files{{"c.ts", rifle}, {"d.ts", gun}}, []int{1, 0}},
		{"equal files go by path", files{{"x/a/i.ts", gun}, {"x/b/i.ts", gun}}, files{{"y/b/i.ts", gun}, {"y/a/i.ts", gun}}, []int{1, 0}},
		{"unrelated, with one name", files{{"a/i.ts", gun}}, files{{"b/i.ts", door}}, []int{-1}},
		{"either of two copies", files{{"a.ts", gun}}, files{{"b.ts", gun}, {"c.ts", gun}}, []int{-1, -1}},
		{"from either of two copies", files{{"a.ts", gun}, {"b.ts", gun}}, files{{"c.ts", gun}}, []int{-1}},
	} {
		if got := match.Files(trees(test.gone), trees(test.come)); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

// The time for each statement should be much the same at every size.
func BenchmarkMatch(b *testing.B) {
	for _, edit := range []edit{
		{"unedited", `on("e#", () => f(#));`, `on("e#", () => f(#));`},
		{"closures edited", `after(#, () => f(#));`, `after(#, () => f(#, 1));`},
		{"variables renamed", `let a# = #; f(a#);`, `let b# = #; f(b#);`},
	} {
		for _, lines := range []int{500, 5000} {
			b.Run(fmt.Sprint(edit.name, "/", lines), func(b *testing.B) {
				repeat := func(line string) string {
					var text strings.Builder
					for i := range lines {
						text.WriteString(strings.ReplaceAll(line, "#", fmt.Sprint(i)) + "\n")
					}
					return text.String()
				}
				old, next := compilertest.Resolve(b, repeat(edit.before)), compilertest.Resolve(b, repeat(edit.after)+"added();")
				for b.Loop() {
					match.Match(match.Edit{Old: match.NewTree(old), New: match.NewTree(next)})
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*lines), "ns/line")
			})
		}
	}
}
