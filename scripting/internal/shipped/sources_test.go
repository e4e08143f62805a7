//go:build !filbert_release

package shipped

import (
	"strings"
	"testing"
	"time"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
)

func writeProject(t *testing.T, dir, subject string) string {
	for name, content := range map[string]string{
		scripting.DefaultScene: `{"entities": [{"id": "a", "scripts": [{"type": "Subject"}, {"type": "Witness"}]}]}`,
		"spin.js":              `exports.spin = function () { for (;;); };`, // CommonJS runs as a package does
		"subject.ts":           `import { spin } from "./spin.js"; export class Subject extends Script { ` + subject + ` }`,
		"witness.ts":           `export class Witness extends Script { onUpdate() { console.log("alive"); } }`,
	} {
		scripttest.Write(t, dir, name, content)
	}
	return dir
}

// In WebAssembly nothing takes the thread from a script, so each of these must give the watchdog a turn.
func TestEndlessScriptsAreStopped(t *testing.T) {
	for _, endless := range []string{
		`while (true) {}`,
		`do {} while (true);`,
		`outer: for (;;) continue outer;`,
		`const growing = new Set([0]); for (const n of growing) growing.add(n + 1);`,
		`for (const _ of { [Symbol.iterator]: () => ({ next: () => ({ done: false }) }) } as Iterable<never>);`,
		`for (;;) try { while (true); } catch {} finally {}`,
		`const again = () => { Promise.resolve().then(again); }; again();`,
		`spin();`,
	} {
		g := play(t, scripting.Options{
			Dir:    writeProject(t, t.TempDir(), "onUpdate() { "+endless+" }"),
			Limits: scripting.Limits{Budget: 200 * time.Millisecond},
		})
		g.steps(2)
		if !strings.Contains(g.problems.Error(), "time budget") || g.logs.String() != "alive\nalive\n" {
			t.Errorf("%s: the other script logged %q; %v", endless, g.logs.String(), g.problems)
		}
	}
}

func TestEditReachesALoopThatWaits(t *testing.T) {
	const method = `async onStart() { for (let i = 0; ; i++) { console.log("old" + i); await this.nextStep(); } }`
	dir := writeProject(t, t.TempDir(), method)
	g := play(t, scripting.Options{Dir: dir})
	g.steps(2)
	writeProject(t, dir, strings.Replace(method, "old", "new", 1))
	check(t, g.Reload())
	g.steps(2)
	if got := strings.ReplaceAll(g.logs.String(), "alive\n", ""); !strings.HasPrefix(got, "old0\nold1\nnew2\nnew3\n") || len(g.problems) > 0 {
		t.Error(got, g.problems)
	}
}
