package values

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/storage"
)

// Classes knows the project's classes whose objects can be stored.
type Classes interface {
	storage.Classes
	// Named gives the class with a name that it has or had, or nil.
	Named(name string) *Class
	// Of gives the class with a prototype, or nil.
	Of(prototype *goja.Object) *Class
	// MadeBy names the module variable or unsaved static whose default an object is a part of, or gives "".
	MadeBy(object *goja.Object) string
}

// Class says how to read the objects of a class, and how to make one without running its constructor.
type Class struct {
	storage.Class
	Prototype *goja.Object
	// Slots are in the order in which the constructor fills them.
	Slots []Slot
	// Marks are the keys under which an object holds itself, to show that it may use #private members.
	Marks []string
	// ForeignBase names a base class that is not the project's, or is "".
	ForeignBase string
}

// Slot is one member that a class declares.
type Slot struct {
	// Name is what it is stored as, and Key the property that holds it.
	Name, Key string
	// Member is its index in the class's Members, or -1 if it is @transient.
	Member int
	// Late is true if an edit has added it, and an object may not have been given it yet.
	Late bool
	// Initial works out its default for an object. It gives nil if only the constructor can.
	Initial func(*goja.Object) goja.Value
	// Remakes reports whether a value is the function that Initial would make again.
	Remakes func(goja.Value) bool
}

func (c *Class) hasKey(key string) bool {
	return slices.Contains(c.Marks, key) || slices.ContainsFunc(c.Slots, func(slot Slot) bool { return slot.Key == key })
}

// namesOf gives the present and former names of the member that has or had a name.
func (c *Class) namesOf(name string) []string {
	schema := storage.Schema{Fields: c.Members}
	if index := schema.StoredIndex(name); index >= 0 {
		return append([]string{c.Members[index].Name}, c.Members[index].Formerly...)
	}
	return []string{name}
}

// classOf gives the project's class that a value is an object of, or nil.
func (c *Converter) classOf(value goja.Value) *Class {
	object := c.Realm.As(value, objects.ClassInstance)
	if object == nil || c.Classes == nil {
		return nil
	}
	return c.Classes.Of(object.Prototype())
}

// classNamed gives nil for "" too.
func (c *Converter) classNamed(name string) *Class {
	if name == "" || c.Classes == nil {
		return nil
	}
	return c.Classes.Named(name)
}
