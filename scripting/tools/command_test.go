package tools

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/movers"
	"github.com/filbert/filbert/internal/testmode"
	"github.com/filbert/filbert/scripting"
)

// sandboxOptions is the host of most tests. The sample game needs its movers.
func sandboxOptions() Options {
	natives := &engine.Registry{}
	if err := movers.Register(natives); err != nil {
		panic(err)
	}
	return Options{Name: "sandbox", Scripting: scripting.Options{Natives: natives}}
}

func runSandbox(ctx context.Context, out, err io.Writer, args []string) int {
	return run(&terminal{ctx: ctx, in: strings.NewReader(""), out: out, err: err}, sandboxOptions(), args)
}

// sandbox runs a command that must succeed, and gives all its output.
func sandbox(t *testing.T, args ...string) string {
	t.Helper()
	var output strings.Builder
	if status := runSandbox(t.Context(), &output, &output, args); status != 0 {
		t.Fatalf("sandbox %s exited %d:\n%s", strings.Join(args, " "), status, &output)
	}
	return output.String()
}

// TestToolCommands runs testdata/tools. There, `sandbox STATUS COMMAND DIR ARGS` runs a command and checks its exit status.
func TestToolCommands(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/tools", Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"sandbox": func(ts *testscript.TestScript, _ bool, args []string) {
			args[2] = ts.MkAbs(args[2])
			if status := runSandbox(t.Context(), ts.Stdout(), ts.Stderr(), args[1:]); strconv.Itoa(status) != args[0] {
				ts.Fatalf("exit status %d, want %s", status, args[0])
			}
		},
	}})
}

func TestSampleGame(t *testing.T) {
	const dir = "../../scripts"
	sandbox(t, "check", dir)
	args := []string{"test", dir}
	if testmode.Brief() {
		args = append(args, "--filter", "beetles >") // a whole game takes seconds, and far longer under the race detector
	}
	if output := sandbox(t, args...); !strings.Contains(output, "0 failed, 0 skipped") {
		t.Error(output)
	}
}

func newProject(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my game")
	sandbox(t, "new", dir)
	return dir
}

func TestNew2DMakesAGameThatPassesItsTests(t *testing.T) {
	dir := t.TempDir()
	sandbox(t, "new", "--2d", dir)
	if output := sandbox(t, "test", dir); !strings.Contains(output, "4 passed") {
		t.Error(output)
	}
	installTSC(t, dir)
	if output := sandbox(t, "check", dir); strings.Contains(output, "not checked") {
		t.Error(output)
	}
}

func TestNewPrintsACommandThatCanBePasted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the quoting checked here is that of a POSIX shell")
	}
	t.Chdir(t.TempDir())
	for dir, want := range map[string]string{"games/café": "games/café", "Zoë's $5 game": `'Zoë'\''s $5 game'`} {
		if output := sandbox(t, "new", dir); !strings.Contains(output, "`sandbox play "+want+"`") {
			t.Errorf("want %s in: %s", want, output)
		}
	}
}

func putFile(t *testing.T, dir, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// installTSC makes the tsc on PATH the project's own.
func installTSC(t *testing.T, dir string) {
	t.Helper()
	if testing.Short() {
		t.Skip("tsc takes seconds")
	}
	tsc, err := exec.LookPath("tsc")
	if err != nil && os.Getenv("FILBERT_REQUIRE_TOOLS") == "1" {
		t.Fatal(err)
	} else if err != nil || runtime.GOOS == "windows" {
		t.Skip("this needs tsc on PATH, and symbolic links")
	}
	bin := filepath.Join(dir, "node_modules", ".bin")
	if err := os.MkdirAll(bin, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(tsc, filepath.Join(bin, "tsc")); err != nil {
		t.Fatal(err)
	}
}
