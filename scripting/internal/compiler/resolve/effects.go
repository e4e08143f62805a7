package resolve

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/filbert/filbert/scripting/internal/compiler/recognise"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

var (
	// These built-ins only read their arguments, or make a new value of them.
	harmlessGlobals = strings.Fields("Number String Boolean BigInt parseInt parseFloat isNaN isFinite Map Set WeakMap WeakSet Array Error RegExp Float32Array Float64Array Int32Array Uint8Array")
	harmlessStatics = strings.Fields("Object.keys Object.values Object.entries Array.isArray Number.isInteger Number.isFinite Number.isNaN")
	lookups         = strings.Fields("Scene.find Scene.tagged Scene.scripts")
	// These are methods of entities and scripts. A project is not likely to give another its name.
	memberLookups = strings.Fields("getScript getComponent hasTag")
	valueClasses  = strings.Fields("Vec2 Vec3 Vec4 Quat Color")
)

// IsValueClass reports whether an expression names one of the engine's vector, rotation or colour classes.
func (f *File) IsValueClass(node ast.Expression) bool {
	return slices.Contains(valueClasses, f.APIName(node))
}

// Effectless reports whether working an expression out can change nothing. It looks into
// the functions, methods and getters of its own file, and says no to any other call.
func (f *File) Effectless(node ast.Node) bool {
	return (&effects{File: f, assumed: map[*Function]bool{}}).none(node, nil)
}

// OnlyLooks is Effectless for code that runs in a whole world, and so may also look entities and scripts up.
func (f *File) OnlyLooks(node ast.Node) bool {
	return (&effects{File: f, assumed: map[*Function]bool{}, looks: true}).none(node, nil)
}

type effects struct {
	*File
	assumed map[*Function]bool // being looked into, or found harmless
	looks   bool
}

// none lets the function that a node is in, which may be nil, assign to its own variables.
func (e *effects) none(root ast.Node, within *Function) bool {
	harmless := true
	own := func(target ast.Node) bool {
		variable := e.references[target]
		return within != nil && variable != nil && variable.Scope.Function == within
	}
	syntax.Walk(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
			return false // making one runs nothing
		case *ast.AssignExpression:
			harmless = harmless && own(n.Left)
		case *ast.UnaryExpression:
			writes := n.Operator == token.INCREMENT || n.Operator == token.DECREMENT || n.Operator == token.DELETE
			harmless = harmless && (!writes || own(n.Operand))
		case *ast.CallExpression:
			harmless = harmless && e.harmlessCallee(n.Callee)
		case *ast.NewExpression:
			harmless = harmless && (e.harmlessGlobal(n.Callee) || e.IsValueClass(n.Callee))
		case *ast.DotExpression:
			harmless = harmless && e.harmlessMembers(n.Identifier.Name.String(), ast.PropertyKindGet)
		case *ast.BracketExpression:
			harmless = harmless && e.harmlessRead(n.Member)
		case *ast.ObjectPattern:
			for _, property := range n.Properties {
				harmless = harmless && e.harmlessRead(property.(*ast.PropertyKeyed).Key)
			}
		case *ast.TemplateLiteral:
			harmless = harmless && n.Tag == nil
		// A spread or a loop may use up an iterator.
		case *ast.AwaitExpression, *ast.YieldExpression, *ast.ForIntoExpression, *ast.ForOfStatement, *ast.SpreadElement, *ast.ArrayPattern, *syntax.Class, *syntax.Field:
			harmless = false
		}
		return harmless
	})
	return harmless
}

func (e *effects) harmlessGlobal(callee ast.Expression) bool {
	return e.references[callee] == nil && slices.Contains(harmlessGlobals, syntax.NameOf(callee))
}

func (e *effects) harmlessCallee(callee ast.Expression) bool {
	callee = recognise.Callee(callee)
	if variable := e.references[callee]; variable != nil {
		function := Find[*Function](e.File, syntax.Unnamed(variable.Initializer))
		return !variable.Assigned && variable.Kind != Parameter && function != nil && e.harmlessFunction(function)
	}
	member, isMember := callee.(*ast.DotExpression)
	if !isMember {
		return e.harmlessGlobal(callee)
	}
	name := member.Identifier.Name.String()
	if e.looks && (slices.Contains(lookups, e.APIName(member.Left)+"."+name) || slices.Contains(memberLookups, name) && e.harmlessMembers(name, ast.PropertyKindMethod)) {
		return true
	}
	if _, onThis := member.Left.(*ast.ThisExpression); onThis {
		declared := slices.ContainsFunc(e.Functions, func(function *Function) bool { return function.Method != nil && function.OwnName == name })
		return declared && e.harmlessMembers(name, ast.PropertyKindMethod)
	}
	global := syntax.NameOf(member.Left)
	return e.references[member.Left] == nil && (global == "Math" && name != "random" || slices.Contains(harmlessStatics, global+"."+name))
}

// harmlessRead looks into the getters that a key means, if it is written out.
func (e *effects) harmlessRead(key ast.Expression) bool {
	name, literal := syntax.KeyOf(key)
	return !literal || e.harmlessMembers(name, ast.PropertyKindGet)
}

// harmlessMembers looks into every method or getter that a name could mean.
func (e *effects) harmlessMembers(name string, kind ast.PropertyKind) bool {
	return !slices.ContainsFunc(e.Functions, func(function *Function) bool {
		return function.OwnName == name && function.Kind == kind && !e.harmlessFunction(function)
	})
}

func (e *effects) harmlessFunction(function *Function) bool {
	if e.assumed[function] {
		return true
	}
	e.assumed[function] = true
	parameters, body := Parts(function.Node)
	return !function.Async && !function.Generator && e.none(parameters, function) && e.none(body, function)
}

// Constant reports whether an expression is made of literals and operators alone, as `-2 * 60` is.
func Constant(node ast.Node) bool {
	constant := node != nil
	if constant {
		syntax.Walk(node, func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.NumberLiteral, *ast.StringLiteral, *ast.BooleanLiteral, *ast.NullLiteral, *ast.BinaryExpression, *ast.UnaryExpression:
			case *ast.TemplateLiteral:
				constant = constant && n.Tag == nil
			default:
				constant = false
			}
			return constant
		})
	}
	return constant
}

// UsesThis reports whether an expression mentions the this or super of the function that it is in.
func UsesThis(root ast.Node) (found bool) {
	syntax.Walk(root, func(node ast.Node) bool {
		switch node.(type) {
		case *ast.ThisExpression, *ast.SuperExpression:
			found = true
		case *ast.FunctionLiteral:
			return false
		}
		return !found
	})
	return found
}
