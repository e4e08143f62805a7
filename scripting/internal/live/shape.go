package live

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/unit"
)

type shapeKind uint8

const (
	primitive shapeKind = iota
	reference           // an object that belongs elsewhere
	function
	keyed // a plain object, a helper object, a vector or a Map: merged by key
	list  // an array: merged by index
	whole // anything else: replaced or kept
)

// shape is a default, as it was before play could change it.
type shape struct {
	kind shapeKind
	// value is the primitive, or the object that the shape was read from.
	value   goja.Value
	made    seam.Kind
	class   goja.Value // the constructor
	text    string     // a function's source, or a digest of what cannot be looked into
	members []member
	index   map[any]int
	// target is what a reference points to, if that is in the same default.
	target *shape
	parent *shape
	name   string
	// written is the initializer's text, for a top-level variable.
	written string
}

type member struct {
	key goja.Value // of a Map; otherwise the shape's name is the key
	*shape
}

// reader takes the shapes of defaults that may refer to one another.
type reader struct {
	*Runtime
	existing func(*goja.Object) bool
	seen     map[*goja.Object]*shape
	// classParts holds prototypes and their methods, which a default may name but never owns.
	classParts map[*goja.Object]bool
}

func (r *Runtime) newReader(existing *snapshot) *reader {
	return &reader{r, existing.has, map[*goja.Object]*shape{}, map[*goja.Object]bool{}}
}

func (r *reader) noteMethods(prototype *goja.Object) {
	for ; prototype != nil && !r.classParts[prototype] && !r.foreign[prototype]; prototype = prototype.Prototype() {
		r.classParts[prototype] = true
		r.read(prototype).each(func(method *goja.Object) { r.classParts[method] = r.b.Objects.Kind(method) == seam.FunctionObject })
	}
}

func (r *reader) shape(value goja.Value, parent *shape, name string) *shape {
	s := &shape{value: value, parent: parent, name: name}
	object, isObject := value.(*goja.Object)
	if !isObject {
		return s
	}
	s.kind, s.target = reference, r.seen[object]
	if s.target != nil || r.existing(object) || r.classParts[object] || r.foreign[object] || r.owned[object] != nil || r.classes[object] != nil {
		return s
	}
	if held := r.read(object); held.kind != seam.EngineObject {
		r.fill(s, object, held)
	}
	return s
}

func (r *reader) fill(s *shape, object *goja.Object, held contents) {
	r.seen[object], s.made, s.class = s, held.kind, r.constructorOf(object)
	if held.kind == seam.ClassInstance {
		r.noteMethods(object.Prototype())
	}
	switch s.kind, s.text = r.classify(object, held); s.kind {
	case function:
		return
	case keyed:
		r.fillEntries(s, held.entries)
		return
	}
	if s.text != "" {
		return
	}
	for i, item := range r.flatten(held) {
		s.members = append(s.members, member{shape: r.shape(item, s, strconv.Itoa(i))})
	}
}

// flatten lists what is compared by position: the items, then each property's name and value.
func (r *Runtime) flatten(held contents) []goja.Value {
	items := held.items
	for _, e := range held.entries {
		items = append(items, r.VM.ToValue(e.Name), e.Value)
	}
	return items
}

func (r *reader) fillEntries(s *shape, entries []entry) {
	for _, e := range entries {
		if e.key != nil {
			e.Name = r.b.Printer.Format(e.key)
		}
		if e.Value != nil {
			s.members = append(s.members, member{e.key, r.shape(e.Value, s, e.Name)})
			continue
		}
		// An accessor is code.
		accessor := &shape{kind: whole, parent: s, name: e.Name}
		for _, half := range []goja.Value{e.Get, e.Set} {
			if code, ok := half.(*goja.Object); ok {
				accessor.text += r.b.Objects.FunctionText(code)
			}
		}
		s.members = append(s.members, member{shape: accessor})
	}
}

func (r *Runtime) classify(object *goja.Object, held contents) (shapeKind, string) {
	switch held.kind {
	case seam.FunctionObject:
		return function, r.b.Objects.FunctionText(object)
	case seam.ArrayObject:
		if digest := digestOfLongList(held.items); digest != "" {
			return whole, digest
		}
		return list, ""
	case seam.PlainObject, seam.VectorObject, seam.MapObject:
		return keyed, ""
	case seam.ClassInstance:
		if class, ok := r.constructorOf(object).(*goja.Object); ok && r.classes[class] != nil {
			return keyed, ""
		}
	case seam.OtherObject:
		if name := object.ClassName(); name == "RegExp" || name == "Date" {
			return whole, r.b.Printer.Format(object)
		}
		sum := sha256.Sum256(held.bytes)
		return whole, string(sum[:])
	}
	return whole, ""
}

// digestOfLongList stands for a grid or a table of numbers, whose shape would dwarf it. It gives "" for any other array.
func digestOfLongList(items []goja.Value) string {
	const long = 4096
	if len(items) < long {
		return ""
	}
	text := make([]byte, 0, 9*len(items))
	for _, item := range items {
		switch _, isObject := item.(*goja.Object); {
		case isObject:
			return ""
		case item == nil:
			text = append(text, 'h')
		case goja.IsNumber(item):
			text = binary.LittleEndian.AppendUint64(append(text, 'n'), math.Float64bits(item.ToFloat()))
		case goja.IsString(item):
			text = strconv.AppendQuote(text, item.String())
		default:
			text = append(append(text, item.String()...), ';')
		}
	}
	sum := sha256.Sum256(text)
	return string(sum[:])
}

func (r *Runtime) constructorOf(object *goja.Object) goja.Value {
	if prototype := object.Prototype(); prototype != nil {
		return prototype.Get("constructor")
	}
	return nil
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
	if s.index == nil {
		s.index = make(map[any]int, len(s.members))
		for i, m := range s.members {
			s.index[m.id(unchanged)] = i
		}
	}
	if i, found := s.index[id]; found {
		return s.members[i].shape
	}
	return nil
}

// path names a shape for people, as in "Hero.stats.armor".
func (s *shape) path() string {
	var names []string
	for ; s != nil; s = s.parent {
		if s.name != "" {
			names = append(names, unit.PrivateName(s.name))
		}
	}
	slices.Reverse(names)
	return strings.Join(names, ".")
}

func (s *shape) walk(visit func(*shape)) {
	visit(s)
	for _, m := range s.members {
		m.walk(visit)
	}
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
