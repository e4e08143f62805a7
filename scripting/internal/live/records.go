package live

import (
	"cmp"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/plural"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/scripting/internal/match"
)

// This file is for plain objects that play made from a literal which has since gained or renamed a key:
//
//	enemies.push({ kind, hp: 10 });            // old
//	enemies.push({ kind, hp: 10, slowed: 0 }); // the enemies in the list must get slowed too
//
// Nothing records which literal made an object, so they are known by having exactly its keys. If another
// literal still has those keys, they could be its objects, so they are left alone and reported.

func (t *reload) hasKeys(object *goja.Object, keys []string, exactly bool) bool {
	if t.b.Objects.Kind(object) != seam.PlainObject || t.lasting[object] {
		return false
	}
	own := object.Keys()
	return (!exactly || len(own) == len(keys)) && !slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(own, key) })
}

// rivalLiteral finds a literal of the new code that has just some keys.
func (t *reload) rivalLiteral(keys []string, except ...ast.Expression) (place string, found bool) {
	for _, each := range t.literalsInUse() {
		if match.HasKeys(each.ObjectLiteral, keys) && !slices.Contains(except, ast.Expression(each.ObjectLiteral)) {
			return each.file.Place(each.LeftBrace).String(), true
		}
	}
	return "", false
}

type literal struct {
	*ast.ObjectLiteral
	file *resolve.File
	// inFunction is true in a class too.
	inFunction bool
}

func (l literal) spreads() bool {
	return slices.ContainsFunc(l.Value, func(property ast.Property) bool {
		_, isSpread := property.(*ast.SpreadElement)
		return isSpread
	})
}

// literalsInUse lists the object literals of the stale files, and of all that those import.
func (t *reload) literalsInUse() []literal {
	if t.literals != nil {
		return t.literals
	}
	t.literals = []literal{}
	for _, m := range t.needs(t.stale...) {
		if m.version == nil {
			continue
		}
		t.listLiterals(m.version.file, m.version.file.Top.Node, false)
	}
	return t.literals
}

func (t *reload) listLiterals(file *resolve.File, code ast.Node, inFunction bool) {
	syntax.Walk(code, func(node ast.Node) bool {
		if _, isClass := node.(*syntax.Class); !inFunction && node != code && (isClass || syntax.IsFunction(node)) {
			t.listLiterals(file, node, true)
			return false
		}
		if found, ok := node.(*ast.ObjectLiteral); ok {
			t.literals = append(t.literals, literal{found, file, inFunction})
		}
		return true
	})
}

func (t *reload) renameKeys(record match.Record) {
	if len(record.Renames) == 0 {
		return
	}
	at, keys := record.File.Place(record.Literal.LeftBrace), slices.Clone(record.OldKeys)
	if rival, found := t.rivalLiteral(keys); found {
		if slices.ContainsFunc(t.heap(), func(object *goja.Object) bool { return t.owned[object] == nil && t.hasKeys(object, keys, true) }) {
			t.note("%s: objects from before the edit still have %s, and lack %s, since they cannot be told from those made at %s", at, record.Renames[0].From, record.Renames[0].To, rival)
		}
		return
	}
	for _, rename := range record.Renames {
		if t.renameIn(func(object *goja.Object) bool { return t.hasKeys(object, keys, false) || t.madeByLiteral(object, keys) }, rename.From, rename.To) > 0 {
			t.note("renamed the member %s to %s (%s)", rename.From, rename.To, at)
		}
		t.renameLagging(keys, rename)
		keys[slices.Index(keys, rename.From)] = rename.To
	}
}

func (t *reload) upgradeRecords() {
	if t.first {
		return
	}
	for _, record := range t.pairs.Records {
		if len(record.Added) > 0 && record.Function != nil {
			t.addKeys(record)
		}
	}
}

func (t *reload) addKeys(record match.Record) {
	keys := slices.Clone(record.OldKeys)
	for _, rename := range record.Renames {
		keys[slices.Index(keys, rename.From)] = rename.To
	}
	objects := slices.DeleteFunc(slices.Clone(t.heap()), func(object *goja.Object) bool {
		return !t.madeByLiteral(object, keys) || slices.Contains(t.withheld, goja.Value(object))
	})
	rival, doubtful := "", false
	if len(objects) > 0 {
		rival, doubtful = t.rivalLiteral(keys)
	}
	if doubtful || record.Doubtful { // a default is certainly not one that play made
		objects = slices.DeleteFunc(objects, func(object *goja.Object) bool { return t.owned[object] != nil })
	}
	if len(objects) == 0 {
		return
	}
	defer t.noteLagging(objects, keys, record)
	v := t.versionOf(record.File)
	for _, property := range record.Added {
		name, _ := syntax.KeyOf(property.Key)
		at := record.File.Place(property.Idx0())
		t.leaveLacking(v.identity(record.Function), objects, name) // it comes to nothing if they all get it
		if doubtful {
			t.note("%s: objects from before the edit lack %s, since they cannot be told from those made at %s", at, name, rival)
			continue
		}
		if record.Doubtful {
			t.note("%s: %s from before the edit will lack %s, since it is not clear which literal theirs has become", at, plural.Count(len(objects), "object"), name)
			continue
		}
		lacking := 0
		for _, object := range objects {
			value := t.addedValue(v, record, property, object)
			held := t.read(object)
			wanted := contents{kind: held.kind, entries: append(slices.Clone(held.entries), entry{Property: seam.Property{Name: name, Value: value, Enumerable: true, Writable: true}})}
			if value == nil || !t.rewrite(object, held, wanted) {
				lacking++
			}
		}
		if lacking < len(objects) && t.onlyReadsPlay(v, property.Value) {
			t.noteWorkedOutNow(at, len(objects)-lacking, name)
		}
		if lacking > 0 {
			t.note("%s: %s from before the edit will lack %s, which cannot be worked out now; `.reload full` starts afresh", at, plural.Count(lacking, "object"), name)
		}
	}
}

// addedValue gives what an object gets for a new key, or nil. A new function borrows the variables of one that the object has.
func (t *reload) addedValue(v *version, record match.Record, property *ast.PropertyKeyed, object *goja.Object) goja.Value {
	function := resolve.Find[*resolve.Function](v.file, syntax.Unnamed(property.Value))
	if function == nil {
		return t.constantValue(v, record.Scope, property.Value)
	}
	var lent loan
	for _, e := range t.read(object).entries {
		closure, _ := e.Value.(*goja.Object)
		if closure == nil {
			continue
		}
		from, _ := originOf(closure)
		if from.entry == nil {
			continue
		}
		sibling, isFunction := from.version.identity(from.entry).entry.(*resolve.Function)
		if !isFunction || rewrite.Outside(sibling) != rewrite.Outside(function) {
			continue
		}
		if more, ok := t.inspect(closure, from.site); ok {
			lent.frames = append(lent.frames, more.frames...)
			if sibling.Arrow && sibling.UsesThis {
				lent.this = more.this
			}
		}
	}
	if property.Kind == ast.PropertyKindGet || property.Kind == ast.PropertyKindSet || function.Arrow && function.UsesThis && lent.this == nil || obstacle(function, function) != nil {
		return nil
	}
	b := v.bind(rewrite.Outside(function), lent.frames, cmp.Or(lent.this, goja.Undefined()), function.Home())
	b.admits = func(variable *resolve.Variable) bool {
		_, inherited := t.previous[v.identity(variable)]
		return !inherited && variable.Kind != resolve.Parameter && (variable.Initializer == nil || !resolve.UsesThis(variable.Initializer))
	}
	made, _ := b.run(v.closureFragment(function)) // the caller says what could not be done
	return made
}

func (t *reload) versionOf(file *resolve.File) *version {
	for _, v := range t.next {
		if v.file == file {
			return v
		}
	}
	return nil
}

// constantValue works out an expression that needs no particular call, and has no effect. It gives nil for any other.
func (r *Runtime) constantValue(v *version, scope *resolve.Scope, value ast.Expression) goja.Value {
	if resolve.UsesThis(value) {
		return nil
	}
	return r.settledValue(v, scope, value, goja.Undefined())
}

// settledValue is constantValue for an expression that may read `this`.
func (r *Runtime) settledValue(v *version, scope *resolve.Scope, value ast.Expression, this goja.Value) goja.Value {
	if !v.file.Effectless(value) {
		return nil
	}
	b := v.bind(scope, nil, this, scope.Function.Home())
	b.admits = func(variable *resolve.Variable) bool { return !variable.Assigned && variable.Kind != resolve.Parameter }
	result, _ := b.run(v.valueFragment(scope, value)) // the caller says what could not be done
	return result
}
