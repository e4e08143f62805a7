package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/filbert/filbert/scripting/internal/compiler/recognise"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

type resolver struct {
	*File
	place
	used map[codeUse]bool
	// outside is the constructor whose field initializer is being read, which cannot see that constructor's variables.
	outside  *Function
	shadowed bool // the last look-up passed over one of them
}

// place is where in the file the resolver is.
type place struct {
	scope     *Scope
	function  *Function
	statement *Statement
	code      *Code // of the function, or else of the statement
	path      []ast.Node
	inFinally bool
	deferred  bool
}

// Resolve makes the tables of a recognised file.
func Resolve(recognised *recognise.File) *File {
	// Growing the tables from nothing takes as long as filling them. Code has about one row to a line.
	rows := strings.Count(recognised.Code[len(recognised.HelperCode):], "\n")
	r := &resolver{used: map[codeUse]bool{}, File: &File{
		File: recognised, Members: map[string]int{}, SuperMembers: map[string]int{}, Values: map[string]bool{},
		Entries: make([]Entry, 0, rows), references: make(map[ast.Node]*Variable, rows), rows: make(map[ast.Node][]Entry, rows),
	}}
	r.Top = r.open(TopScope, syntax.Block(1, r.Body...))
	r.declareImports()
	for _, name := range r.Temporaries {
		r.declare(name, Temporary).Hidden = true
	}
	r.declareLexicals(r.Body)
	r.declareVars(r.Body)
	r.resolveExports()
	r.giveKeys()
	for i, node := range r.Body {
		r.statement = &Statement{Index: i}
		r.add(r.statement, node)
		r.Statements, r.code = append(r.Statements, r.statement), &r.statement.Code
		r.visit(node)
	}
	return r.File
}

func (r *resolver) require(specifier string, at ast.Node) *Require {
	index := slices.IndexFunc(r.Requires, func(known *Require) bool { return known.Specifier == specifier })
	if index >= 0 {
		return r.Requires[index]
	}
	required := &Require{Specifier: specifier, Place: r.Place(at.Idx0())}
	r.Requires = append(r.Requires, required)
	return required
}

func (r *resolver) declareImports() {
	for _, imported := range r.Imports {
		required := r.require(imported.Specifier, syntax.Text("", imported.At))
		if imported.Variable == nil {
			required.Star = true
			continue
		}
		variable := r.declare(imported.Variable, Import)
		variable.Require, variable.Hidden = required, imported.Named
	}
}

// resolveExports counts as no use of an import: what is only passed on may be a type, which no file has at run time.
func (r *resolver) resolveExports() {
	for _, export := range r.Exports {
		syntax.Walk(export.Value, func(node ast.Node) bool {
			if variable := r.Top.named[syntax.NameOf(node)]; variable != nil {
				r.references[node] = variable
			}
			return true
		})
	}
}

// giveKeys puts the top-level variables on the scope object, which importers read too.
// A variable has its own name there, unless that is the name of some other export.
func (r *resolver) giveKeys() {
	exported := map[string]*Variable{}
	for _, export := range r.Exports {
		exported[export.Name] = r.references[export.Value]
	}
	for _, variable := range r.Top.Variables {
		if variable.Kind == Import || variable.Kind == Temporary {
			continue
		}
		if name := r.Names[variable.Spelling]; name != "" {
			variable.Name = name
		}
		key := variable.Name
		if other, taken := exported[key]; taken && other != variable {
			key += " (not exported)"
		}
		r.keep(variable, key)
	}
}

func (r *resolver) keep(variable *Variable, key string) {
	for r.used[codeUse{use: Use{Member: key}}] {
		key += "'"
	}
	r.used[codeUse{use: Use{Member: key}}] = true
	variable.Key, r.Variables = key, append(r.Variables, variable)
}

func (r *resolver) children(node ast.Node) { syntax.Each(node, r.visit) }

func (r *resolver) visit(node ast.Node) {
	if _, isStatement := node.(ast.Statement); isStatement {
		r.visitStatement(node)
		return
	}
	switch n := node.(type) {
	case *ast.Identifier:
		r.mention(syntax.NameOf(n), n, "")
	case *ast.MetaProperty:
		r.mention(newTargetName, n, "")
	case *ast.ThisExpression, *ast.SuperExpression:
		r.noteContext(n)
	case *ast.StringLiteral:
		const longestName = 24
		if len(n.Value) <= longestName {
			r.Values[n.Value.String()] = true
		}
	case *ast.DotExpression:
		r.Values[n.Identifier.Name.String()] = true
		r.member(n, "")
	case *ast.CallExpression:
		r.call(n)
	case *ast.AssignExpression:
		r.children(n)
		r.assigned(n.Left)
	case *ast.UnaryExpression:
		r.children(n)
		if n.Operator == token.INCREMENT || n.Operator == token.DECREMENT || n.Operator == token.DELETE {
			r.assigned(n.Operand)
		}
	case *ast.ForIntoExpression:
		r.children(n)
		r.assigned(n.Expression)
	case *ast.Binding:
		r.binding(n)
	case *ast.ForDeclaration:
		r.pattern(n.Target)
	case *ast.PropertyKeyed:
		r.property(n)
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		r.visitFunction(n, &Function{})
	case *syntax.Named:
		if syntax.IsFunction(n.Function) {
			r.visitFunction(n.Function, &Function{OwnName: n.Name})
		} else {
			r.visit(n.Function)
		}
	case *syntax.Field:
		r.visitField(n)
	case *syntax.Private:
		r.children(n)
		if slot := r.references[n.Slot]; slot.Class.Brand != nil {
			r.capture(slot.Class.Brand)
		}
	case *syntax.Class:
		r.visitClass(n)
	case *syntax.Statics:
		r.visitStatics(n)
	case *syntax.Deferred:
		r.deferred = true
		r.visit(n.Value)
		r.deferred = false
	default:
		r.children(node)
	}
}

func (r *resolver) noteContext(node ast.Node) {
	_, isSuper := node.(*ast.SuperExpression)
	for function := r.function; function != nil; function = function.Parent {
		function.UsesThis, function.UsesSuper = true, function.UsesSuper || isSuper
		if !function.Arrow {
			return
		}
	}
}

// member resolves `left.name`, which `.next` follows unless next is "".
func (r *resolver) member(dot *ast.DotExpression, next string) {
	name := dot.Identifier.Name.String()
	r.Members[name]++
	if _, afterSuper := dot.Left.(*ast.SuperExpression); afterSuper {
		r.SuperMembers[name]++
	}
	switch left := dot.Left.(type) {
	case *ast.DotExpression:
		r.member(left, name)
	case *ast.Identifier:
		if variable := r.mention(syntax.NameOf(left), left, name); variable != nil && variable.Kind == Import && variable.Hidden {
			variable.Require.Uses = append(variable.Require.Uses, NamedUse{name, next, cmp.Or(r.MappedName(dot.Identifier.Idx), name), r.Place(dot.Identifier.Idx)})
		}
	default:
		r.visit(left)
	}
}

var (
	schedulingMethods = []string{"after", "every", "wait", "on", "start", "tween"}
	schedulingGlobals = []string{"setTimeout", "setInterval"}
)

func (r *resolver) call(call *ast.CallExpression) {
	name := syntax.NameOf(call.Callee)
	if method, ok := call.Callee.(*ast.DotExpression); ok {
		r.member(method, "")
		_, isSuper := method.Left.(*ast.SuperExpression)
		if name := method.Identifier.Name.String(); slices.Contains(schedulingMethods, name) && !isSuper {
			r.addCall(call, name)
		}
	} else {
		r.visit(call.Callee)
	}
	if name != "" && r.references[call.Callee] == nil {
		switch specifier := recognise.Required(call); {
		case specifier != nil:
			r.require(specifier.Value.String(), specifier)
		case name == "eval":
			r.Evals = true
			for function := r.function; function != nil; function = function.Parent {
				function.Evals = true
			}
		case name == "Symbol" && r.function == nil && r.scope.Kind != BlockScope:
			r.add(&Symbol{}, call)
		case slices.Contains(schedulingGlobals, name):
			r.addCall(call, name)
		}
	}
	for _, argument := range call.ArgumentList {
		r.visit(argument)
	}
}

func (r *resolver) addCall(node *ast.CallExpression, name string) {
	call := &Call{Name: name, Function: r.function, Scope: r.scope}
	r.add(call, node)
	r.Calls = append(r.Calls, call)
}

func (r *resolver) assigned(target ast.Expression) {
	syntax.Targets(target, func(name *ast.Identifier) {
		if variable := r.references[name]; variable != nil {
			variable.Assigned = true
		}
	})
	root := target
	for {
		if dot, ok := root.(*ast.DotExpression); ok {
			root = dot.Left
		} else if index, ok := root.(*ast.BracketExpression); ok {
			root = index.Left
		} else {
			break
		}
	}
	if syntax.NameOf(root) != "" && r.references[root] == nil {
		r.code.UsesGlobals = true
	}
}

func (r *resolver) binding(binding *ast.Binding) {
	r.pattern(binding.Target)
	if binding.Initializer != nil {
		r.visit(binding.Initializer)
	}
}

// pattern resolves what a declaration binds. Its names are not uses, and its defaults assign nothing.
func (r *resolver) pattern(node ast.Node) {
	switch n := node.(type) {
	case *ast.Identifier:
		variable := r.declared(n)
		r.references[n] = variable
		if variable.Scope.Kind == CatchScope && variable.Node != node && r.function == nil {
			variable = r.Top.named[variable.Spelling] // that `catch (e) { var e; }` declares
		}
		if variable.Key != "" && !slices.Contains(r.statement.Declares, variable) {
			r.statement.Declares, variable.Declaration = append(r.statement.Declares, variable), cmp.Or(variable.Declaration, r.statement)
		}
	case *ast.AssignExpression:
		r.pattern(n.Left)
		r.visit(n.Right)
	case *ast.PropertyKeyed:
		r.visit(n.Key)
		r.pattern(n.Value)
	case *ast.Binding:
		r.binding(n)
	default:
		syntax.Each(node, r.pattern)
	}
}

func (r *resolver) property(property *ast.PropertyKeyed) {
	if property.Kind == ast.PropertyKindValue {
		r.children(property)
		return
	}
	name, _ := syntax.KeyOf(property.Key)
	if property.Computed {
		r.visit(property.Key)
	}
	r.visitFunction(property.Value, &Function{OwnName: name, Kind: property.Kind, InObject: true})
}
