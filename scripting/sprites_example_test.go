package scripting_test

import (
	"fmt"
	"image"
	"testing/fstest"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting"
)

// A host that draws sprites itself, and loads an image again once it has been saved.
func Example_sprites() {
	scripts, err := scripting.New(scripting.Options{Files: fstest.MapFS{
		"hero.png":        {Data: []byte(blankPNG(64, 16))},
		"main.scene.json": {Data: []byte(`{ "entities": [{ "name": "Hero", "components": { "sprite": { "image": "hero.png", "columns": 4, "frame": 1 } } }] }`)},
	}})
	must(err)
	drawQuad := func(_ *engine.Entity, _ engine.Sprite, cutout engine.Cutout, texture image.Image) {
		fmt.Println(texture.Bounds(), cutout.From, cutout.To)
	}

	textures := map[string]image.Image{}
	world := scripts.NewWorld(scripting.WorldOptions{AssetChanged: func(path string) { delete(textures, path) }})
	defer world.Close()
	must(world.Open("main.scene.json"))

	for _, entity := range world.Sprites() {
		sprite, _ := engine.Component[engine.Sprite](entity)
		cutout := sprite.Cutout()
		if cutout.Path != "" && textures[cutout.Path] == nil {
			textures[cutout.Path], err = world.ReadImage(cutout.Path)
			must(err)
		}
		drawQuad(entity, sprite, cutout, textures[cutout.Path])
	}
	// Output: (0,0)-(64,16) [0.25 0] [0.5 1]
}
