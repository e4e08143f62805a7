// Package unit turns one built file into a program that can run again in a live
// runtime, and links a set of such units.
package unit

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"

	"github.com/filbert/filbert/internal/gojaprivate"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/storage/diag"
)

// Data is a built file as recordings and bundles store it.
type Data struct {
	Path string `json:"path"`
	// Entry marks a file that is loaded for its own sake, and whose exported scripts count.
	Entry bool `json:"entry,omitempty"`
	// Dialect says what form Code has. It is 0 in version 1 recordings and bundles.
	Dialect int `json:"dialect,omitempty"`
	// Package marks a file that runs as it is: one of an npm package, or a project's CommonJS.
	// In dialect 0 it is an entry point, bundled whole.
	Package bool `json:"package,omitempty"`
	// ESModule marks a package file that was written as an ES module.
	ESModule bool   `json:"esModule,omitempty"`
	Source   string `json:"source,omitempty"`
	Code     string `json:"code"` // esbuild's CommonJS output
	Map      string `json:"map,omitempty"`
	// Own lists the abstract classes, which only the TypeScript shows. In dialect 0 it has other names too, which nothing reads.
	Own []string `json:"own,omitempty"`
	// Imports gives the path of the unit that each specifier means.
	Imports map[string]string `json:"imports,omitempty"`
}

// Dialect is that of the units that are built today.
const Dialect = 2

// AbstractPrefix goes before the name of an abstract class in Own.
const AbstractPrefix = "abstract "

// Digest identifies the content.
func (d *Data) Digest() string {
	sum := sha256.New()
	text := bufio.NewWriterSize(sum, 512)
	_, _ = fmt.Fprintf(text, "%q %t ", d.Path, d.Entry) // a hash cannot fail
	writeQuoted(text, d.Code)
	_ = text.WriteByte(' ')
	writeQuoted(text, d.Map)
	_ = text.Flush()
	if d.Dialect != 0 {
		_, _ = fmt.Fprintf(sum, " %d %t %t", d.Dialect, d.Package, d.ESModule)
	}
	for _, specifier := range slices.Sorted(maps.Keys(d.Imports)) {
		_, _ = fmt.Fprintf(sum, " %q %q", specifier, d.Imports[specifier])
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

// writeQuoted writes what %q would, which stored digests rest on. That is slow, so it is kept for the rare characters.
func writeQuoted(to *bufio.Writer, text string) {
	_ = to.WriteByte('"')
	plain := 0 // where the characters start that stand for themselves
	for i := 0; i < len(text); i++ {
		if c := text[i]; c >= ' ' && c <= '~' && c != '"' && c != '\\' {
			continue
		}
		_, _ = to.WriteString(text[plain:i])
		_, size := utf8.DecodeRuneInString(text[i:])
		var space [16]byte
		quoted := strconv.AppendQuote(space[:0], text[i:i+size])
		for _, c := range quoted[1 : len(quoted)-1] {
			_ = to.WriteByte(c)
		}
		i, plain = i+size-1, i+size
	}
	_, _ = to.WriteString(text[plain:])
	_ = to.WriteByte('"')
}

// Unit is a built file, compiled. It never changes, so runtimes may share it.
type Unit struct {
	Data
	*Compiled
	ID string // Data's Digest
}

// Compiled is what compiling learns of a file.
type Compiled struct {
	// Program gives a function. package.go describes a package file's, and package rewrite a project file's.
	Program  *goja.Program
	Requires []Require
	Exports  map[string]bool
	// AssignsHooks is true if the code names a hook of every step other than to define or call it.
	AssignsHooks bool

	// File holds a project file's tables, and Mode says how it was rewritten.
	File *resolve.File
	Mode rewrite.Mode
	// Helpers is the program of [rewrite.Helpers], which other files share. It is nil if the file calls none.
	Helpers *goja.Program
	// Sites and Instrumented are for a debugger, and are made when one first asks. Instrumented stands for Program.
	Sites        func() *rewrite.Sites
	Instrumented func() (*goja.Program, error)
	// bySource holds a project file's functions and classes.
	bySource map[gojaprivate.SourceID]resolve.Entry

	// FixedExports is for a package file that is an ES module.
	FixedExports []FixedExport
}

type (
	// Require is one imported specifier.
	Require = resolve.Require
	// Use is an imported name.
	Use = resolve.NamedUse
)

// New pairs compiled code with data whose imports are resolved.
func New(data Data, compiled *Compiled) *Unit { return &Unit{data, compiled, data.Digest()} }

// WrittenAt gives the function or class that was written at a place in a project file, or nil.
func (c *Compiled) WrittenAt(source gojaprivate.SourceID) resolve.Entry { return c.bySource[source] }

// PlaceOf turns goja's mapped position, whose columns count from 0, into a place.
func PlaceOf(path string, position file.Position) diag.Place {
	return diag.Place{File: path, Line: position.Line, Column: position.Column + 1}
}

// Explain adds the source line to a diagnostic that is in this file.
func (d *Data) Explain(problem *diag.Diagnostic) *diag.Diagnostic {
	problem.Source = diag.LineOf(d.Source, problem.Line)
	return problem
}
