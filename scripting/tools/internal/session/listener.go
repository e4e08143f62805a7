package session

import (
	"cmp"
	"strings"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools/internal/web"
	"github.com/filbert/filbert/storage/diag"
)

var (
	logLevels    = map[string]web.Level{"warn": web.Warning, "error": web.Error, "debug": web.Note}
	reportLevels = map[diag.Severity]web.Level{diag.Warning: web.Warning, diag.Info: web.Note}
	soundActions = map[engine.AudioOp]web.SoundAction{
		engine.AudioPlay: web.PlaySound, engine.AudioUpdate: web.UpdateSound, engine.AudioStop: web.StopSound, engine.AudioStopAll: web.Silence,
	}
)

// Listen gives options that send a world's logs, reports, sounds and changes of assets to the pages,
// as well as to the terminal's Log, Report and Reloaded, which must be set.
func (s *Session) Listen(terminal scripting.WorldOptions) scripting.WorldOptions {
	options := terminal
	options.Audio, options.History, options.Progress = speakers{&s.feed}, true, s.showProgress
	options.Log = func(level, text string) {
		terminal.Log(level, text)
		s.feed.Log(cmp.Or(logLevels[level], web.Plain), text)
	}
	options.Report = func(problem *diag.Diagnostic) {
		terminal.Report(problem)
		s.feed.Log(cmp.Or(reportLevels[problem.Severity], web.Error), strings.TrimSuffix(problem.Render(), "\n"))
		s.problems.note(problem)
	}
	options.Reloaded = func(report *scripting.ReloadReport) {
		terminal.Reloaded(report)
		s.version++
		if len(report.Errors) > 0 {
			s.feed.Log(web.Note, report.String())
			return
		}
		s.feed.Log(web.Reload, report.String())
		s.problems.reloaded()
	}
	s.assets.Versions = map[string]int{}
	options.AssetChanged = func(path string) {
		if web.Serves(path) {
			s.assets.Versions[path]++
			s.version++
		}
	}
	return options
}

// speakers is the world's Audio.
type speakers struct{ feed *web.Feed }

func (s speakers) Handle(event engine.AudioEvent) {
	s.feed.Hear(web.Sound{
		Action: soundActions[event.Op], ID: uint64(event.ID),
		Asset: event.Asset, Tone: (*web.Tone)(event.Tone), Volume: event.Volume, Pitch: event.Pitch, Loop: event.Loop,
	})
}
