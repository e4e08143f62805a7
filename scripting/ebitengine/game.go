// Package ebitengine plays a Filbert world in an Ebitengine window: input, sprites, Draw, buttons, sound and
// an overlay of errors. It is a module of its own, so that no other host depends on Ebitengine.
//
// A [Game] is a whole [ebiten.Game]. A game that has its own calls Update from its Update, and from its
// Draw whichever of the Draw… methods it wants, around its own layers. All of them belong to Ebitengine's goroutine.
package ebitengine

import (
	"image"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/ebitengine/internal/mixer"
	"github.com/filbert/filbert/storage/diag"
)

// Game joins one world to the window. Make it with [New].
type Game struct {
	// World is the world. Open a scene in it, then Play.
	World *scripting.World
	// Frame is what Update advances the world with. It is World.Frame until you set it, as to that of a tools.Session.
	Frame func(seconds float64) (steps int)
	// Font is for Draw.text and buttons. If it is nil, they use Go Medium.
	Font *text.GoTextFaceSource
	// HideErrors turns DrawErrors off, as for a release.
	HideErrors bool

	screen   image.Point // the size of the last one
	updated  time.Time
	controls controls
	textures textures
	speaker  *speaker
	files    fileErrors
}

// New makes a world for the window. If options has no Audio, the world's sounds go to the speakers.
func New(scripts *scripting.ScriptEngine, options scripting.WorldOptions) *Game {
	g := &Game{speaker: &speaker{clips: map[string]*mixer.Clip{}}}
	if options.Audio == nil {
		options.Audio = g.speaker
	}
	g.World = scripts.NewWorld(options)
	g.Frame, g.speaker.world = g.World.Frame, g.World
	g.textures = textures{world: g.World, byPath: map[string]*texture{}}
	g.World.Observe(scripting.Listener{AssetChanged: g.textures.markStale})
	g.World.Observe(scripting.Listener{AssetChanged: g.speaker.forget, Report: func(problem *diag.Diagnostic) { g.files.note(problem, g.World.Options().Files) }})
	return g
}

// Close ends the sounds and closes the world.
func (g *Game) Close() {
	g.speaker.close()
	g.World.Close()
}

// Update gives the world the keyboard, mouse, first finger and first gamepad, and advances it by one tick.
// A script's mistake is no error here, so it always returns nil.
func (g *Game) Update() error {
	g.controls.feed(g.World.Input(), g.screen)
	g.Frame(g.takeTick())
	return nil
}

// takeTick gives the seconds that this Update stands for.
func (g *Game) takeTick() float64 {
	last := g.updated
	g.updated = time.Now()
	switch tps := ebiten.TPS(); {
	case tps > 0:
		return 1 / float64(tps)
	case last.IsZero():
		return 0
	}
	return g.updated.Sub(last).Seconds()
}

// Draw draws everything: DrawBackground, DrawSprites, DrawFigures and DrawErrors.
func (g *Game) Draw(screen *ebiten.Image) {
	g.DrawBackground(screen)
	g.DrawSprites(screen)
	g.DrawFigures(screen)
	g.DrawErrors(screen)
}

// Layout makes the screen the whole window, in the monitor's own pixels.
func (g *Game) Layout(width, height int) (int, int) {
	scale := ebiten.Monitor().DeviceScaleFactor()
	g.screen = image.Pt(max(1, int(float64(width)*scale)), max(1, int(float64(height)*scale)))
	return g.screen.X, g.screen.Y
}
