package properties

import (
	_ "embed"
	"fmt"
	"strings"
)

// kit is the part of every game that is neither generated nor edited.
//
//go:embed kit.ts
var kit string

// Scripts are the script types of every game. Each has a method, state, that gives its values as text.
var Scripts = []string{"Hero", "Tower"}

const scene = `{ "entities": [
  { "id": "Hero", "scripts": [{ "type": "Hero" }] },
  { "id": "Tower", "scripts": [{ "type": "Tower" }] },
  { "id": "Spare", "scripts": [{ "type": "Tower" }] }
] }`

const importKit = `import { Script, Time, field } from "filbert";
import { PRICES, bus, countTo, delay, effects, note, roll, runAll, runDelayed } from "./kit";`

// rules is what the scripts know of rules.ts, the file that they share.
type rules struct {
	exports []string
	scope   *scope

	helper, helperField, helperMethod string
	factory                           string
}

func (r *rules) imports() string {
	return fmt.Sprintf("%s\nimport { %s } from \"./rules\";", importKit, strings.Join(r.exports, ", "))
}

func (g *generator) project() *Project {
	rulesFile, shared := g.rulesFile()
	p := &Project{renamed: map[string]string{}}
	p.files = append(p.files, g.line("kit.ts").add(g.line("%s", strings.TrimSpace(kit))), rulesFile, g.perksFile(shared))
	for _, script := range Scripts {
		p.files = append(p.files, g.scriptFile(script, shared))
	}
	return p
}

// rulesFile has module variables, a table, a function, a helper class, a factory and a generator.
func (g *generator) rulesFile() (*node, *rules) {
	file := g.line("rules.ts").add(g.line("%s", importKit))
	counter, totals, total, table, column := g.name(), g.name(), g.freshName(), g.name(), g.freshName()
	file.add(
		g.line("export let %s = %d;", counter, g.Between(1, 50)),
		g.line("export const %s = { %s: %d };", totals, total, g.Between(1, 50)),
		g.line(`export const %s = [{ id: "bow", %s: %d }, { id: "axe", %[2]s: %[4]d }];`, table, column, g.Between(1, 50), g.Between(51, 99)),
	)
	shared := scope{closureHomes: []closureHome{{"bus.on(", ");", true}, {"effects.push(", ");", true}}}.
		withVariables(totals+"."+total, table+"[0]."+column, table+"[1]."+column)
	// Only this file can assign its variable.
	s := shared.withVariables(counter).with(func(s *scope) { s.repeats, s.depth = true, 1 })

	function, parameter := g.name(), g.name()
	file.add(g.function(fmt.Sprintf("export function %s(%s: number)", function, parameter), s.withValues(parameter), 1))
	s = s.withCalls(function + "(%s)")

	r := &rules{helper: g.className(), helperField: g.name(), helperMethod: g.name(), factory: g.name()}
	secret, parameter := g.name(), g.name()
	inHelper := s.withVariables("this."+r.helperField, "this.#"+secret).withValues(parameter)
	file.add(g.opening("export class %s", r.helper).add(
		g.line("%s = %d;", r.helperField, g.Between(1, 50)),
		g.line("#%s = %d;", secret, g.Between(51, 99)),
		g.function(fmt.Sprintf("%s(%s: number)", r.helperMethod, parameter), inHelper, 2),
	))

	// The top level calls the factory, so only the closure has generated statements.
	argument, captured, parameter := g.name(), g.name(), g.name()
	made := g.function(fmt.Sprintf("return (%s: number) =>", parameter), s.withValues(argument, parameter).withVariables(captured), 2)
	made.tail = "};"
	factory := g.opening("export function %s(%s: number)", r.factory, argument).add(g.line("let %s = %s + 1;", captured, argument), made)
	factory.function = true
	file.add(factory)

	sequence, parameter := g.name(), g.name()
	inGenerator := s.withValues(parameter).with(func(s *scope) { s.generator = true })
	file.add(g.coroutine(fmt.Sprintf("export function* %s(%s: number)", sequence, parameter), inGenerator, 1))

	r.exports = []string{counter, totals, table, function, r.helper, r.factory, sequence}
	r.scope = shared.withValues(counter).withCalls(function + "(%s)").with(func(s *scope) { s.generators = []string{sequence + "(%s)"} })
	return file, r
}

// perksFile acts on other files from its top level: it subscribes, and wraps a method.
func (g *generator) perksFile(r *rules) *node {
	counter := g.name()
	s := r.scope.withVariables(counter).inBlock()
	file := g.line("perks.ts").add(g.line("%s", r.imports()), g.line("let %s = %d;", counter, g.Between(1, 50)))
	for range g.Between(1, 2) {
		file.add(g.closure(s))
	}
	if g.OneIn(2) {
		method, wrapped, parameter := r.helper+".prototype."+r.helperMethod, g.name(), g.name()
		inside := s.inClosure().withValues(parameter).withVariables("this." + r.helperField)
		wrapper := g.procedure(fmt.Sprintf("%s = function (%s: number)", method, parameter), inside, 1)
		g.returning(wrapper, func(s *scope) string { return fmt.Sprintf("%s.call(this, %s)", wrapped, g.expression(s)) })
		wrapper.tail = "};"
		file.add(g.line("const %s = %s;", wrapped, method), wrapper)
	}
	return file
}

func (g *generator) scriptFile(script string, r *rules) *node {
	counter, made := g.name(), g.name()
	file := g.line("%s.ts", strings.ToLower(script)).add(
		g.line("%s", r.imports()),
		g.line("let %s = %d;", counter, g.Between(1, 50)),
		g.line("const %s = %s(%d);", made, r.factory, g.Between(1, 50)),
	)
	s := r.scope.withVariables(counter).withCalls(made + "(%s)")
	if g.OneIn(2) {
		file.add(g.closure(s.inBlock()))
	}
	class := g.opening("export class %s extends Script", script)
	s = g.fields(class, script, s, r)
	state := fmt.Sprintf("state() { return [%s, this.actions.length, effects.length].join(); }", strings.Join(s.values, ", "))
	g.methods(class, s)
	return file.add(class.add(g.line("%s", state)))
}

// fields declares a script's fields, and gives the scope of its methods.
func (g *generator) fields(class *node, script string, s *scope, r *rules) *scope {
	// Renaming a @field is left out, as the report then rightly asks for a formerly line.
	stored, plain, secret, static := g.freshName(), g.name(), g.name(), g.name()
	helper, made, handler := g.name(), g.name(), g.name()
	class.add(
		g.line("@field %s = %d;", stored, g.Between(1, 20)),
		g.line("private %s = %d;", plain, g.Between(21, 40)),
		g.line("#%s = %d;", secret, g.Between(41, 60)),
		g.line("static %s = %d;", static, g.Between(61, 80)),
		g.line("%s = new %s();", helper, r.helper),
		g.line("%s = %s(%d);", made, r.factory, g.Between(1, 50)),
		g.line("%s = (_: number) => {};", handler),
		g.line("actions: ((value: number) => void)[] = [];"),
	)
	return s.withVariables("this."+stored, "this."+plain, "this.#"+secret, script+"."+static, "this."+helper+"."+r.helperField).
		withCalls("this."+helper+"."+r.helperMethod+"(%s)", "this."+made+"(%s)").
		with(func(s *scope) {
			s.handler = "this." + handler
			s.closureHomes = plus(s.closureHomes, []closureHome{
				{s.handler + " = ", ";", true},
				{"this.actions.push(", ");", true},
				{`this.on("ping", `, ");", true},
				{fmt.Sprintf("this.every(0.%d, ", g.Between(11, 19)), ");", false},
				{fmt.Sprintf("this.after(0.%d, ", g.Between(11, 29)), ");", false},
				{"setTimeout(", fmt.Sprintf(", %d);", g.Between(50, 250)), false},
				{fmt.Sprintf("delay(%d, ", g.Between(3, 12)), ");", false},
			}...)
		})
}

func (g *generator) methods(class *node, s *scope) {
	// method declares one that takes a number, and gives the form of a call to it.
	method := func(prefix string, inside *scope, body func(head string, s *scope, count int) *node) string {
		name, parameter := g.name(), g.name()
		class.add(body(fmt.Sprintf("%s%s(%s: number)", prefix, name, parameter), inside.withValues(parameter), 1))
		return "this." + name + "(%s)"
	}
	s = s.withCalls(method("", s.inClosure(), g.function))

	inGenerator := s.inClosure().with(func(s *scope) { s.generator = true })
	generator := method("*", inGenerator, g.coroutine)

	inTask := s.with(func(s *scope) { s.async, s.leads = true, true })
	for range g.Between(1, 2) {
		call := method("async ", inTask.inBlock(), g.coroutine)
		inTask = inTask.with(func(s *scope) { s.asyncCalls = plus(s.asyncCalls, call) })
	}
	task, stepper := g.name(), g.name()
	class.add(g.coroutine(fmt.Sprintf("async %s()", task), inTask, 2), g.line("%s: any = null;", stepper))

	start := g.opening("onStart()")
	start.function, start.end = true, s.inBlock()
	g.declareLocal(start)
	for range g.Between(1, 3) {
		put(start, g.closure(start.end))
	}
	put(start, g.line(g.OneOf("this.start(this.%s);", "this.start(this.%s);", "this.start(() => this.%s());", "void this.%s();"), task)).removable = true
	if g.OneIn(3) {
		inline := g.coroutine("this.start(async () =>", start.end.with(func(s *scope) { s.async, s.leads = true, true }), 1)
		inline.tail, inline.removable = "});", true
		put(start, inline)
	}

	update := g.procedure("onUpdate()", s.with(func(s *scope) { s.leads, s.repeats = true, true }), 2)
	for _, text := range []string{
		"runDelayed();",
		s.handler + "(Time.step);",
		fmt.Sprintf("if (Time.step %% 5 === %d) runAll(this.actions, Time.step);", g.IntN(5)),
		fmt.Sprintf("if (Time.step %% 7 === %d) bus.emit(Time.step);", g.IntN(7)),
		fmt.Sprintf("if (Time.step %% 9 === %d) runAll(effects, Time.step);", g.IntN(9)),
		fmt.Sprintf(`if (Time.step %% 8 === %d) this.emit("ping", Time.step);`, g.IntN(8)),
		fmt.Sprintf("this.%s ??= %s;", stepper, fmt.Sprintf(generator, "Time.step")),
		fmt.Sprintf(`if (Time.step %% 2 === 1) console.log("yielded", this.%s?.next().value ?? "nothing");`, stepper),
	} {
		put(update, g.line("%s", text)).removable = true
	}
	class.add(start, update)
}

// coroutine gives an async function or a generator, which is sure to pause in a loop.
func (g *generator) coroutine(head string, s *scope, count int) *node {
	n := g.procedure(head, s, count)
	put(n, g.pause(n.end)).removable = true
	put(n, g.loop(n.end)).removable = true
	g.fill(n, n.end, count)
	put(n, g.note(n.end))
	return g.returning(n, g.expression)
}
