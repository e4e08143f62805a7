// Package e2e tests the sandbox as a user meets it: the built command, in a real browser.
package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience is long because software rendering on a busy machine is slow. Only a failure waits it out.
const patience = 90 * time.Second

var scratch string

func TestMain(m *testing.M) {
	var err error
	scratch, err = os.MkdirTemp("", "filbert-e2e")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if err := os.Setenv("FILBERT_CACHE", scratch); err != nil { // the binary cannot tell that a test has started it
		panic(err)
	}
	defer closeBrowser()
	m.Run()
}

var build = sync.OnceValues(func() (string, error) {
	binary := filepath.Join(scratch, "sandbox.exe")
	if out, err := exec.Command("go", "build", "-o", binary, "github.com/filbert/filbert/cmd/sandbox").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return binary, nil
})

func command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	binary, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return exec.Command(binary, args...)
}

// eventually waits until check has no complaint. It polls, since what it waits for happens in other processes.
func eventually(t testing.TB, check func() error) {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(25 * time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

// project is a copy of a project that a test may edit.
type project struct {
	t   testing.TB
	dir string
}

func copyProject(t testing.TB, source string) project {
	t.Helper()
	p := project{t, t.TempDir()}
	if err := os.CopyFS(p.dir, os.DirFS(source)); err != nil {
		t.Fatal(err)
	}
	if err := os.RemoveAll(filepath.Join(p.dir, ".saves")); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p project) read(name string) string {
	p.t.Helper()
	content, err := os.ReadFile(filepath.Join(p.dir, name))
	if err != nil {
		p.t.Fatal(err)
	}
	return string(content)
}

func (p project) write(name, content string) {
	p.t.Helper()
	if err := os.WriteFile(filepath.Join(p.dir, name), []byte(content), 0o644); err != nil {
		p.t.Fatal(err)
	}
}

// replace edits the first place where old stands.
func (p project) replace(name, old, edited string) {
	p.t.Helper()
	content := p.read(name)
	if !strings.Contains(content, old) {
		p.t.Fatalf("%s has no %q", name, old)
	}
	p.write(name, strings.Replace(content, old, edited, 1))
}

// await waits until a file holds some text, or with present false until it does not. White space is ignored.
func (p project) await(name, text string, present bool) {
	p.t.Helper()
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	eventually(p.t, func() error {
		if content := p.read(name); strings.Contains(squeeze(content), squeeze(text)) != present {
			return fmt.Errorf("want %s present=%v in %s:\n%s", text, present, name, content)
		}
		return nil
	})
}

// sandbox is a running "sandbox play".
type sandbox struct {
	t   testing.TB
	cmd *exec.Cmd
	url string

	mu     sync.Mutex
	output bytes.Buffer
}

func (p project) play(flags ...string) *sandbox {
	p.t.Helper()
	s := &sandbox{t: p.t, cmd: command(p.t, append([]string{"play", p.dir, "--no-open", "--port=0", "--budget=1m"}, flags...)...)}
	s.cmd.Stdout, s.cmd.Stderr = s, s
	if err := s.cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() {
		if s.cmd.ProcessState == nil {
			_ = s.cmd.Process.Kill()
			_ = s.cmd.Wait()
		}
		if p.t.Failed() {
			p.t.Logf("the sandbox printed:\n%s", s.printed())
		}
	})
	s.url = s.await(`http://127\.0\.0\.1:\d+/\?token=\w+`)
	return s
}

func (s *sandbox) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.output.Write(p)
}

func (s *sandbox) printed() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.output.String()
}

// await waits until the terminal shows a pattern, and gives the match.
func (s *sandbox) await(pattern string) (match string) {
	s.t.Helper()
	eventually(s.t, func() error {
		match = regexp.MustCompile(pattern).FindString(s.printed())
		if match == "" {
			return fmt.Errorf("the sandbox did not print %s", pattern)
		}
		return nil
	})
	return match
}

// interrupt presses Ctrl-C and expects a clean end.
func (s *sandbox) interrupt() {
	s.t.Helper()
	if runtime.GOOS == "windows" {
		s.t.Skip("Windows cannot send Ctrl-C to one process")
	}
	if err := s.cmd.Process.Signal(os.Interrupt); err != nil {
		s.t.Fatal(err)
	}
	defer time.AfterFunc(patience, func() { _ = s.cmd.Process.Kill() }).Stop()
	if err := s.cmd.Wait(); err != nil {
		s.t.Fatalf("after Ctrl-C: %v", err)
	}
}
