package tweens

import (
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/vectors"
)

// This file reads the edited arguments of a tween that is running. It runs no script code.

// TracksTo gives the tracks with the same starts and new ends. ok is false unless ends has a fit value for each, and nothing more.
func (m *Motion) TracksTo(realm *objects.Realm, ends goja.Value) (tracks []Track, ok bool) {
	tracks = slices.Clone(m.Tracks)
	if len(tracks) == 1 && tracks[0].Key == "" {
		return tracks, tracks[0].aimAt(realm, ends)
	}
	members, ok := membersOf(realm, ends)
	for i := range tracks {
		ok = ok && tracks[i].aimAt(realm, members[tracks[i].Key])
	}
	return tracks, ok && len(members) == len(tracks)
}

// EasingIn gives the easing that a tween's options name, or nil if they name none or ask for the other clock.
func (m *Motion) EasingIn(realm *objects.Realm, options goja.Value) Easing {
	members, ok := membersOf(realm, options)
	if !ok && !objects.IsAbsent(options) {
		return nil
	}
	name, unscaled := "linear", false
	for key, value := range members {
		switch {
		case key == "ease" && goja.IsString(value):
			name = value.String()
		case key == "unscaled":
			unscaled = value.ToBoolean()
		default:
			return nil
		}
	}
	if unscaled != m.Unscaled {
		return nil
	}
	return EasingNamed(name)
}

// aimAt reports whether an end is of the track's kind, with the same parts.
func (t *Track) aimAt(realm *objects.Realm, end goja.Value) (ok bool) {
	if !t.IsVector {
		t.To[0], ok = finite(end)
		return ok
	}
	parts, _ := membersOf(realm, end)
	if vector, isVector := realm.Unwrap(end).(*vectors.Vector); isVector && vector.Kind() == t.Kind && !vector.IsView() {
		for i, key := range t.Kind.Keys() {
			parts[key] = realm.VM.ToValue(vector.Load()[i])
		}
	}
	for i, key := range t.Kind.Keys() {
		t.To[i], ok = finite(parts[key])
		if ok != t.Moves[i] {
			return false
		}
		if ok {
			delete(parts, key)
		}
	}
	return len(parts) == 0
}

func finite(value goja.Value) (number float64, ok bool) {
	if value == nil || !goja.IsNumber(value) {
		return 0, false
	}
	number = value.ToFloat()
	return number, !math.IsNaN(number) && !math.IsInf(number, 0)
}

// membersOf gives an empty map, and false, for all but a plain object with no getters.
func membersOf(realm *objects.Realm, value goja.Value) (members map[string]goja.Value, ok bool) {
	members = map[string]goja.Value{}
	object, isObject := value.(*goja.Object)
	if !isObject || realm.Kind(object) != objects.PlainObject {
		return members, false
	}
	for _, key := range object.Keys() {
		property, _ := realm.Property(object, key)
		if property.Value == nil {
			return map[string]goja.Value{}, false
		}
		members[key] = property.Value
	}
	return members, true
}
