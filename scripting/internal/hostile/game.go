package hostile

import (
	"slices"
	"strings"

	"github.com/filbert/filbert/scripting/internal/seeded"
)

// files makes lib.ts and main.ts.
func (g *generator) files() *code {
	s := &scope{generator: g, budget: new(100), turns: 1, nesting: 4}
	s.declareConstant(tame, "count", "lib.count", "Mode.Chase", "SPEED")
	main := []*code{s.moduleVariables()}
	s.functions = append(s.functions, function{name: "bump", parameters: []sort{tame}, cost: 5})
	main = append(main, s.classes())
	for range g.Between(2, 4) {
		f := function{name: g.name(fixed)}
		main = append(main, s.declareFunction(&f, seeded.Pick(g.Dice, []int{30, 100, 400})))
		s.functions = append(s.functions, f)
	}
	main = append(main, s.sweep(), s.drill(), s.recursion(), s.script())
	return join(fixed, "", []*code{
		write(fixed, "§", s.fill(statement, 0, "export let count: number = $number;\nexport function bump(by: number): number {\nreturn count $operator= by;\n}\n"+
			`export function evaluated(n: number): number { return eval("n * 2"); }`)),
		join(fixed, "\n", main),
	})
}

// declarations makes a statement of each line of a template, so that each can be left out.
func (s *scope) declarations(template string) *code {
	var parts []*code
	for line := range strings.Lines(strings.TrimSpace(template)) {
		parts = append(parts, s.fill(statement, 0, line))
	}
	return lines(parts...)
}

func (s *scope) moduleVariables() *code {
	s.declare(tame, "score", "timer", "level", "gold", "globalThis.gold", "Unit.total", "config.gravity")
	s.declare(wild, "state")
	s.declare(thing, "hero")
	s.declare(list, "path", "grid")
	s.declare(vector, "wind")
	s.declare(unit, "pet")
	return s.declarations(`
		import { count, bump, evaluated } from "./lib.ts";
		import * as lib from "./lib.ts";
		enum Mode { Idle, Chase }
		const SPEED: number = $number;
		const { floor } = Math;
		let score: number = $number;
		export let timer: number = $number;
		var level: number = $number;
		globalThis.gold = 5;
		const config = { gravity: $number };
		let state = "idle";
		let hero: Thing = { x: $number, y: $number, hp: $number, tag: "chase" };
		const things: Thing[] = [hero, { x: 1, y: 2.5, hp: 3 }, { hp: 4, x: 0.5, y: 6 }, { x: 7, y: 8, hp: 9 }];
		let path: number[] = [$number, $number, 3, 4, 5, 6];
		let grid = new $typedArray([$number, $number, 3, 4, 5, 6]);
		const mixed: unknown[] = [1, "2", 3.5, null];
		const seen = new Map<number, number>([[0, 5], [1, 6], [2, 7]]);
		let wind = new Vec3(1, 0.5, -2);
		const hooks = [(n: number) => n + 1, (n: number) => n * 0.5];
		let walker = counting(3);`)
}

// method makes one, whose name in f is what callers write.
func (s *scope) method(f *function, modifier string, budget int) *code {
	name := f.name[strings.LastIndex(f.name, ".")+1:]
	return write(statement, "§§§§", modifier, [...]string{plain: "", generating: "*", async: "async "}[f.kind], name, s.define(f, budget, " "))
}

// classes makes Unit and its subclass Boss.
func (s *scope) classes() *code {
	in := s.inner()
	in.declare(tame, "this.x", "this.y", "this.hp")
	in.declare(wild, "this.tag")
	in.declareConstant(thing, "this")
	boss := in.inner()
	in.declare(tame, "this.#energy", "this.#energy", "this.#charge", "Unit.#made")
	in.declareConstant(tame, "(#energy in hero)")
	secret := function{name: "this.#secret"}
	members := []*code{in.method(&secret, "", 30)}
	in.functions = append(in.functions, secret)
	var overrides []*code
	for range s.Between(1, 3) {
		f := function{name: s.name(fixed), kind: s.anyKind()}
		members = append(members, in.method(&f, "", seeded.Pick(s.Dice, []int{20, 60, 200})))
		if s.OneIn(2) {
			base := f
			base.name = "super." + f.name
			overrider := boss.inner()
			overrider.functions = append(overrider.functions, base, base)
			overrides = append(overrides, overrider.method(&f, "", base.cost+30))
			f.cost = max(f.cost, base.cost)
		}
		s.methods = append(s.methods, f)
		f.name = "this." + f.name
		in.functions, boss.functions = append(in.functions, f), append(boss.functions, f)
	}
	static := function{name: "Unit." + s.name(fixed)}
	members = append(members, s.method(&static, "static ", 60))
	s.functions = append(s.functions, static)
	return lines(
		write(statement, "class Unit {\n§\n§\n}", s.declarations(`
			static total: number = $number;
			static #made: number = 0;
			hp: number = $number;
			tag: unknown = "idle";
			#energy: number = $number;
			constructor(public x: number = 1, public y: number = 2.5) { this.#energy $operator= y; Unit.#made++; }
			get power(): number { return this.hp $operator this.#energy; }
			set power(to: number) { this.#energy = to $operator $number; }
			get #charge(): number { return this.#energy $operator $number; }
			set #charge(to: number) { this.#energy = say(to); }`), lines(members...)),
		write(statement, "class Boss extends Unit {\n§\n§\n}", s.declarations(`
			rage: number = $number;
			constructor(x: number) { super(x $operator $number); this.hp += this.rage; }
			get power(): number { return super.power * 2; }
			set power(to: number) { super.power = to; }`), lines(overrides...)),
		s.declarations(`
			let pet = new Unit();
			const units = [new Unit(3, 4), new Boss(5)];`),
	)
}

// recursion makes descend(n), which has locals in use while it calls itself.
func (s *scope) recursion() *code {
	in := s.enter(plain, 25)
	in.declareConstant(tame, "n")
	in.declareLocal(tame, "kept")
	again := s.OneOf("descend(n - 1)", "descend(n - 1)", "descend(n - 1, kept)", "descend.call(null, n - 1)", "(() => descend(n - 1))()")
	step := s.OneOf("return kept + §;", "return § - kept;", "try {\nreturn § + kept;\n} finally {\nscore = kept;\n}", "for (const by of [1]) kept += § * by;\nreturn kept;")
	return write(statement, "function descend(n: number): number {\nlet kept = n * 0.5;\nif (n <= 0) {\n§\n§\n}\n§\n}",
		in.statements(s.IntN(2)), write(fixed, "return §;", in.tame(2)), write(fixed, step, again))
}

func (s *scope) script() *code {
	in := s.inner()
	in.inScript = true
	in.declare(tame, "this.x", "this.y", "this.hp", "this.speed", "this.#heat", "this.velocity.x")
	in.declare(wild, "this.tag")
	in.declare(vector, "this.velocity", "this.transform.position")
	in.declare(list, "this.items")
	in.declare(thing, "this.target")
	in.declareConstant(thing, "this")
	members := []*code{s.declarations(`
		@field speed: number = 2.5;
		@field velocity = new Vec3(1, 2, 3);
		x: number = $number;
		y: number = $number;
		hp: number = $number;
		tag: unknown = "idle";
		#heat: number = $number;
		items: number[] = [1, 2.5, 3, 4, 5, 6];
		target: Thing = { x: 1, y: 2, hp: 3 };
		get other(): Entity { return Scene.find("Other"); }
		dive(n: number): number { return descend(n); }`)}
	for range s.Between(1, 3) {
		f := function{name: "this." + s.name(fixed), kind: s.anyKind()}
		members = append(members, in.method(&f, "", seeded.Pick(s.Dice, []int{100, 400, 2500})))
		in.functions = append(in.functions, f)
	}
	task := in.enter(async, 300)
	members = append(members,
		write(statement, "async think(): Promise<number> {\n§\n}", task.endless("await this.nextStep();")),
		write(statement, "onStart(): void {\n§\n§\n}", write(statement, "this.start(this.think);"), write(statement, "walker = §;", in.newWalker())),
		in.update(),
		write(statement, "onLateUpdate(): void {\n§\n}", s.review()),
	)
	return write(fixed, "export class Main extends Script {\n§\ntake(): string { return take(); }\n}", lines(members...))
}

// update makes onUpdate, which calls every function so that none goes untried.
func (s *scope) update() *code {
	in := s.enter(plain, 8000)
	in.canReturn = false
	in.declareLocal(tame, "dt")
	all := slices.Clone(s.functions)
	for _, f := range s.methods {
		f.name = "units[Time.step & 1]." + f.name
		all = append(all, f)
	}
	var parts []*code
	for _, f := range all {
		repeats := 1
		if f.cost < 60 {
			repeats = seeded.Pick(s.Dice, []int{1, 3, 20})
		}
		each := in.inner()
		each.turns = repeats
		each.declareConstant(tame, "turn")
		parts = append(parts, write(statement, "for (let turn = 0; turn < §; turn++) §", repeats, write(fixed, "{\n§\n}", guarded(each.use(f)))))
	}
	parts = append(parts, guarded(in.block()), in.block())
	return write(statement, "onUpdate(dt: number): void {\n§\n}", lines(parts...))
}

func guarded(body *code) *code {
	return write(statement, "try {\n§\n} catch (error) {\nsay(error);\n}", body)
}

// review shows the game's state, and mends what would make every later result NaN or an error.
func (s *scope) review() *code {
	return s.declarations(`
		restore();
		drill();
		try { sweep(); } catch (error) { say(error); }
		say([score, timer, level, count, Unit.total, config.gravity, state]);
		say(hero);
		say(pet);
		say(path);
		say(grid);
		say(wind);
		say([this.x, this.y, this.hp, this.#heat, this.tag]);
		say([...seen.keys()].slice(-8));
		if (typeof score !== "number" || !isFinite(score)) score = 3;
		if (typeof timer !== "number" || !isFinite(timer)) timer = 0.5;
		if (Time.step % 2 === 0) { hero = things[0] = { x: 1, y: 2.5, hp: 3 }; path = [1, 2, 3.5, 4, 5, 6]; wind = new Vec3(3, 4, 5); }
		if (Time.step % 3 === 0) { pet = new Unit(); level = Unit.total = config.gravity = this.#heat = this.x = this.y = this.hp = 2; }`)
}
