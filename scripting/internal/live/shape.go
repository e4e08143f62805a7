package live

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/rows"
)

type shapeKind uint8

const (
	primitive shapeKind = iota
	reference           // an object that belongs elsewhere
	function
	keyed // a plain object, a helper object or a Map: merged by key
	list  // an array: merged by row, unless it holds only primitives
	whole // anything else: one value
)

// shape is a default, as it was before play could change it.
type shape struct {
	kind  shapeKind
	made  seam.Kind
	depth uint8 // the number of parents
	// value is the primitive, or the object that the shape was read from.
	value   goja.Value
	class   goja.Value // the constructor
	text    string     // a function's codeOf, or a digest of what cannot be looked into
	members []member
	// values stands in for the members of a vector or a list of primitives, whose shapes would dwarf it.
	values []goja.Value
	index  map[any]int
	// target is what a reference points to, if that is in the same default.
	target *shape
	parent *shape
	name   string
	// rewritten is true for a top-level variable whose own statement was edited.
	rewritten bool
	// varies is true of a part of a script's default that differs from one instance to the next. See varyingparts.go.
	varies bool
}

type member struct {
	key goja.Value // of a Map; otherwise the shape's name is the key
	*shape
}

// maxDepth bounds the chain of parents, so that naming a shape costs the same however deep it lies.
const maxDepth = 12

// newShape makes the shape of a primitive, or of an object that has not been read yet.
func newShape(value goja.Value, parent *shape, name string) *shape {
	s := &shape{value: value, parent: parent, name: name}
	if isAnObject(value) {
		s.kind = reference
	}
	if parent != nil && parent.depth == maxDepth {
		s.parent, s.depth = parent.parent, maxDepth
	} else if parent != nil {
		s.depth = parent.depth + 1
	}
	return s
}

func (m member) id(canonical func(goja.Value) goja.Value) any {
	if m.key == nil {
		return m.name
	}
	return mapKey(canonical(m.key))
}

func (e entry) id() any {
	if e.key == nil {
		return e.Name
	}
	return mapKey(e.key)
}

func unchanged(value goja.Value) goja.Value { return value }

// member finds a keyed shape's member, or gives nil.
func (s *shape) member(id any) *shape {
	if s == nil {
		return nil
	}
	if i := s.indexOf(id); i != rows.None {
		return s.members[i].shape
	}
	return nil
}

func (s *shape) indexOf(id any) int {
	const few = 8
	if name, isName := id.(string); isName && s.made != seam.MapObject && len(s.members) <= few {
		return slices.IndexFunc(s.members, func(m member) bool { return m.name == name })
	}
	if s.index == nil {
		s.index = make(map[any]int, len(s.members))
		for i, m := range s.members {
			s.index[m.id(unchanged)] = i
		}
	}
	if i, found := s.index[id]; found {
		return i
	}
	return rows.None
}

// path names a shape for people, as in Hero.stats.armor or GANGS["reds"].mood. The middle of a very long one is left out.
func (s *shape) path() string {
	var names []string
	for ; s != nil; s = s.parent {
		if id := s.rowID(); id != "" {
			names = append(names, "["+strconv.Quote(id)+"]")
		} else if s.name != "" {
			names = append(names, "."+displayName(s.name))
		}
		if s.depth == maxDepth {
			names = append(names, ".…")
		}
	}
	slices.Reverse(names)
	return strings.TrimPrefix(strings.Join(names, ""), ".")
}

// rowID gives the string that a row of an array has as its id, key or name, or "".
func (s *shape) rowID() string {
	if s.kind != keyed || s.parent == nil || s.parent.kind != list {
		return ""
	}
	for _, column := range rows.Identifiers {
		if cell := s.member(column); cell != nil && cell.kind == primitive && !cell.varies && goja.IsString(cell.value) {
			return cell.value.String()
		}
	}
	return ""
}

// field gives the member of a script's default that a part of it is in.
func (s *shape) field() *shape {
	for s.parent != nil && s.parent.parent != nil {
		s = s.parent
	}
	return s
}

func (s *shape) root() *shape {
	for s.parent != nil {
		s = s.parent
	}
	return s
}

// walk visits a shape and all below it, a container before its members.
func (s *shape) walk(visit func(*shape)) {
	for stack := []*shape{s}; len(stack) > 0; {
		part := pop(&stack)
		visit(part)
		for _, m := range slices.Backward(part.members) {
			stack = append(stack, m.shape)
		}
	}
}

func pop[T any](stack *[]T) T {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}

// alike reports whether two shapes are the same sort of container or code.
func alike(a, b *shape) bool {
	return a.kind == b.kind && a.made == b.made && (same(a.class, b.class) || a.kind == whole && sameClassName(a.class, b.class))
}

// sameClassName stands in for identity where a function makes the class anew each time.
func sameClassName(a, b goja.Value) bool {
	first, ok := a.(*goja.Object)
	second, alsoOK := b.(*goja.Object)
	return ok && alsoOK && same(first.Get("name"), second.Get("name"))
}
