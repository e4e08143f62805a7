package engine

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file gives an entity another parent and leaves it where it is in the world.

// reparent applies an EditReparent.
func (e *Entity) reparent(keyOrName storage.Ref) error {
	var parent *Entity
	if keyOrName != "" {
		found, err := e.world.Lookup(string(keyOrName))
		if err != nil {
			return err
		}
		parent = found
	}
	if parent == e.parent {
		return nil
	}
	before, wanted := e.local, *e.placed()
	local := wanted
	if parent != nil {
		local = wanted.relativeTo(parent.placed())
	}
	local = local.tidied(before)
	if !finiteVec(local.position) || !finiteVec(local.scale) {
		return errNumber("the transform under the new parent", "finite", local.position)
	}
	e.local = local // first, since a new parent may run onEnable
	if err := e.SetParent(parent); err != nil {
		e.local = before
		return err
	}
	// A turned child of a stretched parent is never skewed, so only a scale of 0 loses anything.
	if parent != nil && slices.Contains(parent.placed().scale[:], 0) {
		e.world.Report(diag.Warnf(diag.Place{}, "entity %q cannot keep its place and size under %q, whose scale is 0 on an axis", e.name, parent.name))
	}
	return nil
}

// relativeTo undoes within.
func (p *placement) relativeTo(outer *placement) placement {
	back := outer.rotation.Conjugate()
	rotation := scenefile.Mirrored(outer.scale, back.Mul(p.rotation))
	return placement{
		position: over(back.Rotate(p.position.Sub(outer.position)), outer.scale),
		rotation: rotation,
		scale:    over(p.scale, scenefile.Stretch(outer.scale, rotation)),
	}
}

// tidied takes the noise of arithmetic out of a placement that people will read: 1.9999999999999996 is 2.
// A number that differs from the old placement's only by such noise stays as it was.
func (p *placement) tidied(old placement) placement {
	const decimals, noise = 12, 1e-12
	tidy := func(n, was float64) float64 {
		if math.Abs(n-was) <= noise*max(1, math.Abs(was)) {
			return was
		}
		if math.Abs(n) > 1e6 {
			return n
		}
		return mgl64.Round(n, decimals) + 0 // adding 0 turns -0 into 0
	}
	var result placement
	for i := range 3 {
		result.position[i] = tidy(p.position[i], old.position[i])
		result.rotation.V[i] = tidy(p.rotation.V[i], old.rotation.V[i])
		result.scale[i] = tidy(p.scale[i], old.scale[i])
	}
	result.rotation.W = tidy(p.rotation.W, old.rotation.W)
	return result
}

// partsUnlike gives, as a file's "transform" would, the parts of a placement that differ from another's.
func (p *placement) partsUnlike(other placement) *jsonc.Node {
	parts := jsonc.NewObject()
	for _, name := range transformParts {
		if part := p.part(name); !part.Equal(other.part(name)) {
			parts.Set(name, part)
		}
	}
	return parts
}

// part gives the position, rotation or scale as a file holds it.
func (p *placement) part(name string) *jsonc.Node {
	switch name {
	case "position":
		return encodeField(storage.Type{Kind: storage.Vec3}, p.position)
	case "rotation":
		return encodeField(storage.Type{Kind: storage.Quat}, p.rotation)
	}
	return encodeField(storage.Type{Kind: storage.Vec3}, p.scale)
}
