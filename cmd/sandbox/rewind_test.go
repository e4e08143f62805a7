package main

import (
	"fmt"
	"io"
	"os"
	"testing"
)

func TestCtrlCCancelsARewindAndOtherwiseEnds(t *testing.T) {
	work := workToInterrupt(t)
	process := start(t, "console", counterProject(t, 1), "--budget", "1m")
	interrupt := func() {
		if err := process.Process.Signal(os.Interrupt); err != nil {
			t.Fatal(err)
		}
	}
	_, _ = fmt.Fprintf(process.input, "setInterval(() => 'x'.repeat(%d).split(''), 0)\n", work)
	_, _ = io.WriteString(process.input, ".step 400\n.rewind 1\n.step\n`state ${Time.step} ${$(\"A\").hidden}`\n")
	process.await("Ctrl-C cancels")
	interrupt()
	process.await("the rewind to step 399 was cancelled; the game is still at step 400")
	if got := process.await("state "); got != "state 401 401" {
		t.Errorf("got %q", got)
	}
	interrupt()
	if err := process.Wait(); err != nil {
		t.Error(err)
	}
}
