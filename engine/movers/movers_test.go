package movers_test

import (
	"errors"
	"math"
	"testing"
	"testing/fstest"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/movers"
	"github.com/filbert/filbert/engine/physics"
	"github.com/filbert/filbert/engine/physics/arcade"
)

const scene = `{ "entities": [
	{ "id": "floor", "transform": { "position": [0, -0.5, 0] }, "components": { "collider": { "size": [50, 1, 50] } } },
	{ "id": "wall", "transform": { "position": [3.5, 0, 0] }, "components": { "collider": { "size": [1, 20, 50] } } },
	{ "id": "walker", "tags": ["player"], "transform": { "position": [0, 2, 0] },
	  "components": { "collider": { "shape": "sphere" }, "body": { "type": "kinematic" } }, "scripts": [{ "type": "CharacterMover" }] },
	{ "id": "glider", "scripts": [{ "type": "DrivenMover", "fields": { "speed": 10 } }] } ] }`

func TestMoversFollowInputOnlyWhenDriven(t *testing.T) {
	registry := &engine.Registry{}
	w := engine.NewWorld(engine.Options{
		Files: fstest.MapFS{"scene.json": {Data: []byte(scene)}}, Registry: registry,
		Physics: func() (physics.Backend, error) { return arcade.New(), nil },
	})
	defer w.Close()
	if err := errors.Join(movers.Register(registry), w.Open("scene.json"), w.Play()); err != nil {
		t.Fatal(err)
	}
	after := func(steps int, key string, x, y, z float64) {
		t.Helper()
		for range steps {
			w.Step()
		}
		if at := w.ByKey(key).Position(); max(math.Abs(at[0]-x), math.Abs(at[1]-y), math.Abs(at[2]-z)) > 0.1 {
			t.Errorf("the %s is at %v, not (%v, %v, %v)", key, at, x, y, z)
		}
	}
	w.Input().Hold("MoveX", 1)
	after(60, "walker", 2.5, 0.5, 0)
	after(0, "glider", 0, 0, 0)
	w.Input().Hold("Jump", 1)
	after(20, "walker", 2.5, 0.5+8*8/(2*24.0), 0)
	after(40, "walker", 2.5, 0.5, 0)
	w.SetDriven(w.ByKey("glider"))
	w.Input().Hold("MoveY", 1)
	after(60, "glider", 10/math.Sqrt2, 0, -10/math.Sqrt2)
	after(0, "walker", 2.5, 0.5, 0)
}
