package scripting_test

import (
	"os"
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
