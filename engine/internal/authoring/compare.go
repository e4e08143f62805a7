package authoring

import (
	"fmt"
	"maps"
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
)

// Difference is what an edit has done to a scene.
type Difference struct {
	// Values lists the entities with edited field or component values, in scene order.
	Values []EntityValues
	// Structure describes every other change, as in `"Door" was added`.
	Structure []string
}

// EntityValues is the edited values of one entity.
type EntityValues struct {
	Key                 string
	Scripts, Components []EditedValues
}

// EditedValues is a script or component that both versions have.
type EditedValues struct {
	Stored *storage.ScriptFields // all its values, as edited
	Nth    int                   // among the entity's scripts of that type
	Names  []string              // of the values that were added, changed or removed
}

// Compare pairs the entities of two versions by key, and their scripts by type and order.
func Compare(old, edited *scenefile.Scene) (difference Difference) {
	unpaired := map[string]*scenefile.Entity{}
	for _, entity := range old.Entities {
		unpaired[entity.Key] = entity
	}
	for _, entity := range edited.Entities {
		was := unpaired[entity.Key]
		if was == nil {
			difference.Structure = append(difference.Structure, fmt.Sprintf("%q was added", entity.Name))
			continue
		}
		delete(unpaired, entity.Key)
		before, after := version{old, was}, version{edited, entity}
		if part := changedPart(before, after); part != "" {
			difference.Structure = append(difference.Structure, fmt.Sprintf("the %s of %q changed", part, entity.Name))
		}
		values := EntityValues{
			Key:        entity.Key,
			Scripts:    editedValues(before.scripts(), after.scripts()),
			Components: editedValues(before.components(), after.components()),
		}
		if len(values.Scripts)+len(values.Components) > 0 {
			difference.Values = append(difference.Values, values)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(unpaired)) {
		difference.Structure = append(difference.Structure, fmt.Sprintf("%q was removed", unpaired[key].Name))
	}
	return difference
}

// version is an entity as one version of the scene has it.
type version struct {
	scene *scenefile.Scene
	*scenefile.Entity
}

func (v version) parentKey() string {
	if v.Parent < 0 {
		return ""
	}
	return v.scene.Entities[v.Parent].Key
}

func (v version) scripts() []*storage.ScriptFields { return v.scene.Scripts.Scripts(v.Key) }

// components gives them in the form of scripts, whose Type is the component's name.
func (v version) components() (stored []*storage.ScriptFields) {
	for _, component := range v.Components {
		stored = append(stored, component.Fields)
	}
	return stored
}

// changedPart names the first part of an entity, other than its values, that differs, or gives "".
func changedPart(a, b version) string {
	alike := func(a, b *storage.ScriptFields) bool { return a.Type == b.Type && a.Enabled == b.Enabled }
	switch {
	case a.parentKey() != b.parentKey():
		return "parent"
	case a.Position != b.Position || a.Rotation != b.Rotation || a.Scale != b.Scale:
		return "transform"
	case a.Name != b.Name || a.Active != b.Active || a.Persistent != b.Persistent || !slices.Equal(a.Tags, b.Tags):
		return "name, tags or flags"
	case !slices.EqualFunc(a.scripts(), b.scripts(), alike):
		return "scripts"
	case !slices.EqualFunc(a.components(), b.components(), alike):
		return "components"
	}
	return ""
}

func editedValues(old, edited []*storage.ScriptFields) (values []EditedValues) {
	before := storage.ScriptEntityStorage{Scripts: old}
	earlier := map[string]int{}
	for _, stored := range edited {
		nth := earlier[stored.Type]
		earlier[stored.Type]++
		index := before.Index(stored.Type, nth)
		if index < 0 {
			continue
		}
		if names := editedNames(old[index], stored); len(names) > 0 {
			values = append(values, EditedValues{Stored: stored, Nth: nth, Names: names})
		}
	}
	return values
}

func editedNames(old, edited *storage.ScriptFields) (names []string) {
	for _, field := range slices.Concat(old.Fields, edited.Fields) {
		a, _ := old.Field(field.Name)
		b, _ := edited.Field(field.Name)
		same := a.Data != nil && b.Data != nil && a.Data.Equal(b.Data)
		if !same && !slices.Contains(names, field.Name) {
			names = append(names, field.Name)
		}
	}
	return names
}
