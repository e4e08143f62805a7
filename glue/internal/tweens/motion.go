// Package tweens works out and sets the values of a tween. Package tasks decides when.
package tweens

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/values"
	"github.com/filbert/filbert/glue/internal/vectors"
)

// Motion is what one tween changes.
type Motion struct {
	Target *goja.Object
	// Entity is the one that Target is a part of, or nil.
	Entity *engine.Entity
	Tracks []Track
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

// Gone reports whether the target's entity has been destroyed.
func (m *Motion) Gone() bool { return m.Entity != nil && !m.Entity.Valid() }

// Apply sets each value to a share of its way. It throws if the target does.
func (m *Motion) Apply(c *values.Converter, share float64) {
	for i := range m.Tracks {
		track, current := &m.Tracks[i], goja.Value(m.Target)
		if track.Key != "" {
			current = m.Target.Get(track.Key)
		}
		switch {
		case objects.IsAbsent(current): // it has been deleted, and a write would bring it back
		case track.IsVector:
			m.applyVector(c, track, current, share)
		default:
			m.set(track.Key, between(track.From[0], track.To[0], share))
		}
	}
}

func (m *Motion) applyVector(c *values.Converter, track *Track, current goja.Value, share float64) {
	vector, isVector := c.Realm.Unwrap(current).(*vectors.Vector)
	if !isVector || vector.Kind() != track.Kind {
		c.Realm.ThrowType("Script.tween: %s is no longer a %s, but %s", track.Key, track.Kind, c.Printer.Describe(current))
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
