package ebitengine

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gomono"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// overlayLines keeps most of the game in sight.
const overlayLines = 12

var overlayFont = builtInFont(gomono.TTF)

// DrawErrors shows what is wrong now, if anything is: a save that does not build or load,
// scripts that have faulted, and broken scenes, prefabs and input maps.
func (g *Game) DrawErrors(screen *ebiten.Image) {
	if g.HideErrors {
		return
	}
	problems := g.files.addTo(diag.From(g.World.Err()), g.World.Options().Files)
	for _, fault := range g.World.Behaviors().Faults() {
		if fault.Script != "" || fault.Line > 0 { // not a slip at the console
			problems = append(problems, &fault)
		}
	}
	if len(problems) == 0 {
		return
	}
	size := g.viewOf(screen).size
	face := text.GoTextFace{Source: overlayFont(), Size: max(10, float64(int(size.Y()/40)))}
	margin := face.Size
	// Each letter of this font is as wide as any other.
	columns := int((size.X() - 2*margin) / text.AdvanceAt("m", 1, &face))
	lines := overlayText(problems, columns)

	height := 2*margin + face.Size*lineHeight*float64(len(lines))
	panel := engine.DrawCommand{Kind: engine.DrawRect, Color: storage.RGBA{0.35, 0.02, 0.05, 0.92}}
	g.drawBox(screen, panel, mgl64.Vec2{}, mgl64.Vec2{size.X(), height})
	drawText(screen, engine.DrawCommand{Text: strings.Join(lines, "\n"), Color: storage.RGBA{1, 1, 1, 1}}, face, mgl64.Vec2{margin, margin}, 0)
}

// overlayText shows the first problem, since the rest often follow from it.
func overlayText(problems diag.List, columns int) []string {
	rendered := strings.ReplaceAll(strings.TrimSuffix(fmt.Sprintf("%.*s", overlayLines*max(columns, 1), problems[0].Render()), "\n"), "\t", "  ")
	lines := strings.Split(wrap(rendered, func(line string) bool { return utf8.RuneCountInString(line) <= columns }), "\n")
	advice := "Fix it and save. Nothing is lost."
	if len(problems) > 1 {
		advice = fmt.Sprintf("And %d more. %s", len(problems)-1, advice)
	}
	return append(lines[:min(len(lines), overlayLines)], "", advice)
}

// fileErrors holds the errors of JSON files. The world tells of one only once, so it stands until its file changes.
type fileErrors []fileError

const maxFileErrors = 100

type fileError struct {
	problem *diag.Diagnostic
	stamp   string
}

func (f *fileErrors) note(problem *diag.Diagnostic, files fs.FS) {
	if problem.IsError() && path.Ext(problem.File) == ".json" && len(*f) < maxFileErrors {
		*f = append(*f, fileError{problem, stampOf(files, problem.File)})
	}
}

// addTo adds those that stand and that problems lacks, and forgets the rest.
func (f *fileErrors) addTo(problems diag.List, files fs.FS) diag.List {
	*f = slices.DeleteFunc(*f, func(e fileError) bool {
		listed := slices.ContainsFunc(problems, func(other *diag.Diagnostic) bool { return other.Error() == e.problem.Error() })
		if listed || e.stamp != stampOf(files, e.problem.File) {
			return true
		}
		problems = append(problems, e.problem)
		return false
	})
	return problems
}

func stampOf(files fs.FS, name string) string {
	info, err := fs.Stat(files, name)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}
