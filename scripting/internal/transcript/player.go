package transcript

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/movers"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/console"
	"github.com/filbert/filbert/scripting/internal/debug"
	"github.com/filbert/filbert/storage/diag"
)

// player follows the directions of one transcript.
type player struct {
	t       testing.TB
	dir     string           // the project
	at      string           // the archive and line of the present direction
	console *console.Console // nil before the first open

	debugging string          // see debugger.go
	debugger  *debug.Debugger // nil unless one is attached

	output  []string          // the lines that no = has taken yet
	names   map[string]string // the line that each $name stands for
	reports string            // since the last open or >
	// unseenError is true while an error has been reported that no ? has looked at.
	unseenError bool
}

func (p *player) fail(format string, args ...any) {
	p.t.Fatalf("%s: %s", p.at, fmt.Sprintf(format, args...))
}

func (p *player) check(err error) {
	if err != nil {
		p.fail("%v", err)
	}
}

func (p *player) play(line string) {
	direction, rest, _ := strings.Cut(line, " ")
	switch direction {
	case "", "#":
	case "open":
		p.beginExchange()
		p.open(strings.Fields(rest))
	case ">":
		p.beginExchange()
		if p.console == nil {
			p.fail("a line is typed before any open")
		}
		if p.debugging == toggle {
			p.toggleDebugger(p.console.World)
		}
		p.console.Run(rest)
	case "=":
		p.expectOutput(rest)
	case "?":
		p.expectReports(rest, true)
		p.unseenError = false
	case "?!":
		p.expectReports(rest, false)
	default:
		p.playFileDirection(direction, rest)
	}
}

func (p *player) beginExchange() {
	p.requireAllSeen()
	p.reports = ""
}

func (p *player) requireAllSeen() {
	if len(p.output) > 0 || p.unseenError {
		p.fail("unexpected before this line: output %q, reports:\n%s", p.output, p.reports)
	}
}

var lineName = regexp.MustCompile(`^\$[a-z]+$`)

func (p *player) expectOutput(want string) {
	if len(p.output) > 0 && lineName.MatchString(want) {
		want = p.lineNamed(want, p.output[0])
	}
	if len(p.output) == 0 || p.output[0] != want {
		p.fail("want %q, got %q; reports:\n%s", want, p.output, p.reports)
	}
	p.output = p.output[1:]
}

// lineNamed gives the line that a $name stands for. The first time, that becomes next.
func (p *player) lineNamed(name, next string) string {
	if line, known := p.names[name]; known {
		return line
	}
	for other, line := range p.names {
		if line == next {
			p.fail("%s equals %s: %q", name, other, line)
		}
	}
	p.names[name] = next
	return next
}

func (p *player) expectReports(pattern string, want bool) {
	compiled, err := regexp.Compile("(?s)" + pattern)
	p.check(err)
	if compiled.MatchString(p.reports) != want {
		p.fail("want a match of %s to be %v, in the reports:\n%s", pattern, want, p.reports)
	}
}

func (p *player) print(text string) { p.output = append(p.output, strings.Split(text, "\n")...) }

func (p *player) note(text string) { p.reports += text + "\n" }

func (p *player) report(problem *diag.Diagnostic) {
	p.unseenError = p.unseenError || problem.IsError()
	p.note(problem.Render())
}

func (p *player) open(settings []string) {
	p.close()
	scene := scripting.DefaultScene
	// The budget is long, so that a busy machine does not look like a runaway script.
	options := scripting.Options{Dir: p.dir, Natives: &engine.Registry{}, Limits: scripting.Limits{Budget: time.Minute}}
	worldOptions := scripting.WorldOptions{
		Seed:     1,
		History:  true,
		Log:      func(_, text string) { p.print(text) },
		Report:   p.report,
		Reloaded: func(report *scripting.ReloadReport) { p.note(report.String()) },
	}
	for _, setting := range settings {
		var err error
		switch key, value, _ := strings.Cut(setting, "="); key {
		case "scene":
			scene = value
		case "seed":
			_, err = fmt.Sscan(value, &worldOptions.Seed)
		case "budget":
			options.Limits.Budget, err = time.ParseDuration(value)
		case "mod":
			options.Mods = append(options.Mods, p.path(value))
		default:
			err = fmt.Errorf("unknown setting %q", key)
		}
		p.check(err)
	}
	p.check(movers.Register(options.Natives))
	scripts, err := scripting.New(options)
	p.check(err)
	world := scripts.NewWorld(worldOptions)
	p.console = &console.Console{World: world, Print: p.print, Note: p.note}
	world.Report(world.Open(scene))
	if p.debugging == launch {
		p.toggleDebugger(world)
	}
	p.check(world.Play())
}

func (p *player) close() {
	if p.console != nil {
		p.console.World.Close()
		p.console.World.Engine().Close()
		p.console, p.debugger = nil, nil
	}
}
