package adapter_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools"
)

// programVariable gives the tests in the folder client this binary's path. When it is set, the binary is a game's own tool.
const programVariable = "FILBERT_TEST_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(programVariable) == "" {
		m.Run()
		return
	}
	options := scripting.Options{Calls: &glue.Registry{}, Limits: scripting.Limits{Budget: time.Minute}}
	must(options.Calls.Add(glue.Call{Name: "Host_Print", Func: func(text string) { fmt.Println(text) }}))
	if os.Args[1] == "host" {
		options.Dir, options.Watch = os.Args[2], true
		playInOwnLoop(options)
		return
	}
	os.Exit(tools.Run(os.Args[1:], tools.Options{Name: "mygame", Scripting: options}))
}

// playInOwnLoop is a host that uses tools.Attach, until its input ends.
func playInOwnLoop(options scripting.Options) {
	scripts, err := scripting.New(options)
	must(err)
	defer scripts.Close()
	world := scripts.NewWorld(scripting.WorldOptions{History: true, Log: func(_, text string) { fmt.Println(text) }})
	defer world.Close()
	session, err := tools.Attach(world, tools.AttachOptions{Address: "127.0.0.1:0"})
	must(err)
	defer session.Close()
	must(errors.Join(world.Open(scripting.DefaultScene), world.Play()))
	fmt.Println(session.URL())

	ctx, end := context.WithCancel(context.Background())
	go func() { _, _ = io.Copy(io.Discard, os.Stdin); end() }()
	for last := time.Now(); ctx.Err() == nil; time.Sleep(time.Second / 60) {
		took := time.Since(last)
		last = last.Add(took)
		session.Frame(took.Seconds())
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// TestWithMicrosoftsClient runs each client/*.test.ts in Node.
func TestWithMicrosoftsClient(t *testing.T) {
	modules := os.Getenv("FILBERT_NODE_MODULES")
	node, err := exec.LookPath("node")
	if _, missing := os.Stat(filepath.Join(modules, "@vscode", "debugadapter-testsupport")); err != nil || missing != nil {
		const reason = "it needs Node.js, and FILBERT_NODE_MODULES to name the packages of .ci/package.json"
		if os.Getenv("FILBERT_REQUIRE_TOOLS") == "1" {
			t.Fatal(reason)
		}
		t.Skip(reason)
	}
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob("client/*.test.ts")
	if len(files) == 0 {
		t.Fatal("there are no tests")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			scratch := t.TempDir()
			script := filepath.Join(scratch, "test.js")
			built := api.Build(api.BuildOptions{
				EntryPoints: []string{file}, Outfile: script, Write: true, Bundle: true, TsconfigRaw: "{}",
				Platform: api.PlatformNode, NodePaths: []string{modules}, Sourcemap: api.SourceMapInline,
			})
			if len(built.Errors) > 0 {
				t.Fatal(api.FormatMessages(built.Errors, api.FormatMessagesOptions{}))
			}
			ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
			defer cancel()
			run := exec.CommandContext(ctx, node, "--enable-source-maps", "--test-reporter=spec", script)
			// The race detector would sleep for a second as each process ends.
			run.Env = append(os.Environ(), programVariable+"="+program, "FILBERT_TEST_SCRATCH="+scratch, "GORACE=atexit_sleep_ms=0 halt_on_error=1")
			output, err := run.CombinedOutput()
			if t.Logf("%s", output); err != nil {
				t.Error(err)
			}
		})
	}
}
