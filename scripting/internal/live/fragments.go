package live

import (
	"fmt"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/scripting/internal/unit"
)

// This file runs parts of a version in scopes that older code made.

// fragment is a rewrite.Fragment, compiled when it first runs.
type fragment struct {
	*rewrite.Fragment
	maker goja.Value
}

type fragmentKey struct {
	entry resolve.Entry  // a function or a point
	value ast.Expression // or else this
}

func (v *version) fragment(key fragmentKey, rewritten func() *rewrite.Fragment) *fragment {
	if v.fragments == nil {
		v.fragments = map[fragmentKey]*fragment{}
	}
	if v.fragments[key] == nil {
		v.fragments[key] = &fragment{Fragment: rewritten()}
	}
	return v.fragments[key]
}

func (v *version) closureFragment(function *resolve.Function) *fragment {
	return v.fragment(fragmentKey{entry: function}, func() *rewrite.Fragment { return rewrite.Closure(v.file, function, v.sites()) })
}

func (v *version) continuationFragment(point *resolve.Point) *fragment {
	return v.fragment(fragmentKey{entry: point}, func() *rewrite.Fragment { return rewrite.Continuation(v.file, point, v.sites()) })
}

func (v *version) valueFragment(scope *resolve.Scope, value ast.Expression) *fragment {
	return v.fragment(fragmentKey{value: value}, func() *rewrite.Fragment { return rewrite.Value(v.file, scope, value, v.sites()) })
}

// binding is the scopes of a version, filled from the frames of older code.
type binding struct {
	version *version
	frames  map[*resolve.Scope]*frame
	// this belongs to home, the nearest function that has one.
	this goja.Value
	home *resolve.Function
	// admits says whether a variable that the frames lack may be made now. It may be nil.
	admits func(*resolve.Variable) bool
}

// bind finds each scope that code in innermost can see among some frames, and each of its variables, wherever the edit has moved it.
func (v *version) bind(innermost *resolve.Scope, lent []*frame, this goja.Value, home *resolve.Function) *binding {
	b := &binding{version: v, frames: map[*resolve.Scope]*frame{}, this: this, home: home}
	var outer *frame
	for _, scope := range rewrite.Chain(innermost) {
		found := frameFor(v.identity(scope), lent, outer)
		for _, variable := range scope.Variables {
			if id := v.identity(variable); found.cells[id] == nil && findCell(lent, id) != nil {
				found.cells[id] = findCell(lent, id)
			}
		}
		b.frames[scope], outer = found, found
	}
	return b
}

// frameFor hangs a scope that the old code lacked from the one round it, so that its closures all find the same one.
func frameFor(scope *identity, lent []*frame, outer *frame) *frame {
	if index := slices.IndexFunc(lent, func(each *frame) bool { return each.scope == scope }); index >= 0 {
		return lent[index]
	}
	if outer == nil {
		return newFrame(scope)
	}
	if outer.inner == nil {
		outer.inner = map[*identity]*frame{}
	}
	if outer.inner[scope] == nil {
		outer.inner[scope] = newFrame(scope)
	}
	return outer.inner[scope]
}

func (b *binding) has(variable *resolve.Variable) bool {
	return b.frames[variable.Scope].cells[b.version.identity(variable)] != nil
}

// startingValue gives the expression that an added variable can be given, or nil if working it out might have an effect.
func (b *binding) startingValue(variable *resolve.Variable) ast.Expression {
	value := variable.Initializer
	if value == nil {
		value = variable.Part
	}
	switch {
	case b.admits != nil && !b.admits(variable):
		return nil
	case variable.Bare:
		return syntax.Undefined(variable.Node.Idx0())
	case value == nil || !b.version.file.OnlyLooks(value):
		return nil
	case resolve.UsesThis(value) && variable.Scope.Function.Home() != b.home:
		return nil
	}
	return value
}

// lacking gives a variable that a fragment needs and that cannot be had, or nil. It runs nothing.
func (b *binding) lacking(part *fragment, has func(*resolve.Variable) bool) *resolve.Variable {
	seen := map[*resolve.Variable]bool{}
	for needs := slices.Clone(part.Needs); len(needs) > 0; needs = needs[1:] {
		variable := needs[0]
		if seen[variable] || has(variable) {
			continue
		}
		seen[variable] = true
		value := b.startingValue(variable)
		if value == nil {
			return variable
		}
		if !variable.Bare {
			needs = append(needs, b.version.valueFragment(variable.Scope, value).Needs...)
		}
	}
	return nil
}

// lacks says why newer code cannot take over.
func lacks(v *version, variable *resolve.Variable) error {
	if variable.Kind == resolve.Parameter && variable.Initializer == nil {
		return fmt.Errorf("the new code needs `%s` (%s), a parameter that the old call was not given and that has no default", variable.Name, v.file.PlaceOf(variable))
	}
	return fmt.Errorf("the new code needs `%s` (%s), which the old call never made", variable.Name, v.file.PlaceOf(variable))
}

// run gives a fragment's value. Any variable that an edit has added for it gets its initializer's value first.
func (b *binding) run(part *fragment) (result goja.Value, err error) {
	if variable := b.lacking(part, b.has); variable != nil {
		return nil, lacks(b.version, variable)
	}
	r := b.version.runtime
	if thrown := r.VM.Try(func() { result = b.make(part) }); thrown != nil {
		return nil, fmt.Errorf("working out a value for it failed: %s", r.Describe(thrown))
	}
	return result, nil
}

func (b *binding) make(part *fragment) goja.Value { return invoke(b.prepare(part), b.this) }

// prepare gives a method that works a fragment out.
func (b *binding) prepare(part *fragment) goja.Value {
	v := b.version
	for _, variable := range part.Needs {
		if !b.has(variable) {
			b.add(variable)
		}
	}
	if part.maker == nil {
		part.maker = v.instantiate(mustValue(unit.Assemble(v.file.Source, part.Program, false)))
		part.Program = nil
	}
	args := []goja.Value{b.superObject()}
	for _, scope := range part.Scopes {
		args = append(args, b.view(scope))
	}
	return invoke(part.maker, goja.Undefined(), args...)
}

func (b *binding) view(scope *resolve.Scope) goja.Value {
	return b.version.runtime.VM.NewDynamicArray(&view{b.frames[scope], b.version})
}

func (b *binding) add(variable *resolve.Variable) {
	cells, id, added := b.frames[variable.Scope].cells, b.version.identity(variable), &cell{}
	cells[id] = added // first, since two added functions may call each other
	defer func() {
		if added.value == nil {
			delete(cells, id)
		}
	}()
	b.version.runtime.ifReloading(func() { delete(cells, id) })
	if variable.Bare {
		added.value = goja.Undefined()
	} else {
		added.value = b.make(b.version.valueFragment(variable.Scope, b.startingValue(variable)))
	}
}

// superObject gives what `super.name` looks in, or null outside a class.
func (b *binding) superObject() goja.Value {
	if b.home == nil || b.home.Class == nil {
		return goja.Null()
	}
	self := b.home.Class.Self
	var value goja.Value
	if self.Key != "" {
		value = b.version.runtime.valueOf(b.version.identity(self))
	} else if held := b.frames[self.Scope]; held != nil {
		value = held.cells[b.version.identity(self)].peek(b.version.runtime.VM)
	}
	if known := b.version.identity(b.home.Class).class; known != nil && known.constructor != nil {
		value = known.constructor // and not what a decorator put in its place
	}
	holder, _ := value.(*goja.Object)
	if holder != nil && !b.home.Method.Static {
		holder = prototypeOf(holder)
	}
	if holder == nil || holder.Prototype() == nil {
		return goja.Null()
	}
	return holder.Prototype()
}
