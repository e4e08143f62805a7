package engine

import (
	"slices"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file reads the fields of a language whose values are objects, which have classes and may be shared.
// Behavior.Field cannot say that, since it gives plain data, one field at a time.

// exactBehavior is a behaviour of such a language.
type exactBehavior interface {
	// ExactField gives a value as JSON that stands alone, or nil if nothing of it can be stored.
	ExactField(index int) (*jsonc.Node, error)
}

// fieldSaver is such a Language.
type fieldSaver interface {
	// SaveFields fills in the Data that each instance's capture lacks, or leaves it nil if nothing can be stored.
	// It makes the Data that is there refer into the Objects that it gives.
	SaveFields(instances []*Instance, captured []*storage.ScriptFields, withStatics bool) (SavedFields, error)
	// LoadFields takes what SaveFields gave, once the constructors have run. It calls setFields, which
	// gives the instances their stored values, and lists the fields of each that had none.
	LoadFields(instances []*Instance, saved SavedFields, setFields func() map[*Instance][]int)
}

// SavedFields is what a Language adds to the fields of a saved game. Hosts have no use for it.
type SavedFields struct {
	Objects *storage.Objects
	Statics []*storage.ScriptFields // one for each class
	// Aliases names the unsaved places that held a part of a saved value. Only the Language reads them.
	Aliases []string
	// Warnings names each value that does not fit its type, or will not come back as it is.
	Warnings diag.List
}

// captureAll gives what is stored for each of some instances.
func (w *World) captureAll(instances []*Instance, withStatics bool) (captured []*storage.ScriptFields, saved SavedFields, err error) {
	captured = make([]*storage.ScriptFields, len(instances))
	var misfits diag.List
	for i, in := range instances {
		captured[i] = in.capture(&misfits)
	}
	saver, ok := w.options.Language.(fieldSaver)
	if !ok {
		return captured, SavedFields{Warnings: misfits}, nil
	}
	saved, err = saver.SaveFields(instances, captured, withStatics)
	if err != nil {
		return nil, saved, err
	}
	for _, stored := range slices.Concat(captured, saved.Statics) {
		stored.Fields = slices.DeleteFunc(stored.Fields, func(field storage.StoredField) bool { return field.Data == nil })
		for i := range stored.Fields {
			stored.Fields[i].Objects = saved.Objects
		}
	}
	saved.Warnings = append(misfits, saved.Warnings...)
	return captured, saved, nil
}

// remakeBehaviors is makeBehaviors for the instances of a capture.
func (s *BehaviorStore) remakeBehaviors(instances []*Instance, saved SavedFields) {
	saver, ok := s.world.options.Language.(fieldSaver)
	if !ok {
		s.makeBehaviors(instances)
		return
	}
	s.runConstructors(instances)
	saver.LoadFields(instances, saved, func() map[*Instance][]int {
		applyAllStored(instances)
		unsaved := map[*Instance][]int{}
		for _, in := range instances {
			for index := 0; in.behavior != nil && index < len(in.kind.Schema().Fields); index++ {
				if _, found := in.stored.Bind(in.kind.Schema()).Value(index); !found {
					unsaved[in] = append(unsaved[in], index)
				}
			}
		}
		return unsaved
	})
}

// liveData gives a field's live value as JSON that stands alone.
func (in *Instance) liveData(index int) *jsonc.Node {
	if exact, ok := in.behavior.(exactBehavior); ok {
		if data, err := exact.ExactField(index); err == nil && data != nil {
			return data
		}
	}
	return encodeField(in.kind.Schema().Fields[index].Type, in.behavior.Field(index))
}
