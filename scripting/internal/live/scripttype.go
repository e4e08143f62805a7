package live

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// scriptType is one version of an exported class that extends Script.
type scriptType struct {
	runtime   *Runtime
	module    *module
	class     *goja.Object
	prototype *goja.Object
	construct goja.Callable
	schema    *storage.Schema
	fields    []fieldSlot
	transient []string
	// defaults is the shape of an instance that play has not touched.
	defaults *shape

	hooks     engine.HookSet
	methods   [engine.HookCount]*goja.Object
	callables [engine.HookCount]goja.Callable
	hookTexts [engine.HookCount]string
}

// fieldSlot is where a @field lives on an instance.
type fieldSlot struct {
	key string
	// shared is true if the default names an object that each instance needs its own copy of.
	shared bool
	// get and set, for a type with vectors in it, make an assigned live view a copy.
	get, set goja.Value
}

func (k *scriptType) Schema() *storage.Schema { return k.schema }
func (k *scriptType) Prototype() *goja.Object { return k.prototype }

// make runs the constructor: on existing if that is not nil.
func (k *scriptType) make(context glue.Context, existing *goja.Object) (*goja.Object, error) {
	k.runtime.b.PrepareConstruction(existing)
	made, err := k.runtime.Call(context, k.construct, nil)
	if err != nil {
		return nil, err
	}
	object, ok := made.(*goja.Object)
	if !ok || object.Prototype() != k.prototype {
		return nil, diag.Errorf(k.place(), "the constructor of %s must not return another object", k.schema.Name)
	}
	return object, nil
}

func (k *scriptType) place() diag.Place {
	at := diag.Place{File: k.module.path}
	if k.module.unit != nil {
		_, name, _ := strings.Cut("/"+k.schema.Name, "/"+k.module.root.qualified(""))
		for i, line := range strings.Split(k.module.unit.Source, "\n") {
			if strings.Contains(line+" ", "class "+name+" ") {
				at.Line = i + 1
				break
			}
		}
	}
	return at
}

// probe makes an instance that no one sees. Each field starts from the same random
// state, so that adding a random field does not make the later ones look edited.
func (t *reload) probe(k *scriptType) (probe *goja.Object, err error) {
	t.probing = &rand.PCG{}
	defer func() { t.probing = nil }()
	t.restartProbeStream()
	t.sealed(inConstructor, rand.New(t.probing), func() { probe, err = k.make(glue.Context{}, nil) })
	return probe, err
}

func (r *Runtime) restartProbeStream() {
	const unlikeAnyWorld = 0x9e3779b97f4a7c15
	if r.probing != nil {
		r.probing.Seed(unlikeAnyWorld, unlikeAnyWorld)
	}
}

func (t *reload) shapeOfProbe(probe *goja.Object, existing *snapshot) *shape {
	reader, defaults := t.newReader(existing), &shape{kind: keyed, value: probe}
	reader.seen[probe] = defaults
	reader.noteMethods(probe.Prototype())
	reader.fillEntries(defaults, t.read(probe).entries)
	return defaults
}

// probeOldScripts reads the old defaults against the module variables as they are
// now, so that only the edit, and not play, can make the new ones differ.
func (t *reload) probeOldScripts() {
	for _, m := range slices.Concat(t.rerun, t.removed) {
		t.replaced = append(t.replaced, m.scripts...)
	}
	t.inUse = map[*scriptType]bool{}
	for _, s := range t.scripts(func(name string) bool { return slices.Contains(t.replaced, t.typeNamed(name)) }) {
		t.inUse[s.kind] = true
		t.b.NoteHeld(&s.script)
	}
	for _, k := range t.replaced {
		if !t.inUse[k] {
			continue
		}
		state := t.snapshot(t.needs(k.module))
		if probe, err := t.probe(k); err == nil { // otherwise the defaults from its own load must do
			k.copySharedDefaults(probe)
			k.defaults = t.shapeOfProbe(probe, state)
		}
		state.restore()
	}
}

// findScripts replaces the script types of the files that ran.
func (t *reload) findScripts() {
	types, renamed, byClass := t.types, t.renamed, t.byClass
	t.onFailure(func() { t.types, t.renamed, t.byClass = types, renamed, byClass })
	t.types, t.renamed, t.byClass = maps.Clone(types), maps.Clone(renamed), maps.Clone(byClass)
	for _, k := range t.replaced {
		delete(t.types, k.schema.Name)
		delete(t.byClass, k.class)
		maps.DeleteFunc(t.renamed, func(_ string, other *scriptType) bool { return other == k })
	}
	for _, m := range t.removed {
		m.scripts = nil
	}
	var found []*scriptType
	for _, m := range t.rerun {
		m.scripts = t.exportedScripts(m)
		found = append(found, m.scripts...)
	}
	// A class with instances must be probed from the very state that its old version was.
	// For the rest, one snapshot and one undoing serve them all.
	var unused []*scriptType
	for _, k := range found {
		if len(t.inUse) == 0 || !t.inUse[types[k.schema.Name]] && types[k.schema.Name] != nil {
			unused = append(unused, k)
			continue
		}
		state := t.snapshot(t.needs(k.module))
		t.describe(k, state)
		state.restore()
	}
	if len(unused) > 0 {
		state := t.snapshot(t.needs(t.rerun...))
		for _, k := range unused {
			t.describe(k, state)
		}
		state.restore()
	}
}

func (t *reload) exportedScripts(m *module) (found []*scriptType) {
	if !m.unit.Entry {
		return nil
	}
	for _, export := range slices.Sorted(maps.Keys(m.unit.Exports)) {
		class, ok := m.scope.Get(export).(*goja.Object)
		if !ok || t.b.Kind(class) != glue.FunctionObject || prototypeOf(class) == nil || !t.b.IsScriptPrototype(prototypeOf(class)) || t.byClass[class] != nil {
			continue
		}
		name := class.Get("name").String()
		if name == "" {
			name = export
		}
		k := &scriptType{runtime: t.Runtime, module: m, class: class, prototype: prototypeOf(class), schema: &storage.Schema{Name: t.root.qualified(name)}}
		switch other := t.types[k.schema.Name]; {
		case name == "default":
			panic(diag.Errorf(diag.Place{File: m.path}, "the exported script class needs a name"))
		case other != nil:
			panic(m.unit.Explain(diag.Errorf(k.place(), "two scripts are called %s: this one and the one in %s", k.schema.Name, other.place())))
		case slices.Contains(t.options.Natives.BehaviorNames(), k.schema.Name):
			panic(m.unit.Explain(diag.Errorf(k.place(), "two scripts are called %s: this one and a native behaviour of the host", k.schema.Name)))
		}
		construct, _ := goja.AssertConstructor(class)
		k.construct = func(goja.Value, ...goja.Value) (goja.Value, error) { return construct(class) }
		t.types[k.schema.Name], t.byClass[class], t.names[class] = k, k, k.schema.Name
		found = append(found, k)
	}
	return found
}

// describe fills in a type's schema, hooks and defaults from a probe.
func (t *reload) describe(k *scriptType, existing *snapshot) {
	fail := func(format string, args ...any) {
		panic(k.module.unit.Explain(diag.Errorf(k.place(), "%s: %s", k.schema.Name, fmt.Sprintf(format, args...))))
	}
	probe := mustValue(t.probe(k))
	keys := probe.GetOwnPropertyNames()
	for _, name := range glue.OwnNames {
		if slices.Contains(keys, name) {
			fail("the field %q hides Script's own; give it another name", name)
		}
	}
	if err := t.readStatics(k); err != nil {
		fail("%v", err)
	}
	k.defaults = t.shapeOfProbe(probe, existing)
	for _, decorated := range t.b.Decorations(k.class) {
		key := decorated.Name
		if i := slices.IndexFunc(keys, func(own string) bool { return unit.PrivateName(own) == key }); i >= 0 {
			key = keys[i]
		}
		if decorated.Transient {
			k.transient = append(k.transient, key)
			continue
		}
		field, err := t.b.DescribeField(strings.TrimPrefix(decorated.Name, "#"), decorated.Options, probe.Get(key), t.options.ValueDepth)
		if err != nil {
			at := k.fieldPlace(decorated.Name)
			panic(k.module.unit.Explain(diag.Errorf(at, "@field %s.%s: %v", k.schema.Name, decorated.Name, err)))
		}
		k.addField(field, key)
	}
	if slices.ContainsFunc(k.fields, func(slot fieldSlot) bool { return slot.shared }) {
		k.copySharedDefaults(probe)
		k.defaults = t.shapeOfProbe(probe, existing)
	}
	for hook := engine.OnCreate; hook < engine.HookCount; hook++ {
		if method, ok := probe.Get(hook.String()).(*goja.Object); ok && t.b.Kind(method) == glue.FunctionObject {
			k.hooks, k.methods[hook], k.hookTexts[hook] = k.hooks.With(hook), method, t.b.FunctionText(method)
			k.callables[hook], _ = goja.AssertFunction(method)
		}
	}
	t.warnOfMistypedHooks(k, keys)
}

func (k *scriptType) fieldPlace(name string) diag.Place {
	at := k.place()
	lines := strings.Split(k.module.unit.Source, "\n")
	for i := max(at.Line-1, 0); i < len(lines); i++ {
		if slices.Contains(strings.FieldsFunc(lines[i], func(r rune) bool { return strings.ContainsRune(" \t:=;!?)", r) }), name) {
			at.Line = i + 1
			break
		}
	}
	return at
}

func (t *reload) readStatics(k *scriptType) (err error) {
	number := func(name string) int {
		value := k.class.Get(name)
		if value == nil || goja.IsUndefined(value) {
			return 0
		}
		if !goja.IsNumber(value) || value.ToFloat() != float64(value.ToInteger()) {
			err = fmt.Errorf("static %s must be a whole number, not %s", name, t.b.Format(value))
			return 0
		}
		return int(value.ToInteger())
	}
	order, size := number("order"), number("memorySize")
	if k.schema.Order = order; err != nil {
		return err
	}
	if k.schema.MemorySize, err = engine.RoundMemorySize(size); err != nil {
		return err
	}
	formerly, _ := t.b.Property(k.class, "formerly") // its own only: a subclass was never called that
	names, isList := t.b.ToGo(formerly.Value).([]any)
	if !isList && formerly.Value != nil && !goja.IsUndefined(formerly.Value) {
		names = []any{t.b.ToGo(formerly.Value)}
	}
	for _, each := range names {
		name, ok := each.(string)
		if !ok {
			return fmt.Errorf("static formerly must be a name or an array of names, not %s", t.b.Format(formerly.Value))
		}
		name = t.root.qualified(name)
		if other := t.renamed[name]; other != nil && other != k {
			return fmt.Errorf("it and %s (%s) both claim the former name %q", other.schema.Name, other.place(), name)
		}
		k.schema.Formerly, t.renamed[name] = append(k.schema.Formerly, name), k
	}
	return nil
}

func (k *scriptType) addField(field storage.Field, key string) {
	r, slot := k.runtime, fieldSlot{key: key}
	if initial := k.defaults.member(key); initial != nil {
		initial.walk(func(part *shape) { slot.shared = slot.shared || part.kind == reference })
		if field.Type.Contains(glue.IsVector) {
			backing, depth := glue.BackingName(key), typeDepth(field.Type)
			slot.get = r.VM.ToValue(func(call goja.FunctionCall) goja.Value { return call.This.ToObject(r.VM).Get(backing) })
			slot.set = r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
				must(call.This.ToObject(r.VM).Set(backing, r.b.Detached(call.Argument(0), depth)))
				return goja.Undefined()
			})
		}
	}
	if i := k.schema.Index(field.Name); i >= 0 { // a subclass has declared it again
		k.schema.Fields[i], k.fields[i] = field, slot
		return
	}
	k.schema.Fields, k.fields = append(k.schema.Fields, field), append(k.fields, slot)
}

func typeDepth(t storage.Type) (depth int) {
	if t.Elem != nil {
		return typeDepth(*t.Elem) + 1
	}
	for _, field := range t.Fields {
		depth = max(depth, typeDepth(field.Type)+1)
	}
	return depth
}

func (k *scriptType) copySharedDefaults(object *goja.Object) {
	for i, slot := range k.fields {
		if !slot.shared {
			continue
		}
		b, t, value := k.runtime.b, k.schema.Fields[i].Type, object.Get(slot.key)
		if stored, err := b.FromScript(t, value); err == nil {
			must(object.Set(slot.key, mustValue(b.ToScript(t, stored, value))))
		}
	}
}

// guardVectors turns the fields that hold vectors into accessors.
func (k *scriptType) guardVectors(object *goja.Object) {
	for _, slot := range k.fields {
		if slot.get != nil {
			must(object.DefineDataProperty(glue.BackingName(slot.key), object.Get(slot.key), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
			must(object.DefineAccessorProperty(slot.key, slot.get, slot.set, goja.FLAG_TRUE, goja.ToFlag(unit.PrivateName(slot.key) == slot.key)))
		}
	}
}
