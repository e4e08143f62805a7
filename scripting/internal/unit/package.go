package unit

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file compiles the files that run as they are: those of npm packages, and a project's CommonJS.
//
// A CommonJS file becomes function (module, exports, require, link). An ES module
// becomes a generator, function* (require, link), which stops once in the middle, so that
// every module of an import cycle has its functions and exports before any of them runs:
//
//	link.exports({ area: () => area });
//	import_pi = link.early("import:pi.js");
//	yield;
//	var import_pi = link.namespace("import:pi.js") || __toESM(require("import:pi.js"));
//	function area(r) { return import_pi.default * r * r; }
//
// The loader supplies link:
//
//	exports(getters)      defines the module's own exports
//	early(specifier)      gives an ES module's namespace without running it
//	namespace(specifier)  runs a file, and gives its namespace if it is an ES module
//	exportAll(specifier)  passes on the exports that a file has so far

// ImportPrefix marks the specifiers of a package file that were written as imports, and not as calls of require.
const ImportPrefix = "import:"

// linkName is a parameter that no script can spell.
const linkName = "<link>"

// FixedExport is an export of an ES module that cannot change once the module has run.
// The loader stores its value in place of its getter, which makes calls between files cheap.
type FixedExport struct {
	Name string
	// From and Imported are set for `export { Imported as Name } from From`, which is fixed only if that export is.
	From, Imported string
}

type packageFile struct {
	data     *Data
	compiled *Compiled

	inFunction bool
	// assigned holds the names that some function assigns to. An inner variable of the same
	// name counts too, which costs that export its speed and nothing else.
	assigned map[string]bool
	named    map[string]bool // every identifier
}

// packageFunction wraps a package file in the function that its program gives.
func packageFunction(data *Data, program *ast.Program, compiled *Compiled) *ast.FunctionLiteral {
	p := &packageFile{data: data, compiled: compiled, assigned: map[string]bool{}, named: map[string]bool{}}
	if data.ESModule {
		return p.esModule(program)
	}
	if len(data.Imports) > 0 {
		program.Body = p.visitAll(program.Body)
	}
	return wrap([]string{"module", "exports", "require", linkName}, program.Body, program.DeclarationList)
}

func (p *packageFile) esModule(program *ast.Program) *ast.FunctionLiteral {
	helpers, rest, getters := splitAtExports(program.Body)
	early := []ast.Statement{syntax.Do(callLink("exports", getters))}
	imports := map[string]string{} // the specifier of each import variable
	var body []ast.Statement
	for _, each := range rest {
		if name, specifier := importDeclaration(each); specifier != nil {
			imports[name] = specifier.Value.String()
			early = append(early, syntax.Do(syntax.Assign(syntax.Identifier(name, specifier.Idx), callLink("early", specifier))))
		} else if required := exportAllStatement(each); required != nil {
			passOn := syntax.Do(callLink("exportAll", importedBy(required)))
			early, body = append(early, passOn), append(body, syntax.Do(required))
			each = passOn
		}
		body = append(body, each)
	}
	body = p.visitAll(body)
	p.findFixedExports(getters, imports)
	pause := syntax.Do(&ast.YieldExpression{Yield: 1})
	wrapper := wrap([]string{"require", linkName}, slices.Concat(p.helpersInUse(helpers), early, []ast.Statement{pause}, body), program.DeclarationList)
	wrapper.Generator = true
	return wrapper
}

// splitAtExports takes out the statements that esbuild writes between its helpers and the author's code:
//
//	__export(a_exports, { area: () => area });
//	module.exports = __toCommonJS(a_exports);
func splitAtExports(body []ast.Statement) (helpers, rest []ast.Statement, getters *ast.ObjectLiteral) {
	getters = &ast.ObjectLiteral{LeftBrace: 1}
	at := slices.IndexFunc(body, func(each ast.Statement) bool {
		set, ok := syntax.ExpressionOf(each).(*ast.AssignExpression)
		return ok && callTo(set.Right, "__toCommonJS") != nil
	})
	if at < 1 {
		return nil, body, getters
	}
	helpers, rest = body[:at], body[at+1:]
	if args := callTo(syntax.ExpressionOf(body[at-1]), "__export"); args != nil {
		helpers, getters = helpers[:at-1], args[1].(*ast.ObjectLiteral)
	}
	return helpers, rest, getters
}

// helpersInUse drops the helpers that link has replaced, which a package of many small files would compile for each.
// A helper uses only those above it.
func (p *packageFile) helpersInUse(helpers []ast.Statement) (kept []ast.Statement) {
	for _, each := range slices.Backward(helpers) {
		if declaration, ok := each.(*ast.VariableStatement); ok && len(declaration.List) == 1 {
			if name := syntax.NameOf(declaration.List[0].Target); strings.HasPrefix(name, "__") && !p.named[name] {
				continue
			}
		}
		p.visit(each)
		kept = append(kept, each)
	}
	slices.Reverse(kept)
	return kept
}

// importedBy gives the specifier of require("import:a.js"), or nil for any other node.
func importedBy(node ast.Node) *ast.StringLiteral {
	if args := callTo(node, "require"); len(args) == 1 {
		if specifier, ok := args[0].(*ast.StringLiteral); ok && strings.HasPrefix(specifier.Value.String(), ImportPrefix) {
			return specifier
		}
	}
	return nil
}

// convertedBy gives the specifier of __toESM(require("import:a.js")), or nil for any other node.
func convertedBy(node ast.Node) *ast.StringLiteral {
	if args := callTo(node, "__toESM"); len(args) > 0 {
		return importedBy(args[0])
	}
	return nil
}

func importDeclaration(each ast.Statement) (name string, specifier *ast.StringLiteral) {
	declaration, ok := each.(*ast.VariableStatement)
	if !ok {
		return "", nil
	}
	binding := declaration.List[0]
	specifier = importedBy(binding.Initializer)
	if specifier == nil {
		specifier = convertedBy(binding.Initializer)
	}
	return syntax.NameOf(binding.Target), specifier
}

// exportAllStatement gives the call of require in __reExport(a_exports, require("import:b.js"), module.exports).
func exportAllStatement(each ast.Statement) ast.Expression {
	if args := callTo(syntax.ExpressionOf(each), "__reExport"); len(args) > 1 && importedBy(args[1]) != nil {
		return args[1]
	}
	return nil
}

func callLink(name string, argument ast.Expression) *ast.CallExpression {
	at := argument.Idx0()
	return &ast.CallExpression{Callee: syntax.Dot(syntax.Identifier(linkName, at), name, at), ArgumentList: []ast.Expression{argument}, LeftParenthesis: at, RightParenthesis: at}
}

func (p *packageFile) visitAll(body []ast.Statement) []ast.Statement {
	return syntax.Map(syntax.Block(1, body...), p.visit).(*ast.BlockStatement).List
}

func wrap(parameters []string, body []ast.Statement, variables []*ast.VariableDeclaration) *ast.FunctionLiteral {
	function := syntax.Function(1, parameters, body...)
	function.DeclarationList = variables
	return function
}

// callTo gives the arguments if node calls the function of that name.
func callTo(node ast.Node, name string) []ast.Expression {
	if call, ok := node.(*ast.CallExpression); ok && syntax.NameOf(call.Callee) == name {
		return call.ArgumentList
	}
	return nil
}

// visit notes what the file requires and assigns, and lets an import of an ES module skip esbuild's copy of it.
func (p *packageFile) visit(node ast.Node) ast.Node {
	switch node := node.(type) {
	case *ast.Identifier:
		p.named[syntax.NameOf(node)] = true
		return node
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ClassLiteral, *ast.FunctionDeclaration, *ast.ClassDeclaration:
		outer := p.inFunction
		p.inFunction = true
		defer func() { p.inFunction = outer }()
	case *ast.AssignExpression:
		p.noteAssigned(node.Left)
	case *ast.ForIntoExpression:
		p.noteAssigned(node.Expression)
	case *ast.UnaryExpression:
		if node.Operator == token.INCREMENT || node.Operator == token.DECREMENT {
			p.noteAssigned(node.Operand)
		}
	case *ast.CallExpression:
		if specifier := convertedBy(node); specifier != nil {
			syntax.Each(node, func(child ast.Node) { p.visit(child) })
			return &ast.BinaryExpression{Operator: token.LOGICAL_OR, Left: callLink("namespace", specifier), Right: node}
		}
		if args := callTo(node, "require"); len(args) == 1 {
			p.noteRequired(args[0])
		}
	}
	return syntax.Map(node, p.visit)
}

func (p *packageFile) noteAssigned(target ast.Node) {
	if p.inFunction {
		syntax.Targets(target, func(name *ast.Identifier) { p.assigned[syntax.NameOf(name)] = true })
	}
}

// noteRequired leaves out what the build did not find, such as an optional dependency in a try block.
func (p *packageFile) noteRequired(argument ast.Expression) {
	literal, ok := argument.(*ast.StringLiteral)
	if !ok {
		return
	}
	specifier := literal.Value.String()
	known := slices.ContainsFunc(p.compiled.Requires, func(r Require) bool { return r.Specifier == specifier })
	if !known && p.data.Imports[specifier] != "" {
		p.compiled.Requires = append(p.compiled.Requires, Require{Specifier: specifier})
	}
}

func (p *packageFile) findFixedExports(getters *ast.ObjectLiteral, imports map[string]string) {
	if p.named["eval"] {
		return // it may assign to anything
	}
	for _, property := range getters.Value {
		entry := property.(*ast.PropertyKeyed)
		name, ok := entry.Key.(*ast.StringLiteral)
		if !ok {
			continue
		}
		fixed := FixedExport{Name: name.Value.String()}
		switch value := entry.Value.(*ast.ArrowFunctionLiteral).Body.(*ast.ExpressionBody).Expression.(type) {
		case *ast.Identifier:
			ok = !p.assigned[syntax.NameOf(value)]
		case *ast.DotExpression:
			fixed.From, ok = imports[syntax.NameOf(value.Left)]
			fixed.Imported = value.Identifier.Name.String()
		default:
			ok = false
		}
		if ok {
			p.compiled.FixedExports = append(p.compiled.FixedExports, fixed)
		}
	}
}
