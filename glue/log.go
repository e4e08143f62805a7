package glue

import (
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/console"
	"github.com/filbert/filbert/glue/internal/gate"
)

func logCalls() *category {
	l := &category{Name: "Log", Exported: "console", Form: calls.GlobalForm, Doc: "Output, formatted much as in Node."}
	logAt := func(level string) calls.Body {
		return func(c call) goja.Value {
			c.Console.Log(level, c.Rest()...)
			return goja.Undefined()
		}
	}
	for _, level := range []string{"log", "info", "debug", "warn", "error"} {
		l.Method(level+"(...values: unknown[]): void", gate.Pure, "Logs a line at this level.", logAt(level))
	}
	for _, alias := range []string{"dir", "table", "group"} {
		l.Method(alias+"(...values: unknown[]): void", gate.Pure, "The same as log.", logAt("log"))
	}
	l.Method("trace(...values: unknown[]): void", gate.Pure, "Logs a line, and under it the calls that led here.", func(c call) goja.Value {
		text := c.Console.Line(c.Rest())
		if len(c.Rest()) == 0 {
			text = "Trace"
		}
		for _, frame := range c.Stack() {
			if frame.Function == "" {
				text += fmt.Sprintf("\n    at %s", frame.Place)
			} else {
				text += fmt.Sprintf("\n    at %s (%s)", frame.Function, frame.Place)
			}
		}
		c.Console.Log("log", c.Result(text))
		return goja.Undefined()
	})
	l.Method("groupEnd(): void", gate.Pure, "Does nothing.", func(call) goja.Value { return goja.Undefined() })
	l.Method("assert(condition: unknown, ...values: unknown[]): void", gate.Pure, "Logs an error unless the condition holds.",
		func(c call, condition arg) goja.Value {
			if !condition.Value.ToBoolean() {
				c.Console.Log("error", c.Result(strings.TrimSuffix("Assertion failed: "+c.Console.Line(c.Rest()), ": ")))
			}
			return goja.Undefined()
		})
	labelled := func(name, doc string, run func(*console.Console, string)) {
		l.Method(name+"(label?: string): void", gate.Pure, doc, func(c call, label arg) goja.Value {
			if label.Given() {
				run(c.Console, c.Printer.Format(label.Value))
			} else {
				run(c.Console, "default")
			}
			return goja.Undefined()
		})
	}
	labelled("count", "Logs how often it has been called with this label.", (*console.Console).Count)
	labelled("countReset", "Starts a count again.", (*console.Console).CountReset)
	labelled("time", "Starts a stopwatch, on the real clock.", (*console.Console).Time)
	labelled("timeLog", "Logs a stopwatch's time.", (*console.Console).TimeLog)
	labelled("timeEnd", "Logs a stopwatch's time, and ends it.", (*console.Console).TimeEnd)
	return l
}
