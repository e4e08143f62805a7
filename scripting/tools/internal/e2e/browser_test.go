package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

var closeBrowser = func() {}

// startBrowser gives a nil context if there is no browser to start. The tests share one, each in its own tab.
var startBrowser = sync.OnceValues(func() (context.Context, error) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		allocator, release := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
			chromedp.ExecPath(path), chromedp.UserDataDir(filepath.Join(scratch, "profile")),
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
			chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("mute-audio", true),
			chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true),
		)...)
		browser, cancel := chromedp.NewContext(allocator)
		closeBrowser = func() { cancel(); release() }
		return browser, chromedp.Do(browser)
	}
	return nil, nil
})

func lacking(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("FILBERT_REQUIRE_TOOLS") == "1" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// tab is the page, in a browser.
type tab struct {
	t   testing.TB
	ctx context.Context
}

// newTab opens a blank tab. An exception in the page, or a complaint of WebGL's, fails the test.
func newTab(t testing.TB) tab {
	t.Helper()
	if testing.Short() {
		t.Skip("a browser takes seconds")
	}
	browser, err := startBrowser()
	if err != nil {
		t.Fatal(err)
	}
	if browser == nil {
		lacking(t, "neither Chromium nor Chrome is installed")
	}
	ctx, cancel := chromedp.NewContext(browser)
	messages := chromedp.Console(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.IsException() || message.Source == "security" || strings.Contains(message.Text, "INVALID_") {
				t.Errorf("in the page: %s", message)
			}
		}
	})
	t.Cleanup(func() { cancel(); watching.Wait() })
	page := tab{t, ctx}
	page.do(chromedp.EmulateViewport(1000, 640))
	return page
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func (p tab) visit(url string) {
	p.t.Helper()
	p.do(chromedp.Navigate(url))
	p.await("#mode", "Editing|Paused|Playing|Replaying")
}

// call runs a JavaScript function in the page.
func call[T any](p tab, function string, args ...any) T {
	p.t.Helper()
	list, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		p.t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, chromedp.Evaluate[T](fmt.Sprintf("(%s)(...%s)", function, list), chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatal(err)
	}
	return result
}

// text gives what a user can read in the elements that match, one to a line.
func (p tab) text(selector string) string {
	p.t.Helper()
	return call[string](p, `selector => [...document.querySelectorAll(selector)].filter(e => e.checkVisibility())
		.map(e => e.matches("input, select") ? e.value : e.textContent).join("\n")`, selector)
}

// await waits until the text of some elements matches a pattern, and gives the match.
func (p tab) await(selector, pattern string) (match string) {
	p.t.Helper()
	wanted := regexp.MustCompile(pattern)
	eventually(p.t, func() error {
		p.t.Helper()
		text := p.text(selector)
		match = wanted.FindString(text)
		if !wanted.MatchString(text) {
			return fmt.Errorf("%s reads %q, want %s; the console has %q", selector, text, pattern, p.text("#lines .text, .toast"))
		}
		return nil
	})
	return match
}

// place waits until an element can be used, and gives a point in it, as shares of its size.
func (p tab) place(selector string, across, down float64) (x, y float64) {
	p.t.Helper()
	eventually(p.t, func() error {
		p.t.Helper()
		box := call[[]float64](p, `selector => {
			const e = document.querySelector(selector);
			if (!e?.checkVisibility() || e.disabled) return [];
			e.scrollIntoView({ block: "nearest" });
			const { x, y, width, height } = e.getBoundingClientRect();
			return [x, y, width, height];
		}`, selector)
		if len(box) == 0 {
			return fmt.Errorf("the page has no usable %s", selector)
		}
		x, y = box[0]+across*box[2], box[1]+down*box[3]
		return nil
	})
	return x, y
}

func (p tab) click(selector string) {
	p.t.Helper()
	p.do(chromedp.MouseClickXY(p.place(selector, 0.5, 0.5)))
}

func (p tab) drag(x, y, toX, toY float64) {
	p.t.Helper()
	held := func(event *input.DispatchMouseEventParams) { event.Button, event.Buttons = input.MouseButtonLeft, 1 }
	p.do(
		chromedp.MouseEvent(chromedp.MousePressed, x, y, held, chromedp.ClickCount(1)),
		chromedp.MouseEvent(chromedp.MouseMoved, toX, toY, held),
		chromedp.MouseEvent(chromedp.MouseReleased, toX, toY, chromedp.ButtonLeft, chromedp.ClickCount(1)),
	)
}

// enter types over what a text box holds, and presses Enter.
func (p tab) enter(selector, text string) {
	p.t.Helper()
	p.click(selector)
	call[bool](p, `selector => (document.querySelector(selector).select(), true)`, selector)
	if _, err := chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: text}); err != nil {
		p.t.Fatal(err)
	}
	p.do(chromedp.KeyEvent("\r"))
}

// choose opens a menu and takes the first choice that matches.
func (p tab) choose(opener, choice string) {
	p.t.Helper()
	p.click(opener)
	p.enter(".menu input", choice)
}

func (p tab) key(kind input.DispatchKeyEventType, code string) {
	p.t.Helper()
	if _, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code}); err != nil {
		p.t.Fatal(err)
	}
}

// evaluate runs a line in the page's console and gives the first line that it printed.
func (p tab) evaluate(line string) string {
	p.t.Helper()
	p.click("#clear")
	p.enter("#command", line)
	echo := line + "\n"
	return strings.TrimPrefix(p.await(".line .text", regexp.QuoteMeta(echo)+".+"), echo)
}

func (p tab) selectEntity(key string) {
	p.t.Helper()
	p.click(fmt.Sprintf(`.row[data-key=%q] .name`, key))
	p.await(".facts code", "^"+regexp.QuoteMeta(key)+"$")
}

// field selects the row of the inspector for one field.
func field(part, name string) string {
	return fmt.Sprintf(`[data-part=%q] > [data-name=%q]`, part, name)
}
