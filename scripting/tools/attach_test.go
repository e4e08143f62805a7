package tools

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting"
)

// hostsWorld plays kiteProject as a host's own code would.
func hostsWorld(t *testing.T, options scripting.WorldOptions) *scripting.World {
	t.Helper()
	opening := myGame(t).Scripting
	opening.Dir = kiteProject(t)
	scripts, err := scripting.New(opening)
	if err != nil {
		t.Fatal(err)
	}
	world := scripts.NewWorld(options)
	t.Cleanup(func() { world.Close(); scripts.Close() })
	if err := errors.Join(world.Open(scripting.DefaultScene), world.Play()); err != nil {
		t.Fatal(err)
	}
	return world
}

func attach(t *testing.T, world *scripting.World) *Session {
	t.Helper()
	session, err := Attach(world, AttachOptions{Address: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	return session
}

func TestAnAttachedPageNeedsItsTokenAndItsHost(t *testing.T) {
	session := attach(t, hostsWorld(t, scripting.WorldOptions{}))
	bare, _, _ := strings.Cut(session.URL(), "?")
	for _, c := range []struct {
		url, host string
		served    bool
	}{{session.URL(), "", true}, {bare, "", false}, {bare + "socket?token=wrong", "", false}, {session.URL(), "elsewhere.example", false}} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, c.url, nil)
		if err != nil {
			t.Fatal(err)
		}
		request.Host, request.Close = c.host, true
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		if served := response.StatusCode == http.StatusOK; served != c.served {
			t.Errorf("%s with the Host %q: %s", c.url, c.host, response.Status)
		}
	}
}

type countedCanvas struct{ frames int }

func (c *countedCanvas) Present([]engine.DrawCommand) { c.frames++ }

func TestThePageSetsTheHostsPaceUntilClose(t *testing.T) {
	canvas := &countedCanvas{}
	session := attach(t, hostsWorld(t, scripting.WorldOptions{Canvas: canvas}))
	page, _, err := websocket.Dial(t.Context(), strings.Replace(session.URL(), "/?", "/socket?", 1), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = page.CloseNow() }()
	frames := 0
	frame := func() int { frames++; return session.Frame(1.0 / 60) }
	for _, c := range []struct {
		request string
		steps   int
	}{{`{"do":"speed","value":4}`, 4}, {`{"do":"pause"}`, 0}} {
		if err := page.Write(t.Context(), websocket.MessageText, []byte(c.request)); err != nil {
			t.Fatal(err)
		}
		for deadline := time.Now().Add(time.Minute); frame() != c.steps; time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("after %s, no frame had %d steps", c.request, c.steps)
			}
		}
	}
	session.Close()
	if steps := frame(); steps != 1 || canvas.frames != frames {
		t.Errorf("after Close a frame had %d steps, and the canvas has had %d of %d frames", steps, canvas.frames, frames)
	}
}

func TestAttachRefusesBadOptions(t *testing.T) {
	world := hostsWorld(t, scripting.WorldOptions{})
	run := func(*scripting.World, string) (string, error) { return "", nil }
	for want, options := range map[string]AttachOptions{
		`"7373" is not a host and a port`:            {Address: "7373"},
		`"127.0.0.1:70000" is not a host and a port`: {Address: "127.0.0.1:70000"},
		"without the dot":                            {Commands: []Command{{Name: ".give", Run: run}}},
		`"give": it has no Run`:                      {Commands: []Command{{Name: "give"}}},
		"two of that name":                           {Commands: []Command{{Name: "give", Run: run}, {Name: "give", Run: run}}},
	} {
		if _, err := Attach(world, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
