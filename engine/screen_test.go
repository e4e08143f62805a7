package engine_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
)

func TestCutoutPicksAndFlipsAFrame(t *testing.T) {
	for _, c := range []struct {
		sprite   engine.Sprite
		from, to mgl64.Vec2
	}{
		{engine.Sprite{}, mgl64.Vec2{0, 0}, mgl64.Vec2{1, 1}},
		{engine.Sprite{Columns: 4, Rows: 2, Frame: 5}, mgl64.Vec2{0.25, 0.5}, mgl64.Vec2{0.5, 1}},
		{engine.Sprite{Columns: 4, Rows: 2, Frame: 9}, mgl64.Vec2{0.25, 0}, mgl64.Vec2{0.5, 0.5}},
		{engine.Sprite{Columns: 4, Rows: 2, Frame: -1}, mgl64.Vec2{0.75, 0.5}, mgl64.Vec2{1, 1}},
		{engine.Sprite{Columns: 4, Rows: 2, FlipX: true}, mgl64.Vec2{0.25, 0}, mgl64.Vec2{0, 0.5}},
		{engine.Sprite{Columns: 4, Rows: 2, FlipY: true}, mgl64.Vec2{0, 0.5}, mgl64.Vec2{0.25, 0}},
	} {
		c.sprite.Image = `.\art\a.png`
		if got := c.sprite.Cutout(); got != (engine.Cutout{Path: "art/a.png", From: c.from, To: c.to}) {
			t.Errorf("%+v gives %+v", c.sprite, got)
		}
	}
}

func TestSpritesComeInDrawOrder(t *testing.T) {
	f := newFixture(t, engine.Options{}, files{sceneFile: `{ "entities": [
		{ "id": "top", "transform": { "position": [0, 0, -9] }, "components": { "sprite": { "order": 1 } } },
		{ "id": "near", "transform": { "position": [0, 0, 1] }, "components": { "sprite": {} } },
		{ "id": "old", "components": { "sprite": {} } },
		{ "id": "young", "components": { "sprite": {} } },
		{ "id": "hidden", "components": { "sprite": { "visible": false } } },
		{ "id": "off", "active": false, "components": { "sprite": {} } },
		{ "id": "eye", "components": { "camera": {} } }
	] }`}, nil).play()
	expect := func(want string) {
		t.Helper()
		var keys []string
		for _, e := range f.Sprites() {
			keys = append(keys, e.Key())
		}
		if got := strings.Join(keys, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	expect("old young near top")
	f.must(f.ByKey("eye").SetRotation(mgl64.Quat{V: mgl64.Vec3{0, 1, 0}})) // it looks from behind
	expect("near old young top")
}

func TestWorldToScreenUndoesPointerRay(t *testing.T) {
	f := newFixture(t, engine.Options{}, files{sceneFile: `{ "entities": [{ "id": "eye", "components": { "camera": {} } }] }`}, nil).play()
	eye, random := f.ByKey("eye"), rand.New(rand.NewPCG(1, 2))
	vector := func() mgl64.Vec3 { return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()} }
	for i := range 100 {
		f.must(eye.SetComponent("camera", engine.Fields{"orthographic": i%2 == 0, "height": 1 + 20*random.Float64(), "fov": 10 + 100*random.Float64()}))
		f.must(eye.SetPosition(vector()))
		f.must(eye.SetRotation(mgl64.QuatRotate(random.NormFloat64(), vector().Normalize())))
		pointer := engine.Pointer{X: random.Float64(), Y: random.Float64(), Aspect: 0.5 + random.Float64()}
		f.Input().SetPointer(pointer)
		f.Step()
		origin, direction, _ := f.PointerRay()
		place, inFront := eye.WorldToScreen(origin.Add(direction.Mul(7)))
		if !inFront || place.Sub(mgl64.Vec2{pointer.X, pointer.Y}).Len() > 1e-9 {
			t.Fatalf("case %d: the ray through %v is shown at %v, %v", i, pointer, place, inFront)
		}
		if _, inFront := eye.WorldToScreen(origin.Sub(direction)); inFront {
			t.Fatalf("case %d: a point behind the camera has a place", i)
		}
	}
}

func TestButtonsTakeWholeClicksOnly(t *testing.T) {
	var notes journal
	// From left to right: 0.1 is on the first alone, 0.3 on both, 0.5 on the second alone, and 0.9 on neither.
	buttons := []engine.Button{{Label: "first", Extent: mgl64.Vec2{0.4, 1}}, {Label: "second", At: mgl64.Vec2{0.2, 0}, Extent: mgl64.Vec2{0.4, 1}}}
	f := newFixture(t, engine.Options{}, nil, hooks(func(hook engine.Hook, tick engine.Tick) {
		if hook == engine.OnRender {
			tick.World.Draw(engine.DrawCommand{Kind: engine.DrawText, Text: "backdrop"})
		}
		for _, button := range buttons {
			if hook == engine.OnUpdate && tick.World.Button(button) {
				notes.note(button.Label)
			}
		}
	})).play()
	f.spawn("Menu", "Hooked")
	mouse := func(x, level float64) {
		f.Input().SetPointer(engine.Pointer{X: x, Y: 0.5, Aspect: 1})
		f.Input().SetControl(engine.PointerButton, level)
	}
	for _, drag := range []struct {
		from, to float64
		want     string
	}{{0.1, 0.15, "first"}, {0.3, 0.3, "first"}, {0.5, 0.5, "second"}, {0.1, 0.9, ""}, {0.9, 0.1, ""}, {0.1, 0.5, ""}} {
		mouse(drag.from, 1)
		f.steps(2)
		notes.expect(t, "")
		mouse(drag.to, 0)
		f.steps(2)
		notes.expect(t, drag.want)
	}

	mouse(0.1, 1)
	mouse(0.1, 0)
	mouse(0.5, 1) // before any step has seen the click
	f.steps(2)
	notes.expect(t, "first")
	f.Input().ReleaseControls()
	mouse(0.5, 0)
	f.steps(2)
	notes.expect(t, "")

	f.Render(0)
	var texts []string
	for _, command := range f.Drawn() {
		texts = append(texts, command.Text)
	}
	if want := []string{"backdrop", "", "second", "", "first"}; !slices.Equal(texts, want) {
		t.Errorf("drawn in the order %q, want %q", texts, want)
	}
}
