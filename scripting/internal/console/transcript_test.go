package console_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/movers"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/console"
	"github.com/filbert/filbert/storage/diag"
)

// TestTranscripts plays each archive in testdata: a console session, then the project's files.
//
//	cast A:Foo,Bar B        write main.scene.json with these entities and scripts
//	open [KEY=VALUE]...     start a fresh engine and Play; keys are scene, seed, budget and mod
//	> LINE                  type a line
//	TEXT after "= "         the next line of output; all output must be listed
//	= $NAME                 any line, but the same one wherever NAME is used, and under no other name
//	? REGEXP                the reports since the last open or > match; an error must be matched so
//	?! REGEXP               they do not match
//	swap FILE `OLD` `NEW`   edit a file
//	move FROM TO, drop FILE rename or delete a file
//	same FILE FILE          the files have the same bytes
//	has FILE `TEXT`         the file holds the text; lacks is the opposite
//
// A .ts file that does not mention "filbert" imports what it uses of it, on its first line.
func TestTranscripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no transcripts: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), "testdata/"), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			p := &player{T: t, names: map[string]string{}, dir: t.TempDir(), close: func() {}}
			defer func() { p.close() }()
			for _, file := range archive.Files {
				p.write(file.Name, withImports(file.Name, string(file.Data)))
			}
			for i, line := range strings.Split(string(archive.Comment), "\n") {
				p.at = fmt.Sprintf("%s:%d", path, i+1)
				p.play(line)
			}
			p.settle()
		})
	}
}

var apiNames = regexp.MustCompile(`\b(Script|field|transient|Entity|Vec[234]|Quat|Color|Scene|Time|Input|Physics|Random|Save|Audio|Draw|Assets|Cancelled|onUnload)\b`)

func withImports(name, source string) string {
	used := slices.Compact(slices.Sorted(slices.Values(apiNames.FindAllString(source, -1))))
	if !strings.HasSuffix(name, ".ts") || strings.Contains(source, `"filbert"`) || len(used) == 0 {
		return source
	}
	return fmt.Sprintf(`import { %s } from "filbert"; %s`, strings.Join(used, ", "), source)
}

type player struct {
	*testing.T
	dir, at string
	console *console.Console
	close   func()
	output  []string
	reports string
	names   map[string]string
	// unseen is true while an error has been reported that no ? line has looked at.
	unseen bool
}

func (p *player) check(err error) {
	if err != nil {
		p.Fatalf("%s: %v", p.at, err)
	}
}

func (p *player) path(name string) string { return filepath.Join(p.dir, filepath.FromSlash(name)) }

func (p *player) write(name, content string) {
	p.check(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	p.check(os.WriteFile(p.path(name), []byte(content), 0o644))
}

func (p *player) read(name string) string {
	content, err := os.ReadFile(p.path(name))
	p.check(err)
	return string(content)
}

func (p *player) settle() {
	if len(p.output) > 0 || p.unseen {
		p.Fatalf("%s: unexpected before this line: output %q, reports:\n%s", p.at, p.output, p.reports)
	}
}

func (p *player) play(line string) {
	verb, rest, _ := strings.Cut(line, " ")
	words, quoted := strings.Fields(rest), strings.Split(rest, "`")
	switch verb {
	case "", "#":
	case "cast":
		p.cast(words)
	case "open", ">":
		p.settle()
		if p.reports = ""; verb == "open" {
			p.open(words)
		} else {
			p.console.Run(rest)
		}
	case "same":
		if a, b := p.read(words[0]), p.read(words[1]); a != b {
			p.Fatalf("%s: the files differ:\n%s\n%s", p.at, a, b)
		}
	case "=":
		rest = p.named(rest)
		if len(p.output) == 0 || p.output[0] != rest {
			p.Fatalf("%s: want %q, got %q; reports:\n%s", p.at, rest, p.output, p.reports)
		}
		p.output = p.output[1:]
	case "?", "?!":
		if p.unseen = p.unseen && verb == "?!"; regexp.MustCompile("(?s)"+rest).MatchString(p.reports) != (verb == "?") {
			p.Fatalf("%s: %s does not hold of the reports:\n%s", p.at, line, p.reports)
		}
	case "swap":
		content := p.read(words[0])
		if !strings.Contains(content, quoted[1]) {
			p.Fatalf("%s: %s has no %q", p.at, words[0], quoted[1])
		}
		p.write(words[0], strings.ReplaceAll(content, quoted[1], quoted[3]))
	case "move":
		p.write(words[1], p.read(words[0]))
		fallthrough
	case "drop":
		p.check(os.Remove(p.path(words[0])))
	case "has", "lacks":
		if content := p.read(words[0]); strings.Contains(content, quoted[1]) != (verb == "has") {
			p.Fatalf("%s: %s does not hold of:\n%s", p.at, line, content)
		}
	default:
		p.Fatalf("%s: unknown direction %q", p.at, verb)
	}
}

var lineName = regexp.MustCompile(`^\$[a-z]+$`)

// named gives the line that a $NAME stands for, which the first time is the next line of output.
func (p *player) named(want string) string {
	if !lineName.MatchString(want) || len(p.output) == 0 {
		return want
	}
	if _, known := p.names[want]; !known {
		for name, line := range p.names {
			if line == p.output[0] {
				p.Fatalf("%s: %s equals %s: %q", p.at, want, name, line)
			}
		}
		p.names[want] = p.output[0]
	}
	return p.names[want]
}

func (p *player) cast(members []string) {
	var entities []string
	for _, member := range members {
		name, types, _ := strings.Cut(member, ":")
		var scripts []string
		for script := range strings.FieldsFuncSeq(types, func(r rune) bool { return r == ',' }) {
			scripts = append(scripts, fmt.Sprintf(`{ "type": %q }`, script))
		}
		entities = append(entities, fmt.Sprintf(`{ "id": %q, "scripts": [%s] }`, name, strings.Join(scripts, ", ")))
	}
	p.write(scripting.DefaultScene, `{ "entities": [`+strings.Join(entities, ",\n")+"] }\n")
}

func (p *player) open(settings []string) {
	p.close()
	print := func(text string) { p.output = append(p.output, strings.Split(text, "\n")...) }
	note := func(text string) { p.reports += text + "\n" }
	scene, options := scripting.DefaultScene, scripting.Options{Dir: p.dir, Natives: &engine.Registry{}, Limits: scripting.Limits{Budget: time.Minute}}
	worldOptions := scripting.WorldOptions{
		Seed: 1, History: true, Log: func(_, text string) { print(text) },
		Report:   func(problem *diag.Diagnostic) { p.unseen = p.unseen || problem.IsError(); note(problem.Render()) },
		Reloaded: func(report *scripting.ReloadReport) { note(report.String()) },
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
	p.console, p.close = &console.Console{World: world, Print: print, Note: note}, func() { world.Close(); scripts.Close() }
	world.Report(world.Open(scene))
	p.check(world.Play())
}
