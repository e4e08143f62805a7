package glue

import (
	"math"

	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/internal/gojaprivate/core"
)

func transformCalls() *category {
	t := &category{Name: "TransformComponent", Exported: "Transform",
		Doc: "Where an entity is. Its vectors are live views: `position.x += 1` moves the entity, and `clone()` gives a plain value."}
	view := func(which handles.TransformVector, callName, name, doc string) {
		kind := which.Kind()
		t.PropertyAs(callName, name+": "+kind.String(), gate.Reads, doc,
			func(c call) goja.Value { return thisTransform(c).View(which) },
			func(c call, value arg) { c.Check(which.Store(thisTransform(c).Entity, c.Vector(value, kind))) })
	}
	view(handles.Position, "Translation", "position", "The position relative to the parent.")
	view(handles.Rotation, "Rotation", "rotation", "The rotation relative to the parent.")
	view(handles.Scale, "Scale", "scale", "The scale relative to the parent.")
	view(handles.WorldPosition, "WorldTranslation", "worldPosition", "The position in the world.")
	view(handles.WorldRotation, "WorldRotation", "worldRotation", "The rotation in the world.")
	view(handles.WorldScale, "WorldScale", "worldScale", "The scale in the world.")
	direction := func(name string, axis mgl64.Vec3) {
		t.Property(name+": Vec3", "The entity's own "+name+" direction, in the world.",
			func(c call) goja.Value {
				return c.Vectors.NewVec3(thisTransform(c).Entity.WorldRotation().Rotate(axis))
			}, nil)
	}
	direction("forward", mgl64.Vec3{0, 0, -1})
	direction("right", mgl64.Vec3{1, 0, 0})
	direction("up", mgl64.Vec3{0, 1, 0})
	t.Method("translate(x: number | Vec3, y?: number, z?: number): void", gate.Writes, "Adds three numbers, or a vector, to the position.", func(c call, x, y, z arg) goja.Value {
		e := thisTransform(c).Entity
		if objects.IsObject(x.Value) && c.Count() == 1 {
			return c.Done(e.SetPosition(e.Position().Add(c.Vec3(x))))
		}
		return c.Done(e.SetPosition(e.Position().Add(mgl64.Vec3{c.Number(x), c.Number(y), c.Number(z)})))
	})
	t.Shortcut(translateShortcut)
	t.Method("rotate(by: number | Vec3 | Quat, yawOrAngle?: number, roll?: number): void", gate.Writes,
		"Turns about the entity's own axes: by pitch, yaw and roll, by an axis and an angle, or by a Quat. Angles are in radians.", func(c call, by, yawOrAngle, roll arg) goja.Value {
			var turn mgl64.Quat
			switch {
			case !objects.IsObject(by.Value):
				turn = eulerRotation(c.Finite(by), c.Finite(yawOrAngle), c.Finite(roll))
			case c.Count() > 1:
				turn = readAxisAngle(c, by, yawOrAngle)
			default:
				turn = c.Quat(by)
			}
			e := thisTransform(c).Entity
			return c.Done(e.SetRotation(e.Rotation().Mul(turn)))
		})
	t.Method("lookAt(target: Vec3 | Entity): void", gate.Writes, "Turns forward towards a point in the world, or an entity.", func(c call, target arg) goja.Value {
		if c.Handles.EntityOf(target.Value) != nil {
			return c.Done(thisTransform(c).Entity.LookAt(c.Entity(target).WorldPosition()))
		}
		return c.Done(thisTransform(c).Entity.LookAt(c.Vec3(target)))
	})
	return t
}

func thisTransform(c call) *handles.Transform {
	t, ok := c.Objects.Unwrap(c.This).(*handles.Transform)
	if !ok {
		c.WrongThis("a Transform")
	}
	c.Check(t.Entity.Err())
	return t
}

// translateShortcut leaves to the usual way whatever would fail.
func translateShortcut(r *calls.Runtime) core.Shortcut {
	return func(this, other, _ *goja.Object, call *core.QuickCall) (goja.Value, bool) {
		t, isTransform := core.Wrapped(this).(*handles.Transform)
		if !isTransform || !t.Entity.Valid() || !r.Gate.IsOpen() {
			return nil, false
		}
		by := &call.Numbers
		if other != nil && call.Count == 0 {
			vector := vectors.PartsOf(other, vectors.Vec3)
			if vector == nil {
				return nil, false
			}
			by = (*[3]float64)(vector[:3])
		} else if other != nil || call.Count != 3 {
			return nil, false
		}
		to := t.Entity.Position()
		for axis := range to {
			if to[axis] += by[axis]; !(math.Abs(to[axis]) <= math.MaxFloat64) {
				return nil, false
			}
		}
		r.Gate.Pass()
		objects.Must(t.Entity.SetPosition(to))
		r.Gate.Pass()
		return goja.Undefined(), true
	}
}
