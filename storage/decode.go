package storage

import (
	"encoding/hex"
	"strings"

	"github.com/filbert/filbert/storage/jsonc"
)

// Decode reads plain JSON as a value of the type, if that loses nothing: 2.0
// fits an int32 and 2.5 does not. A record's missing member becomes its Zero.
//
// The error is a *diag.Diagnostic with a line and a column but no file. Its
// message starts with the path inside the value, if there is one: "route[2]: …".
func (t Type) Decode(n *jsonc.Node) (Value, error) {
	v, m := t.decode(n)
	if m != nil {
		return nil, m.err()
	}
	return v, nil
}

func (t Type) decode(n *jsonc.Node) (Value, *mismatch) {
	if n == nil {
		n = jsonc.NewNull()
	}
	switch kind := t.Kind; {
	case kind.isBool() && n.Kind == jsonc.Bool:
		return n.Text == "true", nil
	case kind.isNumber():
		if v, ok := decodeNumber(n, kind); ok {
			return v, nil
		}
		if kind.isFloat() && n.Kind == jsonc.Number {
			return nil, mismatchf(n.Place(""), "a %s cannot hold %s", kind, shorten(n.Text))
		}
	case kind.isText() && n.Kind == jsonc.String:
		if kind == Enum && !t.hasMember(n.Text) {
			return nil, t.unknownMember(n.Place(""), n.Text)
		}
		return n.Text, nil
	case (kind.isRef() || kind.row().Path) && n.Kind == jsonc.Null:
		return t.Zero(), nil
	case kind.isRef() && n.Kind == jsonc.String:
		return Ref(n.Text), nil
	case kind == Color && n.Kind == jsonc.String:
		if color, ok := parseHexColor(n.Text); ok {
			return color, nil
		}
	case n.Kind == jsonc.Array && kind.takesParts(len(n.Items)):
		parts, m := Type{Kind: Float64}.decodeEach(n.Items)
		if m != nil {
			return nil, m
		}
		return vectorOf(kind, parts), nil
	case kind == Array && n.Kind == jsonc.Array:
		return t.elem().decodeEach(n.Items)
	case kind.isKeyed() && n.Kind == jsonc.Object:
		return t.decodeEntries(n)
	}
	return nil, t.wrongValue(n.Place(""), n.String())
}

func parseHexColor(text string) (RGBA, bool) {
	digits, ok := strings.CutPrefix(text, "#")
	if len(digits) == 3 || len(digits) == 4 {
		var doubled []byte
		for _, digit := range []byte(digits) {
			doubled = append(doubled, digit, digit)
		}
		digits = string(doubled)
	}
	parts, err := hex.DecodeString(digits)
	if !ok || err != nil || len(parts) != 3 && len(parts) != 4 {
		return RGBA{}, false
	}
	color := RGBA{3: 1}
	for i, part := range parts {
		color[i] = float64(part) / 255
	}
	return color, true
}

func (t Type) decodeEach(nodes []*jsonc.Node) ([]Value, *mismatch) {
	items := make([]Value, len(nodes))
	for i, item := range nodes {
		v, m := t.decode(item)
		if m != nil {
			return nil, m.atIndex(i)
		}
		items[i] = v
	}
	return items, nil
}

func (t Type) decodeEntries(n *jsonc.Node) (Value, *mismatch) {
	entries := make(Entries, len(n.Items))
	for i, key := range n.Keys {
		entryType, ok := t.entryType(key)
		if !ok {
			return nil, t.unknownMember(n.Items[i].Place(""), key)
		}
		v, m := entryType.decode(n.Items[i])
		if m != nil {
			return nil, m.atKey(t, key)
		}
		entries[i] = Entry{key, v}
	}
	return t.complete(entries), nil
}
