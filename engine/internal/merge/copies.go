package merge

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/engine/internal/scenefile"
)

// This file decides which entities there are.

// copyOfFile is the entities that one scene, or one spawning of a prefab, has made.
type copyOfFile struct {
	key           string // such as "tank#3", or "" for a scene
	before, after *scenefile.Scene
	*pairing
	// playing is true of the scene that is being played. Of an earlier one, only persistent entities are left.
	playing bool
	// guessed is true if the saved game does not say what the file was like. before is then the same as after, so nothing changes.
	guessed bool
	// hasSurvivors is true if the result has any of its played entities.
	hasSurvivors bool

	members map[string]*entity // the played ones, by their keys in before
	byAfter map[string]*entity // those of the result, by their keys in after
}

func (m *merger) findCopies() {
	type identity struct {
		source    *scenefile.Scene
		path, key string
	}
	found := map[identity]*copyOfFile{}
	copyOf := func(id identity, kind scenefile.Kind) *copyOfFile {
		c, known := found[id]
		if !known {
			c = m.newCopy(id.source, id.path, id.key, kind)
			found[id] = c
		}
		return c
	}
	saved := m.result.Game.Saved
	if saved.Scene != "" {
		if c := copyOf(identity{source: saved.Source, path: saved.Scene}, scenefile.AsScene); c != nil {
			c.playing, saved.Source = true, c.after
		}
	}
	for _, e := range m.entities {
		from := e.played.From
		id, kind := identity{source: from.Source, path: e.played.Origin.File}, scenefile.AsScene
		spawned := id.path != saved.Scene && scenefile.CopyKey(e.key) != "" && !strings.HasSuffix(id.path, project.SceneSuffix)
		if from.Source != nil {
			id.path, spawned = from.Source.Path, from.Source.IsPrefab()
		}
		if spawned {
			id.key, kind = scenefile.CopyKey(e.key), scenefile.AsPrefab
		}
		if from.Source == nil {
			from.Key = e.key[len(id.key):]
		}
		if id.path == "" {
			continue // play made it from nothing
		}
		c := copyOf(id, kind)
		switch {
		case c == nil:
		case c.beforeByKey[from.Key] != nil && c.members[from.Key] == nil:
			e.copy, e.before, c.members[from.Key] = c, c.beforeByKey[from.Key], e
		default:
			m.notes.add(maybeDeleted, e.key)
		}
	}
}

// present reads and settles each file once, however many copies of it there are.
func (m *merger) present(files Files, path string, kind scenefile.Kind) *scenefile.Scene {
	scene, asked := m.presentFiles[file{path, kind}]
	if !asked {
		scene = files(path, kind)
		if scene != nil {
			m.result.Game.Warnings = append(m.result.Game.Warnings, scene.Warnings...)
			scene = Settled(scene, m.code)
		}
		m.presentFiles[file{path, kind}] = scene
	}
	return scene
}

// newCopy gives nil if the file cannot be read now.
func (m *merger) newCopy(source *scenefile.Scene, path, key string, kind scenefile.Kind) *copyOfFile {
	before, after := m.versions(source, path, kind)
	if after == nil {
		return nil
	}
	c := &copyOfFile{key: key, before: before, after: after, members: map[string]*entity{}, byAfter: map[string]*entity{}}
	if before == nil {
		c.before, c.guessed = after, true
	}
	versions := [2]*scenefile.Scene{c.before, after}
	if m.pairings[versions] == nil {
		m.pairings[versions] = pairVersions(c.before, after, m.code)
		for _, key := range m.pairings[versions].doubtful {
			m.notes.add(maybeRenamed, key+" in "+path)
		}
	}
	c.pairing = m.pairings[versions]
	m.copies = append(m.copies, c)
	return c
}

// pairEntities finds each played entity in the edited file, and deletes those that it no longer has.
func (m *merger) pairEntities(c *copyOfFile) {
	for _, before := range c.before.Entities {
		e := c.members[before.Key]
		if e == nil {
			continue
		}
		e.after = c.successor[before.Key]
		if e.after != nil {
			c.byAfter[e.after.Key], c.hasSurvivors = e, true
			continue
		}
		e.deleted, e.copy = true, nil
		delete(m.byKey, e.key)
		m.deletedKeys[e.key] = true
		m.notes.add(deleted, e.key)
	}
}

// addEntities makes those that are new in the edited file, unless they would be under one that play has destroyed.
func (m *merger) addEntities(c *copyOfFile) {
	for _, after := range c.after.Entities {
		holder := m.byKey[c.key+after.Key]
		// A persistent entity from another scene stands in for this one's, as it does at Scene.load.
		if c.byAfter[after.Key] == nil && holder != nil && holder.copy != c && cmp.Or(holder.played, holder.after).Name == after.Name {
			c.byAfter[after.Key] = holder
		}
		if c.guessed && c.byAfter[after.Key] == nil && (c.playing || c.key != "") {
			m.notes.add(maybeAdded, c.key+after.Key)
		}
	}
	for _, after := range c.after.Entities {
		m.add(c, after)
	}
}

// add gives the result's entity for one of the edited file, or nil if there is to be none. It climbs no further than a file may nest.
func (m *merger) add(c *copyOfFile, after *scenefile.Entity) *entity {
	if e, settled := c.byAfter[after.Key]; settled || c.predecessor[after.Key] != nil {
		return e
	}
	c.byAfter[after.Key] = nil
	var parent *entity
	if after.Parent >= 0 {
		parent = m.add(c, c.after.Entities[after.Parent])
	}
	if parent == nil && (after.Parent >= 0 || !c.playing) {
		return nil
	}
	if !c.playing && parent.copy != c {
		return nil // the parent is another copy's, which adds what it should have
	}
	e := &entity{key: m.freeKey(c.key + after.Key), after: after, copy: c, parent: parent, refuge: parent}
	c.byAfter[after.Key], m.byKey[e.key] = e, e
	m.notes.add(added, e.key)
	return e
}

// freeKey avoids the key of a deleted entity too, since play's fields may still hold that.
func (m *merger) freeKey(wanted string) string {
	key := wanted
	for n := 2; m.byKey[key] != nil || m.deletedKeys[key]; n++ {
		key = fmt.Sprintf("%s~%d", unnumbered(wanted), n)
	}
	return key
}
