package scenefile

import (
	"strings"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// CopyKey gives the key of the spawned copy of a prefab that a key such as "tank#3/gun" lies in, or "".
func CopyKey(key string) string {
	if root, _, _ := strings.Cut(key, "/"); strings.Contains(root, "#") {
		return root
	}
	return ""
}

// HoldsReferences reports whether a value of this type can name an entity, or a script on one.
// In a script's field, a record may be an object of a class, whose members the type does not list.
func HoldsReferences(t storage.Type) bool {
	return t.Contains(func(kind storage.DataType) bool {
		return kind == storage.Entity || kind == storage.Script || t.Classes != nil && (kind == storage.Record || kind == storage.Any)
	})
}

// Resolve turns the ids in a stored value into the keys of a world's entities.
//
// An id written in a prefab means the entity in the same copy of that prefab, and
// only failing that, one in the scene. So for the copy "tank#3", "gun" is "tank#3/gun".
// copyKey is "" for an entity that was not spawned.
//
// A reference to no entity becomes null, and missing is the last such id.
func Resolve(bound storage.BoundValue, t storage.Type, copyKey string, exists func(key string) bool) (value storage.Value, missing string) {
	if !HoldsReferences(t) {
		return bound.Value, ""
	}
	value = storage.MapRefs(bound.Value, func(ref storage.Ref) storage.Ref {
		id := string(ref)
		if id == "" {
			return ""
		}
		if bound.Scope.Root != "" {
			if key := copyKey + bound.Scope.Resolve(id); exists(key) {
				return storage.Ref(key)
			}
		}
		if !exists(id) {
			missing = id
			return ""
		}
		return ref
	})
	return value, missing
}

// Dangling is a reference to no entity.
type Dangling struct {
	ID    string
	Place diag.Place
}

// FindDangling gives each reference in a stored value that Resolve would turn into null.
func FindDangling(bound storage.BoundValue, field *storage.Field, copyKey string, exists func(key string) bool) (found []Dangling) {
	_, last := Resolve(bound, field.Type, copyKey, exists)
	if last == "" {
		return nil
	}
	data := bound.Data.Clone()
	texts := Texts(data, func(id string) bool {
		return id != "" && !exists(id) && (bound.Scope.Root == "" || !exists(copyKey+bound.Scope.Resolve(id)))
	})
	ids, _ := IDsAmong(texts, field, data) // it finds none in a saved game's value that lies elsewhere in the file
	for _, id := range ids {
		found = append(found, Dangling{ID: id.Text, Place: id.Place(bound.File)})
	}
	if len(found) == 0 {
		return []Dangling{{ID: last, Place: data.Place(bound.File)}}
	}
	return found
}

// Texts gives the wanted strings in a value, at any depth.
func Texts(data *jsonc.Node, wanted func(text string) bool) (texts []*jsonc.Node) {
	if data.Kind == jsonc.String && wanted(data.Text) {
		return []*jsonc.Node{data}
	}
	for _, item := range data.Items {
		texts = append(texts, Texts(item, wanted)...)
	}
	return texts
}

// IDsAmong gives those of some strings in data that a field reads as ids. In { "label": "gate", "door": "gate" }
// only the types can tell. So each string is replaced for a moment by a mark, to see whether that comes out as a reference.
func IDsAmong(texts []*jsonc.Node, field *storage.Field, data *jsonc.Node) (ids []*jsonc.Node, err error) {
	const mark = "\x00id"
	if _, _, err := field.Read(data, nil); err != nil || !HoldsReferences(field.Type) {
		return nil, err
	}
	for _, text := range texts {
		written := text.Text
		text.Text = mark
		value, _, _ := field.Read(data, nil) // it fails if the string is, say, a member of an enum
		text.Text = written
		isID := false
		storage.MapRefs(value, func(ref storage.Ref) storage.Ref {
			isID = isID || ref == mark
			return ref
		})
		if isID {
			ids = append(ids, text)
		}
	}
	return ids, nil
}
