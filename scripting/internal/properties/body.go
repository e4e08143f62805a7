package properties

import (
	"fmt"

	"github.com/filbert/filbert/scripting/internal/seeded"
)

// Steps is how long a game is played. Parts of it first run in every step up to about then.
const Steps = 24

// maxDepth bounds the nesting of blocks and closures.
const maxDepth = 3

// value gives a number that is in scope. It is often one of the nearest.
func (g *generator) value(s *scope) string { return g.nearest(s.values) }

func (g *generator) nearest(list []string) string {
	if g.OneIn(2) {
		list = list[max(len(list)-3, 0):]
	}
	return seeded.Pick(g.Dice, list)
}

// expression gives a whole number that is not negative. A lost value makes it NaN, which spreads to the notes.
func (g *generator) expression(s *scope) string {
	operand := g.value(s)
	if len(s.calls) > 0 && g.OneIn(4) {
		operand = fmt.Sprintf(seeded.Pick(g.Dice, s.calls), operand)
	}
	text := fmt.Sprintf("%s «%s» %s", operand, g.OneOf("+", "*"), g.constant(2, 99))
	if g.OneIn(2) {
		text += " + " + g.value(s)
	}
	return "(" + text + ") % 997"
}

// put adds a statement to the end of a body, and gives it.
func put(parent, n *node) *node {
	n.scope = parent.end
	parent.add(n)
	return n
}

// fill gives a node a body of about count statements. More can then be put after them.
func (g *generator) fill(parent *node, s *scope, count int) *node {
	parent.end = s
	for range count {
		if g.OneIn(4) {
			g.declareLocal(parent)
		}
		put(parent, g.statement(parent.end))
	}
	return parent
}

func (g *generator) declareLocal(parent *node) {
	name, s := g.name(), parent.end
	switch {
	case len(s.asyncCalls) > 0 && s.async && g.OneIn(2):
		call := fmt.Sprintf(seeded.Pick(g.Dice, s.asyncCalls), g.value(s))
		put(parent, g.line("const %s = await %s;", name, call)).waits = true
		parent.end = s.withValues(name)
	case s.depth < maxDepth && g.OneIn(4):
		parameter := g.name()
		put(parent, g.function(fmt.Sprintf("const %s = (%s: number) =>", name, parameter), s.inClosure().withValues(parameter), 1)).tail = "};"
		parent.end = s.withCalls(name + "(%s)")
	case g.OneIn(2):
		put(parent, g.line("const %s = %s;", name, g.expression(s)))
		parent.end = s.withValues(name)
	default:
		put(parent, g.line("let %s = %s;", name, g.expression(s)))
		parent.end = s.withVariables(name)
	}
}

// procedure gives a function that returns nothing.
func (g *generator) procedure(head string, s *scope, count int) *node {
	n := g.fill(g.opening("%s", head), s, count)
	n.function = true
	put(n, g.note(n.end))
	return n
}

// function gives a function that returns a number.
func (g *generator) function(head string, s *scope, count int) *node {
	return g.returning(g.procedure(head, s, count), g.expression)
}

func (g *generator) returning(n *node, result func(*scope) string) *node {
	put(n, g.line("return %s;", result(n.end)))
	n.end = nil
	return n
}

// statement gives a statement that declares nothing.
func (g *generator) statement(s *scope) *node {
	makers := []func(*scope) *node{g.note, g.assignment, g.assignment}
	if s.leads {
		makers = append(makers, g.dispatch)
	}
	if s.async || s.generator {
		makers = append(makers, g.pause, g.pause)
	}
	if s.depth < maxDepth {
		makers = append(makers, g.later, g.later)
		if s.leads || s.async || s.generator {
			makers = append(makers, g.loop, g.loop, g.tryFinally, g.branch)
		}
		if !s.repeats && len(s.closureHomes) > 0 {
			makers = append(makers, g.closure, g.closure)
		}
	}
	n := seeded.Pick(g.Dice, makers)(s)
	n.removable, n.scope = true, s
	return n
}

func (g *generator) note(s *scope) *node {
	adjective, noun := g.words()
	n := g.line(`note("%s %s VERSION", %s);`, adjective, noun, g.expression(s))
	n.note, n.removable = true, true
	return n
}

func (g *generator) assignment(s *scope) *node {
	target := g.nearest(s.variables)
	return g.line("%s = (%[1]s + %s) %% 1009;", target, g.expression(s))
}

// dispatch calls closures that something keeps.
func (g *generator) dispatch(s *scope) *node {
	return g.line(g.OneOf("bus.emit(%s);", "runAll(effects, %s);", `this.emit("ping", %s);`, "runAll(this.actions, %s);"), g.expression(s))
}

// pause suspends a coroutine.
func (g *generator) pause(s *scope) *node {
	var n *node
	switch {
	case s.generator && len(s.generators) > 0 && g.OneIn(4):
		n = g.line("yield* "+seeded.Pick(g.Dice, s.generators)+";", g.expression(s))
	case s.generator:
		n = g.line("yield %s;", g.expression(s))
	case len(s.asyncCalls) > 0 && g.OneIn(3):
		n = g.line("%s = await "+seeded.Pick(g.Dice, s.asyncCalls)+";", g.nearest(s.variables), g.expression(s))
	case g.OneIn(4):
		n = g.line("await this.until(() => Time.step %% %s === 0);", g.constant(2, 5))
	case g.OneIn(3):
		n = g.line("await this.nextStep();")
	default:
		n = g.line("await this.wait(0.0%d);", g.Between(11, 59))
	}
	n.waits = true
	return n
}

// block fills the body of an if, a loop or a try. In a coroutine it nearly always pauses.
func (g *generator) block(n *node, s *scope) *node {
	g.fill(n, s.inBlock(), 1)
	if (s.async || s.generator) && !g.OneIn(5) {
		put(n, g.pause(n.end)).removable = true
	}
	put(n, g.note(n.end))
	return n
}

// later gives a block that first runs late, so a function that has run still has statements that have not.
func (g *generator) later(s *scope) *node {
	step := g.constant(3, Steps-3)
	if s.leads && s.repeats && !s.async {
		once := s.with(func(s *scope) { s.repeats = false })
		return g.block(g.opening("if (Time.step === %s)", step), once)
	}
	return g.block(g.opening("if (Time.step > %s)", step), s)
}

func (g *generator) branch(s *scope) *node {
	n := g.block(g.opening("if (%s %% %s === 0)", g.value(s), g.constant(2, 3)), s)
	n.tail = ""
	return g.group(n, g.block(g.opening("} else"), s))
}

func (g *generator) tryFinally(s *scope) *node {
	n := g.block(g.opening("try"), s)
	n.tail = ""
	cleanUp := g.opening("} finally")
	cleanUp.end = s.inBlock().with(func(s *scope) { s.async, s.generator = false, false })
	// This note always shows that a cancelled task has been through here.
	put(cleanUp, g.note(s)).removable = false
	put(cleanUp, g.assignment(s)).removable = true
	return g.group(n, cleanUp)
}

// group makes one statement of two clauses, such as an if and its else.
func (g *generator) group(first, second *node) *node {
	return g.line("").add(first, second)
}

func (g *generator) loop(s *scope) *node {
	name := g.name()
	inside := s.withValues(name)
	switch g.IntN(6) {
	case 0:
		return g.block(g.opening("for (const %s of [%s, %s, %s])", name, g.constant(1, 30), g.value(s), g.constant(31, 60)), inside)
	case 1:
		return g.block(g.opening("for (const %s of countTo(%s))", name, g.constant(2, 3)), inside)
	case 2:
		return g.block(g.opening("for (const %s in PRICES)", name), s.withValues("PRICES["+name+"]"))
	case 3, 4:
		// The counter is declared before the loop, so the two go in a block.
		n := g.opening("while (%s++ < %s)", name, g.constant(2, 3))
		if g.OneIn(2) {
			n = g.opening("do")
			n.tail = fmt.Sprintf("} while (++%s < %d);", name, g.Between(2, 3))
		}
		outer := g.line("{")
		outer.tail, outer.end = "}", s
		put(outer, g.line("let %s = 0;", name))
		outer.end = inside
		put(outer, g.block(n, inside))
		return outer
	}
	return g.block(g.opening("for (let %s = 0; %[1]s < %s; %[1]s++)", name, g.constant(2, 4)), inside)
}

// closure makes a closure and gives it to something that keeps it.
func (g *generator) closure(s *scope) *node {
	home := seeded.Pick(g.Dice, s.closureHomes)
	inside, parameter := s.inClosure(), ""
	if home.parameter {
		name := g.name()
		inside, parameter = inside.withValues(name), name+": number"
	}
	n := g.procedure(fmt.Sprintf("%s(%s) =>", home.before, parameter), inside, 1)
	n.tail, n.removable = "}"+home.after, true
	return n
}
