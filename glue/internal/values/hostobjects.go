package values

import (
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"weak"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/internal/crossing"
)

// This file holds the script objects that stand for a host's Go objects. There is one for each, for as long as a script holds it.

// hostObject is the Go value behind one of those.
type hostObject struct {
	objects.NoOwnProperties
	*crossing.Object
	c      *Converter
	script *goja.Object
	origin *Origin // only if it has no Value
}

// Origin is the recorded call that first gave an object. A process that lacks the object gets one by making the call again.
type Origin struct {
	Name  string
	Again func() (crossing.Tree, error)
}

type hostObjects struct {
	known   map[objectKey]weak.Pointer[hostObject]
	sweepAt int // the size at which dead entries are next looked for
	// absent lists those that were made with no Value, oldest first.
	absent map[*crossing.Class][]weak.Pointer[hostObject]
}

// objectKey holds a pointer as its address, so as not to keep it alive. Its hostObject does, while it lives.
type objectKey struct {
	class   *crossing.Class
	address uintptr
	value   any
}

func keyOf(object *crossing.Object) objectKey {
	switch v := reflect.ValueOf(object.Value); {
	case object.Value == nil:
		return objectKey{value: object}
	case v.Kind() == reflect.Pointer:
		return objectKey{object.Class, v.Pointer(), v.Type()}
	}
	return objectKey{class: object.Class, value: object.Value}
}

func (o *hostObject) Get(key string) goja.Value {
	if key == objects.SelfKey {
		return o.c.Realm.Identify(o)
	}
	return nil
}

func (o *hostObject) Set(key string, _ goja.Value) bool {
	o.c.Realm.ThrowType("cannot set %q: a %s is the host's object, and has only its methods", key, o.Class.Name)
	return false
}

// Label implements printing.Labelled.
func (o *hostObject) Label() string { return "[" + o.Class.Name + "]" }

func (c *Converter) hostObject(object *crossing.Object) *goja.Object {
	table, key := &c.hostObjects, keyOf(object)
	if known := table.known[key].Value(); known != nil {
		return known.script
	}
	if len(table.known) >= table.sweepAt {
		maps.DeleteFunc(table.known, func(_ objectKey, p weak.Pointer[hostObject]) bool { return p.Value() == nil })
		table.sweepAt = 2*len(table.known) + 16
	}
	if table.known == nil {
		table.known, table.absent = map[objectKey]weak.Pointer[hostObject]{}, map[*crossing.Class][]weak.Pointer[hostObject]{}
	}
	made := &hostObject{Object: object, c: c}
	made.script = c.Realm.Wrap(made, c.Realm.Prototypes[object.Class.Name])
	table.known[key] = weak.Make(made)
	if object.Value == nil {
		table.absent[object.Class] = append(table.absent[object.Class], weak.Make(made))
	}
	return made.script
}

// goObject gives the Go value of a class that a script's value stands for. ok is false if it is no such thing.
// Unless it is needed, one that only a recording knows of is nil.
func (c *Converter) goObject(class *crossing.Class, value goja.Value, needed bool) (found any, ok bool, err error) {
	switch held := c.Realm.Unwrap(value).(type) {
	case *nativeView:
		if err := held.instance.Err(); err != nil {
			return nil, true, err
		}
		found = held.instance.Native()
	case *hostObject:
		if held.Value == nil && needed {
			err = held.supply()
		}
		if held.Value == nil {
			return nil, held.Class.Go.AssignableTo(class.Go), err
		}
		found = held.Value
	}
	return found, found != nil && reflect.TypeOf(found).AssignableTo(class.Go), nil
}

// IsHostObject reports whether an object stands for one of the host's.
func (c *Converter) IsHostObject(object *goja.Object) bool {
	return object.ExportType() == reflect.TypeFor[*hostObject]()
}

// IsNative reports whether a value is a native behaviour.
func (c *Converter) IsNative(value goja.Value) bool {
	_, isNative := c.Realm.Unwrap(value).(*nativeView)
	return isNative
}

// IsAbsentObject reports whether a value stands for a Go object that only a recording knows of.
func (c *Converter) IsAbsentObject(value goja.Value) bool {
	held, ok := c.Realm.Unwrap(value).(*hostObject)
	return ok && held.Value == nil
}

// SetOrigin is for a value of which IsAbsentObject is true. The first origin counts.
func (c *Converter) SetOrigin(value goja.Value, origin *Origin) {
	if held := c.Realm.Unwrap(value).(*hostObject); held.origin == nil {
		held.origin = origin
	}
}

func (o *hostObject) supply() error {
	c, origin := o.c, o.origin
	o.origin = nil // one try is enough
	lost := fmt.Errorf("this %s is from a recorded run, and the host's object is not in this one; get it again, as `.reload full` would", o.Class.Name)
	if origin == nil {
		return lost
	}
	tree, err := origin.Again()
	if err != nil {
		return fmt.Errorf("%w: %s: %w", lost, origin.Name, err)
	}
	fresh, _ := tree.(*crossing.Object)
	if fresh == nil || c.hostObjects.known[keyOf(fresh)].Value() != nil { // two objects must not become one
		return lost
	}
	crossing.TapeOf(c.World).Ledger().Supply(o.Object, fresh.Value)
	c.hostObjects.known[keyOf(fresh)] = weak.Make(o)
	c.warnOnce("the %s that %s gave in the recorded run is not in this one, so that call was made again, and scripts now hold what it gave", o.Class.Name, origin.Name)
	return nil
}

// heldAbsent lists the objects of a class that scripts still hold, and that only a recording knows of.
func (c *Converter) heldAbsent(class *crossing.Class) (held []*hostObject) {
	if len(c.hostObjects.absent[class]) > 0 {
		runtime.GC() // or it would list those that were dropped long ago
	}
	for _, pointer := range c.hostObjects.absent[class] {
		if object := pointer.Value(); object != nil && object.Value == nil {
			held = append(held, object)
		}
	}
	return held
}

// SupplyAbsent is for when the host is about to give an object of a class, which may be one that scripts hold already.
func (c *Converter) SupplyAbsent(class *crossing.Class) {
	held := c.heldAbsent(class)
	delete(c.hostObjects.absent, class)
	for _, object := range held {
		if object.Value == nil { // one may have been needed to get another
			_ = object.supply() // it is an error only to use it
		}
	}
}

// LostClass names a class of which scripts hold an object that this process cannot get again, or is "".
func (c *Converter) LostClass() string {
	var names []string
	for class := range c.hostObjects.absent {
		if slices.ContainsFunc(c.heldAbsent(class), func(object *hostObject) bool { return object.origin == nil }) {
			names = append(names, class.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return slices.Min(names)
}
