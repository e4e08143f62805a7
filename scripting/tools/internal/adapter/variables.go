package adapter

import (
	"errors"
	"fmt"
	"strings"

	"github.com/google/go-dap"

	"github.com/filbert/filbert/scripting/internal/debug"
)

func (here *stop) frameIndex(id int) (int, error) {
	index := id - here.firstFrame
	if index < 0 || index >= len(here.frames) {
		return 0, fmt.Errorf("the frame %d is not one of this stop's", id)
	}
	return index, nil
}

func (here *stop) ref(reference int) debug.Ref { return debug.Ref(reference - here.refBase) }

// reference gives the editor's number for a Ref.
func (s *session) reference(here *stop, ref debug.Ref) int {
	if ref == 0 {
		return 0
	}
	s.lastHandle = max(s.lastHandle, here.refBase+int(ref))
	return here.refBase + int(ref)
}

func (s *session) scopes(r request) (any, error) {
	var args dap.ScopesArguments
	here, err := s.stoppedFor(r, &args)
	if err != nil {
		return nil, err
	}
	index, err := here.frameIndex(args.FrameId)
	if err != nil {
		return nil, err
	}
	groups, err := here.Scopes(index)
	scopes := []dap.Scope{}
	for i, group := range groups {
		scopes = append(scopes, dap.Scope{Name: group.Name, VariablesReference: s.reference(here, group.Ref)})
		if i == 0 {
			scopes[0].PresentationHint = "locals"
		}
	}
	if why := here.frames[index].Opaque; why != "" {
		scopes = append(scopes, dap.Scope{Name: "No variables: " + why})
	}
	return dap.ScopesResponseBody{Scopes: scopes}, err
}

func (s *session) variables(r request) (any, error) {
	var args dap.VariablesArguments
	here, err := s.stoppedFor(r, &args)
	if err != nil {
		return nil, err
	}
	if args.Filter != "" && args.Filter != "indexed" && args.Filter != "named" {
		return nil, fmt.Errorf(`the filter %q is neither "indexed" nor "named"`, args.Filter)
	}
	// With no filter, a page of an array is one of its elements, and a page of anything else is one of its members.
	ref := here.ref(args.VariablesReference)
	page := debug.Page{OnlyNamed: args.Filter == "named"}
	if args.Filter == "indexed" || args.Filter == "" && here.elements[ref] && args.Start+args.Count > 0 {
		page = debug.Page{OnlyIndexed: true, Start: args.Start, Count: args.Count}
	}
	found, err := here.Variables(ref, page)
	if !page.OnlyIndexed {
		found = window(found, args.Start, args.Count)
	}
	variables := []dap.Variable{}
	for _, variable := range found {
		variables = append(variables, s.show(here, variable))
	}
	return dap.VariablesResponseBody{Variables: variables}, err
}

func (s *session) show(here *stop, v debug.Variable) dap.Variable {
	shown := dap.Variable{Name: v.Name, Value: v.Value, Type: v.Type, EvaluateName: v.Expression, VariablesReference: s.reference(here, v.Ref), IndexedVariables: v.Indexed}
	if v.Indexed > 0 {
		here.elements[v.Ref] = true
		// An editor asks for the other members only if it is told that there are some.
		named, _ := here.Variables(v.Ref, debug.Page{OnlyNamed: true}) // it gets the same error if it does
		shown.NamedVariables = len(named)
	}
	if v.Getter || v.ReadOnly {
		shown.PresentationHint = &dap.VariablePresentationHint{Lazy: v.Getter}
	}
	if v.ReadOnly {
		shown.PresentationHint.Attributes = []string{"readOnly"}
	}
	return shown
}

func (s *session) setVariable(r request) (any, error) {
	var args dap.SetVariableArguments
	here, err := s.stoppedFor(r, &args)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(args.Value) == "" {
		return nil, errors.New("the value is empty; give some TypeScript")
	}
	set, err := here.Set(here.ref(args.VariablesReference), args.Name, args.Value)
	if err != nil {
		return nil, err
	}
	v := s.show(here, set)
	return dap.SetVariableResponseBody{
		Value: v.Value, Type: v.Type, VariablesReference: v.VariablesReference, NamedVariables: v.NamedVariables, IndexedVariables: v.IndexedVariables,
	}, nil
}
