package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine"
)

func sceneOf(n int, entry func(i int) string) string {
	entries := make([]string, n)
	for i := range entries {
		entries[i] = entry(i)
	}
	return `{ "entities": [` + strings.Join(entries, ",\n") + `] }`
}

func (f *fixture) open(scene string) error {
	f.write("other.scene.json", scene)
	return f.Open("other.scene.json")
}

// TestLimits tries each limit at its value, which must pass, and at one more, which must name it.
func TestLimits(t *testing.T) {
	chain := func(n int) string {
		return strings.Replace(sceneOf(n, func(i int) string { return fmt.Sprintf(`{ "id": "e%d", "parent": "e%d" }`, i, i-1) }), `, "parent": "e-1"`, "", 1)
	}
	for name, test := range map[string]struct {
		limits engine.Limits
		limit  int
		try    func(f *fixture, n int) error
	}{
		"messages": {limit: 64, try: func(f *fixture, n int) (failure error) {
			in := f.play().spawn("A", "Hooked")
			in.Native().(*hooked).run = func(_ engine.Hook, t engine.Tick) {
				n--
				if n > 0 {
					if err := t.Entity.Send("again", nil, nil); err != nil {
						failure = err
					}
				}
			}
			f.must(in.Entity().Send("again", nil, nil))
			return failure
		}},
		"nesting of a value": {limit: 128, try: func(f *fixture, n int) error {
			return f.open(`{ "entities": [{ "id": "a", "scripts": [{ "type": "Gone", "fields": { "v": ` + strings.Repeat("[", n) + strings.Repeat("]", n) + ` } }] }] }`)
		}},
		"hierarchy in a file": {limit: 1000, try: func(f *fixture, n int) error { return f.open(chain(n)) }},
		"hierarchy by SetParent": {limit: 1000, try: func(f *fixture, n int) error {
			f.must(f.open(chain(n - 1)))
			return f.ByKey("e0").SetParent(f.spawn("Top", "Hooked").Entity())
		}},
		"hierarchy by Instantiate": {limit: 1000, try: func(f *fixture, n int) error {
			f.must(f.open(chain(n - 2)))
			f.write("two.prefab.json", chain(2))
			_, err := f.Instantiate("two.prefab.json", engine.Spawn{Parent: f.ByKey(fmt.Sprint("e", n-3))})
			return err
		}},
		"entities in a file": {engine.Limits{Entities: 9}, 9, func(f *fixture, n int) error {
			f.write("two.prefab.json", chain(n-7))
			return f.open(sceneOf(8, func(i int) string {
				return fmt.Sprintf(`{ "id": "e%d", "prefab": %s }`, i, []string{`"two.prefab.json"`, "null"}[min(i, 1)])
			}))
		}},
		"entities by Create": {engine.Limits{Entities: 9}, 9, func(f *fixture, n int) error {
			f.must(f.open(chain(n - 1)))
			_, err := f.Create("One")
			return err
		}},
		"entities by Instantiate": {engine.Limits{Entities: 9}, 9, func(f *fixture, n int) error {
			f.must(f.open(chain(n - 2)))
			f.write("two.prefab.json", chain(2))
			_, err := f.Instantiate("two.prefab.json", engine.Spawn{})
			return err
		}},
		"scene bytes": {engine.Limits{SceneBytes: 500}, 500, func(f *fixture, n int) error { return f.open(fmt.Sprintf("%-*s", n, chain(1))) }},
		"slot bytes":  {engine.Limits{SceneBytes: 500}, 500, func(f *fixture, n int) error { return f.WriteSlot("a", make([]byte, n)) }},
		"saved game bytes": {engine.Limits{SceneBytes: 500}, 500, func(f *fixture, n int) error {
			e := f.play().spawn("A", "Hooked").Entity()
			small, err := f.SavedGame()
			f.must(err)
			f.must(e.SetName("A" + strings.Repeat("a", n-len(small))))
			return f.SaveGame("game.json")
		}},
		"layers": {limit: 16, try: func(f *fixture, n int) (err error) {
			for i := 1; i < n; i++ { // "default" is the first
				err = f.spawn("A", "Hooked").Entity().SetComponent("collider", engine.Fields{"layer": fmt.Sprint(i)})
			}
			return err
		}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, engine.Options{Limits: test.limits}, nil, idle())
			f.must(test.try(f, test.limit))
			f.refuses(test.try(newFixture(t, engine.Options{Limits: test.limits}, nil, idle()), test.limit+1), fmt.Sprint("limit of ", test.limit))
		})
	}
}

func TestExponentialPrefabIsRefusedBeforeItIsExpanded(t *testing.T) {
	project := files{"0.prefab.json": `{ "entities": [{ "id": "leaf" }] }`}
	for level := 1; level <= 30; level++ {
		project[fmt.Sprint(level, ".prefab.json")] = sceneOf(10, func(i int) string { return fmt.Sprintf(`{ "id": "e%d", "prefab": "%d.prefab.json" }`, i, level-1) })
	}
	f := newFixture(t, engine.Options{}, project, nil).play()
	allocations := testing.AllocsPerRun(1, func() {
		_, err := f.Instantiate("30.prefab.json", engine.Spawn{})
		f.refuses(err, "limit of 1000000")
	})
	if allocations > 100_000 {
		t.Errorf("refusing it took %v allocations", allocations)
	}
}
