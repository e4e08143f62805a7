package values

import (
	"reflect"
	"slices"
	"time"
	"unicode/utf16"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file writes a value so that it can be read with no type.

// isData reports whether an object can be stored, and is then made anew by a load. An entity or a script is only referred to.
func (c *Converter) isData(object *goja.Object) bool {
	switch c.Realm.Kind(object) {
	case objects.PlainObject, objects.ArrayObject, objects.MapObject, objects.SetObject, objects.VectorObject:
		return true
	case objects.ClassInstance:
		if c.classOf(object) != nil {
			return true
		}
		isWeak := slices.Contains([]string{"WeakMap", "WeakSet"}, c.Realm.ClassName(object)) // nothing can list what one holds
		return !isWeak && !c.Handles.ExtendsScript(object) && !isEngineClass(c.Realm, object.Prototype())
	case objects.OtherObject:
		return c.builtInName(object) != ""
	}
	return false
}

// isEngineClass reports whether a prototype is that of a timer, a task or the like.
func isEngineClass(realm *objects.Realm, prototype *goja.Object) bool {
	for _, known := range realm.Prototypes {
		if known == prototype {
			return true
		}
	}
	return false
}

// builtInName gives "Date" or the name of a typed array, if an object is just that. Otherwise it gives "".
func (c *Converter) builtInName(object *goja.Object) string {
	if objects.IsProxy(object) {
		return ""
	}
	name := c.Realm.ClassName(object)
	if name == "Date" && object.ClassName() == name || slices.Contains(tags.TypedArrays, name) && object.ExportType().Kind() == reflect.Slice {
		return name
	}
	return ""
}

// untyped gives nil for a value that cannot be stored.
func (s *Saver) untyped(at place, value goja.Value) *jsonc.Node {
	at.t, at.like = anyType, nil
	object, isObject := value.(*goja.Object)
	if !isObject {
		return s.primitive(at, value)
	}
	if s.Handles.EntityOf(value) != nil {
		return s.untypedReference(value)
	}
	if vector, isVector := s.Realm.Unwrap(value).(*vectors.Vector); isVector {
		return tagIfWritten("$"+vector.Kind().DataType().String(), s.vector(at, vector))
	}
	if !s.isData(object) {
		return s.refuse(at, value)
	}
	switch s.Realm.Kind(object) {
	case objects.ArrayObject:
		return s.array(at, object, anyType)
	case objects.SetObject:
		return tags.New(tags.Set, s.set(at.below(1), object, anyType))
	case objects.MapObject:
		return tags.New(tags.Map, s.pairs(at.below(1), s.entriesOf(at, object), anyType, anyType))
	case objects.OtherObject:
		return s.builtIn(object)
	}
	if node := s.classObject(at, object); node != nil {
		return node
	}
	s.checkPrototype(at, object, nil)
	return s.plainObject(at, s.properties(at, object, nil), object.Prototype() == nil)
}

func (s *Saver) refuse(at place, value goja.Value) *jsonc.Node {
	s.lose(at, false, "is left out: %s cannot be stored", s.Printer.Describe(value))
	return nil
}

func tagIfWritten(tag string, content *jsonc.Node) *jsonc.Node {
	if content == nil {
		return nil
	}
	return tags.New(tag, content)
}

func (s *Saver) primitive(at place, value goja.Value) *jsonc.Node {
	switch flag, isBool := objects.AsBool(value); {
	case goja.IsUndefined(value):
		return tags.Mark(tags.Undefined)
	case goja.IsNull(value):
		return jsonc.NewNull()
	case isBool:
		return jsonc.NewBool(flag)
	case goja.IsNumber(value) && isFinite(value.ToFloat()):
		return jsonc.NewNumber(value.ToFloat())
	case goja.IsNumber(value):
		return tags.New(tags.Number, jsonc.NewNumber(value.ToFloat()))
	case goja.IsBigInt(value):
		return tags.New(tags.BigInt, jsonc.NewString(value.String()))
	case goja.IsString(value) && isWellFormed(value):
		return jsonc.NewString(value.String())
	case goja.IsString(value):
		units, text := jsonc.NewArray(), value.(goja.String)
		for i := range text.Length() {
			units.Append(jsonc.NewNumber(float64(text.CharAt(i))))
		}
		return tags.New(tags.UTF16, units)
	}
	return s.refuse(at, value)
}

func utf16Of(text string) []uint16 { return utf16.Encode([]rune(text)) }

// builtIn writes a Date or a typed array.
func (s *Saver) builtIn(object *goja.Object) *jsonc.Node {
	name := s.builtInName(object)
	if name == "Date" {
		milliseconds := jsonc.NewString("NaN")
		if date, valid := object.Export().(time.Time); valid {
			milliseconds = jsonc.NewNumber(float64(date.UnixMilli()))
		}
		return tags.New(tags.Date, milliseconds)
	}
	numbers := jsonc.NewArray()
	for _, number := range reflect.ValueOf(object.Export()).Seq2() {
		numbers.Append(jsonc.NewNumber(number.Convert(reflect.TypeFor[float64]()).Float()))
	}
	return tags.New("$"+name, numbers)
}

// plainObject writes some properties as an object, or in pairs if their keys would be misread there.
func (s *Saver) plainObject(at place, properties []objects.Property, isBare bool) *jsonc.Node {
	node := jsonc.NewObject()
	for _, property := range properties {
		// Two levels are allowed for the pairs.
		appendMember(node, property.Name, s.value(at.below(2).member(property.Name, anyType, nil), property.Value))
	}
	if tag, _ := tags.Of(node); !isBare && tag == "" && node.Get(tags.Class) == nil && node.Get(tags.Extra) == nil {
		return node
	}
	pairs := jsonc.NewArray()
	for i, key := range node.Keys {
		pairs.Append(jsonc.NewArray(jsonc.NewString(key), node.Items[i]))
	}
	if isBare {
		return tags.New(tags.Bare, pairs)
	}
	return tags.New(tags.Object, pairs)
}
