package tools

import (
	"context"
	"os"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools/internal/adapter"
	"github.com/filbert/filbert/scripting/tools/internal/session"
	"github.com/filbert/filbert/scripting/tools/internal/typecheck"
	"github.com/filbert/filbert/scripting/tools/internal/web"
	"github.com/filbert/filbert/storage/diag"
)

const exposedWarning = "other machines can connect, unencrypted, and the page's address lets them run code and write files"

// pageServer is all that runs for the sake of a world's page, for play and for Attach alike.
type pageServer struct {
	*web.Server
	target *adapter.Target
	cleanup
}

// servePage starts to serve the page, and to tell pages what the world says.
// When ctx ends, a debugger lets go of the game.
func servePage(ctx context.Context, pages *session.Session, world *scripting.World, host string, port uint16) (*pageServer, error) {
	p := &pageServer{}
	dir, assets := world.Options().Dir, world.Options().Files
	if dir != "" {
		root, err := os.OpenRoot(dir) // which no link leads out of
		if err != nil {
			return nil, err
		}
		p.onClose(func() { _ = root.Close() }) // it was only read
		assets = root.FS()
	}
	p.target = debugTarget(ctx, pages, world, func() <-chan web.Event { return p.Events() })
	p.onClose(p.target.Close)
	server, err := web.Listen(web.Options{Host: host, Port: int(port), Assets: assets, Debugger: p.target.Serve})
	if err != nil {
		p.close()
		return nil, err
	}
	p.Server = server
	p.onClose(func() { _ = server.Close() }) // nothing is left to serve
	p.onClose(pages.Listen(world))
	if dir != "" {
		pages.TypeWarnings = p.checkTypes(world)
	}
	return p, nil
}

// checkTypes has the project's tsc look at each good reload, after the reload is done.
func (p *pageServer) checkTypes(world *scripting.World) (latest func() diag.List) {
	background := typecheck.Start(world.Options().Dir, func(news diag.List) { world.Post(func() { world.Report(news) }) })
	p.onClose(background.Close)
	p.onClose(world.Observe(scripting.Listener{Reloaded: func(report *scripting.ReloadReport) {
		if len(report.Errors) == 0 {
			background.Request()
		}
	}}))
	return background.Latest
}
