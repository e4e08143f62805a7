package syntax

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"

	"github.com/filbert/filbert/scripting/internal/memo"
)

// A built file starts with esbuild's helpers, which for a script with a @field are longer than most scripts.
// Many files start alike, and a tree never changes, so they share one tree for that part: their preamble.

var preambles memo.Table[*ast.Program]

// parse gives what goja's parser would for the whole code.
func parse(path, code, sourceMap string) (*ast.Program, error) {
	start := code[:preambleLength(code, unmappedLines(sourceMap))]
	if start != "" && !strings.HasPrefix(code[len(start):], "#!") { // which only the start of a file may have
		preamble, err := preambles.Get(start, func() (*ast.Program, error) { return parseFrom(path, start, 0) })
		if err == nil {
			if rest, err := parseFrom(path, code, len(start)); err == nil {
				return &ast.Program{
					Body: slices.Concat(preamble.Body, rest.Body), DeclarationList: slices.Concat(preamble.DeclarationList, rest.DeclarationList),
					File: file.NewFile(path, code, 1),
				}, nil
			}
		}
	}
	return parseFrom(path, code, 0) // which also gives any error its place
}

// preambleLength counts the lines at the start that declare a name such as __export, or go on with such a declaration.
// None of them may have a place in the source map: what the author wrote is known by its nodes, so those must be its file's own.
// That only proposes a place to cut. If both parts parse, it is between two statements, and any such cut gives the same tree.
func preambleLength(code string, unmapped int) (length int) {
	read := 0
	for line := range strings.Lines(code) {
		if unmapped == 0 || !strings.HasPrefix(line, "var __") && line[0] != ' ' && line[0] != '}' {
			break
		}
		read, unmapped = read+len(line), unmapped-1
		if line[0] != ' ' && strings.HasSuffix(line, ";\n") && !strings.Contains(line, "//") {
			length = read
		}
	}
	return length
}

// parseFrom reads the code after an offset, and gives its nodes their places in the whole.
func parseFrom(path, code string, offset int) (*ast.Program, error) {
	var files file.FileSet
	if offset > 0 {
		files.AddFile(path, code[:offset-1]) // a set leaves a gap of one between files
	}
	return parser.ParseFile(&files, path, code[offset:], 0, parser.WithDisableSourceMaps)
}
