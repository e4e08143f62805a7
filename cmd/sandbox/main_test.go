package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// asCommand, in the environment, makes the test binary act as the sandbox.
const asCommand = "FILBERT_TEST_AS_SANDBOX"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	m.Run()
}

// sandbox runs the command in a process of its own.
func sandbox(t *testing.T, input string, args ...string) (status int, out, errs string) {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	command := exec.CommandContext(t.Context(), self, args...)
	command.Env = append(os.Environ(), asCommand+"=1")
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return command.ProcessState.ExitCode(), stdout.String(), stderr.String()
}

func TestTheOptionalPartsArePluggedIn(t *testing.T) {
	_, help, _ := sandbox(t, "", "run", "--help")
	for _, want := range []string{"Usage: sandbox run", "arcade, rapier or none", "--mujoco=PATH"} {
		if !strings.Contains(strings.Join(strings.Fields(help), " "), want) {
			t.Errorf("the help lacks %q:\n%s", want, help)
		}
	}
	// The first has a CharacterMover, and the second a mujoco component.
	for _, project := range []string{"../../scripts", "../../docs/examples/cartpole"} {
		if status, _, errs := sandbox(t, "", "build", project, "-o", t.TempDir()+"/game.filbert"); status != 0 {
			t.Errorf("building %s exited %d:\n%s", project, status, errs)
		}
	}
	if status, _, errs := sandbox(t, "", "run"); status != 2 {
		t.Errorf("wrong usage exited %d:\n%s", status, errs)
	}
}
