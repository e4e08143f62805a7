package live

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// This file finds the script classes of the files that ran, and reads their schemas and defaults.

// probe makes an instance that no one sees. Each field starts from the same random
// state, so that adding a random field does not make the later ones look edited.
func (t *reload) probe(k *scriptType) (probe *goja.Object, err error) {
	t.asProbe(func() { probe, err = k.make(seam.Context{}, nil) })
	return probe, err
}

func (t *reload) asProbe(do func()) {
	t.drawn = &draws{}
	t.probing = t.drawn
	defer func() { t.probing = nil }()
	t.restartProbeStream()
	t.sealed(rerunSeal(rand.New(t.probing)), do)
}

func (r *Runtime) restartProbeStream() {
	const unlikeAnyWorld = 0x9e3779b97f4a7c15
	if r.probing != nil {
		r.probing.Seed(unlikeAnyWorld, unlikeAnyWorld)
	}
}

func (t *reload) shapeOfProbe(probe *goja.Object) *shape {
	reader, defaults := t.newReader(), &shape{kind: keyed, value: probe}
	reader.seen[probe] = defaults
	reader.noteMethods(probe.Prototype())
	reader.fillEntries(defaults, slices.DeleteFunc(t.read(probe).entries, func(e entry) bool { return isMark(e.Name) }))
	return defaults
}

// mayDiffer reports whether the edit can have changed a script's fields, defaults or hooks. If not, it need not be probed.
func (t *reload) mayDiffer(k *scriptType) bool {
	return k.made == nil || len(k.transient) > 0 || t.outdated(k.made, nil)
}

// probeOldScripts reads the old defaults against the module variables as they are
// now, so that only the edit, and not play, can make the new ones differ.
func (t *reload) probeOldScripts() {
	replaced := map[*scriptType]bool{}
	for _, m := range slices.Concat(t.stale, t.removed) {
		for _, k := range m.scripts {
			t.replaced, replaced[k] = append(t.replaced, k), true
		}
	}
	inUse := map[*scriptType]bool{}
	for _, s := range t.scripts(func(name string) bool { return replaced[t.typeNamed(name)] }) {
		inUse[s.kind] = true
	}
	for _, k := range t.replaced {
		if !inUse[k] || !t.mayDiffer(k) {
			continue
		}
		t.trial(k.module, func() {
			if probe, err := t.probe(k); err == nil { // otherwise the defaults from its own load must do
				k.copySharedDefaults(probe)
				defaults := t.shapeOfProbe(probe)
				defaults.varyLike(k.defaults)
				set(t, &k.defaults, defaults)
				t.noteReadsOfPlay(k, probe)
			}
		})
	}
	t.guard.settle()
}

// findScripts replaces the script types of the stale files.
func (t *reload) findScripts() {
	byClass, byName := map[*goja.Object]*scriptType{}, map[string]*scriptType{}
	for _, k := range t.replaced {
		byClass[k.class], byName[k.schema.Name] = k, k
		put(t, t.types, k.schema.Name, nil)
		put(t, t.byClass, k.class, nil)
		for _, name := range k.schema.Formerly {
			put(t, t.renamed, name, nil)
		}
	}
	for _, m := range t.removed {
		m.scripts = nil
	}
	var found []*scriptType
	for _, m := range t.stale {
		m.scripts = t.exportedScripts(m)
		found = append(found, m.scripts...)
	}
	for _, k := range found {
		if old := byClass[k.class]; old != nil && old.schema.Name == k.schema.Name && !t.mayDiffer(old) {
			t.carryOn(old, k)
		} else {
			t.describeInFull(cmp.Or(old, byName[k.schema.Name]), k)
			t.carryNames(cmp.Or(old, byName[k.schema.Name]), k)
		}
		t.warnOfMistypedHooks(k)
	}
}

// carryOn makes a type the same as its predecessor.
func (t *reload) carryOn(old, k *scriptType) {
	m, construct := k.module, k.construct
	*k = *old
	k.module, k.construct = m, construct
	for _, name := range k.schema.Formerly {
		put(t, t.renamed, name, k)
	}
}

func (t *reload) exportedScripts(m *module) (found []*scriptType) {
	if !m.unit.Entry {
		return nil
	}
	for _, export := range slices.Sorted(maps.Keys(m.unit.Exports)) {
		class, ok := m.scope.Get(export).(*goja.Object)
		if !ok || t.b.Objects.Kind(class) != seam.FunctionObject || prototypeOf(class) == nil || !t.b.Handles.ExtendsScript(prototypeOf(class)) || t.byClass[class] != nil {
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
		put(t, t.types, k.schema.Name, k)
		put(t, t.byClass, class, k)
		found = append(found, k)
	}
	return found
}

// describe fills in a type's schema, hooks and defaults from a probe.
func (t *reload) describe(k *scriptType) {
	for _, known := range t.ancestry(k.class) {
		if class := known.newest(); class.Syntax.Hoisted {
			t.tracing.touch(known.identity.version.identity(class.Self))
		} else {
			t.tracing.touchAll(known.maker)
		}
	}
	fail := func(format string, args ...any) {
		panic(k.module.unit.Explain(diag.Errorf(k.place(), "%s: %s", k.schema.Name, fmt.Sprintf(format, args...))))
	}
	probe, err := t.probe(k)
	if err != nil && slices.Contains(k.module.unit.Own, unit.AbstractPrefix+k.class.Get("name").String()) {
		k.defaults = &shape{kind: keyed} // it may need what only a subclass gives it
		return
	}
	must(err)
	keys := probe.GetOwnPropertyNames()
	for _, name := range t.b.Handles.OwnNames() {
		if slices.Contains(keys, name) {
			fail("the field %q hides Script's own; give it another name", name)
		}
	}
	if err := t.readStatics(k); err != nil {
		fail("%v", err)
	}
	k.schema.Buttons, err = t.b.Buttons(k.class)
	if err != nil {
		fail("%v", err)
	}
	k.defaults = t.shapeOfProbe(probe)
	for _, decorated := range t.b.Decorations(k.class) {
		if decorated.Static && !decorated.Transient {
			continue // see staticfields.go
		}
		key := decorated.Name
		if i := slices.IndexFunc(keys, func(own string) bool { return displayName(own) == key }); i >= 0 {
			key = keys[i]
		}
		if decorated.Transient {
			k.transient = append(k.transient, key)
			continue
		}
		field, err := t.b.DescribeField(strings.TrimPrefix(decorated.Name, "#"), decorated.Options, probe.Get(key), t.options.ValueDepth)
		if err != nil {
			at := k.fieldPlace(key)
			panic(k.module.unit.Explain(diag.Errorf(at, "@field %s.%s: %v", k.schema.Name, decorated.Name, err)))
		}
		k.addField(field, key)
	}
	if slices.ContainsFunc(k.fields, func(slot fieldSlot) bool { return slot.shared }) {
		k.copySharedDefaults(probe)
		k.defaults = t.shapeOfProbe(probe)
	}
	for hook := engine.OnCreate; hook < engine.HookCount; hook++ {
		if method, ok := probe.Get(hook.String()).(*goja.Object); ok && t.b.Objects.Kind(method) == seam.FunctionObject {
			k.hooks, k.methods[hook] = k.hooks.With(hook), method
		}
	}
}

func (t *reload) readStatics(k *scriptType) (err error) {
	number := func(name string) int {
		value := k.class.Get(name)
		if value == nil || goja.IsUndefined(value) {
			return 0
		}
		if !goja.IsNumber(value) || value.ToFloat() != float64(value.ToInteger()) {
			err = fmt.Errorf("static %s must be a whole number, not %s", name, t.b.Printer.Format(value))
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
	formerly, _ := t.b.Objects.Property(k.class, "formerly") // its own only: a subclass was never called that
	names, isList := t.b.Values.ToGo(formerly.Value).([]any)
	if !isList && formerly.Value != nil && !goja.IsUndefined(formerly.Value) {
		names = []any{t.b.Values.ToGo(formerly.Value)}
	}
	for _, each := range names {
		name, ok := each.(string)
		if !ok {
			return fmt.Errorf("static formerly must be a name or an array of names, not %s", t.b.Printer.Format(formerly.Value))
		}
		name = t.root.qualified(name)
		if other := t.renamed[name]; other != nil && other != k {
			return fmt.Errorf("it and %s (%s) both claim the former name %q", other.schema.Name, other.place(), name)
		}
		k.schema.Formerly = append(k.schema.Formerly, name)
		put(t, t.renamed, name, k)
	}
	return nil
}
