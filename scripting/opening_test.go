package scripting_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting"
)

// A file that throws shows when the scripts are loaded.
func TestOpenLoadsTheScriptsOnlyForAValueThatMayNameAnEntity(t *testing.T) {
	for value, loads := range map[string]bool{`3`: false, `[true, null, [1]]`: false, `"key"`: true, `[["key"]]`: true, `{ "key": 1 }`: true} {
		p := openProject(t, scripting.Options{}, map[string]string{
			"door.ts":              `throw new Error("loaded");`,
			scripting.DefaultScene: `{ "entities": [{ "id": "a", "scripts": [{ "type": "Door", "fields": { "opener": ` + value + ` } }] }] }`,
		})
		times := func() int { return strings.Count(fmt.Sprint(p.problems.Err()), "loaded") }
		p.check(p.world.Open(scripting.DefaultScene))
		if loads != (times() > 0) {
			t.Errorf("%s: after Open, the problems are %v", value, p.problems)
		}
		p.check(p.world.Play())
		if times() != 1 {
			t.Errorf("%s: after Play, the problems are %v", value, p.problems)
		}
	}
}
