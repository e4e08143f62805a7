package engine

import (
	"github.com/filbert/filbert/engine/internal/merge"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file keeps track of what each entity and instance was made from. A saved game
// records that, so that an updating load can tell what play has changed.

// madeFrom is what an instance was made from.
type madeFrom struct {
	scenefile.ScriptLink
	// loaded is true if it came from a saved game, which may have begun with other defaults than the code has now.
	loaded bool
	// loadedUnder is its type as it was at that load, or nil if there was none.
	loadedUnder *storage.Schema
	// owesAfterLoad is true until onAfterLoad has had its turn. Until then, its values have the form of GameVersion.
	owesAfterLoad bool
	held          merge.Held
}

// given lists what a spawn chooses for a prefab's root.
func (s Spawn) given() (parts []string) {
	if s.Position != nil {
		parts = append(parts, scenefile.GivenPosition)
	}
	if s.Rotation != nil {
		parts = append(parts, scenefile.GivenRotation)
	}
	if len(s.Fields) > 0 {
		for _, name := range sortedKeys(s.Fields) {
			parts = append(parts, scenefile.GivenField+name)
		}
	}
	return parts
}

// givenValues takes the spawn's fields as the root's scripts have stored them. It gives nil if there are none.
func (c *prefabCopy) givenValues() *storage.ScriptFields {
	if len(c.Fields) == 0 {
		return nil
	}
	values := &storage.ScriptFields{}
	for _, script := range c.scripts {
		for _, stored := range script.Fields {
			if _, given := c.Fields[stored.Name]; given && stored.File == "" {
				values.Fields = append(values.Fields, stored)
			}
		}
	}
	return values
}

// recordSources adds to a capture of some entities what they and their scripts were made from.
func (w *World) recordSources(game *scenefile.Scene, entities []*Entity) {
	present, settled := w.presentCode(), map[*scenefile.Scene]*scenefile.Scene{}
	settle := func(source *scenefile.Scene) *scenefile.Scene {
		if source != nil && settled[source] == nil {
			settled[source] = merge.Settled(source, present)
		}
		return settled[source]
	}
	saved := game.Saved
	saved.Source, saved.Defaults, saved.GameVersion = settle(w.run.source), jsonc.NewObject(), w.gameVersion()
	saved.ClassDefaults = merge.ClassDefaults(game, present)
	noted := map[*storage.Schema]bool{}
	for i, e := range entities {
		spec := game.Entities[i]
		spec.From = e.from
		spec.From.Source = settle(e.from.Source)
		for _, in := range e.instances {
			if in.doomed {
				continue
			}
			link := scenefile.ScriptLink{Number: in.from.Number, Defaults: in.firstDefaults(present), GameVersion: saved.GameVersion}
			// Values from a newer version of the game keep their number, or that version would convert them again.
			if in.from.owesAfterLoad || in.from.loaded && in.from.GameVersion > saved.GameVersion {
				link.GameVersion = in.from.GameVersion
			}
			if in.behavior != nil && link.Defaults != nil && saved.Defaults.Get(in.TypeName()) == nil {
				saved.Defaults.Set(in.TypeName(), link.Defaults)
			}
			if in.behavior != nil && !noted[in.kind.Schema()] {
				noted[in.kind.Schema()] = true
				saved.NoteFieldClasses(in.kind.Schema())
			}
			spec.ScriptLinks = append(spec.ScriptLinks, link)
		}
	}
}

// firstDefaults gives the defaults that the instance's fields have unless play has changed them, or nil if they are not known.
//
// Those are the code's, since a live reload makes such fields follow. But a plain load does not: if a game
// with `damage = 10` is loaded under `damage = 12` and saved again, its 10 is still no doing of play's.
func (in *Instance) firstDefaults(present code) *jsonc.Node {
	from := in.from
	switch {
	case from.loaded && (from.Defaults == nil || in.behavior == nil):
		return from.Defaults
	case in.behavior == nil:
		return jsonc.NewObject() // it has only what its files gave it
	case !from.loaded:
		return present.Defaults(in.kind.Schema())
	}
	schema := in.kind.Schema()
	now, atLoad := present.Defaults(schema), present.Defaults(schema)
	if from.loadedUnder != nil {
		atLoad = present.Defaults(from.loadedUnder)
	}
	if from.Defaults.Equal(atLoad) {
		return now
	}
	defaults := jsonc.NewObject()
	for i, field := range schema.Fields {
		data := merge.DefaultOf(&field, from.Defaults)
		_, wasSaved := in.stored.Bind(schema).Value(i)
		if editedSince := !merge.DefaultOf(&field, atLoad).Equal(now.Get(field.Name)); !wasSaved || editedSince && data != nil {
			data = now.Get(field.Name)
		}
		if data != nil {
			defaults.Set(field.Name, data)
		}
	}
	return defaults
}
