package history_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/filbert/filbert/scripting"
)

func TestPostsWaitForARewindToEnd(t *testing.T) {
	scripts, err := scripting.New(scripting.Options{Files: fstest.MapFS{}})
	if err != nil {
		t.Fatal(err)
	}
	defer scripts.Close()
	world := scripts.NewWorld(scripting.WorldOptions{History: true})
	defer world.Close()
	if err := world.Play(); err != nil {
		t.Fatal(err)
	}
	for range 10 {
		world.Step()
	}
	var ranAt []int64
	world.Post(func() { ranAt = append(ranAt, world.Time().Step) })
	if _, err := world.Rewind(4); err != nil {
		t.Fatal(err)
	}
	world.Step()
	if !slices.Equal(ranAt, []int64{6}) {
		t.Errorf("the post ran at steps %v, not once at step 6, where the rewind ended", ranAt)
	}
}
