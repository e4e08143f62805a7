// Package differential generates programs that use the awkward corners of the language. Its tests
// check that each prints on Filbert what it prints when nothing rewrites it.
//
// A program is a few modules, each made of pieces. A piece is some top-level code and an exported
// function, its probe, which exercises that code and prints what it sees. No piece uses another,
// so a failing program shrinks by leaving pieces out. Every program ends, and always prints the same.
package differential

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/filbert/filbert/scripting/internal/seeded"
)

// Entry is the module that exports run and take. run() calls every probe, and has finished once the
// promise jobs have drained. take() then gives the lines that they printed. Both can be called again.
const Entry = "entry.ts"

//go:embed trace.ts
var traceModule string

// Program is a generated program.
type Program struct{ Pieces []Piece }

// Piece is a part of a program that stands alone.
type Piece struct {
	Kind      string            // such as "class", or the name of a pattern
	Module    string            // the module that it is in, without ".ts"
	Probe     string            // the name of its exported function
	Code      string            // its top-level code
	Libraries map[string]string // files that only it imports
}

// generator holds what the pieces of one program share.
type generator struct {
	seeded.Dice
	topLevel []string // the names that the current module has declared
	serial   int      // for names that must be unique in the program
}

// Generate gives the program of a seed.
func Generate(seed uint64) Program {
	g := &generator{Dice: seeded.NewDice(seed)}
	makers := []func(probe string) Piece{
		g.functionPiece, g.generatorPiece, g.asyncPiece, g.classPiece, g.classPiece,
		g.patternPiece, g.patternPiece, g.patternPiece,
	}
	var program Program
	for _, module := range []string{"a", "b", "m"}[:g.Between(1, 3)] {
		g.topLevel = nil
		for range g.Between(1, 3) {
			probe := g.uniqueName("probe")
			piece := seeded.Pick(g.Dice, makers)(probe)
			piece.Module, piece.Probe = module, probe
			program.Pieces = append(program.Pieces, piece)
		}
	}
	return program
}

// Without gives the program with one piece left out.
func (p Program) Without(piece int) Program {
	return Program{slices.Delete(slices.Clone(p.Pieces), piece, piece+1)}
}

// Modules gives the program's files. They are both TypeScript and JavaScript, and do not import "filbert".
func (p Program) Modules() map[string]string {
	files := map[string]string{"trace.ts": traceModule}
	var imports, probes strings.Builder
	for _, piece := range p.Pieces {
		name := piece.Module + ".ts"
		if files[name] == "" {
			files[name] = "import { say, attempt } from \"./trace.ts\";\n"
		}
		files[name] += "\n" + seeded.Indent(piece.Code)
		maps.Copy(files, piece.Libraries)
		fmt.Fprintf(&imports, "import { %s } from \"./%s\";\n", piece.Probe, name)
		fmt.Fprintf(&probes, "  await trace.section(\"%s %s\", %[2]s);\n", piece.Kind, piece.Probe)
	}
	files[Entry] = fmt.Sprintf(`import * as trace from "./trace.ts";
%sexport { take } from "./trace.ts";
export async function run() {
%s}
`, &imports, &probes)
	return files
}

// Project gives the program as a Filbert project, whose script Main has the methods run and take.
func (p Program) Project() map[string]string {
	files := p.Modules()
	files["main.scene.json"] = `{ "entities": [{ "id": "Main", "scripts": [{ "type": "Main" }] }] }`
	files["main.ts"] = `import { Script } from "filbert";
import { run, take } from "./entry.ts";
export class Main extends Script {
  run() { run(); }
  take() { return take(); }
}
`
	return files
}
