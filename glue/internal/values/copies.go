package values

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/storage"
)

// This file warns of a change that goes nowhere, because a view gives its lists as copies:
//
//	collider.ignore.push("shots");
//
// A live list would break the scripts that change a copy and give it to something else.

// A call's copies are watched only up to these bounds, so that reading stays cheap.
const (
	maxWatchedCopies = 16
	maxWatchedItems  = 256
)

// watchedCopy is a list, a Set, a Map or a record that the running call has read from a view.
type watchedCopy struct {
	owner, field string
	object       *goja.Object
	items        []goja.Value // as it was given
}

func (c *Converter) watchCopy(schema *storage.Schema, index int, value goja.Value) {
	object, isObject := value.(*goja.Object)
	if !isObject || len(c.copies) == maxWatchedCopies {
		return
	}
	if items, ok := c.itemsOf(object); ok {
		c.copies = append(c.copies, watchedCopy{schema.Name, schema.Fields[index].Name, object, items})
	}
}

// itemsOf runs no script code. It gives false for what is too long, or is no collection or record.
func (c *Converter) itemsOf(object *goja.Object) (items []goja.Value, ok bool) {
	if c.Realm.Size(object) > maxWatchedItems {
		return nil, false
	}
	switch c.Realm.Kind(object) {
	case objects.ArrayObject, objects.PlainObject:
		for _, property := range c.Realm.Properties(object) {
			items = append(items, objects.OrUndefined(property.Value))
		}
	case objects.SetObject, objects.MapObject:
		c.Realm.Each(object, func(key, value goja.Value) { items = append(items, key, value) })
	default:
		return nil, false
	}
	return items, true
}

// putToUse stops watching a copy that is being stored somewhere.
func (c *Converter) putToUse(value goja.Value) {
	c.copies = slices.DeleteFunc(c.copies, func(watched watchedCopy) bool { return value == goja.Value(watched.object) })
}

// assigned stops watching the copies of a field that is being set, as in `view.list = [...changed]`.
func (c *Converter) assigned(schema *storage.Schema, field string) {
	c.copies = slices.DeleteFunc(c.copies, func(watched watchedCopy) bool { return watched.owner == schema.Name && watched.field == field })
}

// EndCall warns of the copies that an outermost call has changed and not stored.
func (c *Converter) EndCall() {
	copies := c.copies
	c.copies = nil
	for _, watched := range copies {
		if items, _ := c.itemsOf(watched.object); !slices.EqualFunc(items, watched.items, goja.Value.SameAs) {
			c.warnOnce("%s.%s gives a copy, so changing that does nothing to the %[1]s; assign the changed copy to %[2]s", watched.owner, watched.field)
		}
	}
}
