package values

import (
	"fmt"
	"math"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file writes a value by the type of its place.

// verdict says whether that could be done.
type verdict uint8

const (
	written verdict = iota
	// otherForm is a value that is no mistake, but would not come back the same: a plain object where a load would make a Map.
	otherForm
	misfit
)

func (s *Saver) typed(at place, value goja.Value) (*jsonc.Node, verdict) {
	t := at.t
	object, _ := value.(*goja.Object)
	// An edit may take a member's default away, and its type with it. Then [1, 2, 3] would no longer read as a Vec3.
	if at.loose && !readsTheSameUntyped(t.Kind, value) {
		return nil, otherForm
	}
	switch {
	case t.Kind == storage.Entity || t.Kind == storage.Script:
		return s.typedReference(at, value)
	case t.Class != "" && goja.IsNull(value):
		return jsonc.NewNull(), written
	case t.Class != "" && goja.IsUndefined(value):
		return nil, otherForm
	case t.Elem == nil && t.Kind != storage.Record:
		return s.scalar(at, value)
	case object == nil || !s.isData(object):
		return nil, misfit
	}
	switch kind := s.Realm.Kind(object); {
	case t.Kind == storage.Array && kind == objects.ArrayObject:
		return s.array(at, object, t.Elem), written
	case t.Kind == storage.Set && kind == objects.SetObject:
		return s.set(at, object, t.Elem), written
	case t.Kind == storage.Map && (kind == objects.MapObject || kind == objects.PlainObject):
		return s.typedMap(at, object)
	case t.Kind == storage.Record && (kind == objects.PlainObject || kind == objects.ClassInstance):
		return s.record(at, object)
	}
	return nil, misfit
}

func readsTheSameUntyped(kind storage.DataType, value goja.Value) bool {
	switch kind {
	case storage.Bool, storage.String, storage.Array, storage.Record:
		return true
	case storage.Float64:
		return !goja.IsNaN(value) && !goja.IsInfinity(value)
	}
	return false
}

func (s *Saver) scalar(at place, value goja.Value) (*jsonc.Node, verdict) {
	traits := at.t.Kind.Traits()
	if vector, isVector := s.Realm.Unwrap(value).(*vectors.Vector); isVector && vector.Kind().DataType() == at.t.Kind {
		return s.vector(at, vector), written
	}
	// Each of these can be read as the type, but would come back as something else.
	switch {
	case objects.IsObject(value), traits.Bits != 0 && goja.IsBigInt(value) != (traits.TypeScript == "bigint"):
		return nil, misfit
	case traits.Path && objects.IsAbsent(value), goja.IsString(value) && !isWellFormed(value):
		return nil, otherForm
	}
	read, ok, _ := plainReader{Converter: s.Converter}.read(*at.t, value) // only a container can fail within
	if !ok {
		return nil, misfit
	}
	node, err := at.t.Encode(read)
	if err != nil {
		return nil, misfit
	}
	return node, written
}

// vector gives nil for a view of something that is destroyed.
func (s *Saver) vector(at place, v *vectors.Vector) *jsonc.Node {
	var parts vectors.Parts
	if !v.IsView() {
		parts = v.Load()
	} else if thrown := s.Realm.VM.Try(func() { parts = v.Load() }); thrown != nil {
		s.unreadable(at, thrown)
		return nil
	} else {
		s.lose(at, false, "is a live view of an entity, and will load as a copy; store its clone()")
	}
	node := jsonc.NewArray()
	for i := range v.Keys() {
		node.Append(jsonc.NewNumber(parts[i]))
	}
	return node
}

func (s *Saver) array(at place, array *goja.Object, elem *storage.Type) *jsonc.Node {
	items, err := objects.Elements(array)
	if err != nil {
		s.lose(at, false, "is left out: %v", err)
		return nil
	}
	node, like, present := jsonc.NewArray(), s.sample(at.like), 0
	for i, item := range items {
		if goja.IsUndefined(item) && array.GetIdx(int64(i)) == nil {
			node.Append(tags.Mark(tags.Absent))
			continue
		}
		present++
		node.Append(s.element(at.element(i, elem, like), item))
	}
	s.checkCollection(at, array, "Array", present)
	return node
}

// element gives something even for a value that cannot be stored, so that the rest keep their indices.
func (s *Saver) element(at place, value goja.Value) *jsonc.Node {
	node := s.value(at, value)
	if node == nil && s.Vectors.Holds(at.t.Kind) {
		node, _ = at.t.Encode(at.t.Zero()) // a zero always fits
	}
	return orUndefined(node, at.t)
}

func (s *Saver) set(at place, set *goja.Object, elem *storage.Type) *jsonc.Node {
	node, like, index := jsonc.NewArray(), s.sample(at.like), 0
	s.Realm.Each(set, func(_, item goja.Value) {
		if written := s.key(at.element(index, elem, like), item); written != nil {
			node.Append(written)
		}
		index++
	})
	s.checkCollection(at, set, "Set", 0)
	return node
}

// key writes a key of a Map or an element of a Set. It leaves out a destroyed entity
// or script, since several of those would all be the one key null.
func (s *Saver) key(at place, key goja.Value) *jsonc.Node {
	if s.Handles.EntityOf(key) != nil && s.referent(key) == nil {
		s.lose(at, false, "is left out: %s is destroyed", s.Printer.Describe(key))
		return nil
	}
	return s.value(at, key)
}

// checkCollection warns of all that an array, a Map or a Set has besides its elements. It expects some keys.
func (s *Saver) checkCollection(at place, collection *goja.Object, builtIn string, expected int) {
	if !s.game {
		return
	}
	if name := s.Realm.ClassName(collection); name != builtIn {
		s.lose(at, false, "is a %s, and will load as a plain %s; have the class hold one, and not extend it", name, builtIn)
	}
	if keys := collection.Keys(); len(keys) > expected {
		for _, key := range keys[expected:] {
			s.lose(at.member(key, anyType, nil), false, "is left out: only the elements of %s are stored", s.Printer.Describe(collection))
		}
	}
}

func (s *Saver) typedMap(at place, object *goja.Object) (*jsonc.Node, verdict) {
	isPlain := s.Realm.Kind(object) == objects.PlainObject
	hasOtherKeys := at.t.Key != nil && at.t.Key.Kind != storage.String
	loadsPlain := s.Realm.As(at.like, objects.PlainObject) != nil && !hasOtherKeys
	switch {
	case isPlain && hasOtherKeys:
		return nil, misfit
	case s.game && isPlain != loadsPlain, isPlain && object.Prototype() == nil:
		return nil, otherForm
	}
	var entries [][2]goja.Value
	if isPlain {
		for _, property := range s.properties(at, object, nil) {
			entries = append(entries, [2]goja.Value{s.Realm.VM.ToValue(property.Name), property.Value})
		}
	} else {
		entries = s.entriesOf(at, object)
	}
	byName := !hasOtherKeys
	for _, entry := range entries {
		byName = byName && goja.IsString(entry[0]) && isWellFormed(entry[0])
	}
	switch {
	case byName && (len(entries) != 1 || !tags.IsStructural(entries[0][0].String())):
		node, like := jsonc.NewObject(), s.sample(at.like)
		for _, entry := range entries {
			appendMember(node, entry[0].String(), s.value(s.underKey(at, entry[0], at.t.Elem, like), entry[1]))
		}
		return node, written
	case isPlain:
		return nil, otherForm
	}
	key := at.t.KeyType()
	return tags.New(tags.Pairs, s.pairs(at.below(1), entries, &key, at.t.Elem)), written
}

func (s *Saver) entriesOf(at place, collection *goja.Object) (entries [][2]goja.Value) {
	s.Realm.Each(collection, func(key, value goja.Value) { entries = append(entries, [2]goja.Value{key, value}) })
	s.checkCollection(at, collection, "Map", 0)
	return entries
}

func (s *Saver) underKey(at place, key goja.Value, t *storage.Type, like goja.Value) place {
	shown := "an object"
	if goja.IsString(key) {
		shown = fmt.Sprintf("%q", key)
	} else if !objects.IsObject(key) || s.Handles.EntityOf(key) != nil {
		shown = s.Printer.Format(key)
	}
	return at.into(&step{from: at.path, member: "[" + shown + "]"}, t, like)
}

// pairs leaves out an entry whose key or value cannot be stored.
func (s *Saver) pairs(at place, entries [][2]goja.Value, keyType, elem *storage.Type) *jsonc.Node {
	node, like := jsonc.NewArray(), s.sample(at.like)
	for _, entry := range entries {
		atValue := s.underKey(at.below(1), entry[0], elem, like)
		atKey := atValue
		atKey.t, atKey.like, atKey.path = keyType, nil, &step{from: atValue.path, member: "'s key"}
		if key := s.key(atKey, entry[0]); key != nil {
			if value := s.value(atValue, entry[1]); value != nil {
				node.Append(jsonc.NewArray(key, value))
			}
		}
	}
	return node
}

// appendMember does nothing for a nil value. Unlike Set, it does not search the keys that are there.
func appendMember(object *jsonc.Node, key string, value *jsonc.Node) {
	if value != nil {
		object.Keys, object.Items = append(object.Keys, key), append(object.Items, value)
	}
}

// isWellFormed reports whether a script's string is Unicode text, which it is not if it was cut inside an emoji.
func isWellFormed(value goja.Value) bool {
	text := value.String()
	return !strings.ContainsRune(text, '\uFFFD') || value.StrictEquals(goja.StringFromUTF16(utf16Of(text)))
}

func isFinite(number float64) bool { return !math.IsNaN(number) && !math.IsInf(number, 0) }
