// Package gate decides what the running code may do to the world, and which
// clock and random stream it sees.
package gate

import (
	"fmt"
	"math/rand/v2"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/objects"
)

// Access says what a call does to the world, and so where scripts may make it.
type Access uint8

// The kinds of access.
const (
	Writes Access = iota // only from hooks, timers and the console
	Reads                // from onRender too
	Pure                 // from constructors and a file's top level too
)

// Seal cuts code off from the world, so that a reload can run it again without
// the game noticing. The zero Seal is no seal.
type Seal struct {
	// Where names the sealed code in messages, such as "a file's top level". Only Pure calls work there.
	Where string
	Mode  Mode
	// Random is the stream in every mode but InPlay.
	Random *rand.Rand
	// Looks, if set, lets the code read the world and its clock, and is told what the code tried.
	Looks *Looks
}

// Looks is what sealed code has tried to do with the world.
type Looks struct {
	Read    bool
	Refused bool // it tried to change something
	// Unrecorded is set by whoever seals code that a replay will not run, such as a debugger's.
	Unrecorded bool
}

// Mode says what sealed code sees of time and chance, and whether it is heard.
type Mode uint8

const (
	// InPlay code shares the world's clock and random stream, as the constructor of a real instance does.
	InPlay Mode = iota
	// Loading code must give the same values each time it runs, or a default such as
	// `Date.now()` would look edited. Its clock stands at zero, and it has its own stream.
	Loading
	// Silent is Loading with the log dropped, for code that the author did not ask
	// to run again, such as a constructor that a reload is trying out.
	Silent
)

// Host says which seal the running code is under. The gate only reads it, and at once.
type Host interface{ Seal() *Seal }

// Gate stands between the scripts of one realm and their world.
type Gate struct {
	// Checkpoint, if set, is called before and after each use of the world. It may end the running call.
	Checkpoint func()

	realm *objects.Realm
	world *engine.World
	host  Host
}

// New makes a gate.
func New(realm *objects.Realm, world *engine.World, host Host) *Gate {
	return &Gate{realm: realm, world: world, host: host}
}

// Permit throws unless the running code may use the world in this way. The message begins with what.
func (g *Gate) Permit(access Access, what string) {
	if access == Pure {
		return
	}
	g.Pass()
	seal := g.host.Seal()
	if seal.Looks != nil && access == Reads {
		seal.Looks.Read = true
		return
	}
	if seal.Looks != nil {
		seal.Looks.Refused = true
	}
	if where := seal.Where; where != "" {
		g.realm.Throw(fmt.Sprintf("%s cannot be used in %s, which must not touch the world; do this in onCreate", what, where))
	}
	if access == Writes && g.world.Rendering() {
		g.realm.Throw(what + " cannot be used in onRender, which may only read the world and draw; do this in onUpdate")
	}
}

// IsOpen reports whether Permit would do no more than Pass, for any access.
func (g *Gate) IsOpen() bool {
	seal := g.host.Seal()
	return seal.Looks == nil && seal.Where == "" && !g.world.Rendering()
}

// Pass passes a checkpoint.
func (g *Gate) Pass() {
	if g.Checkpoint != nil {
		g.Checkpoint()
	}
}

// Random gives the stream that the running code draws from.
func (g *Gate) Random() *rand.Rand {
	if seal := g.host.Seal(); seal.Mode != InPlay {
		return seal.Random
	}
	return g.world.Random()
}

// Milliseconds gives the unscaled time that the running code sees.
func (g *Gate) Milliseconds() float64 {
	if seal := g.host.Seal(); seal.Looks != nil {
		seal.Looks.Read = true
	} else if seal.Mode != InPlay {
		return 0
	}
	return g.world.Time().UnscaledElapsed * 1000
}

// Heard reports whether what the running code logs is passed on.
func (g *Gate) Heard() bool { return g.host.Seal().Mode != Silent }
