package rewrite

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// A #private is a hidden property, since each run of a class would make new private
// names that its old objects lack. The key is the name and a suffix from the runtime,
// which is the same for every version of one class and differs between any two classes.

// StaticMark is the name of the slot that lets a class use its static #private methods.
// The slot that marks an instance is called BrandMark. Neither can be an author's.
const (
	StaticMark = "#static methods"
	BrandMark  = "#"
)

// SlotName gives what the key of a slot starts with.
func SlotName(slot *resolve.PrivateSlot) string {
	switch {
	case slot.Name != "":
		return slot.Name
	case slot.Static:
		return StaticMark
	}
	return BrandMark
}

// openClass gives the statements that work out the keys of a class's slots.
func (r *rewriter) openClass(class *resolve.Class) []ast.Statement {
	at := class.Syntax.From
	list := []ast.Statement{syntax.Let(syntax.Identifier(numbered("suffix", class), at), syntax.Hook("open", at, id(class, at)))}
	for _, slot := range class.Slots {
		key := syntax.Hook("slot", at, syntax.Text(SlotName(slot), at), syntax.Identifier(numbered("suffix", class), at))
		list = append(list, syntax.Let(syntax.Identifier(spelling(slot.Holder), at), key))
	}
	return list
}

func (r *rewriter) literal(class *resolve.Class) *ast.ClassLiteral {
	literal := *syntax.Map(class.Syntax.Literal, r.node).(*ast.ClassLiteral)
	return &literal
}

func (r *rewriter) steps(parts []ast.Expression) (list []ast.Statement) {
	for _, part := range parts {
		list = append(list, syntax.Do(r.expression(part)))
	}
	return list
}

// hoistedClass hands a top-level class to the runtime, which keeps the object that has always stood
// for it. Unless more than a method's body was edited, its base class and decorators are left as they are.
func (r *rewriter) hoistedClass(class *resolve.Class) []ast.Statement {
	at, literal := class.Syntax.From, r.literal(class)
	whole := syntax.Hook("whole", at, id(class, at))
	if literal.SuperClass != nil {
		literal.SuperClass = syntax.Choice(whole, literal.SuperClass, syntax.Hook("base", at, id(class, at)))
	}
	return []ast.Statement{
		syntax.If(whole, r.steps(class.Syntax.Before)...),
		syntax.Do(syntax.Hook("define", at, id(class, at), called(literal, class.Name))),
		syntax.If(whole, r.steps(class.Syntax.Setup)...),
	}
}

// innerClass makes a class in a function of its own, so that each one that a mixin or a loop makes has its own slots.
func (r *rewriter) innerClass(class *resolve.Class) ast.Expression {
	at := class.Syntax.From
	self := func() *ast.Identifier { return syntax.Identifier(spelling(class.Self), at) }
	list := r.openClass(class)
	for _, variable := range class.Scope.Variables {
		if variable.Kind == resolve.ClassPart && variable != class.Self {
			list = append(list, syntax.Let(syntax.Identifier(spelling(variable), at), nil))
		}
	}
	list = append(list, r.steps(class.Syntax.Before)...)
	list = append(list, syntax.Let(self(), syntax.Hook("adopt", at, id(class, at), syntax.Identifier(numbered("suffix", class), at), called(r.literal(class), class.Name))))
	list = append(list, r.steps(slices.Concat(class.Syntax.Setup, class.Syntax.Statics))...)
	if !syntax.Suspends(class.Syntax) {
		return syntax.Call(syntax.Arrow(at, nil, append(list, syntax.Return(self(), at))...), at)
	}
	// `extends await base` cannot move into another function, so this one's variables must do.
	var items []ast.Expression
	for _, statement := range list {
		if bindings := syntax.Bindings(statement); bindings == nil {
			items = append(items, resolve.Head(statement))
		} else if variable := r.hide(syntax.NameOf(bindings[0].Target), at); bindings[0].Initializer != nil {
			items = append(items, syntax.Assign(variable, bindings[0].Initializer))
		}
	}
	return syntax.Sequence(append(items, self())...)
}

func (r *rewriter) field(field *syntax.Field) ast.Expression {
	mayLackThis := r.function.mayLackThis
	r.function.mayLackThis = false // a field is set after super() has returned
	at, value := field.From, r.expression(field.Value)
	r.function.mayLackThis = mayLackThis
	if value == nil {
		value = syntax.Undefined(at)
	}
	if !field.Private {
		return syntax.Hook("field", at, r.expression(field.Object), r.expression(field.Key), value)
	}
	added := syntax.Hook("addPrivate", at, r.expression(field.Object), r.expression(field.Key), value)
	class := r.file.Variable(field.Key).Class
	if class.LastPrivate != field {
		return added
	}
	return syntax.Sequence(added, syntax.Hook("brand", at, r.expression(field.Object), r.variable(class.Brand, at)))
}

// checked gives an object, and throws unless it has a slot of its own. An instance that has all
// its slots holds itself under the brand's key, which an heir or a proxy cannot fake:
//
//	this[brand] === this ? this : hooks.check(this, slot)
func (r *rewriter) checked(object ast.Expression, slot *ast.Identifier) ast.Expression {
	at, holder := slot.Idx, r.file.Variable(slot)
	slow := syntax.Hook("check", at, r.expression(object), r.expression(slot))
	_, isThis := object.(*ast.ThisExpression)
	isStatic := slices.ContainsFunc(holder.Class.Slots, func(known *resolve.PrivateSlot) bool { return known.Holder == holder && known.Static })
	if isStatic || !isThis && r.file.Variable(object) == nil {
		return slow
	}
	brand := syntax.Index(r.expression(object), r.variable(holder.Class.Brand, at), at)
	return syntax.Choice(syntax.Same(brand, r.expression(object)), r.expression(object), slow)
}

// withoutSuperArguments trims the `super(...arguments)` that esbuild writes for a script
// with fields. Script takes none, and spreading them is a third of a constructor's cost.
func (r *rewriter) withoutSuperArguments(class *resolve.Class, body []ast.Statement) []ast.Statement {
	base := class.Syntax.Literal.SuperClass
	if sequence, ok := base.(*ast.SequenceExpression); ok { // with decorators: (_a = Script, ..., _a)
		saved, ok := sequence.Sequence[0].(*ast.AssignExpression)
		if ok && syntax.NameOf(saved.Left) == syntax.NameOf(sequence.Sequence[len(sequence.Sequence)-1]) {
			base = saved.Right
		}
	}
	if len(body) == 0 || r.file.APIName(base) != "Script" {
		return body
	}
	call, _ := resolve.Head(body[0]).(*ast.CallExpression)
	if call == nil || len(call.ArgumentList) != 1 {
		return body
	}
	_, isSuper := call.Callee.(*ast.SuperExpression)
	if spread, ok := call.ArgumentList[0].(*ast.SpreadElement); ok && isSuper && syntax.NameOf(spread.Expression) == "arguments" {
		return append([]ast.Statement{syntax.Do(syntax.Call(call.Callee, call.LeftParenthesis))}, body[1:]...)
	}
	return body
}
