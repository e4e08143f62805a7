package scripting_test

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/filbert/filbert/scripting"
)

// Running every file again before every step must give the same world as never reloading.
// Each project's entity Judge has a method that shows the state that the digest leaves out.
func TestReloadingChangesNothing(t *testing.T) {
	const steps = 300
	paths, err := filepath.Glob("testdata/invariant/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no projects: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files := map[string]string{}
			for _, file := range archive.Files {
				files[file.Name] = string(file.Data)
			}
			calm, reloaded := playProject(t, scripting.Options{}, files), playProject(t, scripting.Options{}, files)
			atStart := calm.world.Hash()
			for step := range steps {
				reloaded.check(reloaded.world.ReloadAll())
				report := reloaded.reloads[step]
				if report.Instances == 0 || len(report.Kept)+len(report.Restarted)+len(report.OldCode)+len(report.Notes) > 0 {
					t.Fatalf("before step %d, with no edit: %s", step, report)
				}
				calm.world.Step()
				reloaded.world.Step()
				if calm.world.Hash() != reloaded.world.Hash() {
					t.Fatalf("the worlds differ after step %d: %v", step, reloaded.problems)
				}
			}
			calm.check(calm.problems.Err())
			reloaded.check(reloaded.problems.Err())
			const judge = `$("Judge").state()`
			if want, got := calm.eval(judge), reloaded.eval(judge); got != want || len(want) < 100 && calm.world.Hash() == atStart {
				t.Errorf("with reloads:\n%s\nwithout:\n%s", got, want)
			}
		})
	}
}
