package engine

import (
	"cmp"
	"errors"
	"image"
	"io/fs"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/internal/check"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// Check gives the problems of the scenes, prefabs and input map among a project's
// files. It leaves the world as it is, and runs no hook. While the scripts are
// broken, it checks only what does not depend on them.
func (w *World) Check(files []string) diag.List { return check.Problems(w.disk, w.checked(), files) }

// CheckInTurns is Check for a world that cannot wait: each call of next checks one file, until it is done. The scripts
// must not change meanwhile. The open scene is checked too, wherever it is. Without withScripts, nothing is held against the scripts.
// It also gives a few warnings that Check leaves out, since they are not to fail a build.
func (w *World) CheckInTurns(files []string, withScripts bool) (next func() (problems diag.List, done bool)) {
	advising := w.checked()
	advising.advises = true
	var view check.Engine = advising
	if !withScripts {
		view = scriptless{view}
	}
	return check.InTurns(w.disk, view, files, w.authored.Path)
}

// scriptless is a world that knows none of its scripts.
type scriptless struct{ check.Engine }

func (scriptless) ScriptNames() (names []string, complete bool) { return nil, false }
func (scriptless) Schema(string) *storage.Schema                { return nil }

// Prune removes from the files each value whose script has no field for it, and
// says what it removed. Values of the wrong type, and those of unknown scripts, stay.
func (w *World) Prune(files []string) (removed diag.List, err error) {
	return check.Prune(w.disk, w.checked(), files)
}

// checked is a world as package check sees it.
type checked struct {
	world   *World
	images  map[string]checkedImage // by path, since many sprites share one
	advises bool                    // it also warns of what must not fail a build
}

type checkedImage struct {
	size image.Point
	err  error
}

func (w *World) checked() checked { return checked{world: w, images: map[string]checkedImage{}} }

func (c checked) ScriptNames() (names []string, complete bool) { return c.world.run.store.typeNames() }

func (c checked) Schema(script string) *storage.Schema {
	if kind := c.world.run.store.Type(script); kind != nil {
		return kind.Schema()
	}
	return nil
}

func (c checked) Extends(script, base string) bool {
	return extends(c.world.run.store.Type(script), base)
}

// Build uses a world of its own, which never plays.
func (c checked) Build(scene *scenefile.Scene, kind scenefile.Kind) (entities []check.Entity, warnings diag.List) {
	options := c.world.options
	options.Tape = nil
	options.Report = func(warning *diag.Diagnostic) { warnings = append(warnings, warning) }
	scratch := NewWorld(options)
	defer scratch.Close()

	scene = c.world.withPresentNames(scene)
	var made *prefabCopy
	if kind == scenefile.AsPrefab {
		made = &prefabCopy{key: scene.Root, scripts: scene.Scripts.Scripts("")}
	}
	scratch.build(scene, made)
	if problem := scratch.depthProblem(); problem != nil && kind == scenefile.AsScene {
		warnings = append(warnings, problem)
	}
	if c.advises {
		warnings = append(warnings, c.world.namesakeWarnings(scene, c.world.disk.Read)...)
	}
	for _, e := range scratch.Entities() {
		if problem := c.spriteProblem(e); problem != nil {
			warnings = append(warnings, problem)
		}
		// With no other, it may be waiting for a script to give it one.
		if problem := e.jointProblem(); problem != nil && !errors.Is(problem, errNoOther) {
			warnings = append(warnings, warnOfJoint(e.component("joint").stored.Place, e, problem))
		}
		entity := check.Entity{Key: e.key, Name: e.name, CopyKey: e.copyKey}
		for _, component := range e.components {
			if component.kind != nil {
				entity.Components = append(entity.Components, check.Component{Schema: component.kind.schema, Stored: component.stored})
			}
		}
		for _, in := range e.instances {
			entity.Scripts = append(entity.Scripts, in.stored)
		}
		entities = append(entities, entity)
	}
	return entities, warnings
}

// depthProblem is for a 2D scene whose camera was left at the depth of its sprites. It may be nil.
func (w *World) depthProblem() *diag.Diagnostic {
	eye := w.ActiveCamera()
	if eye == nil {
		return nil
	}
	camera, forward := componentOf[Camera](eye), eye.WorldRotation().Rotate(mgl64.Vec3{0, 0, -1})
	for _, e := range w.Sprites() {
		depth := e.WorldPosition().Sub(eye.WorldPosition()).Dot(forward)
		if camera.Orthographic && math.Abs(depth) < camera.Near {
			return diag.Warnf(eye.component("camera").stored.Place,
				"the camera cannot see the sprite of %q, which is at its own depth; move the camera back, as to z = 10", cmp.Or(e.name, e.key))
		}
	}
	return nil
}

// spriteProblem says why an entity's sprite cannot be drawn as it is written, or is nil.
// Package check finds a file that is missing, as it does for any asset.
func (c checked) spriteProblem(e *Entity) *diag.Diagnostic {
	sprite := componentOf[Sprite](e)
	if sprite == nil || sprite.Image == "" {
		return nil
	}
	found, known := c.images[sprite.Image]
	if !known {
		decoded, err := c.world.ReadImage(sprite.Image)
		found.err = err
		if err == nil {
			found.size = decoded.Bounds().Size()
		}
		c.images[sprite.Image] = found
	}
	place := e.component("sprite").stored.Place
	switch {
	case !fs.ValidPath(imagePath(sprite.Image)) || errors.Is(found.err, fs.ErrNotExist):
		return nil
	case found.err != nil:
		return diag.Warnf(place, "sprite.image: %v", found.err)
	case found.size.X%sprite.Columns != 0 || found.size.Y%sprite.Rows != 0:
		return diag.Warnf(place, "sprite: %s is %d by %d pixels, which does not divide into %d by %d frames",
			sprite.Image, found.size.X, found.size.Y, sprite.Columns, sprite.Rows)
	}
	return nil
}
