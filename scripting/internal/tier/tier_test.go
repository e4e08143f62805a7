package tier

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	goruntime "runtime"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"weak"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

var usesB = regexp.MustCompile(`\bb\b`)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func compileEverything(t *testing.T) {
	CompileEverything(true)
	t.Cleanup(func() { CompileEverything(false) })
}

func prepared(source string) *goja.Program {
	program := goja.MustCompile("test.js", source, false)
	Prepare(program)
	return program
}

// attached gives a runtime whose global compiled() tells whether its caller is running compiled code.
func attached() (*goja.Runtime, *Runner) {
	runtime := goja.New()
	runner := Attach(runtime)
	runner.SetOn(true)
	_ = runtime.Set("compiled", func(goja.FunctionCall) goja.Value { // a new runtime refuses nothing
		calls := core.VMOf(runtime).CallStack
		program := calls[len(calls)-1].Prg
		return runtime.ToValue(program != program.Code[0].(*core.Hook).Handler.(*entry).function.program)
	})
	return runtime, runner
}

func run(t *testing.T, runtime *goja.Runtime, source string) string {
	t.Helper()
	result, err := runtime.RunProgram(prepared(source))
	check(t, err)
	return result.String()
}

func TestOnlyHotCodeIsCompiled(t *testing.T) {
	for name, source := range map[string]string{
		"by calls":         "function f() { return compiled() } const first = f(); for (let i = 0; i < 1000; i++) f(); [first, f()]",
		"in a loop":        "(function () { const first = compiled(); for (let i = 0; i < 1000; i++); return [first, compiled()] })()",
		"across its waits": "function* f() { for (;;) yield compiled() } const g = f(), first = g.next(); for (let i = 0; i < 1000; i++) g.next(); [first.value, g.next().value]",
	} {
		runtime, _ := attached()
		if got := run(t, runtime, source); got != "false,true" {
			t.Errorf("%s: whether it was compiled, at first and later: %s", name, got)
		}
	}
}

func TestAWaitingCallGoesOnInterpreted(t *testing.T) {
	compileEverything(t)
	runtime, runner := attached()
	run(t, runtime, "function* f() { for (let x = 0.5; ; x *= 3) yield [x, compiled()] } var g = f()")
	first := run(t, runtime, "g.next().value")
	runner.SetOn(false)
	if second := run(t, runtime, "g.next().value"); first != "0.5,true" || second != "1.5,false" {
		t.Errorf("it gave %s, and then %s", first, second)
	}
}

func TestLocalsSurviveAnErrorInAnyCallee(t *testing.T) {
	compileEverything(t)
	runtime, _ := attached()
	const source = `
		function catches() { try { null.x } catch { return 1 } }
		function interpreted() { eval(""); try { throws() } catch { return 10 } }
		function throws(o) { return 0.5 + o.x }
		(function () {
			let sum = 0.25;
			for (const each of [catches, interpreted, throws, () => [1].map(() => throws())]) {
				try { sum = sum * 2 + each() } catch { sum += 100 } finally { sum += 0.125 }
			}
			return [sum, compiled()]
		})()`
	if got := run(t, runtime, source); got != "213.625,true" {
		t.Errorf("it gave %s", got)
	}
}

// Whether goja loses one depends on how full its stack of tries is, so this tries each depth.
func TestAnErrorThatLeavesALoopIsNotLost(t *testing.T) {
	compileEverything(t)
	const source = `
		const own = { [Symbol.iterator]: () => ({ next: () => ({}), return() { return { kind: typeof this } } }) };
		function loses() { try { for (const each of %s) throw "error" } finally {} return true }
		function nest(depth) { try { return depth > 0 ? nest(depth - 1) : loses() } catch { return false } }
		const lost = [];
		for (let depth = 0; depth < %d; depth++) if (nest(depth)) lost.push(depth);
		lost`
	for list, deepest := range map[string]int{"[1]": 300, "own": 50} {
		runtime, _ := attached()
		if lost := run(t, runtime, fmt.Sprintf(source, list, deepest)); lost != "" {
			t.Errorf("in a loop over %s, it was lost at depths %s", list, lost)
		}
	}
}

func TestTheDepthLimitIsTheSame(t *testing.T) {
	compileEverything(t)
	const source = "var depth = 0; function f() { Math.abs(1); depth++; f() } f()"
	var depths []string
	for _, on := range []bool{false, true} {
		runtime, runner := attached()
		runner.SetOn(on)
		runtime.SetMaxCallStackSize(50)
		var overflow *goja.StackOverflowError
		if _, err := runtime.RunProgram(prepared(source)); !errors.As(err, &overflow) {
			t.Fatalf("it ended with %v", err)
		}
		depths = append(depths, runtime.Get("depth").String()+overflow.String())
	}
	if depths[0] != depths[1] {
		t.Errorf("interpreted, it got to %s\nand compiled, to %s", depths[0], depths[1])
	}
}

func TestAnInterruptStopsALoop(t *testing.T) {
	compileEverything(t)
	runtime, _ := attached()
	check(t, runtime.Set("begun", func() { go runtime.Interrupt("late") }))
	var interrupted *goja.InterruptedError
	_, err := runtime.RunProgram(prepared("(function spin() { let x = 0.5; begun();\nfor (;;) x = -x })()"))
	if !errors.As(err, &interrupted) || interrupted.Stack()[0].FuncName() != "spin" {
		t.Errorf("it ended with %v", err)
	}
}

func TestArithmeticOnLocalsDoesNotAllocate(t *testing.T) {
	runtime, _ := attached()
	run(t, runtime, "const half = (x) => x / 2; function f() { let x = 0.5; for (let i = 0; i < 5000; i++) x = Math.sqrt(half(x) + i) }")
	f, _ := goja.AssertFunction(runtime.Get("f"))
	if count := testing.AllocsPerRun(3, func() { _, err := f(nil); check(t, err) }); count > 20 {
		t.Errorf("5,000 turns made %v allocations", count)
	}
}

func TestTheMemoLetsGoOfWhatAScriptHasDropped(t *testing.T) {
	compileEverything(t)
	runtime, runner := attached()
	run(t, runtime, "var holder = { item: {} }; (function () { return holder.item !== null })()")
	item := weak.Make(runtime.Get("holder").(*goja.Object).Get("item").(*goja.Object))
	run(t, runtime, "holder = null")
	runner.LetGo()
	if goruntime.GC(); item.Value() != nil {
		t.Error("it is still alive")
	}
	goruntime.KeepAlive(runner)
}

func TestRuntimesShareCompiledCode(t *testing.T) {
	program := prepared("(function () { let sum = 0; for (let i = 0; i < 2000; i++) sum += (i % 2 ? Math.abs : Math.sign)(-i); return [sum, compiled()] })()")
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			runtime, _ := attached()
			if result, err := runtime.RunProgram(program); err != nil || result.String() != "999001,true" {
				t.Errorf("it gave %v, %v", result, err)
			}
		})
	}
	all.Wait()
}

func TestOnlyThePinnedGojaIsTrusted(t *testing.T) {
	const goja = "github.com/dop251/goja"
	pinned, err := os.ReadFile("../../../go.mod")
	check(t, err)
	if !strings.Contains(string(pinned), goja+" "+gojaVersion+"\n") {
		t.Error("go.mod has another goja; compare each fast path with its instruction, and then change gojaVersion")
	}
	for module, trusted := range map[*debug.Module]bool{
		{Path: goja, Version: gojaVersion}:                           true,
		{Path: goja, Version: "v1.0.0"}:                              false,
		{Path: goja, Version: gojaVersion, Replace: &debug.Module{}}: false,
	} {
		if reason := mismatch(&debug.BuildInfo{Deps: []*debug.Module{module}}); (reason == "") != trusted {
			t.Errorf("for %v, the reason is %q", module, reason)
		}
	}
}
