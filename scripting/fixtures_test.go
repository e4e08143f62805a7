package scripting_test

import (
	"os"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting"
)

// The files in testdata/v1 were written by the first release. Never write them again: every later one must open them.
// Package history's tests replay the recordings.
func TestVersion1Files(t *testing.T) {
	const (
		dir   = "testdata/v1"
		chest = "[$('Chest').gold, $('Chest').serial, $('Chest').label, $('Chest').transform.position.z].join()"
		coin  = "[$('Coin').worth, Time.step].join()"
	)
	expect := func(p *project, line, want string) {
		p.tb.Helper()
		if got := p.eval(line); got != want || p.problems.Err() != nil {
			p.tb.Errorf("%s is %q, want %q; %v", line, got, want, p.problems)
		}
	}
	bundle, err := scripting.OpenBundle(os.DirFS(dir), "game.filbert")
	if err != nil {
		t.Fatal(err)
	}
	for name, options := range map[string]scripting.Options{"scene and prefab": {Dir: dir + "/project"}, "bundle": {Bundle: bundle}} {
		t.Run(name, func(t *testing.T) {
			p := playProject(t, options, nil)
			p.world.Input().Hold("Open", 1)
			p.steps(2)
			expect(p, chest, "12,9007199254740993,Olé,3")
			expect(p, coin, "2.5,2")
		})
	}
	t.Run("saved game", func(t *testing.T) {
		p := playProject(t, scripting.Options{Dir: dir + "/project"}, nil)
		p.check(p.world.LoadGame("saved.json"))
		expect(p, chest, "47,9007199254740993,Olé,3")
		expect(p, coin, "2.5,70")
	})
}

// This bundle has each form that the first release built: imports, enums, namespaces, #private members, decorators,
// using and async generators. The output is what Node prints for its source.
func TestVersion1Language(t *testing.T) {
	const dir = "testdata/v1/language"
	bundle, err := scripting.OpenBundle(os.DirFS(dir), "game.filbert")
	if err != nil {
		t.Fatal(err)
	}
	p := playProject(t, scripting.Options{Bundle: bundle}, nil)
	p.steps(1)
	want, err := os.ReadFile(dir + "/output.txt")
	p.check(err)
	if got := strings.Join(p.logs, "\n") + "\n"; got != string(want) || p.problems.Err() != nil {
		t.Errorf("it prints:\n%swant:\n%s%v", got, want, p.problems)
	}
}
