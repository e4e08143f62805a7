package glue

import (
	"fmt"
	"time"

	"github.com/dop251/goja"
)

// logLabels holds console's counters and stopwatches. These use the real clock, which only the log can see.
type logLabels struct {
	counts  map[string]int
	started map[string]time.Time
}

func labelCalls(l *category) {
	add := func(name, doc string, run func(labels *logLabels, label string) (line string)) {
		l.method(name+"(label?: string): void", Pure, doc, func(c call) goja.Value {
			label := "default"
			if c.has(0) {
				label = c.Format(c.Argument(0))
			}
			if c.labels.counts == nil {
				c.labels = logLabels{map[string]int{}, map[string]time.Time{}}
			}
			if line := run(&c.labels, label); line != "" {
				return c.log("log", []goja.Value{c.value(line)})
			}
			return goja.Undefined()
		})
	}
	add("count", "Logs how often it has been called with this label.", func(labels *logLabels, label string) string {
		labels.counts[label]++
		return fmt.Sprintf("%s: %d", label, labels.counts[label])
	})
	add("countReset", "Starts a count again.", func(labels *logLabels, label string) string {
		delete(labels.counts, label)
		return ""
	})
	add("time", "Starts a stopwatch, on the real clock.", func(labels *logLabels, label string) string {
		labels.started[label] = time.Now()
		return ""
	})
	add("timeLog", "Logs a stopwatch's time.", (*logLabels).elapsed)
	add("timeEnd", "Logs a stopwatch's time, and ends it.", func(labels *logLabels, label string) string {
		defer delete(labels.started, label)
		return labels.elapsed(label)
	})
}

func (l *logLabels) elapsed(label string) string {
	started, found := l.started[label]
	if !found {
		return label + ": console.time has not been called with this label"
	}
	return fmt.Sprintf("%s: %.3fms", label, time.Since(started).Seconds()*1000)
}
