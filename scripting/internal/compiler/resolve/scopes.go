package resolve

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file declares variables, and looks names up.

func (r *resolver) add(entry Entry, node ast.Node) {
	*entry.Row() = Row{ID: len(r.Entries), Node: node}
	r.Entries = append(r.Entries, entry)
	r.rows[node] = append(r.rows[node], entry)
}

func (r *resolver) open(kind ScopeKind, node ast.Node) *Scope {
	r.scope = &Scope{Kind: kind, Parent: r.scope, Function: r.function}
	r.add(r.scope, node)
	return r.scope
}

func (r *resolver) close() { r.scope = r.scope.Parent }

func (s *Scope) name(spelling string, variable *Variable) {
	if s.named == nil {
		s.named = map[string]*Variable{}
	}
	s.named[spelling] = variable
}

// declare adds a variable to the present scope, unless it is there already.
func (r *resolver) declare(name *ast.Identifier, kind VariableKind) *Variable {
	spelling := syntax.NameOf(name)
	known := r.scope.named[spelling]
	if known == nil && r.function != nil && r.scope == r.function.Body && (kind == Var || kind == DeclaredFunction) {
		known = r.function.Parameters.named[spelling]
		r.function.Redeclares = r.function.Redeclares || known != nil
	}
	if known != nil {
		known.Assigned, known.Initializer, known.Bare = true, nil, false
		if known.Kind == Parameter || kind == Var {
			return known
		}
		known.Kind = kind
		return known
	}
	variable := &Variable{Name: r.Name(name), Spelling: spelling, Kind: kind, Scope: r.scope, Hidden: spelling[0] == '<'}
	r.add(variable, name)
	r.scope.Variables = append(r.scope.Variables, variable)
	r.scope.name(spelling, variable)
	return variable
}

func (r *resolver) declareAll(target ast.Node, initializer ast.Expression, kind VariableKind) (declared []*Variable) {
	syntax.Targets(target, func(name *ast.Identifier) {
		variable := r.declare(name, kind)
		if ast.Node(name) == target && !variable.Assigned {
			variable.Initializer = initializer
		}
		declared = append(declared, variable)
	})
	if pattern, ok := target.(*ast.ObjectPattern); ok && initializer != nil && kind != Parameter {
		for _, property := range pattern.Properties {
			keyed := property.(*ast.PropertyKeyed)
			if key, literal := syntax.KeyOf(keyed.Key); literal && syntax.NameOf(keyed.Value) != "" {
				r.declared(keyed.Value).Part = syntax.Dot(initializer, key, keyed.Idx0())
			}
		}
	}
	return declared
}

func (r *resolver) declared(name ast.Node) *Variable { return r.lookUp(syntax.NameOf(name), name) }

func kindOf(keyword token.Token) VariableKind {
	if keyword == token.CONST {
		return Const
	}
	return Let
}

func (r *resolver) declareBindings(bindings []*ast.Binding, kind VariableKind) {
	for _, binding := range bindings {
		for _, variable := range r.declareAll(binding.Target, binding.Initializer, kind) {
			variable.Bare = binding.Initializer == nil && variable.Node == ast.Node(binding.Target)
		}
	}
}

// declareLexicals declares what belongs to a block, before any of its statements is looked at.
func (r *resolver) declareLexicals(list []ast.Statement) {
	for _, statement := range list {
		switch n := statement.(type) {
		case *ast.LexicalDeclaration:
			r.declareBindings(n.List, kindOf(n.Token))
		case *ast.FunctionDeclaration:
			r.declare(n.Function.Name, DeclaredFunction).Initializer = n.Function
		}
	}
}

// declareVars declares each var of a function or a file, however deep in blocks it is.
func (r *resolver) declareVars(list []ast.Statement) {
	for _, statement := range list {
		syntax.Walk(statement, func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.VariableStatement, *ast.ForLoopInitializerVarDeclList:
				r.declareBindings(syntax.Bindings(n), Var)
				if node != ast.Node(statement) { // it may run more than once, or never
					r.declareBindings(syntax.Bindings(n), Var)
				}
			case *ast.ForIntoVar:
				for _, variable := range r.declareAll(n.Binding.Target, nil, Var) {
					variable.Assigned = true
				}
			}
			_, isExpression := node.(ast.Expression)
			return !isExpression
		})
	}
}

const (
	argumentsName = "arguments"
	newTargetName = "new.target"
)

func (r *resolver) lookUp(spelling string, node ast.Node) *Variable {
	for scope := r.scope; scope != nil; scope = scope.Parent {
		variable := scope.named[spelling]
		switch {
		case variable == nil:
		case r.outside == nil || scope != r.outside.Parameters && scope != r.outside.Body || r.Placeless(variable.Node):
			return variable
		default:
			r.shadowed = true
		}
		// These are declared on first use, since a function that has them is slower.
		if scope.Kind == ContextScope && (spelling == argumentsName || spelling == newTargetName) {
			variable := &Variable{Name: spelling, Spelling: spelling, Kind: Context, Scope: scope}
			r.add(variable, node)
			scope.Variables = append(scope.Variables, variable)
			scope.name(spelling, variable)
			return variable
		}
	}
	return nil
}

// mention resolves a name. member is what follows its dot, which counts for an import.
func (r *resolver) mention(spelling string, node ast.Node, member string) *Variable {
	variable := r.lookUp(spelling, node)
	if r.shadowed && (variable == nil || variable.Key == "") {
		r.outside.Shadowed = spelling
	}
	r.shadowed = false
	switch {
	case variable == nil:
		r.code.UsesGlobals = r.code.UsesGlobals || spelling == "globalThis"
		r.noteGlobal(spelling, node)
		return nil
	case variable.Kind == Import:
		r.use(Use{variable, member})
		variable.Require.Eager = variable.Require.Eager || r.function == nil && !r.deferred
	case variable.Scope.Local():
		r.capture(variable)
	case variable.Kind != Temporary && variable.Kind != Slot:
		r.use(Use{Variable: variable})
	}
	r.references[node] = variable
	return variable
}

func (r *resolver) noteGlobal(name string, mention ast.Node) {
	if r.Globals == nil {
		r.Globals = map[string]ast.Node{}
	}
	if _, isName := mention.(*ast.Identifier); isName && r.Globals[name] == nil && name != "arguments" {
		r.Globals[name] = mention
	}
}

// capture adds a local variable to the free variables of each function between here and its own.
func (r *resolver) capture(variable *Variable) {
	if !variable.Scope.Local() {
		return
	}
	for inner := r.function; inner != variable.Scope.Function && !slices.Contains(inner.Free, variable); inner = inner.Parent {
		inner.Free = append(inner.Free, variable)
	}
}

type codeUse struct {
	code *Code
	use  Use
}

func (r *resolver) use(use Use) {
	if key := (codeUse{r.code, use}); !r.used[key] {
		r.used[key], r.code.Uses = true, append(r.code.Uses, use)
	}
}

// share notes that the scopes round the present place can outlive their statement.
func (r *resolver) share() {
	for scope := r.scope; scope != nil && !scope.Shared; scope = scope.Parent {
		scope.Shared = true
	}
}
