package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file works out what an edit does to a world that is playing. The entities, their order and
// their parents are decided as for a saved game. Values are read only where the edit touches them.

// Playing is a world that is playing. It knows an entity by its key, and a script by its place on that.
type Playing interface {
	// Component gives nil if the entity lacks it. usable is false for one that the world only carries along.
	Component(key, name string) (values *storage.ScriptFields, held Held, usable bool)
	// Held gives what the world has held back of a script's edits.
	Held(key string, script int) Held
	// Field reads a field by its index in the script's schema.
	Field(key string, script, field int) Field
}

// Held has an entry for each field whose last edit could not apply, as when its value had the wrong type.
// The entry is the value that the field had been given before that, which must not pass for play's.
type Held map[string]*jsonc.Node

// Field is a field of a running script or of a component.
type Field struct {
	Data    *jsonc.Node // nil if the script is not running
	Default *jsonc.Node // the one that it began with, or nil if that is not known
	Tuned   *jsonc.Node // what the author has set it to by hand, or nil
	Reset   bool        // it was tuned by a reset
	// Stays is true if no edit is to change it, as when Keep is writing what it was tuned to.
	Stays bool
}

// Value names one value of an entity's component. With no Component, Name is one of the constants below, or a part of the transform.
type Value struct{ Key, Component, Name string }

// The names of an entity's own values.
const (
	OwnName   = "name"
	OwnActive = "active flag"
	OwnParent = "parent"
	// Removal stands for the deleting of the entity, or with a Component of that component or script.
	Removal = "its removal"
)

// Edit is a new version of some files, for a world that is playing.
type Edit struct {
	// Played outlines the world: it has no components, and its scripts have only their stored values. Its Path is the edited file.
	Played   *scenefile.Scene
	Versions Versions
	// Quiet leaves out each copy of a file in which play could notice a change. The others only come to rest on the new version.
	Quiet bool
	// Unkept has what the author has set by hand, and so is not play's. The edit leaves those to the world, and says nothing of them.
	Unkept map[Value]bool
}

// Changes is what an edit does.
type Changes struct {
	Source   *scenefile.Scene // what the playing scene's entities are now made from
	Order    []string         // the keys of all the entities, in scene order; nil if the edit is quiet
	Deleted  []string
	Entities []*Change
	// Notes says what does not apply.
	Notes diag.List
	// Encircled has the keys of those whose new parents are inside them in play. Notes leaves them to NoteEncircled.
	Encircled []string

	applied [topicCount][]string
}

// Change is what becomes of one entity.
type Change struct {
	// Played is nil for an entity that is added. Result has the name, flags, tags, transform and source that it is to have.
	Played, Result *scenefile.Entity
	// Authored is its entry in the edited file, or nil if the edit is of no file that has made it.
	Authored *scenefile.Entity
	CopyKey  string
	// NewKey is the key that it is to have once all else is done, if the edit has renamed it.
	NewKey string
	// Parent is a key, or "" for none. It counts only if Moves is true.
	Parent string
	Moves  bool
	// The scripts that its file has come first, in that order.
	Components, Scripts []Part
}

// Live gives the changes that an edit makes. It fails only if the result would pass a limit.
func Live(edit Edit, world Playing, code Code, limits scenefile.Limits) (Changes, error) {
	l := liveMerger{merger: newMerger(edit.Played, code), world: world, unkept: edit.Unkept, settled: map[*storage.ScriptFields]*storage.ScriptFields{}}
	l.versions = edit.Versions
	if err := l.settleEntities(limits, "the edit"); err != nil {
		return Changes{}, err
	}
	l.notes[parentGone] = slices.DeleteFunc(l.notes[parentGone], func(key string) bool { return !l.byKey[key].hasEditedParent() })
	changes := Changes{Source: l.result.Game.Saved.Source}
	noticed, addsEntities := map[*copyOfFile]bool{}, len(l.notes[added]) > 0
	for _, e := range l.entities {
		changes.Order = append(changes.Order, e.key)
		// An entity that is added may be one that an unedited file refers to.
		if e.parent == e.playedParent && (e.copy == nil || e.copy.before == e.copy.after && !addsEntities) {
			continue
		}
		told := l.applied()
		changes.Entities = append(changes.Entities, l.change(e))
		if e.played == nil || l.applied() > told {
			noticed[e.copy] = true
		}
	}
	for _, c := range l.copies {
		l.noteUnreached(c)
		for _, e := range c.members {
			noticed[c] = noticed[c] || e.deleted
		}
	}
	if edit.Quiet {
		return l.quieten(changes, noticed), nil
	}
	for _, spec := range edit.Played.Entities {
		if l.deletedKeys[spec.Key] {
			changes.Deleted = append(changes.Deleted, spec.Key)
		}
	}
	l.notes[keptInDoubt], l.notes[maybeReplaced] = l.notes[maybeReplaced], nil
	for _, about := range appliedTopics {
		changes.applied[about], l.notes[about] = l.notes[about], nil
	}
	changes.Encircled, l.notes[parentInside] = l.notes[parentInside], nil
	changes.Notes = l.notes.list(edit.Played.Path)
	return changes, nil
}

type liveMerger struct {
	*merger
	world   Playing
	unkept  map[Value]bool
	settled map[*storage.ScriptFields]*storage.ScriptFields // since all the copies of a prefab share its values
}

// applied counts the changes that have been noted so far.
func (l liveMerger) applied() int {
	return len(l.notes[changed]) + len(l.notes[added]) + len(l.notes[removed])
}

// quieten leaves the copies in which the edit would be noticed on the version that they have. A later edit brings them up to date.
func (l liveMerger) quieten(all Changes, noticed map[*copyOfFile]bool) Changes {
	quiet := Changes{Source: all.Source}
	if slices.ContainsFunc(l.copies, func(c *copyOfFile) bool { return c.playing && noticed[c] }) {
		quiet.Source = l.played.Saved.Source
	}
	for _, change := range all.Entities {
		if c := l.byKey[change.Result.Key].copy; c != nil && !noticed[c] && !change.Moves {
			change.NewKey = ""
			quiet.Entities = append(quiet.Entities, change)
		}
	}
	return quiet
}

func (l liveMerger) change(e *entity) *Change {
	change := &Change{Played: e.played, Result: e.merged(), Moves: e.parent != e.playedParent}
	if e.parent != nil {
		change.Parent = e.parent.key
	}
	if e.copy == nil {
		return change
	}
	if e.copy.before != e.copy.after {
		change.Authored, change.CopyKey = e.after, e.copy.key
	}
	if e.played != nil {
		l.spareUnkept(e, change)
		l.noteEntity(e, change)
		change.NewKey = l.newKey(e)
		if change.NewKey != "" && !e.after.NoID && e.after.Origin.Inner == "" {
			l.notes.add(changed, "the id of "+e.key)
		}
	}
	change.Components, change.Scripts = l.components(e), l.scripts(e)
	return change
}

// newKey is for an entity that is renamed. One that is only renumbered keeps its key, since its old one is now a namesake's.
func (l liveMerger) newKey(e *entity) string {
	key := e.copy.key + e.after.Key
	if e.before.Key == e.after.Key || numberless(e.before.Key) == numberless(e.after.Key) || l.byKey[key] != nil {
		return ""
	}
	return key
}

func numberless(key string) string {
	parts := strings.Split(key, "/")
	for i, part := range parts {
		parts[i] = unnumbered(part)
	}
	return strings.Join(parts, "/")
}

func (e *entity) hasEditedParent() bool {
	if e.before.Parent < 0 || e.after.Parent < 0 {
		return e.before.Parent >= 0 || e.after.Parent >= 0
	}
	return e.copy.successor[e.copy.before.Entities[e.before.Parent].Key] != e.copy.after.Entities[e.after.Parent]
}

// ownParts gives the parts of an entity that are one value each, in the order of partNames.
func ownParts(e *scenefile.Entity) [6]any {
	return [...]any{e.Name, e.Active, e.Persistent, e.Position, e.Rotation, e.Scale}
}

var partNames = [6]string{OwnName, OwnActive, "persistent flag", scenefile.GivenPosition, scenefile.GivenRotation, "scale"}

// spareUnkept matters where play has put a value back to the file's old one, which would otherwise follow a Keep.
func (l liveMerger) spareUnkept(e *entity, change *Change) {
	isSpared := func(name string) bool { return l.unkept[Value{Key: e.key, Name: name}] && !change.Moves }
	result := change.Result
	if isSpared(OwnName) {
		result.Name = e.played.Name
	}
	if isSpared(OwnActive) {
		result.Active = e.played.Active
	}
	if isSpared("position") {
		result.Position = e.played.Position
	}
	if isSpared("rotation") {
		result.Rotation = e.played.Rotation
	}
	if isSpared("scale") {
		result.Scale = e.played.Scale
	}
}

// noteEntity tells what becomes of each edit of an entity, other than of its components and scripts.
func (l liveMerger) noteEntity(e *entity, change *Change) {
	note := func(about topic, part string) { l.notes.add(about, "the "+part+" of "+e.key) }
	before, played, after, result := ownParts(e.before), ownParts(e.played), ownParts(e.after), ownParts(change.Result)
	for i, part := range partNames {
		switch {
		case before[i] == after[i], l.unkept[Value{Key: e.key, Name: part}]:
		case result[i] == after[i] && played[i] == after[i]:
		case result[i] == after[i]:
			note(changed, part)
		case slices.Contains(e.played.From.Given, part):
			note(keptBySpawn, part)
		default:
			note(keptByPlay, part)
		}
	}
	if !slices.Equal(e.played.Tags, change.Result.Tags) {
		note(changed, "tags")
	}
	switch {
	case change.Moves:
		note(changed, OwnParent)
	case l.unkept[Value{Key: e.key, Name: OwnParent}]:
	case e.hasEditedParent() && !e.hasAuthoredParent() && !e.hasParentOfEdit():
		note(keptByPlay, OwnParent)
	}
}

func (e *entity) hasParentOfEdit() bool {
	if e.after.Parent < 0 {
		return e.parent == nil
	}
	return e.parent != nil && e.parent == e.copy.byAfter[e.copy.after.Entities[e.after.Parent].Key]
}

// noteUnreached names the edited and added entries of a file that have no entity to follow them.
func (l liveMerger) noteUnreached(c *copyOfFile) {
	if c.before == c.after || !c.playing && c.key == "" {
		return // of a scene that has been left, most entities are gone
	}
	for _, after := range c.after.Entities {
		e, before := c.byAfter[after.Key], c.predecessor[after.Key]
		if e != nil && (e.copy == c || e.copy != nil && e.copy.after == c.after) || before != nil && l.areAlike(c, before, after) {
			continue
		}
		if e == nil {
			l.notes.add(l.whyGone(c.key+cmp.Or(before, after).Key, ""), c.key+after.Key)
		} else {
			l.notes.add(stoodInFor, c.key+after.Key)
		}
	}
}

// whyGone tells the author's doing from play's. part is a component or a script, or "" for the entity.
func (l liveMerger) whyGone(key, part string) topic {
	if l.unkept[Value{key, part, Removal}] {
		return goneByHand
	}
	return goneInPlay
}

func (l liveMerger) areAlike(c *copyOfFile, before, after *scenefile.Entity) bool {
	return ownParts(before) == ownParts(after) &&
		rowDigest(entityCells(c.before, before, l.code)) == rowDigest(entityCells(c.after, after, l.code))
}

var (
	appliedTopics = []topic{changed, added, deleted, removed}
	appliedVerbs  = map[topic]string{changed: "changed", added: "added", deleted: "deleted", removed: "removed"}
)

// Summary says in one line what has applied, or is "". refused holds the Subject of each FieldEdit that the world would not take.
func (c *Changes) Summary(refused map[string]bool) string {
	var clauses []string
	for _, about := range appliedTopics {
		subjects := slices.DeleteFunc(slices.Clone(c.applied[about]), func(subject string) bool { return refused[subject] })
		if len(subjects) > 0 {
			clauses = append(clauses, appliedVerbs[about]+" "+some(subjects, 4))
		}
	}
	return strings.Join(clauses, "; ")
}
