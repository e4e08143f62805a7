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

// Listen sends a world's logs, reports and changes of assets to the pages, until stop is called.
func (s *Session) Listen(world *scripting.World) (stop func()) {
	s.assets.Versions = map[string]int{}
	return world.Observe(scripting.Listener{
		Log:    func(level, text string) { s.feed.Log(cmp.Or(logLevels[level], web.Plain), text) },
		Report: s.showProblem, Reloaded: s.showReload, AssetChanged: s.showAsset, Progress: s.whileRewinding,
	})
}

func (s *Session) showProblem(problem *diag.Diagnostic) {
	text := strings.TrimSuffix(problem.Render(), "\n")
	// A warning with no place is about the run itself, such as what a rewind took back. No file will show it later.
	if problem.Severity == diag.Warning && problem.File == "" && problem.Script == "" {
		s.feed.Alert(text)
		return
	}
	s.feed.Log(cmp.Or(reportLevels[problem.Severity], web.Error), text)
}

func (s *Session) showReload(report *scripting.ReloadReport) {
	s.version++
	if len(report.Errors) > 0 {
		s.feed.Log(web.Note, report.String())
		return
	}
	s.feed.Log(web.Reload, report.String())
}

func (s *Session) showAsset(path string) {
	if web.Serves(path) {
		s.assets.Versions[path]++
		s.version++
	}
}

// Speakers gives the Audio of a world whose sounds the pages play.
func (s *Session) Speakers() engine.Audio { return speakers{&s.feed} }

type speakers struct{ feed *web.Feed }

func (s speakers) Handle(event engine.AudioEvent) {
	s.feed.Hear(web.Sound{
		Action: soundActions[event.Op], ID: uint64(event.ID),
		Asset: event.Asset, Tone: (*web.Tone)(event.Tone), Volume: event.Volume, Pitch: event.Pitch, Loop: event.Loop,
	})
}
