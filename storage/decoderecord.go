package storage

import (
	"cmp"
	"slices"

	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file reads records and the objects of classes, whose code may have gained and lost members since they were written.

// fallback is the part of a field's default that stands where a value is being read.
type fallback struct {
	value Value
	// sample is true within another element of the default's list or map.
	sample bool
}

// element gives the fallback for the elements of a list or a map: the default's first.
func (f fallback) element() fallback {
	switch v := f.value.(type) {
	case []Value:
		if len(v) > 0 {
			return fallback{v[0], true}
		}
	case Entries:
		if len(v) > 0 {
			return fallback{v[0].Value, true}
		}
	case Pairs:
		if len(v) > 0 {
			return fallback{v[0][1], true}
		}
	}
	return fallback{}
}

// member gives the fallback for a member of a record, if the default has a value of the right type there.
func (f fallback) member(name string, t Type) (fallback, bool) {
	var value Value
	found := false
	switch v := f.value.(type) {
	case Entries:
		value, found = v.Get(name)
	case Object:
		if i := slices.IndexFunc(v.Members, func(m Member) bool { return m.Name == name }); i >= 0 {
			value, found = v.Members[i].Value, true
		}
	}
	if !found || t.check(value, true) != nil {
		return fallback{}, false
	}
	return fallback{value, f.sample}, true
}

// of gives the fallback for an object of a class. The default's members mean nothing to another class's.
func (f fallback) of(class string, t Type) fallback {
	own := t.Class
	if object, ok := f.value.(Object); ok && object.Class != "" {
		own = object.Class
	}
	if own != class {
		return fallback{}
	}
	return f
}

// record reads an object in the place of a Record, or one with a class in the place of an Any.
func (d *decoder) record(t Type, n *jsonc.Node, like fallback) (Value, *mismatch) {
	var object Object
	var class *Class
	declared := t.members()
	name := n.Get(tags.Class)
	switch {
	case d.classes == nil:
	case name != nil && !t.hasField(tags.Class):
		if name.Kind != jsonc.String {
			return nil, mismatchf(name.Place(""), "%s must be the name of a class, not %s", tags.Class, name.Kind)
		}
		class = d.findClass(name.Text, t.base(d.classes))
		if class == nil {
			return d.missingClass(t, n, name)
		}
		object.Class, declared, like = class.Name, class.Members, like.of(class.Name, t)
	case t.Class != "":
		class, like = d.findClass(t.Class, ""), like.of(t.Class, t)
		if class != nil && class == d.replacement {
			class, like, object.Class = d.replaced, fallback{}, d.replaced.Name
			own := Schema{Fields: class.Members}
			declared = slices.DeleteFunc(declared, func(member Field) bool { return own.Index(member.Name) < 0 })
		}
		declared = withMembersOf(class, declared)
	}
	if class != nil && t.Class != "" && !t.Inferred {
		if wanted := d.findClass(t.Class, ""); wanted != nil && !class.Is(wanted.Name) {
			problem := mismatchf(n.Place(""), "the class %s does not extend %s", class.Name, wanted.Name)
			if !d.lenient {
				return nil, problem
			}
			problem.Message += "; it loads as it is"
			d.warn(problem.Diagnostic)
		}
	}
	read, m := d.members(t, class, declared, n, like)
	if m != nil {
		return nil, m
	}
	object.Members = read
	if object.Class != "" || t.IsClass() || len(read) != len(t.Fields) {
		return object, nil
	}
	entries := make(Entries, len(read))
	for i, member := range read {
		if member.Name != t.Fields[i].Name || member.Extra || member.Borrowed {
			return object, nil
		}
		entries[i] = Entry{member.Name, member.Value}
	}
	return entries, nil
}

// noteReplacedClass compares a field's type with the classes that it named when a game was saved. An object of its
// type's own class is stored with no name, so that version 1 can hold it. It must stay an Item after this edit:
//
//	@field items = [new Item()];    // becomes [new Potion()]
func (d *decoder) noteReplacedClass(t Type, list *jsonc.Node) {
	if d.classes == nil || list == nil {
		return
	}
	var named []string
	for _, name := range list.Items {
		named = append(named, name.Text)
	}
	onlyIn := func(names, others []string) (only []*Class) {
		for _, name := range names {
			class := d.findClass(name, "")
			isIt := func(other string) bool { return d.findClass(other, "") == class }
			if class != nil && !slices.ContainsFunc(others, isIt) && !slices.Contains(only, class) {
				only = append(only, class)
			}
		}
		return only
	}
	gone, added := onlyIn(named, t.ClassNames()), onlyIn(t.ClassNames(), named)
	if len(gone) == 1 && len(added) == 1 {
		d.replaced, d.replacement = gone[0], added[0]
	}
}

func (d *decoder) findClass(name, base string) *Class {
	d.usedClasses = true
	return d.classes.Find(name, base)
}

// members gives a record's members in the form that a class's have.
func (t Type) members() []Field {
	members := make([]Field, len(t.Fields))
	for i, field := range t.Fields {
		members[i] = Field{Name: field.Name, Type: field.Type}
	}
	return members
}

// withMembersOf adds what a class knows to the members that a default showed.
func withMembersOf(class *Class, members []Field) []Field {
	if class == nil {
		return members
	}
	for _, member := range class.Members {
		if i := slices.IndexFunc(members, func(f Field) bool { return f.Name == member.Name }); i >= 0 {
			members[i].Formerly = member.Formerly
		} else {
			members = append(members, member)
		}
	}
	return members
}

// members reads those that are declared, in that order, and then the extra ones. class may be nil.
func (d *decoder) members(t Type, class *Class, declared []Field, n *jsonc.Node, like fallback) ([]Member, *mismatch) {
	written, extra, m := d.pairMembers(t, class, declared, n)
	if m != nil {
		return nil, m
	}
	read := make([]Member, 0, len(declared))
	for i := range declared {
		field := &declared[i]
		member := Member{Name: field.Name, Type: field.Type}
		standby, hasStandby := like.member(field.Name, field.Type)
		switch {
		case written[i] != nil:
			if !hasStandby {
				standby = fallback{value: field.Default}
			}
			from := len(d.warnings)
			member.Value, m = d.field(field, written[i], standby)
			if d.locate(from, m, func(m *mismatch) *mismatch { return m.atMember(field.Name) }) {
				return nil, m
			}
		case extra.Get(field.Name) != nil:
			continue // the code has come to declare it
		case d.ofGame && class != nil && class.varies(field.Name):
			continue // what the default's object drew from a counter is not this one's
		case hasStandby:
			member.Value, member.Borrowed = standby.value, standby.sample && class != nil
		case class != nil:
			continue // the class gives it its default when the object is made
		default:
			member.Value = field.Type.Zero()
		}
		read = append(read, member)
	}
	return d.appendExtras(read, extra)
}

func (d *decoder) appendExtras(members []Member, extra *jsonc.Node) ([]Member, *mismatch) {
	if extra == nil {
		return members, nil
	}
	if extra.Kind != jsonc.Object {
		return nil, mismatchf(extra.Place(""), "%s must be an object, not %s", tags.Extra, extra.Kind)
	}
	entries, m := d.entries(anyMap, extra, fallback{})
	if m != nil {
		return nil, m
	}
	for _, entry := range entries.(Entries) {
		members = append(members, Member{Name: entry.Key, Type: anyType, Value: entry.Value, Extra: true})
	}
	return members, nil
}

// pairMembers finds what is written for each declared member, under its present name or else a former one.
func (d *decoder) pairMembers(t Type, class *Class, declared []Field, n *jsonc.Node) (written []*jsonc.Node, extra *jsonc.Node, m *mismatch) {
	schema := Schema{Fields: declared}
	written = make([]*jsonc.Node, len(declared))
	for i, key := range n.Keys {
		index := schema.StoredIndex(key)
		switch {
		case index >= 0 && (declared[index].Name == key || n.Get(declared[index].Name) == nil):
			written[index] = n.Items[i]
		case key == tags.Class && d.classes != nil:
		case key == tags.Extra && d.classes != nil:
			extra = n.Items[i]
		default:
			owner := "the " + t.Kind.String()
			if class != nil {
				owner = class.Name
			}
			unknown := noSuchMember(n.Items[i].Place(""), owner, key, schema.FieldNames())
			if !d.lenient {
				return nil, nil, unknown
			}
			unknown.Message += ", so that member is left out"
			d.warn(unknown.Diagnostic)
		}
	}
	return written, extra, nil
}

// missingClass keeps an object as it was written, and reads the members of the base that it is known to have.
func (d *decoder) missingClass(t Type, n, name *jsonc.Node) (Value, *mismatch) {
	var known []string
	for _, class := range t.Offered(d.classes) {
		known = append(known, class.Name)
	}
	problem := diag.Errorf(name.Place(""), "no class is called %q", name.Text).Suggest(name.Text, known)
	if !d.lenient {
		return nil, &mismatch{Diagnostic: problem}
	}
	problem.Message += "; its objects are kept as written until it is back"
	d.warn(problem)
	object := Object{Class: name.Text, Missing: &MissingClass{Data: n, Objects: d.objects}}
	if base := d.findClass(t.base(d.classes), ""); base != nil {
		object.Missing.Base = base.Name
		for i, field := range base.Members {
			data := n.Get(field.Name)
			for _, former := range field.Formerly {
				data = cmp.Or(data, n.Get(former))
			}
			if data != nil {
				// One that the missing class gave another type stays in Data alone.
				if value, m := d.field(&base.Members[i], data, fallback{}); m == nil {
					object.Members = append(object.Members, Member{Name: field.Name, Type: field.Type, Value: value})
				}
			}
		}
	}
	var m *mismatch
	object.Members, m = d.appendExtras(object.Members, n.Get(tags.Extra))
	return object, m
}
