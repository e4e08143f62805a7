// Package jsonc reads, edits and writes JSON files that people also edit by
// hand. A document is a tree of nodes that remembers places, key order, the
// spelling of numbers and comments.
package jsonc

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/filbert/filbert/storage/diag"
)

// Kind is the JSON type of a node.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

var kindWords = [...]string{"null", "a boolean", "a number", "a string", "an array", "an object"}

// String gives words for a message, such as "a number".
func (k Kind) String() string {
	if int(k) < len(kindWords) {
		return kindWords[k]
	}
	return "an unknown kind"
}

// Node is one JSON value. Its methods accept a nil node, which stands for a
// missing value and is written as null.
type Node struct {
	Kind  Kind
	Text  string   // a string's content, a number exactly as written, or "true" or "false"
	Keys  []string // an object's keys, parallel to Items
	Items []*Node  // an array's elements or an object's values

	Line, Column int // from 1, in characters; 0 for a node made in code

	comments *comments // for Format
	source   *source   // for Edit, which alone sets it
}

// NewObject returns an empty object.
func NewObject() *Node { return &Node{Kind: Object} }

// NewArray returns an array of the items.
func NewArray(items ...*Node) *Node { return &Node{Kind: Array, Items: items} }

// NewString returns a string.
func NewString(s string) *Node { return &Node{Kind: String, Text: s} }

// NewBool returns true or false.
func NewBool(b bool) *Node { return &Node{Kind: Bool, Text: strconv.FormatBool(b)} }

// NewNull returns null.
func NewNull() *Node { return &Node{} }

// NewNumber returns the shortest number that reads back as f. JSON has none for
// NaN and the infinities, which become the strings "NaN", "Infinity" and "-Infinity".
func NewNumber(f float64) *Node {
	format := byte('f')
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return NewString("NaN")
	case math.IsInf(f, 1):
		return NewString("Infinity")
	case math.IsInf(f, -1):
		return NewString("-Infinity")
	case size >= 1e21, size < 1e-6 && size != 0:
		format = 'e'
	}
	text := strconv.FormatFloat(f, format, -1, 64)
	if end := len(text); format == 'e' && text[end-3:end-1] == "-0" {
		text = text[:end-2] + text[end-1:]
	}
	return &Node{Kind: Number, Text: text}
}

func (n *Node) is(kind Kind) bool { return n != nil && n.Kind == kind }

func (n *Node) index(key string) int {
	if !n.is(Object) {
		return -1
	}
	return slices.Index(n.Keys, key)
}

// Get returns an object's value for key, or nil.
func (n *Node) Get(key string) *Node {
	if i := n.index(key); i >= 0 {
		return n.Items[i]
	}
	return nil
}

// Set gives an object's key the value v. A new key goes last; an existing one
// stays where it is, and v takes over the old value's comments.
func (n *Node) Set(key string, v *Node) {
	if !n.is(Object) {
		return
	}
	if v == nil {
		v = NewNull()
	}
	if i := n.index(key); i >= 0 {
		v.inheritComments(n.Items[i])
		n.Items[i] = v
		return
	}
	n.Keys, n.Items = append(n.Keys, key), append(n.Items, v)
}

// Delete removes key from an object.
func (n *Node) Delete(key string) {
	if i := n.index(key); i >= 0 {
		n.Keys, n.Items = slices.Delete(n.Keys, i, i+1), slices.Delete(n.Items, i, i+1)
	}
}

// Append adds v to the end of an array.
func (n *Node) Append(v *Node) {
	if v == nil {
		v = NewNull()
	}
	if n.is(Array) {
		n.Items = append(n.Items, v)
	}
}

// Clone returns a deep copy, with places and comments.
func (n *Node) Clone() *Node {
	if n == nil {
		return nil
	}
	clone := *n
	clone.Keys, clone.Items = slices.Clone(n.Keys), slices.Clone(n.Items)
	for i, item := range n.Items {
		clone.Items[i] = item.Clone()
	}
	return &clone
}

// Equal compares by value: places, comments, key order and the spelling of
// numbers do not count. A nil node equals only nil.
func (n *Node) Equal(other *Node) bool {
	if n == nil || other == nil {
		return n == other
	}
	if n.Kind != other.Kind || len(n.Items) != len(other.Items) {
		return false
	}
	switch {
	case n.Kind == Number:
		return n.sameNumber(other)
	case n.Kind == Object && !slices.Equal(n.Keys, other.Keys):
		values := other.byKey()
		for i, key := range n.Keys {
			if !n.Items[i].Equal(values[key]) {
				return false
			}
		}
		return true
	}
	return n.Text == other.Text && slices.EqualFunc(n.Items, other.Items, (*Node).Equal)
}

func (n *Node) byKey() map[string]*Node {
	values := make(map[string]*Node, len(n.Keys))
	for i, key := range n.Keys {
		values[key] = n.Items[i]
	}
	return values
}

func (n *Node) sameNumber(other *Node) bool {
	if n.Text == other.Text {
		return true
	}
	a, aOK := n.Float()
	b, bOK := other.Float()
	if !aOK || !bOK || a != b {
		return false
	}
	if math.Abs(a) < 1<<53 {
		return true
	}
	// From here on, neighbouring integers share a float64.
	x, xOK := new(big.Rat).SetString(n.Text)
	y, yOK := new(big.Rat).SetString(other.Text)
	return xOK && yOK && x.Cmp(y) == 0
}

// Float returns a number's value. It reports false for any other node, and for
// a number too large for a float64.
func (n *Node) Float() (float64, bool) {
	if !n.is(Number) {
		return 0, false
	}
	f, err := strconv.ParseFloat(n.Text, 64)
	if err != nil {
		return 0, false
	}
	return f, true
}

// Place returns where the node was read, in the named file.
func (n *Node) Place(file string) diag.Place {
	if n == nil {
		return diag.Place{File: file}
	}
	return diag.Place{File: file, Line: n.Line, Column: n.Column}
}

// String gives compact JSON, without comments.
func (n *Node) String() string { return string(appendCompact(nil, n, ",")) }

// MarshalJSON implements json.Marshaler.
func (n *Node) MarshalJSON() ([]byte, error) { return appendCompact(nil, n, ","), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (n *Node) UnmarshalJSON(data []byte) error {
	parsed, err := Parse("", data)
	if err == nil && n != nil {
		*n = *parsed
	}
	return err
}
