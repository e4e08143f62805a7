package engine

import (
	"cmp"
	"errors"
	"slices"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file takes back what was changed in Play and not kept. Each thing goes back to what its file has.

// discard applies an EditDiscard.
func (w *World) discard(keyOrName string) (err error) {
	if !w.run.playing {
		return ErrNotPlaying
	}
	key := keyOrName
	if key != "" && !slices.ContainsFunc(w.run.unkept, func(c authoring.Change) bool { return c.Key == key }) { // it may be deleted
		e, err := w.Lookup(keyOrName)
		if err != nil {
			return err
		}
		key = e.key
	}
	for _, value := range w.run.tuning.Waiting() {
		if in := value.Owner; key == "" || in.entity.key == key {
			err = errors.Join(err, in.discardValue(value))
		}
	}
	// Latest first, so that each is taken back in the scene that it was made in.
	for _, i := range slices.Backward(w.changesOf(key)) {
		change := w.run.unkept[i]
		w.run.unkept = slices.Delete(w.run.unkept, i, i+1)
		err = errors.Join(err, w.revertChange(change))
	}
	return err
}

func (in *Instance) discardValue(value tunedValue) error {
	tuning := &in.entity.world.run.tuning
	if in.Valid() && !value.Orphan {
		return in.discardTuned(value.Field)
	}
	if stored, found := in.filedValue(value.Field); found && in.Valid() {
		in.stored = in.stored.With(stored)
	}
	tuning.Remove(value)
	return nil
}

// changesOf gives the indexes of an entity's changes, or with "" of all. If it is new, they include all that rest on it.
func (w *World) changesOf(key string) (indexes []int) {
	var going []string
	for i, c := range w.run.unkept {
		isOwn := key == "" || c.Key == key || c.Kind == authoring.AddEntity && slices.Contains(c.Keys, key)
		if isOwn || slices.Contains(going, c.Key) || slices.Contains(going, c.Parent) {
			indexes = append(indexes, i)
			if c.Kind == authoring.AddEntity {
				going = append(going, c.Keys...)
			}
		}
	}
	return indexes
}

// revertChange takes back a change that is no longer among the unkept ones.
func (w *World) revertChange(change authoring.Change) error {
	e := w.ByKey(change.Key)
	switch {
	case change.Kind == authoring.AddEntity:
		for _, key := range slices.Concat([]string{change.Key}, change.Keys) {
			if added := w.ByKey(key); added != nil {
				added.DestroyNow()
			}
		}
		return nil
	case w.strayed(change) != nil:
		return e.returnToParent()
	case change.Refusal != "":
		return errors.New(change.What + " cannot be taken back: " + change.Refusal)
	case e == nil && change.Kind != authoring.DeleteEntity:
		return nil // play has destroyed it
	}
	scene, err := w.draft(change.Origin.File)
	if err != nil {
		return err
	}
	d := draftedAt(scene, change.Origin)
	switch {
	case d.Entity == nil:
		return nil
	case change.Kind != authoring.DeleteEntity:
		return e.revertTo(d, change)
	case w.run.source == nil || w.run.source.Path != scene.Path:
		return nil // play has left that scene
	}
	return w.undelete(d)
}

// undelete builds an entity again, at its place in the scene's order.
func (w *World) undelete(d drafted) error {
	if err := w.buildDrafted(d); err != nil {
		return err
	}
	var entities []*Entity
	for _, spec := range d.scene.Entities {
		if e := w.liveOf(drafted{spec, d.scene}); e != nil {
			entities = append(entities, e)
		}
	}
	w.putInOrder(entities)
	return nil
}

// strayed gives the entity of the playing scene to which a change has given a parent that the file cannot hold, or else nil.
func (w *World) strayed(change authoring.Change) *Entity {
	e, source := w.ByKey(change.Key), w.run.source
	if change.Kind != authoring.SetParent || change.Refusal == "" || e == nil || source == nil || e.authoredIn() == "" || e.authoredIn() != source.Path {
		return nil
	}
	return e
}

// returnToParent gives an entity the parent and the transform that its draft has.
func (e *Entity) returnToParent() error {
	d, err := e.drafted(true)
	if err != nil {
		return err
	}
	local := placementOf(d.Entity)
	return e.revertTo(d, authoring.Change{Kind: authoring.SetParent, Value: local.partsUnlike(e.local)})
}

func (e *Entity) revertTo(d drafted, change authoring.Change) error {
	local := placementOf(d.Entity)
	switch change.Kind {
	case authoring.SetTransform:
		return e.editTransform(Edit{Field: change.Field, Value: local.part(change.Field)})
	case authoring.SetName:
		return e.SetName(d.Name)
	case authoring.SetActive:
		return e.SetActive(d.Active)
	case authoring.SetParent:
		var err error
		for _, part := range cmp.Or(change.Value, jsonc.NewObject()).Keys {
			err = cmp.Or(err, e.editTransform(Edit{Field: part, Value: local.part(part)}))
		}
		return cmp.Or(err, e.SetParent(e.world.liveOf(d.parent())))
	case authoring.SetEnabled, authoring.AddScript, authoring.RemoveScript:
		return e.revertScript(d, change)
	}
	source, found := d.component(change.Part)
	if !found {
		return e.RemoveComponent(change.Part)
	}
	filed := e.loadComponent(source)
	if filed.kind == nil || filed.kind.schema.Index(change.Field) < 0 || !e.HasComponent(change.Part) {
		e.dropComponent(change.Part)
		e.addComponent(filed)
		return nil
	}
	return e.SetComponent(change.Part, Fields{change.Field: filed.kind.get(filed.value, filed.kind.schema.Index(change.Field))})
}

func (e *Entity) revertScript(d drafted, change authoring.Change) error {
	s, scripts := &e.world.run.store, d.scene.Scripts.Scripts(d.Key)
	places, live := d.scripts(s, change.Part), e.scriptsCalled(change.Part)
	switch {
	case change.Kind == authoring.AddScript && len(live) > 0:
		s.Destroy(live[0])
	case change.Kind == authoring.RemoveScript && len(places) > 0:
		in := s.attach(e, scripts[places[0]])
		in.from.ScriptLink = d.ScriptLink(places[0])
		s.construct([]*Instance{in})
	case change.Kind == authoring.SetEnabled:
		for _, in := range live {
			if nth := change.Nth; (in.nth == nth || len(places) == 1) && nth >= 0 && nth < len(places) {
				return in.SetEnabled(scripts[places[nth]].Enabled)
			}
		}
	}
	return nil
}
