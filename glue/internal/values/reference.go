package values

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file writes and follows references. An entity's id alone means its first script of the field's
// type. Any other script is written with its own type, and its place among the scripts of that type.

// referent is an entity, or one of its scripts.
type referent struct {
	entity   *engine.Entity
	instance *engine.Instance // nil for the entity itself
	nth      int
}

// referent gives nil for a value that is no entity or script, and for one that a saved game will not hold.
func (c *Converter) referent(value goja.Value) *referent {
	entity := c.Handles.EntityOf(value)
	if entity == nil || !entity.Valid() {
		return nil
	}
	var instance *engine.Instance
	switch handle := c.Realm.Unwrap(value).(type) {
	case *handles.Entity:
		return &referent{entity: entity}
	case handles.Native:
		instance = handle.Instance()
	default:
		script := c.Handles.Script(value.(*goja.Object))
		if script == nil {
			return nil
		}
		instance = script.Instance
	}
	nth := 0
	for _, other := range c.World.Behaviors().On(entity) {
		if other == instance {
			return &referent{entity, instance, nth}
		}
		if other.TypeName() == instance.TypeName() {
			nth++
		}
	}
	return nil
}

func (c *Converter) untypedReference(value goja.Value) *jsonc.Node {
	target := c.referent(value)
	if target == nil {
		return jsonc.NewNull()
	}
	id := jsonc.NewString(target.entity.Key())
	if target.instance == nil {
		return tags.New(tags.Entity, id)
	}
	script := jsonc.NewObject()
	script.Set("entity", id)
	script.Set("type", jsonc.NewString(target.instance.TypeName()))
	script.Set("nth", jsonc.NewNumber(float64(target.nth)))
	return tags.New(tags.Script, script)
}

func (s *Saver) typedReference(at place, value goja.Value) (*jsonc.Node, verdict) {
	target := s.referent(value)
	switch {
	case goja.IsUndefined(value) && s.game:
		return nil, otherForm
	case objects.IsAbsent(value), target == nil && s.Handles.EntityOf(value) != nil:
		return jsonc.NewNull(), written
	case target == nil, (target.instance == nil) != (at.t.Kind == storage.Entity):
		return nil, misfit
	case target.instance == nil, target.instance == s.Handles.FirstOn(target.entity, s.scriptsOf(*at.t)):
		return jsonc.NewString(target.entity.Key()), written
	case s.scriptsOf(*at.t)(target.instance.Type()):
		return nil, otherForm
	}
	return nil, misfit
}

// scriptsOf gives the test for the scripts that a type takes.
func (c *Converter) scriptsOf(t storage.Type) func(engine.BehaviorType) bool {
	var wanted *goja.Object
	if class := c.Host.ScriptClass(t.Script); class != nil {
		wanted, _ = class.Get("prototype").(*goja.Object)
	}
	return handles.Extending(wanted)
}

func (c *Converter) reference(t storage.Type, ref storage.Ref) (goja.Value, error) {
	if ref == "" || c.World.Resolve(ref) == nil {
		return goja.Null(), nil
	}
	entity := c.World.Resolve(ref)
	if t.Kind == storage.Entity {
		return c.Handles.Entity(entity), nil
	}
	instance := c.Handles.FirstOn(entity, c.scriptsOf(t))
	if instance == nil {
		return goja.Null(), fmt.Errorf("entity %q has no %s", entity.Name(), t.Script)
	}
	return c.Instance(instance), nil
}

// taggedScript follows the content of a "$script" tag.
func (c *Converter) taggedScript(content storage.Entries) (goja.Value, error) {
	ref, name, nth := content[0].Value.(storage.Ref), content[1].Value.(string), content[2].Value.(uint64)
	if ref == "" || c.World.Resolve(ref) == nil {
		return goja.Null(), nil
	}
	entity, kind := c.World.Resolve(ref), c.World.Behaviors().Type(name)
	earlier := uint64(0)
	for _, instance := range c.World.Behaviors().On(entity) {
		if kind == nil || instance.TypeName() != kind.Schema().Name {
			continue
		}
		if earlier == nth && handles.HasCode(instance) {
			return c.Instance(instance), nil
		}
		earlier++
	}
	if nth > 0 {
		return goja.Null(), fmt.Errorf("entity %q has fewer than %d scripts %s", entity.Name(), nth+1, name)
	}
	return goja.Null(), fmt.Errorf("entity %q has no %s", entity.Name(), name)
}
