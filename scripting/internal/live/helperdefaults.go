package live

import (
	"cmp"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/internal/plural"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file applies the merge rule to the defaults of a helper class that each object has its own of,
// such as `cargo = { qty: 0 }` and `fuel = this.capacity * 2`. For `speed = 5`, see followConstants.

// oldDefault is a field that the edit may reach, as the old code has it.
type oldDefault struct {
	field  *resolve.Field
	values map[*goja.Object]goja.Value // nil for an object whose default cannot be worked out
	reach  reach
}

// reach says how an edit may get to an initializer.
type reach struct {
	edited    bool        // it, or a function, a local or another field that it uses
	readsThis bool        // so its value now need not be the one that the constructor saw
	variables []*identity // the top-level ones that it uses
}

func (r reach) through(variables map[*identity]bool) bool {
	return r.edited || slices.ContainsFunc(r.variables, func(variable *identity) bool { return variables[variable] })
}

// reachOf follows an old initializer through what it names.
func (t *reload) reachOf(known *class, field *resolve.Field) (found reach) {
	seen := map[ast.Node]bool{}
	var follow func(v *version, value ast.Node)
	followField := func(v *version, field *resolve.Field) {
		if t.edited[v.identity(field.Class.Constructor)] {
			next := t.pairs.NewNode(field.Node)
			found.edited = found.edited || next == nil || t.pairs.Differs(field.Node, next)
		}
		follow(v, field.Value)
	}
	followUse := func(v *version, use resolve.Use) {
		for _, variable := range v.meaningOf(use, present).variables {
			if declared, ok := variable.entry.(*resolve.Variable); ok && declared.Assigned && declared.Kind == resolve.Let {
				continue // what an object took from a counter has nothing to do with where that counter starts
			}
			found.variables = append(found.variables, variable)
			if declared, ok := variable.entry.(*resolve.Variable); ok && declared.Initializer != nil {
				function := resolve.Find[*resolve.Function](variable.version.file, syntax.Unnamed(declared.Initializer))
				if function != nil && !declared.HoldsClass() {
					found.edited = found.edited || t.edited[variable.version.identity(function)]
				}
			}
		}
	}
	followMember := func(name string) {
		found.readsThis = true
		for _, owner := range t.ancestry(known.constructor) {
			v := owner.identity.version
			if other := fieldOf(owner.newest(), name); other != nil {
				followField(v, other)
			}
			for _, method := range owner.newest().Methods {
				if method.OwnName == name {
					found.edited = found.edited || t.edited[v.identity(method)]
					follow(v, method.Method.Body.Body)
				}
			}
		}
	}
	follow = func(v *version, value ast.Node) {
		if value == nil || seen[value] {
			return
		}
		seen[value] = true
		syntax.Walk(value, func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.DotExpression:
				if name := v.file.OwnMember(n); name != "" {
					followMember(name)
				} else if use, isImported := v.file.ImportedName(n); isImported {
					followUse(v, use)
					return false
				}
			case *ast.Identifier:
				switch variable := v.file.Variable(n); {
				case variable == nil:
				case variable.Kind == resolve.Slot:
					followMember(variable.Name)
				case variable.Key != "":
					followUse(v, resolve.Use{Variable: variable})
				case variable.Initializer != nil:
					if t.next[v.module] != nil {
						found.edited = found.edited || t.pairs.Differs(variable.Initializer, t.pairs.NewNode(variable.Initializer))
					}
					follow(v, variable.Initializer)
				}
			}
			return !syntax.IsFunction(node)
		})
	}
	followField(known.identity.version, field)
	return found
}

// defaultFor works out a field's default for one object, or gives nil.
func (t *reload) defaultFor(v *version, field *resolve.Field, object *goja.Object) goja.Value {
	if field.Value == nil {
		return goja.Undefined()
	}
	if makesFunction(field.Value) {
		return nil
	}
	return t.settledValue(v, field.Class.Constructor.Body, field.Value, object)
}

// lookAtDefaults is called while the old code is in force.
func (t *reload) lookAtDefaults() map[renamedField]*oldDefault {
	defaults := map[renamedField]*oldDefault{}
	objects := t.objects
	defer func() { t.objects = objects }() // the reload has yet to make some
	for _, known := range t.helperClasses() {
		look := func(owner *class, field *resolve.Field, how reach) {
			old := &oldDefault{field, map[*goja.Object]goja.Value{}, how}
			for _, object := range t.instancesOf(known) {
				if t.owned[object] == nil {
					old.values[object] = t.defaultFor(owner.identity.version, field, object)
				}
			}
			defaults[renamedField{known, known.keyOf(field.Name)}] = old
		}
		for _, field := range fieldsOf(known.newest()) {
			if how := t.reachOf(known, field); how.through(t.suspect) {
				look(known, field, how)
			}
		}
		// To override a base's field is to edit its default, for the objects of this class.
		for _, name := range t.addedFieldNames(known) {
			if base, field := t.inheritedField(known, name); field != nil {
				look(base, field, reach{edited: true, readsThis: t.reachOf(base, field).readsThis})
			}
		}
	}
	return defaults
}

// addedFieldNames is called while the old code is in force.
func (t *reload) addedFieldNames(known *class) (names []string) {
	if _, stays := t.previous[known.identity]; !stays {
		return nil
	}
	for _, v := range t.next {
		for _, next := range v.file.Classes {
			if v.identities[next.ID] != known.identity {
				continue
			}
			for _, field := range fieldsOf(next) {
				if fieldOf(known.newest(), field.Name) == nil {
					names = append(names, field.Name)
				}
			}
		}
	}
	return names
}

// inheritedField gives the nearest base of a class that has some field, and that field. Both are nil if none has.
func (t *reload) inheritedField(known *class, name string) (*class, *resolve.Field) {
	for _, base := range t.ancestry(known.constructor) {
		if field := fieldOf(base.newest(), name); field != nil && base != known && name[0] != '#' {
			return base, field
		}
	}
	return nil, nil
}

// followDefaults goes in the constructor's order, so that each field sees the new values of those above it.
func (t *reload) followDefaults(known *class) {
	for _, field := range fieldsOf(known.newest()) {
		at := renamedField{known, known.keyOf(field.Name)}
		if oldKey := t.renamedFields[at]; oldKey != "" {
			at = renamedField{known, oldKey}
		}
		transient := false
		for _, decorated := range t.b.Decorations(known.constructor) {
			transient = transient || decorated.Name == field.Name && decorated.Transient
		}
		if old := t.before.defaults[at]; old != nil && len(old.values) > 0 && !transient {
			t.followDefault(known, site{known.identity.version, field}, old)
		}
	}
	t.followLostOverrides(known)
}

// followLostOverrides gives a field that a class has stopped overriding its base's default.
func (t *reload) followLostOverrides(known *class) {
	was, inherited := t.previous[known.identity]
	if !inherited {
		return
	}
	for _, lost := range fieldsOf(was.entry.(*resolve.Class)) {
		old := t.before.defaults[renamedField{known, known.keyOf(lost.Name)}]
		if base, field := t.inheritedField(known, lost.Name); field != nil && old != nil && fieldOf(known.newest(), lost.Name) == nil {
			t.followDefault(known, site{base.identity.version, field}, old)
		}
	}
}

func (t *reload) followDefault(known *class, declared site, old *oldDefault) {
	v, field := declared.version, declared.entry.(*resolve.Field)
	key := known.keyOf(field.Name)
	if field.Value != nil && old.field.Value != nil && syntax.IsFunction(syntax.Unnamed(field.Value)) && !t.pairs.Differs(old.field.Value, field.Value) {
		return // the closures take their new bodies
	}
	followed := false // by followConstants
	if was := t.before.constants[v.identity(field)]; was != nil && !isAnObject(was) && field.Value != nil && field.Class == known.newest() {
		now := t.constantValue(v, field.Class.Constructor.Body, field.Value)
		followed = now != nil && !isAnObject(now)
	}
	reached := old.reach.through(t.changed)
	kept, why, retyped := 0, "", ""
	inPlay := map[*goja.Object]bool{}
	for _, object := range t.heap() {
		inPlay[object] = true
	}
	shapeOf := func(value goja.Value) *shape {
		return t.newReaderOutside(func(object *goja.Object) bool { return inPlay[object] }).shape(value, nil, known.newest().Name+"."+field.Name)
	}
	for _, object := range t.instancesOf(known) {
		was, existed := old.values[object]
		held := t.read(object)
		index := slices.IndexFunc(held.entries, func(e entry) bool { return e.Name == key })
		if !existed || index < 0 || t.owned[object] != nil || t.mergedObjects[object] || t.overrides(object, known, field.Name) {
			continue
		}
		value, now := held.entries[index].Value, t.defaultFor(v, field, object)
		differs := now != nil && t.typeName(value) != t.typeName(now)
		workedOut := was != nil && now != nil
		m, before, next := t.newMerger(), shapeOf(was), shapeOf(now)
		m.holders, m.holder = map[*shape]*goja.Object{}, object
		switch {
		case now != nil && m.untouched(value, next),
			!reached && (!workedOut || isAnObject(now) || same(was, now)),
			workedOut && !old.reach.readsThis && !m.edited(before, next),
			followed && (!differs || t.typeName(was) == t.typeName(now)):
			continue
		case !workedOut:
			why = "only the constructor can work out its default"
		case followed || !isAnObject(value) && !same(value, was):
			why = "it is not the old default"
		default:
			clear(m.holders)
			wanted := contents{kind: held.kind, entries: slices.Clone(held.entries)}
			wanted.entries[index].Value = m.merge(value, before, next, now)
			if t.rewrite(object, held, wanted) {
				continue
			}
			why = "it is read-only"
		}
		kept++
		if differs {
			retyped = "; the type differs: " + cmp.Or(t.typeName(value), "nothing") + " is held, and the default is " + cmp.Or(t.typeName(now), "nothing")
		}
	}
	if kept > 0 {
		t.note("%s: %s of %s from before the edit will keep the value of %s, since %s%s; new objects get the new default",
			v.file.PlaceOf(field), plural.Count(kept, "object"), known.newest().Name, field.Name, why, retyped)
	}
}
