package tier

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/testmode"
)

// operands has the edges of each fast path, numbers in forms that are not the usual ones, and things that are not numbers.
const operands = `[
	0, -0, 1, -1, 2, 3, -4, 31, 32, 255, 256, 0.5, -0.5, 1.5, -1.5, 2.5, 0.49999999999999994, 0.1, 1e-20, -1e-20, 5e-324,
	2 ** 31 - 1, 2 ** 31, -(2 ** 31), 2 ** 32 + 5, 2 ** 52 + 1, -(2 ** 52) + 0.5, 2 ** 53 - 1, 2 ** 53, -(2 ** 53), 2 ** 53 + 2, 3002399751580331,
	2 ** 62, 2 ** 63, -(2 ** 64), 1e308, Infinity, -Infinity, NaN,
	((x) => -x)(-0), ((x) => ++x)(-0), ((x) => x + 1)(2 ** 53), ((x) => ++x)(NaN),
	"", "2", "x", "length", true, null, undefined, 2n, Symbol.iterator, [], { valueOf: () => 7 },
]`

// spell shows all that a script could tell about a value, such as whether a whole number is a float.
func spell(value goja.Value) string {
	if goja.IsNumber(value) {
		return fmt.Sprintf("%T %v %x", value, value, math.Float64bits(value.ToFloat()))
	}
	if object, isObject := value.(*goja.Object); isObject {
		return object.ClassName()
	}
	return value.String()
}

// outcomes gives what the body of a function of a and b gives or throws, for each pair of operands.
func outcomes(t *testing.T, runtime *goja.Runtime, program *goja.Program) (lines []string) {
	check(t, runtime.Set("note", func(a, b, result goja.Value) {
		lines = append(lines, fmt.Sprintf("a = %s, b = %s: %s", spell(a), spell(b), spell(result)))
	}))
	_, err := runtime.RunProgram(program)
	check(t, err)
	return lines
}

func checkExact(t *testing.T, body string) {
	t.Helper()
	checkExactIn(t, `"use strict";`, body)
}

// checkExactIn puts a prologue at the top of the file. That decides whether the code is strict.
func checkExactIn(t *testing.T, prologue, body string) {
	t.Helper()
	source := prologue + fmt.Sprintf(`
		const id = (x) => x, operands = %s;
		function f(a, b) { %s }
		for (const a of operands) for (const b of %s) {
			try { note(a, b, f(a, b)); } catch (error) { note(a, b, error.stack); }
		}`, operands, body, map[bool]string{true: "operands", false: "[0]"}[usesB.MatchString(body)])
	want := outcomes(t, goja.New(), goja.MustCompile("test.js", source, false))
	runtime, runner := attached()
	got := outcomes(t, runtime, prepared(source))
	if len(runner.Refusals()) > 0 || len(got) != len(want) || len(got) == 0 {
		t.Fatalf("%s: %d refusals; %d results, want %d", body, len(runner.Refusals()), len(got), len(want))
	}
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("%s\n got %s\nwant %s", body, got[i], want[i])
			return
		}
	}
}

// Operands that are locals make a formula, and others take the general path.
func TestOperatorsAreExact(t *testing.T) {
	if testmode.Brief() {
		t.Skip("it is long")
	}
	compileEverything(t)
	for op := range strings.FieldsSeq("+ - * / % & | ^ << >> >>> < <= > >= == != === !== && || ??") {
		checkExact(t, "return a "+op+" b")
		checkExact(t, "return id(a) "+op+" id(b)")
	}
	for op := range strings.FieldsSeq("- + ~ ! ++ -- typeof") {
		checkExact(t, "return "+op+" a")
		checkExact(t, "const o = { a }; return "+op+" o.a")
	}
	for _, body := range []string{
		"return a * b + 0.1 - 1", "return (a + b) - 1", "return -(a * b)", "return (a / b) | 0", "return a * b < 1",
		"let x = 1; x = a + b; return x", "a++; return a", "return a-- + a", "x = a * 2; let x", "return a + (a = 1) + a",
		"if (a && b || !a && !b) return 1; return 2", "return (a || b) && (b ? 1 : 2)",
		"let x = a * 2; x ||= 3; x &&= x + 1; return x", "let x = a + 1, y; [x, y] = [2, x]; const { z = y } = {}; return z",
	} {
		checkExact(t, body)
	}
}

// A project's own files have neither sloppy code nor goja's own #private, but a package may.
func TestThePackagesKindOfCodeIsExact(t *testing.T) {
	compileEverything(t)
	const prologue = `
		Number.prototype.half = function () { return this / 2 };
		function repeats(x, y, x) { return x / 2 + y }
		class Hidden {
			#x = 1;
			get #half() { return this.#x / 2 }
			set #half(half) { this.#x = half * 2 }
			#plus(y) { return this.#x + y }
			mix(y) { this.#x += y / 4; this.#x++; this.#half *= 1.5; [this.#x] = [this.#plus(y / 8)]; return #x in this && this.#x }
		}`
	for _, body := range []string{
		"arguments[0] = a / 2; a += 1.5; return a + arguments[0]",
		"stray = a / 2; stray++; const was = stray; delete stray; return was + typeof stray + typeof this",
		"return (a / 2).half()", "return repeats(a / 2, a / 4, a / 8) + repeats(a / 2)",
		"const o = Object.freeze({ x: 1 }); o.x = a / 2; o['x'] = a / 4; (a / 2).x = 1; return o.x",
		"return new Hidden().mix(a)",
	} {
		checkExactIn(t, prologue, body)
	}
}

func TestMathIsExact(t *testing.T) {
	compileEverything(t)
	for name := range strings.FieldsSeq("abs sqrt floor ceil trunc sin cos tan asin acos atan exp log round sign min") {
		checkExact(t, "return Math."+name+"(a)")
	}
	for name := range strings.FieldsSeq("atan2 min max pow") {
		checkExact(t, "return Math."+name+"(a, b)")
	}
	checkExact(t, "const sqrt = Math.sqrt; Math.sqrt = Math.abs; try { return Math.sqrt(a) } finally { Math.sqrt = sqrt }")
}

func TestElementsAreExact(t *testing.T) {
	compileEverything(t)
	for class := range strings.FieldsSeq("Float64 Float32 Int32 Uint32 Int16 Uint16 Int8 Uint8 Uint8Clamped") {
		list := "const whole = new " + class + "Array(8), list = whole.subarray(2, 5); "
		checkExact(t, list+"list[1] = a; return list[1]")
		checkExact(t, list+"list[1] = a; return new Uint8Array(whole.buffer).join()")
		checkExact(t, list+"list[a] = 3; list[a] += 1; return whole.join() + list[a]")
	}
	for _, list := range []string{"[1, , 3]", "Object.freeze([1, 2, 3])", "{ 1: 5, x: 6 }", "Object.create({ get x() { return 1 }, 0: 2 })"} {
		checkExact(t, "const list = "+list+"; return list[a]")
		checkExact(t, "const list = "+list+"; list[a] = 2; list[a]++; return Object.entries(list).join()")
	}
	checkExact(t, "let x = a * 2; class C extends Array { [x + 1] = x; static #y = x; static y = C.#y } return C.y + Object.keys(new C())")
	checkExact(t, "return a.length")
	checkExact(t, "return a.toString()")
	checkExact(t, "a.x = 1; return a.missing()")
	checkExact(t, "let source; const whole = { get x() { source = this } }, { x } = whole; return source === whole")
}
