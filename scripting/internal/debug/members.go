package debug

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/live"
)

// This file says what is in an object, without running any of the game's code.

func isProxy(object *goja.Object) bool { return object.ExportType() == reflect.TypeFor[goja.Proxy]() }

// length counts the elements of an array, a typed array, a Map or a Set.
func (s *Stop) length(object *goja.Object) int {
	objects := s.runtime.Bindings.Objects
	if exported := object.ExportType(); objects.Kind(object) == seam.OtherObject && exported != nil && exported.Kind() == reflect.Slice {
		return reflect.ValueOf(object.Export()).Len() // which shares a typed array's memory
	}
	return int(objects.Size(object))
}

func (s *Stop) elements(in container, start, count int) (members []member) {
	object, isObject := in.value.(*goja.Object)
	if !isObject {
		return nil
	}
	objects := s.runtime.Bindings.Objects
	kind := objects.Kind(object)
	if kind != seam.MapObject && kind != seam.SetObject {
		for i, end := start, min(start+count, s.length(object)); i < end; i++ {
			if property, found := objects.Property(object, strconv.Itoa(i)); found {
				element := s.property(object, object, property)
				element.expression = in.wrapped("%s[%d]", i)
				members = append(members, element)
			}
		}
		return members
	}
	index := 0
	objects.Each(object, func(key, value goja.Value) {
		if index >= start && index < start+count {
			members = append(members, s.entry(in, kind, index, key, value))
		}
		index++
	})
	return members
}

func (s *Stop) entry(in container, kind seam.Kind, index int, key, value goja.Value) member {
	entry := member{Variable: fixed(strconv.Itoa(index), value), expression: in.wrapped("[...%s.values()][%d]", index)}
	if kind == seam.SetObject {
		return entry
	}
	if text := literal(key); text != "" {
		entry.expression = in.wrapped("%s.get(%s)", text)
	}
	entry.Constant, entry.Set = false, func(value goja.Value) { s.runtime.SetEntry(in.value.(*goja.Object), key, value) }
	if _, byObject := key.(*goja.Object); !byObject {
		entry.Name = s.summary(key)
		return entry
	}
	entry.Name = "value"
	parts := []member{{Variable: fixed("key", key), expression: in.wrapped("[...%s.keys()][%d]", index)}, entry}
	return member{Variable: fixed("(entry "+strconv.Itoa(index)+")", value), parts: parts} // a bare number could be another entry's key
}

// named finds a member or an element, or gives nil.
func (s *Stop) named(in container, name string) *member {
	members := s.members(in)
	if object, ok := in.value.(*goja.Object); ok {
		start, count := 0, s.length(object)
		if s.runtime.Bindings.Objects.Kind(object) != seam.MapObject {
			start, _ = strconv.Atoi(name) // any other name finds no element
			count = 1
		}
		members = append(s.elements(in, max(start, 0), count), members...)
	}
	if index := slices.IndexFunc(members, func(m member) bool { return m.Name == name }); index >= 0 {
		return &members[index]
	}
	return nil
}

// members gives all that is in a container but its elements.
func (s *Stop) members(in container) (members []member) {
	object, isObject := in.value.(*goja.Object)
	if !isObject {
		return in.members
	}
	switch exported := object.ExportType(); {
	case isProxy(object):
		if proxy := object.Export().(goja.Proxy); proxy.Target() != nil {
			return []member{{Variable: fixed("(target)", proxy.Target())}, {Variable: fixed("(handler)", proxy.Handler())}}
		}
		return nil
	case exported == reflect.TypeFor[*goja.Promise]():
		if promise := object.Export().(*goja.Promise); promise.State() != goja.PromiseStatePending {
			members = append(members, member{Variable: fixed("(result)", promise.Result())})
		}
	}
	members = append(members, s.ownMembers(in, object)...)
	members = append(members, s.getters(in, object, members)...)
	for _, part := range s.runtime.PartsOfEntity(object) {
		script := member{Variable: part}
		if name, isFirst := strings.CutSuffix(part.Name, ")"); isFirst { // getScript finds no other of its type
			script.expression = in.wrapped("%s.getScript(%s)", quoted(name[1:]))
		}
		members = append(members, script)
	}
	return members
}

// mostNamesRead is the length up to which an array is searched for properties that are not elements.
const mostNamesRead = 1000

var functionParts = []string{"length", "name", "prototype", "arguments", "caller"}

func (s *Stop) ownMembers(in container, object *goja.Object) (members []member) {
	objects := s.runtime.Bindings.Objects
	kind, length := objects.Kind(object), s.length(object)
	if length > mostNamesRead && kind == seam.ArrayObject {
		return []member{{Variable: fixed("length", object.Get("length")), expression: in.dotted("length")}}
	} else if length > mostNamesRead {
		return nil
	}
	var properties []seam.Property
	_ = s.runtime.VM.Try(func() { properties = objects.Properties(object) }) // a view of a destroyed entity has none
	taken := map[string]bool{}
	for _, property := range properties {
		name, shown := live.NameOfKey(property.Name)
		index, err := strconv.Atoi(name)
		isElement := err == nil && index >= 0 && index < length && kind != seam.MapObject && kind != seam.SetObject
		if !shown || isElement || kind == seam.FunctionObject && slices.Contains(functionParts, name) {
			continue
		}
		found := s.property(object, object, property)
		for found.Name = name; taken[found.Name]; { // a class and its base may each have a #private of one name
			found.Name += "'"
		}
		if name == property.Name {
			found.expression = in.dotted(name)
		} else { // a #private, of which an expression means the last
			if earlier := slices.IndexFunc(members, func(m member) bool { return m.expression == in.wrapped("%s.%s", name) }); earlier >= 0 {
				members[earlier].expression = ""
			}
			found.expression = in.wrapped("%s.%s", name)
		}
		members, taken[found.Name] = append(members, found), true
	}
	for _, symbol := range object.Symbols() {
		get := func() goja.Value { return object.GetSymbol(symbol) }
		members = append(members, member{Variable: live.Variable{Name: "[" + s.summary(symbol) + "]", Get: get}, lazy: true})
	}
	return members
}

// getters gives those that an object inherits, which is all that an entity has.
func (s *Stop) getters(in container, object *goja.Object, own []member) (members []member) {
	objects := s.runtime.Bindings.Objects
	taken := map[string]bool{"__proto__": true, "arguments": true, "caller": true}
	for _, each := range own {
		taken[each.Name] = true
	}
	for holder := object.Prototype(); holder != nil && holder != objects.ObjectPrototype && !isProxy(holder); holder = holder.Prototype() {
		for _, property := range objects.Properties(holder) {
			if property.Value == nil && !taken[property.Name] && !strings.HasPrefix(property.Name, "#") {
				getter := s.property(object, holder, property)
				getter.expression = in.dotted(property.Name)
				members = append(members, getter)
			}
			taken[property.Name] = true
		}
	}
	return members
}

// property reads a getter at once only if it is the engine's or the language's own.
func (s *Stop) property(object, holder *goja.Object, property seam.Property) member {
	r, key := s.runtime, property.Name
	found := member{Variable: live.Variable{Name: key, Get: func() goja.Value { return property.Value }}}
	if property.Writable || property.Set != nil && !goja.IsUndefined(property.Set) {
		found.Set = func(value goja.Value) {
			if err := object.Set(key, value); err != nil {
				panic(err)
			}
		}
	}
	if backing, isField := r.Bindings.Objects.Property(object, seam.BackingName(key)); isField {
		property.Value = backing.Value
	}
	if property.Value != nil {
		return found
	}
	if !r.IsBuiltInGetter(object, holder, property) || r.VM.Try(func() { property.Value = object.Get(key) }) != nil {
		found.Get, found.lazy = func() goja.Value { return object.Get(key) }, true
	}
	return found
}
