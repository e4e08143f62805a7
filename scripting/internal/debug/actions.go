package debug

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/live"
)

// Evaluate runs TypeScript in a frame, and may change the game.
func (s *Stop) Evaluate(frame int, code string) (Variable, error) {
	return s.do(Action{Frame: frame, Code: code})
}

// Look is Evaluate for a hover or a watch, and changes nothing.
func (s *Stop) Look(frame int, code string) (Variable, error) {
	return s.do(Action{Frame: frame, Code: code, Look: true})
}

// Set gives the value of some TypeScript to one of the variables of a Ref.
func (s *Stop) Set(ref Ref, name, code string) (Variable, error) {
	in, err := s.container(ref)
	if err != nil {
		return Variable{}, err
	}
	return s.do(Action{Frame: in.frame, Code: code, Target: append(slices.Clone(in.path), name)})
}

// A Target that begins with one of these, and not with a scope, begins with the value of the TypeScript after it.
const (
	valueMark = "="
	// A result of code that may have changed the game cannot be had again.
	resultMark = "=!"
)

// do is the one way in which a debugger's code runs in the game. It has the time budget of a hook, and its failure is only the error.
func (s *Stop) do(action Action) (shown Variable, err error) {
	a, err := s.frame(action.Frame)
	if err != nil {
		return shown, err
	}
	expression, err := live.Compile(action.Code)
	if err != nil {
		return shown, err
	}
	var target member
	if action.Target != nil {
		if target, err = s.find(a, action); err != nil {
			return shown, err
		}
	}
	var value goja.Value
	run := func() {
		if value = s.runtime.Evaluate(expression, a, s.thrown); target.Set != nil {
			target.Set(value)
		}
	}
	path := []string{valueMark + action.Code}
	// What turns out to change nothing is not recorded, and in the past it drops no future.
	tries := !action.Look && action.Target == nil && !s.repeating && (expression.OnlyReads || s.debugger.loader.History.Repeating())
	if action.Look {
		err = s.unnoticed(run)
	} else if tries {
		err = s.aside(s.runtime.TryOut, run)
	}
	if !action.Look && (!tries || errors.Is(err, live.ErrChanges)) {
		err = s.noteChange(action)
		if err == nil {
			err = s.runtime.Change(run)
		}
	}
	if err != nil {
		return shown, err
	}
	if action.Target != nil {
		path, shown.Name = action.Target, target.Name
	} else if !action.Look && !expression.OnlyReads {
		path = []string{resultMark}
	}
	result := member{Variable: fixed(shown.Name, value)}
	if target.Set != nil {
		result.expression = target.expression
	} else if path[0] != resultMark {
		result.expression = operand(action.Code)
	}
	err = s.unnoticed(func() { shown = s.show(result, action.Frame, path) })
	shown.ReadOnly = false
	return shown, err
}

// find gives the variable that an action sets.
func (s *Stop) find(a *live.Activation, action Action) (member, error) {
	if action.Look || len(action.Target) < 2 {
		return member{}, errors.New("there is no variable to set")
	}
	var in container
	var expression *live.Expression
	switch first := action.Target[0]; {
	case first == resultMark:
		return member{}, errors.New("a member of this result cannot be set here; assign to it in an expression")
	case strings.HasPrefix(first, valueMark):
		var err error
		if expression, err = live.Compile(first[len(valueMark):]); err != nil {
			return member{}, err
		}
		in.expression = operand(first[len(valueMark):])
	default:
		for _, each := range s.groups(a) {
			if each.name == first {
				in.members = each.members
			}
		}
	}
	var found *member
	err := s.unnoticed(func() {
		if expression != nil {
			in.value = s.runtime.Evaluate(expression, a, s.thrown)
		}
		for _, name := range action.Target[1:] {
			if found != nil {
				in = found.inside()
			}
			if found = s.named(in, name); found == nil {
				return
			}
		}
	})
	switch name := action.Target[len(action.Target)-1]; {
	case err != nil:
		return member{}, err
	case found == nil:
		return member{}, fmt.Errorf("there is no variable %s there", name)
	case found.Constant || found.Set == nil:
		return member{}, fmt.Errorf("%s is a constant, and cannot be assigned to", name)
	case !found.lazy && found.Get() == nil:
		return member{}, fmt.Errorf("%s cannot be set before its declaration has run", name)
	}
	return *found, nil
}
