package unit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
)

// FieldsMethod is the hidden method that lets a reload run one field's initializer on an
// old object. Given a key, it gives that field's value; given none, each initializer's text.
const FieldsMethod = "#initializers"

// replacedHelpers are esbuild's helpers that the runtime provides in its own way.
// A #private becomes a hidden property, because each run of a class would make new private names.
var replacedHelpers = map[string]bool{
	"__publicField": true, "__privateAdd": true, "__privateIn": true,
	"__privateGet": true, "__privateSet": true, "__privateMethod": true,
}

// PrivateName gives the name as written for the key of a hidden property, and any other key as it is.
func PrivateName(key string) string {
	if strings.HasPrefix(key, "#") {
		key, _, _ = strings.Cut(key, "@")
	}
	return key
}

func (r *rewriter) className(class *ast.ClassLiteral) string {
	return cmp.Or(strings.TrimPrefix(nameOf(class.Name), "_"), r.declaring)
}

// findPrivates gives each #private slot a key that stays the same from edit to edit.
func (r *rewriter) findPrivates(body []ast.Statement) {
	if !strings.Contains(r.data.Code, "__privateAdd(") {
		return
	}
	var owner string
	var visit func(ast.Node) ast.Node
	visit = func(node ast.Node) ast.Node {
		outer := owner
		if class, ok := node.(*ast.ClassLiteral); ok {
			owner = r.className(class)
		}
		if args := callTo(node, "__privateAdd"); len(args) >= 2 {
			name := "#" + strings.TrimPrefix(nameOf(args[1]), "_")
			// esbuild numbers a name that two classes use.
			for !slices.Contains(r.data.Own, name) && strings.ContainsAny(name[len(name)-1:], "0123456789") {
				name = name[:len(name)-1]
			}
			r.privates[nameOf(args[1])] = name + "@" + cmp.Or(strings.TrimPrefix(nameOf(args[0]), "_"), owner)
		}
		replaceChildren(node, visit)
		owner = outer
		return node
	}
	for _, each := range body {
		visit(each)
	}
}

func (r *rewriter) privateMember(args []ast.Expression) ast.Expression {
	return dot(r.expression(args[0]), r.privates[nameOf(args[1])], args[1].Idx0())
}

// class hands a top-level class to the runtime, which gives back the object that has always stood for it.
func (r *rewriter) class(class *ast.ClassLiteral) ast.Expression {
	if r.within != nil || r.console {
		replaceChildren(class, r.visit)
		return class
	}
	name := r.className(class)
	for n := 2; slices.Contains(r.compiled.Classes, name); n++ {
		name = fmt.Sprintf("%s %d", r.className(class), n)
	}
	r.compiled.Classes = append(r.compiled.Classes, name)
	constructor, fields := r.fieldsOf(class)
	if constructor != nil && r.extendsScript(class) {
		dropSuperArguments(constructor)
	}
	replaceChildren(class, r.visit)
	if len(fields) > 0 {
		class.Body = append(class.Body, fieldsMethod(constructor, fields))
	}
	return callHook("class", class.Class, class, text(name, class.Class))
}

func (r *rewriter) extendsScript(class *ast.ClassLiteral) bool {
	base := class.SuperClass
	if sequence, ok := base.(*ast.SequenceExpression); ok { // with decorators: (_a = Script, ..., _a)
		if saved, ok := sequence.Sequence[0].(*ast.AssignExpression); ok && nameOf(saved.Left) == nameOf(sequence.Sequence[len(sequence.Sequence)-1]) {
			base = saved.Right
		}
	}
	return r.isAPI(base, "Script")
}

// isAPI reports whether an expression is one of the engine's exports.
func (r *rewriter) isAPI(node ast.Expression, name string) bool {
	if callee, ok := node.(*ast.SequenceExpression); ok { // (0, imported.name)
		node = callee.Sequence[len(callee.Sequence)-1]
	}
	member, ok := node.(*ast.DotExpression)
	if !ok {
		return false
	}
	index, imported := r.imports[nameOf(member.Left)]
	return imported && r.compiled.Requires[index].Specifier == API && nameOf(&member.Identifier) == name
}

// deferType puts a @field's type in a function, which is called once every file has
// run. A script can then name itself, a later class, or one across an import cycle.
func (r *rewriter) deferType(options ast.Expression) {
	literal, ok := options.(*ast.ObjectLiteral)
	if !ok {
		return
	}
	for _, property := range literal.Value {
		if option, ok := property.(*ast.PropertyKeyed); ok && option.Kind == ast.PropertyKindValue && r.source(option.Key) == "type" {
			option.Value = &ast.ArrowFunctionLiteral{
				Start: option.Key.Idx0(), ParameterList: &ast.ParameterList{}, Body: &ast.ExpressionBody{Expression: option.Value}, Source: "() => " + r.source(option.Value),
			}
		}
	}
}

// dropSuperArguments trims the `super(...arguments)` that esbuild writes. Script takes none, and spreading is a third of a constructor's cost.
func dropSuperArguments(constructor *ast.FunctionLiteral) {
	for _, each := range constructor.Body.List {
		if line, ok := each.(*ast.ExpressionStatement); ok {
			call, _ := line.Expression.(*ast.CallExpression)
			if call == nil || len(call.ArgumentList) != 1 {
				continue
			}
			_, isSuper := call.Callee.(*ast.SuperExpression)
			if spread, ok := call.ArgumentList[0].(*ast.SpreadElement); ok && isSuper && nameOf(spread.Expression) == "arguments" {
				call.ArgumentList = nil
			}
		}
	}
}

type fieldInitializer struct {
	key, source string
	call        *ast.CallExpression
}

// fieldsOf finds the calls that esbuild has made of a class's fields.
func (r *rewriter) fieldsOf(class *ast.ClassLiteral) (constructor *ast.FunctionLiteral, fields []fieldInitializer) {
	for _, element := range class.Body {
		if method, ok := element.(*ast.MethodDefinition); ok && !method.Static && !method.Computed && r.source(method.Key) == "constructor" {
			constructor = method.Body
		}
	}
	if constructor == nil {
		return nil, nil
	}
	var parameters []string
	for _, parameter := range constructor.ParameterList.List {
		parameters = append(parameters, boundNames(parameter.Target)...)
	}
	for _, each := range constructor.Body.List {
		line, ok := each.(*ast.ExpressionStatement)
		if !ok {
			continue
		}
		node := line.Expression
		if sequence, ok := node.(*ast.SequenceExpression); ok {
			node = sequence.Sequence[0]
		}
		var key string
		args := callTo(node, "__publicField")
		if len(args) == 3 {
			if literal, ok := args[1].(*ast.StringLiteral); ok {
				key = literal.Value.String()
			}
		} else if args = callTo(node, "__privateAdd"); len(args) == 3 {
			key = r.privates[nameOf(args[1])]
		}
		if key == "" || slices.Contains(parameters, nameOf(args[2])) {
			continue
		}
		fields = append(fields, fieldInitializer{key, r.valueText(args[2]), node.(*ast.CallExpression)})
	}
	return constructor, fields
}

// valueText gives an initializer's text as the author wrote it. For a function, that is the function's own text.
func (r *rewriter) valueText(value ast.Expression) string {
	if args := callTo(value, "__runInitializers"); len(args) == 4 {
		value = args[3]
	}
	if args := callTo(value, "__name"); args != nil {
		value = args[0]
	}
	switch literal := value.(type) {
	case *ast.ArrowFunctionLiteral:
		return literal.Source
	case *ast.FunctionLiteral:
		return literal.Source
	}
	return r.source(value)
}

func fieldsMethod(constructor *ast.FunctionLiteral, fields []fieldInitializer) *ast.MethodDefinition {
	const keyName = "<key>"
	at := constructor.Idx0()
	texts, choice := &ast.ObjectLiteral{LeftBrace: at}, &ast.SwitchStatement{Switch: at, Discriminant: identifier(keyName, at), Default: -1}
	for _, field := range fields {
		texts.Value = append(texts.Value, &ast.PropertyKeyed{Key: text(field.key, at), Kind: ast.PropertyKindValue, Value: text(field.source, at)})
		choice.Body = append(choice.Body, &ast.CaseStatement{
			Case: at, Test: text(field.key, at), Consequent: []ast.Statement{&ast.ReturnStatement{Return: at, Argument: field.call.ArgumentList[2]}},
		})
	}
	body := []ast.Statement{choice, &ast.ReturnStatement{Return: at, Argument: texts}}
	return &ast.MethodDefinition{Idx: at, Key: text(FieldsMethod, at), Kind: ast.PropertyKindMethod, Body: function([]string{keyName}, body, constructor.DeclarationList)}
}

func (r *rewriter) noteFormerly(args []ast.Expression) {
	if len(args) != 3 || r.within != nil || r.source(args[1]) != `"formerly"` {
		return
	}
	class, names := strings.TrimPrefix(nameOf(args[0]), "_"), args[2:]
	if list, ok := args[2].(*ast.ArrayLiteral); ok {
		names = list.Value
	}
	for _, name := range names {
		if literal, ok := name.(*ast.StringLiteral); ok {
			r.compiled.Formerly[class] = append(r.compiled.Formerly[class], literal.Value.String())
		}
	}
}
