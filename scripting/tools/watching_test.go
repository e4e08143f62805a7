package tools

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"
)

// running is a command that goes on until its test ends.
type running struct {
	t      *testing.T
	lock   sync.Mutex
	unread string
	wrote  chan struct{}
}

func startAs(t *testing.T, host Options, args ...string) *running {
	r := &running{t: t, wrote: make(chan struct{}, 1)}
	ctx, stop := context.WithCancel(t.Context())
	status := make(chan int)
	go func() { status <- run(&terminal{ctx: ctx, out: r, err: r}, host, args) }()
	t.Cleanup(func() {
		stop()
		if got := <-status; got != 0 {
			t.Errorf("exit status %d after Ctrl-C", got)
		}
	})
	return r
}

func (r *running) Write(data []byte) (int, error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.unread += string(data)
	select {
	case r.wrote <- struct{}{}:
	default:
	}
	return len(data), nil
}

// await reads the output up to a text.
func (r *running) await(text string) {
	r.t.Helper()
	for giveUp := time.After(time.Minute); ; {
		r.lock.Lock()
		before, after, found := strings.Cut(r.unread, text)
		if found {
			r.unread = after
		}
		r.lock.Unlock()
		if found {
			return
		}
		select {
		case <-r.wrote:
		case <-giveUp:
			r.t.Fatalf("no %q in:\n%s", text, before)
		}
	}
}

func TestWatchRunsTestsAgainAfterEachSave(t *testing.T) {
	dir := newProject(t)
	command := startAs(t, sandboxOptions(), "test", dir, "--watch")
	command.await("1 passed, 0 failed")
	putFile(t, dir, "new.test.ts", `import { test, expect } from "filbert/test"; import { n } from "./n"; test("n", () => expect(n).toBe(2));`)
	command.await(`cannot find "./n"`)
	putFile(t, dir, "n.ts", "export const n = 1;")
	command.await("expected 1 to be 2")
	putFile(t, dir, "n.ts", "export const n = 2;")
	command.await("2 passed, 0 failed")
}

const mistyped = `export const lives: number = "three";`

func TestPlayWarnsOfTypeErrorsAfterReloading(t *testing.T) {
	dir := newProject(t)
	installTSC(t, dir)
	command := startAs(t, sandboxOptions(), "play", dir, "--no-open", "--port", "0")
	command.await("Playing")
	putFile(t, dir, "lives.ts", mistyped+`console.log("it runs");`)
	command.await("it runs")
	command.await("lives.ts:1:14: warning: TS2322")
	putFile(t, dir, "lives.ts", "export const lives: number = 3;")
	command.await("The type errors are gone.")
}

func TestCheckRunsTheProjectsTSC(t *testing.T) {
	dir := newProject(t)
	installTSC(t, dir)
	if output := sandbox(t, "check", dir); output != "No problems.\n" {
		t.Errorf("a new project gives %q", output)
	}
	putFile(t, dir, "lives.ts", mistyped)
	var output strings.Builder
	status := runSandbox(t.Context(), &output, &output, []string{"check", dir})
	if status != 1 || !strings.Contains(output.String(), "lives.ts:1:14: error: TS2322") || !strings.Contains(output.String(), mistyped) {
		t.Errorf("exit status %d:\n%s", status, &output)
	}
}
