package differential

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filbert/filbert/scripting/internal/seeded"
)

// maxDepth bounds nesting, and so the size of a program and the time that it takes.
const maxDepth = 4

// block gives the statements of a scope, which must not declare the names in avoid.
func (g *generator) block(s *scope, avoid ...string) string {
	var locals []*variable
	for range g.Between(0, 2) {
		// A let shadows from the start of its block, so the names are chosen before any code.
		locals = append(locals, s.declare(variable{text: g.localName(s, avoid...), pending: true}))
	}
	return g.statements(s, locals)
}

// statements gives the declarations of some pending variables, with other statements among them.
func (g *generator) statements(s *scope, pending []*variable) string {
	var lines []string
	for _, v := range pending {
		if g.OneIn(3) {
			lines = append(lines, g.statement(s))
		}
		lines = append(lines, g.declaration(s, v))
	}
	for range g.Between(1, max(1, maxDepth-s.depth)) {
		lines = append(lines, g.statement(s))
	}
	return strings.Join(lines, "\n")
}

func (g *generator) braces(s *scope, avoid ...string) string {
	return "{\n" + g.block(s.child(), avoid...) + "\n}"
}

func (g *generator) declaration(s *scope, v *variable) string {
	defer func() { v.pending = false }()
	if s.depth < maxDepth && g.OneIn(3) {
		v.callable = true
		switch g.IntN(3) {
		case 0:
			return fmt.Sprintf("function %s%s", v.text, g.functionTail(s, function{}))
		case 1:
			return fmt.Sprintf("const %s = function %s;", v.text, g.functionTail(s, function{}))
		}
		return fmt.Sprintf("const %s = %s;", v.text, g.functionTail(s, function{arrow: true}))
	}
	keyword := g.OneOf("let", "let", "const")
	v.readOnly = keyword == "const"
	return fmt.Sprintf("%s %s;", keyword, g.binding(s, v.text))
}

// binding gives what follows let, const or var.
func (g *generator) binding(s *scope, name string) string {
	switch g.IntN(8) {
	case 0:
		return fmt.Sprintf("[, %s = %s] = [0, %s]", name, g.expression(s), g.OneOf("undefined", g.operand(s)))
	case 1:
		return fmt.Sprintf("{ %s = %s } = {}", name, g.expression(s))
	case 2:
		return fmt.Sprintf("{ key: [%s] } = { key: [%s] }", name, g.expression(s))
	}
	return fmt.Sprintf("%s = %s", name, g.expression(s))
}

// statement gives a statement that declares nothing in s itself.
func (g *generator) statement(s *scope) string {
	makers := []func(*scope) string{g.print, g.print, g.assign, g.varStatement, g.jump, g.tooEarly, g.directEval, g.describeFunction}
	if s.depth < maxDepth {
		makers = append(makers, g.ifStatement, g.loop, g.loop, g.closuresInLoop, g.switchStatement, g.tryStatement, g.tryStatement, g.innerCoroutine)
	}
	for {
		// A maker gives "" if the scope lacks what it needs.
		if text := seeded.Pick(g.Dice, makers)(s); text != "" {
			return text
		}
	}
}

func (g *generator) print(s *scope) string {
	return fmt.Sprintf("say(%s, %s);", g.expression(s), g.operand(s))
}

func (g *generator) assign(s *scope) string {
	target := g.find(s, isAssignable)
	if target == "" {
		return ""
	}
	return g.assignment(target, g.expression(s)) + ";"
}

func (g *generator) varStatement(s *scope) string {
	if len(s.function.vars) == 0 {
		return ""
	}
	name := seeded.Pick(g.Dice, s.function.vars)
	switch g.IntN(5) {
	case 0:
		return fmt.Sprintf("var %s;", name)
	case 1:
		return fmt.Sprintf("for (var %s of [%s, %s]) say(%[1]s);", name, g.expression(s), g.number())
	case 2:
		return fmt.Sprintf("for (var %s = 0; %[1]s < 2; %[1]s++) say(%[1]s);", name)
	}
	return fmt.Sprintf("var %s;", g.binding(s, name))
}

func (g *generator) jump(s *scope) string {
	var jumps []string
	for _, label := range s.labels {
		jumps = append(jumps, "break", "continue", "break "+label, "continue "+label)
	}
	if s.canThrow {
		jumps = append(jumps, "throw "+g.operand(s), "throw "+g.number())
	}
	if s.function.canReturn && s.depth > 2 {
		jumps = append(jumps, "return "+g.expression(s))
	}
	if len(jumps) == 0 {
		return ""
	}
	return fmt.Sprintf("if (%s) %s;", g.condition(s), seeded.Pick(g.Dice, jumps))
}

// tooEarly reads a variable before its declaration. Not a top-level one, which bundlers turn into a var.
func (g *generator) tooEarly(s *scope) string {
	name := g.find(s, func(v *variable) bool { return v.pending && !v.topLevel })
	if name == "" {
		return ""
	}
	return fmt.Sprintf("say(attempt(() => typeof %s));", name)
}

// directEval stays out of constructors, where it stops esbuild renaming a variable that hides one from a field initializer.
func (g *generator) directEval(s *scope) string {
	name := g.find(s, func(v *variable) bool { return isAssignable(v) && !v.topLevel && !v.member })
	if name == "" || !g.OneIn(3) || s.inConstructor() {
		return ""
	}
	return fmt.Sprintf("say(eval(\"%s += %s\"), %[1]s);", name, g.number())
}

// describeFunction leaves private members out, as esbuild changes their names.
func (g *generator) describeFunction(s *scope) string {
	name := g.find(s, func(v *variable) bool { return isCallable(v) && !strings.Contains(v.text, "#") })
	if name == "" {
		return ""
	}
	return fmt.Sprintf("say(%s.name, %[1]s.length, %[1]s(%s));", name, g.operand(s))
}

// condition is never a constant, as goja miscompiles a jump in a branch that it knows to be dead.
func (g *generator) condition(s *scope) string {
	return fmt.Sprintf("say(%s) %% %d", g.expression(s), g.Between(2, 3))
}

func (g *generator) ifStatement(s *scope) string {
	text := fmt.Sprintf("if (%s) %s", g.condition(s), g.braces(s))
	if g.OneIn(2) {
		text += " else " + g.braces(s)
	}
	return text
}

func (g *generator) loop(s *scope) string {
	head := s.child()
	counter := head.declare(variable{text: g.localName(head), readOnly: true, pending: true})
	source := g.expression(head)
	counter.pending = false
	label := g.name(s.labels)
	// The limit is at most 3, whatever the expression in it does.
	limit := fmt.Sprintf("1 + (%s & 2)", g.expression(head))
	head.labels = append(slices.Clone(s.labels), label)
	head.depth = s.depth
	form := g.OneOf(
		"%[1]s: for (let %[2]s = 0; %[2]s < %[3]s; %[2]s++) %[5]s",
		"%[1]s: for (const %[2]s of [%[4]s, 7]) %[5]s",
		"%[1]s: for (const [, %[2]s = 5] of [[0], [0, %[4]s]]) %[5]s",
		"{\nlet %[2]s = 0;\n%[1]s: while (%[2]s++ < %[3]s) %[5]s\n}",
		"{\nlet %[2]s = 0;\n%[1]s: do %[5]s while (++%[2]s < %[3]s);\n}",
	)
	return fmt.Sprintf(form, label, counter.text, limit, source, g.braces(head))
}

// closuresInLoop calls closures after the turns of the loop that made them have ended.
func (g *generator) closuresInLoop(s *scope) string {
	head := s.child()
	counter := head.declare(variable{text: g.localName(head), readOnly: true})
	return fmt.Sprintf("{\nconst made = [];\nfor (let %s = 0; %[1]s < 2; %[1]s++) made.push(%s);\nsay(made.map((call) => call(1)));\n}",
		counter.text, g.functionTail(head, function{arrow: true}))
}

func (g *generator) switchStatement(s *scope) string {
	clauses := []string{"case 0:", "case 1:", "default:"}
	g.Shuffle(len(clauses), func(i, j int) { clauses[i], clauses[j] = clauses[j], clauses[i] })
	inner := s.child()
	for i := range clauses {
		clauses[i] += "\n" + g.statement(inner) + g.OneOf("", "\nbreak;")
	}
	return fmt.Sprintf("switch (%s & 3) {\n%s\n}", g.expression(s), strings.Join(clauses, "\n"))
}

func (g *generator) tryStatement(s *scope) string {
	if g.OneIn(3) {
		return fmt.Sprintf("try %s finally %s", g.braces(s), g.braces(s))
	}
	guarded := s.child()
	guarded.canThrow = true
	body := g.block(guarded) + g.OneOf("", "\nthrow "+g.number()+";")
	handler := s.child()
	caught := handler.declare(variable{text: g.localName(handler)})
	text := fmt.Sprintf("try {\n%s\n} catch (%s) {\n%s\n}", body, caught.text, g.block(handler))
	if g.OneIn(2) {
		text += " finally " + g.braces(s)
	}
	return text
}

func (g *generator) innerCoroutine(s *scope) string {
	switch {
	case s.function.async:
		return fmt.Sprintf("say(await (async %s)(%s));", g.functionTail(s, function{async: true, arrow: true}), g.operand(s))
	case s.function.generator:
		return fmt.Sprintf("say(yield* (function* %s)(%s));", g.functionTail(s, function{generator: true}), g.operand(s))
	}
	return ""
}
