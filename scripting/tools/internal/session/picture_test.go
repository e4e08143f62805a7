package session

import (
	"errors"
	"testing"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/tools/internal/web"
)

func TestOnlyTheBuiltInSpriteHidesACollider(t *testing.T) {
	var own engine.Registry
	if err := own.AddComponent("sprite", &struct{}{}); err != nil {
		t.Fatal(err)
	}
	for registry, want := range map[*engine.Registry]web.Finish{nil: web.Hidden, &own: web.Wire} {
		world := engine.NewWorld(engine.Options{Registry: registry})
		defer world.Close()
		if err := world.Play(); err != nil {
			t.Fatal(err)
		}
		coin, err := world.Create("Coin")
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(coin.SetComponent("sprite", nil), coin.SetComponent("collider", engine.Fields{"trigger": true})); err != nil {
			t.Fatal(err)
		}
		var picture web.Picture
		capture(world, &picture)
		if got := picture.Entities[0]; got.Look.Finish != want || got.Sprite.Present != (registry == nil) {
			t.Errorf("want the finish %v, got %+v", want, got)
		}
	}
}
