package storage

import "slices"

// Classes finds the classes whose objects fields may hold. The scripts' language provides it.
type Classes interface {
	// Find gives the class with a present or former name, or nil. If several have the
	// name, it gives the one that is or extends base.
	Find(name, base string) *Class
	// Family lists a class and all that extend it.
	Family(name string) []*Class
	// Generation changes whenever the answers may have.
	Generation() uint64
}

// Class describes the objects of one of a project's classes.
type Class struct {
	Name     string   `json:"name"`
	Formerly []string `json:"formerly,omitempty"`
	// Bases names the classes that it extends, nearest first.
	Bases    []string `json:"bases,omitempty"`
	Abstract bool     `json:"abstract,omitempty"`
	// Members has those of the bases too. A Default is nil if only running code could tell it.
	Members []Field `json:"members"`
}

// Is reports whether the class has this name, or extends one that has.
func (c *Class) Is(name string) bool { return c.Name == name || slices.Contains(c.Bases, name) }

func (c *Class) varies(member string) bool {
	return slices.ContainsFunc(c.Members, func(f Field) bool { return f.Name == member && f.Varies })
}

// Root names the class at the top of its bases.
func (c *Class) Root() string {
	if len(c.Bases) == 0 {
		return c.Name
	}
	return c.Bases[len(c.Bases)-1]
}

// IsClass reports whether the type takes its members from a class alone.
func (t Type) IsClass() bool { return t.Kind == Record && t.Class != "" && len(t.Fields) == 0 }

// ClassNames lists the classes that the type and its parts name.
func (t Type) ClassNames() (names []string) {
	if t.Class != "" {
		names = append(names, t.Class)
	}
	for _, part := range t.parts() {
		names = append(names, part.ClassNames()...)
	}
	return names
}

// Offered lists the classes that an editor should offer for a record, which are none for a plain one.
// For an Inferred class, they are all that share its root.
func (t Type) Offered(classes Classes) []*Class {
	if t.Class == "" || classes == nil {
		return nil
	}
	return classes.Family(t.base(classes))
}

// base names the most that every object in a place of this type can be taken to be.
func (t Type) base(classes Classes) string {
	if !t.Inferred {
		return t.Class
	}
	if class := classes.Find(t.Class, ""); class != nil {
		return class.Root()
	}
	return t.Class
}

// AppendClasses adds to a list the classes that an editor needs for a field of some type: those that Offered gives
// for it and its parts, those of the objects in its value, which may be nil, and so on for their members.
func AppendClasses(found []*Class, t Type, value Value) []*Class {
	classes := t.Classes
	var visit func(t Type)
	add := func(class *Class) {
		if class == nil || slices.Contains(found, class) {
			return
		}
		found = append(found, class)
		for _, member := range class.Members {
			visit(member.Type)
		}
	}
	visit = func(t Type) {
		for _, class := range t.Offered(classes) {
			add(class)
		}
		for _, part := range t.parts() {
			visit(part)
		}
	}
	visit(t)
	t.Walk(value, func(_ Type, part Value) {
		if object, isObject := part.(Object); isObject && object.Class != "" {
			add(classes.Find(object.Class, ""))
		}
	})
	return found
}
