package recognise

import (
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// replacedHelpers names the runtime's stand-in for each helper that works on a
// WeakMap. Each run of a class would make new ones, which its old objects are not in.
var replacedHelpers = map[string]string{
	"__privateGet": "getPrivate", "__privateSet": "setPrivate", "__privateIn": "hasPrivate", "__privateMethod": "privateMethod",
}

// takeHelper takes a line such as `var __name = (target, value) => ...`.
func (r *recogniser) takeHelper(statement ast.Statement) bool {
	declaration, binding := singleVariable(statement)
	if binding == nil {
		return false
	}
	spelling := syntax.NameOf(binding.Target)
	_, isExports := binding.Initializer.(*ast.ObjectLiteral) // of a file whose name starts with underscores
	call, _ := binding.Initializer.(*ast.CallExpression)     // of `export * as __name`
	isImport := call != nil && (Required(call) != nil || r.helperCall(call, "__toESM") != nil)
	if !strings.HasPrefix(spelling, "__") || isExports || isImport || !r.madeUp(declaration, binding.Target) {
		return false
	}
	r.helpers[spelling], r.order = binding, append(r.order, spelling)
	return true
}

// helperName gives the helper that a spelling means, or "". A helper is numbered if eval may need its name.
func (r *recogniser) helperName(spelling string) string {
	if r.helpers[spelling] == nil {
		return ""
	}
	return strings.TrimRight(spelling, "0123456789")
}

// helperCall gives the arguments if a node calls that helper.
func (r *recogniser) helperCall(node ast.Node, name string) []ast.Expression {
	call, ok := node.(*ast.CallExpression)
	if !ok {
		return nil
	}
	spelling := syntax.NameOf(call.Callee)
	if helper, recognised := call.Callee.(*syntax.Helper); recognised {
		spelling = helper.Spelling
	}
	if r.helperName(spelling) != name {
		return nil
	}
	return call.ArgumentList
}

// declareHelpers fills in all that a File says of its helpers.
func (r *recogniser) declareHelpers() {
	used := map[string]bool{}
	use := func(node ast.Node) bool {
		spelling := syntax.NameOf(node)
		if helper, ok := node.(*syntax.Helper); ok {
			spelling = helper.Spelling
		}
		if strings.HasPrefix(spelling, "__") {
			used[spelling] = true
		}
		return true
	}
	for _, imported := range r.Imports {
		if imported.Value != nil {
			syntax.Walk(imported.Value, use)
		}
	}
	for _, statement := range r.Body {
		syntax.Walk(statement, use)
	}
	for _, spelling := range r.order {
		r.Helpers = append(r.Helpers, syntax.Let(r.helpers[spelling].Target, r.helperValue(spelling)))
		if used[spelling] {
			r.HelpersUsed = append(r.HelpersUsed, spelling)
		}
	}
	if len(r.order) > 0 {
		r.HelperCode = r.codeThrough(r.helpers[r.order[len(r.order)-1]])
	}
}

// codeThrough gives the code before the statement that follows a declaration.
func (r *recogniser) codeThrough(last *ast.Binding) string {
	for _, statement := range r.program.Body {
		if statement.Idx0() > last.Idx0() {
			return r.Code[:statement.Idx0()-1]
		}
	}
	return r.Code
}

func (r *recogniser) helperValue(spelling string) ast.Expression {
	value, name := r.helpers[spelling].Initializer, r.helperName(spelling)
	switch {
	case replacedHelpers[name] != "":
		return syntax.Dot(syntax.Identifier(syntax.Hooks, 1), replacedHelpers[name], 1)
	case name == "__toESM": // a project file is its own namespace, and must not be copied
		return syntax.Hook("interop", 1, value)
	}
	return value
}

// lowered gives the node for a call of a helper that stands for syntax, or nil for any other call.
func (r *recogniser) lowered(call *ast.CallExpression) ast.Expression {
	args, at := call.ArgumentList, call.Idx0()
	slot := func() *ast.Identifier { return args[1].(*ast.Identifier) }
	switch name := r.helperName(syntax.NameOf(call.Callee)); {
	case name == "__name":
		return &syntax.Named{Made: syntax.At(args[0].Idx0()), Function: r.expression(args[0]), Name: args[1].(*ast.StringLiteral).Value.String()}
	case name == "__publicField" || name == "__privateAdd":
		field := &syntax.Field{Made: syntax.At(args[1].Idx0()), Object: r.expression(args[0]), Key: r.expression(args[1]), Private: name == "__privateAdd"}
		if len(args) > 2 {
			field.Value = r.expression(args[2])
		}
		return field
	case len(args) > 1 && r.isMark(args[1]) && (name == "__privateGet" && len(args) == 2 || name == "__privateSet"):
		return nil // a setter, or a mistake that the runtime throws for
	case name == "__privateGet" && len(args) == 2:
		return r.private(args)
	case name == "__privateSet" && len(args) == 3:
		return syntax.Assign(r.private(args), r.expression(args[2]))
	case name == "__privateGet": // through a getter
		marked := &syntax.Marked{Made: syntax.At(slot().Idx), Object: r.expression(args[0]), Slot: slot()}
		return syntax.Call(syntax.Dot(args[2], "call", at), slot().Idx, marked)
	case name == "__privateMethod":
		return syntax.Sequence(&syntax.Marked{Made: syntax.At(slot().Idx), Object: r.expression(args[0]), Slot: slot()}, args[2])
	}
	return nil
}

func (r *recogniser) isMark(slot ast.Node) bool { return r.slotKinds[syntax.NameOf(slot)] == "WeakSet" }

func (r *recogniser) private(args []ast.Expression) ast.Expression {
	return &syntax.Private{Made: syntax.At(args[0].Idx0()), Object: r.expression(args[0]), Slot: args[1].(*ast.Identifier)}
}
