package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// applySceneEdits carries an edit of the playing scene's file to the live
// entities. Field and component values apply at once; the rest needs a restart.
func (w *World) followSceneEdit(edited *scenefile.Scene, quiet bool) {
	old := w.scene
	w.scene = edited
	if old.Saved != nil || edited.Saved != nil {
		return // a saved game that is written again is not an edit
	}
	before := map[string]*scenefile.Entity{}
	for _, spec := range old.Entities {
		before[spec.Key] = spec
	}
	var waiting []string
	applied := 0
	for _, spec := range edited.Entities {
		was := before[spec.Key]
		delete(before, spec.Key)
		if was == nil {
			waiting = append(waiting, fmt.Sprintf("%q was added", spec.Name))
			continue
		}
		oldScripts, scripts := old.Scripts.Scripts(spec.Key), edited.Scripts.Scripts(spec.Key)
		if what := structuralEdit(old, edited, was, spec); what != "" {
			waiting = append(waiting, fmt.Sprintf("the %s of %q changed", what, spec.Name))
		}
		if e := w.ByKey(spec.Key); e != nil {
			applied += e.applyScriptEdits(oldScripts, scripts, quiet) + e.applyComponentEdits(was, spec, quiet)
		}
	}
	for _, key := range sortedKeys(before) {
		waiting = append(waiting, fmt.Sprintf("%q was removed", before[key].Name))
	}
	for _, warning := range edited.Warnings {
		w.warnOfFile(warning)
	}
	at := diag.Place{File: edited.Path}
	if applied > 0 && !quiet {
		w.Report(&diag.Diagnostic{Severity: diag.Info, Place: at, Message: fmt.Sprintf("applied %d edited value(s)", applied)})
	}
	if len(waiting) > 0 && !quiet {
		const shown = 5
		if len(waiting) > shown {
			waiting = append(waiting[:shown], fmt.Sprintf("and %d more", len(waiting)-shown))
		}
		w.Report(diag.Warnf(at, "this edit needs a restart (stop, then play): %s", strings.Join(waiting, "; ")))
	}
}

func structuralEdit(old, edited *scenefile.Scene, was, spec *scenefile.Entity) string {
	parent := func(scene *scenefile.Scene, e *scenefile.Entity) string {
		if e.Parent < 0 {
			return ""
		}
		return scene.Entities[e.Parent].Key
	}
	sameScript := func(a, b *storage.ScriptFields) bool { return a.Type == b.Type && a.Enabled == b.Enabled }
	switch {
	case parent(old, was) != parent(edited, spec):
		return "parent"
	case was.Position != spec.Position || was.Rotation != spec.Rotation || was.Scale != spec.Scale:
		return "transform"
	case was.Name != spec.Name || was.Active != spec.Active || was.Persistent != spec.Persistent || !slices.Equal(was.Tags, spec.Tags):
		return "name, tags or flags"
	case !slices.EqualFunc(old.Scripts.Scripts(was.Key), edited.Scripts.Scripts(spec.Key), sameScript):
		return "scripts"
	case !slices.EqualFunc(was.Components, spec.Components, func(a, b scenefile.Component) bool { return a.Name == b.Name }):
		return "components"
	}
	return ""
}

// editedNames lists the values that differ between two versions of a file.
func editedNames(old, edited *storage.ScriptFields) (names []string) {
	for _, field := range slices.Concat(old.Fields, edited.Fields) {
		a, _ := old.Field(field.Name)
		b, _ := edited.Field(field.Name)
		if (a.Data == nil || b.Data == nil || !a.Data.Equal(b.Data)) && !slices.Contains(names, field.Name) {
			names = append(names, field.Name)
		}
	}
	return names
}

func (e *Entity) applyScriptEdits(old, edited []*storage.ScriptFields, quiet bool) (applied int) {
	seen := map[string]int{}
	for _, script := range edited {
		nth := seen[script.Type]
		seen[script.Type]++
		index := (&storage.ScriptEntityStorage{Scripts: old}).Index(script.Type, nth)
		at := slices.IndexFunc(e.instances, func(in *Instance) bool {
			return in.nth == nth && (in.stored.Type == script.Type || in.TypeName() == script.Type)
		})
		if index < 0 || at < 0 {
			continue
		}
		in := e.instances[at]
		names := editedNames(old[index], script)
		for _, name := range names {
			if field, present := script.Field(name); present {
				in.stored = in.stored.With(field)
			} else {
				in.stored = in.stored.Without(name)
			}
		}
		if in.behavior != nil && !quiet && len(names) > 0 {
			applied += in.takeStored(names)
		}
	}
	return applied
}

// takeStored gives the named fields their stored values, or their defaults if they have none.
func (in *Instance) takeStored(names []string) (applied int) {
	w, schema := in.entity.world, in.kind.Schema()
	binding := in.stored.Bind(schema)
	for _, orphan := range binding.Orphans {
		w.store.warnOnce(orphan.Problem)
	}
	for index, field := range schema.Fields {
		named := func(name string) bool { return schema.StoredIndex(name) == index }
		if in.behavior == nil || !slices.ContainsFunc(names, named) {
			continue
		}
		value := field.Default
		if bound, stored := binding.Value(index); stored {
			var missing string
			if value, missing = in.entity.resolve(bound, field.Type); missing != "" {
				w.Report(diag.Warnf(bound.Data.Place(bound.File), "%s.%s: %v", schema.Name, field.Name, w.errUnknownKey(missing)))
				continue
			}
		} else if slices.ContainsFunc(binding.Orphans, func(o storage.Orphan) bool { return named(o.Name) }) {
			continue // a slip in the file must not cost the live value
		}
		in.untune(field)
		w.Report(in.changeField(index, value))
		applied++
	}
	return applied
}

func (e *Entity) applyComponentEdits(was, spec *scenefile.Entity, quiet bool) (applied int) {
	for _, edited := range spec.Components {
		index := slices.IndexFunc(was.Components, func(c scenefile.Component) bool { return c.Name == edited.Name })
		if index < 0 || quiet {
			continue
		}
		names := editedNames(was.Components[index].Fields, edited.Fields)
		if len(names) == 0 {
			continue
		}
		loaded, values := e.loadComponent(edited), Fields{}
		if loaded.kind == nil {
			continue
		}
		for i, field := range loaded.kind.schema.Fields {
			if slices.Contains(names, field.Name) || !e.HasComponent(edited.Name) {
				values[field.Name] = loaded.kind.get(loaded.value, i)
			}
		}
		e.world.Report(e.SetComponent(edited.Name, values))
		applied += len(names)
	}
	return applied
}
