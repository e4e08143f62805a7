package engine_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine"
)

// save writes files, as an editor does, and has the world take them up.
func (f *fixture) save(project files) *fixture {
	f.t.Helper()
	for name, content := range project {
		f.write(name, content)
	}
	f.Rescan(nil)
	return f
}

func TestLiveEditsWithNoPlayAreAFreshStart(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		spawn := func(f *fixture) *fixture {
			_, err := f.Instantiate("part.prefab.json", engine.Spawn{})
			f.must(err)
			return f
		}
		first := randomProject(random)
		f := spawn(playing(t, first, 1))
		if random.IntN(2) == 0 {
			f.must(f.Restore(f.saved()))
		}
		for _, project := range []files{randomProject(random), first} { // the second undoes the first
			if got, want := f.save(project).state(), spawn(playing(t, project, 1)).state(); got != want {
				t.Fatalf("got:\n%s\nwant:\n%s\n%v", got, want, f.reports)
			}
		}
		if told := strings.Join(f.reports, "\n"); strings.Contains(told, "kept") || strings.Contains(told, "warning") {
			t.Errorf("everything applied, but the report is:\n%s", told)
		}
	})
}

func TestALiveEditDoesWhatAnUpdatingLoadDoes(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		project := randomProject(random)
		f := playing(t, project, 1)
		f.playRandomly(random)
		game := f.saved()
		project[sceneFile] = randomScene(random)
		sorted := func(f *fixture) []string { return slices.Sorted(strings.SplitSeq(f.state(), "\n")) }
		if got, want := sorted(f.save(project)), sorted(playing(t, project, 1).update(game)); !slices.Equal(got, want) {
			t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	})
}

func TestResavingOrBreakingAFileChangesNothing(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		project := randomProject(random)
		f := playing(t, project, 1)
		f.playRandomly(random)
		want := f.saved()
		for name, content := range project {
			f.save(files{name: content[:random.IntN(len(content))]}).save(files{name: "// again\n" + content})
		}
		if got := f.saved(); !bytes.Equal(got, want) {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	})
}

func TestALiveEditPastALimitChangesNothing(t *testing.T) {
	f := newFixture(t, engine.Options{Limits: engine.Limits{Entities: 3}}, files{sceneFile: `{"entities": [{"id": "a"}, {"id": "b"}]}`}, nil).play()
	_, err := f.Create("made")
	f.must(err)
	want := f.state()
	f.save(files{sceneFile: `{"entities": [{"id": "a", "name": "A"}, {"id": "b"}, {"id": "c"}]}`})
	if f.state() != want || !strings.Contains(strings.Join(f.reports, "\n"), "more entities than the limit of 3") {
		t.Errorf("got %s\n%v", f.state(), f.reports)
	}
	if f.save(files{sceneFile: `{"entities": [{"id": "a", "name": "A"}, {"id": "b"}]}`}).Find("A") == nil {
		t.Error("the next edit did not apply")
	}
}
