package adapter

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"github.com/google/go-dap"

	"github.com/filbert/filbert/scripting/internal/debug"
)

func (s *session) stackTrace(r request) (any, error) {
	var args dap.StackTraceArguments
	here, err := s.stoppedFor(r, &args)
	if err != nil {
		return nil, err
	}
	here.frames = here.Frames() // a file may have been saved since
	frames := []dap.StackFrame{}
	for i, frame := range window(here.frames, args.StartFrame, args.Levels) {
		at := s.sources.placeOf(frame.Place)
		shown := dap.StackFrame{
			Id: here.firstFrame + max(args.StartFrame, 0) + i, Name: frame.Name,
			Source: s.sourceOfFrame(frame), Line: *cmp.Or(at.Line, new(0)), Column: *cmp.Or(at.Column, new(0)),
		}
		if frame.Awaiting {
			shown.Name = "await in " + frame.Name
		}
		if frame.Opaque != "" {
			shown.PresentationHint = "subtle"
		}
		if frame.File == "" {
			shown.Source, shown.PresentationHint = nil, "label"
		}
		frames = append(frames, shown)
	}
	return dap.StackTraceResponseBody{StackFrames: frames, TotalFrames: len(here.frames)}, nil
}

// window gives count items from start. A count of 0 is all the rest.
func window[T any](all []T, start, count int) []T {
	all = all[min(max(start, 0), len(all)):]
	if count > 0 {
		all = all[:min(count, len(all))]
	}
	return all
}

// sourceOfFrame gives the text that a frame's line is a line of. That is not the file's, if it has been saved since.
func (s *session) sourceOfFrame(frame debug.Frame) *dap.Source {
	source := s.sources.sourceOf(frame.File)
	text := frame.Source
	if text != "" {
		source.Origin = "as it was when this call began"
	} else if files := s.world.Options().Files; source.Path == "" && files != nil {
		content, _ := fs.ReadFile(files, frame.File) // the editor says that there is no source
		text = string(content)
	}
	if text != "" {
		if !slices.Contains(s.texts, text) {
			s.texts = append(s.texts, text)
		}
		source.SourceReference = slices.Index(s.texts, text) + 1
	}
	return source
}

func (s *session) source(r request) (any, error) {
	var args dap.SourceArguments
	if err := r.decode(&args); err != nil {
		return nil, err
	}
	reference := args.SourceReference
	if args.Source != nil {
		reference = cmp.Or(args.Source.SourceReference, reference)
	}
	if reference < 1 || reference > len(s.texts) {
		return nil, errors.New("the game does not have the text of that source")
	}
	return dap.SourceResponseBody{Content: s.texts[reference-1]}, nil
}
