package history_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
)

const clockSource = `
	import { Input, Save } from "filbert";
	let total = 0;
	export class Clock extends Script {
		@field steps = 0;
		@field speed = 1;
		@field reach = 0;
		#secret = new Map([["moved", 0]]);
		ticks = 0;
		seen: string[] = [];
		onCreate() { Save.write("created", Save.read("created", 0) + 1); console.log("created"); }
		async onStart() {
			this.every(0.1, () => this.ticks++);
			for (let i = 0; ; i++) { this.seen = [...this.seen.slice(-1), "old" + i]; await this.nextStep(); }
		}
		onUpdate() { this.steps++; total += 2; this.#secret.set("moved", this.#secret.get("moved")! + Input.axis("MoveX")); }
		show() { return [this.steps, this.speed, this.ticks, this.seen, this.#secret.get("moved"), total].join(" "); }
	}`

const showClock = `$("E0").show()`

// process opens a project as a new process would. With no dir, it makes one with a Clock.
func process(t *testing.T, dir string, options scripting.Options) *taped {
	t.Helper()
	if dir == "" {
		dir = t.TempDir()
		scripttest.Write(t, dir, scripting.DefaultScene, scripttest.Crowd("Clock", 1))
		scripttest.Write(t, dir, "clock.ts", clockSource)
	}
	options.Dir = dir
	p := openTaped(t, options, nil)
	p.dir = dir
	p.check(p.world.Open(scripting.DefaultScene))
	return p
}

func (p *taped) resume(options scripting.ResumeOptions, want scripting.Resumed) *taped {
	p.tb.Helper()
	if got, err := p.world.Resume(p.tb.Context(), options); got != want || err != nil {
		p.tb.Fatalf("it resumed as %v, want %v; %v; %v", got, want, err, p.problems)
	}
	return p
}

// firstSession plays a new Clock for 20 steps.
func firstSession(t *testing.T) *taped {
	p := process(t, "", scripting.Options{}).resume(scripting.ResumeOptions{}, scripting.ResumedNothing)
	p.world.Input().Hold("MoveX", 0.5)
	p.advance(20)
	return p
}

// next closes the world, and opens the project again.
func (p *taped) next(t *testing.T, options scripting.Options) *taped {
	p.world.Close()
	return process(t, p.dir, options)
}

// crashed opens a copy of the project as it is on the disk now, with the world still open.
func (p *taped) crashed(t *testing.T) *taped {
	dir := t.TempDir()
	for _, name := range []string{scripting.DefaultScene, "clock.ts", ".resume/session.jsonl", ".resume/state.json"} {
		if data, err := os.ReadFile(filepath.Join(p.dir, name)); err == nil {
			scripttest.Write(t, dir, name, strings.TrimPrefix(string(data), scripttest.Imports))
		}
	}
	return process(t, dir, scripting.Options{})
}

func (p *taped) expect(line, want string) {
	p.tb.Helper()
	if got := p.eval(line); got != want {
		p.tb.Errorf("%s is %q, want %q; %v", line, got, want, p.problems)
	}
}

func (p *taped) expectSaid(want string) {
	p.tb.Helper()
	if !strings.Contains(p.problems.Error(), want) {
		p.tb.Errorf("want %q in: %v", want, p.problems)
	}
}

func TestResumeBringsAllBackUnderThePresentCode(t *testing.T) {
	p := firstSession(t)
	p.check(p.world.Apply(scripttest.Tune("E0", "Clock", "speed", 3)))
	p.advance(10)
	p.rewind(10)
	p.write("clock.ts", strings.Replace(clockSource, `"old"`, `"new"`, 1))
	p.write(scripting.DefaultScene, strings.Replace(scripttest.Crowd("Clock", 1), `"Clock"`, `"Clock", "fields": { "reach": 7 }`, 1))

	p = p.next(t, scripting.Options{}).resume(scripting.ResumeOptions{}, scripting.ResumedWhole)
	p.advance(1)
	p.expect(showClock, "21 3 3 old19,new20 10 42")
	p.expect(`$("E0").reach + Save.read("created", 0)`, "8")
	if len(p.logs) > 0 || p.world.TunedCount() != 1 || p.problems.Err() != nil {
		t.Errorf("logged %q, with %d tuned; %v", p.logs, p.world.TunedCount(), p.problems)
	}

	// A second resume has the reload in its past, and a rewind goes back beyond both.
	p = p.next(t, scripting.Options{}).resume(scripting.ResumeOptions{}, scripting.ResumedWhole)
	p.expect(showClock, "21 3 3 old19,new20 10 42")
	if reloads := p.world.Timeline().Reloads; len(reloads) != 1 || reloads[0] != 20 {
		t.Errorf("the reloads are at %v", reloads)
	}
	p.rewind(17)
	p.expect(showClock, "4 1 0 old2,old3 2 8")

	tape, hash := p.finish()
	replayed := process(t, p.dir, scripting.Options{})
	replayed.replay(tape, scripting.ReplayOptions{KeepCode: true})
	if replayed.world.Hash() != hash || replayed.world.Difference() != nil {
		t.Errorf("a recording of the resumed process differs: %v", replayed.problems)
	}
}

func TestWhatWasKeptIsNotTunedAgain(t *testing.T) {
	p := firstSession(t)
	p.eval(`void Scene.create("made").addScript(Clock)`)
	p.check(p.world.Apply(scripttest.Tune("made", "Clock", "speed", 2))) // no file can keep this one
	p.check(p.world.Apply(scripttest.Tune("E0", "Clock", "speed", 3)))
	if kept, err := p.world.Keep(); kept != 1 || err == nil {
		t.Fatalf("it kept %d; %v", kept, err)
	}
	p.check(p.world.Apply(scripttest.Tune("E0", "Clock", "reach", 4)))
	p.advance(2)
	p.rewind(1)
	afterRewind := p.world.TunedCount()
	p = p.next(t, scripting.Options{}).resume(scripting.ResumeOptions{}, scripting.ResumedWhole)
	if afterResume := p.world.TunedCount(); afterRewind != 2 || afterResume != 2 {
		t.Errorf("%d are tuned after a rewind, and %d after a resume; want 2", afterRewind, afterResume)
	}
}

func TestResumeWithBrokenCodeRunsTheSessionsOwn(t *testing.T) {
	p := firstSession(t)
	p.write("clock.ts", "broken(")
	p = p.next(t, scripting.Options{}).resume(scripting.ResumeOptions{}, scripting.ResumedWhole)
	if strings.Count(p.problems.Error(), "clock.ts") != 1 || p.world.Err() == nil {
		t.Errorf("want the error once: %v", p.problems)
	}
	p.advance(1)
	p.write("clock.ts", strings.Replace(clockSource, `"old"`, `"new"`, 1))
	p.check(p.world.Reload())
	p.advance(1)
	p.expect(`$("E0").seen.join()`, "old20,new21")
}

func TestResumeSaysWhatIsStillPaused(t *testing.T) {
	p := firstSession(t)
	p.eval(`void $("E0").after(0, () => { throw new Error("boom"); })`)
	p.advance(2)
	p.next(t, scripting.Options{}).resume(scripting.ResumeOptions{}, scripting.ResumedWhole).expectSaid("boom")
}

func TestPlayAndStopEndASession(t *testing.T) {
	p := firstSession(t)
	p.check(p.world.Play())
	p.advance(3)
	p = p.next(t, scripting.Options{}).resume(scripting.ResumeOptions{}, scripting.ResumedWhole)
	p.expect(`$("E0").steps`, "3")
	p.world.Stop()
	p = p.next(t, scripting.Options{}).resume(scripting.ResumeOptions{}, scripting.ResumedNothing)
	if len(p.problems) > 0 {
		t.Error(p.problems)
	}
}

func TestACrashLosesLittle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := firstSession(t)
		for step := range 30 { // input at every step leaves no quiet moment
			p.world.Input().Hold("MoveX", float64(step))
			p.advance(1)
		}
		if steps := p.crashed(t).resume(scripting.ResumeOptions{}, scripting.ResumedWhole).world.Timeline().Steps; steps < 50-15 {
			t.Errorf("it came back at step %d of 50", steps)
		}

		// A paused world loses nothing that came before its last Sync.
		time.Sleep(time.Second / 2)
		p.world.Sync()
		p.crashed(t).resume(scripting.ResumeOptions{}, scripting.ResumedWhole).expect(showClock, p.eval(showClock))
		p.eval(`$("E0").ticks = 99`)
		p.world.Sync()
		p.crashed(t).resume(scripting.ResumeOptions{}, scripting.ResumedWhole).expect(`$("E0").ticks`, "99")

		// The state is recent too.
		time.Sleep(time.Second)
		p.world.Sync()
		synctest.Wait()
		p.crashed(t).resume(scripting.ResumeOptions{Skip: closed()}, scripting.ResumedFromState).expect(`$("E0").steps`, "50")
	})
}

func closed() <-chan struct{} {
	done := make(chan struct{})
	close(done)
	return done
}

func TestASessionCutAnywhereResumes(t *testing.T) {
	p := process(t, "", scripting.Options{})
	p.write("clock.ts", strings.Replace(clockSource, "this.steps++;", `this.steps += Save.read("one", 0);`, 1))
	p.check(p.world.Reload())
	p.check(p.world.WriteSlot("one", []byte(`{ "data": 1 }`)))
	p.resume(scripting.ResumeOptions{}, scripting.ResumedNothing)
	for step := range 40 {
		p.world.Input().Hold("MoveX", float64(step))
		p.advance(1)
	}
	p.world.Close()
	path := filepath.Join(p.dir, ".resume", "session.jsonl")
	whole, err := os.ReadFile(path)
	p.check(err)
	from := bytes.Index(whole, []byte(`{"at":2,`))
	for cut := from; cut < len(whole); cut += (len(whole) - from) / 7 {
		p.check(os.WriteFile(path, whole[:cut], 0o644))
		again := process(t, p.dir, scripting.Options{}).resume(scripting.ResumeOptions{}, scripting.ResumedWhole)
		again.expect(`$("E0").steps === Time.step`, "true") // no step ran without its answer
		again.world.Close()
	}
}

func TestResumeFallsBackToTheStateAtExit(t *testing.T) {
	for name, c := range map[string]struct {
		spoil   func(p *taped)
		host    scripting.Options
		options scripting.ResumeOptions
		why     string
	}{
		"cancelled":     {options: scripting.ResumeOptions{Skip: closed()}, why: "was cancelled"},
		"other physics": {host: scripting.Options{NoPhysics: true}, why: `the physics "arcade"`},
		"damaged":       {spoil: func(p *taped) { p.write(".resume/session.jsonl", "\x00\x00\n") }, why: "not a Filbert recording"},
		"fatal":         {spoil: func(p *taped) { p.write(".resume/attempts", "..") }, why: "ended the process"},
	} {
		t.Run(name, func(t *testing.T) {
			p := firstSession(t)
			p.world.Close()
			if c.spoil != nil {
				c.spoil(p)
			}
			p.write("clock.ts", strings.Replace(clockSource, "speed = 1", "speed = 5", 1))
			p.write(scripting.DefaultScene, scripttest.Crowd("Clock", 2))
			p = p.next(t, c.host).resume(c.options, scripting.ResumedFromState)
			p.expect(showClock, "20 5 0  0 0")
			p.expectSaid(c.why)
			p.expectSaid("updating load of its last saved state, at step 20")
			if _, err := os.Stat(filepath.Join(p.dir, ".resume", "previous", "session.jsonl")); err != nil || len(p.logs) != 2 {
				t.Errorf("logged %q; %v", p.logs, err) // each entity is created once
			}

			p.advance(2)
			p = p.next(t, c.host).resume(scripting.ResumeOptions{}, scripting.ResumedWhole)
			p.expect(showClock, "22 5 0 old0,old1 0 8")
			p.check(p.world.Play())
			p.expect(`$("E0").steps`, "0")
		})
	}
}

func TestResumeWithNothingUsableStartsAnew(t *testing.T) {
	p := firstSession(t)
	p.world.Close()
	p.write(".resume/session.jsonl", "?")
	p.write(".resume/state.json", "?")
	p = p.next(t, scripting.Options{}).resume(scripting.ResumeOptions{}, scripting.ResumedNothing)
	p.expectSaid("starts anew")
	p.expect(`$("E0").steps`, "0")
}

func TestOnlyTheStateAtExitRunsOnBeforeSave(t *testing.T) {
	p := process(t, "", scripting.Options{})
	p.write("clock.ts", strings.Replace(clockSource, "show()", "onBeforeSave() { this.speed += this.ticks; } show()", 1))
	p.check(p.world.Reload())
	p.resume(scripting.ResumeOptions{}, scripting.ResumedNothing).eval(`$("E0").ticks = 6`)
	p.advance(1)
	p = p.next(t, scripting.Options{}).resume(scripting.ResumeOptions{}, scripting.ResumedWhole)
	p.expect(`$("E0").speed`, "1")
	p.next(t, scripting.Options{}).resume(scripting.ResumeOptions{Skip: closed()}, scripting.ResumedFromState).expect(`$("E0").speed`, "7")
}

type drifter struct {
	Far  float64 `field:"far"`
	pace float64
}

func (d *drifter) OnUpdate(engine.Tick) { d.Far += d.pace }

func TestResumeCarriesAGameAcrossARebuiltHost(t *testing.T) {
	asked := 0
	build := func(pace, wind float64) scripting.Options {
		options := scripting.Options{Natives: &engine.Registry{}, Calls: &glue.Registry{}}
		err := errors.Join(options.Natives.AddBehavior("Drifter", &drifter{pace: pace}), options.Calls.Add(
			glue.Call{Name: "Host_Ticket", Func: func() int32 { asked++; return int32(asked) }},
			glue.Call{Name: "Host_Wind", Simulated: true, Func: func() float64 { return wind }},
		))
		if err != nil {
			t.Fatal(err)
		}
		return options
	}
	for name, c := range map[string]struct {
		pace, wind float64
		want       scripting.Resumed
		state      string
	}{
		"the same results":              {1, 1, scripting.ResumedWhole, "3,6,3"},
		"another field":                 {2, 1, scripting.ResumedFromState, "3,0,0"},
		"another value that is private": {1, 2, scripting.ResumedFromState, "3,0,0"},
	} {
		t.Run(name, func(t *testing.T) {
			asked = 0
			dir := t.TempDir()
			scripttest.Write(t, dir, scripting.DefaultScene, `{ "entities": [{ "id": "E0", "scripts": [{ "type": "Sail" }, { "type": "Drifter" }] }] }`)
			scripttest.Write(t, dir, "sail.ts", `import { Host } from "filbert";
				export class Sail extends Script { tickets = 0; blown = 0; onUpdate() { this.tickets += Host.ticket(); this.blown += Host.wind(); } }`)
			p := process(t, dir, build(1, 1)).resume(scripting.ResumeOptions{}, scripting.ResumedNothing)
			p.advance(3)
			p = p.next(t, build(c.pace, c.wind)).resume(scripting.ResumeOptions{}, c.want)
			p.expect(`[$("E0").entity.getScript("Drifter").far, $("E0").tickets, $("E0").blown].join()`, c.state)
			if asked != 3 {
				t.Errorf("the host was asked %d times", asked)
			}
		})
	}
}

func TestWhatOnRenderStoresDoesNotSpoilAResume(t *testing.T) {
	p := process(t, "", scripting.Options{})
	p.write("clock.ts", strings.Replace(clockSource, "show()", "frames = 0; onRender() { this.frames++; } show()", 1))
	p.check(p.world.Reload())
	p.resume(scripting.ResumeOptions{}, scripting.ResumedNothing)
	p.world.Frame(4.0 / 60)
	p.next(t, scripting.Options{}).resume(scripting.ResumeOptions{}, scripting.ResumedWhole)
}

func TestALongResumeTellsItsProgressAndCanBeGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var delay time.Duration
		host := scripting.Options{Natives: slowWork(&engine.Registry{}, &delay)}
		dir := t.TempDir()
		for name, content := range slowScript(`onUpdate() { this.emit("work"); this.n++; }`) {
			scripttest.Write(t, dir, name, content)
		}
		p := process(t, dir, host).resume(scripting.ResumeOptions{}, scripting.ResumedNothing)
		p.advance(10)
		delay = time.Second

		p = p.next(t, host)
		ctx, cancel := context.WithCancel(t.Context())
		if _, err := p.world.Resume(ctx, scripting.ResumeOptions{Progress: func(int, int) { cancel() }}); !errors.Is(err, context.Canceled) || p.world.Playing() {
			t.Errorf("an abandoned resume gave %v", err)
		}
		var told [][2]int
		p.resume(scripting.ResumeOptions{Progress: func(done, total int) { told = append(told, [2]int{done, total}) }}, scripting.ResumedWhole)
		if len(told) != 10 || told[0] != [2]int{1, 10} || told[9] != [2]int{10, 10} {
			t.Error(told)
		}

		skip := make(chan struct{})
		p.next(t, host).resume(scripting.ResumeOptions{Skip: skip, Progress: func(int, int) { close(skip) }}, scripting.ResumedFromState).expect(`$("E0").n`, "10")
	})
}

func TestASessionHasOneKeeper(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := firstSession(t)
		second := process(t, p.dir, scripting.Options{})
		if _, err := second.world.Resume(t.Context(), scripting.ResumeOptions{}); !errors.Is(err, scripting.ErrSessionInUse) {
			t.Errorf("got %v", err)
		}
		p.advance(1)
		p.world.Close()
		second.resume(scripting.ResumeOptions{}, scripting.ResumedWhole).expect(`$("E0").steps`, "21")
	})
}
