package history_test

import (
	"slices"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/filbert/filbert/engine"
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

// Poster calls duringUpdate from a hook. Behaviours are made by their type, so a test cannot give it a field.
type Poster struct{}

var duringUpdate func(w *engine.World)

func (*Poster) OnUpdate(t engine.Tick) { duringUpdate(t.World) }

// playPoster plays a Listener beside a hook that calls do in the third step.
func playPoster(t *testing.T, do func(w *engine.World)) *taped {
	duringUpdate = func(w *engine.World) {
		if w.Time().Step == 3 {
			do(w)
		}
	}
	natives := &engine.Registry{}
	if err := natives.AddBehavior("Poster", &Poster{}); err != nil {
		t.Fatal(err)
	}
	return playTaped(t, scripting.Options{Natives: natives}, map[string]string{
		"listener.ts":          listener["listener.ts"],
		scripting.DefaultScene: `{ "entities": [{ "id": "E0", "scripts": [{ "type": "Listener" }, { "type": "Poster" }] }] }`,
	})
}

func TestWhatAHookPostsIsDeliveredOnce(t *testing.T) {
	for name, tell := range map[string]func(w *engine.World){
		"Event": func(w *engine.World) { _, _, _ = w.ByKey("E0").Event("onHit", 1) },
		"Send":  func(w *engine.World) { _ = w.ByKey("E0").Send("news", 1, nil) },
		"Emit":  func(w *engine.World) { _ = w.Emit("news", 1, nil) },
	} {
		t.Run(name, func(t *testing.T) {
			p := playPoster(t, func(w *engine.World) { w.Post(func() { tell(w) }) })
			expect := func(when, want string) {
				t.Helper()
				if got := p.eval(`$("E0").heard.length`); got != want {
					t.Errorf("%s it came %s times, want %s", when, got, want)
				}
			}
			p.advance(8)
			expect("live", "1")
			p.rewind(2)
			p.advance(2)
			expect("after a rewind", "1")
			p.rewind(7)
			p.advance(1)
			expect("after a rewind to before the post", "0")
			p.advance(6)
			expect("after playing the step afresh", "1")

			tape, _ := p.finish()
			p.newWorld(scripting.WorldOptions{History: true})
			p.replay(tape, scripting.ReplayOptions{KeepCode: true})
			expect("in a replay", "1")
			if difference := p.world.Difference(); difference != nil {
				t.Error(difference)
			}
		})
	}
}

func TestARewindKeepsWhatAnotherGoroutinePostsDuringAHook(t *testing.T) {
	posted, ran := 0, 0
	p := playPoster(t, func(w *engine.World) {
		posted++
		var other sync.WaitGroup
		other.Go(func() { w.Post(func() { ran++ }) })
		other.Wait()
	})
	p.advance(8)
	p.rewind(2)
	p.advance(1)
	if posted != 2 || ran != 2 {
		t.Errorf("%d of %d posts ran, want 2 of 2", ran, posted)
	}
}
