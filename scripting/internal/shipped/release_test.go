//go:build filbert_release

package shipped

import (
	"os"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools"
)

func TestWhatNeedsTheCompilerSaysSo(t *testing.T) {
	refused := func(what string, err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), what) || !strings.Contains(err.Error(), "-tags filbert_release") {
			t.Errorf("for %s, the error is: %v", what, err)
		}
	}
	_, err := scripting.New(scripting.Options{Dir: fixtures + "v1/project", Watch: true})
	refused("cannot build the project", err)
	_, err = scripting.New(scripting.Options{Files: os.DirFS(fixtures + "v1/project")})
	refused("cannot build the project", err)
	options := bundled(t, "v1")
	options.Mods = []string{t.TempDir()}
	_, err = scripting.New(options)
	refused("cannot build the mod", err)

	options.Mods, options.Watch = nil, true // a bundle has nothing to watch, in any build
	g := play(t, options)
	_, _, err = g.Eval("1 + 1")
	refused("cannot run a line", err)
	_, err = tools.Attach(g.World, tools.AttachOptions{Address: "127.0.0.1:0"})
	refused("cannot serve the page", err)
	g.Step()
	_, err = g.Rewind(1)
	check(t, err)
	check(t, g.problems.Err()) // the refused line is not in its history

	file, err := os.Open(fixtures + "v1/run.jsonl")
	check(t, err)
	defer file.Close()
	recording, err := scripting.ReadRecording("run.jsonl", file)
	check(t, err)
	check(t, g.Replay(recording, scripting.ReplayOptions{}))
	g.steps(200)
	refused("the recording has the console line", g.problems.Err())
}
