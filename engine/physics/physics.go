// Package physics is the narrow interface between a world and a physics back
// end. It knows nothing of entities or scripts, so a host can bring its own
// back end and check it with package physicstest.
//
// Everything is in world space, with Y up and scale already applied. The world
// validates first: a back end is never given a NaN, a zero direction, a size
// that is not positive or an unknown ID. One goroutine uses a back end at a time.
// The same calls must give the same results, in the same order.
package physics

import (
	"errors"

	"github.com/go-gl/mathgl/mgl64"
)

// ID names a body. The world chooses it and never reuses it for another entity.
type ID uint64

// ErrUnsupported is returned for a feature that the back end lacks.
var ErrUnsupported = errors.New("this physics back end does not support it")

// Backend is a whole physics world.
type Backend interface {
	Bodies
	Queries
	Characters
	// Close frees the back end.
	Close() error
}

// Bodies holds the simulated things and advances them.
type Bodies interface {
	// Put adds a body, or changes everything about one that is already there.
	Put(id ID, body Body)
	// Remove takes a body out, with its joints.
	Remove(id ID)
	// Move teleports a body. Queries see it at once.
	Move(id ID, pose Pose)
	Velocity(id ID) (linear, angular mgl64.Vec3)
	SetVelocity(id ID, linear, angular mgl64.Vec3)
	// Push changes a dynamic body's momentum and angular momentum at once.
	Push(id ID, impulse, angularImpulse mgl64.Vec3)
	SetGravity(gravity mgl64.Vec3)
	// Step advances by dt > 0 seconds. The result is valid until the next Step.
	Step(dt float64) (StepResult, error)
}

// Queries asks about the bodies as they are now, stepped or not. Directions have length 1.
type Queries interface {
	Raycast(origin, direction mgl64.Vec3, maxDistance float64, filter Filter) (Hit, bool)
	// RaycastAll gives one hit for each body, nearest first, then by ID.
	RaycastAll(origin, direction mgl64.Vec3, maxDistance float64, filter Filter) []Hit
	// OverlapSphere gives the bodies in order of ID.
	OverlapSphere(center mgl64.Vec3, radius float64, filter Filter) []ID
	// Sweep moves an upright capsule, or a sphere if halfHeight is 0, until it touches.
	Sweep(origin mgl64.Vec3, radius, halfHeight float64, direction mgl64.Vec3, maxDistance float64, filter Filter) (Hit, bool)
	ClosestPoint(point mgl64.Vec3, maxDistance float64, filter Filter) (Hit, bool)
}

// Characters moves kinematic bodies through the solid ones.
type Characters interface {
	// MoveCharacter moves the body by as much of delta as fits, sliding along
	// walls and climbing steps. A body that is not kinematic stays, with Moved false.
	MoveCharacter(id ID, delta mgl64.Vec3, options CharacterOptions) CharacterMove
}

// Joints is the optional part of a back end that links bodies.
type Joints interface {
	// Join links a to joint.Other as they stand now, replacing a's earlier joint.
	Join(a ID, joint Joint) error
	// Unjoin removes the joint that Join gave a, if any.
	Unjoin(a ID)
}
