package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// followSceneEdit carries an edit of the playing scene's file to the live entities.
// Field and component values apply at once; the rest needs a restart.
//
// After the world's own write, only the stored values follow. The live ones are
// where the write came from, and play may have changed them since.
func (w *World) followSceneEdit(edited *scenefile.Scene, ownWrite bool) {
	old := w.run.scene
	w.run.scene = edited
	if old.Saved != nil || edited.Saved != nil {
		return // a saved game that is written again is not an edit
	}
	difference := authoring.Compare(w.withPresentNames(old), w.withPresentNames(edited))
	w.reviseSource(difference.Values)
	applied, entities := 0, w.fromScene()
	for _, values := range difference.Values {
		if e := entities[values.Key]; e.Valid() {
			applied += e.followValues(values, ownWrite)
		}
	}
	for _, warning := range edited.Warnings {
		w.warnOfFile(warning)
	}
	if ownWrite {
		return
	}
	at := diag.Place{File: edited.Path}
	if applied > 0 {
		w.Report(&diag.Diagnostic{Severity: diag.Info, Place: at, Message: fmt.Sprintf("applied %d edited value(s)", applied)})
	}
	if changes := difference.Structure; len(changes) > 0 {
		const shown = 5
		if len(changes) > shown {
			changes = append(changes[:shown], fmt.Sprintf("and %d more", len(changes)-shown))
		}
		w.Report(diag.Warnf(at, "this edit needs a restart (stop, then play): %s", strings.Join(changes, "; ")))
	}
}

func (e *Entity) followValues(values authoring.EntityValues, ownWrite bool) (applied int) {
	for _, edited := range values.Scripts {
		at := slices.IndexFunc(e.instances, func(in *Instance) bool { return in.nth == edited.Nth && in.isCalled(edited.Stored.Type) })
		if at < 0 {
			continue
		}
		in := e.instances[at]
		in.stored = withEdited(in.stored, edited)
		if in.behavior != nil && !ownWrite {
			applied += in.takeStored(edited.Names)
		}
	}
	if !ownWrite {
		for _, edited := range values.Components {
			applied += e.followComponent(edited)
		}
	}
	return applied
}

// withEdited changes only the edited values, since the others may be tuned.
func withEdited(stored *storage.ScriptFields, edited authoring.EditedValues) *storage.ScriptFields {
	for _, name := range edited.Names {
		if field, present := edited.Stored.Field(name); present {
			stored = stored.With(field)
		} else {
			stored = stored.Without(name)
		}
	}
	return stored
}

// takeStored gives the named fields their stored values, or their defaults if they have none.
func (in *Instance) takeStored(names []string) (applied int) {
	w, schema := in.entity.world, in.kind.Schema()
	binding := in.stored.Bind(schema)
	for _, orphan := range binding.Orphans {
		w.run.store.warnOnce(orphan.Problem)
	}
	for index, field := range schema.Fields {
		if in.behavior == nil {
			break // its onFieldChanged has destroyed it
		}
		meansField := func(name string) bool { return schema.StoredIndex(name) == index }
		if !slices.ContainsFunc(names, meansField) {
			continue
		}
		value := defaultOf(&field)
		if bound, stored := binding.Value(index); stored {
			resolved, missing := in.entity.resolve(bound, field.Type)
			if missing != "" {
				w.Report(diag.Warnf(bound.Data.Place(bound.File), "%s.%s: %v", schema.Name, field.Name, w.run.entities.errUnknownKey(missing)))
				continue
			}
			value = resolved
		} else if slices.ContainsFunc(binding.Orphans, func(o storage.Orphan) bool { return meansField(o.Name) }) {
			continue // the file's value does not fit, and that must not cost the live one
		}
		w.run.tuning.Forget(in, field)
		w.Report(in.changeField(index, value))
		applied++
	}
	return applied
}

func (e *Entity) followComponent(edited authoring.EditedValues) (applied int) {
	name := edited.Stored.Type
	loaded := e.loadComponent(scenefile.Component{Name: name, Fields: edited.Stored})
	if loaded.kind == nil {
		return 0 // loadComponent has said why
	}
	values := Fields{}
	for i, field := range loaded.kind.schema.Fields {
		// A component that was left out until this edit mended it needs all its values.
		if slices.Contains(edited.Names, field.Name) || !e.HasComponent(name) {
			values[field.Name] = loaded.kind.get(loaded.value, i)
		}
	}
	e.world.Report(e.SetComponent(name, values))
	return len(edited.Names)
}
