package hostile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filbert/filbert/scripting/internal/seeded"
)

// generator holds what all the code of one program shares.
type generator struct {
	seeded.Dice
	serial int
	saves  int
	// Each program has its own temper: one choice in so many is an odd value, an extreme number, or a piece of mischief.
	oddity, extremity, mischievousness int
}

// scope is what the code at some place may use.
type scope struct {
	*generator
	// variables may be assigned, and constants only read. Either may be a path, such as "this.hp".
	variables, constants [sorts][]string
	// locals are the tame variables of the function itself, which are chosen more often.
	locals    []string
	functions []function
	// methods are those of every unit.
	methods []function
	// jumps are the break and continue statements that are allowed here.
	jumps []string
	kind  functionKind
	// inScript is whether "this" is the script.
	inScript, hasArguments, canReturn bool

	// A program ends soon because each function has a budget. A piece of code costs as much as the
	// turns of the loops around it, and a call is written only if what is left can pay for it.
	budget *int
	turns  int
	// nesting is how much deeper statements may go.
	nesting int
}

// inner gives the scope of a block.
func (s *scope) inner() *scope {
	in := *s
	// With no room to spare, an append makes a copy, and so stays inside the block.
	for i := range sorts {
		in.variables[i], in.constants[i] = slices.Clip(s.variables[i]), slices.Clip(s.constants[i])
	}
	in.locals, in.functions, in.methods, in.jumps = slices.Clip(s.locals), slices.Clip(s.functions), slices.Clip(s.methods), slices.Clip(s.jumps)
	in.nesting--
	return &in
}

// withoutThis forgets what is reached through "this" or "super".
func (s *scope) withoutThis() *scope {
	in := s.inner()
	usesThis := func(name string) bool { return strings.Contains(name, "this") || strings.HasPrefix(name, "super") }
	for i := range sorts {
		in.variables[i] = slices.DeleteFunc(slices.Clone(s.variables[i]), usesThis)
		in.constants[i] = slices.DeleteFunc(slices.Clone(s.constants[i]), usesThis)
	}
	in.functions = slices.DeleteFunc(slices.Clone(s.functions), func(f function) bool { return usesThis(f.name) })
	in.inScript = false
	return in
}

func (s *scope) declare(of sort, names ...string) {
	s.variables[of] = append(s.variables[of], names...)
}

func (s *scope) declareConstant(of sort, names ...string) {
	s.constants[of] = append(s.constants[of], names...)
}

func (s *scope) declareLocal(of sort, name string) {
	s.declare(of, name)
	if of == tame {
		s.locals = append(s.locals, name)
	}
}

// spend pays a cost for each turn, if the budget allows.
func (s *scope) spend(cost int) bool {
	if cost*s.turns > *s.budget {
		return false
	}
	*s.budget -= cost * s.turns
	return true
}

var prefixes = [sorts]string{fixed: "f", statement: "label", tame: "n", wild: "w", thing: "o", unit: "u", list: "a", vector: "v"}

// name gives a name that nothing else in the program has.
func (g *generator) name(of sort) string {
	g.serial++
	return fmt.Sprint(prefixes[of], g.serial)
}

// recent picks from a list, and favours its end, which is what was declared nearest.
func recent[T any](g *generator, items []T) T {
	return items[max(g.IntN(len(items)), g.IntN(len(items)))]
}

// option is a way to make code, and how likely it is.
type option struct {
	weight int
	make   func() *code
}

// choose makes code in one of some ways. A way that is not possible here gives nil, and another is tried.
func (g *generator) choose(options ...option) *code {
	total := 0
	for _, o := range options {
		total += o.weight
	}
	for {
		at := g.IntN(total)
		for _, o := range options {
			if at -= o.weight; at < 0 {
				if made := o.make(); made != nil {
					return made
				}
				break
			}
		}
	}
}

// edit gives code that one of the program's saves changes.
func (g *generator) edit(before, after *code) *code {
	if g.saves == 0 {
		return before
	}
	return &code{sort: before.sort, parts: []*code{before, after}, editedBy: g.Between(1, g.saves)}
}
