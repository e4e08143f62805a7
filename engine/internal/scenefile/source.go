package scenefile

import (
	"slices"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file reads and writes what a saved game knows of how play began: the scenes and
// prefabs as they were, which are its sources, and the defaults of the code. With those,
// a later version of the game can tell what play has changed.
//
// A reader of version 1 ignores all of it, and a file may lack any of it.

// Link says what an entity was made from. The zero Link is for one that play made
// from nothing, or that comes from a saved game which does not say.
type Link struct {
	Source *Scene // the scene or prefab, as it was then
	Key    string // in Source
	// Given lists what play chose as it spawned the entity, which may equal the prefab's
	// by chance: GivenPosition, GivenRotation, and GivenField before the name of a field.
	Given []string
	// GivenValues has those fields, for a script that an edit adds. A saved game does not keep them.
	GivenValues *storage.ScriptFields
}

// The entries of Link.Given.
const (
	GivenPosition = "position"
	GivenRotation = "rotation"
	GivenField    = "fields."
)

// ScriptLink says what a script was made from.
type ScriptLink struct {
	// Number is its place among the scripts that the entity has in its source, from 1. It is 0 if play added it.
	Number int
	// Defaults is an object of the defaults that its fields began with, or nil if they
	// are not known. It leaves out any that varies from instance to instance.
	Defaults *jsonc.Node
	// GameVersion is the game's own number for the form of its values.
	GameVersion int
}

// ScriptLink gives the link of the entity's script at an index.
func (e *Entity) ScriptLink(index int) ScriptLink {
	if index < len(e.ScriptLinks) {
		return e.ScriptLinks[index]
	}
	return ScriptLink{Number: index + 1} // in a scene or a prefab, each script is its own source
}

// IsPrefab reports whether the file was read as one.
func (s *Scene) IsPrefab() bool { return s.Root != "" }

// usualLink gives the link that a saved script has unless the file says otherwise.
func (s *Saved) usualLink(from Link, index int, scriptType string) ScriptLink {
	link := ScriptLink{Defaults: s.Defaults.Get(scriptType), GameVersion: s.GameVersion}
	if from.Source != nil && index < len(from.Source.Scripts.Scripts(from.Key)) {
		link.Number = index + 1
	}
	return link
}

// usualKey gives the key that a saved entity has in its source unless the file says otherwise.
func usualKey(key string, source *Scene) string {
	if source.IsPrefab() {
		return key[len(CopyKey(key)):]
	}
	return key
}

// sourceTable numbers the sources of a saved game that is being written.
type sourceTable struct {
	nodes   []*jsonc.Node
	numbers map[*Scene]int
}

// number gives the same for sources of equal content, as when a scene has been loaded twice.
func (t *sourceTable) number(source *Scene) *jsonc.Node {
	number, known := t.numbers[source]
	if !known {
		node := sourceNode(source)
		number = slices.IndexFunc(t.nodes, node.Equal)
		if number < 0 {
			number = len(t.nodes)
			t.nodes = append(t.nodes, node)
		}
		t.numbers[source] = number
	}
	return jsonc.NewNumber(float64(number))
}

// sourceNode writes a source flat, as a file of its kind with no prefabs in it.
func sourceNode(source *Scene) *jsonc.Node {
	entities := jsonc.NewArray()
	for _, entity := range source.Entities {
		node := source.entityNode(entity)
		scopes := jsonc.NewObject()
		for _, component := range entity.Components {
			for _, field := range component.Fields.Fields {
				if field.Scope.Root != "" {
					scopes.Set(component.Name+"."+field.Name, scopeNode(field.Scope))
				}
			}
		}
		setFilled(node, "scopes", scopes)
		entities.Append(node)
	}
	node := jsonc.NewObject()
	node.Set("file", jsonc.NewString(source.Path))
	if source.IsPrefab() {
		node.Set("prefab", jsonc.NewBool(true))
	}
	node.Set("entities", entities)
	return node
}

// writeLinks adds to a saved entity's node what it and its scripts were made from.
func (s *Scene) writeLinks(entity *Entity, node, origin *jsonc.Node, sources *sourceTable) {
	if from := entity.From; from.Source != nil {
		origin.Set("source", sources.number(from.Source))
		if from.Key != usualKey(entity.Key, from.Source) {
			origin.Set("key", jsonc.NewString(from.Key))
		}
		setFilled(origin, "given", textsNode(from.Given))
	}
	for i, script := range s.Scripts.Scripts(entity.Key) {
		link, usual := entity.ScriptLink(i), s.Saved.usualLink(entity.From, i, script.Type)
		madeFrom := jsonc.NewObject()
		if link.Number != usual.Number && entity.From.Source != nil {
			madeFrom.Set("script", jsonc.NewNumber(float64(link.Number)))
		}
		if link.Defaults == nil && usual.Defaults != nil {
			madeFrom.Set("defaults", jsonc.NewNull())
		} else if link.Defaults != usual.Defaults && !link.Defaults.Equal(usual.Defaults) {
			madeFrom.Set("defaults", link.Defaults)
		}
		if link.GameVersion != usual.GameVersion {
			madeFrom.Set("gameVersion", jsonc.NewNumber(float64(link.GameVersion)))
		}
		setFilled(node.Get("scripts").Items[i], "madeFrom", madeFrom)
	}
}

// readSources reads a saved game's sources. One that is damaged is nil, since a plain load can do without it.
func (r *reader) readSources(file string, saved *jsonc.Node) {
	list := r.member(file, saved, "sources", jsonc.Array)
	if list == nil {
		return
	}
	for _, node := range list.Items {
		source, err := r.readSource(file, node)
		if err != nil {
			problem := diag.From(err)[0]
			r.scene.Warnings = append(r.scene.Warnings, diag.Warnf(problem.Place, "a source of the saved game is damaged, and is left out: %s", problem.Message))
		}
		r.sources = append(r.sources, source)
	}
}

func (r *reader) readSource(file string, node *jsonc.Node) (*Scene, error) {
	kind := AsScene
	if node.Get("prefab") != nil {
		kind = AsPrefab
	}
	noFiles := func(path string) (*jsonc.Node, error) { return nil, diag.Errorf(diag.Place{}, "it needs %s", path) }
	inner := newReader(file, noFiles, r.limits)
	if inner.checkHeader(file, node) && inner.fits(file, node) {
		inner.expand(file, node, "", kind, nil)
	}
	path := inner.text(file, node, "file")
	source, err := inner.finish()
	if err != nil {
		return nil, err
	}
	source.Path = path
	// It has no prefabs in it, so each entry has made one entity.
	for i, entry := range node.Get("entities").Items {
		for _, component := range source.Entities[i].Components {
			for j, field := range component.Fields.Fields {
				readScope(entry.Get("scopes").Get(component.Name+"."+field.Name), &component.Fields.Fields[j])
			}
		}
	}
	return source, nil
}

// sourceOf gives the source that an object's "source" numbers, or nil.
func (r *reader) sourceOf(file string, object *jsonc.Node) *Scene {
	number := int64(-1)
	decode(r, file, object, "source", storage.Int32, &number)
	if number < 0 || number >= int64(len(r.sources)) {
		return nil
	}
	return r.sources[number]
}

func (r *reader) readLinks(file string, node, origin *jsonc.Node, entity *Entity) {
	if source := r.sourceOf(file, origin); source != nil {
		entity.From = Link{Source: source, Key: usualKey(entity.Key, source)}
		decode(r, file, origin, "key", storage.String, &entity.From.Key)
		if given := r.member(file, origin, "given", jsonc.Array); given != nil {
			for _, part := range given.Items {
				entity.From.Given = append(entity.From.Given, part.Text)
			}
		}
	}
	scripts, written := r.scene.Scripts.Scripts(entity.Key), node.Get("scripts")
	entity.ScriptLinks = make([]ScriptLink, len(scripts))
	for i, script := range scripts {
		link := r.scene.Saved.usualLink(entity.From, i, script.Type)
		if written != nil && len(written.Items) == len(scripts) {
			madeFrom := written.Items[i].Get("madeFrom")
			r.wholeNumber(file, madeFrom, "script", &link.Number)
			r.wholeNumber(file, madeFrom, "gameVersion", &link.GameVersion)
			if madeFrom.Get("defaults") != nil {
				link.Defaults = r.member(file, madeFrom, "defaults", jsonc.Object)
			}
		}
		entity.ScriptLinks[i] = link
	}
}

// wholeNumber reads an optional whole number.
func (r *reader) wholeNumber(file string, object *jsonc.Node, key string, target *int) {
	number := int64(*target)
	decode(r, file, object, key, storage.Int32, &number)
	*target = int(number)
}

// WithValues gives a copy of a scene or prefab with other values for its scripts and components.
func (s *Scene) WithValues(
	script func(e *Entity, index int, values *storage.ScriptFields) *storage.ScriptFields,
	component func(e *Entity, values *storage.ScriptFields) *storage.ScriptFields,
) *Scene {
	changed := &Scene{Path: s.Path, Root: s.Root, Entities: make([]*Entity, len(s.Entities))}
	for i, e := range s.Entities {
		entity := *e
		entity.Components = slices.Clone(e.Components)
		for j, each := range e.Components {
			entity.Components[j].Fields = component(e, each.Fields)
		}
		for j, values := range s.Scripts.Scripts(e.Key) {
			stored := changed.Scripts.Entity(e.Key)
			stored.Scripts = append(stored.Scripts, script(e, j, values))
		}
		changed.Entities[i] = &entity
	}
	return changed
}
