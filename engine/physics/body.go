package physics

import "github.com/go-gl/mathgl/mgl64"

// ShapeKind is the form of a collider.
type ShapeKind uint8

// The shapes. A capsule lies along its own Y axis.
const (
	Box ShapeKind = iota
	Sphere
	Capsule
	// NoShape is a body that falls and moves but touches nothing.
	NoShape
)

// Shape is a collider's geometry, centred on its body.
type Shape struct {
	Kind       ShapeKind
	Size       mgl64.Vec3 // a box's full extents
	Radius     float64
	HalfHeight float64 // half of a capsule's straight part; may be 0
}

// BodyType says what moves a body.
type BodyType uint8

// The body types.
const (
	Static    BodyType = iota // only Move
	Kinematic                 // Move, MoveCharacter and its own velocity; nothing pushes it
	Dynamic                   // gravity, impulses and contacts
)

// Layers is a set of up to 16 collision layers.
type Layers uint16

// AllLayers holds every layer.
const AllLayers = ^Layers(0)

// Pose is a place and a unit rotation.
type Pose struct {
	Position mgl64.Vec3
	Rotation mgl64.Quat
}

// Body describes one simulated thing. Two bodies meet only if each one's Layer
// is in the other's Mask, and at least one of them is not static.
type Body struct {
	Type    BodyType
	Shape   Shape
	Pose    Pose
	Trigger bool // reports overlaps and blocks nothing
	Layer   Layers
	Mask    Layers

	Velocity        mgl64.Vec3
	AngularVelocity mgl64.Vec3 // radians a second; ignored by back ends without spin
	Mass            float64
	GravityScale    float64
	Bounce          float64 // a pair uses the larger
	Friction        float64 // a pair uses the mean
	Damping         float64 // of linear velocity, per second
	LockRotation    bool
	Continuous      bool // sweep while stepping, so that a fast body cannot tunnel
}

// Filter chooses the bodies that a query sees.
type Filter struct {
	Exclude  []ID
	Triggers bool
	Layers   Layers // 0 sees nothing
}

// Hit is where a query met a body. Point is on that body's surface and Normal
// points out of it. A query that starts inside a body hits it at distance 0.
type Hit struct {
	ID       ID
	Point    mgl64.Vec3
	Normal   mgl64.Vec3
	Distance float64
}

// Touch is a pair that overlaps or rests in contact. A < B, and Normal points from B towards A.
type Touch struct {
	A, B    ID
	Trigger bool // either is a trigger; Point and Normal may then be zero
	Point   mgl64.Vec3
	Normal  mgl64.Vec3
}

// Motion is the pose that a step gave to a body.
type Motion struct {
	ID   ID
	Pose Pose
}

// StepResult is what one step did.
type StepResult struct {
	Moved []Motion // only the bodies that the step moved
	// Touches holds every pair that touches now, sleeping ones too, ordered by A
	// and then B. The world derives enter, stay and exit from it. A character
	// that MoveCharacter left against a solid touches it. A back end may add the
	// triggers that a continuous body has passed through since the last step.
	Touches []Touch
}

// CharacterOptions shapes a character's movement.
type CharacterOptions struct {
	StepHeight float64
	MaxSlope   float64 // radians from flat that still count as ground
}

// CharacterMove is the result of MoveCharacter.
type CharacterMove struct {
	Position mgl64.Vec3
	Moved    bool // the body is kinematic, so the move was tried
	Grounded bool
}

// JointKind is the freedom that a joint leaves.
type JointKind uint8

// The joints.
const (
	Fixed JointKind = iota
	Hinge
)

// Joint links two bodies. Anchor and Axis are in the first body's own space.
type Joint struct {
	Kind   JointKind
	Other  ID
	Anchor mgl64.Vec3
	Axis   mgl64.Vec3
}
