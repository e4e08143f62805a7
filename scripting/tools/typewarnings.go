package tools

import (
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools/internal/typecheck"
	"github.com/filbert/filbert/storage/diag"
)

// typeWarnings has the project's tsc look at each good reload, after the reload is done.
type typeWarnings struct{ background *typecheck.Background }

func (w *typeWarnings) listen(options scripting.WorldOptions) scripting.WorldOptions {
	reloaded := options.Reloaded
	options.Reloaded = func(report *scripting.ReloadReport) {
		reloaded(report)
		if w.background != nil && len(report.Errors) == 0 {
			w.background.Request()
		}
	}
	return options
}

func (w *typeWarnings) start(g *game) {
	world := g.world
	if dir := world.Options().Dir; dir != "" {
		w.background = typecheck.Start(dir, func(news diag.List) { world.Post(func() { world.Report(news) }) })
		g.onClose(w.background.Close)
	}
}
