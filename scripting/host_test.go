package scripting_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage"
)

func playHosted(t *testing.T, options scripting.Options, body string) *project {
	return playProject(t, options, map[string]string{
		scripting.DefaultScene: crowd("Hosted", 1), "hosted.ts": `import { Audio, Color, Draw } from "filbert"; export class Hosted extends Script { ` + body + ` }`,
	})
}

func TestHostEventsReachAMethodOrOnEvent(t *testing.T) {
	p := playHosted(t, scripting.Options{}, `
		onHit(from: Entity, at: Vec3, force: number) { return { by: from.name, at: at.scale(force) }; }
		onEvent(name: string, ...args: unknown[]) { return [name, ...args]; }
		onTrip() { throw new Error("fell over"); }`)
	e := p.world.ByKey("E0")
	for _, event := range []struct {
		name    string
		args    []any
		want    any
		handled bool
	}{
		{"onHit", []any{e, mgl64.Vec3{1, 0, 0}, 3}, map[string]any{"by": "E0", "at": mgl64.Vec3{3, 0, 0}}, true},
		{"onRain", []any{"hard", true}, []any{"onRain", "hard", true}, true},
		{"destroy", nil, []any{"destroy"}, true}, // Script's own methods are not handlers
		{"onTrip", nil, nil, true},
		{"onRain", nil, nil, false}, // the throw has paused it
	} {
		if got, handled, err := e.Event(event.name, event.args...); !reflect.DeepEqual(got, event.want) || handled != event.handled || err != nil {
			t.Errorf("%s gave %#v, %v, %v", event.name, got, handled, err)
		}
	}
	p.world.Step()
	if len(p.problems) != 1 || p.problems[0].Message != "fell over" {
		t.Errorf("reported: %v", p.problems)
	}
}

type gust struct {
	Wind   mgl64.Vec3 `field:"wind"`
	Caller string     `field:"caller"`
}

func weatherCalls(t *testing.T) *glue.Registry {
	calls := &glue.Registry{}
	if err := calls.Add(
		glue.Call{Name: "Weather_GustAt", Params: []string{"at", "level"}, Func: func(c glue.Caller, at mgl64.Vec3, level uint8) gust {
			return gust{at.Mul(float64(level)), c.Script.Entity().Name()}
		}},
		glue.Call{Name: "Weather_Shelter", Params: []string{"who"}, Func: func(*engine.Entity) error { return errors.New("no room") }},
		glue.Call{Name: "Weather_Break", Func: func() { panic("lightning") }},
	); err != nil {
		t.Fatal(err)
	}
	return calls
}

func TestHostCallsCheckTheirArguments(t *testing.T) {
	p := playProject(t, scripting.Options{Calls: weatherCalls(t)}, map[string]string{scripting.DefaultScene: crowd("Kite", 1), "kite.ts": `
		import { Weather } from "filbert";
		export class Kite extends Script { onCreate() { console.log(Weather.gustAt(Vec3.up, 2)); } }`})
	if want := "{ wind: Vec3 { x: 0, y: 2, z: 0 }, caller: 'E0' }"; !reflect.DeepEqual(p.logs, []string{want}) {
		t.Errorf("logged %q", p.logs)
	}
	for line, cause := range map[string]string{
		`Weather.gustAt(Vec3.up, "2")`:                                    "Weather.gustAt: level: want a value of type uint8, got '2'",
		`Weather.gustAt(Vec3.up, 256)`:                                    "level: want a value of type uint8, got 256",
		`Weather.gustAt(1, 2)`:                                            "at: want a value of type vec3",
		`Weather.gustAt(Vec3.up, 1, 2)`:                                   "it takes 2 arguments, not 3",
		`Weather.shelter(Scene.find("E0"))`:                               "no room",
		`InternalCalls.Weather_Break()`:                                   "lightning",
		`const e = Scene.create("X"); e.destroyNow(); Weather.shelter(e)`: "has been destroyed",
	} {
		if _, _, err := p.world.Eval(line); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: want %q, got %v", line, cause, err)
		}
	}
	// None of these is ever run.
	for source, nearest := range map[string]string{
		`import { Wether } from "filbert"; export const f = () => Wether;`:                              "Weather",
		`import { Weather } from "filbert"; export const f = () => Weather.gustAtt();`:                  "gustAt",
		`import { InternalCalls } from "filbert"; export const f = () => InternalCalls.Weather_Brak();`: "Weather_Break",
	} {
		p.write("slip.ts", source)
		if err := p.world.Reload(); err == nil || !strings.Contains(err.Error(), "slip.ts:1") || !strings.Contains(err.Error(), nearest+`"?`) {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestHostCallsAreCheckedWhenAdded(t *testing.T) {
	for cause, call := range map[string]glue.Call{
		"ClassName_MethodName": {Name: "wind", Func: func() {}},
		"Filbert's own":        {Name: "Scene_Wipe", Func: func() {}},
		"already registered":   {Name: "Weather_Break", Func: func() {}},
		"needs a function":     {Name: "Sea_Tide"},
		"cannot be stored":     {Name: "Sea_Tide", Func: func(chan int) {}},
		"names 2 parameters":   {Name: "Sea_Tide", Params: []string{"a", "b"}, Func: func(int) {}},
	} {
		if err := weatherCalls(t).Add(call); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

func TestHeadlessSoundsAndDrawingAreRecorded(t *testing.T) {
	p := playHosted(t, scripting.Options{}, `
		onStart() {
			const hum = Audio.play("hosted.ts", { volume: 0.5, loop: true });
			hum.pitch = 2;
			hum.stop();
			Draw.sphere(Vec3.up, 2, Color.black);
		}
		onRender() { Draw.text("Score", 0.5, 0, { align: "center" }); }`)
	hum := engine.Sound{Asset: "hosted.ts", Volume: 0.5, Pitch: 1, Loop: true}
	higher := engine.Sound{Asset: "hosted.ts", Volume: 0.5, Pitch: 2, Loop: true}
	sounds := []engine.AudioEvent{{Op: engine.AudioPlay, ID: 1, Sound: hum}, {Op: engine.AudioUpdate, ID: 1, Sound: higher}, {Op: engine.AudioStop, ID: 1}, {Op: engine.AudioStopAll}}
	drawing := []engine.DrawCommand{
		{Kind: engine.DrawSphere, At: mgl64.Vec3{0, 1, 0}, Size: 2, Color: storage.RGBA{0, 0, 0, 1}},
		{Kind: engine.DrawText, Text: "Score", At: mgl64.Vec3{0.5}, Size: 24, Color: storage.RGBA{1, 1, 1, 1}, Align: "center"},
	}
	// What a step draws lasts through the frames before the next one.
	for i, seconds := range []float64{1.0 / 60, 0, 1.0 / 60} {
		p.world.Frame(seconds)
		if !reflect.DeepEqual(p.world.Drawn(), drawing[i/2:]) {
			t.Errorf("frame %d drew %+v", i, p.world.Drawn())
		}
	}
	p.world.Stop()
	if got := p.world.Options().Audio.(*engine.AudioRecorder).Events; !reflect.DeepEqual(got, sounds) {
		t.Errorf("heard %+v", got)
	}
}
