package main

import (
	"context"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
)

// Tile is a place in the maze, and in the world. Y is up.
type Tile struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// Maze has a mark for each tile: # is a hedge, . a nut, S the squirrel and F a fox. It never changes, so any goroutine may read it.
type Maze struct{ rows []string }

var level = &Maze{[]string{
	"###################",
	"#.   .  #.#  .   F#",
	"# ## ## # # ## ## #",
	"# #.           .# #",
	"# # # ### ### # # #",
	"#.  #    .    #  .#",
	"# # # ### ### # # #",
	"# #.           .# #",
	"# ## ## # # ## ## #",
	"#S   .  #.#  .   .#",
	"###################",
}}

// IsOpen reports whether a tile can be walked on.
func (m *Maze) IsOpen(t Tile) bool {
	return t.Y >= 0 && t.Y < len(m.rows) && t.X >= 0 && t.X < len(m.rows[0]) && m.rows[len(m.rows)-1-t.Y][t.X] != '#'
}

// Each visits the tiles that have a mark.
func (m *Maze) Each(mark string, visit func(tile Tile) error) (err error) {
	for row, marks := range m.rows {
		for x, found := range marks {
			if string(found) == mark && err == nil {
				err = visit(Tile{x, len(m.rows) - 1 - row})
			}
		}
	}
	return err
}

// Path gives the tiles of a shortest walk, without the first. It is empty if there is none.
func (m *Maze) Path(ctx context.Context, from, to Tile) (path []Tile, err error) {
	toward := map[Tile]Tile{to: to} // the search spreads from the goal, so each tile learns its next step
	for queue := []Tile{to}; len(queue) > 0 && m.IsOpen(to) && ctx.Err() == nil; queue = queue[1:] {
		at := queue[0]
		for _, next := range []Tile{{at.X + 1, at.Y}, {at.X - 1, at.Y}, {at.X, at.Y + 1}, {at.X, at.Y - 1}} {
			if _, seen := toward[next]; !seen && m.IsOpen(next) {
				toward[next], queue = at, append(queue, next)
			}
		}
	}
	for next, found := toward[from]; found && from != to; from, next = next, toward[next] {
		path = append(path, next)
	}
	return path, ctx.Err()
}

// Draw draws the hedges.
func (m *Maze) Draw(screen *ebiten.Image, camera ebiten.GeoM) {
	side := float32(camera.Element(0, 0))
	_ = m.Each("#", func(t Tile) error {
		x, y := camera.Apply(float64(t.X)-0.5, float64(t.Y)+0.5)
		vector.FillRect(screen, float32(x), float32(y), side, side, color.RGBA{0x24, 0x54, 0x33, 0xff}, false)
		vector.FillRect(screen, float32(x)+side/16, float32(y)+side/16, side*7/8, side*3/4, color.RGBA{0x3f, 0x86, 0x4a, 0xff}, false)
		return nil
	})
}
