package values

import (
	"math/big"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage"
)

// ToScript makes a script's value from a stored one that fits t. like, which may be nil, is the value
// that it replaces. It says whether a map is a plain object, and has the members that were not stored.
func (c *Converter) ToScript(t storage.Type, value storage.Value, like goja.Value) (goja.Value, error) {
	m := maker{Converter: c}
	made := m.value(&t, value, model{value: like})
	m.finish()
	return objects.OrUndefined(made), m.failure
}

// maker makes one value.
type maker struct {
	*Converter
	own     map[storage.Link]*goja.Object // the objects that are stored apart, if they are this value's alone
	waiting []func()                      // each fills one that is stored apart
	// inner counts the class objects and shared objects round what is being made. A script
	// that is missing there costs only the member that refers to it, and not the whole field.
	inner   int
	failure error
}

// model is the part of the replaced value that stands where a value is being made.
type model struct {
	value goja.Value
	// sample is true within another element of its list or map, whose members are not this one's to take.
	sample bool
}

func (m *maker) elementOf(like model) model { return model{m.sample(like.value), true} }

func (m *maker) memberOf(like model, key string) model {
	object, _ := like.value.(*goja.Object)
	if object == nil || objects.IsProxy(object) {
		return model{}
	}
	own, _ := m.Realm.Property(object, key)
	return model{own.Value, like.sample}
}

func (m *maker) finish() {
	m.inner++
	for i := 0; i < len(m.waiting); i++ {
		m.waiting[i]()
	}
}

// value gives nil for a member that is absent.
func (m *maker) value(t *storage.Type, value storage.Value, like model) goja.Value {
	made, fill := m.begin(t, value, like)
	if fill != nil {
		fill()
	}
	return made
}

// begin makes a value. An object is still empty, so that what fill then puts in it can refer to it.
func (m *maker) begin(t *storage.Type, value storage.Value, like model) (made goja.Value, fill func()) {
	switch v := value.(type) {
	case nil:
		return goja.Null(), nil
	case storage.Link:
		return m.linked(t, v), nil
	case storage.Tagged:
		return m.tagged(v)
	case storage.Object:
		return m.object(t, v, like)
	case storage.Ref:
		return m.followed(m.reference(*t, v)), nil
	case []storage.Value:
		return m.list(t, v, like)
	case storage.Pairs:
		key := t.KeyType()
		return m.pairs(&key, t.Elem, v, m.Realm.NewBuiltIn("Map"), like)
	case storage.Entries:
		if t.Kind == storage.Record {
			return m.object(t, recordObject(t, v), like)
		}
		return m.entries(t, v, like)
	}
	return m.scalar(t, value), nil
}

func (m *maker) scalar(t *storage.Type, value storage.Value) goja.Value {
	if kind, isVector := vectors.KindOf(t.Kind); isVector {
		return m.Vectors.New(kind, vectors.FromStored(value))
	}
	switch t.Kind {
	case storage.Int64:
		value = big.NewInt(value.(int64))
	case storage.Uint64:
		value = new(big.Int).SetUint64(value.(uint64))
	case storage.Enum:
		value = t.Members[slices.IndexFunc(t.Members, func(member storage.EnumMember) bool { return member.Name == value })].Value
	}
	return m.Realm.VM.ToValue(value)
}

// followed takes the outcome of following a reference.
func (m *maker) followed(target goja.Value, err error) goja.Value {
	switch {
	case err != nil && m.inner > 0:
		m.warnOnce("%v, so a stored reference to it is null", err)
	case err != nil:
		m.failure = err
	}
	return target
}

// linked gives the one object for a link. Those of a saved game are shared by all its fields.
func (m *maker) linked(t *storage.Type, link storage.Link) goja.Value {
	made := &m.own
	if link.Objects.OfGame {
		made = &m.loaded
	}
	if object := (*made)[link]; object != nil {
		return object
	}
	stored, err := link.Read(*t, m.Classes)
	if err != nil {
		m.failure = err
		return goja.Null()
	}
	value, fill := m.begin(t, stored, model{})
	if object, isObject := value.(*goja.Object); isObject {
		if *made == nil {
			*made = map[storage.Link]*goja.Object{}
		}
		(*made)[link] = object
	}
	if fill != nil {
		m.waiting = append(m.waiting, fill)
	}
	return value
}

func elemOf(t *storage.Type) *storage.Type {
	if t.Kind == storage.Any {
		return anyType
	}
	return t.Elem
}

func (m *maker) list(t *storage.Type, items []storage.Value, like model) (goja.Value, func()) {
	like = m.elementOf(like)
	if t.Kind == storage.Set {
		set := m.Realm.NewBuiltIn("Set")
		return set, func() {
			for _, item := range items {
				m.Realm.AddTo(set, objects.OrUndefined(m.value(t.Elem, item, like)))
			}
		}
	}
	array := m.Realm.VM.NewArray(make([]any, len(items))...)
	return array, func() {
		for i, item := range items {
			objects.SetElement(array, i, m.value(elemOf(t), item, like))
		}
	}
}

// entries makes a Map, or a plain object if the model is one or there is no type.
func (m *maker) entries(t *storage.Type, entries storage.Entries, like model) (goja.Value, func()) {
	made := m.Realm.VM.NewObject()
	if t.Kind == storage.Map && m.Realm.As(like.value, objects.PlainObject) == nil {
		made = m.Realm.NewBuiltIn("Map")
	}
	like = m.elementOf(like)
	return made, func() {
		for _, entry := range entries {
			m.put(made, m.Realm.VM.ToValue(entry.Key), m.value(elemOf(t), entry.Value, like))
		}
	}
}

func (m *maker) pairs(keyType, elem *storage.Type, pairs storage.Pairs, made *goja.Object, like model) (goja.Value, func()) {
	like = m.elementOf(like)
	return made, func() {
		for _, pair := range pairs {
			m.put(made, objects.OrUndefined(m.value(keyType, pair[0], model{})), m.value(elem, pair[1], like))
		}
	}
}

// put adds an entry to a Map or a plain object, unless its value is absent.
func (m *maker) put(into *goja.Object, key, value goja.Value) {
	switch {
	case value == nil:
	case m.Realm.Kind(into) == objects.MapObject:
		m.Realm.SetEntry(into, key, value)
	default:
		objects.Define(into, key.String(), value)
	}
}

func (m *maker) tagged(v storage.Tagged) (goja.Value, func()) {
	content := v.Type()
	switch v.Tag {
	case tags.Absent:
		return nil, nil
	case tags.Undefined:
		return goja.Undefined(), nil
	case tags.BigInt:
		number, _ := new(big.Int).SetString(v.Value.(string), 10) // storage has checked it
		return m.Realm.VM.ToValue(number), nil
	case tags.UTF16:
		var units []uint16
		for _, unit := range v.Value.([]storage.Value) {
			units = append(units, uint16(unit.(uint64)))
		}
		return goja.StringFromUTF16(units), nil
	case tags.Script:
		return m.followed(m.taggedScript(v.Value.(storage.Entries))), nil
	case tags.Date:
		return m.Realm.NewBuiltIn("Date", m.Realm.VM.ToValue(v.Value)), nil
	case tags.Set:
		return m.list(&storage.Type{Kind: storage.Set, Elem: anyType}, v.Value.([]storage.Value), model{})
	case tags.Map:
		return m.pairs(anyType, anyType, pairsOf(v), m.Realm.NewBuiltIn("Map"), model{})
	case tags.Object:
		return m.pairs(anyType, anyType, pairsOf(v), m.Realm.VM.NewObject(), model{})
	case tags.Bare:
		return m.pairs(anyType, anyType, pairsOf(v), m.Realm.VM.CreateObject(nil), model{})
	}
	if name := v.Tag[1:]; slices.Contains(tags.TypedArrays, name) {
		return m.Realm.NewBuiltIn(name, m.value(&content, v.Value, model{})), nil
	}
	return m.begin(&content, v.Value, model{})
}

func pairsOf(v storage.Tagged) (pairs storage.Pairs) {
	for _, pair := range v.Value.([]storage.Value) {
		pairs = append(pairs, [2]storage.Value(pair.([]storage.Value)))
	}
	return pairs
}

// sample gives one element of a collection, to show what form the others have, or nil.
func (c *Converter) sample(collection goja.Value) (element goja.Value) {
	object, _ := collection.(*goja.Object)
	if object == nil {
		return nil
	}
	switch c.Realm.Kind(object) {
	case objects.ArrayObject:
		return object.GetIdx(0)
	case objects.MapObject, objects.SetObject:
		c.Realm.Each(object, func(_, item goja.Value) { element = item })
	case objects.PlainObject:
		if keys := object.Keys(); len(keys) > 0 {
			own, _ := c.Realm.Property(object, keys[0])
			return own.Value
		}
	}
	return element
}
