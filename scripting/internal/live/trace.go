package live

import (
	"hash/maphash"
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/gojaprivate"
)

var backingPrefix = seam.BackingName("")

// Trace lets the engine tell whether an Enter hook did its work in a @field, which a saved game keeps.
func (s *script) Trace(saved, unsaved *maphash.Hash) {
	gojaprivate.EachValue(s.script.Object, func(key string, value goja.Value) {
		hash, name := unsaved, strings.TrimPrefix(key, backingPrefix)
		if slices.ContainsFunc(s.kind.fields, func(slot fieldSlot) bool { return slot.key == name }) {
			hash = saved
		} else if isEngineKey(key) {
			return
		}
		if object, ok := value.(*goja.Object); ok {
			maphash.WriteComparable(hash, object)
			maphash.WriteComparable(hash, s.kind.runtime.b.Objects.Size(object))
		} else if goja.IsNumber(value) {
			maphash.WriteComparable(hash, math.Float64bits(value.ToFloat()))
		} else {
			maphash.WriteComparable(hash, value.String())
		}
	})
}
