package values

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file writes records and the objects of classes.

// properties gives the own members of an object that can be stored, each with its value, and
// warns of the others. Those of its class, which may be nil, count even though they are hidden.
func (s *Saver) properties(at place, object *goja.Object, class *Class) (kept []objects.Property) {
	for _, name := range object.GetOwnPropertyNames() {
		property, found := s.Realm.Property(object, name)
		isHidden := objects.IsHiddenKey(name)
		if isHidden {
			name, _, _ = strings.Cut(name, objects.KeySeparator)
		}
		here := func() place { return at.member(name, anyType, nil) }
		switch {
		case !found:
			s.lose(here(), false, "is left out: its key has half a character in it")
			continue
		case isHidden && property.Value == goja.Value(object) && name == "#":
			continue // the mark of a class, which is no state
		case !property.Enumerable && (class == nil || !class.hasKey(property.Name)):
			s.lose(here(), false, "is left out: it is hidden, and no class at the top of a file declares it")
			continue
		case property.Value == nil:
			if thrown := s.Realm.VM.Try(func() { property.Value = objects.OrUndefined(object.Get(property.Name)) }); thrown != nil {
				s.unreadable(here(), thrown)
				continue
			}
			s.lose(here(), false, "is a getter, and will load as a plain value")
		}
		kept = append(kept, property)
	}
	for _, symbol := range object.Symbols() {
		s.lose(at.member(s.Printer.Format(symbol), anyType, nil), false, "is left out: its key is a symbol")
	}
	return kept
}

// take removes a property from a list, and gives its value or nil.
func take(properties *[]objects.Property, key string) goja.Value {
	index := slices.IndexFunc(*properties, func(p objects.Property) bool { return p.Name == key })
	if index < 0 {
		return nil
	}
	value := (*properties)[index].Value
	*properties = slices.Delete(*properties, index, index+1)
	return value
}

// checkPrototype warns if an object that has no class of the project's will not get its prototype from the model, which may be nil.
func (s *Saver) checkPrototype(at place, object, model *goja.Object) {
	if s.Realm.Kind(object) == objects.ClassInstance && (model == nil || model.Prototype() != object.Prototype()) {
		s.lose(at, false, "will load without its class, %s; only a class that is declared at the top of one of the project's files can be stored", s.Printer.Describe(object))
	}
}

func (s *Saver) record(at place, object *goja.Object) (*jsonc.Node, verdict) {
	t, class := at.t, s.classOf(object)
	if class != nil && s.standIns[object] == nil && s.isJustTheRecord(at, class) {
		return s.members(at, object, class), written
	}
	if node := s.classObject(at, object); node != nil {
		if wanted := s.classNamed(t.Class); !t.Inferred && wanted != nil && class != nil && !class.Is(wanted.Name) {
			s.lose(at, true, "is a %s, which does not fit the type %s; it is stored as it is", class.Name, t)
		}
		return node, written
	}
	// A load gives a record the class of its default.
	model, isPlain := s.Realm.As(at.like, objects.ClassInstance), s.Realm.Kind(object) == objects.PlainObject
	switch {
	case t.Class != "":
		return nil, misfit
	case isPlain && (model != nil || object.Prototype() == nil):
		return nil, otherForm
	case len(t.Fields) == 1 && slices.Contains(tags.Names(), t.Fields[0].Name):
		return nil, otherForm
	}
	s.checkPrototype(at, object, model)
	return s.members(at, object, nil), written
}

// isJustTheRecord reports whether the objects of a class need no name in a place, because its type says it all.
// A subclass is always named: the default may be of another by the time of the load.
func (s *Saver) isJustTheRecord(at place, class *Class) bool {
	t := at.t
	if s.classNamed(t.Class) != class || t.IsClass() || at.apart || at.loose || len(class.Bases) > 0 {
		return false
	}
	return !slices.ContainsFunc(class.Slots, func(slot Slot) bool {
		return slot.Member < 0 || !slices.ContainsFunc(t.Fields, func(field storage.RecordField) bool { return field.Name == slot.Name })
	})
}

// members writes an object by the members of its place's type. class may be nil.
func (s *Saver) members(at place, object *goja.Object, class *Class) *jsonc.Node {
	node, properties := jsonc.NewObject(), s.properties(at, object, class)
	model, _ := at.like.(*goja.Object)
	s.checkBase(at, class)
	for i, field := range at.t.Fields {
		var like goja.Value
		if model != nil && field.Type.Kind.Traits().Composite { // nothing else takes its form from the default
			own, _ := s.Realm.Property(model, field.Name)
			like = own.Value
		}
		here, value := at.member(field.Name, &at.t.Fields[i].Type, like), take(&properties, field.Name)
		if value == nil && class != nil {
			value = s.lateValue(object, class, field.Name)
		}
		if value != nil {
			appendMember(node, field.Name, s.value(here, value))
			continue
		}
		if _, isThere := s.Realm.Property(object, field.Name); !isThere { // otherwise it has been warned of
			appendMember(node, field.Name, tags.Mark(tags.Absent))
			if !at.loose {
				s.lose(here, true, "is missing, which does not fit the type %s; it is stored as it is", at.t)
			}
		}
	}
	if class == nil && !at.loose {
		for _, extra := range properties {
			s.lose(at.member(extra.Name, anyType, nil), true, `is not a member of the type %s; it is stored as it is. For free keys, write @field({ type: { map: "float64" } })`, at.t)
		}
	}
	s.appendExtras(at, node, properties)
	return node
}

// lateValue gives a member that an edit has added and that the object has yet to be given, or nil.
func (s *Saver) lateValue(object *goja.Object, class *Class, key string) (value goja.Value) {
	if slices.ContainsFunc(class.Slots, func(slot Slot) bool { return slot.Key == key && slot.Late }) {
		if thrown := s.Realm.VM.Try(func() { value = object.Get(key) }); thrown != nil {
			return nil // its default cannot be worked out, so it is as good as absent
		}
	}
	return value
}

func (s *Saver) checkBase(at place, class *Class) {
	if class != nil && class.ForeignBase != "" {
		s.lose(at, false, "extends %s, which is not the project's class; whatever that hides is left out", class.ForeignBase)
	}
}

func (s *Saver) appendExtras(at place, node *jsonc.Node, properties []objects.Property) {
	extras := jsonc.NewObject()
	for _, property := range properties {
		appendMember(extras, property.Name, s.value(at.below(1).member(property.Name, anyType, nil), property.Value))
	}
	// One extra member with the name of a tag would read as that tag, so it is given company.
	if tag, _ := tags.Of(extras); tag != "" {
		appendMember(extras, "", tags.Mark(tags.Absent))
	}
	if len(extras.Keys) > 0 {
		appendMember(node, tags.Extra, extras)
	}
}

// classObject writes an object with the name of its class. It gives nil if that is not one of the project's.
func (s *Saver) classObject(at place, object *goja.Object) *jsonc.Node {
	class, standIn := s.classOf(object), s.standIns[object]
	if class == nil && standIn == nil {
		return nil
	}
	if class == nil {
		class = &Class{}
	}
	node, properties := tags.New(tags.Class, jsonc.NewString(class.Name)), s.properties(at, object, class)
	s.checkBase(at, class)
	for _, slot := range class.Slots {
		value := take(&properties, slot.Key)
		if value == nil {
			value = s.lateValue(object, class, slot.Key)
		}
		switch {
		case slot.Member < 0, value != nil && slot.Remakes(value), standIn != nil && standIn.holdsAsWritten(class, slot.Name):
		case value == nil:
			appendMember(node, slot.Name, tags.Mark(tags.Absent))
		default:
			appendMember(node, slot.Name, s.classMember(at, &class.Members[slot.Member], value))
		}
	}
	s.appendExtras(at, node, properties)
	if standIn != nil {
		written := standIn.missing.Data
		for i, key := range written.Keys {
			if standIn.holdsAsWritten(class, key) {
				node.Set(key, s.kept(at, written.Items[i], standIn.missing.Objects))
			}
		}
	}
	return node
}

func (s *Saver) classMember(owner place, member *storage.Field, value goja.Value) *jsonc.Node {
	at := owner.member(member.Name, &member.Type, nil)
	at.loose = member.Loose
	switch {
	case member.Nullable && goja.IsNull(value):
		return jsonc.NewNull()
	case member.Nullable && goja.IsUndefined(value):
		return orUndefined(nil, at.t)
	}
	return s.value(at, value)
}
