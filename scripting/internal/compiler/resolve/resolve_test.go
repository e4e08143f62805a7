package resolve_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/compilertest"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

type cases []struct{ source, want string }

// check compares what describe says of each source with what is wanted.
func (c cases) check(t *testing.T, describe func(*resolve.File) []string) {
	t.Helper()
	for _, test := range c {
		if got := strings.Join(describe(compilertest.Resolve(t, test.source)), "; "); got != test.want {
			t.Errorf("%s\n got: %s\nwant: %s", test.source, got, test.want)
		}
	}
}

// probed gives the argument of each call of the global function probe.
func probed(file *resolve.File) (arguments []ast.Expression) {
	syntax.Walk(file.Top.Node, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpression); ok && syntax.NameOf(call.Callee) == "probe" {
			arguments = append(arguments, call.ArgumentList...)
		}
		return true
	})
	return arguments
}

// Each variable is given by its name, and the line that declares it.
func TestWhatANameMeans(t *testing.T) {
	cases{
		{"probe(x);", "global"},
		{"let x;\n{ let x; probe(x); }\nprobe(x);", "x:2; x:1"},
		{"let x;\n{ probe(x);\nlet x; }", "x:3"},
		{"let x, x2;\nfunction f(x) { probe(x, x2); }", "x:2; x2:1"},
		{"function f() { probe(x);\nif (a) { for (var x of a); } }", "x:2"},
		{"function f(x) {\nvar x; probe(x); }", "x:1"},
		{"var x;\nwhile (a) { var x = 1; probe(x); }", "x:1"},
		{"let f;\nprobe(f); a(function f() { probe(f); });", "f:1; f:2"},
		{"let e;\ntry {} catch ({ e }) { probe(e); } finally { probe(e); }", "e:2; e:1"},
		{"let i;\nfor (let i = 0; ; ) probe(i);\nprobe(i);", "i:2; i:1"},
		{"let x;\nswitch (probe(x)) { case 1: probe(x); default: let x; }", "x:1; x:2"},
		{"let x;\nclass A { y = probe(x); constructor(x) { probe(x); } }", "x:1; x:2"},
		{"let x;\nclass A { y = probe(x); constructor(x) { eval(a); probe(x); } }", "x:1; x:2"},
	}.check(t, func(file *resolve.File) (list []string) {
		for _, name := range probed(file) {
			if variable := file.Variable(name); variable != nil {
				list = append(list, fmt.Sprint(variable.Name, ":", file.PlaceOf(variable).Line))
			} else {
				list = append(list, "global")
			}
		}
		return list
	})
}

func TestCaptures(t *testing.T) {
	cases{
		{`let top; function f(a) { let b; return () => a + top; }`, "[]; [a]"},
		{`function f(a, b) { return () => () => b; }`, "[]; [b]; [b]"},
		{`function f(a) { return (a) => a; }`, "[]; []"},
		{`function f() { return () => [arguments, new.target]; }`, "[]; [arguments new.target]"},
		{`for (const a of all) f(() => a);`, "[a]"},
		{`function f(a, b = () => a) {}`, "[]; [a]"},
	}.check(t, func(file *resolve.File) (list []string) {
		for _, function := range file.Functions {
			var names []string
			for _, variable := range function.Free {
				names = append(names, variable.Name)
			}
			list = append(list, fmt.Sprint(names))
		}
		return list
	})
}

func TestAssigned(t *testing.T) {
	cases{
		{`let a = 1, b = {}; b.x = a; const { c = a } = b;`, ""},
		{`let a, b, c, d, e; a = 1; b++; [c] = f(); ({ x: d = 1 } = f()); for (e of f());`, "a; b; c; d; e"},
		{`var a = 1; var a = 2; var b = 1; if (f()) { var c = 1; }`, "a; c"},
	}.check(t, func(file *resolve.File) (list []string) {
		for _, variable := range file.Variables {
			if variable.Assigned {
				list = append(list, variable.Name)
			}
		}
		return list
	})
}

func TestKeysOnTheScopeObject(t *testing.T) {
	cases{
		{`let a; function f() { let local; } { let inner; var hoisted; }`, "a; f; hoisted"},
		{`let a, b; export { a as b };`, "a; b (not exported)"},
		{`export default 1; let require, __name;`, "require; __name; default"},
	}.check(t, func(file *resolve.File) (list []string) {
		for _, variable := range file.Variables {
			list = append(list, variable.Key)
		}
		return list
	})
}

// Each use of a #private is given with the class that declares it.
func TestPrivateNames(t *testing.T) {
	cases{
		{`class A { #x; #x2; f() { probe(this.#x2, this.#x); } }`, "A.#x2; A.#x"},
		{`class A { #x; #y; f(o) { return class B { #x; g() { probe(o.#x, o.#y); } }; } }`, "B.#x; A.#y"},
		{`let _set; class A { static #set; f() { probe(A.#set); } }`, "A.#set"},
	}.check(t, func(file *resolve.File) (list []string) {
		for _, use := range probed(file) {
			slot := file.Variable(use.(*syntax.Private).Slot)
			list = append(list, slot.Class.Name+"."+slot.Name)
		}
		return list
	})
}

func TestTablesHaveTheAuthorsNamesAndPlaces(t *testing.T) {
	const source = `interface Unseen { x: number }
export class Hero {
  hp: number = 3;
  #mana = () => 1;
  static count = 0;
  constructor(public title: string) { this.level = 1; }
  classify() { return () => 2; }
  async run(list: number[]) {
    for (const item of list) await this.wait(item);
  }
}
function outer() { const outer = () => 3; }
const table = [() => 4];`
	file := compilertest.Resolve(t, source)
	var got []string
	for _, entry := range file.Entries {
		var text string
		switch row := entry.(type) {
		case *resolve.Class:
			text = "class " + row.Name
		case *resolve.Function:
			text = "function " + row.Name
		case *resolve.Field:
			text = "field " + row.Name
		case *resolve.Point:
			text = "wait in " + row.Function.Name
			if row.Turn {
				text = "turn"
			}
		case *resolve.Loop:
			text = "loop"
		case *resolve.Call:
			text = "call " + row.Name
		default:
			continue
		}
		got = append(got, fmt.Sprint(file.PlaceOf(entry).Line, " ", text))
	}
	const want = `2 class Hero
6 function Hero.constructor
4 function Hero.#mana
6 field title
3 field hp
4 field #mana
6 field level
7 function Hero.classify
7 function a closure in Hero.classify
8 function Hero.run
9 wait in Hero.run
9 call wait
9 loop
9 turn
5 field count
12 function outer
12 function outer
13 function a closure in table`
	if text := strings.Join(got, "\n"); text != want {
		t.Errorf("got:\n%s\nwant:\n%s", text, want)
	}
}

func TestRequires(t *testing.T) {
	cases{
		{`import { a as b } from "./b"; function f() { return b.size; }`, "./b eager=false a.size as b"},
		{`import { A } from "./b"; class B extends A {}`, "./b eager=true A. as A"},
		{`export { T } from "./b"; function f() { import("./c"); }`, "./b eager=false; ./c eager=false"},
	}.check(t, func(file *resolve.File) (list []string) {
		for _, required := range file.Requires {
			text := fmt.Sprint(required.Specifier, " eager=", required.Eager)
			for _, use := range required.Uses {
				text += fmt.Sprintf(" %s.%s as %s", use.Name, use.Member, use.Local)
			}
			list = append(list, text)
		}
		return list
	})
}

func TestEffectless(t *testing.T) {
	const declarations = `import { Vec3, Random } from "filbert";
		let n = 0, list = [], swapped = () => 1;
		swapped = () => n++;
		function double(x) { let y = x; y *= 2; return y; }
		function count() { return ++n; }
		function even(x) { return x < 2 ? !x : even(x - 2); }
		function poke(x) { x.hp = 1; }
		function sneaky() { const { next } = hero; }
		class Hero { get next() { return n++; } get left() { return n; } }`
	for expression, want := range map[string]bool{
		"n * 2 + list.length": true, "[1, { a: n }]": true, "() => n++": true, "new Map()": true, "new Vec3(1, 2, 3)": true,
		"Math.max(n, 1)": true, "Object.keys(list)": true, "double(n)": true, "even(n)": true, "hero.left": true,

		"n++": false, "n = 1": false, "delete list[0]": false, "list.pop()": false, "Math.random()": false, "Random.value()": false,
		"count()": false, "double(count())": false, "poke(list)": false, "swapped()": false, "unknown()": false, "new Hero()": false,
		"hero.next": false, "hero['next']": false, "sneaky()": false, "[...list]": false, "tag`x`": false,
	} {
		file := compilertest.Resolve(t, declarations+"probe("+expression+");")
		if got := file.Effectless(probed(file)[0]); got != want {
			t.Errorf("Effectless(%s) is %t", expression, got)
		}
	}
}
