package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// Parts gives the parameters of a function or an arrow, and its body.
func Parts(function ast.Node) (*ast.ParameterList, *ast.BlockStatement) {
	if arrow, ok := function.(*ast.ArrowFunctionLiteral); ok {
		return arrow.ParameterList, arrow.Body.(*ast.BlockStatement)
	}
	literal := function.(*ast.FunctionLiteral)
	return literal.ParameterList, literal.Body
}

const closurePrefix = "a closure in "

func (r *resolver) reportName(function *Function) string {
	switch {
	case function.Class != nil:
		return cmp.Or(function.Class.Name, "a class") + "." + cmp.Or(function.OwnName, "[computed]")
	case function.OwnName != "" && r.function != nil && r.function.Constructor:
		return r.function.Class.Name + "." + function.OwnName
	case function.OwnName != "":
		return function.OwnName
	case r.function != nil:
		return closurePrefix + strings.TrimPrefix(r.function.Name, closurePrefix)
	case len(r.statement.Declares) > 0:
		return closurePrefix + strings.Trim(r.statement.Declares[0].Name, "<>")
	}
	return "a closure at the top level"
}

// visitFunction fills in a function of which the caller knows the name and the owner.
func (r *resolver) visitFunction(node ast.Node, function *Function) {
	function.Name, function.Parent, function.Statement, function.Outer = r.reportName(function), r.function, r.statement, r.scope
	r.add(function, node)
	r.Functions, r.statement.Functions = append(r.Functions, function), append(r.statement.Functions, function)
	if !function.Declared {
		r.share()
	}
	outer := r.place
	r.place = place{scope: r.scope, function: function, statement: r.statement, code: &function.Code}
	defer func() { r.place = outer }()
	if literal, ok := node.(*ast.FunctionLiteral); ok {
		function.Source, function.Async, function.Generator = literal.Source, literal.Async, literal.Generator
		if literal.Name != nil && r.references[literal.Name] == nil { // an expression, not a declaration
			r.open(NameScope, node)
			r.declare(literal.Name, OwnName)
		}
		r.open(ContextScope, node)
	} else {
		arrow := node.(*ast.ArrowFunctionLiteral)
		function.Source, function.Async, function.Arrow = arrow.Source, arrow.Async, true
	}
	parameters, body := Parts(node)
	function.Parameters = r.open(ParameterScope, parameters)
	for _, parameter := range parameters.List {
		r.declareAll(parameter.Target, parameter.Initializer, Parameter)
	}
	if parameters.Rest != nil {
		r.declareAll(parameters.Rest, nil, Parameter)
	}
	made := len(r.Functions)
	r.pattern(parameters)
	closures := len(r.Functions) > made
	function.Body = r.open(BlockScope, body)
	r.declareLexicals(body.List)
	r.declareVars(body.List)
	r.path = []ast.Node{body}
	r.children(body)
	function.Tangled = closures && function.Redeclares || function.Evals && !Plain(parameters)
}

// Plain reports whether each parameter is a bare name.
func Plain(parameters *ast.ParameterList) bool {
	return (parameters.Rest == nil || syntax.NameOf(parameters.Rest) != "") && !slices.ContainsFunc(parameters.List, func(parameter *ast.Binding) bool {
		return parameter.Initializer != nil || syntax.NameOf(parameter.Target) == ""
	})
}

func (r *resolver) visitClass(node *syntax.Class) {
	r.checkInnerName(node)
	class := &Class{Name: node.Name, Syntax: node, Statement: r.statement}
	r.add(class, node)
	r.Classes = append(r.Classes, class)
	class.Scope = r.open(ClassScope, node)
	defer r.close()
	if node.Hoisted {
		class.Self, r.statement.Class, r.statement.Defines = r.statement.Declares[0], class, true
		class.Scope.name(syntax.NameOf(node.Self), class.Self)
	} else {
		class.Self = r.declare(node.Self, ClassPart)
	}
	class.Self.Class, class.Self.Hidden, r.references[node.Self] = class, true, class.Self
	if node.Alias != "" {
		class.Scope.name(node.Alias, class.Self)
	}
	for _, name := range node.Temporaries {
		variable := r.declare(name, ClassPart)
		variable.Class, variable.Hidden = class, true
		if node.Hoisted {
			r.keep(variable, class.Self.Key+variable.Name)
		}
	}
	for _, slot := range node.Slots {
		r.declareSlot(class, slot)
	}
	for _, part := range node.Before {
		r.visit(part)
	}
	if node.Literal.SuperClass != nil {
		r.visit(node.Literal.SuperClass)
	}
	for _, element := range node.Literal.Body {
		r.visitElement(class, element)
	}
	for _, part := range node.Setup {
		r.visit(part)
	}
	r.staticSteps(class, node.Statics)
}

// checkInnerName refuses a class that hides one of the author's variables. esbuild calls Hero _Hero inside itself, and
// keeps that spelling in a class that calls eval, even if the author has a _Hero. Package unit makes the panic an error.
func (r *resolver) checkInnerName(class *syntax.Class) {
	inner := "_" + class.Name
	if class.Name == "" || class.Alias != inner && syntax.NameOf(class.Self) != inner {
		return
	}
	if other := r.lookUp(inner, class); other != nil && !other.Hidden && callsEval(class) {
		panic(fmt.Errorf("class %s calls eval, and so cannot be kept apart from the variable %s; rename one", class.Name, inner))
	}
}

func callsEval(root ast.Node) (found bool) {
	syntax.Walk(root, func(node ast.Node) bool {
		call, ok := node.(*ast.CallExpression)
		found = found || ok && syntax.NameOf(call.Callee) == "eval"
		return !found
	})
	return found
}

func (r *resolver) declareSlot(class *Class, slot *syntax.Slot) {
	declare := func(slot *syntax.Slot) *Variable {
		variable := r.declare(slot.Variable, Slot)
		variable.Class, variable.Hidden, variable.Name = class, true, slot.Name
		class.Slots = append(class.Slots, &PrivateSlot{slot, variable})
		return variable
	}
	if !slot.Static && class.Brand == nil {
		class.Brand = declare(&syntax.Slot{Variable: syntax.Identifier("<brand>", class.Syntax.From)})
	}
	if !slot.Static && slot.Name == "" { // the brand is the mark for private methods too
		class.Scope.name(syntax.NameOf(slot.Variable), class.Brand)
		return
	}
	declare(slot)
}

func (r *resolver) visitElement(class *Class, element ast.ClassElement) {
	method, ok := element.(*ast.MethodDefinition)
	if !ok { // esbuild leaves the bare name of a parameter property
		r.children(element)
		return
	}
	function := &Function{Class: class, Method: method, Kind: method.Kind, Declared: class.Syntax.Hoisted}
	if method.Computed {
		r.visit(method.Key)
	} else {
		function.OwnName, _ = syntax.KeyOf(method.Key)
		function.Constructor = function.OwnName == "constructor" && !method.Static
	}
	r.visitFunction(method.Body, function)
	if !function.Constructor {
		class.Methods = append(class.Methods, function)
		return
	}
	class.Constructor = function
	for _, statement := range method.Body.Body.List {
		r.findFields(class, statement)
	}
}

// visitField resolves an initializer where the author wrote it, outside the constructor that esbuild has
// moved it into. It matters only in a file with an eval, where esbuild dare not rename a variable that shadows another.
func (r *resolver) visitField(field *syntax.Field) {
	home := r.function.Home()
	if name, ok := field.Value.(*ast.Identifier); ok && home != nil {
		if parameter := home.Parameters.named[syntax.NameOf(name)]; parameter != nil && r.PlaceOf(parameter) == r.Place(name.Idx) {
			home = nil // it is a parameter property
		}
	}
	outer := r.outside
	if home != nil && home.Constructor {
		r.outside = home
	}
	r.children(field)
	r.outside = outer
}

// findFields lists the fields that one statement of a constructor defines.
func (r *resolver) findFields(class *Class, statement ast.Statement) {
	if assignment, ok := Head(statement).(*ast.AssignExpression); ok && assignment.Operator == token.ASSIGN {
		if _, plain := statement.(*ast.ExpressionStatement); plain {
			if name := r.OwnMember(assignment.Left); name != "" {
				class.Fields = append(class.Fields, r.addField(&Field{Class: class, Name: name, Value: assignment.Right, Set: true}, assignment))
			}
		}
	}
	// With more than one call of super, they are in an arrow that stands for it.
	syntax.Walk(statement, func(node ast.Node) bool {
		field, isField := node.(*syntax.Field)
		if isField && field.Private {
			class.LastPrivate = field
		}
		if isField && !r.isMark(field) {
			class.Fields = append(class.Fields, r.field(class, field))
		}
		_, isClass := node.(*syntax.Class)
		return !isField && !isClass
	})
}

// ImportedName gives the use that a node is, if it reads one name of an imported file.
func (f *File) ImportedName(node ast.Node) (Use, bool) {
	if dot, isDot := node.(*ast.DotExpression); isDot {
		if from := f.Variable(dot.Left); from != nil && from.Kind == Import {
			return Use{Variable: from, Member: dot.Identifier.Name.String()}, true
		}
	}
	return Use{}, false
}

// OwnMember gives "hp" for `this.hp` and "#hp" for `this.#hp`, or "" for anything else.
func (f *File) OwnMember(node ast.Node) string {
	switch member := node.(type) {
	case *ast.DotExpression:
		if _, own := member.Left.(*ast.ThisExpression); own {
			return member.Identifier.Name.String()
		}
	case *syntax.Private:
		if _, own := member.Object.(*ast.ThisExpression); own {
			return f.references[member.Slot].Name
		}
	}
	return ""
}

func (r *resolver) isMark(field *syntax.Field) bool {
	return field.Private && r.references[field.Key].Name == ""
}

func (r *resolver) field(class *Class, node *syntax.Field) *Field {
	field := &Field{Class: class, Value: node.Value}
	if node.Private {
		field.Name = r.references[node.Key].Name
	} else {
		field.Name, _ = syntax.KeyOf(node.Key)
	}
	return r.addField(field, node)
}

func (r *resolver) addField(field *Field, node ast.Node) *Field {
	r.add(field, node)
	return field
}

// visitStatics resolves the statics of a top-level class in that class's scope.
func (r *resolver) visitStatics(node *syntax.Statics) {
	class := r.mention(syntax.NameOf(node.Self), node.Self, "").Class
	r.statement.Class, r.scope = class, class.Scope
	r.staticSteps(class, node.Steps)
	r.close()
}

func (r *resolver) staticSteps(class *Class, steps []ast.Expression) {
	for _, step := range steps {
		r.visit(step)
		if sequence, ok := step.(*ast.SequenceExpression); ok { // with a decorator's initializers after it
			step = sequence.Sequence[0]
		}
		if field, ok := step.(*syntax.Field); ok {
			class.Statics = append(class.Statics, r.field(class, field))
		}
	}
}

// Formerly gives the names in a class's `static formerly`, which a reload needs before that line has run.
func (c *Class) Formerly() (names []string) {
	index := slices.IndexFunc(c.Statics, func(field *Field) bool { return field.Name == "formerly" })
	if index < 0 || c.Statics[index].Value == nil {
		return nil
	}
	syntax.Walk(c.Statics[index].Value, func(node ast.Node) bool {
		if literal, ok := node.(*ast.StringLiteral); ok {
			names = append(names, literal.Value.String())
		}
		return true
	})
	return names
}
