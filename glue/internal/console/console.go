// Package console is what lies behind a script's `console`: the format of a
// line, the limit on lines in a step, and the counters and stopwatches.
package console

import (
	"fmt"
	"time"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/values"
)

// maxLines is how much one step may log, so that a flood cannot stall or fill the host.
const maxLines = 10_000

// Host receives the lines.
type Host interface{ Log(level, text string) }

// Console is the console of one realm.
type Console struct {
	// Now is the clock of the stopwatches. It is the real one, which only the log can see.
	Now func() time.Time

	values *values.Converter
	host   Host

	step    int64 // the one that lines counts
	lines   int
	counts  map[string]int
	started map[string]time.Time
}

// New makes a console for the realm and the world of a converter.
func New(converter *values.Converter, host Host) *Console {
	return &Console{Now: time.Now, values: converter, host: host, counts: map[string]int{}, started: map[string]time.Time{}}
}

// ResetLimit gives a console line or a reload the whole of a step's allowance.
func (c *Console) ResetLimit() { c.lines = 0 }

// Log passes one line to the host, unless the step has had its fill or the running code is silenced.
func (c *Console) Log(level string, args ...goja.Value) {
	if step := c.values.World.Time().Step; step != c.step {
		c.step, c.lines = step, 0
	}
	c.lines++
	switch {
	case !c.values.Gate.Heard():
	case c.lines <= maxLines:
		c.host.Log(level, c.Line(args))
	case c.lines == maxLines+1:
		c.host.Log("overflow", fmt.Sprintf("scripts logged more than the limit of %d lines in one step; the rest are left out", maxLines))
	}
}

func (c *Console) logText(text string) { c.Log("log", c.values.Realm.VM.ToValue(text)) }

// Count logs how often it has been called with a label.
func (c *Console) Count(label string) {
	c.counts[label]++
	c.logText(fmt.Sprintf("%s: %d", label, c.counts[label]))
}

// CountReset starts a count again.
func (c *Console) CountReset(label string) { delete(c.counts, label) }

// Time starts a stopwatch.
func (c *Console) Time(label string) { c.started[label] = c.Now() }

// TimeLog logs a stopwatch's time.
func (c *Console) TimeLog(label string) {
	started, found := c.started[label]
	if !found {
		c.logText(label + ": console.time has not been called with this label")
		return
	}
	c.logText(fmt.Sprintf("%s: %.3fms", label, c.Now().Sub(started).Seconds()*1000))
}

// TimeEnd logs a stopwatch's time, and ends it.
func (c *Console) TimeEnd(label string) {
	c.TimeLog(label)
	delete(c.started, label)
}
