package history_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/loader"
	"github.com/filbert/filbert/scripting/internal/seeded"
)

// tuned is a game that is looped while its files are edited. Each «name» in them is a blank to fill.
type tuned struct {
	*taped
	blanks map[string]string
}

var tunedFiles = map[string]string{
	scripting.DefaultScene: `{ "entities": [{ "id": "E0", "transform": { "position": [«x», 0, 0] }, "scripts": [{ "type": "Hero", "fields": { "reach": «reach» } }] }] }`,
	"hero.ts": `
		const GRAVITY = «gravity»;
		export class Hero extends Script {
			@field reach = 0;
			@field jump = «jump»;
			«name» = «start»;
			«member»
			chatter() {
				const note = { a: 1 «key» };
				let ticks = 0;
				this.every(«delay», () => console.log(Time.step, ++ticks, note, this.show()));
			}
			onUpdate() {
				if (Time.step === 0) this.chatter();
				«local»
				if (Time.step === 3) this.reach = this.«name» = 4;
				this.transform.position.y += this.jump * «pace» - GRAVITY;
			}
			show() { return JSON.stringify([this.reach, this.jump, this.«name», (this as any).extra, this.transform.position]); }
		}`,
}

func playTuned(t *testing.T, steps int) *tuned {
	g := &tuned{blanks: map[string]string{"name": "hp", "delay": "0.1"}}
	for _, number := range []string{"x", "reach", "gravity", "jump", "start", "pace"} {
		g.blanks[number] = "1"
	}
	g.taped = playTaped(t, scripting.Options{}, g.files())
	g.world.Input().Hold("MoveX", 1)
	g.advance(steps)
	g.world.Input().Hold("MoveX", 0)
	g.check(g.world.Loop(0.5))
	return g
}

func (g *tuned) files() map[string]string {
	files := map[string]string{}
	for name, text := range tunedFiles {
		for strings.Contains(text, "«") {
			before, rest, _ := strings.Cut(text, "«")
			blank, after, _ := strings.Cut(rest, "»")
			text = before + g.blanks[blank] + after
		}
		files[name] = text
	}
	return files
}

func (g *tuned) save(blank string, value any) {
	g.blanks[blank] = fmt.Sprint(value)
	for name, text := range g.files() {
		g.write(name, text)
	}
	g.check(g.world.Reload())
}

func TestLoopedSavesTakeLevelWork(t *testing.T) {
	for name, c := range map[string]struct {
		blanks  []string
		between int // steps
	}{
		"a method":                             {[]string{"pace"}, 7},
		"a default, while paused":              {[]string{"jump"}, 0},
		"a constant, with a digest after each": {[]string{"gravity"}, 60},
		"the code and the scene in turn":       {[]string{"pace", "reach", "jump"}, 7},
	} {
		t.Run(name, func(t *testing.T) {
			g := playTuned(t, 60)
			l := g.world.Options().Language.(*loader.Loader)
			var loads []uint64
			for save := range 18 {
				before := l.Loads()
				g.save(c.blanks[save%len(c.blanks)], 10+save)
				loads = append(loads, l.Loads()-before)
				g.advance(c.between)
			}
			if early, late := slices.Max(loads[:9]), slices.Max(loads[9:]); late > early || late > 6 || g.world.Timeline().Inexact {
				t.Errorf("the saves loaded code %v times; %v", loads, g.problems)
			}
			if difference := g.differenceFromReplay(); difference != "" {
				t.Error(difference)
			}
		})
	}
}

// differenceFromReplay may give "". A replay takes no shortcuts, so it shows what the long way gives.
func (g *tuned) differenceFromReplay() string {
	g.advance(20)
	tape, hash := g.finish()
	var replayed []string
	g.newWorld(scripting.WorldOptions{History: true, Log: func(_, text string) { replayed = append(replayed, text) }})
	g.replay(tape, scripting.ReplayOptions{KeepCode: true})
	if g.world.Hash() != hash || g.world.Difference() != nil {
		return fmt.Sprint("the digests differ: ", g.world.Difference())
	}
	return seeded.FirstDifference(g.logs, replayed)
}

func TestSavesThatLeaveATraceAreNotSkipped(t *testing.T) {
	for name, saves := range map[string][][2]string{
		"a rename, and then a new default":      {{"name", "life"}, {"start", "2"}, {"start", "3"}},
		"a hook that counts reloads":            {{"member", "extra = 0; onReload() { this.extra++; }"}, {"pace", "2"}, {"pace", "3"}},
		"a default that meets play's value":     {{"start", "2"}, {"start", "4"}, {"start", "5"}},
		"a scene that meets play's value":       {{"reach", "2"}, {"reach", "3"}, {"reach", "4"}, {"reach", "5"}},
		"a key of an object in a closure":       {{"key", ", b: 1"}, {"key", ", b: 2"}, {"key", ", b: 3"}},
		"a delay":                               {{"delay", "0.01"}, {"delay", "0.3"}, {"delay", "0.2"}},
		"a random default, after skipped saves": {{"pace", "2"}, {"pace", "3"}, {"pace", "4"}, {"member", "extra = Math.random();"}},
		"a default that reads another":          {{"member", "extra = this.jump * 2;"}, {"jump", "2"}, {"jump", "3"}},
	} {
		t.Run(name, func(t *testing.T) {
			g := playTuned(t, 40)
			for _, save := range append(saves, [2]string{"gravity", "2"}, [2]string{"gravity", "3"}, [2]string{"gravity", "4"}) {
				g.save(save[0], save[1])
				g.advance(8)
			}
			if difference := g.differenceFromReplay(); difference != "" {
				t.Error(difference)
			}
		})
	}
}

func TestRandomLoopedSavesAgreeWithTheirReplay(t *testing.T) {
	numbers := []string{"1", "2", "3", "4", "5"}
	edits := []struct {
		blank  string
		values []string
	}{
		{"x", numbers}, {"reach", numbers}, {"reach", numbers}, {"gravity", numbers}, {"jump", numbers}, {"start", numbers}, {"start", numbers}, {"pace", numbers},
		{"name", []string{"hp", "life"}}, {"delay", []string{"0.05", "0.1"}}, {"key", []string{"", ", b: 1", ", b: 2"}},
		{"local", []string{"", "const lift = 2; this.transform.position.z += lift;"}},
		{"member", []string{"", "extra = this.jump;", "extra = Math.random();", "extra = 0; onReload() { this.extra++; }"}},
	}
	seeded.Each(t, 3, func(seed uint64) *seeded.Failure {
		g, dice := playTuned(t, 40), seeded.NewDice(seed)
		var saves []string
		for range 16 {
			edit := seeded.Pick(dice, edits)
			g.save(edit.blank, dice.OneOf(edit.values...))
			g.advance(dice.IntN(12))
			saves = append(saves, edit.blank+": "+g.blanks[edit.blank])
		}
		if difference := g.differenceFromReplay(); difference != "" {
			return &seeded.Failure{Summary: difference, Explain: func() string { return strings.Join(saves, "\n") }}
		}
		return nil
	})
}
