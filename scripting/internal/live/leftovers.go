package live

import (
	"fmt"
	"math"
	"slices"
	"weak"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/internal/gojaprivate"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/storage/diag"
)

// This file follows what reloads have left behind: calls and closures on old code, and objects that lack a member.
// A reload tells of them once. They are problems for as long as one of them is still there.

// leftover is one such warning.
type leftover struct {
	about   *identity // a function, a class or a field
	message string
	// witnesses has a test for each thing that it is true of. They hold those weakly, so one that the
	// game has dropped counts until it is collected. Only a search of all objects could tell sooner.
	witnesses []func() bool
	// isOldCode is true if an edit of the function settles it, since that reload looks again.
	isOldCode bool
}

type leftovers []*leftover

// add joins a leftover to an earlier one that says the same.
func (all *leftovers) add(found *leftover) {
	at := slices.IndexFunc(*all, func(known *leftover) bool { return known.about == found.about && known.message == found.message })
	if at < 0 {
		*all = append(*all, found)
		return
	}
	(*all)[at].witnesses = append((*all)[at].witnesses, found.witnesses...)
}

// prune drops those that are over. It tries witnesses only until one holds, since there may be thousands.
func (all *leftovers) prune() {
	*all = slices.DeleteFunc(*all, func(l *leftover) bool {
		for len(l.witnesses) > 0 && !l.witnesses[0]() {
			l.witnesses = l.witnesses[1:]
		}
		return len(l.witnesses) == 0
	})
}

func (all *leftovers) warnings() (warnings diag.List) {
	all.prune()
	for _, l := range *all {
		warnings = append(warnings, diag.Warnf(l.about.place(), "%s", l.message))
	}
	return warnings
}

// keepLeftovers follows a good reload.
func (t *reload) keepLeftovers() {
	t.leftovers = slices.DeleteFunc(t.leftovers, func(l *leftover) bool { return l.isOldCode && t.edited[l.about] && !l.about.gone })
	for _, found := range t.leftBehind {
		t.leftovers.add(found)
	}
	t.leftovers.prune()
}

func onOldCode(function *identity, old site, why string, witness func() bool) *leftover {
	message := fmt.Sprintf("still running old code: %s: %s", old.entry.(*resolve.Function).Name, why)
	return &leftover{about: function, message: message, witnesses: []func() bool{witness}, isOldCode: true}
}

// closureStaysOld gives a witness.
func closureStaysOld(closure *goja.Object) func() bool {
	held := weak.Make(closure)
	return func() bool {
		closure := held.Value()
		if closure == nil {
			return false
		}
		from, _ := originOf(closure)
		return from.version != nil && from.version.stale
	}
}

// runningClosure is for a hook that a function's first statement has called.
func (r *Runtime) runningClosure() *goja.Object {
	closure, _ := gojaprivate.Caller(r.VM, math.MaxInt)
	return closure
}

// callStaysOld gives a witness.
func (r *Runtime) callStaysOld(co *coroutine) func() bool {
	held := co.listed
	return func() bool {
		co := held.Value()
		return co != nil && r.coroutines[held] && co.mayGoOn() && co.at.version.stale
	}
}

// leaveObjects notes a leftover that stands while a test holds for any of some objects. The test must not hold on to them.
func (t *reload) leaveObjects(about *identity, message string, objects []*goja.Object, test func(*goja.Object) bool) {
	found := &leftover{about: about, message: message + "; `.reload full` starts afresh"}
	for _, object := range objects {
		held := weak.Make(object)
		found.witnesses = append(found.witnesses, func() bool {
			object := held.Value()
			return object != nil && test(object)
		})
	}
	t.leftBehind.add(found)
}

// leaveLacking is for objects that could not be given a member. about is a class's field, or the function that has their literal.
func (t *reload) leaveLacking(about *identity, objects []*goja.Object, key string) {
	r := t.Runtime // and not the reload, which holds every object
	t.leaveObjects(about, "objects from before an edit lack "+displayName(key), objects, func(object *goja.Object) bool {
		_, present := r.b.Objects.Property(object, key)
		function, isLiteral := about.entry.(*resolve.Function)
		return !present && !about.gone && (!isLiteral || writesKey(function, key))
	})
}

func writesKey(function *resolve.Function, key string) (writes bool) {
	syntax.Walk(function.Node, func(node ast.Node) bool {
		if literal, ok := node.(*ast.ObjectLiteral); ok {
			writes = writes || slices.ContainsFunc(literal.Value, func(property ast.Property) bool { return nameOfProperty(property) == key })
		}
		return !writes
	})
	return writes
}

func nameOfProperty(property ast.Property) (name string) {
	switch property := property.(type) {
	case *ast.PropertyKeyed:
		name, _ = syntax.KeyOf(property.Key)
	case *ast.PropertyShort:
		name = property.Name.Name.String()
	}
	return name
}
