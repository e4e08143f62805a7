package adapter

import (
	"fmt"

	"github.com/filbert/filbert/internal/plural"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/debug"
	"github.com/filbert/filbert/storage/diag"
)

// The protocol's categories of output.
const (
	fromScripts  = "stdout"
	fromMistakes = "stderr"
	fromTools    = "console"
)

// say tells the user of the debugger's own work. Any goroutine may call it.
func (s *session) say(text string) {
	s.editor.event("output", outputBody{Category: fromTools, Output: text + "\n"})
}

func (s *session) output(category, text string, at diag.Place) {
	body := outputBody{Category: category, Output: text}
	if where := s.sources.placeOf(at); where.Source != nil && where.Source.Path != "" {
		body.place = where
	}
	s.editor.event("output", body)
}

func (s *session) showLog(level, text string) {
	category := fromScripts
	if level == "warn" || level == "error" {
		category = fromMistakes
	}
	s.output(category, text+"\n", s.debugger.Place())
}

func (s *session) showOutput(line debug.Output) {
	category := fromScripts
	if line.Problem {
		category = fromTools
	}
	s.output(category, line.Text+"\n", line.Place)
}

func (s *session) showProblem(problem *diag.Diagnostic) {
	category := fromTools
	if problem.IsError() {
		category = fromMistakes
	}
	s.output(category, problem.Render(), problem.Place)
}

func (s *session) showReload(report *scripting.ReloadReport) { s.say(report.String()) }

// followReplay says when a replay has ended. Where it first differed has been reported by then.
func (s *session) followReplay() {
	timeline := s.world.Timeline()
	ended := s.replaying && !timeline.Replaying
	s.replaying = timeline.Replaying
	if !ended {
		return
	}
	verdict := "with no difference from its recording up to there"
	if difference := s.world.Difference(); difference != nil {
		verdict = fmt.Sprintf("and it differs from its recording at step %d", difference.Step)
	}
	text := fmt.Sprintf("The replay has ended after %s, %s.", plural.Count(timeline.Replayed, "step"), verdict)
	if timeline.Steps > 0 && timeline.Steps < timeline.Replayed {
		text += fmt.Sprintf(" Some of those were undone on the way, so the game is at step %d.", timeline.Steps)
	}
	s.say(text)
}
