package live

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file reads the statements of a start-up hook, for startup.go.

// plainCallee gives the `this.name` of a statement that is only `this.name(...)`, or nil.
func plainCallee(statement ast.Statement) *ast.DotExpression {
	if call, ok := syntax.ExpressionOf(statement).(*ast.CallExpression); ok {
		callee, _ := call.Callee.(*ast.DotExpression)
		return callee
	}
	return nil
}

// startingCall gives the call if a statement is a plain `this.on`, `every`, `after` or `start`.
func startingCall(file *resolve.File, statement ast.Statement) *resolve.Call {
	callee := plainCallee(statement)
	if callee == nil {
		return nil
	}
	call := resolve.Find[*resolve.Call](file, resolve.Head(statement))
	if file.OwnMember(callee) == "" || call == nil || call.Name == "wait" || call.Name == "tween" {
		return nil
	}
	return call
}

// methodStartedBy gives the name in `this.start(this.name)`, or "" for any other call.
func methodStartedBy(file *resolve.File, call *resolve.Call) string {
	if args := call.Node.(*ast.CallExpression).ArgumentList; call.Name == "start" && len(args) == 1 {
		return file.OwnMember(args[0])
	}
	return ""
}

// mayLeave reports whether any of some statements can return, so that those after it may never have run.
func mayLeave(statements []ast.Statement) (leaves bool) {
	for _, statement := range statements {
		syntax.Walk(statement, func(node ast.Node) bool {
			_, returns := node.(*ast.ReturnStatement)
			leaves = leaves || returns
			return !leaves && !syntax.IsFunction(node)
		})
	}
	return leaves
}

// linesOf gives a start-up function's statements. A call of a method that only this version has stands
// for that method's own, so that moving lines into a `setUp()`, or back out of it, is no edit.
func (t *reload) linesOf(from site) (lines []ast.Statement) {
	function := from.entry.(*resolve.Function)
	_, body := resolve.Parts(function.Node)
	for _, statement := range body.List {
		if method := t.unpairedCallee(from.version, function, statement); method != nil {
			_, inner := resolve.Parts(method.Node)
			lines = append(lines, inner.List...)
		} else {
			lines = append(lines, statement)
		}
	}
	return lines
}

func (t *reload) unpairedCallee(v *version, caller *resolve.Function, statement ast.Statement) *resolve.Function {
	callee := plainCallee(statement)
	if callee == nil || caller.Class == nil || caller.Async || len(resolve.Head(statement).(*ast.CallExpression).ArgumentList) > 0 {
		return nil
	}
	name := v.file.OwnMember(callee)
	if name == "" {
		return nil
	}
	for _, method := range caller.Class.Methods {
		if method.OwnName != name || method.Async || method.Generator {
			continue
		}
		_, paired := t.previous[v.identity(method)]
		if _, body := resolve.Parts(method.Node); !paired && !mayLeave(body.List) {
			return method
		}
	}
	return nil
}

// mayStart reports whether some code can start a timer, a listener or a task of its script: itself, in a method
// that it calls, or in a function that it hands the script to. seen holds the methods that have been looked into.
func (t *reload) mayStart(k *scriptType, code ast.Node, seen map[*identity]bool) (starts bool) {
	isThis := func(node ast.Expression) bool {
		_, ok := node.(*ast.ThisExpression)
		return ok
	}
	syntax.Walk(code, func(node ast.Node) bool {
		call, ok := node.(*ast.CallExpression)
		if !ok || starts {
			return !starts
		}
		starts = slices.ContainsFunc(call.ArgumentList, isThis)
		if callee, isMethod := call.Callee.(*ast.DotExpression); isMethod && isThis(callee.Left) && !starts {
			name := callee.Identifier.Name.String()
			switch method, _ := t.methodNamed(k.prototype, name); {
			case method == nil: // a field may hold any function
				starts = slices.Contains([]string{"on", "every", "after", "start"}, name) || k.defaults.member(name) != nil
			case !seen[method]:
				seen[method] = true
				starts = t.mayStart(k, method.entry.(*resolve.Function).Node, seen)
			}
		}
		return !starts
	})
	return starts
}

// isStanding reports whether a call starts something that lasts, and so can be swapped for an edited one with nothing done twice.
func isStanding(call *resolve.Call) bool { return call.Name == "on" || call.Name == "every" }
