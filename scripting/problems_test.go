package scripting_test

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/diag"
)

func settledProblems(world *scripting.World) diag.List {
	for {
		if problems, settled := world.Problems(); settled {
			return problems
		}
	}
}

// wantProblems expects one problem for each pattern, in order, and no others.
func wantProblems(t *testing.T, world *scripting.World, patterns ...string) {
	t.Helper()
	problems := settledProblems(world)
	matches := len(problems) == len(patterns)
	for i := 0; matches && i < len(patterns); i++ {
		matches = regexp.MustCompile(patterns[i]).MatchString(problems[i].Error())
	}
	if !matches {
		t.Fatalf("want %q, got:\n%v", patterns, problems)
	}
}

// saveAndStep does not mind an error, which the list is to show.
func (p *project) saveAndStep(name, content string) {
	p.write(name, content)
	_ = p.world.Reload()
	p.world.Step()
}

const (
	emptyHero   = `export class Hero extends Script { @field hp = 1; }`
	emptyPrefab = `{"entities": [{"id": "root"}]}`
	heroScene   = `{"entities": [{"id": "hero", "scripts": [{"type": "Hero"}]}]}`
)

func playHero(t *testing.T, code string) *project {
	p := openProjectWith(t, scripting.Options{}, scripting.WorldOptions{History: true}, map[string]string{"hero.ts": code, scripting.DefaultScene: heroScene})
	p.check(errors.Join(p.world.Open(scripting.DefaultScene), p.world.Play()))
	p.world.Step()
	return p
}

func TestAProblemLastsUntilItsOwnFileIsMended(t *testing.T) {
	const imports = `import { Audio, Draw, Input } from "filbert"; `
	hero := func(members string) string { return imports + "export class Hero extends Script { " + members + " }" }
	reader, player, drawer := hero(`onStart() { Input.held("Jump"); }`), hero(`onStart() { Audio.play("a.wav"); }`), hero(`onUpdate() { Draw.image("a.png", 0, 0, 1, 1); }`)
	for name, c := range map[string]struct{ file, broken, want, mendedFile, mended string }{
		"a build error":           {"a.ts", "1 +", `^a\.ts:1`, "a.ts", ""},
		"a build warning":         {"a.ts", "export const find = () => /a/d;", `^a\.ts:1.*flag "d"`, "a.ts", ""},
		"a mistyped hook":         {"a.ts", "export class A extends Script { onUpdat() {} }", `^a\.ts:1.*not a hook`, "a.ts", ""},
		"a member with no type":   {"a.ts", "export class Item { @field({ type: \"nonsense\" }) n = 1; }", `^a\.ts:1.*no type`, "a.ts", ""},
		"the scene":               {scripting.DefaultScene, "{", `^main\.scene\.json:1`, scripting.DefaultScene, heroScene},
		"a prefab not in use":     {"a.prefab.json", "{", `^a\.prefab\.json:1`, "a.prefab.json", emptyPrefab},
		"the input map":           {"input.json", "{", `^input\.json:1`, "input.json", "{}"},
		"a missing prefab":        {"b.scene.json", `{"entities": [{"id": "a", "prefab": "a.prefab.json"}]}`, `no file "a\.prefab\.json"`, "a.prefab.json", emptyPrefab},
		"an orphan":               {scripting.DefaultScene, `{"entities": [{"id": "hero", "scripts": [{"type": "Hero", "fields": {"mp": 2}}]}]}`, `"mp" is kept`, "hero.ts", hero("@field mp = 1;")},
		"an action, then mapped":  {"hero.ts", reader, `^hero\.ts:1.*no action "Jump"`, "input.json", `{"actions": {"Jump": "Space"}}`},
		"an action, then unread":  {"hero.ts", reader, `no action "Jump"`, "hero.ts", emptyHero},
		"a sound, then supplied":  {"hero.ts", player, `^hero\.ts:1.*cannot play`, "a.wav", "a sound"},
		"a sound, then unplayed":  {"hero.ts", player, `cannot play`, "hero.ts", emptyHero},
		"an image, then supplied": {"hero.ts", drawer, `^hero\.ts:1.*cannot draw`, "a.png", blankPNG(1, 1)},
		"an image, then undrawn":  {"hero.ts", drawer, `cannot draw`, "hero.ts", emptyHero},
		"a fault":                 {"hero.ts", hero(`onUpdate() { throw new Error("ouch"); }`), "ouch", "hero.ts", emptyHero},
	} {
		t.Run(name, func(t *testing.T) {
			p := playHero(t, emptyHero)
			wantProblems(t, p.world)
			p.saveAndStep(c.file, c.broken)
			wantProblems(t, p.world, c.want)
			p.saveAndStep(c.file, c.broken)
			wantProblems(t, p.world, c.want)
			p.saveAndStep("other.ts", "export const n = 1;")
			wantProblems(t, p.world, c.want)
			p.world.Step()
			_, err := p.world.Rewind(1)
			p.check(err)
			wantProblems(t, p.world, c.want)
			p.saveAndStep(c.mendedFile, c.mended)
			wantProblems(t, p.world)
		})
	}
}

func TestALackThatOutlivesAnEditIsStillAProblem(t *testing.T) {
	const hero = `import { Draw, Input } from "filbert"; export class Hero extends Script { onUpdate() { Input.held("Jump"); Draw.image("a.png", 0, 0, 1, 1); } }`
	p := playHero(t, hero)
	p.saveAndStep("hero.ts", "\n"+hero)
	wantProblems(t, p.world, `^hero\.ts:2.*Jump`, `^hero\.ts:2.*a\.png`)
}

func TestTheHintForALackFollowsTheProject(t *testing.T) {
	p := playHero(t, `import { Input } from "filbert"; export class Hero extends Script { onUpdate() { Input.held("MoveX"); } }`)
	for _, name := range []string{"MoveQ", "MoveZ"} {
		p.saveAndStep("input.json", `{"actions": {"`+name+`": ["KeyD"]}}`)
		wantProblems(t, p.world, `^hero\.ts:1.*did you mean "`+name)
	}
	p.check(os.Remove(filepath.Join(p.dir, "input.json")))
	p.check(p.world.Reload())
	wantProblems(t, p.world, `reads as 0$`)
}

func TestProblemsOfTheRunThatNoFileShows(t *testing.T) {
	p := playHero(t, emptyHero)
	p.eval(`$("hero").hp = 5`)
	p.saveAndStep("hero.ts", `export class Hero extends Script {}`)
	wantProblems(t, p.world, `"hp" is kept but not used`)
	p.saveAndStep("hero.ts", "")
	wantProblems(t, p.world, `no script is called "Hero"`, "parks 1 instance")
	p.saveAndStep("hero.ts", emptyHero)
	wantProblems(t, p.world)

	p.check(os.Remove(filepath.Join(p.dir, scripting.DefaultScene)))
	p.check(p.world.Reload())
	wantProblems(t, p.world, `no file "main\.scene\.json"`, "stays in use")
}

func TestWhatAReloadLeavesBehindIsAProblemWhileItLasts(t *testing.T) {
	const (
		item = `class Item { n = 0; constructor(n: number) { this.n = n; } }`
		made = `function make(n: number) { return { first: 1, second: 2 }; }`
		task = `async run() { await this.wait(9); this.held = 1; }`
	)
	hero := func(top, members, start string) string {
		return top + ` export class Hero extends Script { held: any = null; ` + members + ` onStart() { ` + start + ` } }`
	}
	lacking := strings.NewReplacer("this.n = n;", "this.n = n; this.twice = n * 2;", "second: 2", "second: 2, twice: n * 2")
	items, records := hero(item, "", "this.held = new Item(1);"), hero(made, "", "this.held = make(1);")
	hidden := "const p = Promise.resolve(() => { return 1; }); this.held = p;"
	for name, c := range map[string]struct{ before, after, line, want, endingLine, endingEdit string }{
		"a field that is then set":            {items, lacking.Replace(items), "", "lack twice", `$("hero").held.twice = 2`, ""},
		"a field that is taken out":           {items, lacking.Replace(items), "", "lack twice", "", items},
		"a record that is dropped":            {records, lacking.Replace(records), "", "lack twice", `$("hero").held = null`, ""},
		"a key that is taken out":             {records, lacking.Replace(records), "", "lack twice", "", records},
		"an object of a deleted class":        {items, hero("", "", ""), "", "deleted class Item", `$("hero").held = null`, ""},
		"a closure":                           {hero("", "", "this.held = () => 1;"), hero("", "", ""), "", "old code", `$("hero").held = null`, ""},
		"a closure that only a promise holds": {hero("", "", hidden), hero("", "", ""), `void $("hero").held.then((f) => { f(); })`, "old code", `$("hero").held = null`, ""},
		"a call":                              {hero("", task, "this.run();"), hero("", "", ""), "", "old code: Hero.run", `$("hero").entity.destroy()`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			p := playHero(t, c.before)
			p.saveAndStep("hero.ts", c.after)
			if c.line != "" {
				p.eval(c.line)
			}
			p.saveAndStep("other.ts", "export const n = 1;")
			runtime.GC()
			wantProblems(t, p.world, `^hero\.ts:1.*`+c.want)
			if c.endingLine != "" {
				p.eval("void (" + c.endingLine + ")")
			}
			p.saveAndStep("hero.ts", cmp.Or(c.endingEdit, c.after))
			runtime.GC()
			wantProblems(t, p.world)
		})
	}
}

func TestMendingAPrefabEndsTheFaultThatItCaused(t *testing.T) {
	p := playHero(t, `export class Hero extends Script { onUpdate() { Scene.instantiate("a.prefab.json"); } }`)
	wantProblems(t, p.world, `no file "a\.prefab\.json"`)
	p.write("a.prefab.json", emptyPrefab)
	p.world.Rescan(nil) // since a reload would revive the script anyway
	wantProblems(t, p.world)
}

func TestOnlyAFileThatMattersIsCheckedAgain(t *testing.T) {
	const named = `{"entities": [{"id": "a", "components": {"sprite": {"image": "a.png"}}}]}`
	p := playProject(t, scripting.Options{Watch: true}, map[string]string{scripting.DefaultScene: named, "b.prefab.json": "{", "game.log": ""})
	wantProblems(t, p.world, `^b\.prefab`, `no file "a\.png"`)
	before := settledProblems(p.world)[0]
	p.write("game.log", "a line")
	<-p.world.Pending()
	if settledProblems(p.world)[0] != before {
		t.Error("a log that grew had the files checked again")
	}
	p.write("a.png", blankPNG(1, 1))
	p.syncUntil(func() bool { return len(settledProblems(p.world)) == 1 })
}

func TestTheWorldsOwnWriteMendsAProblemWithNoWatcher(t *testing.T) {
	p := playProject(t, scripting.Options{}, map[string]string{
		"hero.ts": emptyHero, scripting.DefaultScene: `{"entities": [{"id": "hero", "scripts": [{"type": "Hero", "fields": {"mp": 2}}]}]}`,
	})
	p.world.Stop()
	wantProblems(t, p.world, `"mp" is kept`)
	p.check(p.world.Apply(engine.Edit{Op: engine.EditResetField, Entity: "hero", Script: "Hero", Field: "mp"}))
	wantProblems(t, p.world)
}

func TestProblemsOfAReplay(t *testing.T) {
	p := playHero(t, `export class Hero extends Script { @field hp = 1; onUpdate() { this.hp++; } }`)
	var tape bytes.Buffer
	recorded := p.playRoom(scripting.WorldOptions{Record: &tape})
	p.after(5, recorded, "0")
	recorded.Close()
	p.saveAndStep("hero.ts", `export class Hero extends Script { @field hp = 1; onUpdate() { this.hp--; } }`)

	p.check(p.world.Replay(p.readRecording(&tape), scripting.ReplayOptions{}))
	wantProblems(t, p.world)
	p.after(2, p.world, "0")
	p.write("notes.txt", "no world takes this up")
	p.scripts.Rebuild()
	wantProblems(t, p.world, "first differs at step 1")
	p.write("other.ts", "export const n = 1;")
	p.scripts.Rebuild()
	wantProblems(t, p.world, "first differs at step 1", "waiting for the replay to end")
	p.after(5, p.world, "0")
	wantProblems(t, p.world, "first differs at step 1")
	p.check(p.world.Play())
	wantProblems(t, p.world)
}

// BenchmarkProblems sets a look for problems, when nothing has been saved, beside a step of the same 10,000 scripts.
func BenchmarkProblems(b *testing.B) {
	p := playProject(b, scripting.Options{Watch: true}, map[string]string{
		"hero.ts": `export class Hero extends Script { @field hp = 1; onUpdate() { this.hp++; } }`, scripting.DefaultScene: crowd("Hero", 10_000),
	})
	b.Run("step", func(b *testing.B) {
		for b.Loop() {
			p.world.Step()
		}
	})
	b.Run("unchanged", func(b *testing.B) {
		_ = settledProblems(p.world)
		for b.Loop() {
			_, _ = p.world.Problems()
		}
	})
	b.Run("after a save", func(b *testing.B) {
		for b.Loop() {
			p.scripts.Rebuild()
			_ = settledProblems(p.world)
		}
	})
}
