package debug

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/live"
)

// Stop is the game while it is stopped.
type Stop struct {
	Reason Reason
	// Text is the message of the error that was thrown, or says why a condition failed.
	Text string
	// ErrorType is the class of what was thrown, if that is an object.
	ErrorType string
	// Breakpoints holds the IDs of those that were hit.
	Breakpoints []int
	// Position is that of the last statement to have begun. Exact is false if that does not
	// name this stop: at an error, at a function's exit, and in code that a replay may not repeat, such as onRender.
	Position Position
	Exact    bool

	debugger *Debugger
	runtime  *live.Runtime
	thrown   goja.Value // may be nil
	ranAway  bool       // what failed was stopped by a limit
	// atSite is false once the calls have ended. read is true once stack has been.
	atSite, read, over bool
	// repeating is true while a recorded change is made again, and repeated once its code has begun.
	repeating, repeated bool
	stack               []live.Activation
	containers          []container // for each Ref, from 1
}

var errOver = errors.New("the game is no longer stopped there")

func (s *Stop) activations() []live.Activation {
	if !s.read {
		s.stack, _ = s.runtime.Stack(s.atSite)
		s.stack, s.read = slices.DeleteFunc(s.stack, func(a live.Activation) bool { return a.File == "" }), true
	}
	return s.stack
}

// Frames gives the stack, innermost first. It leaves out the engine's own calls.
func (s *Stop) Frames() (frames []Frame) {
	if s.over {
		return nil
	}
	saved := map[*live.Traced]bool{}
	for _, a := range s.activations() {
		frame := Frame{Name: cmp.Or(a.Function, "(anonymous)"), Place: a.Place, Awaiting: s.atSite && a.Depth == 0}
		if _, known := saved[a.Code]; !known && a.Code != nil {
			saved[a.Code] = s.debugger.breakpoints.isSaved(a.Code.Unit)
		}
		switch {
		case !s.atSite:
			frame.Opaque = "the call had ended by the time that its error was known to be uncaught"
		case a.Code == nil:
			frame.Opaque = "its code is not instrumented: it is a package's or a bundle's, or it is from before the debugger attached"
		case !saved[a.Code]:
			frame.Source = a.Code.Unit.Source
		}
		frames = append(frames, frame)
	}
	return frames
}

// frame gives nil for -1, and for one that has no variables.
func (s *Stop) frame(index int) (*live.Activation, error) {
	switch {
	case s.over:
		return nil, errOver
	case index < -1 || index >= len(s.activations()):
		return nil, fmt.Errorf("there is no frame %d", index)
	case index == -1 || s.stack[index].Site == nil:
		return nil, nil
	}
	return &s.stack[index], nil
}

// Scopes gives the groups of a frame's variables. One that is Opaque has none.
func (s *Stop) Scopes(frame int) (scopes []Scope, err error) {
	a, err := s.frame(frame)
	for _, group := range s.groups(a) {
		scopes = append(scopes, Scope{group.name, s.refer(container{frame: frame, path: []string{group.name}, members: group.members})})
	}
	return scopes, err
}

type group struct {
	name    string
	members []member
}

func (s *Stop) groups(a *live.Activation) []group {
	if a == nil {
		return nil
	}
	local, closure, module := group{name: "Local"}, group{name: "Closure"}, group{name: "Module"}
	// A name means the innermost variable that has it, so any other has no expression.
	taken := map[string]bool{}
	add := func(g *group, variable live.Variable) {
		added := member{Variable: variable}
		if !taken[variable.Name] && identifier.MatchString(variable.Name) {
			added.expression = variable.Name
		}
		taken[variable.Name] = true
		g.add(added)
	}
	if s.thrown != nil && a == &s.stack[0] {
		local.add(member{Variable: fixed("(error)", s.thrown), expression: "$error"})
	}
	if a.This != nil && !goja.IsUndefined(a.This) {
		add(&local, fixed("this", a.This))
	}
	for _, variable := range a.Locals {
		if variable.Outer {
			add(&closure, variable)
		} else {
			add(&local, variable)
		}
	}
	declared, _ := a.ModuleVariables()
	for _, variable := range declared {
		add(&module, variable)
	}
	if len(closure.members) == 0 {
		return []group{local, module}
	}
	return []group{local, closure, module}
}

// add gives a variable that an inner one shadows a name of its own.
func (g *group) add(variable member) {
	for slices.ContainsFunc(g.members, func(other member) bool { return other.Name == variable.Name }) {
		variable.Name += " (outer)"
	}
	g.members = append(g.members, variable)
}

func fixed(name string, value goja.Value) live.Variable {
	return live.Variable{Name: name, Constant: true, Get: func() goja.Value { return value }}
}

// unnoticed runs code that may only look at the game, and keeps it out of the recording.
func (s *Stop) unnoticed(do func()) error { return s.aside(s.runtime.Look, do) }

func (s *Stop) aside(look func(func()) error, do func()) (err error) {
	s.debugger.loader.History.Aside(func() { err = look(do) })
	if errors.Is(err, live.ErrNotUndone) {
		s.debugger.loader.History.LeaveOutDebugChange(s.place())
	}
	return err
}
