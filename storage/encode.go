package storage

import (
	"strconv"

	"github.com/filbert/filbert/storage/jsonc"
)

// Encode returns v as plain JSON, which Decode reads back exactly. It fails as
// Check does.
func (t Type) Encode(v Value) (*jsonc.Node, error) {
	if err := t.Check(v); err != nil {
		return nil, err
	}
	return t.encode(v), nil
}

// encode takes a value that has passed Check.
func (t Type) encode(v Value) *jsonc.Node {
	switch v := v.(type) {
	case bool:
		return jsonc.NewBool(v)
	case int64:
		return t.encodeInteger(strconv.FormatInt(v, 10))
	case uint64:
		return t.encodeInteger(strconv.FormatUint(v, 10))
	case float64:
		return jsonc.NewNumber(v)
	case string:
		return jsonc.NewString(v)
	case Ref:
		if v == "" {
			return jsonc.NewNull()
		}
		return jsonc.NewString(string(v))
	case []Value:
		items := make([]*jsonc.Node, len(v))
		for i, item := range v {
			items[i] = t.elem().encode(item)
		}
		return jsonc.NewArray(items...)
	case Entries:
		object := jsonc.NewObject()
		for _, entry := range t.complete(v) {
			entryType, _ := t.entryType(entry.Key)
			object.Keys = append(object.Keys, entry.Key)
			object.Items = append(object.Items, entryType.encode(entry.Value))
		}
		return object
	}
	parts, _ := t.Kind.split(v)
	items := make([]*jsonc.Node, t.Kind.size())
	for i := range items {
		items[i] = jsonc.NewNumber(parts[i])
	}
	return jsonc.NewArray(items...)
}

// encodeInteger writes 64-bit integers as strings, which no JSON reader rounds.
func (t Type) encodeInteger(digits string) *jsonc.Node {
	if t.Kind.row().Bits > safeBits {
		return jsonc.NewString(digits)
	}
	return &jsonc.Node{Kind: jsonc.Number, Text: digits}
}
