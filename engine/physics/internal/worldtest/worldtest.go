// Package worldtest checks what a world makes of a built-in back end: hierarchies, hooks,
// platforms and crowds. Each back end's tests run it, so that the two behave alike.
package worldtest

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

type (
	vec    = mgl64.Vec3
	fields = engine.Fields
)

// Run runs every check.
func Run(t *testing.T, newBackend func() physics.Backend) {
	for _, checks := range [][]check{hierarchyChecks, hookChecks, rideChecks, limitChecks, mistakeChecks} {
		for _, c := range checks {
			t.Run(c.name, func(t *testing.T) {
				w := newWorld(t, newBackend)
				defer w.Close()
				c.run(w)
				w.wantReports()
			})
		}
	}
}

type check struct {
	name string
	run  func(*world)
}

const sceneFile = "main.scene.json"

// world is a playing world, with what it has reported and what its probes have heard.
type world struct {
	*engine.World
	t          testing.TB
	newBackend func() physics.Backend
	files      fstest.MapFS
	reports    []string
	heard      []string
	// onUpdate and onTouch stand for the hooks of every probe.
	onUpdate func(*engine.Entity)
	onTouch  func(p *probe, t engine.Tick, hook engine.Hook, other *engine.Entity)
}

func newWorld(t testing.TB, newBackend func() physics.Backend) *world {
	w := &world{t: t, newBackend: newBackend, files: fstest.MapFS{}, onUpdate: func(*engine.Entity) {}}
	w.onTouch = w.note
	registry := &engine.Registry{}
	w.must(registry.AddBehavior("Probe", &probe{world: func() *world { return w }}))
	w.World = engine.NewWorld(engine.Options{
		Files: w.files, Registry: registry,
		Physics: func() (physics.Backend, error) { return w.newBackend(), nil },
		Report:  func(problem *diag.Diagnostic) { w.reports = append(w.reports, problem.Error()) },
	})
	w.play("")
	return w
}

// play starts a scene, given what is inside its list of entities.
func (w *world) play(entities string) {
	w.files[sceneFile] = &fstest.MapFile{Data: []byte(`{ "entities": [` + entities + `] }`)}
	w.must(w.Open(sceneFile))
	w.must(w.Play())
}

// probe passes its hooks on to the world.
type probe struct {
	Inside []string `field:"inside"`
	world  func() *world
}

func (p *probe) OnUpdate(t engine.Tick) { p.world().onUpdate(t.Entity) }

func (p *probe) OnTriggerEnter(t engine.Tick, other *engine.Entity) {
	p.world().onTouch(p, t, engine.OnTriggerEnter, other)
}

func (p *probe) OnTriggerStay(t engine.Tick, other *engine.Entity) {
	p.world().onTouch(p, t, engine.OnTriggerStay, other)
}

func (p *probe) OnTriggerExit(t engine.Tick, other *engine.Entity) {
	p.world().onTouch(p, t, engine.OnTriggerExit, other)
}

func (p *probe) OnCollisionEnter(t engine.Tick, other *engine.Entity, _ engine.Contact) {
	p.world().onTouch(p, t, engine.OnCollisionEnter, other)
}

func (p *probe) OnCollisionStay(t engine.Tick, other *engine.Entity, _ engine.Contact) {
	p.world().onTouch(p, t, engine.OnCollisionStay, other)
}

func (p *probe) OnCollisionExit(t engine.Tick, other *engine.Entity, _ engine.Contact) {
	p.world().onTouch(p, t, engine.OnCollisionExit, other)
}

// note writes an Enter as "self+other", and an Exit as "self-other".
func (w *world) note(_ *probe, t engine.Tick, hook engine.Hook, other *engine.Entity) {
	if strings.HasSuffix(hook.String(), "Enter") {
		w.heard = append(w.heard, t.Entity.Name()+"+"+other.Name())
	} else if strings.HasSuffix(hook.String(), "Exit") {
		w.heard = append(w.heard, t.Entity.Name()+"-"+other.Name())
	}
}

// add makes an entity. Either component may be nil.
func (w *world) add(name string, parent *engine.Entity, position vec, collider, body fields) *engine.Entity {
	e, err := w.Create(name)
	w.must(err)
	w.must(e.SetParent(parent))
	w.must(e.SetPosition(position))
	if collider != nil {
		w.must(e.SetComponent("collider", collider))
	}
	if body != nil {
		w.must(e.SetComponent("body", body))
	}
	return e
}

// floor adds one whose top is at Y = 0.
func (w *world) floor() *engine.Entity {
	return w.add("floor", nil, vec{0, -0.5, 0}, fields{"size": vec{1000, 1, 1000}}, nil)
}

func (w *world) listen(entities ...*engine.Entity) {
	for _, e := range entities {
		_, err := w.Behaviors().Add(e, "Probe", nil)
		w.must(err)
	}
}

func (w *world) steps(count int) {
	for range count {
		w.Step()
	}
}

func (w *world) load(game []byte) {
	w.must(w.Apply(engine.Edit{Op: engine.EditLoad, File: "game.json", Data: game, Value: jsonc.NewNull()}))
}

func (w *world) save() []byte {
	game, err := w.SavedGame()
	w.must(err)
	return game
}

func (w *world) must(err error) {
	if err != nil {
		w.t.Helper()
		w.t.Fatal(err)
	}
}

func (w *world) want(holds bool, format string, args ...any) {
	if !holds {
		w.t.Helper()
		w.t.Fatalf(format, args...)
	}
}

func (w *world) wantAt(e *engine.Entity, want vec) {
	w.t.Helper()
	w.want(e.WorldPosition().Sub(want).Len() <= 0.02, "%s is at %v, want %v", e.Name(), e.WorldPosition(), want)
}

// wantHeard checks and forgets what the probes have noted.
func (w *world) wantHeard(want string) {
	w.t.Helper()
	got := strings.Join(w.heard, " ")
	w.want(got == want, "heard %q, want %q", got, want)
	w.heard = nil
}

// wantReports checks and forgets the reports, given a part of each.
func (w *world) wantReports(parts ...string) {
	w.t.Helper()
	matches := len(w.reports) == len(parts)
	for i := 0; matches && i < len(parts); i++ {
		matches = strings.Contains(w.reports[i], parts[i])
	}
	w.want(matches, "reported %q, want %q", w.reports, parts)
	w.reports = nil
}

// hitAlong names what a ray meets, and its distance.
func (w *world) hitAlong(origin, direction vec, exclude ...*engine.Entity) string {
	hit, err := w.Physics().Raycast(origin, direction, 99, engine.Filter{Exclude: exclude})
	w.must(err)
	if hit == nil {
		return "nothing"
	}
	return fmt.Sprintf("%s %.2f", hit.Entity.Name(), hit.Distance)
}

func (w *world) wantHit(origin, direction vec, want string, exclude ...*engine.Entity) {
	w.t.Helper()
	got := w.hitAlong(origin, direction, exclude...)
	w.want(got == want, "the ray met %s, want %s", got, want)
}

func (w *world) walk(e *engine.Entity, delta vec) (grounded bool) {
	_, grounded, err := w.Physics().MoveCharacter(e, delta)
	w.must(err)
	return grounded
}

var (
	solid     = fields{}
	trigger   = fields{"trigger": true}
	capsule   = fields{"shape": "capsule"}
	dynamic   = fields{"lockRotation": true}
	kinematic = fields{"type": "kinematic"}
)
