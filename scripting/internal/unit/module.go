package unit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/filbert/filbert/storage/diag"
)

// rewriter moves a file's top-level variables onto a scope object that outlives
// each run of the file, so that old and new code share one copy of each.
//
// It needs no scope analysis, because esbuild renames any inner variable that would shadow an outer one.
type rewriter struct {
	data     *Data
	program  *ast.Program
	compiled *Compiled
	console  bool

	keys     map[string]string // the key on the scope of each top-level name
	imports  map[string]int    // the index in Requires of each import variable
	symbols  map[string]int    // how often each symbol has been written
	privates map[string]string // the property that stands for each #private slot

	hoisted, rest []ast.Statement
	declaring     string    // the top-level name being initialised
	within        *Function // nil at the top level
	inField       bool      // directly in a field initializer of a top-level class
	depth         int       // of functions and blocks
}

func newRewriter(data *Data, program *ast.Program, compiled *Compiled, console bool) *rewriter {
	return &rewriter{
		data: data, program: program, compiled: compiled, console: console,
		keys: map[string]string{}, imports: map[string]int{}, privates: map[string]string{}, symbols: map[string]int{},
	}
}

func (r *rewriter) place(at file.Idx) diag.Place {
	return PlaceOf(r.data.Path, r.program.File.Position(int(at)-r.program.File.Base()))
}

func (r *rewriter) source(node ast.Node) string {
	from, to := int(node.Idx0())-1, int(node.Idx1())-1
	if from < 0 || to < from || to > len(r.data.Code) {
		return ""
	}
	return r.data.Code[from:to]
}

func (r *rewriter) module() *ast.FunctionLiteral {
	var body []ast.Statement
	var exports *ast.ObjectLiteral
	for _, each := range r.program.Body {
		if declared := r.preamble(each, &exports); !declared {
			body = append(body, each)
		}
	}
	for _, each := range body {
		r.declare(each)
	}
	r.export(exports)
	for i := range r.compiled.Variables {
		r.compiled.Variables[i].Key = r.keys[r.compiled.Variables[i].Key]
	}
	r.findPrivates(body)
	for _, each := range body {
		r.topLevel(each)
	}
	if last := len(r.rest) - 1; r.console && last >= 0 {
		if result, ok := body[len(body)-1].(*ast.ExpressionStatement); ok && r.rest[last] == result && callTo(result.Expression, "__name") == nil {
			r.rest[last] = &ast.ReturnStatement{Return: result.Idx0(), Argument: result.Expression}
		}
	}
	run := &ast.ReturnStatement{Return: 1, Argument: function(nil, r.rest, nil)}
	return function([]string{scopeName, hooksName, "require"}, append(r.hoisted, run), r.program.DeclarationList)
}

// preamble takes the statements that esbuild puts before the author's own: its helpers, the exports and the imports.
func (r *rewriter) preamble(each ast.Statement, exports **ast.ObjectLiteral) bool {
	switch node := each.(type) {
	case *ast.VariableStatement:
		binding := node.List[0]
		name := nameOf(binding.Target)
		switch {
		case len(node.List) > 1 || binding.Initializer == nil:
			return false
		case requireIn(binding.Initializer) != nil:
			r.imports[name] = r.require(requireIn(binding.Initializer))
		case replacedHelpers[name]:
			binding.Initializer = dot(identifier(hooksName, 1), name, 1)
		case strings.HasSuffix(name, "_exports") && !slices.Contains(r.data.Own, name):
			return true
		case !strings.HasPrefix(name, "__") || slices.Contains(r.data.Own, name):
			return false
		}
		if name == "__toESM" { // a project file is its own namespace, and must not be copied
			binding.Initializer = callHook("interop", 1, binding.Initializer)
		}
		r.hoisted = append(r.hoisted, each)
		return true
	case *ast.ExpressionStatement:
		if args := callTo(node.Expression, "__export"); args != nil {
			*exports = args[1].(*ast.ObjectLiteral)
			return true
		}
		if args := callTo(node.Expression, "__reExport"); args != nil {
			specifier := requireIn(args[1])
			r.compiled.Requires[r.require(specifier)].Star = true
			r.hoisted = append(r.hoisted, statement(callHook("exportAll", specifier.Idx, specifier)))
			return true
		}
		if set, ok := node.Expression.(*ast.AssignExpression); ok && callTo(set.Right, "__toCommonJS") != nil {
			return true
		}
	}
	return false
}

func requireIn(node ast.Node) *ast.StringLiteral {
	if args := callTo(node, "__toESM"); args != nil {
		node = args[0]
	}
	if args := callTo(node, "require"); len(args) == 1 {
		specifier, _ := args[0].(*ast.StringLiteral)
		return specifier
	}
	return nil
}

func (r *rewriter) require(specifier *ast.StringLiteral) int {
	name := specifier.Value.String()
	index := slices.IndexFunc(r.compiled.Requires, func(known Require) bool { return known.Specifier == name })
	if index < 0 {
		index = len(r.compiled.Requires)
		r.compiled.Requires = append(r.compiled.Requires, Require{Specifier: name, Place: r.place(specifier.Idx)})
	}
	return index
}

var privateMethod = regexp.MustCompile(`_(fn|get|set)\d*$`)

// temporary reports whether esbuild made a variable up for one run of the file.
// Its private methods are not: old code must reach the newest of those.
func (r *rewriter) temporary(binding *ast.Binding) bool {
	name := nameOf(binding.Target)
	return binding.Initializer == nil && strings.HasPrefix(name, "_") && !privateMethod.MatchString(name) && !slices.Contains(r.data.Own, name)
}

func (r *rewriter) declare(each ast.Statement) {
	add := func(name string, initializer ast.Node) {
		if _, known := r.keys[name]; !known {
			variable := Variable{Key: name}
			if initializer != nil {
				variable.Initializer = r.source(initializer)
			}
			r.keys[name], r.compiled.Variables = name, append(r.compiled.Variables, variable)
		}
	}
	bind := func(binding *ast.Binding) {
		for _, name := range boundNames(binding.Target) {
			add(name, binding.Initializer)
		}
	}
	switch node := each.(type) {
	case *ast.FunctionDeclaration:
		add(nameOf(node.Function.Name), nil)
	case *ast.ClassDeclaration:
		add(nameOf(node.Class.Name), nil)
	case *ast.LexicalDeclaration:
		for _, binding := range node.List {
			bind(binding)
		}
	case *ast.VariableStatement:
		for _, binding := range node.List {
			if !r.temporary(binding) {
				bind(binding)
			}
		}
	}
}

// export lets importers read the scope itself. Only an export under another name needs a getter.
func (r *rewriter) export(exports *ast.ObjectLiteral) {
	if exports == nil {
		return
	}
	aliases := &ast.ObjectLiteral{LeftBrace: 1}
	for _, property := range exports.Value {
		entry := property.(*ast.PropertyKeyed)
		name := entry.Key.(*ast.StringLiteral).Value.String()
		r.compiled.Exports[name] = true
		_, isVariable := r.keys[name]
		if isVariable && nameOf(entry.Value.(*ast.ArrowFunctionLiteral).Body.(*ast.ExpressionBody).Expression) == name {
			continue
		}
		if aliases.Value = append(aliases.Value, entry); isVariable {
			r.keys[name] = name + " (not exported)"
		}
	}
	if len(aliases.Value) > 0 {
		// What is only passed on may be a type, which no file has at run time.
		imports := r.imports
		r.imports = nil
		replaceChildren(aliases, r.visit)
		r.imports = imports
		r.hoisted = slices.Insert(r.hoisted, 0, statement(callHook("exportAs", 1, aliases)))
	}
}

func (r *rewriter) topLevel(each ast.Statement) {
	r.declaring = ""
	switch node := each.(type) {
	case *ast.FunctionDeclaration:
		r.hoisted = append(r.hoisted, r.initialise(node.Function.Name, node.Function))
	case *ast.ClassDeclaration:
		r.rest = append(r.rest, r.initialise(node.Class.Name, node.Class))
	case *ast.LexicalDeclaration:
		for _, binding := range node.List {
			r.rest = append(r.rest, r.initialise(binding.Target, binding.Initializer))
		}
	case *ast.VariableStatement:
		for _, binding := range node.List {
			if r.temporary(binding) {
				continue
			}
			for _, name := range boundNames(binding.Target) {
				if !r.console {
					r.hoisted = slices.Insert(r.hoisted, 0, r.initialise(identifier(name, binding.Idx0()), nil))
				}
			}
			if binding.Initializer != nil {
				r.rest = append(r.rest, r.initialise(binding.Target, binding.Initializer))
			}
		}
	default:
		r.rest = append(r.rest, r.visit(each).(ast.Statement))
	}
}

func (r *rewriter) initialise(target, value ast.Expression) ast.Statement {
	if r.declaring = nameOf(target); value == nil {
		value = void(target.Idx0())
	}
	return statement(assign(r.expression(target), r.expression(value)))
}
