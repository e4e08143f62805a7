package history_test

import (
	"bytes"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
	"github.com/filbert/filbert/storage/jsonc"
)

func slowScript(body string) map[string]string {
	return map[string]string{scripting.DefaultScene: scripttest.Crowd("Slow", 1), "slow.ts": `
		import { Save } from "filbert";
		export class Slow extends Script { @field n = 0; ` + body + ` }`}
}

// worker listens for "work", and takes as long over it as delay says. Unlike a host's call, that is the script's time.
type worker struct{ delay *time.Duration }

func (worker) Step(float64) error    { return nil }
func (worker) Close()                {}
func (worker) Cancelled(*engine.Job) {}

func (w worker) Run(*engine.Job, any, *engine.Entity) error {
	time.Sleep(*w.delay)
	return nil
}

func slowWork(natives *engine.Registry, delay *time.Duration) *engine.Registry {
	natives.AddSystem("worker", func(w *engine.World) engine.System {
		w.Listen(nil, "work", worker{delay})
		return worker{delay}
	})
	return natives
}

// Each call is slow the first time, and takes no time at all when it is replayed.
func TestReplayStopsTheSameCallAtTheSamePlace(t *testing.T) {
	for name, c := range map[string]struct{ body, line, want string }{
		"in a hook":          {body: `onUpdate() { this.n++; if (Time.step === 2) for (let i = 0; i < 9; i++) { this.emit("work"); this.n += 10; } }`, want: "23"},
		"in the third timer": {body: `onStart() { for (const waits of [0, 2, 3]) this.after(0.02, () => { for (let i = 0; i < waits; i++) this.emit("work"); this.n++; }); }`, want: "2"},
		"after an await":     {body: `async onStart() { await this.nextStep(); for (;;) { this.n++; this.emit("work"); } }`, want: "3"},
		"in a console line":  {line: `for (let i = 0; i < 9; i++) { $("E0").emit("work"); $("E0").n++; }`, want: "2"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				delay := 200 * time.Millisecond
				options := scripting.Options{Natives: slowWork(&engine.Registry{}, &delay), Limits: scripting.Limits{Budget: 500 * time.Millisecond}}
				recorded := playTaped(t, options, slowScript(c.body))
				recorded.advance(6)
				if c.line != "" {
					_, _, _ = recorded.world.Eval(c.line) // it is stopped
				}
				faults := recorded.world.Behaviors().FaultCount()
				tape, _ := recorded.finish()

				delay = 0
				p := openTaped(t, options, slowScript(c.body))
				p.replay(tape, scripting.ReplayOptions{KeepCode: true})
				if n := p.eval(`$("E0").n`); n != c.want || p.world.Difference() != nil || p.world.Behaviors().FaultCount() != faults {
					t.Errorf("n is %s, want %s; %v", n, c.want, p.problems)
				}
			})
		})
	}
}

func TestReplayStopsACallThatWouldNowFinish(t *testing.T) {
	files := slowScript(`onUpdate() { this.n++; }`)
	recorded := playTaped(t, scripting.Options{}, files)
	recorded.advance(3)
	tape, _ := recorded.finish()
	end := bytes.Index(tape, []byte(`{"at":3,`))
	tape = append(tape[:end:end], `{"at":2,"kind":"runaway","text":"E0 Slow onUpdate","stopped":{"call":1,"passed":0}}`+"\n"+`{"at":3,"kind":"end"}`...)
	p := openTaped(t, scripting.Options{}, files)
	p.replay(tape, scripting.ReplayOptions{KeepCode: true})
	if n := p.eval(`$("E0").n`); n != "2" || !strings.Contains(p.problems.Error(), "time budget") {
		t.Errorf("n is %s; %v", n, p.problems)
	}
}

// slowSaver is a system that takes a second to save.
type slowSaver struct{}

func (slowSaver) Step(float64) error          { return nil }
func (slowSaver) Close()                      {}
func (slowSaver) LoadState(*jsonc.Node) error { return nil }

func (slowSaver) SaveState() *jsonc.Node {
	time.Sleep(time.Second)
	return jsonc.NewNull()
}

func slowSaving() *engine.Registry {
	natives := &engine.Registry{}
	natives.AddSystem("slow", func(*engine.World) engine.System { return slowSaver{} })
	return natives
}

func TestSavingIsNotTheScriptsTime(t *testing.T) {
	for name, c := range map[string]struct {
		body    string
		stopped bool
	}{
		"one save":         {`onUpdate() { Save.saveGame("a"); this.n++; }`, false},
		"through messages": {`onStart() { this.on("save", () => Save.saveGame("a")); } onUpdate() { for (let i = 0; i < 3; i++) this.entity.send("save"); }`, false},
		"an endless loop":  {`onUpdate() { for (;;) Save.saveGame("a"); }`, true},
		"slow around it":   {`onUpdate() { this.emit("work"); Save.saveGame("a"); this.emit("work"); this.n++; }`, true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				delay := 300 * time.Millisecond
				p := playTaped(t, scripting.Options{
					Natives: slowWork(slowSaving(), &delay), Limits: scripting.Limits{Budget: 500 * time.Millisecond},
				}, slowScript(c.body))
				p.advance(12)
				if stopped := strings.Contains(p.problems.Error(), "time budget"); stopped != c.stopped || !stopped && len(p.problems) > 0 {
					t.Errorf("want stopped to be %v; %v", c.stopped, p.problems)
				}
			})
		})
	}
}

func TestExistsKeepsNoCopyOfTheSlot(t *testing.T) {
	files := slowScript(`onUpdate() { if (Save.exists("a")) this.n++; Save.write("a", String(Time.step).repeat(100_000)); }`)
	recorded := playTaped(t, scripting.Options{}, files)
	recorded.advance(5)
	tape, _ := recorded.finish()
	if len(tape) > 50_000 {
		t.Errorf("the recording has %d bytes", len(tape))
	}
	// Version 1 asked by reading the slot.
	for _, tape := range [][]byte{tape, bytes.ReplaceAll(tape, []byte(`"exists slot a"`), []byte(`"read slot a"`))} {
		p := openTaped(t, scripting.Options{}, files)
		p.replay(tape, scripting.ReplayOptions{KeepCode: true})
		if n := p.eval(`$("E0").n`); n != "4" || p.world.Difference() != nil {
			t.Errorf("n is %s; %v", n, p.problems)
		}
	}
}

func TestADifferenceNamesAnotherCPUAndVersion(t *testing.T) {
	recorded := playTaped(t, scripting.Options{}, walker("1"))
	recorded.advance(3)
	tape, _ := recorded.finish()
	own := bytes.ReplaceAll(tape, []byte(`"digest","text":"`), []byte(`"digest","text":"0`))
	other := strings.NewReplacer(`"cpu":"`+runtime.GOARCH, `"cpu":"z80`, `"filbert":"`, `"filbert":"v0.1-`).Replace(string(own))
	for tape, named := range map[string]bool{string(own): false, other: true} {
		p := openTaped(t, scripting.Options{}, walker("1"))
		p.replay([]byte(tape), scripting.ReplayOptions{KeepCode: true})
		text := p.world.Difference().Error()
		if strings.Contains(text, "on z80 and this CPU is "+runtime.GOARCH) != named || strings.Contains(text, "by Filbert v0.1-") != named || strings.Contains(text, "was recorded") != named {
			t.Error(text)
		}
	}
}
