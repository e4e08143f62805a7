package shipped

import (
	"os"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/diag"
)

const fixtures = "../../testdata/"

// game is a playing world, and what it has said.
type game struct {
	*scripting.World
	logs     strings.Builder
	problems diag.List
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func bundled(t *testing.T, dir string) scripting.Options {
	t.Helper()
	bundle, err := scripting.OpenBundle(os.DirFS(fixtures+dir), "game.filbert")
	check(t, err)
	return scripting.Options{Bundle: bundle}
}

func play(t *testing.T, options scripting.Options) *game {
	t.Helper()
	scripts, err := scripting.New(options)
	check(t, err)
	g := &game{}
	g.World = scripts.NewWorld(scripting.WorldOptions{
		Seed: 1, History: true, SaveDir: t.TempDir(),
		Log:    func(_, text string) { g.logs.WriteString(text + "\n") },
		Report: func(problem *diag.Diagnostic) { g.problems = append(g.problems, problem) },
	})
	t.Cleanup(g.Close)
	check(t, g.Open(scripting.DefaultScene))
	check(t, g.Play())
	return g
}

func (g *game) steps(count int) {
	for range count {
		g.Step()
	}
}

func TestVersion1BundleKeepsItsMeaning(t *testing.T) {
	g := play(t, bundled(t, "v1/language"))
	g.Step()
	want, err := os.ReadFile(fixtures + "v1/language/output.txt")
	check(t, err)
	if got := g.logs.String(); got != string(want) || len(g.problems) > 0 {
		t.Errorf("it prints:\n%swant:\n%s%v", got, want, g.problems)
	}
}

func TestBundlesRewindAndSave(t *testing.T) {
	for _, dir := range []string{"v1", "v1/modules", "v2"} {
		t.Run(dir, func(t *testing.T) {
			g := play(t, bundled(t, dir))
			g.steps(10)
			earlier := g.Hash()
			g.steps(10)
			_, err := g.Rewind(10)
			check(t, err)
			if g.Hash() != earlier {
				t.Error("the rewind gave another world")
			}
			saved := t.TempDir() + "/saved.json"
			check(t, g.SaveGame(saved))
			g.steps(5)
			check(t, g.LoadGame(saved))
			if got := g.Time().Step; got != 10 {
				t.Errorf("the saved game is at step %d", got)
			}
			check(t, g.problems.Err())
		})
	}
}
