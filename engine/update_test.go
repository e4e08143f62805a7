package engine_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/internal/property"
)

type turret struct {
	Range  int            `field:"range"`
	Target *engine.Entity `field:"target"`
}

type entry = map[string]any

// randomScene picks from a few ids and values, so that two such scenes read as one and an edit of it.
func randomScene(random *rand.Rand) string {
	var ids []string
	for _, i := range random.Perm(7)[:3+random.IntN(4)] {
		ids = append(ids, fmt.Sprint("e", i))
	}
	var entries []entry
	for i, id := range ids {
		e := entry{"id": id, "active": random.IntN(4) > 0, "transform": entry{"position": []int{random.IntN(2), 0, 0}}}
		if i > 0 && random.IntN(2) == 0 {
			e["parent"] = ids[random.IntN(i)]
		}
		if random.IntN(3) == 0 {
			e["prefab"] = "part.prefab.json"
		}
		if random.IntN(2) == 0 {
			e["components"] = entry{"collider": entry{"radius": 1 + random.IntN(2)}}
		}
		scripts := []entry{}
		for range random.IntN(3) {
			fields := entry{"range": random.IntN(3), "target": ids[random.IntN(len(ids))]}
			delete(fields, []string{"range", "target", ""}[random.IntN(3)])
			scripts = append(scripts, entry{"type": "Turret", "enabled": random.IntN(4) > 0, "fields": fields})
		}
		e["scripts"] = scripts
		entries = append(entries, e)
	}
	text, _ := json.Marshal(entry{"entities": entries}) // maps of plain values always marshal
	return string(text)
}

func randomProject(random *rand.Rand) files {
	inner := fmt.Sprint("inner", random.IntN(2))
	return files{sceneFile: randomScene(random), "part.prefab.json": fmt.Sprintf(
		`{"entities": [{"id": "part", "scripts": [{"type": "Turret", "fields": {"range": %d, "target": %q}}]}, {"id": %[2]q}]}`, random.IntN(3), inner)}
}

func playing(t *testing.T, project files, defaultRange int) *fixture {
	return newFixture(t, engine.Options{}, project, map[string]any{"Turret": &turret{Range: defaultRange}}).play()
}

func (f *fixture) playRandomly(random *rand.Rand) {
	for range 8 {
		entities := f.Entities()
		if len(entities) == 0 {
			return
		}
		e, other := entities[random.IntN(len(entities))], entities[random.IntN(len(entities))]
		switch scripts := f.Behaviors().On(e); random.IntN(8) {
		case 0:
			e.DestroyNow()
		case 1, 2:
			_ = e.SetParent(other) // it refuses a cycle
		case 3:
			f.must(e.SetPosition(mgl64.Vec3{0, 5, 0}))
		case 4:
			_, err := f.Instantiate("part.prefab.json", engine.Spawn{Parent: e})
			f.must(err)
		case 5:
			_, err := f.Behaviors().Add(e, "Turret", engine.Fields{"range": 77})
			f.must(err)
		case 6:
			if len(scripts) > 0 {
				f.Behaviors().Remove(scripts[0])
			}
		case 7:
			if len(scripts) > 0 {
				f.must(scripts[0].SetField("range", 99))
			}
		}
	}
}

func (f *fixture) saved() []byte {
	f.t.Helper()
	data, err := f.SavedGame()
	f.must(err)
	return data
}

func (f *fixture) update(game []byte) *fixture {
	f.t.Helper()
	f.must(f.Apply(engine.Edit{Op: engine.EditLoadUpdated, File: "game.json", Data: game}))
	return f
}

// state is the Facts, and the components, which those leave out.
func (f *fixture) state() string {
	var lines []string
	for fact := range f.Facts() {
		lines = append(lines, fmt.Sprint(fact))
	}
	for _, e := range f.Entities() {
		collider, has := engine.Component[engine.Collider](e)
		lines = append(lines, fmt.Sprint(e.Key(), has, collider))
	}
	return strings.Join(lines, "\n")
}

func eachSeed(t *testing.T, test func(t *testing.T, random *rand.Rand)) {
	for _, seed := range property.Seeds(100) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { test(t, rand.New(rand.NewPCG(seed, 0))) })
	}
}

func TestUpdateWithNoEditChangesNothing(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		f := playing(t, randomProject(random), 1)
		f.playRandomly(random)
		want, game := f.state(), f.saved()
		if got := f.update(game).state(); got != want || len(f.reports) > 0 {
			t.Errorf("got:\n%s\nwant:\n%s\n%v", got, want, f.reports)
		}
	})
}

func TestUpdateWithNoPlayIsAFreshStart(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		game := playing(t, randomProject(random), 1).saved()
		edited := playing(t, randomProject(random), 2)
		want := edited.state()
		if got := edited.update(game).state(); got != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	})
}

func TestUpdateKeepsWhatPlayDidAndIsDoneOnce(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		f := playing(t, randomProject(random), 1)
		atFirst := f.Entities()
		f.playRandomly(random)
		edited := playing(t, randomProject(random), 2).update(f.saved())
		for _, e := range atFirst {
			if !e.Valid() && edited.ByKey(e.Key()) != nil {
				t.Errorf("%s is back", e.Key())
			}
		}
		for _, e := range f.Entities() {
			now := edited.ByKey(e.Key())
			if now == nil && strings.Contains(e.Key(), "#") && !strings.Contains(e.Key(), "/") {
				t.Errorf("%s, which play spawned, is gone", e.Key())
			}
			added := func(in *engine.Instance) bool { return in.Native().(*turret).Range == 77 }
			if now != nil && slices.ContainsFunc(f.Behaviors().On(e), added) && !slices.ContainsFunc(edited.Behaviors().On(now), added) {
				t.Errorf("%s has lost the script that play added", e.Key())
			}
		}
		want := edited.state()
		if got := edited.update(edited.saved()).state(); got != want {
			t.Errorf("a second update gives:\n%s\nwant:\n%s", got, want)
		}
	})
}

func TestUpdatePastALimitLoadsTheGameAsSaved(t *testing.T) {
	for cause, limits := range map[string]engine.Limits{"more entities than the limit": {Entities: 3}, "deeper than the limit": {HierarchyDepth: 2}} {
		f := newFixture(t, engine.Options{Limits: limits}, files{sceneFile: `{"entities": [{"id": "a"}, {"id": "b"}]}`}, nil).play()
		made, err := f.Create("made")
		f.must(err)
		f.must(made.SetParent(f.ByKey("b")))
		want, game := f.state(), f.saved()
		f.write(sceneFile, `{"entities": [{"id": "a"}, {"id": "b", "parent": "a"}, {"id": "c"}]}`)
		f.play().update(game)
		if f.state() != want || !strings.Contains(strings.Join(f.reports, "\n"), cause) {
			t.Errorf("%s: got %s\n%v", cause, f.state(), f.reports)
		}
	}
}

type packer struct {
	Packed int `field:"packed"`
	notes  *journal
}

func (p *packer) OnBeforeSave(engine.Tick) { p.Packed++ }
func (p *packer) OnAfterLoad(_ engine.Tick, version int) {
	p.notes.note(fmt.Sprint("loaded:", version, ":", p.Packed))
}
func (p *packer) OnCreate(engine.Tick) { p.notes.note("created") }

// ownSaver has methods of its own by the names of the save hooks.
type ownSaver struct{ notes *journal }

func (o *ownSaver) OnBeforeSave(engine.Tick, string) { o.notes.note("own") }
func (o *ownSaver) OnAfterLoad()                     { o.notes.note("own") }

func TestNativeSaveHooks(t *testing.T) {
	notes := &journal{}
	f := newFixture(t, engine.Options{}, files{sceneFile: `{"entities": [{"id": "a", "scripts": [{"type": "Packer"}, {"type": "Own"}]}]}`},
		map[string]any{"Packer": &packer{notes: notes}, "Own": &ownSaver{notes: notes}}).play()
	f.update(f.saved())
	notes.expect(t, "created loaded:0:1 created")
}
