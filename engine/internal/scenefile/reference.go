package scenefile

import (
	"strings"

	"github.com/filbert/filbert/storage"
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
