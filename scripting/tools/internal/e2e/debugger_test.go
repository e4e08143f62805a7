package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/google/go-dap"
)

// debugger is a running "sandbox dap".
type debugger struct {
	t   testing.TB
	in  io.WriteCloser
	out *bufio.Reader
}

func startDebugger(t testing.TB) debugger {
	t.Helper()
	cmd := command(t, "dap")
	in, badIn := cmd.StdinPipe()
	out, badOut := cmd.StdoutPipe()
	if err := errors.Join(badIn, badOut, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	giveUp := time.AfterFunc(2*patience, func() { _ = cmd.Process.Kill() })
	t.Cleanup(func() { _, _, _ = in.Close(), cmd.Wait(), giveUp.Stop() })
	return debugger{t, in, bufio.NewReader(out)}
}

// ask sends a request, and reads until a message holds some text.
func (d debugger) ask(command string, arguments any, until string) {
	d.t.Helper()
	content, err := json.Marshal(map[string]any{"seq": 1, "type": "request", "command": command, "arguments": arguments})
	if err == nil {
		err = dap.WriteBaseMessage(d.in, content)
	}
	for content = nil; err == nil && !bytes.Contains(content, []byte(until)); {
		content, err = dap.ReadBaseMessage(d.out)
	}
	if err != nil {
		d.t.Fatalf("%s: %v", command, err)
	}
}

func TestThePageStaysAliveWhileADebuggerHoldsTheGame(t *testing.T) {
	page, files := newTab(t), copyProject(t, "testdata/workshop")
	files.replace("crate.ts", `Input.held("push");`, `Input.held("push"); if (this.pushed) debugger;`)
	game := files.play()
	page.visit(game.url)
	editor := startDebugger(t)
	editor.ask("initialize", nil, `"response"`)
	editor.ask("attach", map[string]string{"url": game.url}, `"response"`)
	editor.ask("configurationDone", nil, `"response"`)

	page.click("#surface")
	page.key(input.DispatchKeyEventTypeKeyDown, "KeyD")
	page.await("#mode, #stopped", `^Debugging\nStopped in the debugger at crate.ts:21:\d+`)
	page.key(input.DispatchKeyEventTypeKeyUp, "KeyD")
	page.enter("#command", ".stop")
	page.await(".toast", "stopped in the debugger")
	editor.ask("evaluate", map[string]string{"expression": `console.log("from the editor")`, "context": "repl"}, `"response"`)
	page.await("#lines", "from the editor")

	late := newTab(t)
	late.do(chromedp.Navigate(game.url))
	late.await("#stopped", "crate.ts:21")
	late.awaitColor(0.5, 0.5, "red")
	late.click(`.row[data-key="crate"] .name`)

	// It does not stop again, so the key that was let go meanwhile is up.
	editor.ask("continue", nil, `"response"`)
	late.await("#mode, #stopped", "^Playing$")
	late.await("#inspector", "pushedfalse")
}
