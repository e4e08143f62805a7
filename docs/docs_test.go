// Package docs_test checks that the manual's code runs and its links lead somewhere.
package docs_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/movers"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w+)[^\n]*\n(.*?)^```")
	codeSpan  = regexp.MustCompile("`[^`\n]*`")
	localLink = regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
)

func check(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func eachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	pages, err := filepath.Glob("*.md")
	check(t, err)
	for _, path := range append(pages, "../README.md") {
		content, err := os.ReadFile(path)
		check(t, err)
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path, string(content)) })
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	readme, err := os.ReadFile("../README.md")
	check(t, err)
	eachPage(t, func(t *testing.T, path, text string) {
		for _, link := range localLink.FindAllStringSubmatch(codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(text, ""), ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Error(err)
			}
		}
		if path != "../README.md" && !strings.Contains(string(readme), "(docs/"+path+")") {
			t.Error("the README does not list this page")
		}
	})
}

func squeezed(code string) string { return strings.Join(strings.Fields(code), " ") }

// sources gives all the Go and TypeScript that is compiled or run elsewhere.
func sources(t *testing.T) string {
	var all strings.Builder
	check(t, filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != ".." && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")) {
			return filepath.SkipDir
		}
		if extension := filepath.Ext(path); err == nil && (extension == ".go" || extension == ".ts") {
			content, err := os.ReadFile(path)
			all.WriteString(squeezed(string(content)) + "\n")
			return err
		}
		return err
	}))
	return all.String()
}

// A Go block is an excerpt of the repository. A TypeScript block is one too, or loads on its own.
func TestCodeBlocks(t *testing.T) {
	compiled := sources(t)
	eachPage(t, func(t *testing.T, path, text string) {
		if path == "first-game.md" {
			return // its blocks build on one another, and the tests of scripting/tools play them through
		}
		for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
			switch language, code := block[1], block[2]; {
			case language == "json":
				_, err := jsonc.Parse(path, []byte(code))
				check(t, err)
			case language != "go" && language != "ts" || strings.Contains(compiled, squeezed(code)):
			case language == "go":
				t.Errorf("no Go file holds:\n%s", code)
			default:
				load(t, code)
			}
		}
	})
}

func load(t *testing.T, code string) {
	options := scripting.Options{Files: fstest.MapFS{"block.ts": {Data: []byte(code)}}, Natives: &engine.Registry{}, Calls: &glue.Registry{}}
	check(t, movers.Register(options.Natives))
	scripts, err := scripting.New(options)
	check(t, err)
	world := scripts.NewWorld(scripting.WorldOptions{Report: func(problem *diag.Diagnostic) { t.Errorf("%sin:\n%s", problem.Render(), code) }})
	defer world.Close()
	check(t, world.Play())
}
