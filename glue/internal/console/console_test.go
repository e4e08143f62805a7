package console_test

import (
	"slices"
	"testing"
	"time"

	"github.com/filbert/filbert/glue/internal/gluetest"
)

func TestLines(t *testing.T) {
	rig := gluetest.New(t)
	now := time.Unix(0, 0)
	rig.Console.Now = func() time.Time { return now }
	rig.Eval(`
		console.warn("%s has %d%% of %j%c", "Ann", "12", { a: [1] }, "bold", "left", ["over"]);
		console.log("100%% and %s");
		console.assert(true, "quiet"); console.assert(false, "%i", 2.5);
		console.count(); console.count(); console.countReset(); console.count();
		console.time("load");`)
	now = now.Add(1500 * time.Microsecond)
	rig.Eval(`console.timeEnd("load"); console.timeLog("load")`)
	want := []string{
		`warn: Ann has 12% of {"a":[1]} left [ 'over' ]`, "log: 100%% and %s", "error: Assertion failed: 2",
		"log: default: 1", "log: default: 2", "log: default: 1",
		"log: load: 1.500ms", "log: load: console.time has not been called with this label",
	}
	if !slices.Equal(rig.Logged, want) {
		t.Errorf("got %q\nwant %q", rig.Logged, want)
	}
}

func TestAFloodIsCutOffUntilTheNextStep(t *testing.T) {
	rig := gluetest.New(t)
	rig.Eval("for (let i = 1; i <= 10005; i++) console.log(i)")
	rig.Step(1)
	rig.Eval(`console.log("next")`)
	want := []string{"log: 10000", "overflow: scripts logged more than the limit of 10000 lines in one step; the rest are left out", "log: next"}
	if got := rig.Logged[9999:]; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
