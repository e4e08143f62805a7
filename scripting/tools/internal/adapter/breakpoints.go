package adapter

import (
	"fmt"

	"github.com/google/go-dap"

	"github.com/filbert/filbert/scripting/internal/debug"
)

func (s *session) setBreakpoints(r request) (any, error) {
	file, err := s.readBreakpoints(r)
	if err != nil {
		return nil, err
	}
	return breakpointsBody{s.apply(file)}, nil
}

// apply replaces the breakpoints of one file, and says what has become of each.
func (s *session) apply(file fileBreakpoints) []breakpoint {
	path := s.fileOf(file.Source)
	switch {
	case s.NoDebug:
		return file.unverified("the game was started without debugging")
	case file.Source.SourceReference != 0:
		return file.unverified("this text is not a saved file; set the breakpoint in the file itself")
	case path == "":
		return file.unverified("this file is not in the folder that the game is played from")
	}
	var requests []debug.Request
	for _, wanted := range file.Wanted {
		line, column := s.sources.lineAndColumn(wanted)
		requests = append(requests, debug.Request{Line: line, Column: column, Condition: wanted.Condition, Hits: wanted.HitCondition, Log: wanted.LogMessage})
	}
	all := []breakpoint{}
	for i, point := range s.debugger.SetBreakpoints(path, requests) {
		if s.ids[point.ID] == 0 { // one that is set again keeps its id
			s.ids[point.ID] = file.FirstID + i
		}
		shown := s.describe(point)
		if file.Wanted[i].Column == 0 {
			shown.Column = nil // or the editor would make it a breakpoint of that column
		}
		all = append(all, shown)
	}
	return all
}

// fileOf gives "" for a source that is not one of the game's files, as is a copy of one's old text.
func (s *session) fileOf(source dap.Source) string {
	if source.SourceReference != 0 {
		return ""
	}
	return s.sources.fileOf(source.Path, s.debugger.Files())
}

func (s *session) describe(point debug.Breakpoint) breakpoint {
	return breakpoint{ID: s.ids[point.ID], Verified: point.Verified, Message: point.Message, place: s.sources.placeOf(point.Place)}
}

func (s *session) showMove(point debug.Breakpoint) {
	moved := s.describe(point)
	moved.Column = nil
	s.showChange(moved)
}

func (s *session) showChange(point breakpoint) {
	s.editor.event("breakpoint", struct {
		Reason     string     `json:"reason"`
		Breakpoint breakpoint `json:"breakpoint"`
	}{"changed", point})
}

func (s *session) breakpointLocations(r request) (any, error) {
	var args dap.BreakpointLocationsArguments
	if err := r.decode(&args); err != nil {
		return nil, err
	}
	if args.Source.Path == "" && args.Source.SourceReference == 0 {
		return nil, fmt.Errorf("%s needs a source with a path", r.Command)
	}
	places := []place{}
	if path := s.fileOf(args.Source); path != "" {
		from, _ := s.sources.lineAndColumn(dap.SourceBreakpoint{Line: args.Line})
		for _, at := range s.debugger.Places(path, from, from+max(args.EndLine-args.Line, 0)) {
			at.File = ""
			places = append(places, s.sources.placeOf(at))
		}
	}
	return map[string][]place{"breakpoints": places}, nil
}

func (s *session) setExceptionBreakpoints(r request) (any, error) {
	body, err := s.setExceptionFilters(r)
	s.debugger.StopOnErrors(s.Uncaught)
	return body, err
}
