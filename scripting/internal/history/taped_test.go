package history_test

import (
	"bytes"
	"path/filepath"
	"testing"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
	"github.com/filbert/filbert/storage/diag"
)

// taped is a project whose world is recorded.
type taped struct {
	tb       testing.TB
	dir      string
	scripts  *scripting.ScriptEngine
	world    *scripting.World
	logs     []string
	problems diag.List
	tape     bytes.Buffer
	sounds   engine.AudioRecorder
}

func openTaped(tb testing.TB, options scripting.Options, files map[string]string) *taped {
	tb.Helper()
	p := &taped{tb: tb, dir: tb.TempDir()}
	for name, content := range files {
		p.write(name, content)
	}
	if options.Dir == "" {
		options.Dir = p.dir
	}
	if options.Limits.Budget == 0 {
		options.Limits.Budget = time.Minute
	}
	var err error
	p.scripts, err = scripting.New(options)
	p.check(err)
	p.world = p.scripts.NewWorld(scripting.WorldOptions{
		Seed: 1, Record: &p.tape, Audio: &p.sounds, SaveDir: filepath.Join(options.Dir, ".saves"),
		Log:    func(_, text string) { p.logs = append(p.logs, text) },
		Report: func(problem *diag.Diagnostic) { p.problems = append(p.problems, problem) },
	})
	tb.Cleanup(func() {
		p.world.Close()
		p.scripts.Close()
	})
	return p
}

func playTaped(tb testing.TB, options scripting.Options, files map[string]string) *taped {
	tb.Helper()
	p := openTaped(tb, options, files)
	p.check(p.world.Open(scripting.DefaultScene))
	p.check(p.world.Play())
	p.check(p.problems.Err())
	return p
}

func (p *taped) check(err error) {
	p.tb.Helper()
	if err != nil {
		p.tb.Fatal(err)
	}
}

func (p *taped) write(name, content string) { scripttest.Write(p.tb, p.dir, name, content) }

func (p *taped) eval(line string) string {
	p.tb.Helper()
	text, _, err := p.world.Eval(line)
	p.check(err)
	return text
}

// newWorld replaces the recorded world.
func (p *taped) newWorld(options scripting.WorldOptions) {
	p.world.Close()
	p.world = p.scripts.NewWorld(options)
}

// slowDisk gives scripts Disk.wait, which takes as long as delay says. Under synctest, only the test's own clock moves.
func slowDisk(t *testing.T, delay *time.Duration) *glue.Registry {
	calls := &glue.Registry{}
	if err := calls.Add(glue.Call{Name: "Disk_Wait", Simulated: true, Func: func() { time.Sleep(*delay) }}); err != nil {
		t.Fatal(err)
	}
	return calls
}

func (p *taped) advance(steps int) {
	for range steps {
		p.world.Step()
		p.world.Render(1.0 / 60)
	}
}

func (p *taped) rewind(steps int) {
	p.tb.Helper()
	if went, err := p.world.Rewind(steps); err != nil || went != steps {
		p.tb.Fatalf("went back %d of %d steps: %v", went, steps, err)
	}
}

// finish closes the world, and gives its recording and last digest.
func (p *taped) finish() (tape []byte, hash string) {
	hash = p.world.Hash()
	p.world.Close()
	return p.tape.Bytes(), hash
}

func (p *taped) replay(tape []byte, options scripting.ReplayOptions) {
	p.tb.Helper()
	recording, err := scripting.ReadRecording("run.jsonl", bytes.NewReader(tape))
	p.check(err)
	p.check(p.world.Replay(recording, options))
	for p.world.Timeline().Replaying {
		p.advance(1)
		p.world.Sync()
	}
}

func walker(pace string) map[string]string {
	return map[string]string{scripting.DefaultScene: scripttest.Crowd("Walker", 2), "walker.ts": `
		import { Input, Save, Audio } from "filbert";
		export class Walker extends Script {
			@field gait = 1;
			@field far = 0;
			onUpdate() {
				this.far += Input.axis("MoveX") * this.gait * (` + pace + `) + Math.floor(Random.value() * 2);
				if (Time.step % 20 === 0) {
					console.log(this.far, Save.read("far", 0));
					Save.write("far", this.far);
					Audio.tone(440, 0.1);
				}
			}
			boost(by: { amount: number }) { this.far += by.amount; }
		}`}
}
