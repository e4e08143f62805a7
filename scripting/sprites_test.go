package scripting_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
)

func blankPNG(width, height int) string {
	var file bytes.Buffer
	must(png.Encode(&file, image.NewGray(image.Rect(0, 0, width, height))))
	return file.String()
}

// spriteScene has an entity for each sprite, on lines 2, 3 and so on.
func spriteScene(sprites ...string) string {
	for i, sprite := range sprites {
		sprites[i] = fmt.Sprintf(`{ "id": "E%d", "components": { "sprite": %s } }`, i, sprite)
	}
	return "{ \"entities\": [\n" + strings.Join(sprites, ",\n") + "] }"
}

func TestCheckKnowsImages(t *testing.T) {
	sheet := blankPNG(64, 16)
	p := openProject(t, scripting.Options{}, map[string]string{
		"sheet.png": sheet, "cut.png": sheet[:len(sheet)-20], "wide.png": blankPNG(8193, 1), "widest.png": blankPNG(8192, 1),
		scripting.DefaultScene: spriteScene(
			`{ "image": "shet.png" }`, `{ "image": "sheet.png", "columns": 5 }`, `{ "image": "cut.png" }`, `{ "image": "wide.png" }`, `{ "image": "../a.png" }`,
			`{ "image": "sheet.png", "columns": 4 }`, `{ "image": "widest.png" }`, `{}`),
	})
	wanted := []string{`did you mean "sheet.png"`, "64 by 16 pixels, which does not divide into 5 by 1 frames", "cut.png is damaged", "the limit is 8192", "not a path inside"}
	problems := p.scripts.Check()
	if len(problems) != len(wanted) {
		t.Fatalf("want %d problems, got:\n%v", len(wanted), problems)
	}
	for i, want := range wanted {
		if !strings.Contains(problems[i].Error(), want) || problems[i].Line != i+2 {
			t.Errorf("want %q on line %d, got %v", want, i+2, problems[i])
		}
	}
}

func TestHostReadsImagesFromABundle(t *testing.T) {
	source := openProject(t, scripting.Options{}, map[string]string{"art/a.png": blankPNG(8, 4), scripting.DefaultScene: spriteScene(`{ "image": "./art/a.png" }`)})
	_, options := source.pack()
	p := playProject(t, options, nil)
	sprite, _ := engine.Component[engine.Sprite](p.world.Sprites()[0])
	picture, err := p.world.ReadImage(sprite.Cutout().Path)
	p.check(err)
	if size := picture.Bounds().Size(); size != image.Pt(8, 4) || len(p.problems) > 0 {
		t.Errorf("the image is %v; reported: %v", size, p.problems)
	}
}

func TestHostHearsOfASavedAsset(t *testing.T) {
	p := openProject(t, scripting.Options{Watch: true}, map[string]string{"art/a.png": blankPNG(1, 1), "b.png": blankPNG(1, 1)})
	var heard []string
	p.world.Close()
	p.world = p.scripts.NewWorld(scripting.WorldOptions{AssetChanged: func(path string) { heard = append(heard, path) }})
	p.write("game.ts", "")
	p.write("art/a.png", blankPNG(2, 2))
	p.syncUntil(func() bool {
		picture, err := p.world.ReadImage("art/a.png")
		return len(heard) > 0 && err == nil && picture.Bounds().Dx() == 2
	})
	p.write("c.wav", "")
	p.check(p.world.Reload())
	if !slices.Equal(slices.Compact(heard), []string{"art/a.png", "c.wav"}) {
		t.Errorf("the host heard of %q", heard)
	}
}

// ownSprite is a component that a host had before Filbert had one.
type ownSprite struct {
	Atlas string `field:"atlas"`
	Frame string `field:"frame"`
}

func TestHostsOwnSpriteWins(t *testing.T) {
	var natives engine.Registry
	must(natives.AddComponent("sprite", &ownSprite{}))
	if natives.AddComponent("sprite", &ownSprite{}) == nil {
		t.Error("a host added two components of one name")
	}
	p := playProject(t, scripting.Options{Natives: &natives}, map[string]string{scripting.DefaultScene: spriteScene(`{ "atlas": "town", "frame": "idle" }`)})
	p.eval(`Scene.find("E0").sprite.frame = "walk"`)
	if got, _ := engine.Component[ownSprite](p.world.ByKey("E0")); got != (ownSprite{"town", "walk"}) {
		t.Errorf("the host's component is %+v", got)
	}
	if problems := append(p.scripts.Check(), p.problems...); len(problems) > 0 || len(p.world.Sprites()) > 0 {
		t.Errorf("%d built-in sprites; reported: %v", len(p.world.Sprites()), problems)
	}

	var capital engine.Registry
	must(capital.AddComponent("Sprite", &ownSprite{}))
	for _, registry := range []*engine.Registry{&natives, &capital} {
		typings := new(glue.Registry).Declarations(registry)
		if strings.Count(typings, "interface SpriteComponent") != 1 || !strings.Contains(typings, "atlas: string") {
			t.Error("the typings do not have the host's component alone")
		}
	}
}

func TestHostsOwnCallsWin(t *testing.T) {
	own := func(name string) glue.Call {
		return glue.Call{Name: name, Func: func() string { return "own " + name }}
	}
	play := func(calls *glue.Registry, expression, want string) {
		t.Helper()
		p := playProject(t, scripting.Options{Calls: calls}, map[string]string{
			scripting.DefaultScene: crowd("Menu", 1),
			"menu.ts":              `import { UI } from "filbert"; export class Menu extends Script { onUpdate() { console.log([` + expression + `].join()); } }`,
		})
		p.steps(1)
		if !slices.Equal(p.logs, []string{want}) {
			t.Errorf("%s gives %q, want %q; %v", expression, p.logs, want, p.problems)
		}
		if typings := calls.Declarations(nil); strings.Count(typings, "const UI:") != 1 || strings.Count(typings, "  button(") != 1 {
			t.Error("the typings do not have one UI, with one button")
		}
	}
	var calls glue.Registry
	must(calls.Add(own("UI_Toast"), own("Camera_Shake"), own("CameraComponent_WorldToScreen")))
	play(&calls, `UI.toast(), UI.button("A", 0, 0, 1, 1)`, "own UI_Toast,false")
	must(calls.Add(own("UI_Button")))
	play(&calls, `UI.toast(), UI.button()`, "own UI_Toast,own UI_Button")
	play(&glue.Registry{}, `UI.button("A", 0, 0, 1, 1)`, "false")
	if calls.Add(own("UI_Button")) == nil || calls.Add(own("Draw_Image")) == nil {
		t.Error("a host added a call twice, or under a name that it could never have had")
	}
}
