package adapter

import (
	"errors"
	"fmt"
	"slices"

	"github.com/google/go-dap"
)

// uncaughtFilter is the one kind of exception breakpoint.
const uncaughtFilter = "uncaught"

// thread is the one thread: coroutines take turns on it.
var thread = dap.Thread{Id: 1, Name: "Game"}

var capabilities = dap.Capabilities{
	SupportsConfigurationDoneRequest:   true,
	SupportsConditionalBreakpoints:     true,
	SupportsHitConditionalBreakpoints:  true,
	SupportsBreakpointLocationsRequest: true,
	SupportsLogPoints:                  true,
	SupportsEvaluateForHovers:          true,
	SupportsSetVariable:                true,
	SupportsExceptionInfoRequest:       true,
	SupportsDelayedStackTraceLoading:   true,
	SupportsStepBack:                   true,
	SupportsTerminateRequest:           true,
	ExceptionBreakpointFilters: []dap.ExceptionBreakpointsFilter{{
		Filter: uncaughtFilter, Label: "Uncaught errors", Default: true,
		Description: "Stop where an error is thrown that no script will catch.",
	}},
}

// setup is what an editor has asked for. It may ask before there is a game, so this is the first message that a game gets.
type setup struct {
	// Start is the launch or attach, which the game answers.
	Start   request
	NoDebug bool
	Client  dap.InitializeRequestArguments
	// Files holds the breakpoints that no game has seen yet.
	Files      []fileBreakpoints
	LastID     int
	Uncaught   bool
	Configured bool
}

// fileBreakpoints is all the breakpoints of one file, in the editor's terms.
type fileBreakpoints struct {
	Source dap.Source
	Wanted []dap.SourceBreakpoint
	// FirstID is that of Wanted[0], and the rest follow on.
	FirstID int
}

func newSetup(initialize request) (*setup, error) {
	s := &setup{Uncaught: true, Client: dap.InitializeRequestArguments{LinesStartAt1: true, ColumnsStartAt1: true}}
	if err := initialize.decode(&s.Client); err != nil {
		return nil, err
	}
	if !slices.Contains([]string{"", "path", "uri"}, s.Client.PathFormat) {
		return nil, fmt.Errorf(`the pathFormat %q is neither "path" nor "uri"`, s.Client.PathFormat)
	}
	return s, nil
}

// readBreakpoints reads a setBreakpoints request, and gives its breakpoints their ids.
func (s *setup) readBreakpoints(r request) (fileBreakpoints, error) {
	var args dap.SetBreakpointsArguments
	if err := r.decode(&args); err != nil {
		return fileBreakpoints{}, err
	}
	if args.Source.Path == "" && args.Source.SourceReference == 0 {
		return fileBreakpoints{}, errors.New("setBreakpoints needs a source with a path")
	}
	if args.Breakpoints == nil {
		for _, line := range args.Lines { // the protocol's older form
			args.Breakpoints = append(args.Breakpoints, dap.SourceBreakpoint{Line: line})
		}
	}
	file := fileBreakpoints{Source: args.Source, Wanted: args.Breakpoints, FirstID: s.LastID + 1}
	s.LastID += len(file.Wanted)
	return file, nil
}

// keepBreakpoints answers setBreakpoints before there is a game.
func (s *setup) keepBreakpoints(r request) (any, error) {
	file, err := s.readBreakpoints(r)
	if err != nil {
		return nil, err
	}
	s.Files = slices.DeleteFunc(s.Files, func(kept fileBreakpoints) bool { return kept.Source.Path == file.Source.Path })
	s.Files = append(s.Files, file)
	return breakpointsBody{file.unverified("the game has not started yet")}, nil
}

func (f fileBreakpoints) unverified(why string) []breakpoint {
	all := make([]breakpoint, len(f.Wanted))
	for i, wanted := range f.Wanted {
		all[i] = breakpoint{ID: f.FirstID + i, Message: why, place: place{Source: &f.Source, Line: &wanted.Line}}
	}
	return all
}

func (s *setup) setExceptionFilters(r request) (any, error) {
	var args dap.SetExceptionBreakpointsArguments
	if err := r.decode(&args); err != nil {
		return nil, err
	}
	s.Uncaught = slices.Contains(args.Filters, uncaughtFilter)
	var body dap.SetExceptionBreakpointsResponseBody
	for _, filter := range args.Filters {
		outcome := dap.Breakpoint{Verified: filter == uncaughtFilter}
		if !outcome.Verified {
			outcome.Message = fmt.Sprintf("there is no exception filter %q, only %q", filter, uncaughtFilter)
		}
		body.Breakpoints = append(body.Breakpoints, outcome)
	}
	return body, nil
}

// place is a position in the editor's terms. go-dap's own types would leave out a line 0, which some editors count from.
type place struct {
	Source *dap.Source `json:"source,omitempty"`
	Line   *int        `json:"line,omitempty"`
	Column *int        `json:"column,omitempty"`
}

type breakpoint struct {
	ID       int    `json:"id"`
	Verified bool   `json:"verified"`
	Message  string `json:"message,omitempty"`
	place
}

type breakpointsBody struct {
	Breakpoints []breakpoint `json:"breakpoints"`
}

type outputBody struct {
	Category string `json:"category"`
	Output   string `json:"output"`
	place
}
