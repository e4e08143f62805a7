package live_test

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/filbert/filbert/scripting/internal/live"
	"github.com/filbert/filbert/scripting/internal/memgame"
)

// Two worlds play the same game. One has the same big edit fail at each of its changes in turn, with a step
// after each, and must stay just like the other. Then both take the edit, and must still be alike.
func TestAReloadThatFailsAnywhereChangesNothing(t *testing.T) {
	data, err := os.ReadFile("testdata/everything.txt")
	if err != nil {
		t.Fatal(err)
	}
	before, after := memgame.Files{}, memgame.Files{}
	for _, file := range txtar.Parse(data).Files {
		if name, isEdited := strings.CutPrefix(file.Name, "after/"); isEdited {
			after[name] = string(file.Data)
		} else {
			before[file.Name], after[file.Name] = string(file.Data), string(file.Data)
		}
	}
	delete(after, "moved.ts")
	play := func() *memgame.Game {
		game, err := memgame.Play(before)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(game.Close)
		game.World.Step()
		return game
	}
	tried, control := play(), play()
	tried.Remove("moved.ts")
	control.Remove("moved.ts")
	step := func(when string, nth int) string {
		t.Helper()
		var states [2]string
		for i, game := range []*memgame.Game{tried, control} {
			game.World.Step()
			if states[i], err = game.Call("Game", "state"); err != nil {
				t.Fatalf("%s %d: %v", when, nth, err)
			}
		}
		if states[0] != states[1] {
			t.Fatalf("%s %d, the state is\n%s\nand should be\n%s", when, nth, states[0], states[1])
		}
		return states[0]
	}
	instance, failures := tried.World.Behaviors().All(nil)[0], 0
	for {
		live.FailAt(instance, failures+1)
		err := tried.Save(after)
		if err == nil {
			break
		}
		failures++
		if err.Error() != live.ErrInjected.Error() {
			t.Fatalf("failing at change %d gave %v", failures, err)
		}
		step("after failing at change", failures)
	}
	if failures < 50 {
		t.Errorf("the edit made only %d changes", failures)
	}
	if err := control.Save(after); err != nil {
		t.Fatal(err)
	}
	for i := range 5 {
		if state := step("after the edit, at step", i); strings.Contains(state, "v1") {
			t.Fatalf("old code still shows in %s", state)
		}
	}
}
