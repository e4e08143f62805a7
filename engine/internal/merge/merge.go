// Package merge brings edits of scenes, prefabs and defaults into what play has made of them.
//
// It compares three versions of each entity: before, as the files had it when play made it;
// played, as it is in the game; and after, as the files have it now. What play has changed
// is kept, and what play has not changed follows the edit:
//
//	before   { "position": [0, 0, 0], "hp": 10, "speed": 1 }
//	played   { "position": [4, 0, 0], "hp": 10, "speed": 1 }
//	after    { "position": [0, 2, 0], "hp": 12, "speed": 1 }
//	result   { "position": [4, 0, 0], "hp": 12, "speed": 1 }
//
// It works on stored data alone, and changes none of its inputs. [Game] gives a saved game
// to build a world from, and [Live] gives the changes to make to a world that is playing.
package merge

import (
	"cmp"
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// Code is what a merge needs to know of the present code.
type Code interface {
	// Script and Component find a type by its present or former name, or give nil.
	Script(name string) *storage.Schema
	Component(name string) *storage.Schema
	// Class is [storage.Classes.Find].
	Class(name, base string) *storage.Class
	// Statics gives the static fields of a class, or nil.
	Statics(class string) *storage.Schema
	// Defaults gives a type's defaults as an object. It leaves out those that vary from instance to instance.
	Defaults(schema *storage.Schema) *jsonc.Node
	// Encode gives a value as a saved game holds it.
	Encode(t storage.Type, value storage.Value) *jsonc.Node
}

// Files gives a scene or a prefab as it is now. For nil, what was made from it stays as it is.
type Files func(path string, kind scenefile.Kind) *scenefile.Scene

// Versions gives the two versions of the file at path. source is what play has on record of it, or nil.
// before is nil if it is not known. If after is nil, what was made from the file stays as it is.
type Versions func(source *scenefile.Scene, path string, kind scenefile.Kind) (before, after *scenefile.Scene)

// Result is a game with the edits in it.
type Result struct {
	Game *scenefile.Scene
	// Fresh holds the scripts of Game that the edits have added.
	Fresh map[*storage.ScriptFields]bool
	// Notes says what came and went, which edits do not apply, and what could not be told.
	Notes diag.List
}

// entity is one entity of the result, in the making.
type entity struct {
	key                   string
	played, before, after *scenefile.Entity // each may be nil
	copy                  *copyOfFile       // nil unless a file that can be read has made it
	// parent is the one in the result. playedParent is the one in play, and refuge
	// is the nearest of its ancestors in play that the edits have not deleted.
	parent, playedParent, refuge *entity
	deleted                      bool

	placing
	result *scenefile.Entity
}

type file struct {
	path string
	kind scenefile.Kind
}

type merger struct {
	played   *scenefile.Scene
	versions Versions
	code     Code
	data     *dataMerger

	entities     []*entity // the played ones, and in the end those of the result
	byKey        map[string]*entity
	deletedKeys  map[string]bool
	copies       []*copyOfFile
	presentFiles map[file]*scenefile.Scene
	pairings     map[[2]*scenefile.Scene]*pairing

	result Result
	notes  notes
}

// Game merges the present files and code into a captured game, whose sources are [Settled].
// It fails only if the result would pass a limit.
func Game(played *scenefile.Scene, files Files, code Code, limits scenefile.Limits) (Result, error) {
	m := newMerger(played, code)
	m.versions = func(source *scenefile.Scene, path string, kind scenefile.Kind) (_, _ *scenefile.Scene) {
		return source, m.present(files, path, kind)
	}
	if err := m.settleEntities(limits, "the update"); err != nil {
		return Result{}, err
	}
	m.write()
	m.writeValuesApart()
	m.result.Notes = m.notes.list(played.Path)
	return m.result, nil
}

func newMerger(played *scenefile.Scene, code Code) *merger {
	saved := *played.Saved
	saved.Statics = saved.PlayedStatics()
	m := &merger{
		played: played, code: code, byKey: map[string]*entity{}, deletedKeys: map[string]bool{},
		presentFiles: map[file]*scenefile.Scene{}, pairings: map[[2]*scenefile.Scene]*pairing{},
		result: Result{
			Game:  &scenefile.Scene{Path: played.Path, Saved: &saved, Unknown: played.Unknown, Warnings: slices.Clone(played.Warnings)},
			Fresh: map[*storage.ScriptFields]bool{},
		},
	}
	m.data = newDataMerger(code, &saved, &m.notes)
	return m
}

// settleEntities decides which entities there are, in what order and under which parents. An error calls the merge what.
func (m *merger) settleEntities(limits scenefile.Limits, what string) error {
	m.readPlayed()
	m.findCopies()
	for _, c := range m.copies {
		m.pairEntities(c)
	}
	for _, c := range m.copies {
		m.addEntities(c)
	}
	m.arrange()
	at := diag.Place{File: m.played.Path}
	if len(m.entities) > limits.Entities {
		return diag.Errorf(at, "%s would make more entities than the limit of %d in a world", what, limits.Entities)
	}
	m.settleParents()
	if m.deeperThan(limits.HierarchyDepth) {
		return diag.Errorf(at, "%s would nest the hierarchy deeper than the limit of %d", what, limits.HierarchyDepth)
	}
	return nil
}

func (m *merger) readPlayed() {
	for _, spec := range m.played.Entities {
		e := &entity{key: spec.Key, played: spec}
		m.entities, m.byKey[e.key] = append(m.entities, e), e
	}
	for _, e := range m.entities {
		if e.played.Parent >= 0 {
			e.playedParent = m.entities[e.played.Parent]
		}
	}
}

// arrange puts the result's entities in order. Those of one copy stay together, in the order of their file.
func (m *merger) arrange() {
	var ordered []*entity
	placed := map[*copyOfFile]bool{}
	place := func(c *copyOfFile) {
		if !placed[c] {
			placed[c] = true
			for _, spec := range c.after.Entities {
				if e := c.byAfter[spec.Key]; e != nil && e.copy == c {
					ordered = append(ordered, e)
				}
			}
		}
	}
	for _, c := range m.copies {
		if !c.hasSurvivors {
			place(c)
		}
	}
	for _, e := range m.entities {
		switch {
		case e.copy != nil:
			place(e.copy)
		case !e.deleted:
			ordered = append(ordered, e)
		}
	}
	m.entities = ordered
}

func (m *merger) write() {
	game := m.result.Game
	positions := map[*entity]int{nil: -1}
	for i, e := range m.entities {
		positions[e] = i
	}
	for _, e := range m.entities {
		e.result = e.merged()
		e.result.Parent = positions[e.parent]
		if e.copy != nil {
			m.mergeComponents(e)
		}
		m.mergeScripts(e)
		if e.copy != nil && e.copy.guessed {
			m.noteDoubts(e)
		}
		game.Entities = append(game.Entities, e.result)
	}
}

// merged gives the entity of the result, but for its parent, components and scripts.
func (e *entity) merged() *scenefile.Entity {
	spec := *cmp.Or(e.played, e.after)
	spec.Key = e.key
	local := e.local()
	spec.Position, spec.Rotation, spec.Scale = local.position, local.rotation, local.scale
	if e.copy != nil {
		spec.Origin = e.after.Origin
		spec.From = scenefile.Link{Source: e.copy.after, Key: e.after.Key, Given: spec.From.Given, GivenValues: spec.From.GivenValues}
	}
	if e.before != nil {
		spec.Name = follow(e.before.Name, e.played.Name, e.after.Name)
		spec.Active = follow(e.before.Active, e.played.Active, e.after.Active)
		spec.Persistent = follow(e.before.Persistent, e.played.Persistent, e.after.Persistent)
		spec.Tags = followTags(e.before.Tags, e.played.Tags, e.after.Tags)
	}
	return &spec
}

// follow is the rule, for one value.
func follow[T comparable](before, played, after T) T {
	if played == before {
		return after
	}
	return played
}

// followTags takes each tag by itself.
func followTags(before, played, after []string) []string {
	if slices.Equal(before, played) {
		return after
	}
	tags := slices.DeleteFunc(slices.Clone(played), func(tag string) bool { return slices.Contains(before, tag) && !slices.Contains(after, tag) })
	for _, tag := range after {
		if !slices.Contains(before, tag) && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}
