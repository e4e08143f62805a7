package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/filbert/filbert/internal/testmode"
)

// counterProject logs its count at every step, after a loop of some length.
func counterProject(t *testing.T, work int) string {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"main.scene.json": `{ "entities": [{ "id": "A", "scripts": [{ "type": "Counter" }] }] }`,
		"counter.ts": fmt.Sprintf(`import { Script, field } from "filbert";
			export class Counter extends Script {
				@field shown = 0;
				hidden = 0;
				async onStart() {
					for (let i = 1; ; i++) {
						for (let j = 0; j < %d; j++) this.hidden = i;
						console.log(this.shown = i);
						await this.nextStep();
					}
				}
			}`, work),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// running is a sandbox in a process of its own, with both its outputs as one.
type running struct {
	*exec.Cmd
	t      *testing.T
	input  io.WriteCloser
	output *bufio.Scanner
}

func start(t *testing.T, args ...string) *running {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	self, err := os.Executable()
	check(err)
	r := &running{Cmd: exec.CommandContext(t.Context(), self, args...), t: t}
	r.Env = append(os.Environ(), asCommand+"=1")
	r.input, err = r.StdinPipe()
	check(err)
	output, err := r.StdoutPipe()
	check(err)
	r.Stderr, r.output = r.Stdout, bufio.NewScanner(output)
	check(r.Start())
	t.Cleanup(func() { _ = r.Wait() }) // the context has ended it
	return r
}

// await reads up to a line that has some text in it.
func (r *running) await(text string) string {
	r.t.Helper()
	for r.output.Scan() {
		if strings.Contains(r.output.Text(), text) {
			return r.output.Text()
		}
	}
	r.t.Fatalf("the process ended without saying %q", text)
	return ""
}

// kill gives the last line that the process wrote.
func (r *running) kill() (last string) {
	r.t.Helper()
	if err := r.Process.Kill(); err != nil {
		r.t.Fatal(err)
	}
	for last = r.output.Text(); r.output.Scan(); {
		last = r.output.Text()
	}
	_ = r.Wait() // it reports the kill
	return last
}

func TestAKilledRunLosesAtMostASecond(t *testing.T) {
	dir := counterProject(t, 1)
	for _, goal := range []string{"100", "50000"} {
		process := start(t, "run", dir, "--resume", "--steps", "1000000")
		process.await(goal)
		reached, err := strconv.Atoi(process.kill())
		if err != nil {
			t.Fatal(err)
		}
		status, out, errs := sandbox(t, `$("A").hidden`, "console", dir, "--resume")
		if kept, _ := strconv.Atoi(strings.TrimSpace(out)); status != 0 || kept < reached-60 || kept > reached || !strings.Contains(errs, "resumed the session") {
			t.Fatalf("it was killed at %d, and came back with %q, status %d:\n%s", reached, out, status, errs)
		}
	}
}

func TestAKilledConsoleKeepsItsLinesAndKeepsOthersOut(t *testing.T) {
	dir := counterProject(t, 1)
	process := start(t, "console", dir, "--resume")
	_, _ = io.WriteString(process.input, ".step 3\n$(\"A\").hidden = 42\n.echo ready\n") // await says if it did not arrive
	process.await("ready")
	if status, _, errs := sandbox(t, "", "run", dir, "--resume", "--steps", "5"); status != 1 || !strings.Contains(errs, "another process") {
		t.Errorf("a second process exited %d:\n%s", status, errs)
	}
	process.kill()
	if _, out, errs := sandbox(t, "$(\"A\").hidden\n.step", "console", dir, "--resume"); out != "42\n4\n" {
		t.Errorf("got %q:\n%s", out, errs)
	}
}

// workToInterrupt gives a step's work, so that playing the steps again lasts long enough for a Ctrl-C. It may skip the test.
func workToInterrupt(t *testing.T) int {
	if testing.Short() || runtime.GOOS == "windows" {
		t.Skip("this takes seconds, and needs signals")
	}
	work := 50_000
	if testmode.Racing() {
		work /= 10 // the detector makes up the rest
	}
	return work
}

func TestCtrlCCutsAResumeShort(t *testing.T) {
	work := workToInterrupt(t)
	dir := counterProject(t, work)
	if status, _, errs := sandbox(t, "", "run", dir, "--resume", "--steps", "400", "--budget", "1m"); status != 0 {
		t.Fatal(errs)
	}
	process := start(t, "console", dir, "--resume", "--budget", "1m")
	process.await("resuming: ")
	if err := process.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	process.await("was cancelled")
	_, _ = io.WriteString(process.input, "`state ${$(\"A\").shown} ${$(\"A\").hidden}`\n")
	if got := process.await("state "); got != "state 400 0" {
		t.Errorf("got %q", got)
	}
}

func TestAKeptSessionSaysWhichFlagsItOverrules(t *testing.T) {
	dir := counterProject(t, 1)
	for _, c := range []struct{ flag, warning string }{
		{"--seed=5", ""},
		{"--seed=5", ""},
		{"--seed=6", "has the seed 5, so --seed is not used"},
		{"--scene=other.scene.json", "began from main.scene.json, so --scene is not used"},
	} {
		status, _, errs := sandbox(t, "", "console", dir, "--resume", c.flag)
		if status != 0 || !strings.Contains(errs, c.warning) || c.warning == "" && strings.Contains(errs, "warning") {
			t.Errorf("with %s it exited %d:\n%s", c.flag, status, errs)
		}
	}
}
