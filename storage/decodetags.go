package storage

import (
	"math/big"

	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file reads tags, the values that have no type, and the objects that are stored apart.

// tagOf gives the tag that a node is in the place of a type, or "". Version 1 had no
// tags, so what could be a map's or a record's own key there is read as that.
func (d *decoder) tagOf(t Type, n *jsonc.Node) (string, *jsonc.Node) {
	tag, content := tags.Of(n)
	switch {
	case d.classes == nil,
		t.Kind == Map && (!tags.IsStructural(tag) || tag == tags.Ref && d.objects == nil),
		t.Kind == Record && t.hasField(tag):
		return "", nil
	}
	return tag, content
}

func (d *decoder) tagged(t Type, n *jsonc.Node, tag string, content *jsonc.Node, like fallback) (Value, *mismatch) {
	switch tag {
	case tags.Ref:
		return d.link(t, n)
	case tags.Objects:
		if content.Kind != jsonc.Array || len(content.Items) == 0 {
			return nil, mismatchf(n.Place(""), "%s must be an array of a value and the objects that it refers to", tag)
		}
		if d.objects != nil && !d.objects.OfGame {
			return nil, mismatchf(n.Place(""), "%s cannot be inside another", tag)
		}
		defer d.referInto(&Objects{Items: content.Items, read: map[int]typedValue{}})()
		return d.value(t, content.Items[0], like)
	case tags.Pairs:
		return d.pairs(t, content, like)
	}
	tagged := Tagged{Tag: tag}
	value, m := d.value(tagged.Type(), content, fallback{})
	if m != nil {
		return nil, m
	}
	tagged.Value = value
	if problem := tagged.malformed(); problem != "" {
		return nil, mismatchf(n.Place(""), "%s %s", tag, problem)
	}
	return tagged, nil
}

// malformed says what is wrong with content that fits the tag's Type, or gives "".
func (v Tagged) malformed() string {
	wellFormed := true
	if v.Tag != tags.Any && v.Tag != tags.Set && !v.Type().Equal(anyPairs) {
		v.Type().Walk(v.Value, func(_ Type, part Value) { wellFormed = wellFormed && !needsClasses(part) })
	} else if v.Tag != tags.Any {
		_, wellFormed = v.Value.([]Value)
	}
	switch {
	case !wellFormed:
		return "cannot hold another tag"
	case v.Tag == tags.BigInt:
		if _, ok := new(big.Int).SetString(v.Value.(string), 10); !ok {
			return "must be a string of digits"
		}
	case v.Type().Equal(anyPairs):
		for _, pair := range v.Value.([]Value) {
			if items, _ := pair.([]Value); len(items) != 2 {
				return "must be an array of [key, value] pairs"
			}
		}
	}
	return ""
}

// referInto makes each Ref refer into some objects, until the function that it gives is called.
func (d *decoder) referInto(objects *Objects) (undo func()) {
	outer := d.objects
	d.objects = objects
	return func() { d.objects = outer }
}

func (d *decoder) pairs(t Type, list *jsonc.Node, like fallback) (Value, *mismatch) {
	if t.Kind != Map || list.Kind != jsonc.Array {
		return nil, t.wrongValue(list.Place(""), tags.New(tags.Pairs, list).String())
	}
	pairs := make(Pairs, len(list.Items))
	for i, pair := range list.Items {
		if pair.Kind != jsonc.Array || len(pair.Items) != 2 {
			return nil, mismatchf(pair.Place(""), "want a [key, value] pair, got %s", shorten(pair.String())).atIndex(i)
		}
		from := len(d.warnings)
		key, m := d.value(t.KeyType(), pair.Items[0], fallback{})
		if m == nil {
			pairs[i][0] = key
			pairs[i][1], m = d.value(t.elem(), pair.Items[1], like.element())
		}
		if d.locate(from, m, func(m *mismatch) *mismatch { return m.atIndex(i) }) {
			return nil, m
		}
	}
	return pairs, nil
}

// untyped reads a value by its own form.
func (d *decoder) untyped(n *jsonc.Node) (Value, *mismatch) {
	switch n.Kind {
	case jsonc.Bool:
		return n.Text == "true", nil
	case jsonc.Number:
		return d.value(Type{Kind: Float64}, n, fallback{})
	case jsonc.String:
		return n.Text, nil
	case jsonc.Array:
		return d.items(anyType, n.Items, fallback{})
	case jsonc.Object:
		if n.Get(tags.Class) != nil {
			return d.record(anyType, n, fallback{})
		}
		return d.entries(anyMap, withExtrasInPlace(n), fallback{})
	}
	return nil, nil
}

// withExtrasInPlace is for a record that has lost its type since it was written.
func withExtrasInPlace(n *jsonc.Node) *jsonc.Node {
	extra := n.Get(tags.Extra)
	if extra == nil || extra.Kind != jsonc.Object {
		return n
	}
	flat := n.Clone()
	flat.Delete(tags.Extra)
	for i, key := range extra.Keys {
		flat.Set(key, extra.Items[i])
	}
	return flat
}

// typedLink is a link that has yet to be followed.
type typedLink struct {
	Link
	t Type
}

func (d *decoder) link(t Type, n *jsonc.Node) (Value, *mismatch) {
	var stored []*jsonc.Node
	if d.objects != nil {
		stored = d.objects.Items
	}
	index, ok := tags.Index(n, len(stored))
	if !ok {
		return nil, mismatchf(n.Place(""), "%s refers to no stored object", shorten(n.String()))
	}
	link := Link{d.objects, index}
	d.links = append(d.links, typedLink{link, t})
	return link, nil
}

// target reads the object that a link refers to.
func (d *decoder) target(link Link, t Type) (Value, *mismatch) {
	defer d.referInto(link.Objects)()
	node := link.Objects.Items[link.Index]
	value, m := d.value(t, node, fallback{})
	inner := value
	for tagged, ok := inner.(Tagged); ok && tagged.Tag == tags.Any; tagged, ok = inner.(Tagged) {
		inner = tagged.Value
	}
	if _, isLink := inner.(Link); isLink {
		return nil, mismatchf(node.Place(""), "a stored object cannot be just a reference to another")
	}
	return value, m
}

// followLinks checks that all the objects which the value reaches fit their places. It goes by
// a list, and not by recursion, since a chain of objects may be of any length.
func (d *decoder) followLinks() *mismatch {
	type objectsKey struct {
		*Objects
		typedIndex
	}
	followed := map[objectsKey]bool{}
	for i := 0; i < len(d.links); i++ {
		link := d.links[i]
		key := objectsKey{link.Objects, typedIndex{link.Index, link.t.String()}}
		if generation := d.classes.Generation(); key.fitting == nil || key.generation != generation {
			key.fitting, key.generation = map[typedIndex]bool{}, generation
		}
		if followed[key] || key.fitting[key.typedIndex] {
			continue
		}
		followed[key] = true
		value, m := d.target(link.Link, link.t)
		if m != nil {
			return m
		}
		if _, known := key.read[link.Index]; !known && key.read != nil {
			key.read[link.Index] = typedValue{link.t, value}
		}
	}
	for key := range followed {
		key.fitting[key.typedIndex] = true
	}
	return nil
}
