package history_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
)

// recordWalk has one of nearly every kind of event.
func recordWalk(tb testing.TB) *taped {
	p := playTaped(tb, scripting.Options{}, walker("1"))
	p.world.Input().Hold("MoveX", 1)
	p.advance(25)
	p.check(p.world.Play())
	p.advance(30)
	p.check(p.world.Apply(scripttest.Tune("E1", "Walker", "gait", 3)))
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
	if _, missing := os.Stat(filepath.Join(p.dir, ".saves")); missing == nil || err != nil || string(scene) != scripttest.Crowd("Walker", 2) {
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
	third.replay(again, scripting.ReplayOptions{KeepCode: true})
	if third.world.Hash() != hash || third.world.Difference() != nil {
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
	p.replay(tape, scripting.ReplayOptions{KeepCode: true})
	if !strings.Contains(p.problems.Error(), "the edits make no difference") {
		t.Error(p.problems)
	}

	p = openTaped(t, scripting.Options{}, walker(`Time.step === 79 ? (Scene.create("Extra"), 2) : 2`))
	p.replay(tape, scripting.ReplayOptions{KeepCode: true})
	if !strings.Contains(fmt.Sprint(p.world.Difference()), `step 80: on entity "Extra#1", the entity itself was absent`) {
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
	p.replay(tape, scripting.ReplayOptions{KeepCode: true})
	if p.world.Timeline().Steps < 130-15 || !strings.Contains(p.problems.Error(), "cut short") {
		t.Errorf("%+v: %v", p.world.Timeline(), p.problems)
	}
	// From the rewind on, the recording holds both versions of the code.
	from := bytes.Index(tape, []byte(`"kind":"rewind"`))
	for cut := from; cut < len(tape); cut += (len(tape) - from) / 13 {
		p.replay(tape[:cut], scripting.ReplayOptions{KeepCode: true})
		if p.world.Difference() != nil || p.world.Timeline().Replayed < 100 {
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
			scripttest.Write(t, options.Mods[0], "empty.ts", "")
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
	p.newWorld(scripting.WorldOptions{Record: fullDisk{}, Report: p.world.Options().Report})
	p.check(p.world.Play())
	p.advance(100)
	p.rewind(10)
	if len(p.problems) != 1 || !strings.Contains(p.problems.Error(), "no space left") {
		t.Error(p.problems)
	}
}

// The files in testdata/v1 were written by the first release. Never write them again.
func TestVersion1Recording(t *testing.T) {
	const dir = "../../testdata/v1"
	bundle, err := scripting.OpenBundle(os.DirFS(dir), "game.filbert")
	if err != nil {
		t.Fatal(err)
	}
	p := openTaped(t, scripting.Options{Bundle: bundle}, nil)
	tape, err := os.ReadFile(dir + "/run.jsonl")
	p.check(err)
	p.replay(tape, scripting.ReplayOptions{KeepCode: true})
	got := p.eval("[$('Chest').gold, $('Chest').serial, $('Chest').label, $('Chest').transform.position.z, $('Coin').worth, Time.step].join()")
	if got != "47,9007199254740993,Olé,3,2.5,70" || p.problems.Err() != nil {
		t.Errorf("it ends with %s; %v", got, p.problems)
	}
	if !slices.Equal(p.logs, []string{"opened at 10"}) || p.world.Difference() != nil {
		t.Errorf("logged %q; %v", p.logs, p.world.Difference())
	}
}

// Version 1 stored the arguments of a host's calls and events as plain JSON, and replays what JSON made of them.
func TestVersion1HostCalls(t *testing.T) {
	const dir = "../../testdata/v1/hostcalls"
	p := openTaped(t, scripting.Options{Dir: dir}, nil)
	tape, err := os.ReadFile(dir + "/run.jsonl")
	p.check(err)
	p.replay(tape, scripting.ReplayOptions{KeepCode: true})
	want := []string{`call [1.5,"a",{"list":[true,null]}]`, `event [[1,2,3],{"Binding":{}}]`, "total 7"}
	if !slices.Equal(p.logs, want) || p.world.Difference() != nil || p.problems.Err() != nil {
		t.Errorf("logged %q; %v", p.logs, p.problems)
	}
}

// The first release applied only the fields of a scene's edit, and let a field name a file that is not there.
func TestVersion1Edits(t *testing.T) {
	const dir = "../../testdata/v1/edits"
	for name, differs := range map[string]bool{"field": false, "transform": true, "path": false, "door": false} {
		t.Run(name, func(t *testing.T) {
			p := openTaped(t, scripting.Options{Dir: dir}, nil)
			tape, err := os.ReadFile(dir + "/" + name + ".jsonl")
			p.check(err)
			p.replay(tape, scripting.ReplayOptions{KeepCode: true})
			switch difference := p.world.Difference(); {
			case differs != (difference != nil):
				t.Errorf("the difference is %v", difference)
			case differs && !strings.Contains(difference.Error(), "an older version of Filbert made"):
				t.Errorf("it says only: %v", difference)
			}
			p.expect("Time.step", "10")
		})
	}
}

func TestADifferenceSaysIfAnOlderVersionMadeTheRecording(t *testing.T) {
	for dir, older := range map[string]bool{"../../testdata/v1/modules": true, version2: false} {
		bundle, err := scripting.OpenBundle(os.DirFS(dir), "game.filbert")
		if err != nil {
			t.Fatal(err)
		}
		// With an edited project, it is the world that runs the recorded code which checks the digests.
		for _, options := range []scripting.Options{{Bundle: bundle}, {}} {
			p := openTaped(t, options, map[string]string{"edited.ts": "export {};"})
			tape, err := os.ReadFile(dir + "/run.jsonl")
			p.check(err)
			p.replay(bytes.ReplaceAll(tape, []byte(`"digest","text":"`), []byte(`"digest","text":"0`)), scripting.ReplayOptions{KeepCode: true})
			if p.world.Difference() == nil {
				t.Fatalf("%s: no difference; %v", dir, p.problems)
			}
			for _, text := range []string{p.world.Difference().Error(), p.problems.Error()} {
				if strings.Contains(text, "an older version of Filbert made") != older || strings.Contains(text, "corrected") != older {
					t.Errorf("%s: %s", dir, text)
				}
			}
		}
	}
}
