package gojaprivate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

type machine struct {
	*goja.Runtime
	t *testing.T
}

func start(t *testing.T, code string) machine {
	t.Helper()
	m := machine{goja.New(), t}
	m.run(code)
	return m
}

func (m machine) run(code string) goja.Value {
	m.t.Helper()
	value, err := m.RunString(`"use strict";` + code)
	if err != nil {
		m.t.Fatal(err)
	}
	return value
}

func (m machine) object(code string) *goja.Object { return m.run(code).(*goja.Object) }

func (m machine) expect(code, want string) {
	m.t.Helper()
	if got := m.run(code).String(); got != want {
		m.t.Errorf("%s gives %s, want %s", code, got, want)
	}
}

func TestAMissingFieldIsNamed(t *testing.T) {
	defer func() {
		if message := fmt.Sprint(recover()); !strings.Contains(message, `no field "gone"`) {
			t.Errorf("the panic is %s", message)
		}
	}()
	field(goja.New(), "vm", "gone")
}

func TestBecome(t *testing.T) {
	m := start(t, `const old = () => "old", fresh = () => "new", held = new Map([[old, "held"]]); old.tag = 1; fresh.tag = 2;`)
	const look = `[old(), old.tag, held.get(old), old === fresh]`
	undo := Become(m.object("old"), m.object("fresh"))
	m.expect(look, "new,2,held,false")
	undo()
	m.expect(look, "old,1,held,false")
}

func TestBecomeKeepsNewTarget(t *testing.T) {
	for _, fresh := range []string{`(class { constructor() { this.by = new.target; } })`, `(function () { this.by = new.target; })`} {
		m := start(t, `class Old {}`)
		Become(m.object("Old"), m.object(fresh))
		m.expect(`new Old().by === Old`, "true")
	}
}

func TestSetPrototypeProperty(t *testing.T) {
	m := start(t, `class A {} const kept = { hp: 3 };`)
	SetPrototypeProperty(m.object("A"), m.object("kept"))
	m.expect(`[A.prototype === kept, new A().hp, Object.create(kept) instanceof A, Object.getOwnPropertyDescriptor(A, "prototype").writable]`, "true,3,true,false")
}

func TestClosureOfTellsEqualTextsApart(t *testing.T) {
	for _, written := range []string{"() => 1", "function () {}", "async () => 1", "async function () {}", "function* () {}", "class {}"} {
		tree, err := parser.ParseFile(nil, "", fmt.Sprintf("[%s, %[1]s]", written), 0)
		if err != nil {
			t.Fatal(err)
		}
		program, err := goja.CompileAST(tree, true)
		if err != nil {
			t.Fatal(err)
		}
		made, err := goja.New().RunProgram(program)
		if err != nil {
			t.Fatal(err)
		}
		var sources []SourceID
		for i, node := range tree.Body[0].(*ast.ExpressionStatement).Expression.(*ast.ArrayLiteral).Value {
			closure, ok := ClosureOf(made.(*goja.Object).Get(fmt.Sprint(i)).(*goja.Object))
			if !ok || closure.Source != IDOf(field(node, "Source").String()) || slices.Contains(sources, closure.Source) {
				t.Errorf("copy %d of %s is not known by its own source", i, written)
			}
			sources = append(sources, closure.Source)
		}
	}
}

func TestClosureOfGivesItsVariables(t *testing.T) {
	m := start(t, `const read = ((outer) => ((inner) => () => [inner, outer])("in"))("out");`)
	closure, _ := ClosureOf(m.object("read"))
	if got := fmt.Sprint(closure.Scopes[:2]); got != "[[in] [out]]" {
		t.Fatalf("the scopes are %s", got)
	}
	closure.Scopes[1][0] = m.ToValue("written")
	m.expect("read()", "in,written")
	for _, other := range []string{"Math.max", "read.bind(null)", "({})", "[]", "new Proxy(read, {})"} {
		if _, ok := ClosureOf(m.object(other)); ok {
			t.Errorf("%s is taken for a closure", other)
		}
	}
}

func TestCaller(t *testing.T) {
	forms := []string{
		"(%s) => { ask(); %s }", "async (%s) => { ask(); %s }", "function (%s) { ask(); %s }", "async function (%s) { ask(); %s }",
		"({ method(%s) { ask(); %s } }).method", "({ async method(%s) { ask(); %s } }).method",
	}
	// goja keeps the arguments on the stack or in a scope, by what the function goes on to do.
	bodies := []string{"", "let c = a;", "return () => a;", "let c; return () => c;", "let c; return () => [b, c];", "return () => this;", "eval('a');"}
	for _, form := range forms {
		for _, parameters := range []string{"a, b", "a, b = void 0", "a = void 0, b = void 0"} {
			for _, body := range bodies {
				code := fmt.Sprintf(form, parameters, body)
				m := start(t, "var ask; const f = "+code)
				var function *goja.Object
				var extra []goja.Value
				if err := m.Set("ask", func() { function, extra = Caller(m.Runtime, 2) }); err != nil {
					t.Fatal(err)
				}
				for given, want := range map[string]string{"": "[]", "1": "[]", "1, 2": "[]", "1, 2, 3": "[3]", "1, 2, 3, 4, 5": "[3 4 5]"} {
					function = nil
					m.run("[7, 8, f(" + given + ")]")
					if function != m.object("f") || fmt.Sprint(extra) != want {
						t.Errorf("%s, given (%s): the extra arguments are %v, and the function is %v", code, given, extra, function)
					}
				}
			}
		}
	}
}

func TestJobs(t *testing.T) {
	m := machine{goja.New(), t}
	jobs := TakeOverJobs(m.Runtime)
	if err := m.Set("due", jobs.Due); err != nil {
		t.Fatal(err)
	}
	m.expect(`var ran = []; for (const n of [1, 2, 3]) Promise.resolve().then(() => ran.push(n)); due()`, "false")
	m.expect("ran", "")
	for range 2 {
		if !jobs.Due() {
			t.Fatal("no job is due")
		}
		jobs.Next()()
	}
	m.expect("ran", "1,2")
	jobs.Drop()
	if jobs.Due() {
		t.Error("a job is due after Drop")
	}
}

func TestJobsOutlastAnOverflow(t *testing.T) {
	m := machine{goja.New(), t}
	jobs := TakeOverJobs(m.Runtime)
	m.SetMaxCallStackSize(50)
	if _, err := m.RunString(`Promise.resolve().then(() => {}); (function deeper() { deeper(); })()`); err == nil || !jobs.Due() {
		t.Errorf("the error is %v, and Due gives %t", err, jobs.Due())
	}
}

func TestTheVariablesOfASuspendedCallCanBeRead(t *testing.T) {
	m := start(t, "")
	current := ScopeFinder(m.Runtime)
	var scope Scope
	if err := m.Set("note", func(goja.FunctionCall) goja.Value { scope = current(); return nil }); err != nil {
		t.Fatal(err)
	}
	m.run(`
		function* walk() { let shared = "early"; const own = String(7); note(); shared = "late"; yield () => shared; return own; }
		const walker = walk();
		walker.next();`)
	if innermost := scope.Values()[0]; !slices.ContainsFunc(innermost, m.ToValue("late").SameAs) {
		t.Errorf("the scope holds %v", innermost)
	}
	stack := slices.DeleteFunc(slices.Clone(GeneratorStack(m.object("walker"))), func(value goja.Value) bool { return value == nil })
	if !slices.ContainsFunc(stack, m.ToValue("7").SameAs) {
		t.Errorf("the stack holds %v", stack)
	}
	if stack := GeneratorStack(m.object("[]")); stack != nil {
		t.Errorf("an array has the stack %v", stack)
	}
}

func TestNextAwait(t *testing.T) {
	m := start(t, `var open, seen = []; const gate = new Promise((resolve) => { open = resolve; }); gate.then(() => seen.push("then"));
		async function pass(name) { try { seen.push(name + await gate); } catch (error) { seen.push(name + " threw " + error); } }`)
	gate := m.run("gate").Export().(*goja.Promise)
	find := NextAwait(gate)
	if call, _, _ := find(); call != nil {
		t.Error("an await was found before it began")
	}
	first := m.run(`const first = pass("a"); pass("b"); first`)
	call, fulfilled, rejected := find()
	if call != first.Export() {
		t.Fatal("the wrong call was found")
	}
	*fulfilled = *rejected
	m.run(`open("!")`)
	m.expect("seen", "then,a threw !,b!")
}

func TestValuesReadsHiddenPropertiesAndCallsNoGetter(t *testing.T) {
	m := start(t, `class A { n = 1; größe = "x" }
		const a = Object.defineProperties(new A(), { hidden: { value: 2 }, trap: { get() { throw 1; } } });`)
	var got []string
	for _, object := range []string{"a", `Object.defineProperty([7, , 8], 3, { get() { throw 1; } })`} {
		for name, value := range Values(m.object(object)) {
			got = append(got, name+"="+value.String())
		}
	}
	if want := []string{"n=1", "größe=x", "hidden=2", "=7", "=8"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
