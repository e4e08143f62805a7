package values

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// standIn is an object in the place of one whose class is missing. It has the base class that the
// field's type names, so play can use it, move it and drop it. A save writes it as it was written.
type standIn struct {
	object  *goja.Object
	class   string
	missing *storage.MissingClass
	live    []string // the members that the object has taken, and that play may have changed
}

// holdsAsWritten reports whether a member was written, under this name or another that the class knows it by, and not taken.
func (s *standIn) holdsAsWritten(class *Class, name string) bool {
	isWritten := func(key string) bool { return s.missing.Data.Get(key) != nil }
	return name != tags.Extra && !s.hasTaken(class, name) && slices.ContainsFunc(class.namesOf(name), isWritten)
}

func (s *standIn) hasTaken(class *Class, name string) bool {
	return slices.ContainsFunc(class.namesOf(name), func(each string) bool { return slices.Contains(s.live, each) })
}

func (c *Converter) noteStandIn(object *goja.Object, stored storage.Object) {
	noted := &standIn{object: object, class: stored.Class, missing: stored.Missing}
	for _, member := range stored.Members {
		noted.live = append(noted.live, member.Name)
	}
	if c.standIns == nil {
		c.standIns = map[*goja.Object]*standIn{}
	}
	c.standIns[object], c.standInOrder = noted, append(c.standInOrder, noted)
}

// ReviveStandIns gives each object whose class was missing that class and its other members, if the class is back.
func (c *Converter) ReviveStandIns() {
	waiting := c.standInOrder
	c.standInOrder = nil
	for _, each := range waiting {
		if c.classNamed(each.class) == nil || !c.revive(each) {
			c.standInOrder = append(c.standInOrder, each)
		} else {
			delete(c.standIns, each.object)
		}
	}
}

func (c *Converter) revive(s *standIn) bool {
	field := storage.Field{Type: storage.Type{Kind: storage.Any, Classes: c.Classes}}
	value, warnings, err := field.Read(s.missing.Data, s.missing.Objects)
	stored, _ := value.(storage.Object)
	class := c.classNamed(s.class)
	if err == nil {
		err = s.object.SetPrototype(class.Prototype)
	}
	if err != nil {
		c.warnOnce("an object of %s stays as it was written: %s", s.class, diag.From(err)[0].Message)
		return false
	}
	for _, warning := range warnings {
		c.warnOnce("%s", warning.Message)
	}
	m := maker{Converter: c, inner: 1}
	m.fill(s.object, class, slices.DeleteFunc(stored.Members, func(member storage.Member) bool { return s.hasTaken(class, member.Name) }), model{})
	m.finish()
	if m.failure != nil {
		c.warnOnce("an object of %s is back, but not all of it: %v", s.class, m.failure)
	}
	return true
}
