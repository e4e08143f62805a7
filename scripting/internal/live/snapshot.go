package live

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/gojaprivate"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// snapshot is the state that some values can reach, so that what code does to it can be seen and undone.
// It goes into the project's closures, and stops at scripts, entities and what packages made for themselves.
type snapshot struct {
	runtime *Runtime
	// variable, which may be nil, held value.
	variable *identity
	value    goja.Value

	objects []*goja.Object
	held    []contents // of each of the objects
	index   map[*goja.Object]int
	scopes  []scopeCopy
	size    int // how many values it holds
}

// scopeCopy is the variables that some closures share.
type scopeCopy struct{ live, was []goja.Value }

// scan takes a snapshot. It leaves out each object for which skip, which may be nil, is true.
func (r *Runtime) scan(roots []goja.Value, skip func(*snapshot, *goja.Object) bool) *snapshot {
	s := &snapshot{runtime: r, index: map[*goja.Object]int{}}
	scopes := map[*goja.Value]bool{}
	add := func(object *goja.Object) {
		if !s.has(object) && !r.foreign[object] && (skip == nil || !skip(s, object)) {
			s.index[object], s.objects = len(s.objects), append(s.objects, object)
		}
	}
	contents{items: roots}.each(add)
	for i := 0; i < len(s.objects); i++ {
		held := r.read(s.objects[i])
		s.held = slices.Grow(s.held, len(s.objects)-i)
		s.held, s.size = append(s.held, held), s.size+1+len(held.entries)+len(held.items)
		held.each(add)
		if held.kind != seam.FunctionObject {
			continue
		}
		if known := r.classes[s.objects[i]]; known != nil {
			add(known.prototype)
		}
		from, _ := originOf(s.objects[i])
		for _, scope := range from.Scopes {
			if len(scope) > 0 && !scopes[&scope[0]] {
				scopes[&scope[0]], s.scopes = true, append(s.scopes, scopeCopy{scope, slices.Clone(scope)})
				contents{items: scope}.each(add)
			}
		}
	}
	return s
}

// scanVariable gives nil if the variable reaches more than limit objects.
func (r *Runtime) scanVariable(variable *identity, limit int) *snapshot {
	value := r.valueOf(variable)
	s := r.scan([]goja.Value{value}, func(s *snapshot, _ *goja.Object) bool { return len(s.objects) > limit })
	if len(s.objects) > limit {
		return nil
	}
	s.variable, s.value = variable, value
	return s
}

func (r *Runtime) snapshot(modules []*module) *snapshot {
	var scopes []goja.Value
	for _, m := range modules {
		scopes = append(scopes, m.scope)
	}
	return r.scan(scopes, nil)
}

func (s *snapshot) has(object *goja.Object) bool {
	_, found := s.index[object]
	return found
}

// write is one difference between a snapshot and the present.
type write struct {
	object *goja.Object // nil for a variable
	undo   func() error
	keep   func() // makes the present the snapshot's
}

func (s *snapshot) writes() (found []write) {
	r := s.runtime
	if s.value != nil {
		if was, now := s.value, r.valueOf(s.variable); !same(was, now) {
			scope, key := s.variable.version.module.scope, s.variable.entry.(*resolve.Variable).Key
			found = append(found, write{undo: func() error { return declare(scope, key, was) }, keep: func() { s.value = now }})
		}
	}
	var spare contents
	for i, object := range s.objects {
		spare = r.readOver(spare, object)
		if was, now := s.held[i], spare; was.kind != seam.EngineObject && !now.equal(was) {
			found = append(found, write{object, func() error { return r.write(object, r.read(object), was) }, func() { s.held[i] = now }})
			spare = contents{}
		}
	}
	for _, scope := range s.scopes {
		for i, was := range scope.was {
			// A frame appears when a closure is looked at, and is no change of the script's.
			if now := scope.live[i]; was != nil && !same(was, now) && hidden[*view](now) == nil {
				found = append(found, write{undo: func() error { scope.live[i] = was; return nil }, keep: func() { scope.was[i] = now }})
			}
		}
	}
	return found
}

func (s *snapshot) differs() bool { return len(s.writes()) > 0 }

// markForeign notes all that can be reached from an object as not the project's.
func (r *Runtime) markForeign(start *goja.Object) {
	queue := []*goja.Object{start}
	add := func(object *goja.Object) {
		if !r.foreign[object] {
			r.foreign[object], queue = true, append(queue, object)
		}
	}
	r.foreign[start] = true
	for ; len(queue) > 0; queue = queue[1:] {
		kind := r.kindOf(queue[0])
		if gojaprivate.IsLazy(queue[0]) {
			r.markForeignLater(queue[0], kind)
		} else {
			r.read(queue[0]).each(add)
		}
		if kind == seam.FunctionObject {
			// Its methods are left unread, since goja makes a built-in's only when they are asked for.
			if prototype, _ := r.b.Objects.Property(queue[0], "prototype"); prototype.Value != nil {
				contents{items: []goja.Value{prototype.Value}}.each(func(object *goja.Object) { r.foreign[object] = true })
			}
		}
	}
}

// markForeignLater marks each property of a built-in object as it is made, since reading it would make them all.
func (r *Runtime) markForeignLater(object *goja.Object, kind seam.Kind) {
	mark := func(value goja.Value) {
		if made, ok := value.(*goja.Object); ok && !r.foreign[made] {
			r.markForeign(made)
		}
	}
	lazy := gojaprivate.MakeLazy(object)
	for _, name := range lazy.Names() {
		if kind != seam.FunctionObject || !slices.Contains(functionOwn, name) {
			lazy.WhenMade(name, mark)
		}
	}
}

// namelessClasses are the globals whose objects the language makes for code that never names them, as /x/ does a RegExp.
var namelessClasses = strings.Fields(`Object Function Array String Number Boolean BigInt Symbol RegExp Promise Iterator
	Error AggregateError GoError RangeError ReferenceError SyntaxError TypeError URIError`)

// markBuiltIns notes all that a fresh runtime has as not the project's.
func (r *Runtime) markBuiltIns() {
	global := r.VM.GlobalObject()
	for _, name := range namelessClasses {
		global.Get(name)
	}
	r.markForeign(global)
	r.markForeign(r.b.Module)
	r.builtInGlobals = gojaprivate.MakeLazy(global).Names()
}
