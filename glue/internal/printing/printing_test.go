package printing_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/filbert/filbert/glue/internal/gluetest"
)

func TestFormat(t *testing.T) {
	rig := gluetest.New(t)
	rig.AddScript("door", "class Door extends Script { open = false }")
	for code, want := range map[string]string{
		`"bare"`: "bare",
		`["it's", -0, 1n, Symbol("s"), , , null]`:         `[ "it's", -0, 1n, Symbol(s), <2 empty items>, null ]`,
		`({ a: { b: { c: { d: 1 } } }, "x-y": 1, $: 2 })`: "{ a: { b: { c: [Object] } }, 'x-y': 1, '$': 2 }",
		`var a = {}; a.self = a`:                          "<ref *1> { self: [Circular *1] }",
		`({ get x() { throw 1; }, set y(v) {} })`:         "{ x: [Getter], y: [Setter] }",
		`new Map([[1, new Set(["a"])]])`:                  "Map(1) { 1 => Set(1) { 'a' } }",
		`[class A extends Map {}, async () => {}]`:        "[ [class A extends Map], [AsyncFunction (anonymous)] ]",
		`[new Date(0), new Date(NaN), /a/g]`:              "[ 1970-01-01T00:00:00.000Z, Invalid Date, /a/g ]",
		`[new RangeError("no"), new Proxy({}, {})]`:       "[ [RangeError: no], [Proxy] ]",
		`[Promise.resolve(1), new Promise(() => {})]`:     "[ Promise { 1 }, Promise { <pending> } ]",
		`[door, door.entity, door.transform]`:             "[ Door { open: false }, Entity(door), Transform(door) ]",
		`new Vec2(1, 2)`:                                  "Vec2 { x: 1, y: 2 }",
		`[1, 2, 3, 4, 5, 6, 7]`:                           "[\n  1, 2, 3, 4,\n  5, 6, 7\n]",
	} {
		rig.Expect(code, want)
	}
	rig.Expect("var view = door.transform.position; door.entity.destroyNow(); [door.entity, view]", "[ Entity(door, destroyed), Vec3(destroyed) ]")
}

func TestDescribeIsOneShortLine(t *testing.T) {
	rig := gluetest.New(t)
	got := rig.Printer.Describe(rig.Eval("Array.from({ length: 500 }, (_, i) => i)"))
	if strings.Contains(got, "\n") || utf8.RuneCountInString(got) != 61 || !strings.HasSuffix(got, "…") {
		t.Errorf("got %q", got)
	}
}

func TestMessageRunsNoToString(t *testing.T) {
	rig := gluetest.New(t)
	rig.Expect(`throw new Error("plain")`, "throws plain")
	rig.Expect(`throw new TypeError()`, "throws TypeError")
	rig.Expect(`throw Object.create(null)`, "throws thrown: [Object: null prototype] {}")
	rig.Expect(`var e = new Error(); e.message = e; throw e`, "throws [object]")
}
