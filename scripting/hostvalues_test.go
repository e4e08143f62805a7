package scripting_test

import (
	"errors"
	"fmt"
	"image"
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage"
)

type labelled struct{ ID int }

type quest struct {
	labelled
	Title   string   `json:"name"`
	Note    string   `json:"note,omitempty"`
	Secret  chan int `json:"-"`
	Corners [2]image.Point
	Next    *quest
}

// storedQuest has `field` tags, so the rest is not for scripts.
type storedQuest struct {
	Moods  []string  `field:"moods,enum=calm|grim"`
	Due    time.Time `field:"due"`
	Hidden int       `json:"hidden"`
}

type sealedQuest struct{ _ int }

// echo gives a call that takes a value's type and returns what it is given, and one that returns the value.
func echo(value any) []glue.Call {
	types := []reflect.Type{reflect.TypeOf(value)}
	same := reflect.MakeFunc(reflect.FuncOf(types, types, false), func(args []reflect.Value) []reflect.Value { return args })
	give := reflect.MakeFunc(reflect.FuncOf(nil, types, false), func([]reflect.Value) []reflect.Value { return []reflect.Value{reflect.ValueOf(value)} })
	return []glue.Call{{Name: "Echo_Same", Params: []string{"it"}, Func: same.Interface()}, {Name: "Echo_Give", Func: give.Interface()}}
}

func TestGoValuesCrossWhole(t *testing.T) {
	due := time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)
	for _, test := range []struct {
		value any
		want  string
	}{
		{image.Pt(1, 2), `{"x":1,"y":2}`},
		{&image.Point{X: 3}, `{"x":3,"y":0}`},
		{struct{ gust }{gust{Caller: "E0"}}, `{"wind":{"x":0,"y":0,"z":0},"caller":"E0"}`},
		{(*int)(nil), `null`},
		{due, `"2020-01-02T03:04:05.000Z"`},
		{[3]float64{1, math.Inf(1), 3}, `[1,"Infinity",3]`},
		{map[int]string{10: "b", 9: "a"}, `["Map",[9,"a"],[10,"b"]]`},
		{map[int64][1]mgl64.Vec2{5: {{1, 2}}}, `["Map",["5n",[{"x":1,"y":2}]]]`},
		{[1]any{map[string]any{"$map": []any{storage.RGBA{1, 0, 0, 1}, mgl64.QuatIdent()}}}, `[{"$map":[{"r":1,"g":0,"b":0,"a":1},{"x":0,"y":0,"z":0,"w":1}]}]`},
		{storedQuest{[]string{"grim"}, due, 1}, `{"moods":["grim"],"due":"2020-01-02T03:04:05.000Z"}`},
		{quest{labelled: labelled{4}, Title: "Rats", Next: &quest{}}, `{"id":4,"name":"Rats","note":"","corners":[{"x":0,"y":0},{"x":0,"y":0}],"next":` +
			`{"id":0,"name":"","note":"","corners":[{"x":0,"y":0},{"x":0,"y":0}],"next":null}}`},
	} {
		g := playBound(t, true, `seen = new Set();
			see(value: unknown) {
				this.seen.add(JSON.stringify(value, (_, v) => v instanceof Map ? ["Map", ...v] : typeof v === "bigint" ? v + "n" : v === Infinity ? "Infinity" : v));
			}
			onUpdate() { this.see(InternalCalls.Echo_Give()); this.see(InternalCalls.Echo_Same(InternalCalls.Echo_Give())); }`, echo(test.value)...)
		_, _, err := g.world.ByKey("E0").Event("see", test.value)
		g.check(err)
		g.expect(`[...$("E0").seen].join(" and ")`, test.want)
		g.steps(2)
		g.rewind(1)
		g.expect(`[...$("E0").seen].join(" and ")`, test.want)
		g.expectReports()
	}
}

func TestArgumentsOfEveryShapeAreChecked(t *testing.T) {
	for _, test := range []struct {
		value      any
		line, want string
	}{
		{image.Point{}, `{ x: 1 }`, "throws Echo.same: it: y: want a value of type int32, got undefined"},
		{image.Point{}, `new Vec2(1, 2)`, "{ x: 1, y: 2 }"},
		{[2]int{}, `[1]`, "throws want an array of 2, got one of 1"},
		{map[uint8]bool{}, `{ 7: true }`, "Map(1) { 7 => true }"},
		{map[uint8]bool{}, `new Map([[300, true]])`, "throws a key: want a value of type uint8, got 300"},
		{time.Time{}, `new Date(NaN)`, "throws want a valid Date"},
		{storedQuest{}, `{ moods: ["glad"], due: new Date() }`, "throws moods: [0]: want a value of type"},
		{quest{}, `((q) => (q.next = q))({ id: 1, name: "", corners: [Vec2.zero, Vec2.zero] })`, "throws holds itself"},
	} {
		playBound(t, false, ``, echo(test.value)...).expect(`Echo.same(`+test.line+`)`, test.want)
	}
}

func TestOptionalArguments(t *testing.T) {
	g := playBound(t, false, ``, glue.Call{Name: "Shop_Buy", Params: []string{"item", "count?", "price", "extras"}, Func: func(item string, count int, price *float64, extras ...string) string {
		return fmt.Sprint(item, " ", count, price != nil, extras)
	}})
	g.expect(`Shop.buy("nut")`, "nut 0 false []")
	g.expect(`Shop.buy("nut", undefined, 0, "a", "b")`, "nut 0 true [a b]")
	g.expect(`Shop.buy()`, "throws item: want a value of type string")
	g.expect(`Shop.buy("nut", 1, 1, 1)`, "throws extras: want a value of type string")
}

func TestWhatCannotCrossIsReported(t *testing.T) {
	g := playBound(t, false, `same(value: unknown) { return value; } odd() { return [() => 1, new Date(0), new Uint8Array([1])]; }`, echo(sealedQuest{})...)
	g.expect(`Echo.give()`, "{}")
	g.expectReports("a scripting_test.sealedQuest crosses as an empty object")
	hero, err := g.world.Script(g.world.ByKey("E0").ID(), "Hero")
	g.check(err)
	loop := &quest{}
	loop.Next = loop
	for value, want := range map[any]string{make(chan int): "a chan int cannot", g.room: "glue.AddClass", loop: "holds itself"} {
		if got, _ := hero.Call("same", value); got != nil {
			t.Errorf("a %T gave %v", value, got)
		}
		g.expectReports(want)
	}
	if got, _ := hero.Call("same", errors.New("jammed")); got != "jammed" {
		t.Errorf("an error gave %v", got)
	}
	if got, _ := hero.Call("odd"); !reflect.DeepEqual(got, []any{nil, time.UnixMilli(0).UTC(), []byte{1}}) {
		t.Errorf("got %#v", got)
	}
	g.expectReports("a Function cannot be given to Go code")
}

func TestTypingsDescribeAHostsBindings(t *testing.T) {
	options := boundOptions(t, slices.Concat(echo(map[int]quest{}), []glue.Call{
		{Name: "Shop_Buy", Params: []string{"at?", "when", "price", "extras"}, Func: func(image.Point, time.Time, *float64, ...*inventory) {}},
		{Name: "Bags_Find", MayGiveNull: true, Func: func() *inventory { return nil }},
	})...)
	typeCheckWith(t, options, map[string]string{"main.ts": `import { Bags, Bell, Echo, Fan, InternalCalls, Inventory, Path, Script, Shop, Tiles } from "filbert";
		export class User extends Script {
			async onStart() {
				const bag: Inventory = Bags.open(), path: number[] = await Path.find(bag.add("nut") + Inventory.empty().count());
				Tiles.each(path.length, (x) => x.toFixed());
				Bell.on(async () => {});
				const speed: number = this.entity.getScript<Fan>("Fan")!.boost(1).speed, at = { x: speed, y: InternalCalls.Inventory_Add(bag, "a") };
				const name: string | undefined = Echo.same(new Map([[1, { id: 1, name: "", corners: [at, at] }]])).get(1)?.note;
				Shop.buy(undefined, new Date(name!));
				Shop.buy(at, new Date(), null, bag, bag);
				// @ts-expect-error
				Bags.find().count();
				// @ts-expect-error
				Tiles.cost(() => "3");
				// @ts-expect-error
				Shop.buy(at, new Date(), 1, { add: () => 1, count: () => 1 });
				// @ts-expect-error
				new Inventory();
			}
		}`})
}

func TestANativeFieldThatStoresNothingIsReported(t *testing.T) {
	type patrol struct {
		Stops []image.Point `field:"stops"`
		Home  mgl64.Quat    `field:"home"`
	}
	natives := &engine.Registry{}
	if err := natives.AddBehavior("Patrol", &patrol{}); err != nil {
		t.Fatal(err)
	}
	g := &boundGame{project: openProject(t, scripting.Options{Natives: natives}, nil)}
	g.check(g.world.Play())
	g.expectReports("Patrol.stops holds a image.Point")
}
