package scripting_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/diag"
)

// This file is a host with objects, callbacks and asynchronous calls, for the tests of its bindings.

type inventory struct{ items []string }

func (i *inventory) Add(item string) int {
	i.items = append(i.items, item)
	return len(i.items)
}

type fan struct {
	Speed float64 `field:"speed"`
}

// room is a world's Data.
type room struct {
	bag       *inventory
	made      int // counts the calls that a playback must not make
	listeners []func(int) error
	searches  chan search
}

// search is one use of Path.find, which ends when the test says so.
type search struct {
	ctx  context.Context
	to   int
	done chan error
}

func roomOf(c glue.Caller) *room { return c.Data().(*room) }

func (r *room) ring(times int) (errs error) {
	for _, listener := range r.listeners {
		errs = errors.Join(errs, listener(times))
	}
	return errs
}

func boundOptions(t testing.TB, more ...glue.Call) scripting.Options {
	options := scripting.Options{Calls: &glue.Registry{}, Natives: &engine.Registry{}}
	listen := func(c glue.Caller, listener func(int) error) {
		roomOf(c).listeners = append(roomOf(c).listeners, listener)
	}
	err := errors.Join(
		options.Natives.AddBehavior("Fan", &fan{Speed: 1}),
		glue.AddClass[*inventory](options.Calls, "Inventory"),
		glue.AddClass[*fan](options.Calls, "Fan"),
		options.Calls.Add(
			glue.Call{Name: "Inventory_Add", Params: []string{"item"}, Func: (*inventory).Add},
			glue.Call{Name: "Inventory_Count", Access: glue.Reads, Func: func(i *inventory) int { return len(i.items) }},
			glue.Call{Name: "Inventory_Empty", Func: func() *inventory { return &inventory{} }},
			glue.Call{Name: "Fan_Boost", Params: []string{"by"}, Func: func(f *fan, by float64) *fan { f.Speed += by; return f }},
			glue.Call{Name: "Bags_Open", Func: func(c glue.Caller) *inventory { roomOf(c).made++; return roomOf(c).bag }},
			glue.Call{Name: "Bags_All", Func: func(c glue.Caller) []*inventory { return []*inventory{roomOf(c).bag} }},
			glue.Call{Name: "Tiles_Each", Params: []string{"count", "visit"}, Func: func(c glue.Caller, count int, visit func(x int) error) error {
				roomOf(c).made++
				for x := range count {
					if err := visit(x); err != nil {
						return err
					}
				}
				return nil
			}},
			glue.Call{Name: "Tiles_Cost", Params: []string{"cost"}, Func: func(cost func(x int) (float64, error)) (float64, error) { return cost(3) }},
			glue.Call{Name: "Bell_On", Params: []string{"listener"}, Func: listen},
			glue.Call{Name: "Bell_Always", Params: []string{"listener"}, Func: listen, Simulated: true},
			glue.Call{Name: "Bell_Ring", Params: []string{"times"}, Func: func(c glue.Caller, times int) error { return roomOf(c).ring(times) }},
			glue.Call{Name: "Path_Find", Params: []string{"to"}, Func: func(ctx context.Context, c glue.Caller, to int) ([]int, error) {
				s := search{ctx, to, make(chan error, 1)}
				roomOf(c).searches <- s
				select {
				case err := <-s.done:
					return []int{0, to}, err
				case <-ctx.Done():
					return nil, ctx.Err()
				}
			}},
		),
		options.Calls.Add(more...),
	)
	if err != nil {
		t.Fatal(err)
	}
	return options
}

// boundGame is a world of that host's, with the script Hero on the entity E0.
type boundGame struct {
	*project
	*room
	body   string
	more   []glue.Call
	record bytes.Buffer
}

func heroFile(body string) string {
	return `import { Bags, Bell, Cancelled, Fan, InternalCalls, Inventory, Path, Tiles } from "filbert"; export class Hero extends Script { ` + body + ` }`
}

func openBound(t testing.TB, history bool, body string, more ...glue.Call) *boundGame {
	t.Helper()
	g := &boundGame{room: &room{bag: &inventory{}, searches: make(chan search, 100)}, body: body, more: more}
	world := scripting.WorldOptions{Data: g.room}
	if history {
		world.Record = &g.record
	}
	g.project = openProjectWith(t, boundOptions(t, more...), world, map[string]string{scripting.DefaultScene: crowd("Hero", 1), "hero.ts": heroFile(body)})
	g.check(g.world.Open(scripting.DefaultScene))
	return g
}

func playBound(t testing.TB, history bool, body string, more ...glue.Call) *boundGame {
	t.Helper()
	g := openBound(t, history, body, more...)
	g.check(g.world.Play())
	g.check(g.problems.Err())
	return g
}

func (g *boundGame) expect(line, want string) {
	g.tb.Helper()
	got, _, err := g.world.Eval(line)
	if err != nil {
		got = "throws " + err.Error()
	}
	cause, throws := strings.CutPrefix(want, "throws ")
	threw := throws && err != nil && strings.Contains(got, cause)
	if got != want && !threw {
		g.tb.Errorf("%s\n gives %s\n  want %s", line, got, want)
	}
}

// expectReports takes a part of each error and warning since it was last called.
func (g *boundGame) expectReports(parts ...string) {
	g.tb.Helper()
	var reports []string
	for _, problem := range g.problems {
		if problem.Severity != diag.Info {
			reports = append(reports, problem.Error())
		}
	}
	g.problems = nil
	same := len(reports) == len(parts)
	for i := 0; same && i < len(parts); i++ {
		same = strings.Contains(reports[i], parts[i])
	}
	if !same {
		g.tb.Errorf("reported %q, want %q", reports, parts)
	}
}

func (g *boundGame) edit(old, with string) {
	g.tb.Helper()
	g.body = strings.Replace(g.body, old, with, 1)
	g.write("hero.ts", heroFile(g.body))
	g.check(g.world.Reload())
}

func (g *boundGame) rewind(steps int) {
	g.tb.Helper()
	_, err := g.world.Rewind(steps)
	g.check(err)
}

// finish ends the next search, and steps so that its script gets the result.
func (g *boundGame) finish(err error) {
	(<-g.searches).done <- err
	g.check(g.world.WaitForCalls(g.tb.Context()))
	g.world.Step()
}

// replayed closes the game, and plays its recording to the end for a host that has seen none of it.
func (g *boundGame) replayed() *boundGame {
	g.tb.Helper()
	hash := g.world.Hash()
	g.world.Close()
	recording, err := scripting.ReadRecording("run.jsonl", &g.record)
	g.check(err)
	next := openBound(g.tb, true, g.body, g.more...)
	next.check(next.world.Replay(recording, scripting.ReplayOptions{}))
	for next.world.Timeline().Replaying {
		next.world.Step()
		next.world.Sync()
	}
	if difference := next.world.Difference(); difference != nil || next.world.Hash() != hash || next.made > 0 {
		g.tb.Errorf("the replay differs (%v), or made %d calls; %v", difference, next.made, next.problems)
	}
	return next
}

// resumed plays a session in one host, and resumes it in another.
func resumed(t *testing.T, body string, play func(*boundGame)) (*boundGame, scripting.Resumed) {
	t.Helper()
	options, first, next := scripting.ResumeOptions{Dir: t.TempDir()}, openBound(t, true, body), openBound(t, true, body)
	_, err := first.world.Resume(t.Context(), options)
	first.check(err)
	play(first)
	first.world.Close()
	how, err := next.world.Resume(t.Context(), options)
	next.check(err)
	return next, how
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}
