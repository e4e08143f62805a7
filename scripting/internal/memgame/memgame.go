// Package memgame plays a project that is held in memory, for tests. It uses only what a host can use.
package memgame

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"github.com/filbert/filbert/scripting"
	_ "github.com/filbert/filbert/scripting/internal/tier/tiertest" // for its flag
	"github.com/filbert/filbert/storage/diag"
)

// Files is a project: the text of each file, by its path.
type Files map[string]string

// String gives the files as a text archive.
func (f Files) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(f)) {
		fmt.Fprintf(&text, "-- %s --\n%s\n", name, strings.TrimRight(f[name], "\n"))
	}
	return text.String()
}

// Commented gives the same project with comment lines at the top of each script, which move all its code down.
func (f Files) Commented(lines int) Files {
	commented := maps.Clone(f)
	for name, text := range f {
		if strings.HasSuffix(name, ".ts") {
			commented[name] = strings.Repeat("// saved\n", lines) + text
		}
	}
	return commented
}

func (f Files) writeTo(folder fstest.MapFS) {
	for name, text := range f {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
}

// Game is one world, in Play.
type Game struct {
	World *scripting.World
	// Log is what scripts have logged.
	Log []string
	// Report is that of the last reload.
	Report *scripting.ReloadReport

	folder   fstest.MapFS
	scripts  *scripting.ScriptEngine
	problems diag.List
}

// patient keeps a busy machine from looking like a runaway script.
var patient = scripting.Limits{Budget: 20 * time.Second}

// Play builds a project and plays its main scene.
func Play(files Files) (*Game, error) { return PlayWith(files, scripting.Options{}) }

// PlayWith is Play with options, of which it sets the files and the time budget.
func PlayWith(files Files, options scripting.Options) (*Game, error) {
	folder := fstest.MapFS{}
	files.writeTo(folder)
	options.Files = folder
	return play(options, folder)
}

// PlayBundle packs a project, and plays the bundle.
func PlayBundle(files Files) (*Game, error) { return PlayBundleWith(files, scripting.Options{}) }

// PlayBundleWith is PlayBundle with options, of which it sets the bundle and the time budget.
func PlayBundleWith(files Files, options scripting.Options) (*Game, error) {
	folder := fstest.MapFS{}
	files.writeTo(folder)
	scripts, err := scripting.New(scripting.Options{Files: folder, Limits: patient})
	if err != nil {
		return nil, err
	}
	defer scripts.Close()
	packed, err := scripts.Pack()
	if err != nil {
		return nil, err
	}
	const name = "game.filbert"
	options.Bundle, err = scripting.OpenBundle(fstest.MapFS{name: {Data: packed}}, name)
	if err != nil {
		return nil, err
	}
	return play(options, nil)
}

func play(options scripting.Options, folder fstest.MapFS) (*Game, error) {
	options.Limits.Budget = patient.Budget
	scripts, err := scripting.New(options)
	if err != nil {
		return nil, err
	}
	g := &Game{folder: folder, scripts: scripts}
	g.World = scripts.NewWorld(scripting.WorldOptions{
		Seed:     1,
		Log:      func(_, text string) { g.Log = append(g.Log, text) },
		Report:   func(problem *diag.Diagnostic) { g.problems = append(g.problems, problem) },
		Reloaded: func(report *scripting.ReloadReport) { g.Report = report },
	})
	err = g.World.Open(scripting.DefaultScene)
	if err == nil {
		err = g.World.Play()
	}
	if err := errors.Join(g.Err(), err); err != nil {
		g.Close()
		return nil, err
	}
	return g, nil
}

// Remove deletes a file, for the next Save to find.
func (g *Game) Remove(name string) { delete(g.folder, name) }

// Save writes files and reloads. A game that plays a bundle cannot.
func (g *Game) Save(files Files) error {
	files.writeTo(g.folder)
	return g.World.Reload()
}

// Call calls a method of the first script of a type, and gives the result as text.
func (g *Game) Call(script, method string) (string, error) {
	for _, entity := range g.World.Entities() {
		if handle, err := g.World.Script(entity.ID(), script); err == nil {
			result, err := handle.Call(method)
			return fmt.Sprint(result), err
		}
	}
	return "", fmt.Errorf("no entity has the script %s", script)
}

// Err gives the errors that have been reported so far, without the warnings.
func (g *Game) Err() error { return g.problems.Err() }

// Problems gives the errors and warnings that have been reported so far.
func (g *Game) Problems() diag.List { return g.problems }

// Close ends the game.
func (g *Game) Close() {
	g.World.Close()
	g.scripts.Close()
}
