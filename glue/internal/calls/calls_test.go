package calls_test

import (
	"reflect"
	"testing"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/gluetest"
	"github.com/filbert/filbert/storage"
)

func TestABodyMustNameEveryParameter(t *testing.T) {
	one := func(calls.Call, calls.Arg) goja.Value { return nil }
	for _, c := range []struct {
		signature string
		body      calls.Body
		fits      bool
	}{
		{"f(a: number): void", one, true},
		{"f<T = Map<A, B>>(visit: (a: T, b: T) => void, ...rest: T[]): void", one, true},
		{"f(a: number, b?: number): void", one, false},
		{"f(): void", one, false},
		{"f(): void", func() {}, false},
		{"f(a: number, b: number): void", calls.Indexed(func(calls.Call) goja.Value { return nil }), true},
	} {
		func() {
			defer func() {
				if refusal := recover(); (refusal == nil) != c.fits {
					t.Errorf("a %T for %s: %v", c.body, c.signature, refusal)
				}
			}()
			(&calls.Category{Name: "Test"}).Method(c.signature, gate.Pure, "", c.body)
		}()
	}
}

func TestMessagesNameTheCallAndTheArgument(t *testing.T) {
	rig := gluetest.New(t)
	rig.Eval(`var e = Scene.create("E")`)
	for code, want := range map[string]string{
		`Draw.rect(0, 0, 1, NaN)`:                            "Draw.rect: height must be a finite number, not NaN",
		`Physics.sweepCapsule(Vec3.up, 1, 1, Vec3.up, 1, 2)`: "Physics.sweepCapsule: filter must be an object, not 2",
		`Draw.text("hi", 0)`:                                 "Draw.text: y must be a number, not undefined",
		`Draw.text("hi", 0, 0, { align: "up" })`:             `Draw.text: align must be one of ["left" "center" "right"], not 'up'`,
		`Draw.text("hi", 0, 0, { sise: 1 })`:                 `Draw.text: there is no option "sise"; did you mean "size"?`,
		`Audio.tone(440, -1)`:                                "Audio.tone: seconds must be 0 or more, not -1",
		`e.tags = ["a", 1]`:                                  "Entity.tags: each of the value must be a string, not 1",
		`new Vec3(1, null)`:                                  "new Vec3: y must be a number, not null",
		`InternalCalls.Entity_SetActive(e, "yes")`:           "Entity.active: the value must be true or false, not 'yes'",
		`Entity.prototype.hasTag.call({}, "a")`:              "Entity.hasTag: its receiver must be an Entity, not {}",
		`new Entity()`:                                       "a Entity cannot be made with new; the engine hands them out",
	} {
		rig.Expect(code, "throws TypeError: "+want)
	}
}

func TestNamingArgumentsAllocatesNothing(t *testing.T) {
	rig := gluetest.New(t)
	transform := rig.Eval(`Scene.create("E").transform`).(*goja.Object)
	translate := transform.Get("translate").Export().(func(goja.FunctionCall) goja.Value)
	step := rig.VM.ToValue(0.5)
	call := goja.FunctionCall{This: transform, Arguments: []goja.Value{step, step, step}}
	if allocations := testing.AllocsPerRun(100, func() { translate(call) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestDescribeField(t *testing.T) {
	rig := gluetest.New(t)
	describe := func(options, initial string) (storage.Field, error) {
		return rig.DescribeField("hp", rig.Eval("("+options+")").(*goja.Object), rig.Eval(initial), 8)
	}
	got, err := describe(`{ type: "int8", min: 1, max: 9, step: 2, formerly: "health", tooltip: "Hits." }`, "3")
	want := storage.Field{
		Name: "hp", Type: storage.Type{Kind: storage.Int8}, Default: int64(3),
		Min: new(1.0), Max: new(9.0), Step: new(2.0), Formerly: []string{"health"}, Tooltip: "Hits.",
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for options, want := range map[string]string{
		`{ max: "9" }`:     "TypeError: its options: max must be a number, not '9'",
		`{ type: "int8" }`: "its default does not fit: want a value of type int8, got 300",
	} {
		if _, err := describe(options, "300"); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", options, err, want)
		}
	}
}
