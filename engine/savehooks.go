package engine

import (
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file runs onBeforeSave and onAfterLoad. They are not among the Hook constants: the
// number of those is public, and a host's own Behavior expects to be called with no others.

// savingBehavior is a Behavior that may have those two hooks.
type savingBehavior interface {
	HasBeforeSave() bool
	// BeforeSave and AfterLoad do nothing if it lacks the hook.
	BeforeSave() error
	AfterLoad(version int) error
}

// versionedLanguage is a Language in which a game can number its saves.
type versionedLanguage interface {
	SaveVersion() int
}

func (w *World) gameVersion() int {
	if language, ok := w.options.Language.(versionedLanguage); ok {
		return language.SaveVersion()
	}
	return 0
}

func (w *World) warnOfNewerGame(game *scenefile.Scene, instances []*Instance) {
	newest := game.Saved.GameVersion
	for _, in := range instances {
		newest = max(newest, in.from.GameVersion)
	}
	if present := w.gameVersion(); newest > present {
		w.Report(diag.Warnf(diag.Place{File: game.Path}, "this game has values from Save.version %d, but the code is version %d and may misread them; "+
			"its scripts keep their number in later saves", newest, present))
	}
}

// beforeSave runs onBeforeSave, unless this save comes from one of those hooks.
func (w *World) beforeSave() {
	s := &w.run.store
	if s.saving || w.run.rendering {
		return
	}
	var due []*Instance
	for _, e := range w.run.entities.all.All() {
		for _, in := range e.instances {
			if saving, ok := in.behavior.(savingBehavior); ok && saving.HasBeforeSave() {
				due = append(due, in)
			}
		}
	}
	if len(due) == 0 {
		return
	}
	// The hooks change the game, so a replay must run them too, though it saves nothing.
	if tape := w.hostTape(); tape != nil {
		tape.Edit(Edit{Op: editBeforeSave, Value: jsonc.NewNull()})
	}
	slices.SortFunc(due, (*Instance).compare)
	s.saving = true
	for _, in := range due {
		// Before onCreate it has not unpacked what it would now write over.
		if in.passed.Has(OnCreate) && in.callable() && !in.doomed && in.entity.Valid() {
			s.callSaving(in, savingBehavior.BeforeSave)
		}
	}
	s.saving = false
	if !s.Busy() {
		s.FlushFaults()
	}
}

// afterLoad runs onAfterLoad if it is owed. If that fails, it is owed again when a reload revives the instance.
func (s *BehaviorStore) afterLoad(in *Instance) {
	if !in.from.owesAfterLoad || in.behavior == nil || !in.callable() {
		return
	}
	s.callSaving(in, func(saving savingBehavior) error { return saving.AfterLoad(in.from.GameVersion) })
	in.from.owesAfterLoad = in.Faulted()
}

func (s *BehaviorStore) callSaving(in *Instance, hook func(savingBehavior) error) {
	if saving, ok := in.behavior.(savingBehavior); ok {
		s.Guard(func() {
			if err := hook(saving); err != nil {
				in.Fail(NoHook, err)
			}
		})
	}
}

// A native behaviour has one of these hooks only if its method has just this signature. Any other is the host's own.
type (
	beforeSaver interface{ OnBeforeSave(Tick) }
	afterLoader interface{ OnAfterLoad(t Tick, version int) }
)

func (b *nativeBehavior) HasBeforeSave() bool {
	_, has := b.instance.Native().(beforeSaver)
	return has
}

func (b *nativeBehavior) BeforeSave() (err error) {
	defer recovered(&err)
	if native, ok := b.instance.Native().(beforeSaver); ok {
		native.OnBeforeSave(b.instance.tick())
	}
	return nil
}

func (b *nativeBehavior) AfterLoad(version int) (err error) {
	defer recovered(&err)
	if native, ok := b.instance.Native().(afterLoader); ok {
		native.OnAfterLoad(b.instance.tick(), version)
	}
	return nil
}
