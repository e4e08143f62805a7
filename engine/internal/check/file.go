package check

import (
	"maps"
	"slices"

	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// fileChecker checks the entities of one scene or prefab.
type fileChecker struct {
	*checker
	kind     scenefile.Kind
	entities []Entity
	byKey    map[string]*Entity
}

// site is where a value is, for a problem to name.
type site struct {
	place diag.Place
	label string // such as "Door.key"
}

func siteOf(bound storage.BoundValue, schema *storage.Schema) site {
	return site{place: bound.Data.Place(bound.File), label: schema.Name + "." + schema.Fields[bound.Index].Name}
}

func (c *checker) checkFile(name string, kind scenefile.Kind) {
	scene, err := project.Reader(c.disk.Read).Expand(name, kind, c.disk.Limits)
	if err != nil {
		c.addAll(diag.From(err))
		return
	}
	entities, warnings := c.engine.Build(scene, kind)
	c.addAll(warnings)
	f := fileChecker{checker: c, kind: kind, entities: entities, byKey: map[string]*Entity{}}
	for i, e := range entities {
		f.byKey[e.Key] = &entities[i]
		if kind == scenefile.AsScene {
			c.sceneKeys[e.Key] = true
		}
	}
	for _, e := range entities {
		for _, component := range e.Components {
			f.checkComponent(e, component)
		}
	}
	for _, e := range entities {
		for _, script := range e.Scripts {
			f.checkScript(e, script)
		}
	}
}

func (f fileChecker) has(key string) bool { return f.byKey[key] != nil }

// checkComponent leaves out values that do not fit and references to no entity, which Build has warned of.
func (f fileChecker) checkComponent(e Entity, component Component) {
	for _, bound := range component.Stored.Bind(component.Schema).Values {
		t := component.Schema.Fields[bound.Index].Type
		value, _ := scenefile.Resolve(bound, t, e.CopyKey, f.has)
		f.checkTargets(t, value, siteOf(bound, component.Schema))
	}
}

func (f fileChecker) checkScript(e Entity, stored *storage.ScriptFields) {
	schema := f.engine.Schema(stored.Type)
	if schema == nil {
		if f.complete {
			f.add(diag.Errorf(stored.Place, "no script is called %q", stored.Type).Suggest(stored.Type, f.scriptNames))
		}
		return
	}
	binding := stored.Bind(schema)
	f.addAll(binding.Warnings)
	for _, orphan := range binding.Orphans {
		isNew := f.add(orphan.Problem)
		if isNew && schema.StoredIndex(orphan.Name) < 0 {
			f.prunable = append(f.prunable, orphan)
		}
	}
	for _, bound := range binding.Values {
		t, at := schema.Fields[bound.Index].Type, siteOf(bound, schema)
		value, last := scenefile.Resolve(bound, t, e.CopyKey, f.has)
		inAScene := func(id string) bool { return f.kind == scenefile.AsPrefab && f.sceneKeys[id] }
		for _, dangling := range scenefile.FindDangling(bound, &schema.Fields[bound.Index], e.CopyKey, f.has) {
			if !inAScene(dangling.ID) && (f.strict || !inAScene(last)) {
				f.addMissingEntity(dangling.ID, site{place: dangling.Place, label: at.label})
			}
		}
		f.checkTargets(t, value, at)
	}
}

func (f fileChecker) addMissingEntity(id string, at site) {
	problem := diag.Warnf(at.place, "%s: no entity has the id %q", at.label, id)
	if named := slices.IndexFunc(f.entities, func(e Entity) bool { return e.Name == id }); named >= 0 {
		problem.Suggestion = f.entities[named].Key
	} else {
		problem.Suggest(id, slices.Sorted(maps.Keys(f.byKey)))
	}
	f.add(problem)
}

// checkTargets checks the files and scripts that a value names, at any depth.
func (f fileChecker) checkTargets(t storage.Type, value storage.Value, at site) {
	t.Walk(value, func(t storage.Type, part storage.Value) { f.checkTarget(t, part, at) })
}

func (f fileChecker) checkTarget(t storage.Type, value storage.Value, at site) {
	switch value := value.(type) {
	case string:
		if value != "" && t.Kind.Traits().Path {
			if err := f.disk.Find(value); err != nil {
				f.add(diag.Warnf(at.place, "%s: %v", at.label, err))
			}
		}
	case storage.Ref:
		if target := f.byKey[string(value)]; t.Kind == storage.Script && target != nil && !f.mayHave(target, t.Script) {
			f.add(diag.Warnf(at.place, "%s: entity %q has no script %s", at.label, target.Name, t.Script))
		}
	}
}

// mayHave reports whether an entity has a script of some type or of a subclass, or one whose code is missing and could be that.
func (c *checker) mayHave(e *Entity, typeName string) bool {
	return slices.ContainsFunc(e.Scripts, func(stored *storage.ScriptFields) bool {
		wanted, schema := c.engine.Schema(typeName), c.engine.Schema(stored.Type)
		if wanted == nil || schema == nil || c.engine.Extends(stored.Type, typeName) {
			return true
		}
		lacks := func(field storage.Field) bool { return schema.Index(field.Name) < 0 }
		return !c.strict && !slices.ContainsFunc(wanted.Fields, lacks)
	})
}
