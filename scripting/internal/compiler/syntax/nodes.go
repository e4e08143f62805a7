// Package syntax is the tree that the compiler's passes share: goja's own, and
// a few nodes for the parts of a class that esbuild has taken apart.
//
// A tree never changes once it is made, so any number of runtimes may read it.
// [Map] gives an edited copy, which shares what was not edited.
package syntax

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
)

// Made is embedded in each node of this package, and makes it one of goja's expressions.
type Made struct{ ast.BadExpression }

// At gives a Made for a node that starts at an offset in the built code.
func At(start file.Idx) Made { return Made{ast.BadExpression{From: start, To: start}} }

// Class is a whole class. It means: declare Self and Temporaries, run Before,
// put Literal in Self, run Setup and then Statics, and give Self.
type Class struct {
	Made
	Name string // as the author wrote it; "" if it has none
	// Self is the variable by which the class's own code names it. Alias is a second spelling of it, or "".
	Self  *ast.Identifier
	Alias string
	// Temporaries hold its private methods, decorators and computed keys.
	Temporaries []*ast.Identifier
	Slots       []*Slot
	Before      []ast.Expression
	// Literal has no name. Its fields are Field nodes in its constructor.
	Literal *ast.ClassLiteral
	Setup   []ast.Expression // makes the private methods, and applies the decorators
	Statics []ast.Expression // the static fields and blocks
	// Decorated is true if it has a decorator that is not one of the engine's own.
	Decorated bool
	// Hoisted is true at the top level of a file, where Self and Temporaries are
	// the file's variables and Statics follow in a statement of their own.
	Hoisted bool
}

// Slot declares a #private field, or the mark that lets an object use the #private methods.
type Slot struct {
	Variable *ast.Identifier
	Name     string // such as "#hp"; "" for a mark
	Static   bool
}

// Statics is the static fields and blocks of a top-level class.
type Statics struct {
	Made
	Self  *ast.Identifier
	Steps []ast.Expression
}

// Field defines one field of an instance or a class.
type Field struct {
	Made
	Object ast.Expression
	// Key is a literal, a variable that holds a computed key, or a Slot's variable.
	Key     ast.Expression
	Private bool
	Value   ast.Expression // nil if it has no initializer
}

// Private is `Object.#name`, and can be assigned to.
type Private struct {
	Made
	Object ast.Expression
	Slot   *ast.Identifier
}

// Marked gives Object, and throws unless it has the mark that a #private method needs.
type Marked struct {
	Made
	Object ast.Expression
	Slot   *ast.Identifier
}

// Helper names one of the functions that esbuild wrote for the file.
type Helper struct {
	Made
	Spelling string
}

// Named is a function with the name that the author's code gives it, which
// esbuild's own naming of variables may not: `const f2 = () => {}` was `const f`.
type Named struct {
	Made
	Function ast.Expression // a literal, or the identifier of a declared function
	Name     string
}

// Deferred is the `type` of a @field, which is worked out once every file has
// run. A script can then name itself, a later class, or one across an import cycle.
type Deferred struct {
	Made
	Value ast.Expression
}
