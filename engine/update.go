package engine

import (
	"github.com/filbert/filbert/engine/internal/merge"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file is the updating load, which brings a saved game up to date with the present code and files.

// LoadOptions says how a saved game is loaded. The zero value gives back just what was saved.
type LoadOptions struct {
	// Update makes whatever play had not changed follow the code, the scene and the prefabs as they
	// are now. Entities added to those since appear, and those that play destroyed stay gone.
	// What the update adds, deletes or cannot tell is reported.
	Update bool
}

// updated gives a saved game with the edits since in it, and the scripts that those have added.
// It needs the new runtime, since the old one's defaults may have been read after play changed its variables.
func (w *World) updated(game *scenefile.Scene) (_ *scenefile.Scene, fresh map[*storage.ScriptFields]bool) {
	present := func(path string, kind scenefile.Kind) *scenefile.Scene {
		name, err := scenefile.CleanPath(path)
		var scene *scenefile.Scene
		if err == nil {
			scene, err = w.files.Expand(name, kind)
		}
		if err != nil {
			w.Report(diag.Warnf(diag.Place{File: game.Path}, "the update cannot read %s, so its entities stay as saved: %v", path, diag.From(err)[0]))
			return nil
		}
		if scene.Saved != nil {
			w.Report(diag.Warnf(diag.Place{File: game.Path}, "%s is a saved game now, so its entities stay as saved", path))
			return nil
		}
		return w.withPresentNames(scene)
	}
	result, err := merge.Game(game, present, w.presentCode(), w.disk.Limits)
	if err != nil {
		w.Report(diag.Errorf(diag.Place{File: game.Path}, "%s, so the game is loaded as it was saved", diag.From(err)[0].Message))
		return game, nil
	}
	w.Report(result.Notes)
	return result.Game, result.Fresh
}

// withPresentNames makes one script of a prefab's and its override, where one has a former name of the other.
func (w *World) withPresentNames(scene *scenefile.Scene) *scenefile.Scene {
	renamed, err := scene.WithPresentNames(func(written string) string {
		if kind := w.run.store.Type(written); kind != nil {
			return kind.Schema().Name
		}
		return written
	})
	if err != nil {
		w.Report(err)
		return scene
	}
	return renamed
}

// code is a world's types as package merge sees them. It is good for one save or load, during which they do not change.
type code struct {
	world    *World
	defaults map[*storage.Schema]*jsonc.Node
}

func (w *World) presentCode() code {
	return code{world: w, defaults: map[*storage.Schema]*jsonc.Node{}}
}

func (c code) Script(name string) *storage.Schema { return checked{world: c.world}.Schema(name) }

func (c code) Component(name string) *storage.Schema {
	if kind := c.world.options.Registry.component(name); kind != nil {
		return kind.schema
	}
	return nil
}

// classLanguage is a Language whose fields can hold the objects of classes.
type classLanguage interface {
	Classes() storage.Classes
	Statics(class string) *storage.Schema
}

func (c code) Class(name, base string) *storage.Class {
	if language, ok := c.world.options.Language.(classLanguage); ok {
		return language.Classes().Find(name, base)
	}
	return nil
}

func (c code) Statics(class string) *storage.Schema {
	if language, ok := c.world.options.Language.(classLanguage); ok {
		return language.Statics(class)
	}
	return nil
}

func (code) Encode(t storage.Type, value storage.Value) *jsonc.Node { return encodeField(t, value) }

func (c code) Defaults(schema *storage.Schema) *jsonc.Node {
	if c.defaults[schema] == nil {
		object := jsonc.NewObject()
		for _, field := range schema.Fields {
			if data := field.DefaultData(); data != nil && !field.Varies {
				object.Set(field.Name, data)
			}
		}
		c.defaults[schema] = object
	}
	return c.defaults[schema]
}
