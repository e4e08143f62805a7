package recognise

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// class puts the pieces of a class together.
func (r *recogniser) class(parts classParts) *syntax.Class {
	class := &syntax.Class{Made: syntax.At(parts.literal.Class), Self: syntax.Identifier("<class>", parts.literal.Class)}
	literal := *parts.literal
	literal.Name = nil
	switch own := parts.literal.Name; {
	case parts.self != nil:
		class.Self = syntax.Identifier(syntax.NameOf(parts.self), parts.self.Idx)
		if own != nil && own.Name != parts.self.Name {
			class.Alias = syntax.NameOf(own)
		}
	case own != nil:
		class.Self = own
	}
	if own := parts.literal.Name; own != nil { // unless __name says otherwise
		class.Name = r.Name(own)
	}
	for _, item := range parts.after {
		if assignment, ok := item.(*ast.AssignExpression); ok && r.assignedTemporary(item) != "" {
			if made, ok := assignment.Right.(*ast.NewExpression); ok && strings.HasPrefix(syntax.NameOf(made.Callee), "Weak") {
				r.slotKinds[r.assignedTemporary(item)] = syntax.NameOf(made.Callee)
				defer delete(r.slotKinds, r.assignedTemporary(item))
			}
		}
	}
	class.Literal = syntax.Map(&literal, r.node).(*ast.ClassLiteral)
	for _, item := range parts.before {
		class.Before = append(class.Before, r.expression(item))
	}
	for _, item := range parts.after {
		r.sortPart(class, item)
	}
	r.claimTemporaries(class)
	r.describeSlots(class)
	return r.simplify(class)
}

func operands(node ast.Expression) []ast.Expression {
	if sequence, ok := node.(*ast.SequenceExpression); ok {
		return sequence.Sequence
	}
	return []ast.Expression{node}
}

// sortPart files one of the expressions that follow a class. esbuild writes
// them in this order: slots and private methods, decorators, the name, statics.
func (r *recogniser) sortPart(class *syntax.Class, part ast.Expression) {
	if args := r.helperCall(part, "__name"); args != nil && syntax.NameOf(args[0]) == syntax.NameOf(class.Self) {
		class.Name = args[1].(*ast.StringLiteral).Value.String()
		return
	}
	if temporary := r.assignedTemporary(part); r.slotKinds[temporary] != "" {
		slot := &syntax.Slot{Variable: part.(*ast.AssignExpression).Left.(*ast.Identifier)}
		if r.slotKinds[temporary] == "WeakMap" { // a WeakSet is the mark
			slot.Name = "#" + strings.TrimPrefix(r.Name(r.temporaries[temporary]), "_")
		}
		// `accessor #hp` keeps its value in #_hp, which the author may have too.
		for slot.Name != "" && slices.ContainsFunc(class.Slots, func(other *syntax.Slot) bool { return other.Name == slot.Name }) {
			slot.Name += "'"
		}
		delete(r.temporaries, temporary)
		class.Slots = append(class.Slots, slot)
		return
	}
	if len(class.Statics) == 0 && r.setsUp(class, part) {
		class.Setup = append(class.Setup, r.expression(part))
	} else {
		class.Statics = append(class.Statics, r.expression(part))
	}
}

// setsUp tells a private method or a decorator from the first of the statics.
func (r *recogniser) setsUp(class *syntax.Class, part ast.Expression) bool {
	first := operands(part)[0]
	if assignment, ok := first.(*ast.AssignExpression); ok {
		if r.assignedTemporary(first) != "" && (syntax.IsFunction(assignment.Right) || r.helperCall(assignment.Right, "__name") != nil) {
			return true
		}
		first = assignment.Right
	}
	if args := r.helperCall(first, "__privateAdd"); args != nil {
		return slices.ContainsFunc(class.Slots, func(slot *syntax.Slot) bool {
			return slot.Name == "" && syntax.NameOf(slot.Variable) == syntax.NameOf(args[1])
		})
	}
	return r.helperCall(first, "__decoratorStart") != nil || r.helperCall(first, "__decorateElement") != nil || r.helperCall(first, "__decoratorMetadata") != nil
}

// claimTemporaries moves the temporaries that a class fills into it. Left to the
// function, they would be shared by all the classes that one loop makes.
func (r *recogniser) claimTemporaries(class *syntax.Class) {
	syntax.Walk(class, func(node ast.Node) bool {
		if assignment, ok := node.(*ast.AssignExpression); ok {
			if declared := r.temporaries[syntax.NameOf(assignment.Left)]; declared != nil {
				class.Temporaries = append(class.Temporaries, declared)
				delete(r.temporaries, syntax.NameOf(declared))
			}
		}
		return !syntax.IsFunction(node)
	})
}

func (r *recogniser) describeSlots(class *syntax.Class) {
	for _, part := range slices.Concat(class.Setup, class.Statics) {
		if field, ok := operands(part)[0].(*syntax.Field); ok && field.Private {
			for _, slot := range class.Slots {
				slot.Static = slot.Static || syntax.NameOf(slot.Variable) == syntax.NameOf(field.Key)
			}
		}
	}
}

// decoratorLists gives the spellings of the temporaries that hold a class's decorators.
func (r *recogniser) decoratorLists(class *syntax.Class) map[string]bool {
	lists := map[string]bool{}
	for _, part := range class.Setup {
		syntax.Walk(part, func(node ast.Node) bool {
			if args := r.helperCall(node, "__decorateElement"); args != nil {
				lists[syntax.NameOf(args[3])] = true
			}
			return !syntax.IsFunction(node)
		})
	}
	return lists
}

// simplify defers the types of fields, and drops what a class with none but the engine's decorators has no need of.
func (r *recogniser) simplify(class *syntax.Class) *syntax.Class {
	lists := r.decoratorLists(class)
	decorated := false
	var visit func(node ast.Node) ast.Node
	visit = func(node ast.Node) ast.Node {
		if _, nested := node.(*syntax.Class); nested || syntax.IsFunction(node) {
			return node
		}
		assignment, ok := node.(*ast.AssignExpression)
		if !ok || !lists[syntax.NameOf(assignment.Left)] {
			return syntax.Map(node, visit)
		}
		return syntax.Assign(assignment.Left, syntax.Map(assignment.Right, func(decorator ast.Node) ast.Node {
			call, hasOptions := decorator.(*ast.CallExpression)
			name := r.APIName(decorator.(ast.Expression))
			if hasOptions {
				name = r.APIName(call.Callee)
			}
			if name == "field" && hasOptions {
				return syntax.Map(call, deferType)
			}
			decorated = decorated || name != "field" && name != "transient" && name != "button"
			return decorator
		}).(ast.Expression))
	}
	class = syntax.Map(class, visit).(*syntax.Class)
	class.Decorated = decorated
	if len(lists) > 0 && !decorated {
		class = syntax.Map(class, r.dropInitializers).(*syntax.Class)
	}
	return class
}

func deferType(options ast.Node) ast.Node {
	if _, ok := options.(*ast.ObjectLiteral); !ok {
		return options
	}
	return syntax.Map(options, func(property ast.Node) ast.Node {
		option, ok := property.(*ast.PropertyKeyed)
		if !ok || option.Kind != ast.PropertyKindValue {
			return property
		}
		if key, _ := syntax.KeyOf(option.Key); key != "type" {
			return property
		}
		return &ast.PropertyKeyed{Key: option.Key, Kind: option.Kind, Value: &syntax.Deferred{Made: syntax.At(option.Value.Idx0()), Value: option.Value}}
	})
}

// dropInitializers takes out the calls that run the initializers that decorators add, as the engine's own add none:
//
//	__publicField(this, "hp", __runInitializers(_init, 8, this, 100)), __runInitializers(_init, 11, this);
func (r *recogniser) dropInitializers(node ast.Node) ast.Node {
	if _, nested := node.(*syntax.Class); nested {
		return node
	}
	if sequence, ok := node.(*ast.SequenceExpression); ok && len(sequence.Sequence) == 2 && r.helperCall(sequence.Sequence[1], "__runInitializers") != nil {
		node = sequence.Sequence[0]
	}
	if field, ok := node.(*syntax.Field); ok {
		if args := r.helperCall(field.Value, "__runInitializers"); args != nil {
			plain := *field
			plain.Value = nil
			if len(args) == 4 {
				plain.Value = args[3]
			}
			return &plain
		}
	}
	return syntax.Map(node, r.dropInitializers)
}
