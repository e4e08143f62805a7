package storage

import (
	"strconv"

	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage/jsonc"
)

// Encode returns v as plain JSON, which Decode reads back exactly. It fails as
// Check does.
func (t Type) Encode(v Value) (*jsonc.Node, error) {
	if err := t.Check(v); err != nil {
		return nil, err
	}
	var e encoder
	node := e.value(t, v)
	if len(e.links) == 0 {
		return node, nil
	}
	// The objects that the value refers to go with it. Copying one may add more to the list.
	list := jsonc.NewArray(node)
	for i := 0; i < len(e.links); i++ {
		link := e.links[i]
		list.Append(e.written(link.Objects.Items[link.Index], link.Objects))
	}
	return tags.New(tags.Objects, list), nil
}

// encoder writes one value.
type encoder struct {
	links   []Link
	indexes map[Link]int
	// keepsIndexes is for writing one of some Objects back in its place.
	keepsIndexes bool
}

func (e *encoder) link(link Link) *jsonc.Node {
	if e.keepsIndexes {
		return tags.NewRef(link.Index)
	}
	if e.indexes[link] == 0 {
		if e.indexes == nil {
			e.indexes = map[Link]int{}
		}
		e.links = append(e.links, link)
		e.indexes[link] = len(e.links) // the value itself is at 0
	}
	return tags.NewRef(e.indexes[link])
}

// written gives JSON that is kept as it was written, but for the numbers of the objects that it refers to.
func (e *encoder) written(node *jsonc.Node, objects *Objects) *jsonc.Node {
	if objects == nil {
		return node
	}
	return tags.MapRefs(node, len(objects.Items), func(index int) *jsonc.Node { return e.link(Link{objects, index}) })
}

func (e *encoder) object(v Object) *jsonc.Node {
	node, extra := jsonc.NewObject(), jsonc.NewObject()
	if v.Missing != nil {
		node = e.written(v.Missing.Data, v.Missing.Objects).Clone()
	}
	if v.Class != "" {
		node.Set(tags.Class, jsonc.NewString(v.Class))
	}
	for _, member := range v.Members {
		switch {
		case member.Extra:
			extra.Set(member.Name, e.value(member.Type, member.Value))
		case !member.Borrowed:
			node.Set(member.Name, e.value(member.Type, member.Value))
		}
	}
	if len(extra.Keys) > 0 {
		node.Set(tags.Extra, extra)
	}
	return node
}

// value takes one that has passed Check.
func (e *encoder) value(t Type, v Value) *jsonc.Node {
	switch v := v.(type) {
	case nil:
		return jsonc.NewNull()
	case Link:
		return e.link(v)
	case Tagged:
		return tags.New(v.Tag, e.value(v.Type(), v.Value))
	case Object:
		return e.object(v)
	case Pairs:
		pairs := jsonc.NewArray()
		for _, pair := range v {
			pairs.Append(jsonc.NewArray(e.value(t.KeyType(), pair[0]), e.value(t.elem(), pair[1])))
		}
		return tags.New(tags.Pairs, pairs)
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
			items[i] = e.value(t.elem(), item)
		}
		return jsonc.NewArray(items...)
	case Entries:
		object := jsonc.NewObject()
		for _, entry := range t.complete(v) {
			entryType, _ := t.entryType(entry.Key)
			object.Keys = append(object.Keys, entry.Key)
			object.Items = append(object.Items, e.value(entryType, entry.Value))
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
