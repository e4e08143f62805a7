package scripting

import (
	"fmt"
	"strings"
	"time"

	"github.com/filbert/filbert/internal/plural"
	"github.com/filbert/filbert/scripting/internal/live"
	"github.com/filbert/filbert/scripting/internal/loader"
	"github.com/filbert/filbert/storage/diag"
)

// Changes is what a reload did to the running game. Its fields are:
//
//	Files     []string    // those that changed
//	Scripts   []string    // those whose instances took new code
//	Instances int         // how many instances did
//	Kept      []KeptValue // edited defaults that did not apply
//	Restarted []string    // tasks that began again, as Script.method
//	OldCode   []OldCode   // edited functions that still run as they were
//	Parked    int         // instances whose class is gone; their state is kept
//	Gone      []string    // the scripts of the parked instances
//	Revived   int         // instances that were parked or paused, and run again
//	Notes     []string    // anything else that the author should know
//	Warnings  diag.List   // they have gone to WorldOptions.Report too
type Changes = live.Report

// KeptValue is an edited default that did not apply, and why. Its fields are:
//
//	Name   string // such as "Hero.stats.armor"
//	Reason Reason // a kind of string: "play has changed it" or "the scene overrides it"
//	Count  int    // of the instances that kept it
type KeptValue = live.Kept

// OldCode is an edited or deleted function that a closure or a suspended call still runs as it was. Its fields are:
//
//	Function string     // its name
//	Place    diag.Place // where it was written
//	Count    int        // of the closures and calls
//	Why      string     // why it could not take the new code, and what to do
type OldCode = live.OldCode

// StateEntry is one value of a script that is not a @field. Its fields are:
//
//	Name string // as the author wrote it, such as "#timer"
//	Text string // as the console shows it, cut short if it is long
type StateEntry = live.StateEntry

// ReloadReport is the outcome of one reload.
type ReloadReport struct {
	Mod  string `json:"mod,omitempty"` // "" for the game itself
	Full bool   `json:"full,omitempty"`
	// Build was spent off the world's goroutine, and Commit on it.
	Build  time.Duration `json:"build"`
	Commit time.Duration `json:"commit"`
	// Errors is not empty if the reload failed, and so changed nothing.
	Errors diag.List `json:"errors,omitempty"`
	Changes
}

func newReloadReport(outcome loader.Outcome) *ReloadReport {
	report := &ReloadReport{Mod: outcome.Mod, Full: outcome.Full, Build: outcome.Build, Commit: outcome.Commit, Errors: diag.From(outcome.Err)}
	if outcome.Changes != nil {
		report.Changes = *outcome.Changes
	}
	return report
}

func listed(names []string) string {
	const shown = 3
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// String gives the report for people. A quiet reload is one line.
func (r *ReloadReport) String() string {
	if len(r.Errors) > 0 {
		if r.Mod != "" {
			return fmt.Sprintf("reload of the mod %s failed; its last good code runs on", r.Mod)
		}
		return "reload failed; the last good code runs on"
	}
	var text strings.Builder
	took := (r.Build + r.Commit).Round(100 * time.Microsecond)
	switch {
	case r.Full:
		fmt.Fprintf(&text, "reloaded fully in %v: %s made anew", took, plural.Count(r.Instances, "instance"))
	case len(r.Files) == 0:
		text.WriteString("reloaded: no script has changed")
	case r.Instances == 0:
		fmt.Fprintf(&text, "reloaded %s in %v", listed(r.Files), took)
	default:
		fmt.Fprintf(&text, "reloaded %s in %v: %s of %s", listed(r.Files), took, plural.Count(r.Instances, "instance"), listed(r.Scripts))
	}
	line := func(format string, args ...any) { fmt.Fprintf(&text, "\n  "+format, args...) }
	for _, kept := range r.Kept {
		line("kept %s, whose default was edited: %s", kept.Name, kept.Reason)
		if kept.Count > 1 {
			fmt.Fprintf(&text, " (%d instances)", kept.Count)
		}
	}
	for _, task := range r.Restarted {
		line("restarted the task %s", task)
	}
	for _, old := range r.OldCode {
		line("still running old code: %s at %s (%s): %s", old.Function, old.Place, plural.Count(old.Count, "call"), old.Why)
	}
	if r.Parked > 0 {
		line("parked %s of %s, whose class is gone; the state is kept until it is back", plural.Count(r.Parked, "instance"), listed(r.Gone))
	}
	if r.Revived > 0 {
		line("revived %s", plural.Count(r.Revived, "instance"))
	}
	for _, note := range r.Notes {
		line("%s", note)
	}
	return text.String()
}
