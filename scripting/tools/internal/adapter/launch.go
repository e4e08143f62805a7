package adapter

import (
	"context"
	"errors"
	"net"
	"sync/atomic"

	"github.com/filbert/filbert/storage/diag"
)

// Launcher plays a game until ctx ends. It runs on a goroutine of its own, which becomes the world's.
// An error before [Launch.Begin] is the launch's, and one after it gives the exit code 1.
type Launcher func(ctx context.Context, launch *Launch) error

// ErrReported is the error of a [Launcher] whose game has begun, and has said what went wrong.
var ErrReported = errors.New("reported")

// LaunchArguments are those of the launch request.
type LaunchArguments struct {
	Project  string   `json:"project"`
	Scene    string   `json:"scene"`
	Seed     *uint64  `json:"seed"`
	Replay   string   `json:"replay"`
	Headless bool     `json:"headless"`
	Flags    []string `json:"flags"`
	NoDebug  bool     `json:"noDebug"`
}

// Launch is one editor's request for a game.
type Launch struct {
	LaunchArguments
	session *session
}

// Write shows text in the editor's console. Any goroutine may call it.
func (l *Launch) Write(text []byte) (int, error) {
	l.session.editor.event("output", outputBody{Category: "console", Output: string(text)})
	return len(text), nil
}

// Begin answers the launch, and waits until the editor has set its breakpoints. It fails if the game is not to start.
func (l *Launch) Begin(target *Target) error {
	s := l.session
	target.taken <- struct{}{}
	if err := s.begin(target); err != nil {
		return err
	}
	s.serveUntil(func() bool { return s.Configured }, func() {})
	return s.ctx.Err()
}

func (f *front) launchGame(r request) (*link, error) {
	launch := &Launch{}
	if err := r.decode(&launch.LaunchArguments); err != nil {
		return nil, err
	}
	if launch.Project == "" {
		return nil, errors.New(`launch needs "project": the game's folder`)
	}
	f.setup.NoDebug = launch.NoDebug
	ctx, end := context.WithCancel(f.ctx)
	ours, theirs := net.Pipe()
	var exitCode atomic.Int32
	go func() {
		defer func() { _ = theirs.Close() }() // a pipe always closes
		if launch.run(ctx, theirs, f.launch) != nil {
			exitCode.Store(1)
		}
	}()
	return &link{conn: ours, hangUp: end, exitCode: func() int { return int(exitCode.Load()) }}, nil
}

func (l *Launch) run(ctx context.Context, conn net.Conn, play Launcher) error {
	s, err := newSession(ctx, conn)
	if err != nil {
		return err
	}
	l.session = s
	s.sources = newSources(s.Client, l.Project, nil)
	err = play(s.ctx, l)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	if errors.Is(err, ErrReported) {
		return err
	}
	for _, problem := range diag.From(err) {
		s.showProblem(problem)
	}
	if err != nil && s.debugger == nil {
		s.editor.respond(s.Start, nil, err)
	}
	return err
}
