package differential

import (
	"fmt"
	"slices"
	"strings"
)

// functionTail gives a function from its parameters on.
func (g *generator) functionTail(outer *scope, f function) string {
	return g.functionIn(outer.enter(&function{arrow: f.arrow}), f)
}

// functionIn is functionTail, given the scope for the parameters. A default there can neither await nor yield.
func (g *generator) functionIn(head *scope, f function) string {
	parameters := g.parameters(head)
	f.canReturn = true
	f.hasArguments = !f.arrow || head.parent.function.hasArguments
	for _, parameter := range head.variables {
		f.vars = append(f.vars, parameter.text)
	}
	*head.function = f
	hoisted := ""
	if g.OneIn(2) {
		name := g.claim(&head.function.vars)
		head.declare(variable{text: name})
		hoisted = fmt.Sprintf("var %s;\n", name)
	}
	arrow := ""
	if f.arrow {
		arrow = "=> "
	}
	body := g.block(head)
	return fmt.Sprintf("(%s) %s{\n%s\n%sreturn %s;\n}", parameters, arrow, body, hoisted, g.expression(head))
}

func (g *generator) parameters(head *scope) string {
	var pending []*variable
	for range g.Between(0, 3) {
		pending = append(pending, head.declare(variable{text: g.localName(head), pending: true}))
	}
	var list []string
	for i, v := range pending {
		switch {
		case i == len(pending)-1 && g.OneIn(5):
			list = append(list, fmt.Sprintf("...[%s = %s]", v.text, g.number()))
		case g.OneIn(3):
			list = append(list, fmt.Sprintf("%s = %s", v.text, g.expression(head)))
		case g.OneIn(7):
			list = append(list, fmt.Sprintf("%s = (() => %s)()", v.text, g.expression(head)))
		case g.OneIn(6):
			list = append(list, fmt.Sprintf("{ %s = %s } = {}", v.text, g.operand(head)))
		default:
			list = append(list, v.text)
		}
		v.pending = false
	}
	return strings.Join(list, ", ")
}

// topLevelCode gives a piece's module variables and the statements among them, and the scope that has them.
func (g *generator) topLevelCode() (*scope, string) {
	s := &scope{function: &function{}, depth: 2}
	hoisted := g.claim(&g.topLevel)
	s.function.vars = []string{hoisted}
	s.declare(variable{text: hoisted, topLevel: true})
	var pending []*variable
	for range g.Between(1, 3) {
		pending = append(pending, s.declare(variable{text: g.claim(&g.topLevel), topLevel: true, pending: true}))
	}
	code := fmt.Sprintf("%s\n%svar %s;\n", g.statements(s, pending), g.OneOf("", "export "), hoisted)
	s.depth = 0
	return s, code
}

// probe gives a probe that runs some code, and then prints the module variables.
func (g *generator) probe(module *scope, name, code string) string {
	var names []string
	for _, v := range module.visible(isNumber) {
		names = append(names, v.text)
	}
	slices.Sort(names)
	return fmt.Sprintf("\nexport async function %s() {\n%s\nsay(%s);\n}", name, code, strings.Join(names, ", "))
}

func (g *generator) functionPiece(probe string) Piece {
	module, code := g.topLevelCode()
	name := g.claim(&g.topLevel)
	code += fmt.Sprintf("function %s%s", name, g.functionTail(module, function{}))
	calls := fmt.Sprintf("say(%s.name, %[1]s.length, %[1]s(), %[1]s(%s, %s));", name, g.number(), g.number())
	return Piece{Kind: "function", Code: code + g.probe(module, probe, calls)}
}

// generatorPiece ends a generator in each way, and keeps another suspended from one run to the next.
func (g *generator) generatorPiece(probe string) Piece {
	module, code := g.topLevelCode()
	name, held := g.claim(&g.topLevel), g.claim(&g.topLevel)
	code += fmt.Sprintf("let %s;\nfunction* %s%s", held, name, g.functionTail(module, function{generator: true}))
	calls := fmt.Sprintf(`for (const ending of ["next", "return", "throw"]) {
		const running = %[1]s(%[3]s);
		for (let turn = 0; turn < %[4]d; turn++) say(running.next(turn));
		say(attempt(() => running[ending](%[3]s)));
		for (let turn = 0; turn < 6; turn++) say(attempt(() => running.next(turn)));
	}
	%[2]s ??= %[1]s(1, 2);
	say(%[2]s.next(3), %[2]s.next(4));`, name, held, g.number(), g.Between(0, 4))
	return Piece{Kind: "generator", Code: code + g.probe(module, probe, calls)}
}

// asyncPiece runs two calls at once, so an await that took one turn more or less would change the order of the output.
func (g *generator) asyncPiece(probe string) Piece {
	module, code := g.topLevelCode()
	name := g.claim(&g.topLevel)
	code += fmt.Sprintf("async function %s%s", name, g.functionTail(module, function{async: true}))
	calls := fmt.Sprintf(`const clock = (async () => {
		for (let turn = 0; turn < 8; turn++) say("turn", await turn);
	})();
	say(await Promise.all([%[1]s(%[2]s), %[1]s(), clock]));`, name, g.number())
	return Piece{Kind: "async", Code: code + g.probe(module, probe, calls)}
}
