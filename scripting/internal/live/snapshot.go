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
	held    []contents // of each of the objects
	known   map[*goja.Object]bool
}

func (r *Runtime) snapshot(modules []*module) *snapshot {
	s := &snapshot{runtime: r, known: map[*goja.Object]bool{}}
	add := func(object *goja.Object) {
		if !s.known[object] && !r.foreign[object] {
			s.known[object] = true
			s.objects = append(s.objects, object)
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
		s.held = append(s.held, held)
		held.each(add)
	}
	return s
}

func (s *snapshot) has(object *goja.Object) bool { return s.known[object] }

// changed visits each object that differs from the snapshot, with what it holds now.
func (s *snapshot) changed(visit func(object *goja.Object, now contents)) {
	s.compare(func(object *goja.Object, _, now contents) { visit(object, now) })
}

func (s *snapshot) compare(visit func(object *goja.Object, was, now contents)) {
	var now contents
	for i, object := range s.objects {
		now = s.runtime.readOver(now, object)
		if was := s.held[i]; was.kind != seam.EngineObject && !now.equal(was) {
			visit(object, was, now)
			now = contents{} // visit may keep it
		}
	}
}

// restore puts back what has changed. An object that was changed and then frozen cannot be put back, and the report says so.
func (s *snapshot) restore() {
	r := s.runtime
	s.compare(func(object *goja.Object, was, now contents) {
		if err := r.write(object, now, was); err != nil && r.reloading != nil {
			name := "an object"
			if part := r.owned[object]; part != nil {
				name = part.path()
			}
			notes := &r.reloading.report.Notes
			*notes = appendOnce(*notes, name+" was changed and then frozen or sealed by code that the reload ran, so that change could not be undone")
		}
	})
}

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
		held := r.read(queue[0])
		held.each(add)
		if held.kind == seam.FunctionObject {
			// Its methods are left unread, since goja makes a built-in's only when they are asked for.
			if prototype, _ := r.b.Objects.Property(queue[0], "prototype"); prototype.Value != nil {
				contents{items: []goja.Value{prototype.Value}}.each(func(object *goja.Object) { r.foreign[object] = true })
			}
		}
	}
}
