package physics

import "github.com/go-gl/mathgl/mgl64"

// This file holds what a back end may add to Backend, besides Joints. A world asks for
// each by a type assertion, and does what it can without.

// Part is a collider that is fixed to a body. It has the body's type, bounce and friction, and
// the solid ones share its mass. It meets neither the body nor the body's other parts.
type Part struct {
	Body    ID
	Shape   Shape // never NoShape
	Pose    Pose  // in the body's own space
	Trigger bool
	Layer   Layers
	Mask    Layers
}

// Parts is the optional part of a back end that gives a body more than one collider.
//
// A part has an ID like a body's, and hits, touches and filters name it by that. Of the other
// calls only Remove and those of Joints take one, and a joint then holds the part's body. The world
// unjoins a part before removing it, and removes it before its body or before its ID is used otherwise.
type Parts interface {
	// PutPart adds a part, or changes all but the Body of one that is already there.
	// MoveCharacter keeps a body's solid parts out of obstacles too.
	PutPart(id ID, part Part)
}

// Platforms is the optional part of a back end that lets one kinematic body carry another.
type Platforms interface {
	// Ground gives the touches on which a kinematic body now stands, ordered as a step's are.
	Ground(id ID, options CharacterOptions) []Touch
	// Carry moves a kinematic body by as much of delta as fits, and gives its new position.
	// It passes through the bodies in with, which are making the same journey.
	Carry(id ID, delta mgl64.Vec3, with []ID, options CharacterOptions) mgl64.Vec3
}

// Bounded is a back end that cannot work with every finite number.
type Bounded interface {
	// MaxLength is the largest coordinate, radius or move that a query may have. The world refuses more.
	// A query's greatest distance may still be any finite number.
	MaxLength() float64
}
