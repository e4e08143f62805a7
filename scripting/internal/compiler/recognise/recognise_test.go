package recognise_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/compilertest"
	"github.com/filbert/filbert/scripting/internal/compiler/recognise"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

type cases []struct{ source, want string }

// check compares what describe says of each source with what is wanted.
func (c cases) check(t *testing.T, describe func(*recognise.File) []string) {
	t.Helper()
	for _, test := range c {
		if got := strings.Join(describe(compilertest.Recognise(t, test.source)), "; "); got != test.want {
			t.Errorf("%s\n got: %s\nwant: %s", test.source, got, test.want)
		}
	}
}

func walk(file *recognise.File, visit func(ast.Node)) {
	syntax.Walk(syntax.Block(1, file.Body...), func(node ast.Node) bool {
		visit(node)
		return true
	})
}

func typeName(node ast.Node) string {
	_, name, _ := strings.Cut(fmt.Sprintf("%T", node), ".")
	return strings.TrimSuffix(name, "Statement")
}

func TestImports(t *testing.T) {
	cases{
		{`import { a } from "./b"; a();`, "./b named"},
		{`import a from "./b"; a();`, "./b named"},
		{`import * as b from "./b"; f(b);`, "./b whole"},
		{`import "./c"; export * from "./a"; export { x } from "./b";`, "./c named; ./a star; ./b named"},
		{`export * as __name from "./b";`, "./b whole"},
		{`import type { A } from "./b"; let a: A;`, ""},
		{`export {}; var import_b = require("./b");`, ""},
	}.check(t, func(file *recognise.File) (list []string) {
		for _, imported := range file.Imports {
			kind := "whole"
			if imported.Variable == nil {
				kind = "star"
			} else if imported.Named {
				kind = "named"
			}
			list = append(list, imported.Specifier+" "+kind)
		}
		return list
	})
}

func TestExports(t *testing.T) {
	cases{
		{`export let a = 1; export function b() {} export class C {}`, "C=C; a=a; b=b"},
		{`const a = 1; export { a as b, a as "c d" };`, "b=a; c d=a"},
		{`export default 3;`, "default=default"},
		{`export default function f() {}`, "default=f"},
		{`export const a_exports = {}, module = 1;`, "a_exports=a_exports; module=module"},
	}.check(t, func(file *recognise.File) (list []string) {
		for _, export := range file.Exports {
			name := file.Names[syntax.NameOf(export.Value)]
			walk(file, func(node ast.Node) {
				if name == "" && syntax.NameOf(node) == syntax.NameOf(export.Value) {
					name = file.Name(node.(*ast.Identifier))
				}
			})
			if name == "" {
				name = syntax.NameOf(export.Value)
			}
			list = append(list, export.Name+"="+name)
		}
		return list
	})
}

// Each top-level statement is given by the name that it declares, or else by its type.
func TestTheBodyHasOnlyTheAuthorsStatements(t *testing.T) {
	cases{
		{`export const a = 1, b = 2; ; f();`, "a; b; Expression"},
		{`export function f() {}`, "FunctionDeclaration"},
		{`class A { static n = 1; } f();`, "<A>; Expression; A; Expression"},
		{`@dec class A { @dec x = 1; [key()] = 2; }`, "<A>; Expression; A"},
		{`var _a, _b; var __name = () => 1; var __publicField; export {};`, "_a; _b; __name; __publicField"},
		{`var _x = new WeakMap(); class A { #x; } _x = new WeakMap();`, "_x; <A>; A; Expression"},
		{`class A {} A.n = 1;`, "<A>; A; Expression"},
	}.check(t, func(file *recognise.File) (list []string) {
		for _, statement := range file.Body {
			if bindings := syntax.Bindings(statement); bindings != nil {
				list = append(list, file.Name(bindings[0].Target.(*ast.Identifier)))
			} else {
				list = append(list, typeName(statement))
			}
		}
		return list
	})
}

func TestClassesAreWhole(t *testing.T) {
	cases{
		{`class A {}`, "A hoisted"},
		{`class A { #x = 1; #x2 = 2; #set; #_x; }`, "A hoisted #x #x2 #set #_x"},
		{`class A { #x; } class B { #x; #x2; }`, "A hoisted #x; B hoisted #x #x2"},
		{`class A { #m() {} get #g() { return 1; } }`, "A hoisted mark"},
		{`class A { static #n = 1; static #m() {} }`, "A hoisted static:#n static:mark"},
		{`class A { accessor hp = 1; }`, "A hoisted #hp"},
		{`const a = class B { static n = 1; };`, "B hoisted"},
		{`const mixin = (Base) => class extends Base { #x; };`, " #x"},
		{`function f() { class A { #x; } { class A { #y; } } }`, "A #x; A #y"},
		{`class A { inner = class { #y; }; #x; }`, "A hoisted #x; inner #y"},
		{`namespace N { export class A { static #n = 1; } }`, "A static:#n"},
		{`export default class { #x; }`, "default hoisted #x"},
		{`@dec class A {}`, "A hoisted decorated"},
		{`import { field, transient } from "filbert"; class A { @field({}) x = 1; @transient y; }`, "A hoisted"},
		{`import { field } from "./mine"; class A { @field x = 1; }`, "A hoisted decorated"},
	}.check(t, func(file *recognise.File) (list []string) {
		walk(file, func(node ast.Node) {
			class, ok := node.(*syntax.Class)
			if !ok {
				return
			}
			words := []string{class.Name}
			if class.Hoisted {
				words = append(words, "hoisted")
			}
			if class.Decorated {
				words = append(words, "decorated")
			}
			for _, slot := range class.Slots {
				name := slot.Name
				if name == "" {
					name = "mark"
				}
				if slot.Static {
					name = "static:" + name
				}
				words = append(words, name)
			}
			list = append(list, strings.Join(words, " "))
		})
		if len(file.Temporaries) > 0 {
			list = append(list, "a temporary that no class has")
		}
		return list
	})
}

func TestHelperCallsBecomeNodes(t *testing.T) {
	inClass := func(code string) string { return "class A { #x; #m() {} get #g() {} f(o) { " + code + " } }" }
	cases{
		{inClass("this.#x;"), "Private"},
		{inClass("this.#x = 1; o.#x++;"), "Private; Private"},
		{inClass("[this.#x = 1] = []; for (this.#x of o);"), "Private; Private"},
		{inClass("this.#m(); o.#g;"), "Marked; Marked"},
		{inClass("#x in o;"), "__privateIn"},
		{inClass("for (o._x of o); o._x;"), ""},
		{`import { field } from "filbert"; class A { @field({ type: A }) a; }`, "Deferred"},
		{`export function __privateGet(a, b) {} __privateGet(1, 2);`, ""},
	}.check(t, func(file *recognise.File) (list []string) {
		walk(file, func(node ast.Node) {
			switch n := node.(type) {
			case *syntax.Private, *syntax.Marked, *syntax.Deferred:
				list = append(list, typeName(n))
			case *syntax.Helper:
				if strings.HasPrefix(n.Spelling, "__private") {
					list = append(list, n.Spelling)
				}
			}
		})
		return list
	})
}

func TestOnlyHelpersThatTheCodeCallsAreUsed(t *testing.T) {
	cases{
		{`export class A { x = 1; #y = () => this.#y; }`, ""},
		{`function f() { using a = open(); }`, "__callDispose; __using"},
	}.check(t, func(file *recognise.File) (list []string) {
		return slices.Sorted(slices.Values(file.HelpersUsed))
	})
}

func TestStatementsAreRegular(t *testing.T) {
	cases{
		{`if (a) b(); else c();`, "If; Block; Expression; Block; Expression"},
		{`while (a());`, "While; Block"},
		{`f(() => a);`, "Expression; Block; Return"},
		{`f({ a });`, "Expression"},
		{`f(async () => { while (await a) {} });`, "Expression; Block; For; Block; If; Block; Branch; Block"},
	}.check(t, func(file *recognise.File) (list []string) {
		walk(file, func(node ast.Node) {
			switch node.(type) {
			case ast.Statement, *ast.PropertyShort:
				list = append(list, typeName(node))
			}
		})
		return list[1:] // without the block that stands for the file
	})
}
