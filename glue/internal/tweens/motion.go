// Package tweens works out and sets the values of a tween. Package tasks decides when.
package tweens

import (
	"math"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/values"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/storage/diag"
)

// Motion is what one tween changes.
type Motion struct {
	Target *goja.Object
	// Gone reports whether the entity or the component that Target is a part of has been removed.
	Gone func() bool
	// Place is the call that started it.
	Place diag.Place
	// Easing is nil if a script's function takes its place.
	Easing Easing
	// Unscaled is true if Time.scale does not affect it.
	Unscaled bool
	Tracks   []Track
}

// Track is one number or vector on its way.
type Track struct {
	// Key is the property of the target. It is "" if the target is itself the vector.
	Key      string
	IsVector bool
	Kind     vectors.Kind
	From, To vectors.Parts // a number is the first part
	// Moves says which parts of a vector are tweened. The others are left to other code.
	Moves [4]bool
}

// Apply sets each value to a share of its way. It throws if the target does.
func (m *Motion) Apply(c *values.Converter, share float64) {
	withinEnds := min(max(share, 0), 1)
	for i := range m.Tracks {
		// An easing may swing past an end to a value that the target refuses, such as a size below 0. It then rests at that end.
		if share == withinEnds || c.Realm.VM.Try(func() { m.applyTrack(c, &m.Tracks[i], share) }) != nil {
			m.applyTrack(c, &m.Tracks[i], withinEnds)
		}
	}
}

func (m *Motion) applyTrack(c *values.Converter, track *Track, share float64) {
	current := goja.Value(m.Target)
	if track.Key != "" {
		current = m.Target.Get(track.Key)
	}
	switch number := between(track.From[0], track.To[0], share); {
	case objects.IsAbsent(current): // it has been deleted, and a write would bring it back
	case track.IsVector:
		m.applyVector(c, track, current, share)
	case c.HoldsWholeNumbers(m.Target, track.Key):
		m.set(track.Key, math.Floor(number+0.5)) // as Math.round, but never -0
	default:
		m.set(track.Key, number)
	}
}

func (m *Motion) applyVector(c *values.Converter, track *Track, current goja.Value, share float64) {
	vector, isVector := c.Realm.Unwrap(current).(*vectors.Vector)
	if !isVector || vector.Kind() != track.Kind {
		c.Realm.ThrowType("%s is no longer a %s, but %s", track.Key, track.Kind, c.Printer.Describe(current))
	}
	next := track.at(share, vector.Load())
	if track.Key == "" || vector.IsView() {
		vector.Store(next)
		return
	}
	// A new vector, since the old one may be a constant that other objects share.
	m.set(track.Key, c.Vectors.Construct(track.Kind, next, current.(*goja.Object).Prototype()))
}

func (m *Motion) set(key string, value any) {
	if thrown := m.Target.Set(key, value); thrown != nil {
		panic(thrown) // goja throws it on as it is, with the place of a setter that failed
	}
}

// at gives a vector at a share of its way, with the parts that do not move as they are now.
func (t *Track) at(share float64, now vectors.Parts) vectors.Parts {
	if t.Kind == vectors.Quat && share != 1 {
		return vectors.FromQuat(vectors.Slerp(t.From.Quat(), t.To.Quat(), share))
	}
	for i, moves := range t.Moves {
		if moves {
			now[i] = between(t.From[i], t.To[i], share)
		}
	}
	return now
}

func between(from, to, share float64) float64 {
	if share == 1 {
		return to // exactly, which the sum need not be
	}
	return from + (to-from)*share
}
