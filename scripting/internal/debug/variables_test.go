package debug_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting/internal/debug"
)

const nested = `
import { rate as speed } from "./rules";
let total = 0;
const LIMIT = 3;
function hurt(amount: number, { scale } = { scale: 2 }) {
  const x = amount * scale;
  {
    let x = 100;
    x += speed;
    total += x; // inner
    let later = 1;
    total += later;
  }
  return x;
}
export class Hero extends Script {
  #secret = 7;
  @field hp = 10;
  #twice(n: number) { return 2 * n; }
  get #half() { return this.#secret / 2; }
  onUpdate() {
    let bonus = 1;
    var sum = 0;
    for (const n of [4]) {
      [n].forEach((item) => {
        sum += hurt(item + bonus); // call
      }); 
    }
    console.log(sum, bonus, total, this.#secret);
  }
}
`

var rules = setup{others: map[string]string{"rules.ts": "export const rate = 5;"}}

// bothWays runs a test with a debugger from the start, and with one that attaches to a running game.
func bothWays(t *testing.T, source string, with setup, test func(*testing.T, *session)) {
	t.Run("launched", func(t *testing.T) { test(t, launch(t, source, with)) })
	t.Run("attached", func(t *testing.T) {
		s := open(t, source, with)
		s.check(s.world.Play())
		s.attach()
		test(t, s)
	})
}

func TestEveryFrameHasItsVariablesUnderTheAuthorsNames(t *testing.T) {
	bothWays(t, nested, rules, func(t *testing.T, s *session) {
		s.at("inner", func(stop *debug.Stop) {
			sameWords(t, s.stack(stop), "hurt@inner a closure in Hero.onUpdate@call Hero.onUpdate@[n].forEach((item) => {")
			same(t, s.list(stop, 0, "Local"), "x=105; later=(not declared yet); x (outer)=10; amount=5; scale=2")
			same(t, s.list(stop, 0, "Module"), "total=0; LIMIT=3; hurt=[Function: hurt]; Hero=[class Hero extends Script]")
			same(t, s.list(stop, 1, "Closure"), "n=4; bonus=1; sum=0")
			has(t, s.list(stop, 1, "Local"), "this=Hero {", "item=4")
			has(t, s.list(stop, 2, "Local", "this"), "#secret=7", "hp=10", "entity=Entity(E0)")
		})
	})
}

func TestEvaluatingAndSettingInAnyFrame(t *testing.T) {
	bothWays(t, nested, rules, func(t *testing.T, s *session) {
		s.at("inner", func(stop *debug.Stop) {
			for _, each := range []struct {
				frame      int
				code, want string
			}{
				{0, "(x as number) + amount + LIMIT + speed", "118"},
				{0, "later", "error: ReferenceError: later is used before its declaration has run"},
				{0, "bonus", "error: ReferenceError: bonus is not defined"},
				{0, "LIMIT = 4", "error: TypeError: LIMIT is a constant, and cannot be assigned to"},
				{0, "x +", "error: it ends too soon"},
				{0, "{ x }", "{ x: 105 }"},
				{0, "const y = x; y * 2", "210"},
				{0, "throw new Error('no')", "error: no"},
				{0, "x = 1000", "1000"},
				{1, "this.#twice(this.#secret) + this?.#half + item", "21.5"},
				{2, "this.#secret++", "7"},
				{2, "this.#missing", "error: TypeError: the object has no private member #missing"},
				{-1, "$('E0').hp + new Vec3(1, 2, 3).y", "12"},
				{9, "1", "error: there is no frame 9"},
			} {
				same(t, outcome(stop.Evaluate(each.frame, each.code)), each.want)
			}
			same(t, outcome(stop.Set(s.ref(stop, 2, "Local"), "bonus", "bonus + 41")), "42")
			same(t, outcome(stop.Set(s.ref(stop, 0, "Module"), "total", "0.5")), "0.5")
			same(t, outcome(stop.Set(s.ref(stop, 2, "Local", "this"), "#secret", "this.#secret * 10")), "80")
			has(t, outcome(stop.Set(s.ref(stop, 0, "Local"), "later", "1")), "before its declaration")
		})
		sameWords(t, s.log, "10 42 1001.5 80")
		same(t, s.reports, nil)
	})
}

const collections = `
class Bag { items = [1]; get heavy() { touched++; return true; } get size() { return this.items.length; } toString() { touched++; return "bag"; } }
let touched = 0;
function* count() { for (let i = 0; ; i++) yield i; }
function counter() { let n = 0; return () => ++n; }
const next = counter();
export class Hero extends Script {
  bag = new Bag();
  ticks = count();
  born = new Date(5);
  async nap() { await this.wait(0.01); this.bag.items.push(0); }
  onUpdate() {
    const key = { id: 1 };
    const map = new Map<unknown, number>([["a", 1], [key, 2]]);
    const set = new Set(["x"]);
    const big = Array.from(Array(5000).keys());
    const bytes = new Uint8Array([7, 8]);
    const loop: any = { name: "loop" }; loop.self = loop;
    const proxy = new Proxy({ a: 1 }, { get() { touched++; }, ownKeys() { touched++; return []; }, getPrototypeOf() { touched++; return null; } });
    const heir = Object.create(proxy);
    const place = new Vec3(1, 2, 3);
    console.log(touched, map.get("a"), place.y, this.bag.items, next(), this.ticks.next().value, +this.born, this.transform.position.x, Math.random()); // end
  }
}
`

func TestValuesExpandWithoutRunningAnything(t *testing.T) {
	s := launch(t, collections, setup{})
	s.at("end", func(stop *debug.Stop) {
		list := func(path ...string) string { return s.list(stop, 0, append([]string{"Local"}, path...)...) }
		same(t, list("map"), "'a'=1; (entry 1)={ id: 1 } => 2; size=2")
		same(t, list("map", "(entry 1)"), "key={ id: 1 }; value=2")
		has(t, list("this"), "ticks=Object [Generator] {}")
		same(t, list("set"), "0='x'; size=1")
		has(t, list("bytes"), "0=7; 1=8")
		has(t, list("loop", "self", "self"), "name='loop'")
		has(t, list("proxy"), "(target)={ a: 1 }")
		same(t, list("heir"), "")
		same(t, list("place"), "x=1; y=2; z=3")
		same(t, list("this", "bag"), "items=[ 1 ]; heavy=(getter); size=(getter)")
		same(t, list("this", "bag", "size"), "size=1")
		has(t, list("this", "entity"), "name='E0'", "(Hero)=Hero {")
		has(t, list("this", "entity", "transform", "position"), "x=0; y=0; z=0")
		page, err := stop.Variables(s.ref(stop, 0, "Local", "big"), debug.Page{OnlyIndexed: true, Start: 4998, Count: 5})
		s.check(err)
		same(t, listed(page), "4998=4998; 4999=4999")
		big, _ := stop.Look(0, "big")
		same(t, big.Indexed, 5000)

		same(t, outcome(stop.Set(s.ref(stop, 0, "Local", "map"), "'a'", "9")), "9")
		same(t, outcome(stop.Set(s.ref(stop, 0, "Local", "place"), "y", "8")), "8")
		same(t, outcome(stop.Set(s.ref(stop, 0, "Local", "this", "transform", "position"), "x", "4")), "4")
	})
	has(t, s.log[0], "0 9 8 [ 1 ] 1 0 5 4 ")
}

func TestLookingChangesNothing(t *testing.T) {
	plain := open(t, collections, setup{})
	plain.check(plain.world.Play())
	plain.step(4)
	bothWays(t, collections, setup{}, func(t *testing.T, s *session) {
		s.step(1)
		s.at("end", func(stop *debug.Stop) {
			for _, code := range []string{
				"touched++", "this.bag.heavy", "`${this.bag}`", "this.bag.items.pop()", "this.bag = null", "map.clear()", "next()", "place.y = 0",
				"this.ticks.next()", "[...this.ticks]", "this.born.setTime(0)", "this.nap()", "this.destroy()", "this.transform.position.x = 1", "proxy.a",
				"Scene.find('E0').getScript(Hero).bag.items.push(1)", "Scene.find('E0')?.getScript(Hero).bag.items.push(1)", "globalThis.extra = 1",
			} {
				if got := outcome(stop.Look(0, code)); !strings.Contains(got, "would change the game") {
					t.Errorf("%s gave %s", code, got)
				}
			}
			same(t, outcome(stop.Look(0, "[console.log('no'), [...map.values()].filter((n) => n < 3).reverse().length, count().next().value, typeof extra]")), "[ undefined, 2, 0, 'undefined' ]")
			same(t, outcome(stop.Look(0, "Scene.find('E0').transform.position.length()")), "0")
		})
		s.step(2)
		same(t, s.log, plain.log)
		same(t, s.world.Hash(), plain.world.Hash())
		same(t, s.reports, nil)
	})
}

func TestTheBudgetStandsStillAndAnEndlessEvaluationHarmsNothing(t *testing.T) {
	s := launch(t, nested, setup{budget: 100 * time.Millisecond, others: rules.others})
	s.at("inner", func(stop *debug.Stop) {
		for range 4 { // which together take longer than even an instrumented call may
			has(t, outcome(stop.Evaluate(0, "for (;;) {}")), "time budget")
			has(t, outcome(stop.Look(0, "while (true) {}")), "time budget")
		}
		has(t, outcome(stop.Evaluate(0, "(function f(): number { return f(); })()")), "stack overflow")
		same(t, outcome(stop.Look(0, "x")), "105")
	})
	sameWords(t, s.log, "10 1 106 7")
	same(t, s.reports, nil)
}

func TestAStopIsOfNoUseAfterwards(t *testing.T) {
	s := launch(t, nested, rules)
	var kept *debug.Stop
	s.at("inner", func(stop *debug.Stop) { kept = stop })
	has(t, outcome(kept.Evaluate(0, "x")), "no longer stopped")
}

func TestAVariablesExpressionGivesIt(t *testing.T) {
	s := launch(t, `
let n = 1, kept = 2;
class Base { #p = 3; }
class Heir extends Base { #p = 4; get twice() { return 2 * this.#p; } }
export class Hero extends Script {
  onUpdate() {
    const n = { "a b": [5], heir: new Heir(), map: new Map<unknown, number>([["k\"", 6], [7, 8], [{ id: 9 }, 10]]), set: new Set([11]) };
    console.log(n, kept); // end
  }
}`, setup{})
	s.at("end", func(stop *debug.Stop) {
		var all []string
		var check func(ref debug.Ref, depth int)
		check = func(ref debug.Ref, depth int) {
			for _, v := range s.variables(stop, ref) {
				if all = append(all, v.Expression); v.Expression != "" && !v.Getter {
					same(t, v.Expression+" is "+outcome(stop.Look(0, v.Expression)), v.Expression+" is "+v.Value)
				}
				if v.Ref != 0 && depth > 1 {
					check(v.Ref, depth-1)
				}
			}
		}
		check(s.ref(stop, 0, "Local", "n"), 3)
		check(s.ref(stop, 0, "Local", "this", "entity"), 1)
		check(s.ref(stop, 0, "Module"), 1)
		sum, err := stop.Look(0, "n.none ?? n.heir")
		s.check(err)
		check(sum.Ref, 1)
		has(t, strings.Join(all, " ")+" ", `n["a b"][0] `, "n.heir.#p ", "n.heir.twice ", `n.map.get("k\"") `, "n.map.get(7) ", "[...n.map.keys()][2] ",
			"[...n.set.values()][0] ", `this.entity.getScript("Hero") `, " kept ", "(n.none ?? n.heir).#p ")
	})
}

func TestAWatchThatCannotBeUndoneIsNotKeptFromTheHistory(t *testing.T) {
	s := launch(t, gated, setup{})
	s.at("count", func(stop *debug.Stop) {
		has(t, outcome(stop.Look(0, "this.bound()")), "could not be undone")
		has(t, fmt.Sprint(stop.CanGoBack()), "what the debugger changed")
	})
}

type purse struct{ counted int }

func TestAHostsObjectExpandsWithoutCallingTheHost(t *testing.T) {
	own, calls := &purse{}, &glue.Registry{}
	err := errors.Join(glue.AddClass[*purse](calls, "Purse"), calls.Add(
		glue.Call{Name: "Purse_Count", Func: func(p *purse) int { p.counted++; return p.counted }},
		glue.Call{Name: "Purse_Own", Func: func() *purse { return own }},
	))
	if err != nil {
		t.Fatal(err)
	}
	s := launch(t, `import { Purse } from "filbert";
export class Hero extends Script {
  onUpdate() {
    const purse = Purse.own();
    console.log(purse.count()); // end
  }
}`, setup{calls: calls})
	s.at("end", func(stop *debug.Stop) {
		has(t, s.list(stop, 0, "Local"), "purse=[Purse]")
		same(t, s.list(stop, 0, "Local", "purse"), "")
		has(t, outcome(stop.Look(0, "purse.count()")), "would change the game")
		same(t, own.counted, 0)
		same(t, outcome(stop.Evaluate(0, "purse.count()")), "1")
	})
	sameWords(t, s.log, "2")
}
