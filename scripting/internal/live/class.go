package live

import (
	"slices"
	"weak"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/unit"
)

// class is a top-level class across all its edits. Its constructor is always the same object.
type class struct {
	name        string
	constructor *goja.Object
	statics     *shape
	// former holds the earlier prototypes that objects may still have. Each is
	// empty and chained straight to the newest, so a call costs one hop however many reloads there were.
	former []weak.Pointer[goja.Object]
	// late names the fields that older objects may lack.
	late []string
}

// succession is one class being replaced by its edit.
type succession struct {
	*class
	oldPrototype, prototype *goja.Object
	liveStatics             contents
	oldInitializers         map[string]string
}

func prototypeOf(constructor *goja.Object) *goja.Object {
	prototype, _ := constructor.Get("prototype").(*goja.Object)
	return prototype
}

// defineClass is given each top-level class as it is made, and gives the object that stands for it.
func (t *reload) defineClass(m *module, name string, fresh *goja.Object) *goja.Object {
	if slices.ContainsFunc(t.defined[m], func(s *succession) bool { return s.name == name }) {
		return fresh // it is in a loop
	}
	known := m.classes[name]
	if known == nil {
		known = t.movedClass(append([]string{name}, m.unit.Formerly[name]...))
	}
	if known == nil {
		known = &class{name: name, constructor: fresh}
		put(t, t.classes, fresh, known)
		t.defined[m] = append(t.defined[m], &succession{class: known})
	} else {
		t.defined[m] = append(t.defined[m], t.succeed(known, fresh))
	}
	m.classes[name], known.name = known, name
	return known.constructor
}

// movedClass finds a class, under any of its names, that a file of this reload has stopped declaring.
func (t *reload) movedClass(names []string) *class {
	if t.root.code == nil {
		return nil
	}
	for _, m := range slices.Concat(t.rerun, t.removed) {
		for _, name := range names {
			if known := m.classes[name]; known != nil && (m.unit == nil || !slices.Contains(m.unit.Classes, name)) {
				delete(m.classes, name)
				return known
			}
		}
	}
	return nil
}

func (t *reload) succeed(known *class, fresh *goja.Object) *succession {
	s := &succession{class: known, oldPrototype: prototypeOf(known.constructor), prototype: prototypeOf(fresh), liveStatics: t.read(known.constructor)}
	_, s.oldInitializers = t.initializerTexts(s.oldPrototype)
	was := *known
	t.onFailure(func() { *known = was })
	t.become(known.constructor, fresh)
	must(s.prototype.DefineDataProperty("constructor", known.constructor, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return s
}

// link gives the class's old objects the new methods. A method stays the same
// function object, so timers, listeners and bound copies follow the edit.
func (s *succession) link(t *reload) {
	old := t.read(s.oldPrototype)
	for _, e := range old.entries {
		method, isObject := e.Value.(*goja.Object)
		now, found := t.b.Objects.Property(s.prototype, e.Name)
		if fresh, ok := now.Value.(*goja.Object); ok && isObject && t.ownMethod(method, e.Name) && t.ownMethod(fresh, e.Name) && method != fresh {
			t.become(method, fresh)
			t.variables.kept[fresh], now.Value = method, method
			must(define(s.prototype, now))
		} else if !found && e.Enumerable {
			must(define(s.prototype, e.Property)) // play put it there
		}
	}
	t.rewrite(s.oldPrototype, old, contents{kind: old.kind})
	for _, symbol := range t.symbolsOf(s.oldPrototype) {
		t.dropSymbol(s.oldPrototype, symbol)
	}
	s.former = append(slices.DeleteFunc(slices.Clone(s.former), func(p weak.Pointer[goja.Object]) bool { return p.Value() == nil }), weak.Make(s.oldPrototype))
	for _, pointer := range s.former {
		if prototype := pointer.Value(); prototype != nil {
			parent := prototype.Prototype()
			if prototype.SetPrototype(s.prototype) == nil { // a frozen prototype keeps its old methods
				t.onFailure(func() { must(prototype.SetPrototype(parent)) })
			}
		}
	}
}

// ownMethod tells a method that the class body made from a function that was only assigned to it.
func (t *reload) ownMethod(method *goja.Object, name string) bool {
	return name != "constructor" && t.b.Objects.Kind(method) == seam.FunctionObject && !t.foreign[method] && t.owned[method] == nil &&
		t.classes[method] == nil && !isNative(t.b.Objects.FunctionText(method))
}

func (t *reload) symbolsOf(object *goja.Object) (symbols []*goja.Symbol) {
	list := mustValue(t.collections.ownSymbols(goja.Undefined(), object)).(*goja.Object)
	for _, item := range t.read(list).items {
		symbols = append(symbols, item.(*goja.Symbol))
	}
	return symbols
}

func (t *reload) dropSymbol(object *goja.Object, symbol *goja.Symbol) {
	descriptor := mustValue(t.collections.describe(goja.Undefined(), object, symbol))
	if object.DeleteSymbol(symbol) == nil {
		t.onFailure(func() { mustValue(t.collections.define(goja.Undefined(), object, symbol, descriptor)) })
	}
}

// initializer gives the hidden method that makes a class's own fields, or nil if it has none.
func (r *Runtime) initializer(prototype *goja.Object) goja.Callable {
	property, _ := r.b.Objects.Property(prototype, unit.FieldsMethod)
	method, _ := goja.AssertFunction(property.Value)
	return method
}

// initializerTexts gives a class's own fields in order, and the text of each one's initializer.
func (r *Runtime) initializerTexts(prototype *goja.Object) (keys []string, texts map[string]string) {
	method := r.initializer(prototype)
	if method == nil {
		return nil, nil
	}
	table := mustValue(method(goja.Undefined())).(*goja.Object)
	keys, texts = table.Keys(), map[string]string{}
	for _, key := range keys {
		texts[key] = table.Get(key).String()
	}
	return keys, texts
}

func (r *Runtime) initialValue(initializer goja.Callable, object *goja.Object, key string) goja.Value {
	return mustValue(r.Call(r.Context(), initializer, object, r.VM.ToValue(key)))
}
