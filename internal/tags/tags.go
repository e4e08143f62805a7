// Package tags spells what plain JSON cannot say about a field's value, such as
// its class, or that it is a Set. docs/formats.md lists the forms.
//
// A tag is an object with one key, as in { "$set": [1, 2] }. A writer never leaves a
// script's own data in that shape, so tags can be found without knowing the value's type.
package tags

import (
	"math"
	"slices"

	"github.com/filbert/filbert/storage/jsonc"
)

// These two keys stand beside an object's members.
const (
	Class = "$class"
	Extra = "$extra" // the members that its type does not declare
)

// The tags that give a value its structure.
const (
	Any     = "$any"     // a value to read by its own form, and not by the type of its place
	Ref     = "$ref"     // the index of an object that is stored apart
	Objects = "$objects" // a value, and then the objects that it refers to
	Pairs   = "$pairs"   // the keys and values of a typed map
	Absent  = "$absent"  // a member that play deleted, or a hole in an array
)

// The tags that name a kind of value. A vector or a typed array has its own name, as in "$vec3".
const (
	Undefined = "$undefined"
	Number    = "$number" // NaN or an infinity
	BigInt    = "$bigint"
	UTF16     = "$utf16" // text with half a surrogate pair in it
	Date      = "$date"
	Entity    = "$entity"
	Script    = "$script"
	Set       = "$set"
	Map       = "$map"
	Object    = "$object" // a plain object, in pairs, whose keys would read as a tag
	Bare      = "$bare"   // the same, for an object with no prototype
)

// Vectors and TypedArrays are the names that make a tag with a "$" before them.
var (
	Vectors     = []string{"vec2", "vec3", "vec4", "quat", "color"}
	TypedArrays = []string{"Int8Array", "Int16Array", "Int32Array", "Uint8Array", "Uint8ClampedArray", "Uint16Array", "Uint32Array", "Float32Array", "Float64Array"}
)

var (
	structural = []string{Any, Ref, Objects, Pairs, Absent}
	kinds      = []string{Undefined, Number, BigInt, UTF16, Date, Entity, Script, Set, Map, Object, Bare}
)

// Names lists every tag.
func Names() []string {
	names := slices.Concat(structural, kinds)
	for _, name := range slices.Concat(Vectors, TypedArrays) {
		names = append(names, "$"+name)
	}
	return names
}

var names = Names()

// IsStructural reports whether a tag counts even in place of a map, whose keys are otherwise free.
func IsStructural(tag string) bool { return slices.Contains(structural, tag) }

// New gives { tag: content }.
func New(tag string, content *jsonc.Node) *jsonc.Node {
	return &jsonc.Node{Kind: jsonc.Object, Keys: []string{tag}, Items: []*jsonc.Node{content}}
}

// Mark gives a tag that needs no content.
func Mark(tag string) *jsonc.Node { return New(tag, jsonc.NewBool(true)) }

// NewRef refers to the object at an index.
func NewRef(index int) *jsonc.Node { return New(Ref, jsonc.NewNumber(float64(index))) }

// Of gives the tag that a node is and its content, or "".
func Of(node *jsonc.Node) (tag string, content *jsonc.Node) {
	if node == nil || len(node.Keys) != 1 || !slices.Contains(names, node.Keys[0]) {
		return "", nil
	}
	return node.Keys[0], node.Items[0]
}

// Index gives what a Ref refers to, if the node is one and that is below count.
func Index(node *jsonc.Node, count int) (int, bool) {
	tag, content := Of(node)
	if tag != Ref || content.Kind != jsonc.Number {
		return 0, false
	}
	index, _ := content.Float() // a tool may have written 1 as 1.0
	if index < 0 || index >= float64(count) || index != math.Trunc(index) {
		return 0, false
	}
	return int(index), true
}

// Within reports whether a value uses anything of this package.
func Within(node *jsonc.Node) bool {
	if node == nil {
		return false
	}
	tag, _ := Of(node)
	return tag != "" || node.Get(Class) != nil || node.Get(Extra) != nil || slices.ContainsFunc(node.Items, Within)
}

// MapRefs gives a copy of a value in which replace has stood in for each Ref into a list of count objects.
func MapRefs(node *jsonc.Node, count int, replace func(index int) *jsonc.Node) *jsonc.Node {
	if index, isRef := Index(node, count); isRef {
		return replace(index)
	}
	if tag, _ := Of(node); tag == Objects || len(node.Items) == 0 {
		return node // the Refs under Objects are into its own list
	}
	copied := *node
	copied.Keys, copied.Items = slices.Clone(node.Keys), make([]*jsonc.Node, len(node.Items))
	for i, item := range node.Items {
		copied.Items[i] = MapRefs(item, count, replace)
	}
	return &copied
}
