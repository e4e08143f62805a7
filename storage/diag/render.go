package diag

import (
	"fmt"
	"strings"
)

const (
	maxSourceRunes = 160 // minified code has lines of megabytes
	maxFrames      = 8
)

// Render gives the form for terminals: the message, then the source line, the
// stack and the notes, ending in a newline.
func (d *Diagnostic) Render() string {
	var b strings.Builder
	if at := d.Place.String(); at != "" {
		b.WriteString(at + ": ")
	}
	if d.IsError() {
		b.WriteString("error: ")
	} else if d.Severity == Warning {
		b.WriteString("warning: ")
	}
	b.WriteString(d.text() + "\n")
	d.renderSource(&b)
	for i, frame := range d.Stack {
		if i == maxFrames {
			fmt.Fprintf(&b, "    … and %d more calls\n", len(d.Stack)-i)
			break
		}
		if frame.Function == "" {
			fmt.Fprintf(&b, "    at %s\n", frame.Place)
		} else {
			fmt.Fprintf(&b, "    at %s (%s)\n", frame.Function, frame.Place)
		}
	}
	if d.Script != "" {
		b.WriteString("    in script " + d.Script)
		if d.Entity != "" {
			fmt.Fprintf(&b, " on entity %q", d.Entity)
		}
		if d.Count > 1 {
			fmt.Fprintf(&b, " (%d times)", d.Count)
		}
		b.WriteString("\n")
	}
	for _, note := range d.Notes {
		b.WriteString("    note: " + note + "\n")
	}
	return b.String()
}

func (d *Diagnostic) renderSource(b *strings.Builder) {
	if strings.TrimSpace(d.Source) == "" {
		return
	}
	line, column := []rune(strings.ReplaceAll(d.Source, "\t", " ")), d.Column-1
	if len(line) > maxSourceRunes {
		start := max(0, min(column-maxSourceRunes/2, len(line)-maxSourceRunes))
		line, column = line[start:start+maxSourceRunes], column-start
	}
	gutter := fmt.Sprintf("  %4d | ", d.Line)
	b.WriteString(gutter + string(line) + "\n")
	if column >= 0 && column <= len(line) {
		b.WriteString(strings.Repeat(" ", len(gutter)-2) + "| " + strings.Repeat(" ", column) + "^\n")
	}
}

// LineOf returns one line of a text, counting from 1, or "" if there is none.
func LineOf(text string, line int) string {
	for content := range strings.Lines(text) {
		line--
		if line == 0 {
			return strings.TrimRight(content, "\r\n")
		}
	}
	return ""
}
