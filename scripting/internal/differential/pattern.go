package differential

import (
	"embed"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/filbert/filbert/scripting/internal/seeded"
)

// A pattern is a piece that is written out, with holes for its names and numbers. It is a text
// archive: first the piece's code, and then any files that it imports. The holes are:
//
//	PROBE             the name of the probe
//	TOP1, TOP2…       top-level names
//	LOCAL1, LOCAL2…   local names, which may shadow those of other pieces
//	KEY1, KEY2…       names of members, private members and exports
//	UNIQUE1…          names that nothing else has: of files, and of module variables that eval uses
//	NUMBER            any number, and a new one each time
//
//go:embed patterns/*.txtar
var patternFiles embed.FS

var hole = regexp.MustCompile(`\b(PROBE|NUMBER|(TOP|LOCAL|KEY|UNIQUE)\d)\b`)

type pattern struct{ name, text string }

var patterns = readPatterns()

func readPatterns() []pattern {
	paths, err := fs.Glob(patternFiles, "patterns/*")
	if err != nil {
		panic(err)
	}
	var all []pattern
	for _, name := range paths {
		text, err := patternFiles.ReadFile(name)
		if err != nil {
			panic(err)
		}
		all = append(all, pattern{strings.TrimSuffix(path.Base(name), ".txtar"), string(text)})
	}
	return all
}

func (g *generator) patternPiece(probe string) Piece {
	chosen := seeded.Pick(g.Dice, patterns)
	names := map[string]string{"PROBE": probe}
	var variables, keys []string
	text := hole.ReplaceAllStringFunc(chosen.text, func(hole string) string {
		switch {
		case names[hole] != "":
		case hole == "NUMBER":
			return g.number()
		case strings.HasPrefix(hole, "TOP"):
			// It may name an import, which cannot be called require in a file that calls eval.
			names[hole] = g.name(slices.Concat(g.topLevel, variables, []string{"require"}))
			g.topLevel, variables = append(g.topLevel, names[hole]), append(variables, names[hole])
		case strings.HasPrefix(hole, "LOCAL"):
			names[hole] = g.claim(&variables)
		case strings.HasPrefix(hole, "KEY"):
			names[hole] = g.claim(&keys)
		default:
			names[hole] = g.uniqueName(g.OneOf("x", "_x", "get", "classify"))
		}
		return names[hole]
	})
	archive := txtar.Parse([]byte(text))
	piece := Piece{Kind: chosen.name, Code: string(archive.Comment), Libraries: map[string]string{}}
	for _, file := range archive.Files {
		piece.Libraries[file.Name] = string(file.Data)
	}
	return piece
}
