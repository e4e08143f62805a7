package live

import (
	"crypto/sha256"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
)

// reader takes the shapes of defaults that may refer to one another.
//
// An object that is reached twice belongs to the place that is read first, and the other place gets a reference.
// So the order of reading follows what an author would call its home. The members of an object are read in the
// order that they were declared, and a table is read breadth-first, so that a row belongs to the table and not to its neighbour:
//
//	cells = makeLinkedGrid(50, 50); // each cell belongs to its line; cell.right is a reference
//	cursor = this.cells[0][0];      // and so is this
type reader struct {
	*Runtime
	existing func(*goja.Object) bool
	seen     map[*goja.Object]*shape
	// classParts holds prototypes and their methods, which a default may name but never owns.
	classParts map[*goja.Object]bool
	// deepest, unless it is 0, is the depth of the deepest objects that are read.
	deepest uint8
}

func (t *reload) newReader() *reader { return t.newReaderOutside(t.guard.existed) }

func (r *Runtime) newReaderOutside(existing func(*goja.Object) bool) *reader {
	return &reader{Runtime: r, existing: existing, seen: map[*goja.Object]*shape{}, classParts: map[*goja.Object]bool{}}
}

func (r *reader) noteMethods(prototype *goja.Object) {
	for ; prototype != nil && !r.classParts[prototype] && !r.lasting[prototype] && !r.foreign[prototype]; prototype = prototype.Prototype() {
		r.classParts[prototype] = true
		r.read(prototype).each(func(method *goja.Object) { r.classParts[method] = r.b.Objects.Kind(method) == seam.FunctionObject })
	}
}

// shape reads one default.
func (r *reader) shape(value goja.Value, parent *shape, name string) *shape {
	s := newShape(value, parent, name)
	r.grow(s)
	return s
}

// fillEntries reads several defaults, in order, as the members of s.
func (r *reader) fillEntries(s *shape, entries []entry) {
	r.addEntries(s, entries)
	for _, m := range s.members {
		r.grow(m.shape)
	}
}

// grow reads all that lies below a new shape.
func (r *reader) grow(root *shape) {
	var queue []*shape
	for stack := []*shape{root}; len(stack) > 0; {
		queue = append(queue[:0], pop(&stack))
		firstPushed := len(stack)
		for i := 0; i < len(queue); i++ {
			s := queue[i]
			r.fill(s)
			pending := &stack
			if r.isTable(s) {
				pending = &queue
			}
			for _, m := range s.members {
				if m.kind == reference {
					*pending = append(*pending, m.shape)
				}
			}
		}
		slices.Reverse(stack[firstPushed:])
	}
}

// isTable reports whether s is an array, a Map, or a record of rows: one whose objects all begin with the same key.
func (r *reader) isTable(s *shape) bool {
	if s.kind != keyed && s.kind != function || s.made == seam.MapObject {
		return true
	}
	if len(s.members) < 2 {
		return false
	}
	var first []string
	for _, m := range s.members {
		object, isObject := m.value.(*goja.Object)
		if !isObject {
			continue
		}
		if kind := r.b.Objects.Kind(object); kind != seam.PlainObject && kind != seam.ClassInstance {
			return false
		}
		keys := object.GetOwnPropertyNames()
		if len(keys) == 0 || len(first) > 0 && keys[0] != first[0] {
			return false
		}
		first = append(first, keys[0])
	}
	return len(first) > 1
}

// fill reads one object, unless it belongs elsewhere. Its members are left for grow.
func (r *reader) fill(s *shape) {
	object, isObject := s.value.(*goja.Object)
	if !isObject || r.deepest > 0 && s.depth > r.deepest {
		return
	}
	s.target = r.seen[object]
	if s.target != nil || r.existing(object) || r.classParts[object] || r.lasting[object] || r.foreign[object] || r.owned[object] != nil || r.classes[object] != nil {
		return
	}
	held := r.readDefault(object)
	if held.kind == seam.EngineObject && !r.b.Values.IsHostObject(object) { // for those, see opaque.go
		return
	}
	r.seen[object] = s
	s.made, s.class = held.kind, r.constructorOf(object)
	s.kind, s.text = r.classify(object, held)
	if held.kind == seam.ClassInstance {
		r.noteMethods(object.Prototype())
	}
	switch {
	case s.kind == keyed || s.kind == function:
		r.addEntries(s, held.entries)
	case s.text != "":
	case held.kind == seam.VectorObject || s.kind == list && !slices.ContainsFunc(held.items, isAnObject):
		s.values = r.flatten(held)
	default:
		items := r.flatten(held)
		s.members = make([]member, len(items))
		for i, item := range items {
			s.members[i].shape = newShape(item, s, strconv.Itoa(i))
		}
	}
}

func isAnObject(value goja.Value) bool {
	_, ok := value.(*goja.Object)
	return ok
}

// flatten lists what is compared by position: the items, then each property's name and value. A vector's names go without saying.
func (r *Runtime) flatten(held contents) []goja.Value {
	items := held.items
	for _, e := range held.entries {
		if held.kind != seam.VectorObject {
			items = append(items, r.VM.ToValue(e.Name))
		}
		items = append(items, e.Value)
	}
	return items
}

func (r *reader) addEntries(s *shape, entries []entry) {
	s.members = slices.Grow(s.members, len(entries))
	for _, e := range entries {
		if e.key != nil {
			e.Name = r.b.Printer.Format(e.key)
		}
		added := newShape(e.Value, s, e.Name)
		if e.Value == nil { // an accessor, which is code
			added.kind = whole
			for _, half := range []goja.Value{e.Get, e.Set} {
				if code, ok := half.(*goja.Object); ok {
					added.text += codeOf(code) + " "
				}
			}
		}
		s.members = append(s.members, member{e.key, added})
	}
}

// classify gives the kind of an object's shape, and its text.
func (r *Runtime) classify(object *goja.Object, held contents) (shapeKind, string) {
	switch held.kind {
	case seam.FunctionObject:
		return function, codeOf(object)
	case seam.ArrayObject:
		return list, ""
	case seam.PlainObject, seam.MapObject:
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

func (r *Runtime) constructorOf(object *goja.Object) goja.Value {
	if prototype := object.Prototype(); prototype != nil {
		return prototype.Get("constructor")
	}
	return nil
}
