package values

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
)

// This file warns of the sharing that a saved game cannot hold.

// checkSharing is told of each object once.
func (s *Saver) checkSharing(at place, object *goja.Object) {
	lose := func(format string, args ...any) {
		s.lose(at, false, format, args...)
		s.losses[len(s.losses)-1].Common = true
	}
	kind := s.Realm.Kind(object)
	if kind == objects.VectorObject || s.Classes == nil {
		return // `this.tint = RED` means the value
	}
	if maker := s.Classes.MadeBy(object); maker != "" {
		lose("is shared with %s, which is not saved, so it will load as a copy; store a key to it, or a copy of your own", maker)
	}
	if buffer := s.bufferOf(object); buffer != nil {
		if s.buffers[buffer] {
			lose("shares its buffer with another typed array, and will load with one of its own")
		}
		s.buffers[buffer] = true
	}
}

// bufferOf gives nil for anything but a typed array.
func (s *Saver) bufferOf(object *goja.Object) (buffer *goja.Object) {
	if s.Realm.Kind(object) != objects.OtherObject || s.builtInName(object) == "Date" {
		return nil
	}
	if thrown := s.Realm.VM.Try(func() { buffer, _ = object.Get("buffer").(*goja.Object) }); thrown != nil {
		return nil // a script has replaced the getter
	}
	return buffer
}
