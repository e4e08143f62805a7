package scripting_test

import (
	"os"
	"slices"
	"testing"

	"github.com/filbert/filbert/scripting"
)

// The files in testdata/v1 were written by the first release. Never write them again: every later one must open them.
func TestVersion1Files(t *testing.T) {
	const (
		dir   = "testdata/v1"
		chest = "[$('Chest').gold, $('Chest').serial, $('Chest').label, $('Chest').transform.position.z].join()"
		coin  = "[$('Coin').worth, Time.step].join()"
	)
	expect := func(p *taped, line, want string) {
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
			p := playTaped(t, options, nil)
			p.world.Input().Hold("Open", 1)
			p.advance(2)
			expect(p, chest, "12,9007199254740993,Olé,3")
			expect(p, coin, "2.5,2")
		})
	}
	t.Run("saved game", func(t *testing.T) {
		p := playTaped(t, scripting.Options{Dir: dir + "/project"}, nil)
		p.check(p.world.LoadGame("saved.json"))
		expect(p, chest, "47,9007199254740993,Olé,3")
		expect(p, coin, "2.5,70")
	})
	t.Run("recording", func(t *testing.T) {
		tape, err := os.ReadFile(dir + "/run.jsonl")
		p := openTaped(t, scripting.Options{Bundle: bundle}, nil)
		p.check(err)
		p.replay(tape, scripting.ReplayOptions{KeepCode: true})
		expect(p, chest, "47,9007199254740993,Olé,3")
		expect(p, coin, "2.5,70")
		if !slices.Equal(p.logs, []string{"opened at 10"}) || p.world.Difference() != nil {
			t.Errorf("logged %q; %v", p.logs, p.world.Difference())
		}
	})
}
