package live

import (
	"cmp"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/recognise"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file makes running tweens follow an edit.

func (t *reload) followTweens() {
	for _, started := range t.pending(t.scripts(nil)) {
		if motion := started.Motion(); motion != nil && !motion.Gone() {
			t.followTweenedMembers(started)
			t.followTweenCall(started)
		}
	}
}

// followTweenCall gives a running tween its edited ends and easing, as if it had had them from the start, or reports that it cannot.
func (t *reload) followTweenCall(started seam.Started) {
	id, _ := started.Site.(*identity)
	if id == nil || id.gone || id.entry.(*resolve.Call).Name != "tween" {
		return
	}
	motion := started.Motion()
	set(t, &motion.Place, id.place())
	const endsAt, optionsAt = 1, 3
	if ends, edited := t.editedArgument(id, endsAt); edited && len(motion.Tracks) > 0 {
		if tracks, ok := motion.TracksTo(t.b.Objects, ends); ok {
			set(t, &motion.Tracks, tracks)
		} else {
			t.note("%s: a running tween keeps its old destination, since the new one is not made of constants for the same members; it applies to the next tween that this line starts", id.place())
		}
	}
	if options, edited := t.editedArgument(id, optionsAt); edited {
		if easing := motion.EasingIn(t.b.Objects, options); options != nil && easing != nil && motion.Easing != nil {
			set(t, &motion.Easing, easing)
		} else {
			t.note("%s: a running tween keeps its old options, since it can only change from one named easing to another; they apply to the next tween that this line starts", id.place())
		}
	}
}

// editedArgument reports whether the edit reaches one of a call's arguments. If so it gives the new value, or nil if that may rest on play.
func (t *reload) editedArgument(id *identity, index int) (value goja.Value, edited bool) {
	argument := func(of site) ast.Expression {
		if args := of.entry.(*resolve.Call).Node.(*ast.CallExpression).ArgumentList; index < len(args) {
			return args[index]
		}
		return nil
	}
	now := argument(id.site)
	found := ingredients{seen: map[*resolve.Variable]bool{}}
	if old, inherited := t.previous[id]; inherited {
		found.edited, found.oldScope = t.pairs.Differs(argument(old), now), old.entry.(*resolve.Call).Scope
	}
	if now == nil {
		return goja.Undefined(), found.edited
	}
	t.readIngredients(&found, id.version, now)
	if !found.edited || found.fromPlay {
		return nil, found.edited
	}
	return t.settledValue(id.version, id.entry.(*resolve.Call).Scope, now, goja.Undefined()), true
}

// ingredients is what an expression is made of.
type ingredients struct {
	edited bool
	// fromPlay is true if it may give another value now than it did when it ran, as `hero.x + 5` does.
	fromPlay bool
	seen     map[*resolve.Variable]bool
	oldScope *resolve.Scope // that its call was in, or nil
}

// oldLocal gives what a name meant at the call before the edit, or nil. Not every local has an identity to tell that.
func (found *ingredients) oldLocal(name string) *resolve.Variable {
	for scope := found.oldScope; scope != nil; scope = scope.Parent {
		for _, variable := range scope.Variables {
			if variable.Name == name {
				return variable
			}
		}
	}
	return nil
}

func (t *reload) readIngredients(found *ingredients, v *version, value ast.Node) {
	syntax.Walk(value, func(node ast.Node) bool {
		if old, next := t.defaultsNamedBy(v, node); next != nil {
			found.edited = found.edited || old == nil || next.kind != primitive || !same(old.value, next.value)
			return false
		}
		if named := v.variablesNamedBy(node); len(named) > 0 {
			for _, id := range named {
				t.readVariable(found, id)
			}
			return false
		}
		if variable := v.file.Variable(node); variable != nil {
			t.readVariable(found, v.identity(variable))
		}
		switch node := node.(type) {
		case *ast.CallExpression:
			found.edited = found.edited || t.callsEditedFunction(v, node)
		case *ast.DotExpression:
			if v.file.IsValueClass(node) || v.file.IsValueClass(node.Left) || syntax.NameOf(node.Left) == "Math" {
				return false
			}
			found.fromPlay = true
		case *ast.BracketExpression, *ast.ThisExpression:
			found.fromPlay = true
		}
		found.fromPlay = found.fromPlay || syntax.IsFunction(node)
		return !syntax.IsFunction(node)
	})
}

func (t *reload) callsEditedFunction(v *version, call *ast.CallExpression) bool {
	return slices.ContainsFunc(v.variablesNamedBy(recognise.Callee(call.Callee)), func(id *identity) bool {
		variable, isVariable := id.entry.(*resolve.Variable)
		if !isVariable || variable.Initializer == nil {
			return false
		}
		function := resolve.Find[*resolve.Function](id.version.file, syntax.Unnamed(variable.Initializer))
		return function != nil && t.edited[id.version.identity(function)]
	})
}

func (t *reload) readVariable(found *ingredients, id *identity) {
	variable, isVariable := id.entry.(*resolve.Variable)
	if !isVariable || found.seen[variable] {
		return
	}
	found.seen[variable] = true
	value := cmp.Or(variable.Initializer, variable.Part)
	found.fromPlay = found.fromPlay || value == nil || variable.Assigned || variable.Kind == resolve.Parameter
	if value == nil {
		return
	}
	var was *resolve.Variable
	if old, inherited := t.previous[id]; inherited {
		was = old.entry.(*resolve.Variable)
	} else if variable.Key == "" {
		was = found.oldLocal(variable.Name)
	}
	if was != nil {
		found.edited = found.edited || t.pairs.Differs(cmp.Or(was.Initializer, was.Part), value)
	}
	t.readIngredients(found, id.version, value)
}

// followTweenedMembers points a tween at the new name of a member that it moves, and reports one that has lost its member.
func (t *reload) followTweenedMembers(started seam.Started) {
	motion := started.Motion()
	if !t.isEditable(motion.Target) {
		return
	}
	tracks := motion.Tracks[:0:0]
	for _, track := range motion.Tracks {
		key := t.presentKey(motion.Target, track.Key)
		if key == "" {
			t.note("a running tween of %s no longer moves `%s`, which its target has lost", started.Owner.Instance.TypeName(), track.Key)
			continue
		}
		track.Key = key
		tracks = append(tracks, track)
	}
	set(t, &motion.Tracks, tracks)
}

// isEditable reports whether an edit can change which members an object has.
func (t *reload) isEditable(object *goja.Object) bool {
	kind := t.b.Objects.Kind(object)
	return kind == seam.PlainObject || kind == seam.ClassInstance || kind == seam.FunctionObject || t.b.Objects.IsScript(object)
}

// presentKey gives the name that a member of an object has after this edit, or "" if it is gone.
func (t *reload) presentKey(object *goja.Object, key string) string {
	if t.hasMember(object, key) {
		return key
	}
	renames := slices.Clone(t.pairs.Renames)
	for _, record := range t.pairs.Records {
		renames = append(renames, record.Renames...)
	}
	for _, rename := range renames {
		if rename.From == key && t.hasMember(object, rename.To) {
			return rename.To
		}
	}
	return ""
}

// hasMember is the `in` operator, but runs no script code. It takes a proxy to have everything.
func (t *reload) hasMember(object *goja.Object, key string) bool {
	for ; object != nil; object = object.Prototype() {
		if object.ExportType() == proxyType {
			return true
		}
		if _, found := t.b.Objects.Property(object, key); found {
			return true
		}
	}
	return false
}
