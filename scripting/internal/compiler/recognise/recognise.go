// Package recognise is the compiler's first pass, and the only pass that knows
// what esbuild writes. It takes esbuild's CommonJS output for one file, and
// gives the file as the author meant it: imports, exports, and statements in
// which each class is in one piece again.
//
// It tells esbuild's code from the author's by the source map, never by
// spelling: an author may well call a variable _a, __name or import_b.
//
// Bundles and recordings hold esbuild's output, so every form that a released
// Filbert stored must stay recognised.
package recognise

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// API is the specifier of the engine's own module.
const API = "filbert"

// File is a recognised file.
type File struct {
	*syntax.Source
	Imports []*Import
	Exports []Export
	// Helpers declares the functions that esbuild wrote for the file, and HelpersUsed names those that Body and Imports still call.
	// HelperCode is the code up to their end, which many files have in common.
	Helpers     []ast.Statement
	HelpersUsed []string
	HelperCode  string
	// Temporaries are variables that esbuild made up, which hold nothing from one statement to the next.
	Temporaries []*ast.Identifier
	// Body is regular: each declaration has one declarator, each branch, loop and arrow has a block, and no property is shorthand.
	Body []ast.Statement
	// Names gives the name of each top-level variable that the source map does not, by spelling.
	Names map[string]string
}

// Import is one import or re-export, in the order written.
type Import struct {
	Specifier string
	At        file.Idx
	// Variable holds the imported file, and Value gives it. Both are nil for `export *`.
	Variable *ast.Identifier
	Value    ast.Expression
	// Named is true if each `Variable.name` is an imported name, which must exist.
	// It is false for `import * as`, which may be asked for what it lacks.
	Named bool
}

// Export is an exported name, and the variable or import that it stands for.
type Export struct {
	Name  string
	Value ast.Expression
}

type recogniser struct {
	*File
	helpers map[string]*ast.Binding // by spelling
	order   []string                // of the helpers
	program *ast.Program
	// slotKinds says of each variable that holds a private slot whether it is a WeakMap or a WeakSet.
	slotKinds map[string]string
	// temporaries holds the variables that esbuild declared for the functions being read, and that no class has claimed.
	temporaries map[string]*ast.Identifier
}

// Recognise reads a parsed file.
func Recognise(source *syntax.Source, program *ast.Program) *File {
	r := &recogniser{
		File:    &File{Source: source, Names: map[string]string{}},
		helpers: map[string]*ast.Binding{}, program: program,
		slotKinds: map[string]string{}, temporaries: map[string]*ast.Identifier{},
	}
	body := slices.DeleteFunc(slices.Clone(program.Body), r.takeHelper)
	body = r.takeExports(body)
	body = slices.DeleteFunc(body, r.takeImport)
	body, r.Temporaries = r.withTemporaries(body)
	r.Body = hoistClasses(slices.DeleteFunc(body, r.takeName))
	r.declareHelpers()
	return r.File
}

// madeUp reports whether esbuild declared a variable, and not the author. The author's
// own name has a place of its own in the source map, after the `var`.
func (r *recogniser) madeUp(declaration *ast.VariableStatement, name ast.Node) bool {
	return r.Placeless(name) || r.Place(name.Idx0()) == r.Place(declaration.Var)
}

// Placeless reports whether a declared name maps to nowhere, or to the file's very first character, where none can be.
func (f *File) Placeless(name ast.Node) bool {
	place := f.Place(name.Idx0())
	return place.Line <= 1 && place.Column <= 1
}

// singleVariable gives the declarator of `var name = value`, or nil.
func singleVariable(statement ast.Statement) (*ast.VariableStatement, *ast.Binding) {
	declaration, ok := statement.(*ast.VariableStatement)
	if !ok || len(declaration.List) != 1 || declaration.List[0].Initializer == nil || syntax.NameOf(declaration.List[0].Target) == "" {
		return nil, nil
	}
	return declaration, declaration.List[0]
}

// takeExports takes out these lines:
//
//	var a_exports = {};
//	__export(a_exports, { Hero: () => Hero, y: () => import_x.x });
//	module.exports = __toCommonJS(a_exports);
func (r *recogniser) takeExports(body []ast.Statement) []ast.Statement {
	var holder string
	body = slices.DeleteFunc(body, func(statement ast.Statement) bool {
		if args := r.helperCall(syntax.ExpressionOf(statement), "__export"); args != nil {
			for _, property := range args[1].(*ast.ObjectLiteral).Value {
				r.export(property.(*ast.PropertyKeyed))
			}
			return true
		}
		assignment, ok := syntax.ExpressionOf(statement).(*ast.AssignExpression)
		if !ok || r.helperCall(assignment.Right, "__toCommonJS") == nil {
			return false
		}
		holder = syntax.NameOf(r.helperCall(assignment.Right, "__toCommonJS")[0])
		return true
	})
	return slices.DeleteFunc(body, func(statement ast.Statement) bool {
		_, binding := singleVariable(statement)
		return binding != nil && syntax.NameOf(binding.Target) == holder
	})
}

func (r *recogniser) export(getter *ast.PropertyKeyed) {
	name, _ := syntax.KeyOf(getter.Key)
	value := getter.Value.(*ast.ArrowFunctionLiteral).Body.(*ast.ExpressionBody).Expression
	r.Exports = append(r.Exports, Export{name, value})
	// esbuild calls the value of `export default` after its file, which may be renamed.
	if spelling := syntax.NameOf(value); name == "default" && strings.HasSuffix(strings.TrimRight(spelling, "0123456789"), "_default") {
		r.Names[spelling] = name
	}
}

// takeImport takes these lines:
//
//	var import_b = require("./b");
//	var ns = __toESM(require("./a"));
//	__reExport(a_exports, require("./star"), module.exports);
func (r *recogniser) takeImport(statement ast.Statement) bool {
	if args := r.helperCall(syntax.ExpressionOf(statement), "__reExport"); args != nil {
		specifier := Required(args[1])
		r.Imports = append(r.Imports, &Import{Specifier: specifier.Value.String(), At: specifier.Idx})
		return true
	}
	declaration, binding := singleVariable(statement)
	if binding == nil {
		return false
	}
	named, specifier := r.madeUp(declaration, binding.Target), Required(binding.Initializer)
	if args := r.helperCall(binding.Initializer, "__toESM"); args != nil {
		specifier = Required(args[0])
	} else if !named {
		return false // the author's own call of require
	}
	if specifier == nil {
		return false
	}
	variable := binding.Target.(*ast.Identifier)
	r.Imports = append(r.Imports, &Import{
		Specifier: specifier.Value.String(), At: specifier.Idx, Variable: variable, Value: r.expression(binding.Initializer),
		Named: named && strings.HasPrefix(syntax.NameOf(variable), "import_"),
	})
	return true
}

// takeName takes the line that names a top-level function whose variable esbuild has renamed.
func (r *recogniser) takeName(statement ast.Statement) bool {
	named, ok := syntax.ExpressionOf(statement).(*syntax.Named)
	if !ok || syntax.NameOf(named.Function) == "" {
		return false
	}
	r.Names[syntax.NameOf(named.Function)] = named.Name
	return true
}

// Required gives the specifier if a node is `require("specifier")`, which is also what `import()` becomes.
func Required(node ast.Node) *ast.StringLiteral {
	call, ok := node.(*ast.CallExpression)
	if !ok || syntax.NameOf(call.Callee) != "require" || len(call.ArgumentList) != 1 {
		return nil
	}
	specifier, _ := call.ArgumentList[0].(*ast.StringLiteral)
	return specifier
}

// Callee gives what a call calls, without the `(0, ...)` that esbuild puts round an import.
func Callee(node ast.Expression) ast.Expression {
	if pair, ok := node.(*ast.SequenceExpression); ok && len(pair.Sequence) == 2 {
		if _, isNumber := pair.Sequence[0].(*ast.NumberLiteral); isNumber {
			return pair.Sequence[1]
		}
	}
	return node
}

// APIName gives the export of the engine's module that an expression names, or "".
// It is for decorators and base classes, where the import cannot be shadowed.
func (f *File) APIName(node ast.Expression) string {
	member, ok := Callee(node).(*ast.DotExpression)
	if !ok {
		return ""
	}
	for _, imported := range f.Imports {
		if imported.Specifier == API && imported.Variable != nil && syntax.NameOf(imported.Variable) == syntax.NameOf(member.Left) {
			return member.Identifier.Name.String()
		}
	}
	return ""
}
