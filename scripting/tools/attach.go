package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/console"
	"github.com/filbert/filbert/scripting/tools/internal/session"
	"github.com/filbert/filbert/storage/diag"
)

// AttachOptions configures [Attach]. The zero value serves only this machine.
type AttachOptions struct {
	// Address is where to listen. The default is "127.0.0.1:7373", and with no host it is 127.0.0.1 too.
	// If the port is 0 or busy, the system picks one. Whoever can reach it and has the URL can run code.
	Address string
	// Name is what the page calls the game. The default is the name of the project's folder.
	Name string
	// Commands adds to the console.
	Commands []Command
}

// Session is the page, attached to a host's world. Only URL may be called from another goroutine than the world's.
type Session struct {
	world  *scripting.World
	pages  *session.Session
	server *pageServer
	closed bool
}

// Attach serves the page for a world that the host plays in its own window and loop: the inspector, tuning and Keep,
// the console, problems, the timeline and the profiler. An editor's debugger can attach by the same address.
// The input and the sound stay the host's, and the
// functions of the world's options are still called. It prints nothing, so show the user [Session.URL].
//
// Attach before Open, for the console to have every log. The timeline needs [scripting.WorldOptions.History].
func Attach(world *scripting.World, options AttachOptions) (*Session, error) {
	if world == nil {
		return nil, errors.New("tools.Attach needs a world")
	}
	host, port, err := splitAddress(cmp.Or(options.Address, "127.0.0.1:7373"))
	if err != nil {
		return nil, err
	}
	pages := &session.Session{Project: options.Name, Commands: hostCommands(options.Commands)}
	if pages.Project == "" {
		pages.Project = projectName(world.Options().Dir)
	}
	if err := console.CheckHostCommands(pages.Commands); err != nil {
		return nil, err
	}
	server, err := servePage(context.Background(), pages, world, host, port)
	if err != nil {
		return nil, err
	}
	pages.Attach(world)
	if !server.Loopback() {
		world.Report(diag.Warnf(diag.Place{}, exposedWarning))
	}
	return &Session{world: world, pages: pages, server: server}, nil
}

func splitAddress(address string) (host string, port uint16, err error) {
	host, digits, badForm := net.SplitHostPort(address)
	number, badPort := strconv.ParseUint(digits, 10, 16)
	if badForm != nil || badPort != nil {
		return "", 0, fmt.Errorf(`the address %q is not a host and a port, such as "127.0.0.1:0"`, address)
	}
	return host, uint16(number), nil
}

// URL is the page's address, with this session's token.
func (s *Session) URL() string { return s.server.URL() }

// Frame takes the place of the world's Frame, and likewise gives how many steps it ran. It does what the page
// has asked, plays at the page's speed or stays paused, and updates the page. It never waits for a browser.
//
// The page is served only from here, so a host that is itself paused keeps calling it, with 0.
func (s *Session) Frame(seconds float64) (steps int) {
	if s.closed {
		return s.world.Frame(seconds)
	}
	return s.pages.Frame(seconds, s.server.Events())
}

// Close stops serving, and leaves the world open. Frame then only calls the world's. Closing again does nothing.
func (s *Session) Close() {
	if !s.closed {
		s.closed = true
		s.server.close()
		s.pages.Detach()
	}
}
