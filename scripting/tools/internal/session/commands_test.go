package session

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/filbert/filbert/scripting/internal/console"
	"github.com/filbert/filbert/scripting/tools/internal/web"
)

// clocked is a session whose time passes only when the test says so.
type clocked struct {
	*Session
	t    *testing.T
	time time.Time
}

func openClocked(t *testing.T) *clocked {
	s, world := open(t, `{"id": "a", "scripts": [{"type": "Walker"}]}`)
	c := &clocked{Session: s, t: t}
	s.begin(t.Context(), world, func() time.Time { return c.time })
	return c
}

// press uses a control of the page. value is JSON.
func (c *clocked) press(command, value string) {
	c.t.Helper()
	if err := c.serve(&viewer{}, web.Request{Do: command, Value: json.RawMessage(value)}, &web.Reply{}); err != nil {
		c.t.Fatalf("%s %s: %v", command, value, err)
	}
}

// framesAfter runs a frame after each wait, which is in periods, and gives the steps that each ran.
func (c *clocked) framesAfter(waits ...float64) (steps []int) {
	for _, wait := range waits {
		before := c.status().Step
		c.time = c.time.Add(time.Duration(wait * float64(c.period())))
		c.frame(nil)
		steps = append(steps, c.status().Step-before)
	}
	return steps
}

func TestTheControlsSetThePace(t *testing.T) {
	c := openClocked(t)
	for _, round := range []struct {
		command, value string
		waits          []float64
		want           []int
	}{
		{"play", `""`, []float64{1, 0.7, 1.4, 0.8, 1.1}, []int{1, 1, 1, 1, 1}}, // jitter is evened out
		{"speed", `4`, []float64{1, 1}, []int{4, 4}},
		{"pause", `""`, []float64{1, 100}, []int{0, 0}},
		{"speed", `"0.5"`, []float64{1}, []int{0}},
		{"play", `""`, []float64{2, 2}, []int{1, 1}}, // the time spent paused is not made up for
	} {
		c.press(round.command, round.value)
		if got := c.framesAfter(round.waits...); !slices.Equal(got, round.want) {
			t.Errorf("after %s %s the frames ran %v steps, want %v", round.command, round.value, got, round.want)
		}
	}
}

func TestThePlayButtonResumesWhereTheTypedCommandRestarts(t *testing.T) {
	c := openClocked(t)
	c.press("step", "5")
	c.press("play", "")
	if status := c.status(); status.Step != 5 || status.Paused {
		t.Errorf("after the button: %+v", status)
	}
	c.press("console", `".play"`)
	if status := c.status(); status.Step != 0 {
		t.Errorf("after .play: %+v", status)
	}
}

func TestATypedCommandIsAControlToo(t *testing.T) {
	c := openClocked(t)
	c.press("step", "10")
	c.press("rewind", `"4"`)
	if step := c.status().Step; step != 6 {
		t.Errorf("at step %d, want 6", step)
	}
	if got := c.status().Disabled; !slices.Equal(got, []string{"keep", "discard", "undo", "redo"}) {
		t.Errorf("in Play, %q are disabled", got)
	}
	c.press("set", `"a.Walker.speed 2"`)
	if got := c.status().Disabled; !slices.Equal(got, []string{"undo", "redo"}) {
		t.Errorf("with a tuned value, %q are disabled", got)
	}
	c.press("stop", "")
	if got := c.status().Disabled; !slices.Equal(got, []string{"keep", "discard", "undo", "redo", "stop"}) {
		t.Errorf("in edit mode, %q are disabled", got)
	}
}

func TestEachControlOfThePageHasACommand(t *testing.T) {
	markup, err := os.ReadFile("../web/page/index.html")
	if err != nil {
		t.Fatal(err)
	}
	controls := regexp.MustCompile(`data-command="([^"]*)"`).FindAllStringSubmatch(string(markup), -1)
	if len(controls) == 0 {
		t.Error("the page has no controls")
	}
	for _, control := range controls {
		if !console.Has(control[1]) {
			t.Errorf("no command is called %q", control[1])
		}
	}
}

func TestNoCommandHidesAnEdit(t *testing.T) {
	for _, op := range plainEdits {
		if console.Has(string(op)) {
			t.Errorf("%q is both a command and an edit, so the page can no longer ask for the edit", op)
		}
	}
}
