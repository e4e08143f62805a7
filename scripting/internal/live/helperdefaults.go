package live

import (
	"cmp"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/glue/seam"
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
		v := known.identity.version
		for _, field := range fieldsOf(known.newest()) {
			old := &oldDefault{field, map[*goja.Object]goja.Value{}, t.reachOf(known, field)}
			if !old.reach.through(t.suspect) {
				continue
			}
			for _, object := range t.instancesOf(known) {
				if t.owned[object] == nil {
					old.values[object] = t.defaultFor(v, field, object)
				}
			}
			defaults[renamedField{known, known.keyOf(field.Name)}] = old
		}
	}
	return defaults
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
			t.followDefault(known, field, old)
		}
	}
}

func (t *reload) followDefault(known *class, field *resolve.Field, old *oldDefault) {
	v, key := known.identity.version, known.keyOf(field.Name)
	if field.Value != nil && old.field.Value != nil && syntax.IsFunction(syntax.Unnamed(field.Value)) && !t.pairs.Differs(old.field.Value, field.Value) {
		return // the closures take their new bodies
	}
	followed := false // by followConstants
	if was := t.before.constants[v.identity(field)]; was != nil && !isAnObject(was) && field.Value != nil {
		now := t.constantValue(v, field.Class.Constructor.Body, field.Value)
		followed = now != nil && !isAnObject(now)
	}
	reached := old.reach.through(t.changed)
	kept, why, retyped := 0, "", ""
	for _, object := range t.instancesOf(known) {
		was, existed := old.values[object]
		held := t.read(object)
		index := slices.IndexFunc(held.entries, func(e entry) bool { return e.Name == key })
		if !existed || index < 0 || t.owned[object] != nil || t.overrides(object, known, field.Name) {
			continue
		}
		value, now := held.entries[index].Value, t.defaultFor(v, field, object)
		differs := now != nil && t.typeName(value) != t.typeName(now)
		workedOut := was != nil && now != nil
		switch {
		case now != nil && t.equalData(value, now, 0),
			!reached && (!workedOut || isAnObject(now) || same(was, now)),
			workedOut && !old.reach.readsThis && t.equalData(was, now, 0),
			followed && (!differs || t.typeName(was) == t.typeName(now)):
			continue
		case !workedOut:
			why = "only the constructor can work out its default"
		case followed || !t.equalData(value, was, 0):
			why = "it is not the old default"
		default:
			wanted := contents{kind: held.kind, entries: slices.Clone(held.entries)}
			wanted.entries[index].Value = t.refill(value, now)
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
		t.note("%s: %s of %s from before the edit will keep the value of %s, since %s%s; `.reload full` starts afresh",
			v.file.PlaceOf(field), plural.Count(kept, "object"), known.newest().Name, field.Name, why, retyped)
	}
}

// ownData gives two values as objects of one sort, if neither is some variable's or cannot be looked into.
func (t *reload) ownData(a, b goja.Value) (first, second *goja.Object, ok bool) {
	first, _ = a.(*goja.Object)
	second, _ = b.(*goja.Object)
	if first == nil || second == nil || t.owned[first] != nil || t.owned[second] != nil {
		return nil, nil, false
	}
	kind := t.kindOf(first)
	readable := slices.Contains([]seam.Kind{seam.PlainObject, seam.ArrayObject, seam.MapObject, seam.SetObject, seam.VectorObject}, kind)
	return first, second, readable && kind == t.kindOf(second) && first.Prototype() == second.Prototype()
}

// equalData compares by structure. What lies too deep, as in a cycle, counts as different.
func (t *reload) equalData(a, b goja.Value, depth int) bool {
	if a == nil || b == nil {
		return false
	}
	first, second, ok := t.ownData(a, b)
	if same(a, b) || !ok || depth > maxDepth {
		return same(a, b)
	}
	x, y := t.read(first), t.read(second)
	return slices.EqualFunc(x.items, y.items, func(a, b goja.Value) bool { return t.equalData(a, b, depth+1) }) &&
		slices.EqualFunc(x.entries, y.entries, func(a, b entry) bool { return a.id() == b.id() && t.equalData(a.Value, b.Value, depth+1) })
}

// refill gives what stands for an untouched value. That is the same object where it can be, since play may hold it elsewhere.
func (t *reload) refill(value, fresh goja.Value) goja.Value {
	object, source, ok := t.ownData(value, fresh)
	if !ok {
		return fresh
	}
	held, wanted := t.read(object), t.read(source)
	for i, e := range wanted.entries {
		if at := slices.IndexFunc(held.entries, func(old entry) bool { return old.id() == e.id() }); at >= 0 {
			wanted.entries[i].Value = t.refill(held.entries[at].Value, e.Value)
		}
	}
	for i, item := range wanted.items[:min(len(wanted.items), len(held.items))] {
		if t.equalData(held.items[i], item, 0) {
			wanted.items[i] = held.items[i]
		}
	}
	if !t.rewrite(object, held, wanted) {
		return fresh
	}
	return object
}
