package storage

import (
	"maps"
	"slices"
)

// MapRefs returns a deep copy of v in which f has replaced every Ref, empty ones
// too. A nil f only copies. The objects of a saved game, which other values share, are left as they are.
func MapRefs(v Value, f func(Ref) Ref) Value {
	m := refMapper{replace: f}
	return m.value(v)
}

type refMapper struct {
	replace func(Ref) Ref
	copies  map[*Objects]*Objects
}

func (m *refMapper) value(v Value) Value {
	switch v := v.(type) {
	case Ref:
		if m.replace != nil {
			return m.replace(v)
		}
	case []Value:
		items := make([]Value, len(v))
		for i, item := range v {
			items[i] = m.value(item)
		}
		return items
	case Entries:
		entries := make(Entries, len(v))
		for i, entry := range v {
			entries[i] = Entry{entry.Key, m.value(entry.Value)}
		}
		return entries
	case Pairs:
		pairs := make(Pairs, len(v))
		for i, pair := range v {
			pairs[i] = [2]Value{m.value(pair[0]), m.value(pair[1])}
		}
		return pairs
	case Tagged:
		return Tagged{v.Tag, m.value(v.Value)}
	case Object:
		v.Members = slices.Clone(v.Members)
		for i, member := range v.Members {
			v.Members[i].Value = m.value(member.Value)
		}
		if v.Missing != nil && m.copies[v.Missing.Objects] != nil {
			v.Missing = &MissingClass{Data: v.Missing.Data, Objects: m.copies[v.Missing.Objects], Base: v.Missing.Base}
		}
		return v
	case Link:
		if m.replace != nil && !v.Objects.OfGame {
			return Link{m.objects(v.Objects), v.Index}
		}
	}
	return v
}

// objects copies those of one value, and writes each again with its Refs replaced.
func (m *refMapper) objects(old *Objects) *Objects {
	if m.copies[old] != nil {
		return m.copies[old]
	}
	if m.copies == nil {
		m.copies = map[*Objects]*Objects{}
	}
	copied := &Objects{Items: slices.Clone(old.Items), read: map[int]typedValue{}}
	m.copies[old] = copied
	for _, index := range slices.Sorted(maps.Keys(old.read)) {
		t, value := old.read[index].t, m.value(old.read[index].value)
		e := encoder{keepsIndexes: true}
		copied.Items[index], copied.read[index] = e.value(t, value), typedValue{t, value}
	}
	return copied
}
