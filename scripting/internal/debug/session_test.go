package debug_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/debug"
	"github.com/filbert/filbert/scripting/internal/scripttest"
	"github.com/filbert/filbert/storage/diag"
)

const heroFile = "hero.ts"

// session is a game with a script called Hero. A test names a line by the comment at its end, as in `hp--; // hit`.
type session struct {
	*debug.Debugger
	t      *testing.T
	dir    string
	world  *scripting.World
	onStop func(*debug.Stop) debug.Resume

	// stops has the name of each line that was stopped at, or else its text.
	stops, log, output, reports []string
	moved                       []debug.Breakpoint
}

type setup struct {
	heroes int
	budget time.Duration
	others map[string]string
	calls  *glue.Registry
	mods   []string
	// world, if set, adjusts the world's options.
	world func(*scripting.WorldOptions)
}

// open makes a game that is not yet playing, and has no debugger.
func open(t *testing.T, source string, with setup) *session {
	t.Helper()
	s := &session{t: t, dir: t.TempDir()}
	scripttest.Write(t, s.dir, scripting.DefaultScene, scripttest.Crowd("Hero", max(with.heroes, 1)))
	s.write(source)
	for name, text := range with.others {
		scripttest.Write(t, s.dir, name, text)
	}
	if with.budget == 0 {
		with.budget = time.Minute
	}
	scripts, err := scripting.New(scripting.Options{Dir: s.dir, Calls: with.calls, Mods: with.mods, CancellableRewinds: true, Limits: scripting.Limits{Budget: with.budget}})
	s.check(err)
	options := scripting.WorldOptions{
		Seed: 1, History: true,
		Log:    func(_, text string) { s.log = append(s.log, text) },
		Report: func(problem *diag.Diagnostic) { s.reports = append(s.reports, problem.Error()) },
	}
	if with.world != nil {
		with.world(&options)
	}
	s.world = scripts.NewWorld(options)
	t.Cleanup(func() { s.world.Close(); scripts.Close() })
	s.check(s.world.Open(scripting.DefaultScene))
	s.check(s.world.Err())
	return s
}

// launch makes a game that has had its debugger from the start.
func launch(t *testing.T, source string, with setup) *session {
	t.Helper()
	s := open(t, source, with)
	s.attach()
	s.check(s.world.Play())
	return s
}

func (s *session) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *session) write(source string) {
	scripttest.Write(s.t, s.dir, heroFile, source)
}

func (s *session) read(name string) string {
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	s.check(err)
	return string(data)
}

func (s *session) attach() {
	s.t.Helper()
	var err error
	s.Debugger, err = debug.Attach(s.world.World, debug.Options{
		Stopped: func(stop *debug.Stop) debug.Resume {
			if frames := stop.Frames(); len(frames) > 0 {
				s.stops = append(s.stops, s.nameOf(frames[0]))
			}
			if s.onStop == nil {
				return debug.Continue
			}
			return s.onStop(stop)
		},
		Output: func(output debug.Output) { s.output = append(s.output, output.Text) },
		Moved:  func(moved debug.Breakpoint) { s.moved = append(s.moved, moved) },
	})
	s.check(err)
}

func (s *session) nameOf(frame debug.Frame) string {
	text := frame.Source
	if text == "" {
		text = s.read(frame.File)
	}
	line := strings.TrimSpace(diag.LineOf(text, frame.Line))
	if _, name, named := strings.Cut(line, "// "); named {
		return name
	}
	return line
}

func (s *session) line(name string) int {
	s.t.Helper()
	before, _, found := strings.Cut(s.read(heroFile), "// "+name+"\n")
	if !found {
		s.t.Fatalf("no line is called %s", name)
	}
	return strings.Count(before, "\n") + 1
}

func (s *session) breakAt(names ...string) {
	s.t.Helper()
	var requests []debug.Request
	for _, name := range names {
		requests = append(requests, debug.Request{Line: s.line(name)})
	}
	for i, set := range s.SetBreakpoints(heroFile, requests) {
		if !set.Verified || set.Line != requests[i].Line {
			s.t.Fatalf("the breakpoint at %s is %+v", names[i], set)
		}
	}
}

func (s *session) step(count int) {
	for range count {
		s.world.Step()
	}
}

// at runs a step, and calls look at the first stop on a line.
func (s *session) at(name string, look func(*debug.Stop)) {
	s.t.Helper()
	s.breakAt(name)
	looked := false
	s.onStop = func(stop *debug.Stop) debug.Resume {
		s.breakAt()
		looked = true
		look(stop)
		return debug.Continue
	}
	for i := 0; i < 10 && !looked; i++ {
		s.step(1)
	}
	if s.onStop = nil; !looked {
		s.t.Fatalf("there was no stop at %s; reports: %q", name, s.reports)
	}
}

// resumeWith goes on from each stop in the next of some ways, with the breakpoints gone, and then continues.
func (s *session) resumeWith(ways ...debug.Resume) {
	s.onStop = func(*debug.Stop) (next debug.Resume) {
		s.breakAt()
		if len(ways) > 0 {
			next, ways = ways[0], ways[1:]
		}
		return next
	}
}

func (s *session) variables(stop *debug.Stop, ref debug.Ref) []debug.Variable {
	s.t.Helper()
	variables, err := stop.Variables(ref, debug.Page{})
	s.check(err)
	return variables
}

func listed(variables []debug.Variable) string {
	var parts []string
	for _, variable := range variables {
		parts = append(parts, variable.Name+"="+variable.Value)
	}
	return strings.Join(parts, "; ")
}

// ref finds a scope of a frame, and then a variable in that, and so on.
func (s *session) ref(stop *debug.Stop, frame int, path ...string) (ref debug.Ref) {
	s.t.Helper()
	scopes, err := stop.Scopes(frame)
	s.check(err)
	for _, scope := range scopes {
		if scope.Name == path[0] {
			ref = scope.Ref
		}
	}
	for _, name := range path[1:] {
		inside := s.variables(stop, ref)
		ref = 0
		for _, variable := range inside {
			if variable.Name == name {
				ref = variable.Ref
			}
		}
	}
	if ref == 0 {
		s.t.Fatalf("frame %d has no %v", frame, path)
	}
	return ref
}

func (s *session) list(stop *debug.Stop, frame int, path ...string) string {
	s.t.Helper()
	return listed(s.variables(stop, s.ref(stop, frame, path...)))
}

func outcome(shown debug.Variable, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	return shown.Value
}

func (s *session) stack(stop *debug.Stop) (names []string) {
	for _, frame := range stop.Frames() {
		names = append(names, fmt.Sprintf("%s@%s", frame.Name, s.nameOf(frame)))
	}
	return names
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}
}

func sameWords(t *testing.T, got []string, want string) {
	t.Helper()
	if joined := strings.Join(got, " "); joined != want {
		t.Errorf("got  %s\nwant %s", joined, want)
	}
}

func has(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is not in %s", part, got)
		}
	}
}
