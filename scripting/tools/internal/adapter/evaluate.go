package adapter

import (
	"errors"
	"strings"

	"github.com/google/go-dap"

	"github.com/filbert/filbert/scripting/internal/console"
)

func (s *session) evaluate(r request) (any, error) {
	var args dap.EvaluateArguments
	if err := r.decode(&args); err != nil {
		return nil, err
	}
	code := strings.TrimSpace(args.Expression)
	// An editor works out all but what is typed in its console unasked, and again and again.
	mayChange := args.Context == "repl" || args.Context == ""
	switch {
	case code == "":
		return nil, errors.New("evaluate needs an expression")
	case mayChange && console.IsCommand(code):
		return s.runCommand(code)
	case s.stop != nil:
		return s.evaluateAtStop(code, args.FrameId, mayChange)
	case args.FrameId != 0:
		return nil, errors.New("that frame is gone, since the game is running")
	case !mayChange:
		v, err := s.debugger.Look(code)
		return dap.EvaluateResponseBody{Result: v.Value, Type: v.Type}, err
	}
	text, shown, err := s.world.Eval(code)
	if !shown {
		text = "undefined"
	}
	return dap.EvaluateResponseBody{Result: text}, err
}

func (s *session) evaluateAtStop(code string, frameID int, mayChange bool) (_ any, err error) {
	here, frame := s.stop, -1
	if frameID != 0 {
		frame, err = here.frameIndex(frameID)
		if err != nil {
			return nil, err
		}
	}
	evaluate := here.Look
	if mayChange {
		evaluate = here.Evaluate
	}
	result, err := evaluate(frame, code)
	if err != nil {
		return nil, err
	}
	v := s.show(here, result)
	return dap.EvaluateResponseBody{
		Result: v.Value, Type: v.Type, VariablesReference: v.VariablesReference, NamedVariables: v.NamedVariables, IndexedVariables: v.IndexedVariables,
	}, nil
}

// runCommand runs one of the console's dot commands.
func (s *session) runCommand(line string) (any, error) {
	if s.stop != nil {
		return nil, errors.New("the console's commands run between steps, and the game is stopped inside one; continue first")
	}
	var printed []string
	keep := func(text string) { printed = append(printed, text) }
	shell := console.Console{
		World: s.world, Host: s.target.options.Commands, Print: keep, Note: keep, Confined: true,
		Interrupted: func() bool { return s.ctx.Err() != nil },
	}
	err := shell.Try(line)
	return dap.EvaluateResponseBody{Result: strings.Join(printed, "\n")}, err
}
