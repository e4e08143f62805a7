package recognise

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file finds the pieces that esbuild makes of one class. As statements, they are:
//
//	_hp_dec = [field];                before: decorators and computed keys
//	const _Hero = class _Hero { };    the literal, in a variable for its own code
//	_mana = new WeakMap();            after: private members, decorators and statics
//	__name(_Hero, "Hero");
//	let Hero = _Hero;                 the author's variable
//
// As an expression, they are `(before, _a = class { }, after, _a)`. Any part but the literal may be missing.

type classParts struct {
	before, after []ast.Expression
	literal       *ast.ClassLiteral
	self          *ast.Identifier
}

// classStatement gives one declaration for list[from:to], if list[at] declares a class. from is not before earliest.
func (r *recogniser) classStatement(list []ast.Statement, earliest, at int) (declaration ast.Statement, from, to int) {
	var parts classParts
	like := list[at]
	if declared, ok := like.(*ast.ClassDeclaration); ok {
		parts.literal, parts.self, like = declared.Class, declared.Class.Name, syntax.Let(declared.Class.Name, nil)
	} else if bindings := syntax.Bindings(like); len(bindings) == 1 {
		parts.literal, _ = bindings[0].Initializer.(*ast.ClassLiteral)
		parts.self, _ = bindings[0].Target.(*ast.Identifier)
	}
	if parts.literal == nil || parts.self == nil {
		return nil, 0, 0
	}
	// Whatever esbuild moved out of the class still has its place inside it.
	end := r.Place(parts.literal.RightBrace)
	inside := func(statement ast.Statement) bool {
		place := r.Place(statement.Idx0())
		return place.Line < end.Line || place.Line == end.Line && place.Column <= end.Column
	}
	for to = at + 1; to < len(list) && syntax.ExpressionOf(list[to]) != nil && inside(list[to]); to++ {
		parts.after = append(parts.after, syntax.ExpressionOf(list[to]))
	}
	if _, declared := list[at].(*ast.ClassDeclaration); !declared && len(parts.after) == 0 {
		return nil, 0, 0 // the author's own `const a = class {}`
	}
	variable := syntax.Identifier(syntax.NameOf(parts.self), parts.self.Idx)
	if to < len(list) && inside(list[to]) {
		if bindings := syntax.Bindings(list[to]); len(bindings) == 1 && syntax.NameOf(bindings[0].Initializer) == syntax.NameOf(parts.self) {
			like, variable = list[to], bindings[0].Target.(*ast.Identifier)
			to++
			if to < len(list) {
				list[to] = exportedAs(list[to], parts.self, variable)
			}
		}
	}
	for from = at; from > earliest && r.prepares(syntax.ExpressionOf(list[from-1]), parts); from-- {
		parts.before = slices.Insert(parts.before, 0, syntax.ExpressionOf(list[from-1]))
	}
	return redeclare(like, &ast.Binding{Target: variable, Initializer: r.class(parts)}), from, to
}

// exportedAs has the `N.Hero = _Hero;` that follows a class in a namespace use the author's variable.
func exportedAs(statement ast.Statement, self, variable *ast.Identifier) ast.Statement {
	assignment, ok := syntax.ExpressionOf(statement).(*ast.AssignExpression)
	if !ok || syntax.NameOf(assignment.Right) != syntax.NameOf(self) {
		return statement
	}
	return syntax.Do(syntax.Assign(assignment.Left, syntax.Identifier(syntax.NameOf(variable), assignment.Right.Idx0())))
}

// assignedTemporary gives the spelling of the temporary that an expression starts by assigning, or "".
func (r *recogniser) assignedTemporary(node ast.Expression) string {
	if sequence, ok := node.(*ast.SequenceExpression); ok {
		node = sequence.Sequence[0]
	}
	assignment, ok := node.(*ast.AssignExpression)
	if !ok || r.temporaries[syntax.NameOf(assignment.Left)] == nil {
		return ""
	}
	return syntax.NameOf(assignment.Left)
}

// prepares reports whether an expression fills a temporary that the class reads.
func (r *recogniser) prepares(node ast.Expression, parts classParts) (read bool) {
	spelling := r.assignedTemporary(node)
	if spelling == "" {
		return false
	}
	for _, part := range append([]ast.Expression{parts.literal}, parts.after...) {
		syntax.Walk(part, func(node ast.Node) bool {
			read = read || syntax.NameOf(node) == spelling
			return !read
		})
	}
	return read
}

// sequence recognises `(a, b, c)`, any stretch of which may be a class.
func (r *recogniser) sequence(sequence *ast.SequenceExpression) ast.Expression {
	var items []ast.Expression
	list, done := sequence.Sequence, 0
	flush := func(until int) {
		for _, item := range list[done:until] {
			items = append(items, r.expression(item))
		}
	}
	for i := 0; i < len(list); i++ {
		parts, to := r.classItems(list, i)
		if parts.literal == nil {
			continue
		}
		from := i
		for from > done && r.prepares(list[from-1], parts) {
			from--
		}
		parts.before = list[from:i]
		flush(from)
		items = append(items, r.class(parts))
		done, i = to, to-1
	}
	flush(len(list))
	if len(items) == 1 {
		return items[0]
	}
	return syntax.Sequence(items...)
}

// classItems gives the class that starts at list[at], and where it ends.
func (r *recogniser) classItems(list []ast.Expression, at int) (parts classParts, to int) {
	if literal, ok := list[at].(*ast.ClassLiteral); ok {
		return classParts{literal: literal}, at + 1
	}
	spelling := r.assignedTemporary(list[at])
	assignment, _ := list[at].(*ast.AssignExpression)
	if spelling == "" || assignment == nil {
		return parts, 0
	}
	literal, _ := assignment.Right.(*ast.ClassLiteral)
	length := slices.IndexFunc(list[at:], func(item ast.Expression) bool { return syntax.NameOf(item) == spelling })
	if literal == nil || length < 0 {
		return parts, 0
	}
	delete(r.temporaries, spelling)
	return classParts{literal: literal, self: assignment.Left.(*ast.Identifier), after: list[at+1 : at+length]}, at + length + 1
}

// hoistClasses gives each class that a file declares three statements, so that
// a reload can make its methods anew and leave its statics alone:
//
//	let <Hero> = class { };
//	<Hero>.count = 0;
//	let Hero = <Hero>;
func hoistClasses(body []ast.Statement) (hoisted []ast.Statement) {
	for _, statement := range body {
		var class *syntax.Class
		bindings := syntax.Bindings(statement)
		if len(bindings) == 1 && syntax.NameOf(bindings[0].Target) != "" {
			class, _ = bindings[0].Initializer.(*syntax.Class)
		}
		if class == nil {
			hoisted = append(hoisted, statement)
			continue
		}
		definition := *class
		definition.Hoisted, definition.Statics = true, nil
		holder := func() *ast.Identifier {
			return syntax.Identifier("<"+syntax.NameOf(bindings[0].Target)+">", class.From)
		}
		declaration := syntax.Let(holder(), &definition)
		declaration.Token = token.CONST
		hoisted = append(hoisted, declaration)
		if len(class.Statics) > 0 {
			hoisted = append(hoisted, syntax.Do(&syntax.Statics{Made: syntax.At(class.Statics[0].Idx0()), Self: holder(), Steps: class.Statics}))
		}
		hoisted = append(hoisted, redeclare(statement, &ast.Binding{Target: bindings[0].Target, Initializer: holder()}))
	}
	return hoisted
}
