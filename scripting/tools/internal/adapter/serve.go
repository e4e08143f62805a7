package adapter

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/google/go-dap"

	"github.com/filbert/filbert/scripting/tools/internal/web"
)

// startGrace is how long the initialized event waits for a launch or an attach. Most editors send one at once, and
// then each breakpoint can be answered by the game. Others send nothing until they have had the event.
const startGrace = 200 * time.Millisecond

// front is the half that talks to the editor. It belongs to the goroutine of Serve.
type front struct {
	ctx    context.Context
	editor *writer
	launch Launcher

	setup     *setup           // nil until initialize
	grace     <-chan time.Time // not nil while the initialized event is owed
	game      *link            // nil unless one is being debugged
	gameEnded bool
}

type arrival struct {
	request
	problem, err error
}

// Serve talks to one editor until it disconnects, its input ends or ctx does.
// A game that it launched then ends, and one that it attached to goes on.
func Serve(ctx context.Context, in io.Reader, out io.Writer, launch Launcher) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	f := &front{ctx: ctx, editor: newEditorWriter(out), launch: launch}
	defer f.endGame()
	arrivals := readAll(ctx, in)
	for {
		var gameOver <-chan struct{}
		if f.game != nil {
			gameOver = f.game.over
		}
		select {
		case <-ctx.Done():
			return nil
		case <-f.grace:
			f.askForConfiguration()
		case <-gameOver:
			f.endGame()
		case next := <-arrivals:
			switch {
			case errors.Is(next.err, io.EOF):
				return nil
			case next.err != nil:
				return fmt.Errorf("the input is not the Debug Adapter Protocol, which an editor speaks to this command: %w", next.err)
			case next.problem != nil:
				f.editor.respond(next.request, nil, next.problem)
			case next.Command == "disconnect":
				f.endGame()
				f.editor.respond(next.request, nil, nil)
				return nil
			default:
				f.handle(next.request)
			}
		}
	}
}

func readAll(ctx context.Context, in io.Reader) <-chan arrival {
	arrivals := make(chan arrival)
	go func() {
		reader := bufio.NewReader(in)
		for next := (arrival{}); next.err == nil; {
			next.request, next.problem, next.err = readRequest(reader)
			select {
			case arrivals <- next:
			case <-ctx.Done():
				return
			}
		}
	}()
	return arrivals
}

func (f *front) handle(r request) {
	switch {
	case r.Command == "initialize":
		f.editor.respond(r, capabilities, f.initialize(r))
	case f.setup == nil:
		f.editor.respond(r, nil, fmt.Errorf("%s came before initialize", r.Command))
	case r.Command == "launch", r.Command == "attach":
		if err := f.start(r); err != nil {
			f.editor.respond(r, nil, err)
		}
	case r.Command == "terminate":
		f.editor.respond(r, nil, nil)
		f.endGame()
		if !f.gameEnded { // there was none
			f.gameEnded = true
			f.editor.event("terminated", nil)
		}
	case f.game != nil:
		f.game.forward(r)
	default:
		body, err := f.answerWithNoGame(r)
		f.editor.respond(r, body, err)
	}
}

func (f *front) initialize(r request) (err error) {
	if f.setup != nil {
		return errors.New("initialize came twice")
	}
	f.setup, err = newSetup(r)
	if err == nil {
		f.grace = time.After(startGrace)
	}
	return err
}

func (f *front) askForConfiguration() {
	if f.grace != nil {
		f.grace = nil
		f.editor.event("initialized", nil)
	}
}

func (f *front) answerWithNoGame(r request) (any, error) {
	switch r.Command {
	case "setBreakpoints":
		return f.setup.keepBreakpoints(r)
	case "setExceptionBreakpoints":
		return f.setup.setExceptionFilters(r)
	case "configurationDone":
		f.setup.Configured = true
		return nil, nil
	case "threads":
		return dap.ThreadsResponseBody{Threads: []dap.Thread{thread}}, nil
	}
	switch {
	case handlers[r.Command] == nil:
		return nil, unknownRequest(r)
	case f.gameEnded:
		return nil, errGameEnded
	}
	return nil, fmt.Errorf("%s needs a game, so launch or attach first", r.Command)
}

func (f *front) start(r request) error {
	if f.game != nil || f.gameEnded {
		return errors.New("this debugger has had its game; start another")
	}
	f.askForConfiguration()
	f.setup.Start = r
	connect := f.launchGame
	if r.Command == "attach" {
		connect = f.attachToGame
	}
	game, err := connect(r)
	if err != nil {
		return err
	}
	f.game = game
	game.open(f.editor, f.setup)
	return nil
}

func (f *front) attachToGame(r request) (*link, error) {
	var args struct {
		URL string `json:"url"`
	}
	if err := r.decode(&args); err != nil {
		return nil, err
	}
	if args.URL == "" {
		return nil, errors.New(`attach needs "url": the address that the running game printed`)
	}
	conn, err := web.DialDebugger(f.ctx, strings.TrimSpace(args.URL))
	if err != nil {
		return nil, err
	}
	return &link{conn: conn, hangUp: func() { _ = conn.Close() }}, nil // either way, the game goes on
}

func (f *front) endGame() {
	game := f.game
	if game == nil {
		return
	}
	f.game = nil
	if !game.close() {
		return // the editor may try again
	}
	f.gameEnded = true
	if game.exitCode != nil {
		f.editor.event("exited", dap.ExitedEventBody{ExitCode: game.exitCode()})
	}
	f.editor.event("terminated", nil)
}
