package live

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/internal/plural"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/storage/diag"
)

// This file is for a member that old objects gain, and whose value would have been another when they were made:
//
//	entries.push({ amount, day: clock.day }); // `day` is new, and the old entries all get today

func (t *reload) noteWorkedOutNow(at diag.Place, count int, member string) {
	t.note("%s: %s from before the edit got %s worked out from the game as it is now", at, plural.Count(count, "object"), member)
}

// onlyReadsPlay is for an initializer, which may be nil. `id = next++` is no news, and a function reads nothing yet.
func (t *reload) onlyReadsPlay(v *version, value ast.Expression) bool {
	return value != nil && !syntax.IsFunction(syntax.Unnamed(value)) && v.file.Effectless(value) && t.readsPlay(v, value, map[*identity]bool{})
}

// readsPlay reports whether some code reads the time, or a module variable or a static that play has changed, itself or in a function that it calls.
func (t *reload) readsPlay(v *version, code ast.Node, seen map[*identity]bool) (reads bool) {
	m := t.newMerger()
	syntax.Walk(code, func(node ast.Node) bool {
		if reads || node != code && syntax.IsFunction(node) {
			return false
		}
		if dot, isDot := node.(*ast.DotExpression); isDot && isEngineClock(v.file, dot.Left) {
			reads = true
			return false
		}
		live, defaults := t.partNamedBy(v, node)
		function, _ := live.(*goja.Object)
		if id := functionIdentity(function); id != nil && !seen[id] {
			seen[id] = true
			reads = t.readsPlay(id.version, id.entry.Row().Node, seen)
		} else if id == nil && defaults != nil {
			reads = !m.untouched(live, defaults)
		}
		return defaults == nil
	})
	return reads
}

func isEngineClock(file *resolve.File, value ast.Expression) bool {
	use, _ := file.ImportedName(value)
	return isEngineValue(file, value) && use.Member == "Time"
}

func functionIdentity(object *goja.Object) *identity {
	if object == nil {
		return nil
	}
	id := identityOf(object)
	if id == nil {
		return nil
	}
	if _, isFunction := id.entry.(*resolve.Function); !isFunction {
		return nil
	}
	return id
}

// partNamedBy gives the live value and the default of `score`, `clock.day` or `Game.round`. Either may be nil.
func (t *reload) partNamedBy(v *version, node ast.Node) (live goja.Value, defaults *shape) {
	if named := v.variablesNamedBy(node); len(named) == 1 {
		return t.valueOf(named[0]), named[0].defaults
	}
	dot, isDot := node.(*ast.DotExpression)
	if !isDot {
		return nil, nil
	}
	live, defaults = t.partNamedBy(v, dot.Left)
	holder, isObject := live.(*goja.Object)
	if !isObject {
		return nil, nil
	}
	if known := t.classes[holder]; known != nil {
		defaults = known.statics
	}
	name := dot.Identifier.Name.String()
	property, _ := t.b.Objects.Property(holder, name)
	if property.Value == nil { // a getter, or an inherited member
		return nil, nil
	}
	return property.Value, defaults.member(name)
}
