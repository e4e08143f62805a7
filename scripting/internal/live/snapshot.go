package live

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
)

// snapshot is the state that some modules can reach, so that what a failed load
// or a constructor does to it can be undone. It stops at scripts and entities.
type snapshot struct {
	runtime *Runtime
	objects []*goja.Object
	held    map[*goja.Object]contents
}

func (r *Runtime) snapshot(modules []*module) *snapshot {
	s := &snapshot{runtime: r, held: map[*goja.Object]contents{}}
	add := func(object *goja.Object) {
		if _, known := s.held[object]; !known && !r.foreign[object] {
			s.held[object], s.objects = contents{}, append(s.objects, object)
		}
	}
	for _, m := range modules {
		add(m.scope)
	}
	for _, name := range r.VM.GlobalObject().Keys() {
		if property, _ := r.b.Objects.Property(r.VM.GlobalObject(), name); property.Value != nil {
			contents{items: []goja.Value{property.Value}}.each(add)
		}
	}
	for i := 0; i < len(s.objects); i++ {
		held := r.read(s.objects[i])
		s.held[s.objects[i]] = held
		held.each(add)
	}
	return s
}

func (s *snapshot) has(object *goja.Object) bool {
	_, known := s.held[object]
	return known
}

// changed visits each object that differs from the snapshot, with what it holds now.
func (s *snapshot) changed(visit func(object *goja.Object, now contents)) {
	for _, object := range s.objects {
		if was := s.held[object]; was.kind != seam.EngineObject {
			if now := s.runtime.read(object); !now.equal(was) {
				visit(object, now)
			}
		}
	}
}

func (s *snapshot) restore() {
	s.changed(func(object *goja.Object, now contents) { s.runtime.write(object, now, s.held[object]) })
}

// markForeign notes all that can be reached from an object as not the project's.
func (r *Runtime) markForeign(start *goja.Object) {
	queue := []*goja.Object{start}
	add := func(object *goja.Object) {
		if !r.foreign[object] {
			r.foreign[object], queue = true, append(queue, object)
		}
	}
	for r.foreign[start] = true; len(queue) > 0; queue = queue[1:] {
		held := r.read(queue[0])
		if held.each(add); held.kind == seam.FunctionObject {
			// Its methods are left unread, since goja makes a built-in's only when they are asked for.
			if prototype, _ := r.b.Objects.Property(queue[0], "prototype"); prototype.Value != nil {
				contents{items: []goja.Value{prototype.Value}}.each(func(object *goja.Object) { r.foreign[object] = true })
			}
		}
	}
}
