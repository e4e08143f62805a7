package live

import (
	"cmp"
	"slices"
	"strings"
	"weak"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/plural"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file gives the live objects of an edited helper class the fields that it has gained. No constructor runs again.

// fieldOf gives the last thing that a class's constructor does to a field, or nil.
func fieldOf(class *resolve.Class, name string) *resolve.Field {
	for _, field := range slices.Backward(class.Fields) {
		if field.Name == name {
			return field
		}
	}
	return nil
}

// fieldsOf lists each named field once.
func fieldsOf(class *resolve.Class) (fields []*resolve.Field) {
	for _, field := range class.Fields {
		if field.Name != "" && !slices.ContainsFunc(fields, func(known *resolve.Field) bool { return known.Name == field.Name }) {
			fields = append(fields, fieldOf(class, field.Name))
		}
	}
	return fields
}

// fieldMaker gives a function that works out one field for an object, or nil if only the constructor can.
// A parameter stands for its default if isNew says that no call could have given it.
func (r *Runtime) fieldMaker(v *version, field *resolve.Field, isNew func(*resolve.Variable) bool) func(*goja.Object) goja.Value {
	if field.Value == nil {
		return func(*goja.Object) goja.Value { return goja.Undefined() }
	}
	constructor := field.Class.Constructor
	part := v.valueFragment(constructor.Body, field.Value)
	bind := func(object goja.Value) *binding {
		b := v.bind(constructor.Body, nil, object, constructor)
		b.admits = func(variable *resolve.Variable) bool {
			return !variable.Assigned && (variable.Kind != resolve.Parameter || variable.Scope.Function == constructor && isNew(variable))
		}
		return b
	}
	if b := bind(nil); field.Set && !v.file.Effectless(field.Value) || b.lacking(part, b.has) != nil {
		return nil
	}
	// Objects may share one empty set of variables, unless a closure could keep it.
	var shared goja.Value
	if len(part.Needs) == 0 && !makesFunction(field.Value) {
		shared = bind(nil).prepare(part)
	}
	return func(object *goja.Object) goja.Value {
		if t := r.reloading; t != nil && t.tracing != nil {
			t.tracing.enter(v.identity(constructor), site{v, constructor})
		}
		if shared != nil {
			return invoke(shared, object)
		}
		return bind(object).make(part)
	}
}

func makesFunction(value ast.Node) (makes bool) {
	syntax.Walk(value, func(node ast.Node) bool {
		makes = makes || syntax.IsFunction(node)
		return !makes
	})
	return makes
}

// noteAncestry is called before a class is given a new base.
func (t *reload) noteAncestry(known *class) {
	if t.ancestries[known] == nil {
		t.ancestries[known] = t.ancestry(known.constructor)
	}
}

// helperClasses lists the lasting classes of the stale files that are not scripts, bases first.
func (t *reload) helperClasses() (helpers []*class) {
	stale := t.staleModules()
	for _, known := range t.classes {
		if !known.identity.gone && stale[known.identity.version.module] && !t.b.Handles.ExtendsScript(known.prototype) {
			helpers = append(helpers, known)
		}
	}
	slices.SortFunc(helpers, func(a, b *class) int {
		return cmp.Or(len(t.ancestry(a.constructor))-len(t.ancestry(b.constructor)), strings.Compare(a.suffix, b.suffix))
	})
	return helpers
}

// gain is a field that the objects of a class need.
type gain struct {
	from  *class // itself, or a base that it has gained
	field *resolve.Field
	make  func(*goja.Object) goja.Value // nil if it cannot be worked out
	// resets is true for a @transient, which is made again even where it is there.
	resets bool
}

// gainedField is one field of one object.
type gainedField struct {
	object *goja.Object
	key    string
}

func (t *reload) upgradeHelpers() {
	if t.first {
		return
	}
	for _, known := range t.helperClasses() {
		t.dropLate(known)
		t.followConstants(known)
		gains := t.gainsOf(known)
		for _, resets := range []bool{false, true} {
			if some := slices.DeleteFunc(slices.Clone(gains), func(each gain) bool { return each.resets != resets }); len(some) > 0 {
				t.upgradeObjects(known, t.instancesOf(known), some)
			}
		}
		t.followDefaults(known)
		t.listLostFields(known)
		if old, inherited := t.previous[known.identity]; inherited && old.entry.(*resolve.Class).Brand == nil && known.newest().Brand != nil {
			t.giveBrand(known, known, t.instancesOf(known))
		}
	}
}

func (t *reload) gainsOf(known *class) (gains []gain) {
	always := func(*resolve.Variable) bool { return true }
	if was := t.ancestries[known]; was != nil {
		for _, base := range slices.Backward(t.ancestry(known.constructor)) {
			if slices.Contains(was, base) {
				continue
			}
			// The base's defaults stand only if this class gives it no arguments.
			isNew := always
			if givesArguments(known.newest()) {
				isNew = func(*resolve.Variable) bool { return false }
			}
			for _, field := range fieldsOf(base.newest()) {
				if fieldOf(known.newest(), field.Name) == nil || isHidden(base.keyOf(field.Name)) {
					gains = append(gains, gain{from: base, field: field, make: t.fieldMaker(base.identity.version, field, isNew)})
				}
			}
		}
	}
	v, transient := known.identity.version, map[string]bool{}
	for _, decorated := range t.b.Decorations(known.constructor) {
		transient[decorated.Name] = decorated.Transient && !decorated.Static
	}
	old, wasEdited := t.previous[known.identity]
	isNew := func(variable *resolve.Variable) bool {
		_, inherited := t.previous[v.identity(variable)]
		return wasEdited && !inherited
	}
	for _, field := range fieldsOf(known.newest()) {
		added := wasEdited && fieldOf(old.entry.(*resolve.Class), field.Name) == nil && t.renamedFields[renamedField{known, known.keyOf(field.Name)}] == ""
		if added || transient[field.Name] {
			gains = append(gains, gain{known, field, t.fieldMaker(v, field, isNew), !added})
		}
	}
	return gains
}

// givesArguments reports whether a class's own constructor passes any to super.
func givesArguments(class *resolve.Class) (gives bool) {
	if class.Constructor == nil {
		return false
	}
	syntax.Walk(class.Constructor.Node, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpression); ok && len(call.ArgumentList) > 0 {
			_, isSuper := call.Callee.(*ast.SuperExpression)
			spread, _ := call.ArgumentList[0].(*ast.SpreadElement)
			gives = gives || isSuper && (spread == nil || syntax.NameOf(spread.Expression) != "arguments")
		}
		return !gives
	})
	return gives
}

// upgradeObjects takes gains that all reset, or none of which do.
func (t *reload) upgradeObjects(known *class, objects []*goja.Object, gains []gain) {
	type change struct {
		object *goja.Object
		key    string
		value  goja.Value
	}
	var changes []change
	lacking, readWorld := make([]int, len(gains)), make([]bool, len(gains))
	given := make([]int, len(gains))
	// An added field's initializer is running for the first time, so what it does stays: `id = next++` must use its number up.
	run := t.acting
	if len(gains) > 0 && gains[0].resets {
		run = func(do func()) { t.trial(known.identity.version.module, do) }
	}
	t.sealed(rerunSeal(t.reloadRandom()), func() {
		run(func() {
			for _, object := range objects {
				t.preserve(object)
				for i, each := range gains {
					key := each.from.keyOf(each.field.Name)
					if _, present := t.b.Objects.Property(object, key); present && !each.resets && !t.justGained[gainedField{object, key}] {
						continue
					}
					if value := t.takeShelved(object, key); value != nil {
						changes = append(changes, change{object, key, value})
						continue
					}
					value, looked := t.workOut(each, object)
					if value == nil {
						lacking[i]++
						continue
					}
					given[i], readWorld[i] = given[i]+1, readWorld[i] || looked
					changes = append(changes, change{object, key, value})
					t.justGained[gainedField{object, key}] = t.overrides(object, known, each.field.Name)
					_ = defineField(object, key, value) // for the next initializer to read; a frozen object has the late field
				}
			}
		})
	})
	// A trial has undone the initializers' effects, and perhaps the fields with them.
	t.guard.settle()
	for _, each := range changes {
		_ = defineField(each.object, each.key, each.value) // see above
		t.guard.accept(each.object)
		t.addHome(helperHome(known, each.object, each.key, each.value))
	}
	for i, each := range gains {
		if each.from != known {
			t.giveBrand(known, each.from, objects)
		}
		if v := each.from.identity.version; given[i] > 0 && !each.resets && (readWorld[i] || t.onlyReadsPlay(v, each.field.Value)) {
			t.noteWorkedOutNow(v.file.PlaceOf(each.field), given[i], each.field.Name)
		}
		if each.make != nil && lacking[i] == 0 && !each.resets {
			t.addLate(known, each.from.keyOf(each.field.Name), each.make)
		}
		if lacking[i] > 0 {
			t.leaveLacking(each.from.identity.version.identity(each.field), objects, each.from.keyOf(each.field.Name))
			t.note("%s: %s of %s from before the edit will lack %s, which only the constructor can work out; give it a default, or use `.reload full`",
				each.from.identity.version.file.PlaceOf(each.field), plural.Count(lacking[i], "object"), known.newest().Name, each.field.Name)
		}
	}
}

// workOut gives an object's value for a gained field, or nil if only the constructor can make it. An object that play
// makes is under no seal, so its initializer may use the world. Here it may only read it, and looked says that it did.
func (t *reload) workOut(each gain, object *goja.Object) (value goja.Value, looked bool) {
	if each.make == nil {
		return nil, false
	}
	seal := t.seal
	seal.Looks = &seam.Looks{}
	t.sealed(seal, func() {
		if thrown := t.VM.Try(func() { value = each.make(object) }); thrown != nil && !seal.Looks.Refused {
			panic(thrown)
		}
	})
	if seal.Looks.Refused {
		return nil, false
	}
	return value, seal.Looks.Read
}

// lookAtConstants notes the value of each constant initializer of a helper class that the edit may change.
func (t *reload) lookAtConstants() map[*identity]goja.Value {
	values := map[*identity]goja.Value{}
	for _, known := range t.helperClasses() {
		v, constructor := known.identity.version, known.newest().Constructor
		if constructor == nil || !t.edited[v.identity(constructor)] && !t.usesSuspect(v, constructor.Code) {
			continue
		}
		for _, field := range fieldsOf(known.newest()) {
			if field.Value != nil && !syntax.IsFunction(syntax.Unnamed(field.Value)) {
				values[v.identity(field)] = t.constantValue(v, constructor.Body, field.Value)
			}
		}
	}
	return values
}

func (t *reload) usesSuspect(v *version, code resolve.Code) bool {
	return slices.ContainsFunc(code.Uses, func(use resolve.Use) bool {
		return slices.ContainsFunc(v.meaningOf(use, present).variables, func(variable *identity) bool { return t.suspect[variable] })
	})
}

// followConstants applies the merge rule to `speed = 5` in objects that play made, as far as that can be done with no constructor.
func (t *reload) followConstants(known *class) {
	v := known.identity.version
	for _, field := range fieldsOf(known.newest()) {
		was := t.before.constants[v.identity(field)]
		if was == nil || isAnObject(was) || field.Value == nil {
			continue
		}
		now, key := t.constantValue(v, field.Class.Constructor.Body, field.Value), known.keyOf(field.Name)
		if now == nil || isAnObject(now) || same(was, now) {
			continue
		}
		m, old, next := t.newMerger(), newShape(was, nil, key), newShape(now, nil, known.newest().Name+"."+field.Name)
		for _, object := range t.instancesOf(known) {
			held := t.read(object)
			index := slices.IndexFunc(held.entries, func(e entry) bool { return e.Name == key })
			if index < 0 || t.owned[object] != nil || t.mergedObjects[object] || t.overrides(object, known, field.Name) {
				continue
			}
			at := spot{weak.Make(object), key}
			if same(held.entries[index].Value, now) {
				put(t, t.coincidences, at, &coincidence{next})
				continue
			}
			wanted := contents{kind: held.kind, entries: slices.Clone(held.entries)}
			wanted.entries[index].Value = now
			if !same(held.entries[index].Value, was) || m.isCoincidenceAt(at, old) {
				t.noteKept(next, ChangedByPlay)
			} else if !t.rewrite(object, held, wanted) {
				t.noteKept(next, ReadOnly)
			}
		}
	}
}

// overrides reports whether an object's own class, or one between it and a base, gives a field a value of its own.
func (t *reload) overrides(object *goja.Object, base *class, name string) bool {
	constructor, _ := t.constructorOf(object).(*goja.Object)
	classes := t.ancestry(constructor)
	return name[0] != '#' && slices.ContainsFunc(classes[:max(slices.Index(classes, base), 0)], func(sub *class) bool { return fieldOf(sub.newest(), name) != nil })
}
