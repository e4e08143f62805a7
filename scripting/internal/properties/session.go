package properties

import (
	"slices"

	"github.com/filbert/filbert/scripting/internal/seeded"
)

// Session is a game, and the saves that are made while it is played.
type Session struct {
	First *Project
	Saves []Save
}

// Save is a new version of a game.
type Save struct {
	Step    int // how many steps come before it
	Project *Project
	Edits   []Edit
}

// Last gives the newest version.
func (s Session) Last() *Project {
	if len(s.Saves) == 0 {
		return s.First
	}
	return s.Saves[len(s.Saves)-1].Project
}

// Without gives the session with a statement left out of every version.
func (s Session) Without(statement int) Session {
	smaller := Session{s.First.Without(statement), slices.Clone(s.Saves)}
	for i, save := range s.Saves {
		smaller.Saves[i].Project = save.Project.Without(statement)
	}
	return smaller
}

func newGenerator(seed uint64) *generator {
	return &generator{Dice: seeded.NewDice(seed), used: map[string]bool{}}
}

// Unedited gives a game with no saves.
func Unedited(seed uint64) Session { return Session{First: newGenerator(seed).project()} }

// Reached gives, for each place that a fresh run of a project reaches, how many steps came before the one that first did.
type Reached func(*Project) map[int]int

// FutureEdits gives a game whose saves change only what has not run yet, but would run later.
func FutureEdits(seed uint64, reached Reached) Session {
	g := newGenerator(seed)
	return g.session(func(e *editor, step int) []Edit {
		firstStep := reached(e.project)
		isFuture := func(id int) bool {
			first, runs := firstStep[id]
			return runs && first >= step
		}
		// The hard cases are in functions that have been entered already: a held closure, or a suspended call.
		isEntered := func(function *node) bool {
			return slices.ContainsFunc(function.body, func(n *node) bool {
				first, runs := firstStep[n.id]
				return runs && first < step
			})
		}
		var edits []Edit
		for range g.Between(1, 3) {
			if g.OneIn(5) {
				edits = append(edits, e.rename())
				continue
			}
			onlyEntered := !g.OneIn(4)
			places := slices.DeleteFunc(e.project.places(), func(at place) bool {
				return !isFuture(at.id()) || onlyEntered && !slices.ContainsFunc(at.functions(), isEntered)
			})
			if edit, ok := e.editAt(places, seeded.Pick(g.Dice, ordinaryEdits), false); ok {
				edits = append(edits, edit)
			}
		}
		return edits
	})
}

// AnyEdits gives a game whose saves change anything but its defaults. Edited code logs a new version in its notes.
func AnyEdits(seed uint64) Session {
	g := newGenerator(seed)
	return g.session(func(e *editor, _ int) []Edit {
		var edits []Edit
		// Most saves have one edit, since a line of the report about one would excuse the others in its file.
		for len(edits) == 0 || len(edits) < 3 && g.OneIn(4) {
			if g.OneIn(10) {
				edits = append(edits, e.rename())
			} else if edit, ok := e.editAt(e.project.places(), seeded.Pick(g.Dice, plus(ordinaryEdits, hardEdits...)), true); ok {
				edits = append(edits, edit)
			}
		}
		return edits
	})
}

func (g *generator) session(edit func(e *editor, step int) []Edit) Session {
	s := Session{First: g.project()}
	step := 0
	for i := range g.Between(1, 3) {
		step += g.Between(1, Steps/4)
		e := &editor{generator: g, project: s.Last().clone(), version: i + 1}
		edits := edit(e, step)
		s.Saves = append(s.Saves, Save{step, e.project, edits})
	}
	return s
}
