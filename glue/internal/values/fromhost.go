package values

import (
	"fmt"
	"slices"
	"time"

	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/internal/crossing"
	"github.com/filbert/filbert/storage"
)

// Copier copies the host's values for this realm, and warns of what is lost.
func (c *Converter) Copier() crossing.Copier {
	return crossing.Copier{World: c.World, Classes: c.HostClasses, Lose: c.lose}
}

func (c *Converter) lose(loss error) { c.warnOnce("%v", loss) }

// FromTree makes a script's value from a copy of a host's.
func (c *Converter) FromTree(tree crossing.Tree) goja.Value {
	switch v := tree.(type) {
	case nil:
		return goja.Null()
	case []crossing.Tree:
		return objects.ArrayOf(c.Realm, v, c.FromTree)
	case crossing.Record:
		made := c.Realm.VM.NewObject()
		for pair := range slices.Chunk(v, 2) {
			objects.Define(made, fmt.Sprint(pair[0]), c.FromTree(pair[1]))
		}
		return made
	case crossing.Map:
		made := c.Realm.NewBuiltIn("Map")
		for pair := range slices.Chunk(v, 2) {
			c.Realm.SetEntry(made, c.FromTree(pair[0]), c.FromTree(pair[1]))
		}
		return made
	case time.Time:
		return c.Realm.NewBuiltIn("Date", c.Realm.VM.ToValue(v.UnixMilli()))
	case mgl64.Vec2:
		return c.Vectors.New(vectors.Vec2, vectors.FromStored(v))
	case mgl64.Vec3:
		return c.Vectors.New(vectors.Vec3, vectors.FromStored(v))
	case mgl64.Vec4:
		return c.Vectors.New(vectors.Vec4, vectors.FromStored(v))
	case mgl64.Quat:
		return c.Vectors.New(vectors.Quat, vectors.FromStored(v))
	case storage.RGBA:
		return c.Vectors.New(vectors.Color, vectors.FromStored(v))
	case *engine.Entity:
		return c.Handles.Entity(v)
	case *engine.Instance:
		return objects.OrUndefined(c.Instance(v))
	case *crossing.Object:
		return c.hostObject(v)
	}
	return c.Realm.VM.ToValue(tree)
}
