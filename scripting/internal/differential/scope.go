package differential

import (
	"slices"

	"github.com/filbert/filbert/scripting/internal/seeded"
)

// variable is something that code can name: a number, unless it is callable.
type variable struct {
	text     string // "x", or a member such as "this.#x"
	readOnly bool
	callable bool // it takes numbers and gives one
	pending  bool // its declaration is still to come, so using it would throw
	topLevel bool // a bundler may rename it, so eval must not name it
	member   bool // it is reached through this
}

// function is the function, or module, whose body is being written.
type function struct {
	async, generator bool
	arrow            bool
	hasArguments     bool
	canReturn        bool
	constructor      bool
	vars             []string // the names that a var statement may declare, in any block
}

// scope is a block, and says what may be written in it.
type scope struct {
	parent    *scope
	function  *function
	variables []*variable
	depth     int      // the generator stops nesting as this grows
	labels    []string // of the loops around it, in this function
	canThrow  bool     // a catch in this function is around it
}

func (s *scope) child() *scope {
	inner := *s
	inner.parent, inner.variables, inner.depth = s, nil, s.depth+1
	return &inner
}

func (s *scope) enter(f *function) *scope {
	return &scope{parent: s, function: f, depth: s.depth + 1}
}

func (s *scope) declare(v variable) *variable {
	s.variables = append(s.variables, &v)
	return &v
}

// inConstructor reports whether a scope is in a constructor, or in a function inside one.
func (s *scope) inConstructor() bool {
	return s != nil && (s.function.constructor || s.parent.inConstructor())
}

// visible gives the variables that pass a test, and that no inner one shadows.
func (s *scope) visible(test func(*variable) bool) []*variable {
	var found []*variable
	seen := map[string]bool{}
	sameThis := true
	for at := s; at != nil; at = at.parent {
		for _, v := range at.variables {
			if !seen[v.text] && (sameThis || !v.member) && test(v) {
				found = append(found, v)
			}
			seen[v.text] = true
		}
		if at.parent != nil && at.parent.function != at.function && !at.function.arrow {
			sameThis = false
		}
	}
	return found
}

func isNumber(v *variable) bool     { return !v.pending && !v.callable }
func isAssignable(v *variable) bool { return isNumber(v) && !v.readOnly }
func isCallable(v *variable) bool   { return !v.pending && v.callable }

// find gives the text of a visible variable that passes a test, or "".
func (g *generator) find(s *scope, test func(*variable) bool) string {
	found := s.visible(test)
	if len(found) == 0 {
		return ""
	}
	return seeded.Pick(g.Dice, found).text
}

// localName gives a name that a block may declare with let. It often shadows an outer one.
func (g *generator) localName(s *scope, avoid ...string) string {
	taken := slices.Concat(s.function.vars, avoid)
	for _, v := range s.variables {
		taken = append(taken, v.text)
	}
	outer := g.find(s, func(v *variable) bool { return !v.member && !slices.Contains(taken, v.text) })
	if outer != "" && g.OneIn(3) {
		return outer
	}
	return g.name(taken)
}
