package differential

import (
	"fmt"
	"strings"

	"github.com/filbert/filbert/scripting/internal/seeded"
)

// family is a class and its subclasses. Their private names may be the same, but the only
// public name that two share is that of an overridden method, so no call can go round in a circle.
type family struct {
	public           []string
	methods, getters []string // of instances
	statics          []string // static methods
	mixin            bool
}

// side is the instance side of a class, or its static side.
type side struct {
	prefix  string     // "static " or ""
	members []variable // those that code further down can use
}

// classPiece tries every public member on objects that have the private members, and on objects that only seem to.
func (g *generator) classPiece(probe string) Piece {
	module, code := g.topLevelCode()
	module.depth = 2
	base, derived, held := g.claimForClass(), g.claimForClass(), g.claim(&g.topLevel)
	var f family
	switch g.IntN(4) {
	case 0:
		code += fmt.Sprintf("const %s = class %s %s;\n", base, g.OneOf("", g.uniqueName("Inner")), g.classBody(module, &f, false))
	case 1:
		// Each application of a mixin has private members of its own.
		mixin := g.claim(&g.topLevel)
		f.mixin = true
		code += fmt.Sprintf("const %s = (Parent) => class extends Parent %s;\n", mixin, g.classBody(module, &f, true))
		code += fmt.Sprintf("const %s = %s(%[2]s(class {}));\n", base, mixin)
	default:
		code += fmt.Sprintf("%sclass %s %s\n", g.OneOf("", "export "), base, g.classBody(module, &f, false))
	}
	code += fmt.Sprintf("class %s extends %s %s\n", derived, base, g.classBody(module, &f, true))

	// One object lasts from run to run. The top level makes it, or the first run does.
	calls := ""
	if g.OneIn(2) {
		code += fmt.Sprintf("const %s = new %s();", held, derived)
	} else {
		code += fmt.Sprintf("let %s;", held)
		calls = fmt.Sprintf("%s ??= new %s();\n", held, derived)
	}
	calls += fmt.Sprintf(`say(%[1]s.name, %[2]s.name, %[1]s.length, %[3]s instanceof %[1]s);
	for (const target of [%[3]s, new %[1]s(3), Object.create(%[3]s), Object.freeze(new %[2]s()), {}]) {
		for (const key of %[4]s) say(key, attempt(() => %[2]s.prototype[key].call(target, 2)));
		for (const key of %[5]s) say(key, attempt(() => target[key]++), attempt(() => target[key]));
		say(target, %[1]s.owns(target), %[2]s.owns(target));
	}
	for (const target of [%[1]s, %[2]s]) {
		for (const key of %[6]s) say(key, attempt(() => target[key](4)));
		say({ ...target }, %[1]s.owns(target));
	}`, base, derived, held, list(f.methods), list(f.getters), list(f.statics))
	return Piece{Kind: "class", Code: code + g.probe(module, probe, calls)}
}

func list(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = `"` + name + `"`
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func (g *generator) classBody(module *scope, f *family, extends bool) string {
	var lines, private []string
	instance, static := &side{}, &side{prefix: "static "}
	if len(f.methods) > 0 {
		overridden := seeded.Pick(g.Dice, f.methods)
		lines = append(lines, fmt.Sprintf("%s(value) {\nreturn super.%[1]s(value) + 1;\n}", overridden))
	}
	for range g.Between(3, 6) {
		at := seeded.Pick(g.Dice, []*side{instance, instance, static})
		var name string
		if g.OneIn(3) {
			name = g.claim(&f.public)
		} else {
			name = "#" + g.claim(&private)
		}
		lines = append(lines, g.member(module, f, at, name))
	}

	// These use whatever has been declared, which would otherwise go unseen if it is private.
	method, staticMethod := g.claim(&f.public), g.claim(&f.public)
	f.methods, f.statics = append(f.methods, method), append(f.statics, staticMethod)
	lines = append(lines, instance.summary(method), static.summary(staticMethod))
	var brands []string
	for _, name := range private {
		brands = append(brands, "#"+name+" in target")
	}
	lines = append(lines, fmt.Sprintf("static owns(target) {\nreturn [%s];\n}", strings.Join(brands, ", ")))

	if g.OneIn(2) {
		start := ""
		if extends {
			start = "super();\n"
		}
		body := instance.scope(module)
		body.function.constructor = true
		lines = append(lines, fmt.Sprintf("constructor(given = 1) {\n%ssay(given);\n%s\n}", start, g.block(body)))
	}
	if g.OneIn(2) {
		lines = append(lines, fmt.Sprintf("static {\n%s\n}", g.block(static.scope(module))))
	}
	return "{\n" + strings.Join(lines, "\n") + "\n}"
}

// scope gives the scope of a member's body or initializer, where this has the members so far.
func (at *side) scope(module *scope) *scope {
	s := module.enter(&function{})
	for _, member := range at.members {
		s.declare(member)
	}
	body := s.child()
	body.depth = s.depth
	return body
}

func (at *side) summary(name string) string {
	var changes, values []string
	for _, member := range at.members {
		if member.callable {
			values = append(values, member.text+"(value)")
			continue
		}
		values = append(values, member.text)
		changes = append(changes, member.text+" += 1;")
	}
	return fmt.Sprintf("%s%s(value) {\nsay(%s);\n%s\nreturn value;\n}", at.prefix, name, strings.Join(values, ", "), strings.Join(changes, "\n"))
}

func (g *generator) member(module *scope, f *family, at *side, name string) string {
	private := strings.HasPrefix(name, "#")
	self := variable{text: "this." + name, member: true}
	var text string
	switch g.IntN(6) {
	case 0:
		self.callable = true
		text = name + g.functionIn(at.scope(module), function{})
		if !private && at.prefix == "" {
			f.methods = append(f.methods, name)
		} else if !private {
			f.statics = append(f.statics, name)
		}
	case 1:
		self.callable = true
		text = fmt.Sprintf("%s = %s;", name, g.functionTail(at.scope(module), function{arrow: true}))
	case 2:
		s := at.scope(module)
		setter := "say(value);"
		if target := g.find(s, isAssignable); target != "" {
			setter = target + " = value;"
		}
		text = fmt.Sprintf("get %s() {\nreturn %s;\n}\n%sset %[1]s(value) {\n%[4]s\n}", name, g.expression(s), at.prefix, setter)
		if !private && at.prefix == "" {
			f.getters = append(f.getters, name)
		}
	default:
		text = fmt.Sprintf("%s = %s;", name, g.expression(at.scope(module)))
	}
	// A mixin's second application overrides the first's public members, with ones that throw until its own fields are set.
	if private || !f.mixin {
		at.members = append(at.members, self)
	}
	return at.prefix + text
}
