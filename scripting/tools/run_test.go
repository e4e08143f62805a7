package tools

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
)

// oneScript makes a project whose entity A has the script Probe, with the given members.
func oneScript(t *testing.T, members string) string {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"probe.ts":        "import { Script, field } from \"filbert\";\nexport class Probe extends Script {\n" + members + "\n}\n",
		"main.scene.json": `{ "entities": [{ "name": "A", "scripts": [{ "type": "Probe" }] }] }`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func headless(t *testing.T, input string, args ...string) (status int, out, errs string) {
	var stdout, stderr bytes.Buffer
	status = run(&terminal{ctx: t.Context(), in: strings.NewReader(input), out: &stdout, err: &stderr}, sandboxOptions(), args)
	return status, stdout.String(), stderr.String()
}

func TestRunAndConsoleStatusAndStreams(t *testing.T) {
	good := oneScript(t, `@field n = 0; onUpdate() { console.log("n", ++this.n); }`)
	faulty, broken := oneScript(t, `onUpdate() { throw new Error("boom"); }`), oneScript(t, "onUpdate( {")
	for _, c := range []struct {
		input     string
		args      []string
		status    int
		out, errs string
	}{
		{"", []string{"run", good, "--steps", "2"}, 0, "n 1\nn 2\n", "^$"},
		{"", []string{"run", faulty, "--steps", "2"}, 1, "", `^probe.ts:3:\d+: error: boom\n(?s:.*)Probe on entity "A"\n$`},
		{"", []string{"run", broken, "--steps", "2"}, 1, "", `^probe.ts:\d+:\d+: error`},
		{"", []string{"run", good, "--steps", "1", "--scene", "mian.scene.json"}, 1, "", `did you mean "main.scene.json"`},
		{"", []string{"run", filepath.Join(good, "nowhere"), "--steps", "1"}, 1, "", "does not exist"},
		{"", []string{"run", good}, 2, "", "--steps"},
		{"", []string{"run", good, "--steps", "1", "--physics", "havok"}, 2, "", "arcade"},
		{"", []string{"console", good, "--budget", "soon"}, 2, "", "--budget"},
		{".step\r\n$(\"A\").n + 1\nundefined\n.echo end", []string{"console", good}, 0, "n 1\n2\nend\n", "^$"},
		{"1 + 1\n.stpe\n", []string{"console", broken}, 0, "2\n", `(?s)probe.ts.*did you mean ".step"`},
	} {
		status, out, errs := headless(t, c.input, c.args...)
		if status != c.status || out != c.out || !regexp.MustCompile(c.errs).MatchString(errs) {
			t.Errorf("%v gave status %d, output %q and errors %q", c.args, status, out, errs)
		}
	}
}

func TestRunProfiles(t *testing.T) {
	if testing.Short() {
		t.Skip("this waits for the profiler's samples")
	}
	// The loop runs until its budget ends it, which is many samples on any machine.
	dir := oneScript(t, "onUpdate() {}\nonLateUpdate() { this.every(0, this.spin); }\nspin() { for (let i = 0; ; i++) Math.sqrt(i); }")
	path := filepath.Join(dir, "out.pprof")
	_, _, errs := headless(t, "", "run", dir, "--steps", "5", "--budget", "500ms", "--profile", "--pprof", path)
	if !regexp.MustCompile(`share\nProbe +timers +1 (?s:.*)Probe +onUpdate +2 `).MatchString(errs) {
		t.Errorf("the table is:\n%s", errs)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	samples, err := profile.ParseData(data)
	if err != nil {
		t.Fatal(err)
	}
	if text := samples.String(); !regexp.MustCompile(`spin probe.ts:5\b`).MatchString(text) {
		t.Errorf("the profile has no sample at the loop:\n%s", text)
	}
}

func TestTheProfileSaysWhatStayedInterpreted(t *testing.T) {
	dir := oneScript(t, `onUpdate() { for (let i = 0; i < 2000; i++) this.make(); }
onStart() { eval("0"); }
make() {
  const size = 1;
  return eval("size");
}`)
	for flag, want := range map[string]string{
		"--seed=1":    `%\nprobe.ts:7:\d+: make is hot, and stays interpreted: it calls eval\n.*return eval.*\n.*\^\n$`,
		"--interpret": "%\nall code is interpreted: compiling is turned off\n$",
	} {
		if _, _, errs := headless(t, "", "run", dir, "--steps", "2", "--profile", flag); !regexp.MustCompile(want).MatchString(errs) {
			t.Errorf("with %s, the profile is:\n%s", flag, errs)
		}
	}
}
