package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file notes the edits of entities, transforms and components that are made during Play, for Keep.
// Each comes through Apply, so a rewind or a replay notes them again. Tuning does the same for fields.

// UnkeptChanges describes what has been changed in Play on the entity with a key, or with "" on any, and
// that Keep has yet to store. It leaves out the fields of scripts.
func (w *World) UnkeptChanges(key string) (changes []string) {
	for _, change := range w.run.unkept.Waiting() {
		if key == "" || change.Key == key || slices.Contains(change.Keys, key) {
			changes = append(changes, change.What)
		}
	}
	return changes
}

var changeKinds = map[EditOp]authoring.ChangeKind{
	EditSetTransform: authoring.SetTransform, EditSetName: authoring.SetName, EditSetActive: authoring.SetActive,
	EditSetParent: authoring.SetParent, EditReparent: authoring.SetParent, EditDelete: authoring.DeleteEntity,
	EditSetComponent: authoring.SetComponent, EditRemoveComponent: authoring.RemoveComponent,
	EditSetEnabled: authoring.SetEnabled, EditAddScript: authoring.AddScript, EditRemoveScript: authoring.RemoveScript,
}

// editInPlay is editLive, and notes the change.
func (e *Entity) editInPlay(edit Edit) error {
	w, kind := e.world, changeKinds[edit.Op]
	if kind == "" || kind == authoring.RemoveComponent && !e.HasComponent(edit.Script) {
		return e.editLive(edit)
	}
	// They are worked out first, since the edit runs hooks that can do anything.
	d, refusal := e.drafted(edit.Op == EditReparent)
	base := authoring.Change{Kind: kind, What: describeEdit(e, edit), Key: e.key, Part: edit.Script, Field: edit.Field, Value: edit.Value}
	changes := []authoring.Change{base}
	if refusal == nil {
		base.Origin = d.Origin
		var keepable []authoring.Change
		keepable, refusal = e.changesFor(base, edit, d)
		if refusal == nil {
			changes = keepable
		}
	}
	tuned := slices.DeleteFunc(w.run.tuning.Waiting(), func(value tunedValue) bool { return !value.Owner.Valid() })
	if err := e.editLive(edit); err != nil {
		return err
	}
	for _, change := range changes {
		if refusal != nil {
			change.Refusal = refusal.Error()
		}
		w.noteUnkept(change)
	}
	for _, value := range tuned {
		if isRemoval := kind == authoring.DeleteEntity || kind == authoring.RemoveScript; isRemoval && refusal == nil && !value.Owner.Valid() {
			w.run.tuning.Forget(value.Owner, value.Owner.fieldCalled(value.Field)) // the file will have no place for it
		}
	}
	return nil
}

func (w *World) noteUnkept(change authoring.Change) {
	change.Was = w.filedState(change)
	w.run.unkept.Add(change)
	// A value that is set back to the file's is no change, unless another change comes between.
	alone := !slices.ContainsFunc(w.run.unkept, func(other authoring.Change) bool { return other.Origin == change.Origin && !other.IsValue() })
	if change.IsValue() && change.Refusal == "" && alone && change.Was == change.Value.String() {
		w.run.unkept.Forget(change)
	}
}

// filedState tells what the file, as it was last read, has in the place of a change. A value is given as JSON.
func (w *World) filedState(change authoring.Change) string {
	d := draftedAt(w.fileInUse(change.Origin.File), change.Origin)
	if d.Entity == nil {
		return ""
	}
	component, hasComponent := d.component(change.Part)
	scripts := d.scripts(&w.run.store, change.Part)
	switch change.Kind {
	case authoring.SetTransform:
		local := placementOf(d.Entity)
		return local.part(change.Field).String()
	case authoring.SetName:
		return jsonc.NewString(d.Name).String()
	case authoring.SetActive:
		return fmt.Sprint(d.Active)
	case authoring.SetParent:
		return filedParent(d)
	case authoring.AddComponent, authoring.RemoveComponent:
		return fmt.Sprint(hasComponent)
	case authoring.SetComponent:
		if !hasComponent {
			return "no component"
		}
		if stored, found := component.Fields.Field(change.Field); found {
			return stored.Data.String()
		}
	case authoring.AddScript, authoring.RemoveScript:
		return fmt.Sprint(len(scripts))
	case authoring.SetEnabled:
		if change.Nth >= 0 && change.Nth < len(scripts) {
			return fmt.Sprint(d.scene.Scripts.Scripts(d.Key)[scripts[change.Nth]].Enabled)
		}
	}
	return "present"
}

// changesFor completes a change, or splits it. The error says why no file can hold it.
func (e *Entity) changesFor(change authoring.Change, edit Edit, d drafted) (changes []authoring.Change, err error) {
	isComponent := edit.Op == EditSetComponent || edit.Op == EditRemoveComponent
	if d.scene.IsPrefab() && !isComponent && (edit.Op != EditSetTransform || d.Parent < 0) {
		return nil, errors.New("the entity was spawned in play, and this would change every copy of its prefab")
	}
	switch edit.Op {
	case EditSetComponent:
		return e.componentChanges(change, d)
	case EditRemoveComponent:
		if _, found := d.component(change.Part); !found {
			return nil, nil // play added it
		}
	case EditSetTransform:
		if e.parent.in(d.scene).Entity != d.parent().Entity || e.parent != nil && d.Parent < 0 {
			err = errors.New("play has given the entity another parent")
		}
	case EditSetParent, EditReparent:
		err = cmp.Or(checkDetachable(e, d), e.completeParentChange(&change, edit, d))
	case EditDelete:
		err = checkDetachable(e, d)
		change.Keys = d.subtreeKeys()
	case EditSetEnabled, EditAddScript, EditRemoveScript:
		err = e.completeScriptChange(&change, edit, d)
	}
	return []authoring.Change{change}, err
}

// componentChanges gives one for each value, so that those which only play has changed stay out of the file.
func (e *Entity) componentChanges(change authoring.Change, d drafted) (changes []authoring.Change, err error) {
	values, schema := change.Value, editor{e.world}.Component(change.Part)
	if _, found := d.component(change.Part); !found {
		if e.HasComponent(change.Part) {
			return nil, errors.New("play has added that component")
		}
		added := change
		added.Kind, added.Value, added.What = authoring.AddComponent, nil, fmt.Sprintf("adding %s to %q", change.Part, e.name)
		changes = append(changes, added)
	}
	for i, name := range values.Keys {
		change.Field, change.Value = name, values.Items[i]
		change.What = fmt.Sprintf("changing %s.%s on %q", change.Part, name, e.name)
		if schema != nil && schema.Index(name) >= 0 {
			change.Value, err = authoring.Target{IDOf: e.idOf}.WithIDs(schema.Fields[schema.Index(name)].Type, change.Value)
			if err != nil {
				return nil, err
			}
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// completeParentChange goes by where the file has the two entities, and not by where play has moved them.
func (e *Entity) completeParentChange(change *authoring.Change, edit Edit, d drafted) error {
	var parent drafted
	if edit.Value.Text != "" {
		live, err := e.world.Lookup(edit.Value.Text)
		if err != nil {
			return err
		}
		parent = live.in(d.scene)
		switch {
		case parent.Entity == nil:
			return fmt.Errorf("%q is not in %s", live.name, d.scene.Path)
		case parent.isWithin(d):
			return fmt.Errorf("%s has %q under it", d.scene.Path, live.name)
		}
		change.Parent = parent.Key
	}
	change.Value = nil
	if edit.Op == EditReparent && parent.Entity != d.parent().Entity {
		change.Value = d.partsUnder(parent)
	}
	return nil
}

func (e *Entity) completeScriptChange(change *authoring.Change, edit Edit, d drafted) error {
	places, live := d.scripts(&e.world.run.store, edit.Script), e.scriptsCalled(edit.Script)
	if edit.Op == EditAddScript {
		if len(places)+len(live) > 0 {
			return errors.New("the entity has such a script already; add another in edit mode")
		}
		return nil
	}
	in, err := e.editTarget(edit)
	if err != nil {
		return err
	}
	isOnlyOne := len(places) == 1 && len(live) == 1
	if !isOnlyOne {
		change.Nth = in.nth
	}
	if change.Nth >= len(places) || !isOnlyOne && in.stored.AttachedIn == "" {
		return errors.New("play has added that script")
	}
	stored := d.scene.Scripts.Scripts(d.Key)[places[change.Nth]]
	change.Part = stored.Type
	switch {
	case edit.Op == EditSetEnabled:
	case stored.AttachedIn != d.scene.Path:
		return errors.New("the script comes from a prefab")
	case !isOnlyOne:
		return errors.New("the entity has several such scripts; remove one in edit mode")
	}
	return nil
}

func (e *Entity) scriptsCalled(name string) []*Instance {
	return slices.DeleteFunc(e.world.run.store.On(e), func(in *Instance) bool { return !in.isStoredAs(name) })
}
