package differential

import (
	"cmp"
	"fmt"
	"strings"
)

// expression gives an expression whose value is a number, or undefined if it reads a var too early.
func (g *generator) expression(s *scope) string { return g.nested(s, 2) }

func (g *generator) nested(s *scope, depth int) string {
	if depth == 0 || g.OneIn(4) {
		return g.operand(s)
	}
	inner := func() string { return g.nested(s, depth-1) }
	if s.function.async && g.OneIn(3) {
		return fmt.Sprintf(g.OneOf("(await %s)", "(await Promise.resolve(%s))"), inner())
	}
	if s.function.generator && g.OneIn(4) {
		return fmt.Sprintf("(yield %s)", inner())
	}
	switch g.IntN(9) {
	case 0, 1:
		if target := g.find(s, isAssignable); target != "" {
			return "(" + g.assignment(target, inner()) + ")"
		}
	case 2, 3:
		if callee := g.find(s, isCallable); callee != "" {
			return fmt.Sprintf(g.OneOf("%s(%s)", "%s(%s, 2, 3)", "%s?.(%s)", "%s(...[%s, 1])"), callee, inner())
		}
	case 4:
		return fmt.Sprintf("(%s %% 2 ? %s : %s)", inner(), inner(), inner())
	case 5:
		return fmt.Sprintf("(%s %s %s)", inner(), g.OneOf("&&", "||", "??", ","), inner())
	case 6:
		// A shorthand member keeps its key, whatever becomes of the variable's name.
		if name := g.find(s, func(v *variable) bool { return isNumber(v) && !v.member }); name != "" {
			return fmt.Sprintf("({ %s }).%[1]s", name)
		}
	}
	return fmt.Sprintf("((%s %s %s) %% 1000 | 0)", inner(), g.OneOf("+", "-", "*", "^"), inner())
}

func (g *generator) operand(s *scope) string {
	switch {
	case g.OneIn(4):
		return g.number()
	case s.function.hasArguments && g.OneIn(8):
		return g.OneOf("arguments.length", "arguments[0]")
	}
	return cmp.Or(g.find(s, isNumber), g.number())
}

// assignment gives an expression that changes target, and whose value is a number.
func (g *generator) assignment(target, value string) string {
	switch g.IntN(8) {
	case 0:
		return fmt.Sprintf(g.OneOf("%s++", "--%s"), target)
	case 1:
		if strings.Contains(target, "#") {
			break // it may be a setter, and esbuild loses which
		}
		return fmt.Sprintf("[%s = %s] = [%s], %[1]s", target, g.number(), value)
	case 2:
		return fmt.Sprintf("({ key: %s } = { key: %s }), %[1]s", target, value)
	}
	return fmt.Sprintf("%s %s %s", target, g.OneOf("=", "=", "+=", "-=", "^=", "||=", "&&=", "??="), value)
}
