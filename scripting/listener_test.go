package scripting_test

import (
	"errors"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/diag"
)

func TestListenersHearInOrderUntilTheyStop(t *testing.T) {
	files := fstest.MapFS{"old.png": {}}
	scripts, err := scripting.New(scripting.Options{Files: files})
	if err != nil {
		t.Fatal(err)
	}
	var heard []string
	hear := func(who string) func(*diag.Diagnostic) {
		return func(problem *diag.Diagnostic) { heard = append(heard, who+" "+problem.Message) }
	}
	world := scripts.NewWorld(scripting.WorldOptions{Report: hear("host")})
	defer world.Close()
	var stop func()
	stop = world.Observe(scripting.Listener{Report: func(problem *diag.Diagnostic) { hear("once")(problem); stop() }})
	world.Observe(scripting.Listener{Report: hear("tool"), AssetChanged: func(path string) { heard = append(heard, path) }})

	world.Report(errors.New("a"))
	world.Report(errors.New("b"))
	files["new.png"] = &fstest.MapFile{}
	if err := world.Reload(); err != nil {
		t.Fatal(err)
	}
	if want := []string{"host a", "once a", "tool a", "host b", "tool b", "new.png"}; !slices.Equal(heard, want) {
		t.Errorf("heard %q, want %q", heard, want)
	}
}
