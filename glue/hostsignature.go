package glue

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/filbert/filbert/glue/internal/typings"
	"github.com/filbert/filbert/internal/crossing"
)

// This file works out what a host's function takes and gives.

// signature is the type of a Call's function, or of a callback that it takes.
type signature struct {
	goType  reflect.Type
	params  []param        // those that scripts give, or a callback is given
	result  *crossing.Type // may be nil
	canFail bool
	// These are indexes among the Go parameters, or -1.
	caller, context int
}

type param struct {
	name  string
	index int // among the Go parameters
	// One of these is set. For a parameter that takes the rest, value is the type of each.
	value    *crossing.Type
	callback *signature

	optional, rest bool
}

func newSignature(t reflect.Type, classes crossing.Classes) (*signature, error) {
	s := &signature{goType: t, caller: -1, context: -1}
	for i, in := range slices.Collect(t.Ins()) {
		p := param{index: i, rest: t.IsVariadic() && i == t.NumIn()-1}
		var err error
		switch {
		case in == reflect.TypeFor[Caller]() && s.caller < 0:
			s.caller = i
			continue
		case in == reflect.TypeFor[context.Context]() && s.context < 0:
			s.context = i
			continue
		case in.Kind() == reflect.Func:
			p.callback, err = newCallbackSignature(in, classes)
		case p.rest:
			p.value, err = crossing.TypeOf(in.Elem(), classes)
		default:
			p.value, err = crossing.TypeOf(in, classes)
		}
		if err != nil {
			return nil, err
		}
		s.params = append(s.params, p)
	}
	outs := slices.Collect(t.Outs())
	s.canFail = len(outs) > 0 && outs[len(outs)-1] == reflect.TypeFor[error]()
	if s.canFail {
		outs = outs[:len(outs)-1]
	}
	var err error
	switch {
	case len(outs) > 1:
		err = errors.New("it may return one value and an error; use a struct for more")
	case len(outs) == 1:
		s.result, err = crossing.TypeOf(outs[0], classes)
	}
	return s, err
}

func newCallbackSignature(t reflect.Type, classes crossing.Classes) (*signature, error) {
	if slices.ContainsFunc(slices.Collect(t.Ins()), func(in reflect.Type) bool { return in.Kind() == reflect.Func }) {
		return nil, fmt.Errorf("the callback %s cannot be given a function", t)
	}
	s, err := newSignature(t, classes)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the callback %s: %w", t, err)
	case !s.canFail:
		return nil, fmt.Errorf("the callback %s needs an error as its last result, since a script may throw, or have ended", t)
	case s.caller >= 0 || s.context >= 0 || t.IsVariadic():
		return nil, fmt.Errorf("the callback %s may take only a fixed number of values", t)
	}
	return s, s.name(nil)
}

// name names the parameters, and finds which may be left out.
func (s *signature) name(names []string) error {
	if len(names) != 0 && len(names) != len(s.params) {
		return fmt.Errorf("it names %d parameters and the function has %d", len(names), len(s.params))
	}
	atEnd := true
	for i := len(s.params) - 1; i >= 0; i-- {
		p := &s.params[i]
		p.name = fmt.Sprint("argument", i+1)
		if len(names) > 0 {
			p.name, p.optional = strings.CutSuffix(strings.TrimPrefix(names[i], "..."), "?")
		}
		isPointer := p.value != nil && p.value.Kind == crossing.Optional
		p.optional = !p.rest && (p.optional || atEnd && isPointer)
		atEnd = atEnd && (p.optional || p.rest)
	}
	return nil
}

func (s *signature) names() (names []string) {
	for _, p := range s.params {
		names = append(names, p.name)
	}
	return names
}

// find gives the first type that passes a test, among all that the function takes and gives, or nil.
func (s *signature) find(test func(*crossing.Type) bool) *crossing.Type {
	found := s.result.Find(test)
	for _, p := range s.params {
		if found == nil && p.callback != nil {
			found = p.callback.find(test)
		} else if found == nil {
			found = p.value.Find(test)
		}
	}
	return found
}

// parameterList gives the parameters in TypeScript, in brackets.
func (s *signature) parameterList(direction typings.Direction) string {
	list := make([]string, len(s.params))
	for i, p := range s.params {
		var text string
		if p.callback != nil {
			text = p.callback.parameterList(typings.ToScript) + " => " + p.callback.resultType(typings.FromScript, "unknown")
		} else {
			text = typings.HostType(p.value, direction)
		}
		beforeRequired := slices.ContainsFunc(s.params[i:], func(p param) bool { return !p.optional && !p.rest })
		switch {
		case p.rest:
			list[i] = "..." + p.name + ": Array<" + text + ">"
		case !p.optional || direction == typings.ToScript:
			list[i] = p.name + ": " + text
		case beforeRequired:
			list[i] = p.name + ": (" + text + ") | undefined"
		default:
			list[i] = p.name + "?: " + text
		}
	}
	return "(" + strings.Join(list, ", ") + ")"
}

func (s *signature) resultType(direction typings.Direction, none string) string {
	if s.result == nil {
		return none
	}
	return typings.HostType(s.result, direction)
}
