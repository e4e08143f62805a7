package scripting_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/physics/rapier"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/diag"
)

// taped is a project whose world is recorded.
type taped struct {
	*project
	tape   bytes.Buffer
	sounds engine.AudioRecorder
}

func openTaped(tb testing.TB, options scripting.Options, files map[string]string) *taped {
	tb.Helper()
	p := &taped{project: &project{tb: tb, dir: tb.TempDir()}}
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
		Seed: 1, Record: &p.tape, Audio: &p.sounds, SaveDir: filepath.Join(p.dir, ".saves"),
		Log:    func(_, text string) { p.logs = append(p.logs, text) },
		Report: func(problem *diag.Diagnostic) { p.problems = append(p.problems, problem) },
	})
	tb.Cleanup(p.close)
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
	return map[string]string{scripting.DefaultScene: crowd("Walker", 2), "walker.ts": `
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

func TestRewindIsExactInTheSampleGame(t *testing.T) {
	for _, name := range []string{"arcade", "rapier"} {
		t.Run(name, func(t *testing.T) {
			options := sampleGame(t)
			if name == "rapier" {
				library, err := rapier.Load(filepath.Dir(filepath.Clean(tool(t, "FILBERT_NODE_MODULES", "a node_modules folder with Rapier"))), rapier.Options{})
				if err != nil {
					t.Fatal(err)
				}
				t.Cleanup(func() { _ = library.Close() })
				options.Physics = library.New
			}
			p := playTaped(t, options, nil)
			play := func(from, to int) (hashes []string) {
				for step := from; step < to; step++ {
					p.world.Input().Hold("MoveX", float64(step/40%3-1))
					p.world.Input().Hold("Jump", float64(step/25%2))
					p.advance(1)
					hashes = append(hashes, p.world.Hash())
				}
				return hashes
			}
			first := play(0, 200)
			if p.rewind(70); p.world.Hash() != first[129] || first[129] == first[199] {
				t.Fatal("the rewind did not reach the state of step 130")
			}
			if !slices.Equal(play(130, 200), first[130:]) {
				t.Error("the same input led to another future")
			}
		})
	}
}

func TestRewindRepeatsNoOutput(t *testing.T) {
	asked, calls := 0.0, &glue.Registry{}
	p := playTaped(t, scripting.Options{}, walker("1"))
	p.advance(50)
	logs, played := len(p.logs), len(p.sounds.Events)
	p.check(os.RemoveAll(filepath.Join(p.dir, ".saves")))
	p.rewind(5)
	if _, err := os.Stat(filepath.Join(p.dir, ".saves")); err == nil || len(p.logs) != logs || logs == 0 {
		t.Errorf("it saved or logged again: %v, %q", err, p.logs)
	}
	if slices.ContainsFunc(p.sounds.Events[played:], func(e engine.AudioEvent) bool { return e.Op == engine.AudioPlay }) || played == 0 {
		t.Errorf("sounds: %v", p.sounds.Events)
	}

	p.check(calls.Add(glue.Call{Name: "Shop_Ticket", Func: func() float64 { asked++; return asked }}))
	p = playTaped(t, scripting.Options{Calls: calls}, map[string]string{scripting.DefaultScene: crowd("Buyer", 1), "buyer.ts": `
		import { Shop } from "filbert";
		export class Buyer extends Script { sum = 0; onUpdate() { this.sum += Shop.ticket(); } }`})
	p.advance(5)
	if p.rewind(1); asked != 5 || p.eval(`$("E0").sum`) != "10" {
		t.Errorf("the host was asked %v times, and the sum is %s", asked, p.eval(`$("E0").sum`))
	}
}

func TestRewindKeepsWhatTheHostDid(t *testing.T) {
	p := playTaped(t, scripting.Options{}, walker("1"))
	p.advance(2)
	handle, err := p.world.Script(p.world.ByKey("E1").ID(), "Walker")
	p.check(err)
	p.check(handle.SetField("gait", 5))
	_, err = handle.Call("boost", map[string]any{"amount": 1000})
	p.check(err)
	_, _, err = p.world.ByKey("E0").Event("boost", map[string]any{"amount": 50})
	p.check(err)
	p.world.SetDriven(p.world.ByKey("E1"))
	want := p.world.Hash()
	p.advance(3)
	if p.rewind(3); p.world.Hash() != want || p.world.Driven() != p.world.ByKey("E1") || handle.Err() == nil {
		t.Errorf("facts: %v", slices.Collect(p.world.Facts()))
	}

	handle, err = p.world.Script(p.world.ByKey("E1").ID(), "Walker")
	p.check(err)
	_, _ = handle.Call("boost", p.world.ByKey("E0"))
	if !strings.Contains(p.problems.Error(), "not plain data") {
		t.Errorf("no warning of a call that is left out: %v", p.problems)
	}
}

// The first time the call is stopped. Then it would finish within its budget, were that not noted.
func TestRewindStopsTheSameCalls(t *testing.T) {
	delay, calls := 900*time.Millisecond, &glue.Registry{}
	if err := calls.Add(glue.Call{Name: "Disk_Wait", Simulated: true, Func: func() { time.Sleep(delay) }}); err != nil {
		t.Fatal(err)
	}
	p := playTaped(t, scripting.Options{Calls: calls, Limits: scripting.Limits{Budget: 500 * time.Millisecond}}, map[string]string{
		scripting.DefaultScene: crowd("Slow", 1), "slow.ts": `
		import { Disk } from "filbert";
		export class Slow extends Script { n = 0; onUpdate() { if (Time.step === 2) Disk.wait(); this.n++; } }`,
	})
	p.advance(6)
	delay = 400 * time.Millisecond
	if p.rewind(1); p.eval(`$("E0").n`) != "2" || len(p.world.Behaviors().Faults()) != 1 {
		t.Errorf("n is %s, with the faults %v", p.eval(`$("E0").n`), p.world.Behaviors().Faults())
	}
}

func TestSteadyStepWithHistoryDoesNotAllocate(t *testing.T) {
	p := openTaped(t, scripting.Options{}, map[string]string{scripting.DefaultScene: noEntities})
	w := p.scripts.NewWorld(scripting.WorldOptions{History: true})
	defer w.Close()
	p.check(w.Play())
	w.Input().Hold("MoveX", 1)
	w.Step()
	w.Step()
	if allocations := testing.AllocsPerRun(200, w.Step); allocations != 0 {
		t.Errorf("%v allocations a step", allocations)
	}
}

func TestNoHistory(t *testing.T) {
	p := playProject(t, scripting.Options{}, walker("1"))
	if _, err := p.world.Rewind(1); !errors.Is(err, scripting.ErrNoHistory) || !errors.Is(p.world.Loop(1), scripting.ErrNoHistory) {
		t.Error(err)
	}
}

// recordWalk has one of nearly every kind of event.
func recordWalk(tb testing.TB) *taped {
	p := playTaped(tb, scripting.Options{}, walker("1"))
	p.world.Input().Hold("MoveX", 1)
	p.advance(25)
	p.check(p.world.Play())
	p.advance(30)
	p.check(p.world.Apply(tune("E1", "Walker", "gait", 3)))
	_, err := p.world.Keep()
	p.check(err)
	p.eval(`console.log($("E0").far += 0.5)`)
	p.write("walker.ts", "broken(")
	_ = p.world.Reload()
	p.advance(30)
	p.write("walker.ts", walker("2")["walker.ts"])
	p.check(p.world.Reload())
	p.world.Input().Hold("MoveX", -0.5)
	p.advance(30)
	p.rewind(40)
	p.advance(10)
	p.check(p.world.ReloadFull())
	p.check(p.world.ReloadAll())
	p.advance(70)
	return p
}

func TestReplayRepeatsARun(t *testing.T) {
	recorded := recordWalk(t)
	tape, hash := recorded.finish()
	p := openTaped(t, scripting.Options{}, walker("1")) // the older of its two versions
	p.replay(tape, scripting.ReplayOptions{KeepCode: true})
	if p.world.Hash() != hash || p.world.Difference() != nil || !slices.Equal(p.logs, recorded.logs) {
		t.Errorf("%v\nlogged %q\nwant %q", p.problems, p.logs, recorded.logs)
	}
	if timeline := p.world.Timeline(); timeline.Replayed != 195 || timeline.ReplaySteps != 195 || timeline.Steps != 130 {
		t.Errorf("%+v", timeline)
	}
	scene, err := os.ReadFile(filepath.Join(p.dir, scripting.DefaultScene))
	if _, missing := os.Stat(filepath.Join(p.dir, ".saves")); missing == nil || err != nil || string(scene) != crowd("Walker", 2) {
		t.Error("the replay wrote to the project")
	}
	if count := bytes.Count(tape, []byte(`"part":"unit"`)); count != 2 {
		t.Errorf("two versions of one file are stored %d times", count)
	}
}

func TestLiveInputFollowsAReplay(t *testing.T) {
	tape, _ := recordWalk(t).finish()
	p := openTaped(t, scripting.Options{}, walker("1"))
	p.replay(tape, scripting.ReplayOptions{})
	p.eval(`$("E0").far = 0`)
	p.world.Input().Hold("MoveX", 100)
	p.advance(1)
	if far := p.eval(`Math.floor($("E0").far / 10)`); far != "10" {
		t.Errorf("the project's own code would have gone 100, and not about %s0", far)
	}
	p.rewind(100)
	again, hash := p.finish()
	third := openTaped(t, scripting.Options{}, walker("1"))
	if third.replay(again, scripting.ReplayOptions{KeepCode: true}); third.world.Hash() != hash || third.world.Difference() != nil {
		t.Errorf("a recording of the replay differs: %v", third.problems)
	}
}

func TestReplayNamesWhatAnEditChanges(t *testing.T) {
	tape, _ := recordWalk(t).finish()
	p := openTaped(t, scripting.Options{}, walker(`Time.step >= 69 && this.entity.id === "E1" ? 4 : 2`))
	p.replay(tape, scripting.ReplayOptions{KeepCode: true})
	if d := p.world.Difference(); d == nil || d.Step != 70 || d.Entity != "E1" || d.Field != "Walker.far" || d.Recorded == d.Replayed {
		t.Errorf("%+v\n%v", d, p.problems)
	}

	files := walker("1 + 1")
	files["walker.ts"] = strings.Replace(files["walker.ts"], "@field far", "@field added = 1; @field far", 1)
	p = openTaped(t, scripting.Options{}, files)
	if p.replay(tape, scripting.ReplayOptions{KeepCode: true}); !strings.Contains(p.problems.Error(), "the edits make no difference") {
		t.Error(p.problems)
	}

	p = openTaped(t, scripting.Options{}, walker(`Time.step === 79 ? (Scene.create("Extra"), 2) : 2`))
	if p.replay(tape, scripting.ReplayOptions{KeepCode: true}); !strings.Contains(fmt.Sprint(p.world.Difference()), `step 80: on entity "Extra#1", the entity itself was absent`) {
		t.Error(p.problems)
	}
}

func TestReplayChecksDigests(t *testing.T) {
	tape, _ := recordWalk(t).finish()
	p := openTaped(t, scripting.Options{}, walker("2"))
	p.replay(bytes.ReplaceAll(tape, []byte(`"value":-0.5`), []byte(`"value":-0.25`)), scripting.ReplayOptions{KeepCode: true})
	if d := p.world.Difference(); d == nil || d.Step <= 60 || d.Matched > 60 {
		t.Errorf("%+v", d)
	}
}

func TestRecordingCutShortStillPlays(t *testing.T) {
	recorded := recordWalk(t)
	tape := recorded.tape.Bytes() // the world is still open
	p := openTaped(t, scripting.Options{}, walker("2"))
	if p.replay(tape, scripting.ReplayOptions{KeepCode: true}); p.world.Timeline().Steps < 130-15 || !strings.Contains(p.problems.Error(), "cut short") {
		t.Errorf("%+v: %v", p.world.Timeline(), p.problems)
	}
	// From the rewind on, the recording holds both versions of the code.
	from := bytes.Index(tape, []byte(`"kind":"rewind"`))
	for cut := from; cut < len(tape); cut += (len(tape) - from) / 13 {
		if p.replay(tape[:cut], scripting.ReplayOptions{KeepCode: true}); p.world.Difference() != nil || p.world.Timeline().Replayed < 100 {
			t.Errorf("cut at %d: %+v, %v", cut, p.world.Timeline(), p.world.Difference())
		}
	}
}

func TestReplayRefusesAnotherHost(t *testing.T) {
	tape, _ := recordWalk(t).finish()
	for want, edit := range map[string][2]string{
		"made at 30 steps a second": {`"stepRate":60`, `"stepRate":30`},
		`the physics "rapier"`:      {`"physics":"arcade"`, `"physics":"rapier"`},
		`this run has ["extra"]`:    {},
	} {
		var options scripting.Options
		if edit[0] == "" {
			options.Mods = []string{filepath.Join(t.TempDir(), "extra")}
			must(os.Mkdir(options.Mods[0], 0o755))
		}
		p := openTaped(t, options, walker("2"))
		recording, err := scripting.ReadRecording("run.jsonl", bytes.NewReader(bytes.Replace(tape, []byte(edit[0]), []byte(edit[1]), 1)))
		p.check(err)
		if err := p.world.Replay(recording, scripting.ReplayOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestPlayOutlivesItsRecording(t *testing.T) {
	p := openTaped(t, scripting.Options{}, walker("1"))
	p.world = p.scripts.NewWorld(scripting.WorldOptions{Record: fullDisk{}, Report: p.world.Options().Report})
	p.check(p.world.Play())
	p.advance(100)
	if p.rewind(10); len(p.problems) != 1 || !strings.Contains(p.problems.Error(), "no space left") {
		t.Error(p.problems)
	}
}

func TestLongRewindTellsItsProgress(t *testing.T) {
	var delay time.Duration
	var told [][2]int
	calls := &glue.Registry{}
	must(calls.Add(glue.Call{Name: "Disk_Wait", Simulated: true, Func: func() { time.Sleep(delay) }}))
	p := openTaped(t, scripting.Options{Calls: calls}, map[string]string{scripting.DefaultScene: crowd("Slow", 1), "slow.ts": `
		import { Disk } from "filbert";
		export class Slow extends Script { onUpdate() { if (Time.step === 0) Disk.wait(); } }`})
	p.world = p.scripts.NewWorld(scripting.WorldOptions{History: true, Progress: func(done, total int) { told = append(told, [2]int{done, total}) }})
	p.check(p.world.Open(scripting.DefaultScene))
	p.check(p.world.Play())
	p.advance(10)
	delay = 250 * time.Millisecond
	if p.rewind(2); len(told) < 2 || told[0] != [2]int{1, 8} || told[len(told)-1] != [2]int{8, 8} {
		t.Error(told)
	}
}
