// Package diag holds the one diagnostic type that the builder, the runtime and
// the file readers share. Terminals and pages only render it.
package diag

import (
	"errors"
	"fmt"
	"strings"
)

// Severity says whether a diagnostic stopped something from happening.
type Severity string

// The severities. The zero value reads as Error.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Place is a position in a project file. Line and Column count from 1; 0 is unknown.
type Place struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// String gives "file:line:column", leaving out what is unknown.
func (p Place) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Frame is one call of a script's stack.
type Frame struct {
	Function string `json:"function,omitempty"`
	Place
}

// Diagnostic is a problem as data: what, where, and what to try.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Place
	Source     string   `json:"source,omitempty"` // the text of the line
	Stack      []Frame  `json:"stack,omitempty"`
	Script     string   `json:"script,omitempty"`
	Entity     string   `json:"entity,omitempty"`
	Count      int      `json:"count,omitempty"` // instances that hit the same fault
	Notes      []string `json:"notes,omitempty"`
	Suggestion string   `json:"suggestion,omitempty"` // the name that was probably meant
}

// Errorf makes an error at a place.
func Errorf(at Place, format string, args ...any) *Diagnostic {
	return &Diagnostic{Severity: Error, Place: at, Message: fmt.Sprintf(format, args...)}
}

// Warnf makes a warning at a place.
func Warnf(at Place, format string, args ...any) *Diagnostic {
	return &Diagnostic{Severity: Warning, Place: at, Message: fmt.Sprintf(format, args...)}
}

// Suggest fills in the candidate nearest to name, if one is near, and returns d.
func (d *Diagnostic) Suggest(name string, candidates []string) *Diagnostic {
	d.Suggestion = Nearest(name, candidates)
	return d
}

// IsError reports whether d is more than a warning.
func (d *Diagnostic) IsError() bool { return d.Severity == Error || d.Severity == "" }

// Error gives the one-line form.
func (d *Diagnostic) Error() string {
	if at := d.Place.String(); at != "" {
		return at + ": " + d.text()
	}
	return d.text()
}

func (d *Diagnostic) text() string {
	if d.Suggestion != "" {
		return fmt.Sprintf("%s; did you mean %q?", d.Message, d.Suggestion)
	}
	return d.Message
}

// List is several diagnostics as one error.
type List []*Diagnostic

// Error gives one line for each diagnostic.
func (l List) Error() string {
	lines := make([]string, len(l))
	for i, d := range l {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}

// Err returns the list if it holds an error, and nil if it holds only warnings.
func (l List) Err() error {
	for _, d := range l {
		if d.IsError() {
			return l
		}
	}
	return nil
}

// From unpacks any error into diagnostics.
func From(err error) List {
	var list List
	var one *Diagnostic
	switch {
	case err == nil:
		return nil
	case errors.As(err, &list):
		return list
	case errors.As(err, &one):
		return List{one}
	}
	return List{{Severity: Error, Message: err.Error()}}
}
