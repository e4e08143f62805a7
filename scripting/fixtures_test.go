package scripting_test

import (
	"os"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting"
)

// The files in testdata/v1 were written by the first release. Never write them again: every later one must open them.
// Package history's tests replay the recordings.
func TestVersion1Files(t *testing.T) {
	const (
		dir   = "testdata/v1"
		chest = "[$('Chest').gold, $('Chest').serial, $('Chest').label, $('Chest').transform.position.z].join()"
		coin  = "[$('Coin').worth, Time.step].join()"
	)
	expect := func(p *project, line, want string) {
		p.tb.Helper()
		if got := p.eval(line); got != want || p.problems.Err() != nil {
			p.tb.Errorf("%s is %q, want %q; %v", line, got, want, p.problems)
		}
	}
	bundle, err := scripting.OpenBundle(os.DirFS(dir), "game.filbert")
	if err != nil {
		t.Fatal(err)
	}
	for name, options := range map[string]scripting.Options{"scene and prefab": {Dir: dir + "/project"}, "bundle": {Bundle: bundle}} {
		t.Run(name, func(t *testing.T) {
			p := playProject(t, options, nil)
			p.world.Input().Hold("Open", 1)
			p.steps(2)
			expect(p, chest, "12,9007199254740993,Olé,3")
			expect(p, coin, "2.5,2")
		})
	}
	t.Run("saved game", func(t *testing.T) {
		p := playProject(t, scripting.Options{Dir: dir + "/project"}, nil)
		p.check(p.world.LoadGame("saved.json"))
		expect(p, chest, "47,9007199254740993,Olé,3")
		expect(p, coin, "2.5,70")
	})
}

// These files have each form that version 2 adds to a field's value. Never write them again once a release has read them.
func TestVersion2Values(t *testing.T) {
	p := playProject(t, scripting.Options{Dir: "testdata/v2/values"}, nil)
	expect := func(lines map[string]string) {
		t.Helper()
		for line, want := range lines {
			if got := p.eval("((p) => " + line + ")($('pack'))"); got != want || len(p.problems) > 0 {
				t.Errorf("%s is %q, want %q; %v", line, got, want, p.problems)
			}
		}
	}
	expect(map[string]string{
		"[p.items[0].weight, p.items[1].burn(), p.hand.next === p.hand].join()": "2,8,true",
		"[...p.seen, p.floors.get(7)].join()":                                   "cave,attic",
	})
	p.check(p.world.LoadGame("saved.json"))
	expect(map[string]string{
		"[p.hand === p.items[1], p.hand.burn(), ...p.seen, p.floors.get(7)].join()":           "true,7,cave,attic",
		"[p.constructor.opened, p.coins, Scene.find('lamps').scripts.indexOf(p.lamp)].join()": "2,10.5,1",
		"JSON.stringify(p.stats)":                                    `{"mp":4}`,
		"p.junk.map((x) => x?.constructor?.name ?? typeof x).join()": "undefined,Number,BigInt,String,Date,Entity,Set,Map,Object,object,Vec2,Vec3,Vec4,Quat,Color,Uint8Array",
		"[p.junk[1], p.junk[2], p.junk[3].charCodeAt(1), +p.junk[4], p.junk[7].get(1), p.junk[8].$class, p.junk[15]].join()": "NaN,5,55357,0,2,1,7",
	})
}

// This bundle has each form that the first release built: imports, enums, namespaces, #private members, decorators,
// using and async generators. The output is what Node prints for its source.
func TestVersion1Language(t *testing.T) {
	const dir = "testdata/v1/language"
	bundle, err := scripting.OpenBundle(os.DirFS(dir), "game.filbert")
	if err != nil {
		t.Fatal(err)
	}
	p := playProject(t, scripting.Options{Bundle: bundle}, nil)
	p.steps(1)
	want, err := os.ReadFile(dir + "/output.txt")
	p.check(err)
	if got := strings.Join(p.logs, "\n") + "\n"; got != string(want) || p.problems.Err() != nil {
		t.Errorf("it prints:\n%swant:\n%s%v", got, want, p.problems)
	}
}
