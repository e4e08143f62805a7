package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/input"
	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
	"github.com/filbert/filbert/storage/text"
)

const (
	sceneSuffix  = ".scene.json"
	prefabSuffix = ".prefab.json"
)

// checker lays files out in a world of its own, which never plays.
type checker struct {
	*World
	scriptsKnown bool
	sceneIDs     map[string]bool // a prefab may point at these
	problems     diag.List
	reported     map[string]bool
	orphans      []storage.Orphan // the values whose field is gone
}

// Check gives the problems of the scenes, prefabs and input map among a project's
// files. It leaves the world as it is, and runs no hook. While the scripts are
// broken, it checks only what does not depend on them.
func (w *World) Check(files []string) diag.List {
	c := w.check(files)
	sources := map[string]string{}
	for _, problem := range c.problems {
		if _, read := sources[problem.File]; !read && problem.Line > 0 {
			data, _ := w.disk.Read(problem.File) // the line is only a help
			sources[problem.File], _ = text.Decode(problem.File, data)
		}
		problem.Source = diag.LineOf(sources[problem.File], problem.Line)
	}
	return c.problems
}

// Prune removes from the files each value whose script has no field for it, and
// says what it removed. Values of the wrong type, and those of unknown scripts, stay.
func (w *World) Prune(files []string) (removed diag.List, err error) {
	c := w.check(files)
	if !c.scriptsKnown {
		return nil, errors.New("nothing is pruned while the scripts have errors")
	}
	byFile := map[string][]storage.Orphan{}
	for _, orphan := range c.orphans {
		byFile[orphan.File] = append(byFile[orphan.File], orphan)
	}
	for _, file := range sortedKeys(byFile) {
		var gone diag.List
		if err := c.rewrite(file, func(root *jsonc.Node) error {
			for _, orphan := range byFile[file] {
				if removeValue(root, orphan.Name, orphan.Data) {
					gone = append(gone, &diag.Diagnostic{Severity: diag.Info, Place: orphan.Problem.Place, Message: fmt.Sprintf("removed %q: %s", orphan.Name, orphan.Data)})
				}
			}
			return nil
		}); err != nil {
			return removed, err
		}
		removed = append(removed, gone...)
	}
	return removed, nil
}

// removeValue finds a value by its place in the file, which tells it from its like on other entities.
func removeValue(node *jsonc.Node, key string, value *jsonc.Node) bool {
	if held := node.Get(key); held != nil && held.Place("") == value.Place("") && held.Equal(value) {
		node.DeleteLeavingComments(key)
		return true
	}
	return slices.ContainsFunc(node.Items, func(item *jsonc.Node) bool { return removeValue(item, key, value) })
}

func (w *World) check(files []string) *checker {
	c := &checker{scriptsKnown: true, sceneIDs: map[string]bool{}, reported: map[string]bool{}}
	options := w.options
	options.Report, options.Tape = func(problem *diag.Diagnostic) { c.add(problem) }, nil
	c.World = NewWorld(options)
	defer c.Close()
	if options.Language != nil {
		_, c.scriptsKnown = options.Language.TypeNames()
	}
	for _, suffix := range []string{sceneSuffix, prefabSuffix} {
		for _, name := range files {
			if strings.HasSuffix(name, suffix) {
				c.file(name, suffix == prefabSuffix)
			}
		}
	}
	if slices.Contains(files, input.File) {
		c.loadInputMap()
	}
	for _, name := range c.store.TypeNames() {
		for _, field := range c.store.Type(name).Schema().Fields {
			c.targets(field.Type, field.Default, diag.Place{}, "the default of "+name+"."+field.Name)
		}
	}
	return c
}

// add reports whether a problem is new. One in a prefab comes up for each copy.
func (c *checker) add(problem *diag.Diagnostic) bool {
	if c.reported[problem.Error()] {
		return false
	}
	c.reported[problem.Error()], c.problems = true, append(c.problems, problem)
	return true
}

func (c *checker) file(name string, asPrefab bool) {
	c.abandon()
	kind := scenefile.AsScene
	if asPrefab {
		kind = scenefile.AsPrefab
	}
	scene, err := project.Reader(c.disk.Read).Expand(name, kind, c.disk.Limits)
	if err != nil {
		c.Report(err)
		return
	}
	var made *copyOf
	if asPrefab {
		made = &copyOf{key: scene.Root, scripts: scene.Scripts.Scripts("")}
	}
	instances := c.build(scene, made)
	for _, e := range c.Entities() {
		c.sceneIDs[e.key] = c.sceneIDs[e.key] || !asPrefab
		for _, component := range e.components {
			if component.kind != nil {
				c.values(e, component.stored, component.kind.schema, nil) // building has reported its references
			}
		}
	}
	for _, in := range instances {
		c.script(in, func(id string) bool { return asPrefab && c.sceneIDs[id] })
	}
}

func (c *checker) script(in *Instance, elsewhere func(id string) bool) {
	kind := in.Type()
	if kind == nil {
		if c.scriptsKnown {
			c.add(diag.Errorf(in.stored.Place, "no script is called %q", in.stored.Type).Suggest(in.stored.Type, c.store.TypeNames()))
		}
		return
	}
	schema := kind.Schema()
	for _, orphan := range in.stored.Bind(schema).Orphans {
		if c.add(orphan.Problem) && schema.StoredIndex(orphan.Name) < 0 {
			c.orphans = append(c.orphans, orphan)
		}
	}
	c.values(in.entity, in.stored, schema, elsewhere)
}

// values checks what stored values point at. With no elsewhere, a missing entity is not reported.
func (c *checker) values(e *Entity, stored *storage.ScriptFields, schema *storage.Schema, elsewhere func(id string) bool) {
	for _, bound := range stored.Bind(schema).Values {
		field := &schema.Fields[bound.Index]
		at, label := bound.Data.Place(bound.File), schema.Name+"."+field.Name
		value, missing := e.resolve(bound, field.Type)
		if missing != "" && elsewhere != nil && !elsewhere(missing) {
			problem := diag.Warnf(at, "%s: no entity has the id %q", label, missing)
			if named := c.Find(missing); named != nil {
				problem.Suggestion = named.key
			} else {
				problem.Suggest(missing, sortedKeys(c.byKey))
			}
			c.add(problem)
		}
		c.targets(field.Type, value, at, label)
	}
}

// targets checks the files and scripts that a value names.
func (c *checker) targets(t storage.Type, value storage.Value, at diag.Place, label string) {
	switch value := value.(type) {
	case []storage.Value:
		for _, item := range value {
			c.targets(*t.Elem, item, at, label)
		}
	case storage.Entries:
		for i, entry := range value {
			if t.Kind == storage.Map {
				c.targets(*t.Elem, entry.Value, at, label)
			} else {
				c.targets(t.Fields[i].Type, entry.Value, at, label)
			}
		}
	case string:
		if value != "" && (t.Kind == storage.Prefab || t.Kind == storage.Asset) {
			if err := c.findFile(value); err != nil {
				c.add(diag.Warnf(at, "%s: %v", label, err))
			}
		}
	case storage.Ref:
		if target := c.byKey[string(value)]; t.Kind == storage.Script && target != nil && !c.mayHave(target, t.Script) {
			c.add(diag.Warnf(at, "%s: entity %q has no script %s", label, target.name, t.Script))
		}
	}
}

func (c *checker) findFile(name string) error {
	clean, err := scenefile.CleanPath(name)
	if err != nil || c.options.Files == nil {
		return err
	}
	if info, err := fs.Stat(c.options.Files, clean); err != nil || info.IsDir() {
		return c.disk.Missing(clean)
	}
	return nil
}

// mayHave cannot see classes, so it takes any script with all of a type's fields for a subclass.
func (c *checker) mayHave(e *Entity, typeName string) bool {
	wanted := c.store.Type(typeName)
	return slices.ContainsFunc(e.instances, func(in *Instance) bool {
		return wanted == nil || in.Type() == nil ||
			!slices.ContainsFunc(wanted.Schema().Fields, func(field storage.Field) bool { return in.Type().Schema().Index(field.Name) < 0 })
	})
}
