package properties

import "slices"

// scope is what the code at one place may use. It is never changed, so nodes share it, and edits use it later.
type scope struct {
	values    []string // numbers that can be read
	variables []string // numbers that can be assigned too
	// calls take a number for their %s, and give one. Code sees only those made before it, so nothing recurses.
	calls        []string
	asyncCalls   []string
	generators   []string
	closureHomes []closureHome

	handler string // a field that holds a closure
	// leads is true in hooks and tasks. Only they call the lists of closures, or a closure could call itself.
	leads     bool
	async     bool
	generator bool
	repeats   bool // it may run in every step, so it must not keep adding closures
	depth     int
}

// closureHome is a statement that gives a closure to something that keeps it.
type closureHome struct {
	before, after string // the text around the closure
	parameter     bool   // it is called with a number
}

func plus[T any](list []T, more ...T) []T { return slices.Concat(list, more) }

func (s scope) withValues(values ...string) *scope {
	s.values = plus(s.values, values...)
	return &s
}

func (s scope) withVariables(variables ...string) *scope {
	s.variables = plus(s.variables, variables...)
	return s.withValues(variables...)
}

func (s scope) withCalls(calls ...string) *scope {
	s.calls = plus(s.calls, calls...)
	return &s
}

// with gives a changed copy.
func (s scope) with(change func(*scope)) *scope {
	change(&s)
	return &s
}

func (s scope) inBlock() *scope {
	s.depth++
	return &s
}

func (s scope) inClosure() *scope {
	s.leads, s.async, s.generator, s.repeats = false, false, false, true
	return s.inBlock()
}
