package session

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools/internal/web"
)

const walker = `import { Script, field } from "filbert";
export class Walker extends Script {
  @field speed = 1;
  onUpdate(dt) { this.transform.translate(this.speed * dt, 0, 0); }
}`

// open plays a scene, of these entities, beside the Walker script.
func open(t testing.TB, entities string) (*Session, *scripting.World) {
	t.Helper()
	dir := t.TempDir()
	for name, content := range map[string]string{"walker.ts": walker, scripting.DefaultScene: `{"entities": [` + entities + `]}`} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	scripts, err := scripting.New(scripting.Options{Dir: dir, Limits: scripting.Limits{Budget: time.Minute}})
	if err != nil {
		t.Fatal(err)
	}
	s := &Session{}
	world := scripts.NewWorld(scripting.WorldOptions{History: true})
	s.Listen(world)
	t.Cleanup(func() { world.Close(); scripts.Close() })
	if err := world.Open(scripting.DefaultScene); err != nil {
		t.Fatal(err)
	}
	if err := world.Play(); err != nil {
		t.Fatal(err)
	}
	return s, world
}

// serve runs a session, and gives a way to connect to it.
func serve(t *testing.T, entities string) func() *client {
	t.Helper()
	s, world := open(t, entities)
	server, err := web.Listen(web.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	running.Go(func() { s.Run(t.Context(), world, server.Events()) })
	t.Cleanup(func() { running.Wait(); _ = server.Close() })
	return func() *client {
		conn, _, err := websocket.Dial(t.Context(), strings.Replace(server.URL(), "/?", "/socket?", 1), nil)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.CloseNow() })
		return &client{t: t, conn: conn}
	}
}

// client stands in for the page, and holds the newest of each topic.
type client struct {
	t    *testing.T
	conn *websocket.Conn

	Status     web.Status
	Inspection web.Inspection
	Replies    []web.Reply
}

func (c *client) until(done func() bool) {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), time.Minute)
	defer cancel()
	for !done() {
		kind, data, err := c.conn.Read(ctx)
		if err == nil && kind == websocket.MessageText {
			err = json.Unmarshal(data, c)
		} else if err == nil {
			err = c.conn.Write(ctx, websocket.MessageText, []byte(`{"do":"next"}`))
		}
		if err != nil {
			c.t.Fatal(err)
		}
	}
}

// ask sends the members of a request, and expects the reply's error to contain refusal.
func (c *client) ask(members, refusal string) {
	c.t.Helper()
	c.Replies = nil
	if err := c.conn.Write(c.t.Context(), websocket.MessageText, []byte(`{"id":1,`+members+`}`)); err != nil {
		c.t.Fatal(err)
	}
	c.until(func() bool { return c.Replies != nil })
	if got := c.Replies[0].Error; !strings.Contains(got, refusal) || refusal == "" && got != "" {
		c.t.Errorf("%s: got the error %q, want %q", members, got, refusal)
	}
}

func TestGameRunsOnPastAPageThatNeverReads(t *testing.T) {
	connect := serve(t, `{"id": "a", "scripts": [{"type": "Walker"}]}`)
	connect()
	page := connect()
	page.ask(`"do":"speed","value":4`, "")
	from := page.Status.Step
	page.until(func() bool { return page.Status.Step > from+60 })
}

func TestStepPausesAndRunsOneStep(t *testing.T) {
	page := serve(t, `{"id": "a"}`)()
	page.ask(`"do":"stop"`, "")
	for want := 1; want <= 2; want++ {
		page.ask(`"do":"step"`, "")
		if !page.Status.Paused || page.Status.Step != want {
			t.Errorf("got %+v, want step %d, paused", page.Status, want)
		}
	}
}

func TestBadRequestsAreRefusedAndExplained(t *testing.T) {
	page := serve(t, `{"id": "a", "name": "b", "scripts": [{"type": "Walker"}]}`)()
	for members, refusal := range map[string]string{
		`"do":"dance"`:                                        `no request called "dance"`,
		`"do":"file","entity":"a"`:                            `no request called "file"`,
		`"do":"speed","value":0`:                              "above 0",
		`"do":"speed","value":"fast"`:                         "cannot take the value",
		`"do":"console"`:                                      "cannot take the value",
		`"do":"delete","entity":"b"`:                          "is gone",
		`"do":"move","entity":"a"`:                            "cannot take the value",
		`"do":"create","value":{"prefab":"../a.prefab.json"}`: "project",
		`"do":"setField","entity":"a","part":"Walker","name":"sped","value":1`:   `did you mean "speed"`,
		`"do":"setField","entity":"a","part":"Walker","nth":-1,"name":"speed"`:   "Walker",
		`"do":"setComponent","entity":"a","part":"mesh","value":{"color":"red"}`: "mesh.color",
	} {
		page.ask(members, refusal)
	}
}

func TestMoveTakesAPositionInTheWorld(t *testing.T) {
	page := serve(t, `{"id": "arm", "transform": {"position": [1, 0, 0], "rotation": [0, 1, 0, 0], "scale": [2, 2, 2]}},
		{"id": "hand", "parent": "arm", "transform": {"position": [0, 0.123456789, 0]}}`)()
	page.ask(`"do":"select","entity":"hand"`, "")
	page.ask(`"do":"move","entity":"hand","value":[5,null,null]`, "")
	if got, want := page.Inspection.Position, [3]float64{-2, 0.123456789, 0}; got != want {
		t.Errorf("got the local position %v, want %v", got, want)
	}
}

func TestTwinScriptsAreTunedApart(t *testing.T) {
	page := serve(t, `{"id": "a", "scripts": [{"type": "Walker"}, {"type": "Walker"}]}`)()
	page.ask(`"do":"select","entity":"a"`, "")
	page.ask(`"do":"setField","entity":"a","part":"Walker","nth":1,"name":"speed","value":3`, "")
	if scripts := page.Inspection.Scripts; scripts[0].Fields[0].Tuned || !scripts[1].Fields[0].Tuned || page.Status.Tuned != 1 {
		t.Errorf("got %+v with %d tuned", scripts, page.Status.Tuned)
	}
	page.ask(`"do":"keep"`, "")
	if page.Status.Tuned != 0 {
		t.Errorf("%d are tuned after Keep", page.Status.Tuned)
	}
}

// BenchmarkCapture sets reading 10,000 moving entities for the page beside stepping them.
func BenchmarkCapture(b *testing.B) {
	var entities []string
	for i := range 10_000 {
		entities = append(entities, fmt.Sprintf(`{"id": "e%d", "components": {"mesh": {}}, "scripts": [{"type": "Walker"}]}`, i))
	}
	_, world := open(b, strings.Join(entities, ","))
	b.Run("step", func(b *testing.B) {
		for b.Loop() {
			world.Step()
		}
	})
	b.Run("capture", func(b *testing.B) {
		var picture web.Picture
		for b.Loop() {
			capture(world.World, &picture)
		}
	})
}
