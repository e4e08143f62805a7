// Package hostile generates games that are hard on the compiled tier. Its tests check that each
// does exactly the same whether its functions are interpreted or compiled.
//
// Most of a program is gameplay arithmetic, which reaches the tier's fast paths. Mixed into that are
// values that belie their types, and changes to whatever a fast path may have assumed. Every program
// ends, and always does the same. To try programs for ten minutes:
//
//	go test ./scripting/internal/hostile -run ForAWhile -for 10m -timeout 0 -seed 1000
package hostile

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/filbert/filbert/scripting/internal/seeded"
)

//go:embed kit.ts
var kit string

// Program is a game, and how to play it.
//
// Its script Main has two methods for the player. take() gives what the game has said since it
// was last asked. dive(n) goes n calls deep, and does a little work there.
type Program struct {
	Steps int
	// Saves are the steps before which the next version of the files is saved.
	Saves     []int
	Bundle    bool
	CallDepth int
	// Debugged is whether a debugger is attached for the middle steps, and Profiled whether the profiler runs throughout.
	Debugged, Profiled bool

	root *code // its parts are lib.ts and main.ts
}

// Generate gives the program of a seed.
func Generate(seed uint64) Program {
	g := &generator{Dice: seeded.NewDice(seed)}
	g.oddity = seeded.Pick(g.Dice, []int{15, 50, 150, 1000})
	g.extremity = seeded.Pick(g.Dice, []int{3, 10, 50})
	g.mischievousness = seeded.Pick(g.Dice, []int{8, 30, 1000})
	p := Program{Steps: 8, Bundle: g.OneIn(3), CallDepth: seeded.Pick(g.Dice, []int{40, 64, 300})}
	if !p.Bundle && g.OneIn(2) {
		p.Saves = []int{g.Between(1, 3), g.Between(4, 6)}[:g.Between(1, 2)]
	}
	p.Debugged, p.Profiled = !p.Bundle && g.OneIn(8), g.OneIn(8)
	g.saves = len(p.Saves)
	p.root = g.files()
	return p
}

// Files gives the project as it is after some number of saves.
func (p Program) Files(saves int) map[string]string {
	const imports = `import { Script, Scene, Time, Random, Vec2, Vec3, Vec4, Quat, field, type Entity } from "filbert";
import { ARRAY_ITERATOR, Arrow, KEY, SYMBOL, Stack, accessors, argumentsOf, asFloat, big, counting, crowded, deeply, every, fail, intercept, loud, oddNaNs, remove, replace, restore, say, sparse, take, thrower, watched, type Thing } from "./kit.ts";
`
	// The comment makes each save a change, and moves every place.
	top := imports + strings.Repeat("// saved\n", saves)
	return map[string]string{
		"kit.ts":  kit,
		"lib.ts":  top + seeded.Indent(p.root.parts[0].after(saves)),
		"main.ts": top + seeded.Indent(p.root.parts[1].after(saves)),
		"main.scene.json": `{ "entities": [
  { "id": "Main", "scripts": [{ "type": "Main" }] },
  { "id": "Other", "parent": "Main" }
] }`,
	}
}

// String gives all that differs from one program to another.
func (p Program) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d steps, saves before steps %v, call depth %d, bundle %t, debugged %t, profiled %t\n",
		p.Steps, p.Saves, p.CallDepth, p.Bundle, p.Debugged, p.Profiled)
	for i, name := range []string{"lib.ts", "main.ts"} {
		var versions []string
		for saves := range len(p.Saves) + 1 {
			if version := seeded.Indent(p.root.parts[i].after(saves)); version != "" && !slices.Contains(versions, version) {
				versions = append(versions, version)
				fmt.Fprintf(&text, "-- %s without its imports, after %d saves --\n%s", name, saves, version)
			}
		}
	}
	return text.String()
}
