package speed

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"
	lua "github.com/yuin/gopher-lua"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/diag"
)

const dt = 1.0 / 60

// contender is one way of stepping many instances. result is the sum of their x.
type contender struct {
	step   func()
	result func() float64
	close  func()
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// group is some entities with one script each.
type group struct {
	script   string
	count    int
	disabled bool
}

func sceneOf(groups ...group) []byte {
	var entities []string
	for _, g := range groups {
		for range g.count {
			entities = append(entities, fmt.Sprintf(`{"id":"e%d","scripts":[{"type":%q,"enabled":%t}]}`, len(entities), g.script, !g.disabled))
		}
	}
	return []byte(`{"entities":[` + strings.Join(entities, ",\n") + "]}")
}

func workProject(tb testing.TB, groups ...group) string {
	return projectOf(tb, []string{"work.ts", "shot.prefab.json"}, groups...)
}

// projectOf writes a project with some files of testdata.
func projectOf(tb testing.TB, files []string, groups ...group) string {
	dir := tb.TempDir()
	for _, name := range files {
		check(os.WriteFile(filepath.Join(dir, name), must(os.ReadFile("testdata/"+name)), 0o644))
	}
	check(os.WriteFile(filepath.Join(dir, scripting.DefaultScene), sceneOf(groups...), 0o644))
	return dir
}

func newWorld(scripts *scripting.ScriptEngine, options scripting.WorldOptions) *scripting.World {
	options.Report = func(problem *diag.Diagnostic) { panic(problem.Render()) }
	return scripts.NewWorld(options)
}

func play(dir string) *scripting.World { return playWith(scripting.Options{Dir: dir}) }

// playWith goes through the public API, with the watchdog on.
func playWith(options scripting.Options) *scripting.World {
	options.Limits.Budget = 10 * time.Second
	world := newWorld(must(scripting.New(options)), scripting.WorldOptions{})
	check(world.Open(scripting.DefaultScene))
	check(world.Play())
	return world
}

func filbert(tb testing.TB, groups ...group) contender {
	world := play(workProject(tb, groups...))
	return contender{world.Step, func() (sum float64) {
		if groups[0].script == "Steer" {
			text, _, err := world.Eval("Scene.scripts(Steer).reduce((sum, s) => sum + s.at.x, 0)")
			check(err)
			return must(strconv.ParseFloat(text, 64))
		}
		for _, entity := range world.Entities() {
			sum += entity.Position().X()
		}
		return sum
	}, world.Close}
}

// Point and Body are what a host that binds by reflection hands to scripts.
type (
	Point struct{ X, Y, Z float64 }
	Body  struct{ at Point }
)

func (b *Body) GetPosition() *Point  { return new(b.at) }
func (b *Body) SetPosition(at Point) { b.at = at }

// bareVector checks nothing.
type bareVector struct {
	vm *goja.Runtime
	at *Point
}

func (v bareVector) Get(string) goja.Value { return v.vm.ToValue(v.at.X) }
func (v bareVector) Has(string) bool       { return true }
func (v bareVector) Delete(string) bool    { return false }
func (v bareVector) Keys() []string        { return nil }

func (v bareVector) Set(_ string, value goja.Value) bool {
	v.at.X = value.ToFloat()
	return true
}

// bareGoja is the floor, or with the class Reflected, the usual binding. It loops in Go or in JavaScript.
func bareGoja(class string, count int, loopInScript bool) contender {
	vm := goja.New()
	must(vm.RunString(string(must(os.ReadFile("testdata/floor.js")))))
	constructor := must(vm.RunString(class))
	bodies, instances := make([]Body, count), make([]any, count)
	for i := range bodies {
		at, instance, transform := &bodies[i].at, must(vm.New(constructor)), vm.NewObject()
		switch class {
		case "Translate":
			check(transform.Set("translate", func(c goja.FunctionCall) goja.Value {
				at.X, at.Y, at.Z = at.X+c.Arguments[0].ToFloat(), at.Y+c.Arguments[1].ToFloat(), at.Z+c.Arguments[2].ToFloat()
				return goja.Undefined()
			}))
		case "Nudge":
			check(transform.Set("position", vm.NewDynamicObject(bareVector{vm, at})))
		case "Reflected":
			check(instance.Set("entity", &bodies[i]))
		}
		check(instance.Set("transform", transform))
		instances[i] = instance
	}
	update, _ := goja.AssertFunction(instances[0].(*goja.Object).Get("onUpdate"))
	updateAll, _ := goja.AssertFunction(vm.Get("updateAll"))
	all, args := vm.NewArray(instances...), []goja.Value{vm.ToValue(dt)}
	step := func() {
		for _, instance := range instances {
			must(update(instance.(*goja.Object), args...))
		}
	}
	if loopInScript {
		step = func() { must(updateAll(goja.Undefined(), all, args[0])) }
	}
	return contender{step, func() (sum float64) {
		for i := range bodies {
			sum += bodies[i].at.X
		}
		return sum
	}, func() {}}
}

func gopherLua(class string, count int, userdata bool) contender {
	return luaFrom("work.lua", class, count, userdata)
}

// luaFrom calls each instance's onUpdate, or resumes its run as a coroutine.
func luaFrom(file, class string, count int, userdata bool) contender {
	state := lua.NewState()
	check(state.DoFile("testdata/" + file))
	wrap := func(methods map[string]lua.LGFunction) func(any) *lua.LUserData {
		meta := state.NewTable()
		meta.RawSetString("__index", state.SetFuncs(state.NewTable(), methods))
		return func(value any) *lua.LUserData { return &lua.LUserData{Value: value, Metatable: meta} }
	}
	number := func(i int) float64 { return float64(state.CheckNumber(i)) }
	vector := func(i int) mgl64.Vec3 { return state.CheckUserData(i).Value.(mgl64.Vec3) }
	var newVector func(any) *lua.LUserData
	give := func(make func() mgl64.Vec3) lua.LGFunction {
		return func(*lua.LState) int { state.Push(newVector(make())); return 1 }
	}
	newVector = wrap(map[string]lua.LGFunction{
		"add":       give(func() mgl64.Vec3 { return vector(1).Add(vector(2)) }),
		"sub":       give(func() mgl64.Vec3 { return vector(1).Sub(vector(2)) }),
		"scale":     give(func() mgl64.Vec3 { return vector(1).Mul(number(2)) }),
		"normalize": give(func() mgl64.Vec3 { return vector(1).Normalize() }),
		"getX":      func(*lua.LState) int { state.Push(lua.LNumber(vector(1).X())); return 1 },
	})
	if userdata {
		state.SetGlobal("vec", state.NewFunction(give(func() mgl64.Vec3 { return mgl64.Vec3{number(1), number(2), number(3)} })))
	}
	newTransform := wrap(map[string]lua.LGFunction{"translate": func(*lua.LState) int {
		at := state.CheckUserData(1).Value.(*Point)
		at.X, at.Y, at.Z = at.X+number(2), at.Y+number(3), at.Z+number(4)
		return 0
	}})
	call := func(name string, args ...lua.LValue) lua.LValue {
		check(state.CallByParam(lua.P{Fn: state.GetGlobal(name), NRet: 1, Protect: true}, args...))
		defer state.Pop(1)
		return state.Get(-1)
	}
	points, instances := make([]Point, count), make([]lua.LValue, count)
	for i := range instances {
		instances[i] = call("make", state.GetGlobal(class), newTransform(&points[i]))
	}
	update, delta := state.GetField(instances[0], "onUpdate"), lua.LValue(lua.LNumber(dt))
	step := func() {
		for _, instance := range instances {
			check(state.CallByParam(lua.P{Fn: update, Protect: true}, instance, delta))
		}
	}
	if run, ok := state.GetField(instances[0], "run").(*lua.LFunction); ok {
		step = resumeAll(state, run, instances)
	}
	return contender{step, func() (sum float64) {
		for i, instance := range instances {
			sum += points[i].X + float64(call("outcome", instance).(lua.LNumber))
		}
		return sum
	}, state.Close}
}
