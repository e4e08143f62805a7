package scripting_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/glue/mujoco"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
)

func playMuJoCo(t *testing.T, files map[string]string) *project {
	t.Helper()
	options := scripting.Options{Natives: &engine.Registry{}, Calls: &glue.Registry{}}
	if err := mujoco.Register(options.Natives, options.Calls, scripttest.Tool(t, "FILBERT_MUJOCO", "the path of libmujoco")); err != nil {
		t.Fatal(err)
	}
	return playProject(t, options, files)
}

func playCartPole(t *testing.T) (p *project, setGains func(string)) {
	t.Helper()
	const gains = "lean: 40, spin: 8, offset: 2, speed: 3"
	files := map[string]string{}
	for _, name := range []string{"balancer.ts", "cartpole.xml", "main.scene.json"} {
		content, err := os.ReadFile(filepath.Join("../docs/examples/cartpole", name))
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(content)
	}
	_, source, _ := strings.Cut(files["balancer.ts"], "\n")
	source = `import { MuJoCo } from "filbert";` + source
	files["balancer.ts"] = source
	p = playMuJoCo(t, files)
	return p, func(edited string) {
		p.write("balancer.ts", strings.Replace(source, gains, edited, 1))
		p.check(p.world.Reload())
	}
}

// lowestTop steps, and gives the least height that the middle of the drawn pole had. Upright, that is 1.5.
func (p *project) lowestTop(steps int) float64 {
	lowest := 2.0
	for range steps {
		p.steps(1)
		lowest = min(lowest, p.world.Find("Shaft").WorldPosition().Y())
	}
	p.check(p.problems.Err())
	return lowest
}

func TestTheCartPoleStaysUpAcrossAReload(t *testing.T) {
	p, setGains := playCartPole(t)
	lowest := p.lowestTop(300)
	setGains("lean: 55, spin: 11, offset: 3, speed: 4")
	lowest = min(lowest, p.lowestTop(300))
	if lowest < 1.48 || lowest >= 1.5 {
		t.Errorf("the pole's middle sank to %v", lowest)
	}
	p.want(`MuJoCo.time(Scene.find("Rig")).toFixed(9)`, "10.000000000")
	setGains("lean: 0, spin: 0, offset: 0, speed: 0")
	if lowest := p.lowestTop(200); lowest > 1 {
		t.Errorf("with no gains, the pole's middle sank only to %v", lowest)
	}
}

func TestASavedGameKeepsTheModelsState(t *testing.T) {
	p, _ := playCartPole(t)
	saved := filepath.Join(p.dir, "saved.json")
	p.steps(20)
	p.check(p.world.SaveGame(saved))
	p.steps(40)
	want := p.world.Hash()
	p.check(p.world.LoadGame(saved))
	p.steps(20)
	p.check(p.world.ReloadFull())
	p.steps(20)
	if p.world.Hash() != want {
		t.Error("the loaded game went differently")
	}
	p.write("cartpole.xml", ball("", ""))
	p.check(p.world.LoadGame(saved))
	if !strings.Contains(p.problems.Error(), "starts afresh") {
		t.Errorf("with another model, got: %v", p.problems)
	}
}

const rigScene = `{ "entities": [
	{ "name": "Rig", "transform": { "position": [10, 0, 0] }, "components": { "mujoco": { "model": "models/ball.xml" } } }, { "name": "ball", "parent": "Rig" }] }`

func ball(head, others string) string {
	return `<mujoco>` + head + `<worldbody><body name="ball" pos="1 2 3" euler="0 0 90"><freejoint name="free"/><geom size="0.1"/></body>` + others +
		`</worldbody><sensor><framepos name="where" objtype="body" objname="ball"/></sensor></mujoco>`
}

func playBall(t *testing.T, model string) *project {
	t.Helper()
	return playMuJoCo(t, map[string]string{"main.scene.json": rigScene, "models/ball.xml": model})
}

func TestModelsKeepTimeAndTurnYUp(t *testing.T) {
	for _, timestep := range []string{"0.0007", "0.002", "0.1"} {
		p := playBall(t, ball(`<option timestep="`+timestep+`" integrator="RK4"/>`, ""))
		p.steps(60)
		const fixed = `const fixed = (v) => [v.x, v.y, v.z].map((n) => +n.toFixed(3)).join(), rig = Scene.find("Rig"); `
		p.want(fixed+`fixed(Scene.find("ball").transform.worldPosition)`, "11,-1.905,-2")
		p.want(fixed+`fixed(Scene.find("ball").transform.forward) + " " + fixed(MuJoCo.bodyRotation(rig, "ball"))`, "-1,0,0 0,0.707,0")
		p.want(fixed+`MuJoCo.sensorValues(rig, "where").map((n) => +n.toFixed(3)).join()`, "1,2,-1.905")
		p.want(fixed+`MuJoCo.reset(rig); MuJoCo.setJointPositionValues(rig, "free", [0, 0, 7, 1, 0, 0, 0]); fixed(MuJoCo.bodyPosition(rig, "ball"))`, "10,7,0")
	}
}

func TestModelsIncludeFilesAndMeshes(t *testing.T) {
	p := playBall(t, "\ufeff"+ball(`<compiler meshdir="meshes"/><include file="parts/assets.xml"/>`, `<geom type="mesh" mesh="wedge"/>`))
	p.write("models/parts/assets.xml", `<mujoco><asset><mesh name="wedge" file="wedge.obj"/></asset></mujoco>`)
	p.wantThrow(`MuJoCo.time(Scene.find("Rig"))`, `names the file "wedge.obj"`)
	p.write("models/meshes/wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
	p.want(`MuJoCo.time(Scene.find("Rig"))`, "0")
}

func TestMuJoCoMistakesAreScriptErrors(t *testing.T) {
	p, _ := playCartPole(t)
	for call, want := range map[string]string{
		`setControl(rig, "psuh", 1)`: `no actuator called "psuh".*"push"`, `sensor(rig, "leen")`: `"lean"`, `bodyPosition(rig, "Pole")`: `"pole"`,
		`jointPosition(rig, "rails")`: `"rail"`, `setControl(rig, "push", NaN)`: "finite", `setJointVelocityValues(rig, "rail", [1, 2])`: "has 1 numbers",
		`time(Scene.find("Sun"))`: "has no mujoco component", `time(null)`: "not null",
	} {
		p.wantThrow(`const rig = Scene.find("Rig"); MuJoCo.`+call, want)
	}
}

func TestMuJoCoFailsQuietly(t *testing.T) {
	scripttest.Tool(t, "FILBERT_MUJOCO", "the path of libmujoco")
	if !isolated(t) {
		return
	}
	t.Chdir(t.TempDir())
	pile := `<geom type="plane" size="9 9 1"/>`
	for i := range 30 {
		pile += `<body pos="` + strconv.Itoa(i) + ` 0 0.2"><freejoint/><geom type="box" size="0.1 0.1 0.1"/></body>`
	}
	for model, want := range map[string]string{
		``: "is empty", `<mujoco><worldbody>`: "cannot read the model", ball(`<optoin/>`, ""): "optoin", ball("", `<geom type="mesh" mesh="none"/>`): "cannot compile",
		ball(`<option gravity="0 0 -1e14"/>`, ""): "unstable", ball(`<option timestep="1e-12"/>`, ""): "limit of 10000 steps",
		ball(`<size memory="200K"/>`, pile): "has stopped.*(out of memory|stack overflow)",
	} {
		p := playBall(t, model)
		p.steps(60)
		p.wantFault("", "(?s)"+want)
		p.wantThrow(`MuJoCo.time(Scene.find("Rig"))`, "(?s)"+want)
		p.write("models/ball.xml", ball("", ""))
		p.eval(`MuJoCo.reset(Scene.find("Rig"))`)
		p.steps(60)
		p.want(`MuJoCo.time(Scene.find("Rig")).toFixed(6)`, "1.000000")
	}
	if left, err := os.ReadDir("."); err != nil || len(left) > 0 {
		t.Errorf("MuJoCo left %v behind (%v)", left, err)
	}
}
