package live

import (
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// This file is for a start-up hook that comes or goes whole, as when lines move between a class and its base.

// followDeletedHooks ends what the plain statements of each deleted hook started.
func (t *reload) followDeletedHooks() {
	for _, id := range t.deleted {
		hook, isFunction := id.entry.(*resolve.Function)
		if !isFunction || hook.Method == nil || hook.Class == nil || !isStartUpHook(hook.OwnName) || id.version.identity(hook.Class).gone {
			continue
		}
		_, body := resolve.Parts(hook.Node)
		for _, statement := range body.List {
			switch call := startingCall(id.version.file, statement); {
			case call == nil:
			case id.version.identity(call).gone:
				t.endStarted(t.scripts(nil), id.version.identity(call))
			default:
				t.endIfMovedAway(t.scripts(nil), id.version.identity(call))
			}
		}
	}
}

// isAddedOverride reports whether the edit has added a hook over one that the scripts have run, or put a deleted one back, so that the engine will not call it.
func (t *reload) isAddedOverride(code startUpCode, id *identity) bool {
	function := id.entry.(*resolve.Function)
	if _, inherited := t.previous[id]; inherited && !t.revived[id] || function.OwnName != code.hook.String() || function.Class == nil {
		return false
	}
	class := id.version.identity(function.Class)
	_, classIsOld := t.previous[class]
	return classIsOld && !t.revived[class] && t.next[id.version.module] == id.version
}

// callsSuper reports whether a statement is only `super.name(...)`.
func callsSuper(statement ast.Statement, name string) bool {
	callee := plainCallee(statement)
	if callee == nil {
		return false
	}
	_, onSuper := callee.Left.(*ast.SuperExpression)
	return onSuper && callee.Identifier.Name.String() == name
}
