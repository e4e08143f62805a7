package values

import (
	"fmt"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/storage"
)

// This file makes records and the objects of classes. No constructor runs.

func recordObject(t *storage.Type, entries storage.Entries) storage.Object {
	object := storage.Object{Members: make([]storage.Member, len(entries))}
	for i, entry := range entries {
		object.Members[i] = storage.Member{Name: entry.Key, Type: t.Fields[i].Type, Value: entry.Value}
	}
	return object
}

func (m *maker) object(t *storage.Type, stored storage.Object, like model) (goja.Value, func()) {
	name := stored.Class
	switch {
	case stored.Missing != nil:
		name = stored.Missing.Base
	case name == "":
		name = t.Class
	}
	class := m.classNamed(name)
	if class == nil && name != "" {
		m.failure = fmt.Errorf("no class is called %q", name)
		return goja.Null(), nil
	}
	if class == nil && stored.Missing == nil {
		return m.record(stored, like)
	}
	if class == nil {
		class = &Class{Prototype: m.Realm.ObjectPrototype}
	}
	if m.classOf(like.value) != class {
		like = model{}
	}
	made := m.Realm.VM.CreateObject(class.Prototype)
	if stored.Missing != nil {
		m.noteStandIn(made, stored)
	}
	// A script that is missing holds up the whole of a field that version 1 could store, as it always has.
	if stored.Class == "" && !t.IsClass() {
		return made, func() { m.fill(made, class, stored.Members, like) }
	}
	return made, func() {
		m.inner++
		m.fill(made, class, stored.Members, like)
		m.inner--
	}
}

// record makes one with no class of the project's. If the model has a class, such as
// one from a package, it gets that class, and starts with the model's members.
func (m *maker) record(stored storage.Object, like model) (goja.Value, func()) {
	made := m.Realm.VM.NewObject()
	if instance := m.Realm.As(like.value, objects.ClassInstance); instance != nil {
		made = m.Realm.VM.CreateObject(instance.Prototype())
		for _, property := range m.Realm.Properties(instance) {
			if property.Value != nil {
				objects.Must(made.DefineDataProperty(property.Name, property.Value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.ToFlag(property.Enumerable)))
			}
		}
	}
	return made, func() {
		for i, member := range stored.Members {
			setMember(made, member.Name, m.value(&stored.Members[i].Type, member.Value, m.memberOf(like, member.Name)))
		}
	}
}

// setMember deletes the member if the value is nil.
func setMember(object *goja.Object, key string, value goja.Value) {
	switch {
	case value == nil:
		objects.Must(object.Delete(key))
	case objects.IsHiddenKey(key):
		objects.DefineHidden(object, key, value)
	default:
		objects.Define(object, key, value)
	}
}

// fill gives an object the members that it does not have yet, in the order that the constructor would.
func (m *maker) fill(object *goja.Object, class *Class, members []storage.Member, like model) {
	for _, mark := range class.Marks {
		objects.DefineHidden(object, mark, object)
	}
	members = slices.Clone(members)
	for _, slot := range class.Slots {
		var stored *storage.Member
		if index := slices.IndexFunc(members, func(member storage.Member) bool { return member.Name == slot.Name }); index >= 0 {
			stored = new(members[index])
			members = slices.Delete(members, index, index+1)
		}
		replaced := m.memberOf(like, slot.Key)
		if stored != nil && !stored.Borrowed {
			setMember(object, slot.Key, m.value(&stored.Type, stored.Value, replaced))
		} else if _, has := m.Realm.Property(object, slot.Key); !has {
			m.initialize(object, class, slot, stored, replaced)
		}
	}
	for i, member := range members {
		setMember(object, member.Name, m.value(&members[i].Type, member.Value, m.memberOf(like, member.Name)))
	}
}

// LoadTogether calls load, which makes all the values of a saved game. It gives the initializers of the members
// that were not stored, to be run afterwards: `id = Item.next++` must count on from the saved number.
func (c *Converter) LoadTogether(load func()) (initializers []func()) {
	c.postponed = &initializers
	defer func() { c.postponed = nil }()
	load()
	return initializers
}

// initialize sets a member that was not stored. borrowed may be nil.
func (m *maker) initialize(object *goja.Object, class *Class, slot Slot, borrowed *storage.Member, replaced model) {
	// The replaced object was made before the game's counters were loaded.
	isOutdated := m.postponed != nil && slot.Member >= 0 && class.Members[slot.Member].Varies
	switch {
	case replaced.value != nil && !replaced.sample && !slot.Remakes(replaced.value) && !isOutdated:
		setMember(object, slot.Key, replaced.value)
	case m.postponed == nil:
		setMember(object, slot.Key, m.defaultOf(object, class, slot, borrowed, replaced))
	default:
		setMember(object, slot.Key, goja.Undefined()) // which keeps its place among the members
		*m.postponed = append(*m.postponed, func() {
			late := maker{Converter: m.Converter, inner: 1}
			setMember(object, slot.Key, late.defaultOf(object, class, slot, borrowed, replaced))
			late.finish()
			if late.failure != nil {
				m.warnOnce("%s.%s is not stored, and its default is not whole: %v", class.Name, slot.Name, late.failure)
			}
		})
	}
}

func (m *maker) defaultOf(object *goja.Object, class *Class, slot Slot, borrowed *storage.Member, replaced model) (value goja.Value) {
	thrown := m.Realm.VM.Try(func() { value = slot.Initial(object) })
	switch {
	case value != nil:
		return value
	case borrowed != nil:
		return m.value(&borrowed.Type, borrowed.Value, replaced)
	case thrown != nil:
		m.warnOnce("%s.%s is not stored, and working out its default failed: %s", class.Name, slot.Name, m.Printer.Message(thrown.Value()))
	default:
		m.warnOnce("%s.%s is not stored and only the constructor can work it out, so it is undefined; give it a default", class.Name, slot.Name)
	}
	return goja.Undefined()
}
