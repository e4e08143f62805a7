package debug

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/live"
)

// This file reads and applies a breakpoint's condition, hit count and message.

type rules struct {
	id        int
	condition *live.Expression // may be nil
	counts    func(hits int64) bool
	hits      *tally
	log       []logPart // nil unless it is a log point
}

// logPart is some text, and then perhaps an expression.
type logPart struct {
	text       string
	expression *live.Expression
}

func readRules(request Request) (read rules, err error) {
	read.hits = &tally{}
	if request.Line < 1 {
		return read, errors.New("lines count from 1")
	}
	if strings.TrimSpace(request.Condition) != "" {
		if read.condition, err = live.Compile(request.Condition); err != nil {
			return read, fmt.Errorf("the condition is wrong: %w", err)
		}
	}
	if read.counts, err = readHits(request.Hits); err != nil {
		return read, err
	}
	read.log, err = readLog(request.Log)
	return read, err
}

var hitsPattern = regexp.MustCompile(`^\s*(={0,3}|>=?|<=?|%)\s*(\d{1,15})\s*$`)

func readHits(text string) (func(int64) bool, error) {
	if strings.TrimSpace(text) == "" {
		return func(int64) bool { return true }, nil
	}
	parts := hitsPattern.FindStringSubmatch(text)
	if parts == nil {
		return nil, fmt.Errorf("the hit count %q is not a number, alone or after one of == > >= < <= %%", text)
	}
	n, _ := strconv.ParseInt(parts[2], 10, 64) // the pattern has checked it
	switch parts[1] {
	case ">":
		return func(hits int64) bool { return hits > n }, nil
	case ">=":
		return func(hits int64) bool { return hits >= n }, nil
	}
	if n == 0 {
		return nil, fmt.Errorf("the hit count %q would never stop, since hits count from 1", text)
	}
	switch parts[1] {
	case "<":
		return func(hits int64) bool { return hits < n }, nil
	case "<=":
		return func(hits int64) bool { return hits <= n }, nil
	case "%":
		return func(hits int64) bool { return hits%n == 0 }, nil
	}
	return func(hits int64) bool { return hits == n }, nil
}

// readLog takes an expression to end at the first } that makes it whole, so that it may have braces and strings of its own.
func readLog(message string) (parts []logPart, err error) {
	for message != "" {
		text, rest, opens := strings.Cut(message, "{")
		part := logPart{text: text}
		message, err = "", nil
		for end := 0; opens && part.expression == nil; end++ {
			next := strings.IndexByte(rest[end:], '}')
			if next < 0 && err == nil {
				return nil, errors.New("the message has a { with no }")
			} else if next < 0 {
				return nil, fmt.Errorf("an expression in the message is wrong: %w", err)
			}
			end += next
			expression, problem := live.Compile(rest[:end])
			if part.expression, message = expression, rest[end+1:]; err == nil {
				err = problem
			}
		}
		parts = append(parts, part)
	}
	return parts, nil
}

// tryBreakpoints gives a stop the breakpoints that hit, and writes the messages of log points.
func (d *Debugger) tryBreakpoints(stop *Stop, points []*breakpoint) {
	for _, point := range points {
		point.hits.try(stop.Position)
		holds := true
		if point.condition != nil {
			if err := stop.look(point.condition, func(value goja.Value) { holds = value.ToBoolean() }); err != nil {
				stop.Text, stop.Breakpoints = "the breakpoint's condition failed: "+err.Error(), append(stop.Breakpoints, point.id)
				if d.heeded() {
					d.say(stop.activations()[0].Place, stop.Text)
				}
				continue
			}
		}
		switch {
		case !holds || !point.counts(point.hits.hit()):
		case point.log == nil:
			stop.Breakpoints = append(stop.Breakpoints, point.id)
		case !d.world.Muted() && d.options.Output != nil:
			d.options.Output(Output{Text: stop.message(point.log), Place: stop.activations()[0].Place})
		}
	}
}

func (s *Stop) message(parts []logPart) string {
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.text)
		if part.expression == nil {
			continue
		}
		shown := ""
		if err := s.look(part.expression, func(value goja.Value) { shown = s.runtime.Bindings.Printer.Format(value) }); err != nil {
			shown = "<" + err.Error() + ">"
		}
		text.WriteString(shown)
	}
	return text.String()
}

// look works an expression out in the innermost call.
func (s *Stop) look(expression *live.Expression, use func(goja.Value)) error {
	return s.unnoticed(func() { use(s.runtime.Evaluate(expression, &s.activations()[0], s.thrown)) })
}
