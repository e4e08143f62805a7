package storage

import (
	"encoding/hex"
	"slices"
	"strings"

	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// Decode reads plain JSON as a value of the type, if that loses nothing: 2.0
// fits an int32 and 2.5 does not. A record's missing member becomes its Zero.
//
// The error is a *diag.Diagnostic with a line and a column but no file. Its
// message starts with the path inside the value, if there is one: "route[2]: …".
func (t Type) Decode(n *jsonc.Node) (Value, error) {
	field := Field{Type: t}
	return field.Decode(n)
}

// decoder reads one field's value.
type decoder struct {
	classes Classes  // nil unless it is a script's field
	objects *Objects // what each Ref refers into; may be nil
	// lenient makes a dropped member or a missing class a warning, and not an error.
	lenient bool
	// ofGame is true for a saved game's value whose type names a class.
	ofGame bool
	// replaced is the class that the type had where it now has replacement. Both may be nil.
	replaced, replacement *Class

	warnings    []*mismatch
	links       []typedLink
	usedClasses bool
}

// whole reads a field's value, and checks the objects that it refers to.
func (d *decoder) whole(f *Field, n *jsonc.Node) (Value, error) {
	if n == nil {
		n = jsonc.NewNull()
	}
	value, m := d.field(f, n, fallback{value: f.Default})
	if m == nil {
		m = d.followLinks()
	}
	if m != nil {
		return nil, m.err()
	}
	return value, nil
}

// field reads the value of a field, or of a class's member.
func (d *decoder) field(f *Field, n *jsonc.Node, like fallback) (Value, *mismatch) {
	if f.Nullable && n.Kind == jsonc.Null {
		return nil, nil
	}
	value, m := d.value(f.Type, n, like)
	if m == nil || !f.Loose || !d.lenient {
		return value, m
	}
	value, again := d.value(anyType, n, fallback{})
	if again != nil {
		return nil, m
	}
	m.Message += "; it loads as it is"
	d.warnings = append(d.warnings, m)
	return Tagged{tags.Any, value}, nil
}

// warn leaves out repeats, since every element of a list may have the same trouble.
func (d *decoder) warn(problem *diag.Diagnostic) {
	if !slices.ContainsFunc(d.warnings, func(m *mismatch) bool { return m.Message == problem.Message }) {
		d.warnings = append(d.warnings, &mismatch{Diagnostic: problem})
	}
}

// locate adds one step to the paths of a failure, which may be nil, and of the warnings from an index on.
// It reports whether there was a failure.
func (d *decoder) locate(from int, failure *mismatch, step func(*mismatch) *mismatch) bool {
	for i := from; i < len(d.warnings); i++ {
		d.warnings[i] = step(d.warnings[i])
	}
	if failure != nil {
		*failure = *step(failure)
	}
	return failure != nil
}

func (d *decoder) value(t Type, n *jsonc.Node, like fallback) (Value, *mismatch) {
	if n == nil {
		n = jsonc.NewNull()
	}
	if tag, content := d.tagOf(t, n); tag != "" {
		return d.tagged(t, n, tag, content, like)
	}
	switch kind := t.Kind; {
	case kind == Any && d.classes != nil:
		return d.untyped(n)
	case t.Class != "" && n.Kind == jsonc.Null:
		return nil, nil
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
		var plain decoder // a vector's parts take no tags
		parts, m := plain.items(Type{Kind: Float64}, n.Items, fallback{})
		if m != nil {
			return nil, m
		}
		return vectorOf(kind, parts), nil
	case kind.isList() && n.Kind == jsonc.Array:
		return d.items(t.elem(), n.Items, like.element())
	case kind == Map && n.Kind == jsonc.Object:
		return d.entries(t, n, like)
	case kind == Record && n.Kind == jsonc.Object:
		return d.record(t, n, like)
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

func (d *decoder) items(t Type, nodes []*jsonc.Node, like fallback) ([]Value, *mismatch) {
	items := make([]Value, len(nodes))
	for i, item := range nodes {
		from := len(d.warnings)
		v, m := d.value(t, item, like)
		if d.locate(from, m, func(m *mismatch) *mismatch { return m.atIndex(i) }) {
			return nil, m
		}
		items[i] = v
	}
	return items, nil
}

// entries reads a map that is written as an object. If its keys are not strings, it gives Pairs.
func (d *decoder) entries(t Type, n *jsonc.Node, like fallback) (Value, *mismatch) {
	entries := make(Entries, len(n.Items))
	var defaults Entries
	if t.elem().Contains(func(kind DataType) bool { return kind == Record }) { // nothing else needs a fallback
		defaults, _ = like.value.(Entries)
	}
	for i, key := range n.Keys {
		standby := like.element()
		if own, found := defaults.Get(key); found {
			standby = fallback{own, like.sample}
		}
		from := len(d.warnings)
		v, m := d.value(t.elem(), n.Items[i], standby)
		if d.locate(from, m, func(m *mismatch) *mismatch { return m.atKey(t, key) }) {
			return nil, m
		}
		entries[i] = Entry{key, v}
	}
	if t.Key == nil || t.Key.Kind == String || t.Key.Kind == Any {
		return entries, nil
	}
	pairs := make(Pairs, len(entries))
	for i, entry := range entries {
		key, m := d.key(*t.Key, entry.Key)
		if m != nil {
			m.Place = n.Items[i].Place("")
			m.Message = "its key: " + m.Message
			return nil, m.atKey(t, entry.Key)
		}
		pairs[i] = [2]Value{key, entry.Value}
	}
	return pairs, nil
}

// key reads an object's key as the JSON that it spells, if the type wants a number or a bool: "7" is 7.
func (d *decoder) key(t Type, text string) (Value, *mismatch) {
	if t.Kind.isNumber() || t.Kind.isBool() {
		if spelled, err := jsonc.Parse("", []byte(text)); err == nil && spelled.Text == text {
			return d.value(t, spelled, fallback{})
		}
	}
	return d.value(t, jsonc.NewString(text), fallback{})
}
