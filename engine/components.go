package engine

import (
	"errors"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/storage"
)

// Collider is the "collider" component: a shape for physics, scaled with its entity.
type Collider struct {
	Shape      string     `field:"shape,enum=box|sphere|capsule"`
	Size       mgl64.Vec3 `field:"size" doc:"A box's full extents."`
	Radius     float64    `field:"radius,min=0" doc:"A sphere's or capsule's radius."`
	HalfHeight float64    `field:"halfHeight,min=0" doc:"Half of a capsule's straight part, along Y."`
	Trigger    bool       `field:"trigger" doc:"Reports overlaps and blocks nothing."`
	Layer      string     `field:"layer" doc:"Any name; a world has room for 16."`
	Ignore     []string   `field:"ignore" doc:"The layers that it passes through."`
}

// Check refuses a shape with no volume.
func (c *Collider) Check() error {
	switch {
	case c.Shape == "box" && min(c.Size[0], c.Size[1], c.Size[2]) <= 0:
		return errNumber("each part of size", "more than 0", c.Size)
	case c.Shape != "box" && c.Radius <= 0:
		return errNumber("radius", "more than 0", c.Radius)
	case c.HalfHeight < 0:
		return errNumber("halfHeight", "0 or more", c.HalfHeight)
	}
	return nil
}

// Body is the "body" component: how physics moves an entity.
type Body struct {
	Type            string     `field:"type,enum=static|kinematic|dynamic"`
	Velocity        mgl64.Vec3 `field:"velocity"`
	AngularVelocity mgl64.Vec3 `field:"angularVelocity" doc:"Radians a second. Needs a back end with spin."`
	Mass            float64    `field:"mass,min=0"`
	GravityScale    float64    `field:"gravityScale"`
	Bounce          float64    `field:"bounce,min=0,max=1"`
	Friction        float64    `field:"friction,min=0"`
	Damping         float64    `field:"damping,min=0" doc:"How quickly it slows by itself."`
	LockRotation    bool       `field:"lockRotation"`
	Continuous      bool       `field:"continuous" doc:"Keeps a fast body from passing through thin ones, or missing a trigger."`
	StepHeight      float64    `field:"stepHeight,min=0" doc:"The highest step that moveCharacter goes up or down."`
	MaxSlope        float64    `field:"maxSlope,min=0,max=90" doc:"The steepest ground for moveCharacter, in degrees."`
	Carries         bool       `field:"carries" doc:"Makes a kinematic body carry the characters that stand on it."`
}

// Check refuses values that physics cannot work with.
func (b *Body) Check() error {
	if b.Mass <= 0 {
		return errNumber("mass", "more than 0", b.Mass)
	}
	if min(b.Bounce, b.Friction, b.Damping, b.StepHeight, b.MaxSlope) < 0 {
		return errors.New("bounce, friction, damping, stepHeight and maxSlope cannot be negative")
	}
	return nil
}

// Joint is the "joint" component. It links two bodies as they stand when it is made.
type Joint struct {
	Type   string     `field:"type,enum=fixed|hinge"`
	Other  *Entity    `field:"other"`
	Anchor mgl64.Vec3 `field:"anchor" doc:"The pivot, in this entity's own space."`
	Axis   mgl64.Vec3 `field:"axis" doc:"What a hinge turns about, in this entity's own space."`
}

// Check refuses a hinge with no axis.
func (j *Joint) Check() error {
	if j.Axis.Len() == 0 {
		return errors.New("axis cannot be all zeros")
	}
	return nil
}

// Mesh is the "mesh" component: a shape for the host to draw.
type Mesh struct {
	Shape      string       `field:"shape,enum=box|sphere|capsule"`
	Size       mgl64.Vec3   `field:"size" doc:"A box's full extents."`
	Radius     float64      `field:"radius,min=0"`
	HalfHeight float64      `field:"halfHeight,min=0"`
	Color      storage.RGBA `field:"color"`
	Emissive   float64      `field:"emissive,min=0,max=1" doc:"How much it glows."`
	Visible    bool         `field:"visible"`
}

// Camera is the "camera" component. The first active one is the view, along its entity's forward.
type Camera struct {
	FieldOfView float64      `field:"fov,min=1,max=179" doc:"From top to bottom, in degrees."`
	Near        float64      `field:"near,min=0"`
	Far         float64      `field:"far,min=0"`
	Background  storage.RGBA `field:"background"`

	Orthographic bool    `field:"orthographic" doc:"Shows things at one size however far away they are, as a 2D game does. It uses height, and not fov."`
	Height       float64 `field:"height,min=0" doc:"How much of the world an orthographic camera shows, from top to bottom."`
}

// Check refuses an orthographic view with nothing in it.
func (c *Camera) Check() error {
	if c.Orthographic && c.Height <= 0 {
		return errNumber("height", "more than 0", c.Height)
	}
	return nil
}

// Light is the "light" component. A directional one shines along its entity's forward.
type Light struct {
	Type      string       `field:"type,enum=directional|point|ambient"`
	Color     storage.RGBA `field:"color"`
	Intensity float64      `field:"intensity,min=0"`
	Range     float64      `field:"range,min=0" doc:"How far a point light reaches."`
}

var (
	unitSize    = mgl64.Vec3{1, 1, 1}
	defaultBody = Body{Type: "dynamic", Mass: 1, GravityScale: 1, Friction: 0.5, StepHeight: 0.35, MaxSlope: 50}

	builtInSprite = builtIn("sprite", &Sprite{Size: mgl64.Vec2{1, 1}, Columns: 1, Rows: 1, Color: storage.RGBA{1, 1, 1, 1}, Visible: true})

	builtInComponents = []*structType{
		builtIn("collider", &Collider{Shape: "box", Size: unitSize, Radius: 0.5, HalfHeight: 0.5, Layer: "default"}),
		builtIn("body", &defaultBody),
		builtIn("joint", &Joint{Type: "fixed", Axis: mgl64.Vec3{0, 0, 1}}),
		builtIn("mesh", &Mesh{Shape: "box", Size: unitSize, Radius: 0.5, HalfHeight: 0.5, Color: storage.RGBA{0.8, 0.8, 0.8, 1}, Visible: true}),
		builtIn("camera", &Camera{FieldOfView: 50, Near: 0.1, Far: 500, Background: storage.RGBA{0.07, 0.08, 0.11, 1}, Height: 10}),
		builtIn("light", &Light{Type: "directional", Color: storage.RGBA{1, 1, 1, 1}, Intensity: 1, Range: 10}),
		builtInSprite,
	}
)

func builtIn(name string, prototype any) *structType {
	kind, err := newStructType(name, prototype)
	if err != nil {
		panic(err) // a mistake in the tags above
	}
	return kind
}
