package properties

import (
	"fmt"
	"strings"

	"github.com/filbert/filbert/scripting/internal/seeded"
)

var (
	adjectives = strings.Fields(`red blue green amber wild calm swift slow bold shy iron silk north south early late
		high low dark pale royal rusty lucky grim tiny vast sharp mild spare prime`)
	nouns = strings.Fields(`fox owl gold mana wave coin gate moat bolt ward herb rune flag drum lamp road
		wolf bear ship well seed tide moon star helm boot ring bell cart mill`)
)

// generator makes a game and its edits.
type generator struct {
	seeded.Dice
	lastID     int
	used       map[string]bool
	renameable []string
}

// words gives two words that have not been used together.
func (g *generator) words() (adjective, noun string) {
	for {
		adjective, noun = seeded.Pick(g.Dice, adjectives), seeded.Pick(g.Dice, nouns)
		if !g.used[adjective+noun] {
			g.used[adjective+noun] = true
			return adjective, noun
		}
	}
}

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// freshName gives a name that nothing in the game has, so a rename can replace it wherever it is written.
func (g *generator) freshName() string {
	adjective, noun := g.words()
	return adjective + capital(noun)
}

// name gives a fresh name that an edit may rename.
func (g *generator) name() string {
	g.renameable = append(g.renameable, g.freshName())
	return g.renameable[len(g.renameable)-1]
}

func (g *generator) className() string {
	g.renameable = append(g.renameable, capital(g.freshName()))
	return g.renameable[len(g.renameable)-1]
}

// constant gives a number that an edit may change.
func (g *generator) constant(low, high int) string {
	return fmt.Sprintf("«%d»", g.Between(low, high))
}

func (g *generator) line(format string, args ...any) *node {
	g.lastID++
	return &node{id: g.lastID, head: fmt.Sprintf(format, args...)}
}

// opening is line for a head that ends with a brace.
func (g *generator) opening(format string, args ...any) *node {
	n := g.line(format+" {", args...)
	n.tail = "}"
	return n
}
