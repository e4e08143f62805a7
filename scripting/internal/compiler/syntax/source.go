package syntax

import (
	"sort"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
	"github.com/go-sourcemap/sourcemap"

	"github.com/filbert/filbert/storage/diag"
)

// Hooks is the variable through which compiled code reaches the runtime. No script can spell it.
const Hooks = "<hooks>"

// Hook makes a call of one of the runtime's functions.
func Hook(name string, at file.Idx, args ...ast.Expression) *ast.CallExpression {
	return Call(Dot(Identifier(Hooks, at), name, at), at, args...)
}

// Source is a built file, and the way from an offset in it back to what the author wrote.
type Source struct {
	Path string
	Code string
	File *file.File

	mappings   *sourcemap.Consumer // nil if the file has no code
	lineStarts []int
}

// Parse reads built code, with its source map.
func Parse(path, code, sourceMap string) (*Source, *ast.Program, error) {
	source := &Source{Path: path, Code: code, lineStarts: make([]int, 1, strings.Count(code, "\n")+1)}
	for offset := range len(code) {
		if code[offset] == '\n' {
			source.lineStarts = append(source.lineStarts, offset+1)
		}
	}
	if sourceMap != "" {
		source.mappings, _ = sourcemap.Parse("", []byte(countFromOne(sourceMap))) // a file with no code has an empty map, which is refused
	}
	program, err := parse(path, code, sourceMap)
	if list, ok := err.(parser.ErrorList); ok && len(list) > 0 { //nolint:errorlint // the parser returns it bare
		return nil, nil, diag.Errorf(source.Place(file.Idx(list[0].Offset+1)), "the script engine cannot run this: %s", list[0].Message)
	}
	if err != nil {
		return nil, nil, diag.Errorf(diag.Place{File: path}, "the script engine cannot run this: %v", err)
	}
	source.File = program.File
	source.File.SetSourceMap(source.mappings)
	return source, program, nil
}

func (s *Source) lookUp(at file.Idx) (place diag.Place, name string) {
	place.File = s.Path
	if s.mappings == nil {
		return place, ""
	}
	offset := max(int(at)-1, 0)
	line := sort.SearchInts(s.lineStarts, offset+1)
	_, name, row, column, found := s.mappings.Source(line, offset-s.lineStarts[line-1]+1)
	if found {
		place.Line, place.Column = row, column+1
	}
	return place, name
}

// Place gives where the author wrote what is at an offset. Code that esbuild made up has no line, or the file's first place.
func (s *Source) Place(at file.Idx) diag.Place {
	place, _ := s.lookUp(at)
	return place
}

// MappedName gives the name that the author wrote at an offset, if esbuild wrote another.
func (s *Source) MappedName(at file.Idx) string {
	_, name := s.lookUp(at)
	return name
}

// Name gives a variable's name from before esbuild numbered it: x for the x2 that shadows another x.
func (s *Source) Name(variable *ast.Identifier) string {
	spelling := variable.Name.String()
	stem := strings.TrimRight(spelling, "0123456789")
	if stem == spelling {
		return spelling
	}
	// An identifier with no mapping of its own finds the one before it, whose name does not fit.
	if name := s.MappedName(variable.Idx); strings.HasPrefix(name, stem) && strings.HasPrefix(spelling, name) {
		return name
	}
	return spelling
}
