package live

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/plural"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/match"
)

// This file is for objects that an edit gives a class, or another one. They stay the same objects, with play's values:
//
//	pet = new Animal();               becomes   pet = new Cow();
//	enemies.push({ kind, hp: 10 });   becomes   enemies.push(new Enemy(kind));

// isReclass reports whether a default has gone between a record and a class with most of its members, or between two related classes.
func isReclass(old, next *shape) bool {
	isObject := func(s *shape) bool { return s.kind == keyed && s.class != nil && s.made != seam.MapObject }
	if !isObject(old) || !isObject(next) || same(old.class, next.class) {
		return false
	}
	if old.made == seam.ClassInstance && next.made == seam.ClassInstance {
		return firstBase(old.class) == firstBase(next.class)
	}
	record, instance := old, next
	if old.made == seam.ClassInstance {
		record, instance = next, old
		// What was in fields could not be put into the variables of a factory's closures.
		if slices.ContainsFunc(record.members, func(m member) bool { return m.kind == function && len(m.members) > 0 }) {
			return false
		}
	}
	class, ok := instance.class.(*goja.Object)
	if !ok || instance.made != seam.ClassInstance {
		return false
	}
	keys := make([]string, len(record.members))
	for i, m := range record.members {
		keys[i] = m.name
	}
	return hasMost(keys, func(key string) bool { return instance.member(key) != nil || hasMethod(class, key) })
}

func hasMost(keys []string, has func(string) bool) bool {
	return 2*len(slices.DeleteFunc(slices.Clone(keys), has)) < len(keys)
}

// firstBase gives the class that another descends from and that extends nothing.
func firstBase(class goja.Value) *goja.Object {
	base, _ := class.(*goja.Object)
	for base != nil && base.Prototype() != nil && prototypeOf(base.Prototype()) != nil {
		base = base.Prototype()
	}
	return base
}

// hasMethod is also true of a getter, and runs none.
func hasMethod(class *goja.Object, name string) bool {
	for prototype := prototypeOf(class); prototype != nil && prototype.Prototype() != nil; prototype = prototype.Prototype() {
		if slices.Contains(prototype.GetOwnPropertyNames(), name) {
			return true
		}
	}
	return false
}

func (m *merger) mergeReclassed(v versions) {
	object, class := v.live.(*goja.Object), v.next.class.(*goja.Object)
	if !m.untouched(object, v.old) {
		m.note("%s is now %s, with the values that play gave it", m.nameOf(v.next), m.typeName(v.next.value))
	}
	m.reclass(object, class)
	m.mergeKeyed(v)
}

// reclass gives an object a class, which may be Object. Its closures give way to methods of the same name, and their variables become its fields.
func (t *reload) reclass(object, class *goja.Object) {
	was, held := object.Prototype(), t.read(object)
	t.onFailure(func() { must(object.SetPrototype(was)) })
	must(object.SetPrototype(prototypeOf(class)))
	wanted := contents{kind: held.kind}
	var captured []entry
	for _, e := range held.entries {
		closure, _ := e.Value.(*goja.Object)
		isCode := e.Value == nil || closure != nil && identityOf(closure) != nil
		switch {
		case isMark(e.Name):
		case !isCode || !t.inherits(object, e.Name):
			wanted.entries = append(wanted.entries, e)
		default:
			for _, code := range []goja.Value{e.Value, e.Get, e.Set} {
				captured = append(captured, t.variablesOf(code)...)
			}
		}
	}
	add := func(key string, value goja.Value) {
		if !slices.ContainsFunc(wanted.entries, func(e entry) bool { return e.Name == key }) {
			wanted.entries = append(wanted.entries, entry{Property: seam.Property{Name: key, Value: value, Enumerable: !isHidden(key), Writable: true}})
		}
	}
	for _, variable := range captured {
		if key := t.fieldCalled(class, variable.Name); key != "" {
			add(key, variable.Value)
		} else if variable.Writable {
			t.note("%s has no field called %s, so that variable of the old closures has not come along", t.b.Objects.FunctionName(class), variable.Name)
		}
	}
	for _, each := range t.ancestry(class) {
		if each.newest().Brand != nil {
			add(rewrite.BrandMark+each.suffix, object)
		}
	}
	t.rewrite(object, held, wanted) // it is extensible, and an accessor that cannot be deleted does no harm
}

// variablesOf gives what a closure, which may be nil, has captured as it was written. Those that can change are Writable.
func (t *reload) variablesOf(code goja.Value) (variables []entry) {
	closure, isObject := code.(*goja.Object)
	if !isObject {
		return nil
	}
	from, _ := originOf(closure)
	lent, ok := t.inspect(closure, from.site)
	if !ok {
		return nil
	}
	for _, variable := range from.entry.(*resolve.Function).Free {
		value := findCell(lent.frames, from.version.identity(variable)).peek(t.VM)
		if value != nil && !variable.Hidden && t.typeName(value) != "a function" {
			variables = append(variables, entry{Property: seam.Property{Name: variable.Name, Value: value, Writable: variable.Assigned || isAnObject(value)}})
		}
	}
	return variables
}

// fieldCalled gives the key of a class's `hp`, `_hp` or `#hp`, or "".
func (t *reload) fieldCalled(class *goja.Object, name string) string {
	for _, each := range t.ancestry(class) {
		for _, field := range fieldsOf(each.newest()) {
			if bareName(field.Name) == bareName(name) {
				return each.keyOf(field.Name)
			}
		}
	}
	return ""
}

// helperClassNamed gives the helper class that an expression names, or nil.
func (t *reload) helperClassNamed(v *version, name ast.Expression) *class {
	named := v.variablesNamedBy(name)
	if len(named) != 1 {
		return nil
	}
	constructor, _ := t.valueOf(named[0]).(*goja.Object)
	if known := t.classes[constructor]; known != nil && !t.b.Handles.ExtendsScript(known.prototype) {
		return known
	}
	return nil
}

// reclassRecords is for the plain objects that play made from a literal which has given way to a `new`. As in records.go, they are known by their keys.
func (t *reload) reclassRecords() {
	if t.first {
		return
	}
	constructions, replaced := t.pairs.Constructions()
	if len(constructions) > 0 {
		replaced = t.withSpreadKeys(replaced)
	}
	for _, keys := range replaced {
		var heirs []*class
		var handed []ast.Expression // as in `new Enemy({ kind, hp: 10 })`
		for _, each := range constructions {
			known := t.helperClassNamed(t.versionOf(each.File), each.Node.Callee)
			if known == nil || !hasMost(keys, func(key string) bool {
				return t.fieldCalled(known.constructor, key) != "" || hasMethod(known.constructor, key)
			}) {
				continue
			}
			handed = append(handed, each.Node.ArgumentList...)
			if !slices.Contains(heirs, known) {
				heirs = append(heirs, known)
			}
		}
		if len(heirs) > 0 {
			t.reclassAll(keys, heirs, handed)
		}
	}
}

// withSpreadKeys adds the keys of the objects that a literal such as `{ id, ...offer }` has made. Only they can tell what the spread gave.
func (t *reload) withSpreadKeys(replaced [][]string) [][]string {
	for _, written := range t.pairs.ReplacedSpreads() {
		for _, object := range t.heap() {
			listed := func(keys []string) bool { return t.hasKeys(object, keys, true) }
			if t.hasKeys(object, written, false) && t.owned[object] == nil && !slices.ContainsFunc(replaced, listed) {
				replaced = append(replaced, object.Keys())
			}
		}
	}
	return replaced
}

// rivalMaker is rivalLiteral for objects that play has made. A table's row makes none, unless some spread still copies it.
func (t *reload) rivalMaker(keys []string, except []ast.Expression) (place string, found bool) {
	except = slices.Clone(except)
	spreads := slices.ContainsFunc(t.literalsInUse(), func(each literal) bool { return each.inFunction && each.spreads() })
	for _, each := range t.literalsInUse() {
		if !each.inFunction && !spreads && match.HasKeys(each.ObjectLiteral, keys) {
			except = append(except, each.ObjectLiteral)
		}
	}
	return t.rivalLiteral(keys, except...)
}

func (t *reload) reclassAll(keys []string, heirs []*class, handed []ast.Expression) {
	objects := slices.DeleteFunc(slices.Clone(t.heap()), func(object *goja.Object) bool { return !t.madeByLiteral(object, keys) || t.owned[object] != nil })
	if len(objects) == 0 {
		return
	}
	known, count := heirs[0], plural.Count(len(objects), "plain object")
	why := ""
	if rival, found := t.rivalMaker(keys, handed); found {
		why = "they cannot be told from those made at " + rival
	} else if len(heirs) > 1 {
		why = heirs[1].newest().Name + " would fit too"
	} else if slices.ContainsFunc(objects, func(object *goja.Object) bool { return !t.extensible(object) }) {
		why = "they are frozen or sealed"
	}
	if why != "" {
		t.note("%s: %s from before the edit cannot take the class %s, since %s; `.reload full` starts afresh", known.identity.place(), count, known.newest().Name, why)
		return
	}
	t.note("%s: %s from before the edit took the class %s", known.identity.place(), count, known.newest().Name)
	for _, object := range objects {
		t.reclass(object, known.constructor)
		for _, key := range keys {
			if field := t.fieldCalled(known.constructor, key); field != "" && field != key {
				t.renameKey(object, key, field)
			}
		}
	}
	var gains []gain
	for _, base := range slices.Backward(t.ancestry(known.constructor)) {
		// A base's parameters may have been given arguments, and so its defaults say nothing.
		isNew := func(*resolve.Variable) bool { return base == known }
		for _, field := range fieldsOf(base.newest()) {
			if !t.overrides(objects[0], base, field.Name) {
				gains = append(gains, gain{from: base, field: field, make: t.fieldMaker(base.identity.version, field, isNew)})
			}
		}
	}
	t.upgradeObjects(known, objects, gains)
}
