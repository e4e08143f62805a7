package tools

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/diag"
)

// terminal is where a command reads and writes. ctx ends at Ctrl-C.
type terminal struct {
	ctx      context.Context
	in       io.Reader
	out, err io.Writer
	// diverted, if set, takes the next Ctrl-C in place of ctx.
	diverted atomic.Pointer[func()]
	// rewinder, if set, is a world whose rewind a Ctrl-C cancels, in place of ctx.
	rewinder atomic.Pointer[scripting.World]
}

// print, note and report ignore errors, since a closed terminal leaves nowhere to tell of one.
func (t *terminal) print(text string) { _, _ = io.WriteString(t.out, text+"\n") }

func (t *terminal) note(text string) { _, _ = io.WriteString(t.err, text+"\n") }

func (t *terminal) report(problem *diag.Diagnostic) { _, _ = io.WriteString(t.err, problem.Render()) }

func (t *terminal) interrupted() bool { return t.ctx.Err() != nil }

// divertInterrupt makes one Ctrl-C close pressed, and not end the command, until restore is called.
func (t *terminal) divertInterrupt() (pressed <-chan struct{}, restore func()) {
	signal := make(chan struct{})
	t.diverted.Store(new(func() { close(signal) }))
	return signal, func() { t.diverted.Store(nil) }
}

// takeInterrupt reports whether a Ctrl-C was diverted, or has cancelled a rewind. Any goroutine may call it.
func (t *terminal) takeInterrupt() bool {
	take := t.diverted.Swap(nil)
	if take != nil {
		(*take)()
		return true
	}
	world := t.rewinder.Load()
	return world != nil && world.CancelRewind()
}

// lines reads on its own goroutine, so that a save is taken up while the console waits.
func (t *terminal) lines() <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		reader := bufio.NewReader(t.in)
		for {
			line, err := reader.ReadString('\n')
			select {
			case lines <- line:
			case <-t.ctx.Done():
				return
			}
			if err != nil {
				return
			}
		}
	}()
	return lines
}

// worldOptions sends what scripts log to standard output, and all else to standard error.
func (t *terminal) worldOptions() scripting.WorldOptions {
	return scripting.WorldOptions{
		Log: func(level, text string) {
			if level == "warn" || level == "error" {
				t.note(text)
			} else {
				t.print(text)
			}
		},
		History:  true,
		Progress: t.rewindProgress(),
		Report:   t.report,
		Reloaded: func(report *scripting.ReloadReport) { t.note(report.String()) },
	}
}

func (t *terminal) rewindProgress() func(done, total int) {
	const format = "rewinding: %d of %d steps simulated again"
	plain, hinting := t.progress(format), t.progress(format+"; Ctrl-C cancels")
	return func(done, total int) {
		if world := t.rewinder.Load(); world != nil && world.CanCancelRewinds() {
			hinting(done, total)
		} else {
			plain(done, total)
		}
	}
}

// progress tells of long work about once a second. format takes the two numbers.
func (t *terminal) progress(format string) func(done, total int) {
	var told time.Time
	return func(done, total int) {
		if done < total && time.Since(told) >= time.Second {
			told = time.Now()
			t.note(fmt.Sprintf(format, done, total))
		}
	}
}
