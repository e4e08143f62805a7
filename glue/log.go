package glue

import (
	"fmt"
	"math"
	"strings"

	"github.com/dop251/goja"
)

// maxLogLines is how much one step may log, so that a flood cannot stall or fill the host.
const maxLogLines = 10_000

type logBudget struct {
	step  int64
	lines int
}

// ResetLog gives a console line or a reload the whole of a step's allowance.
func (b *Bindings) ResetLog() { b.logged.lines = 0 }

func (c call) log(level string, args []goja.Value) goja.Value {
	if step := c.world.Time().Step; step != c.logged.step {
		c.logged = logBudget{step: step}
	}
	switch c.logged.lines++; {
	case c.logged.lines <= maxLogLines:
		c.host.Log(level, c.formatLine(args))
	case c.logged.lines == maxLogLines+1:
		c.host.Log("overflow", fmt.Sprintf("scripts logged more than the limit of %d lines in one step; the rest are left out", maxLogLines))
	}
	return goja.Undefined()
}

// formatLine joins the arguments, after filling in a first string's %s, %d and the like.
func (b *Bindings) formatLine(args []goja.Value) string {
	var parts []string
	if len(args) > 1 && goja.IsString(args[0]) && !tooLong(args[0]) {
		var line strings.Builder
		pattern := args[0].String()
		args = args[1:]
		for i := 0; i < len(pattern); i++ {
			switch rest := pattern[i:]; {
			case strings.HasPrefix(rest, "%%"):
				line.WriteByte('%')
				i++
			case len(rest) > 1 && rest[0] == '%' && strings.IndexByte("sdifoOjc", rest[1]) >= 0 && len(args) > 0:
				line.WriteString(b.substitute(rest[1], args[0]))
				args = args[1:]
				i++
			default:
				line.WriteByte(rest[0])
			}
		}
		parts = append(parts, line.String())
	}
	for _, arg := range args {
		parts = append(parts, b.Format(arg))
	}
	return strings.Join(parts, " ")
}

func (b *Bindings) substitute(verb byte, value goja.Value) string {
	_, isObject := value.(*goja.Object)
	_, isSymbol := value.(*goja.Symbol)
	switch {
	case verb == 'c':
		return ""
	case verb == 'j':
		return b.ToJSON(value).String()
	case verb == 's' && isObject:
		return (&printer{Bindings: b}).show(value)
	case verb == 's' || goja.IsBigInt(value):
		return b.Format(value)
	case verb == 'o' || verb == 'O':
		return (&printer{Bindings: b, depth: formatDepth}).show(value)
	case isObject || isSymbol:
		return "NaN"
	case verb == 'i':
		return formatPrimitive(b.vm.ToValue(math.Trunc(value.ToFloat())))
	}
	return formatPrimitive(value.ToNumber())
}

func logCalls() *category {
	l := &category{name: "Log", exported: "console", form: globalForm, doc: "Output, formatted much as in Node."}
	for _, level := range []string{"log", "info", "debug", "warn", "error"} {
		l.method(level+"(...values: unknown[]): void", Pure, "Logs a line at this level.", func(c call) goja.Value { return c.log(level, c.Arguments) })
	}
	for _, alias := range []string{"dir", "table", "trace", "group"} {
		l.method(alias+"(...values: unknown[]): void", Pure, "The same as log.", func(c call) goja.Value { return c.log("log", c.Arguments) })
	}
	l.method("groupEnd(): void", Pure, "Does nothing.", func(call) goja.Value { return goja.Undefined() })
	l.method("assert(condition: unknown, ...values: unknown[]): void", Pure, "Logs an error unless the condition holds.", func(c call) goja.Value {
		if c.Argument(0).ToBoolean() {
			return goja.Undefined()
		}
		return c.log("error", []goja.Value{c.value(strings.TrimSuffix("Assertion failed: "+c.formatLine(c.Arguments[min(1, len(c.Arguments)):]), ": "))})
	})
	labelCalls(l)
	return l
}
