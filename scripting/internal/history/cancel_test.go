package history_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
	"github.com/filbert/filbert/storage/diag"
)

const busyScene = `{ "entities": [
	{ "id": "floor", "components": { "collider": { "shape": "box" } } },
	{ "id": "E0", "transform": { "position": [0, 3, 0] }, "components": { "collider": { "shape": "sphere" }, "body": {} }, "scripts": [{ "type": "Busy" }] }
] }`

// busyScript has some of each kind of state, and of each kind of effect on its host.
const busyScript = `
	import { Input, Save, Audio, Host } from "filbert";
	let spawned = 0;
	export class Busy extends Script {
		@field far = 0;
		#rung = 0;
		fetched = "";
		async onStart() {
			let ticks = 0;
			this.every(0.1, () => console.log("tick", ++ticks, Random.value()));
			Host.onBell((n: number) => { this.#rung += n; });
			this.start(async () => { this.fetched = await Host.fetch(); });
			for (let turn = 0; ; turn++) {
				await this.wait(0.15);
				Scene.create("thing" + spawned++);
				Save.write("turn", turn);
				Audio.tone(440, 0.1);
			}
		}
		onUpdate() {
			Host.pulse();
			this.far += Input.axis("MoveX") * 1 + Host.ticket();
			if (Input.pressed("Jump")) console.log("jump", Time.step);
			if (Time.step === 12) Audio.stopAll();
		}
		show() { return [this.far, this.#rung, this.fetched, spawned].join(); }
	}`

// busyHost plays that script, and notes all that it sees of the game.
type busyHost struct {
	*taped
	// cancelIn counts down the steps that a rewind plays again. At 0 the rewind is cancelled.
	cancelIn        int
	pulses, tickets int
	ring            func(n float64) error
	answer          chan struct{}
	seen            []string
}

func (h *busyHost) SaveState() ([]byte, error) { return []byte(strconv.Itoa(h.pulses)), nil }

func (h *busyHost) LoadState(state []byte) (err error) {
	h.pulses, err = strconv.Atoi(string(state))
	return err
}

func (h *busyHost) see(what ...any) { h.seen = append(h.seen, fmt.Sprintln(what...)) }

func (h *busyHost) pulse(caller glue.Caller) {
	h.pulses++
	w := caller.World
	w.Post(func() { h.see("post at", w.Time().Step) })
	if w.Muted() && w == h.world.World {
		h.cancelIn--
		if h.cancelIn == 0 {
			var other sync.WaitGroup
			other.Go(func() { h.world.CancelRewind() })
			other.Wait()
		}
	}
}

func openBusy(t *testing.T) *busyHost {
	h, calls := &busyHost{answer: make(chan struct{})}, &glue.Registry{}
	fetch := func(ctx context.Context) (string, error) {
		select {
		case <-h.answer:
			return "fetched", nil
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
	if err := calls.Add(
		glue.Call{Name: "Host_Pulse", Simulated: true, Func: h.pulse},
		glue.Call{Name: "Host_Ticket", Func: func() float64 { h.tickets++; return float64(h.tickets) }},
		glue.Call{Name: "Host_OnBell", Func: func(ring func(float64) error) { h.ring = ring }},
		glue.Call{Name: "Host_Fetch", Func: fetch},
	); err != nil {
		t.Fatal(err)
	}
	h.taped = openTaped(t, scripting.Options{Calls: calls, CancellableRewinds: true}, map[string]string{scripting.DefaultScene: busyScene, "busy.ts": busyScript})
	h.world.Close()
	h.tape.Reset()
	h.world = h.scripts.NewWorld(scripting.WorldOptions{
		Seed: 1, Record: &h.tape, Audio: &h.sounds, SaveDir: filepath.Join(h.dir, ".saves"), HostState: h,
		Log:     func(_, text string) { h.see(text) },
		Rewound: func(step int) { h.see("rewound to", step) },
		Report: func(problem *diag.Diagnostic) {
			if strings.Contains(problem.Message, "was cancelled") {
				h.problems = append(h.problems, problem)
			} else {
				h.see(problem.Message)
			}
		},
	})
	return h
}

// playBusy plays 30 steps with an edit in them. It leaves a post, a press and an asynchronous call waiting.
func playBusy(t *testing.T) *busyHost {
	h := openBusy(t)
	h.check(h.world.Open(scripting.DefaultScene))
	h.check(h.world.Play())
	h.world.Input().Hold("MoveX", 1)
	h.advance(10)
	h.check(h.ring(2))
	h.edit("* 2")
	h.advance(10)
	h.check(h.world.Apply(scripttest.Tune("E0", "Busy", "far", 7)))
	h.advance(10)
	h.world.Input().Hold("Jump", 1)
	h.world.Input().Hold("Jump", 0)
	return h
}

func (h *busyHost) edit(pace string) {
	h.write("busy.ts", strings.Replace(busyScript, "* 1", pace, 1))
	h.check(h.world.Reload())
}

func (h *busyHost) playOn(steps int) {
	for range steps {
		h.advance(1)
		h.see(h.world.Hash(), h.pulses, h.tickets, h.world.Timeline())
	}
	h.see(h.eval(`$("E0").show()`))
}

// finishGame uses what the host holds, and then rewinds through all that the history has. It gives all that was seen.
func (h *busyHost) finishGame(handle scripting.Handle) []string {
	h.see(handle.Call("show"))
	h.see(h.ring(5))
	close(h.answer)
	h.check(h.world.WaitForCalls(context.Background()))
	h.playOn(40)
	h.rewind(5)
	h.playOn(3)
	tape, _ := h.finish()
	return append(h.seen, fmt.Sprintf("%d sounds", len(h.sounds.Events)), string(tape))
}

func (h *busyHost) handle() scripting.Handle {
	handle, err := h.world.Script(h.world.ByKey("E0").ID(), "Busy")
	h.check(err)
	return handle
}

func TestACancelledRewindLeavesNoTrace(t *testing.T) {
	undisturbed := playBusy(t)
	want := undisturbed.finishGame(undisturbed.handle())
	for _, part := range []string{"jump 30", "post at 30", ",7,fetched,"} {
		if !strings.Contains(strings.Join(want, ""), part) {
			t.Fatalf("the game has no %q to lose:\n%s", part, want)
		}
	}
	for cancelIn := 1; cancelIn <= 14; cancelIn++ { // the second rewind of each covers the other steps
		h := playBusy(t)
		handle, entity := h.handle(), h.world.ByKey("E0")
		for _, steps := range []int{cancelIn, 29 - cancelIn} {
			h.cancelIn = steps
			if went, err := h.world.Rewind(2); went != 0 || !errors.Is(err, scripting.ErrRewindCancelled) {
				t.Fatalf("cancelled after %d steps, it went back %d: %v", steps, went, err)
			}
			h.said("the rewind to step 28 was cancelled; the game is still at step 30")
		}
		if !entity.Valid() || h.world.ByKey("E0") != entity || h.world.CancelRewind() {
			t.Error("the entity is another, or there is still a rewind to cancel")
		}
		if difference := cmp.Diff(want, h.finishGame(handle)); difference != "" {
			t.Fatalf("cancelled after %d steps:\n%s", cancelIn, difference)
		}
	}
}

func TestACancelledLoopLeavesAnOrdinaryReload(t *testing.T) {
	play := func(cancelIn int) []string {
		h := playBusy(t)
		if cancelIn > 0 {
			h.check(h.world.Loop(0.1))
		}
		h.cancelIn = cancelIn
		h.edit("* 3")
		h.check(h.world.Loop(0))
		return h.finishGame(h.handle())
	}
	want := play(0)
	for _, cancelIn := range []int{1, 10, 11, 24} {
		if difference := cmp.Diff(want, play(cancelIn)); difference != "" {
			t.Fatalf("cancelled after %d steps:\n%s", cancelIn, difference)
		}
	}
}

func TestALoopGoesOnAfterACancelledPass(t *testing.T) {
	h := playBusy(t)
	h.check(h.world.Loop(0.2))
	h.edit("* 3")
	h.advance(2)
	h.cancelIn = 5
	h.edit("* 4")
	h.said("the game is still at step 20")
	h.advance(1)
	if at := h.world.Timeline(); !at.Looping || at.Steps != 21 {
		t.Errorf("%+v", at)
	}
	h.edit("* 5")
	if at := h.world.Timeline(); !at.Looping || at.Steps != 18 || at.Inexact {
		t.Errorf("%+v", at)
	}
}

func TestCancellingInAReplay(t *testing.T) {
	recorded := playBusy(t)
	recorded.rewind(10)
	recorded.advance(5)
	tape, hash := recorded.finish()
	begin := func(pace string) *busyHost {
		h := openBusy(t)
		h.edit(pace)
		recording, err := scripting.ReadRecording("run.jsonl", bytes.NewReader(tape))
		h.check(err)
		h.check(h.world.Replay(recording, scripting.ReplayOptions{KeepCode: true}))
		h.advance(25)
		return h
	}
	finish := func(h *busyHost) {
		for h.world.Timeline().Replaying {
			h.advance(1)
			h.world.Sync()
		}
	}
	for name, pace := range map[string]string{"the recorded code": "* 2", "edited code": "* (1 + 1)"} {
		t.Run("the user's rewind, with "+name, func(t *testing.T) {
			undisturbed, h := begin(pace), begin(pace)
			h.cancelIn = 15
			if _, err := h.world.Rewind(1); !errors.Is(err, scripting.ErrRewindCancelled) || !h.world.Timeline().Replaying {
				t.Fatal(err, h.world.Timeline())
			}
			finish(undisturbed)
			finish(h)
			if difference := cmp.Diff(undisturbed.seen, h.seen); difference != "" || h.world.Hash() != undisturbed.world.Hash() {
				t.Error(difference)
			}
			if pace == "* 2" && (h.world.Hash() != hash || h.world.Difference() != nil) {
				t.Error("it left the recording:", h.world.Difference())
			}
		})
	}
	t.Run("the recording's own rewind", func(t *testing.T) {
		h := begin("* 2")
		h.cancelIn = 15
		finish(h)
		h.said("the game is still at step 30")
		h.advance(3)
		h.rewind(1)
		left := slices.ContainsFunc(h.seen, func(line string) bool { return strings.Contains(line, "left the replay after 30 steps") })
		if at := h.world.Timeline(); !left || at.Steps != 32 || at.Inexact {
			t.Errorf("%+v\n%s", at, h.seen)
		}
	})
}

// cancelling is a system that cancels a rewind when that comes to a step.
type cancelling struct {
	world  *engine.World
	cancel func(step int64)
	open   *int
}

func (c cancelling) Close() { *c.open-- }

func (c cancelling) Step(float64) error {
	if c.world.Muted() {
		c.cancel(c.world.Time().Step)
	}
	return nil
}

func TestACancelledRewindOfTheSampleGame(t *testing.T) {
	play := func(cancelAt ...int64) (hashes []string) {
		var p *taped
		options, open := scripttest.SampleGame(t, "../../../scripts"), 0
		options.CancellableRewinds = true
		options.Natives.AddSystem("cancelling", func(w *engine.World) engine.System {
			open++
			return cancelling{w, func(step int64) { _ = step == cancelAt[0] && p.world.CancelRewind() }, &open}
		})
		p = playTaped(t, options, nil)
		for step := range 300 {
			p.world.Input().Hold("MoveX", float64(step/40%3-1))
			p.world.Input().Hold("Jump", float64(step/25%2))
			p.world.Input().Hold("Throw", float64(step/30%2))
			if step%60 == 59 && len(cancelAt) > 0 {
				if _, err := p.world.Rewind(1); !errors.Is(err, scripting.ErrRewindCancelled) || open != 1 {
					t.Fatalf("%v, with %d systems open", err, open)
				}
				cancelAt = cancelAt[1:]
			}
			p.advance(1)
			hashes = append(hashes, p.world.Hash())
		}
		cancelAt = []int64{-1}
		p.rewind(1)
		if open != 1 || p.world.Timeline().Inexact {
			t.Errorf("%d systems are open; %v", open, p.problems)
		}
		return hashes
	}
	if !slices.Equal(play(), play(0, 100, 177, 33)) {
		t.Error("the game went another way")
	}
}

func TestAHostWhoseCodeARewindRunsMustAllowCancelling(t *testing.T) {
	var p *taped
	for _, simulated := range []bool{false, true} {
		options := counting(t, glue.Call{Simulated: simulated, Func: func(float64) {
			if p.world.CancelRewind() {
				t.Error("it was cancelled")
			}
		}})
		p = playTaped(t, options, adder)
		p.advance(5)
		p.rewind(1)
		if p.world.CanCancelRewinds() == simulated {
			t.Errorf("with Simulated %v, CanCancelRewinds is %[1]v", simulated)
		}
	}
	if playPoster(t, func(*engine.World) {}).world.CanCancelRewinds() {
		t.Error("with a native behaviour, CanCancelRewinds is true")
	}
}
