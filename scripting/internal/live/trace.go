package live

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
)

// Trace lets the engine tell whether an Enter hook did its work in a @field, which a saved game keeps.
func (s *script) Trace(saved, unsaved *maphash.Hash) {
	objects := s.kind.runtime.b.Objects
	if objects.Kind(s.script.Object) == seam.OtherObject {
		return // a proxy would run the game's code
	}
	for _, property := range objects.Properties(s.script.Object) {
		hash := unsaved
		name := strings.TrimPrefix(property.Name, seam.BackingName(""))
		if slices.ContainsFunc(s.kind.fields, func(slot fieldSlot) bool { return slot.key == name }) {
			hash = saved
		} else if isEngineKey(property.Name) {
			continue
		}
		if object, ok := property.Value.(*goja.Object); ok {
			maphash.WriteComparable(hash, object)
			maphash.WriteComparable(hash, objects.Size(object))
		} else if property.Value != nil {
			maphash.WriteComparable(hash, property.Value.String())
		}
	}
}
