package storage

// Convert returns a copy of v, a value of type from, as a value of type to. It
// reports false if that would lose something or take a guess.
//
// Numbers convert to numbers that hold them exactly; strings, enums (by name)
// and paths to each other; entities to scripts and back; vectors to vectors and
// arrays of the same length; and maps to records and back.
func Convert(v Value, from, to Type) (Value, bool) {
	if from.Check(v) != nil {
		return nil, false
	}
	converted, ok := convert(v, from, to)
	if !ok || to.Check(converted) != nil {
		return nil, false
	}
	return converted, true
}

func convert(v Value, from, to Type) (Value, bool) {
	if needsClasses(v) { // it says what it is, so it stays as it is wherever it still belongs
		_, isObject := v.(Object)
		return v, from.Equal(to) || isObject && to.Class != "" && from.Class == to.Class
	}
	if from.Kind.isNumber() && to.Kind.isNumber() {
		return convertNumber(v, to.Kind)
	}
	if parts, ok := from.Kind.split(v); ok {
		items := make([]Value, from.Kind.size())
		for i := range items {
			items[i] = parts[i]
		}
		return convertItems(items, Type{Kind: Float64}, to)
	}
	switch v := v.(type) {
	case []Value:
		return convertItems(v, from.elem(), to)
	case Entries:
		return convertEntries(from.complete(v), from, to)
	}
	return v, to.check(v, true) == nil
}

func convertItems(items []Value, from, to Type) (Value, bool) {
	elem := Type{Kind: Float64}
	switch kind := to.Kind; {
	case kind == Array:
		elem = to.elem()
	case !kind.takesParts(len(items)):
		return nil, false
	}
	converted := make([]Value, len(items))
	for i, item := range items {
		value, ok := convert(item, from, elem)
		if !ok {
			return nil, false
		}
		converted[i] = value
	}
	if to.Kind == Array {
		return converted, true
	}
	return vectorOf(to.Kind, converted), true
}

func convertEntries(entries Entries, from, to Type) (Value, bool) {
	if !to.Kind.isKeyed() || to.Key != nil && !samePart(from.Key, to.Key) {
		return nil, false
	}
	converted := make(Entries, len(entries))
	for i, entry := range entries {
		oldType, _ := from.entryType(entry.Key)
		newType, ok := to.entryType(entry.Key)
		if !ok {
			return nil, false
		}
		value, ok := convert(entry.Value, oldType, newType)
		if !ok {
			return nil, false
		}
		converted[i] = Entry{entry.Key, value}
	}
	return to.complete(converted), true
}
