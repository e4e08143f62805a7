package main

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"testing"

	"github.com/filbert/filbert/internal/testmode"
)

func TestCtrlCCancelsARewindAndOtherwiseEnds(t *testing.T) {
	if testing.Short() || runtime.GOOS == "windows" {
		t.Skip("this takes seconds, and needs signals")
	}
	work := 50_000 // a step's, so that the rewind lasts long enough to be interrupted
	if testmode.Racing() {
		work /= 10 // the detector makes up the rest
	}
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
