package unit

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// Line is a compiled line of the console.
type Line struct {
	*Compiled
	// Specifiers lists all that it imports from, and Names what its import statements declare.
	Specifiers []string
	Names      []ImportedName
}

// ImportedName is one name that an import statement declares. Export is "" for `import * as`.
type ImportedName struct{ Local, Specifier, Export string }

// outOfAsyncCall puts the statements of a line that awaits back at the top level, so that its variables
// are the console's. esbuild takes them only as `(async () => { statements })();`, after its own helpers.
func outOfAsyncCall(body []ast.Statement) []ast.Statement {
	last := len(body) - 1
	function := syntax.ExpressionOf(body[last]).(*ast.CallExpression).Callee.(*ast.ArrowFunctionLiteral)
	return slices.Concat(body[:last], function.Body.(*ast.BlockStatement).List)
}
