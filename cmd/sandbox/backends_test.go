package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func toolPath(t *testing.T, variable string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("the back ends take seconds to load")
	}
	if os.Getenv(variable) == "" && os.Getenv("FILBERT_REQUIRE_TOOLS") != "1" {
		t.Skipf("%s is not set; see .ci/run", variable)
	}
	return os.Getenv(variable)
}

func putFile(t *testing.T, dir, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func rapierProject(t *testing.T, members string, entities ...string) string {
	t.Helper()
	modules, dir := toolPath(t, "FILBERT_NODE_MODULES"), t.TempDir()
	if err := os.Symlink(modules, filepath.Join(dir, "node_modules")); err != nil {
		t.Fatal(err)
	}
	putFile(t, dir, "probe.ts", `import { Script } from "filbert"; export class Probe extends Script { `+members+" }")
	putFile(t, dir, "main.scene.json", `{ "entities": [`+strings.Join(entities, ",\n")+"] }")
	return dir
}

func solid(name, position, components string) string {
	return fmt.Sprintf(`{ "id": %q, "transform": { "position": [%s] }, "components": { %s } }`, name, position, components)
}

func typeLines(t *testing.T, lines []string, args ...string) string {
	t.Helper()
	status, out, errs := sandbox(t, strings.Join(lines, "\n")+"\n", append([]string{"console"}, args...)...)
	if status != 0 || strings.Contains(errs, "error") {
		t.Fatalf("status %d:\n%s%s", status, out, errs)
	}
	return strings.Join(strings.Fields(out), " ")
}

func TestBothBackEndsPlayTheSameScene(t *testing.T) {
	dir := rapierProject(t, `onUpdate(dt: number) { this.transform.position.z += 3 * dt; }
		onTriggerEnter(other) { console.log("in", other.name); } onTriggerExit(other) { console.log("out", other.name); }`,
		`{ "id": "Scout", "transform": { "position": [20, 0, 0] }, "components": { "collider": { "shape": "sphere" }, "body": { "type": "kinematic" } }, "scripts": [{ "type": "Probe" }] }`,
		solid("Gate", "20, 0, 3", `"collider": { "trigger": true }`),
		solid("Mist", "0, 0, 2", `"collider": { "shape": "sphere", "trigger": true }`),
		solid("Crate", "0, 0, 6", `"collider": { "size": [2, 2, 2] }`),
		solid("Globe", "0, 0, 12", `"collider": { "shape": "sphere", "radius": 2 }`))
	lines := []string{
		`const from = new Vec3(0, 0, 0), ahead = new Vec3(0, 0, 1)`,
		`Physics.raycast(from, ahead, 30).distance.toFixed(2)`,
		`Physics.raycastAll(from, ahead, 30, { triggers: true }).map((hit) => hit.entity.name).join()`,
		`Physics.raycast(from, ahead, 30, { exclude: Scene.find("Crate") }).distance.toFixed(2)`,
		`Physics.sweepSphere(from, 0.25, ahead, 30).distance.toFixed(2)`,
		`Physics.sweepCapsule(new Vec3(0, 8, 6), 0.5, 0.5, new Vec3(0, -1, 0), 30).distance.toFixed(2)`,
		`Physics.overlapSphere(new Vec3(0, 0, 8.5), 2).map((entity) => entity.name).sort().join()`,
		`Physics.closestPoint(new Vec3(0, 6, 12), 5).point.y.toFixed(2)`,
		`.step 120`,
	}
	for _, backEnd := range []string{"arcade", "rapier"} {
		if got, want := typeLines(t, lines, dir, "--physics", backEnd), "5.00 Mist,Crate,Globe 10.00 4.75 6.00 Crate,Globe 2.00 in Gate out Gate"; got != want {
			t.Errorf("%s gives %q, want %q", backEnd, got, want)
		}
	}
}

func TestRapierSwingsAHinge(t *testing.T) {
	dir := rapierProject(t, "", solid("Nail", "0, 0, 0", `"collider": { "shape": "sphere", "radius": 0.1 }`),
		solid("Bob", "2, 0, 0", `"collider": { "shape": "sphere" }, "body": {}, "joint": { "type": "hinge", "other": "Nail", "anchor": [-2, 0, 0] }`))
	lines := []string{".step 50", `const at = Scene.find("Bob").transform.position`, `Math.hypot(at.x, at.y, at.z).toFixed(1)`, `at.y < -1.9`}
	if got := typeLines(t, lines, dir, "--physics", "rapier"); got != "2.0 true" {
		t.Errorf("got %q", got)
	}
}

func TestRapierSettlesAStackTheSameWayTwice(t *testing.T) {
	entities := []string{solid("Floor", "0, -0.5, 0", `"collider": { "size": [20, 1, 20] }`)}
	for i := range 10 {
		entities = append(entities, solid(fmt.Sprint("Box", i), fmt.Sprintf("%g, %g, 0", float64(i%2)*0.03, 0.55+1.05*float64(i)), `"collider": {}, "body": {}`))
	}
	dir := rapierProject(t, "", entities...)
	lines := []string{".step 600", `const top = Scene.find("Box9")`, `Math.abs(top.transform.position.y - 9.5) < 0.1 && top.body.velocity.distance(new Vec3(0, 0, 0)) < 0.01`, ".hash"}
	first, second := typeLines(t, lines, dir, "--physics", "rapier"), typeLines(t, lines, dir, "--physics", "rapier")
	if !strings.HasPrefix(first, "true ") || first != second {
		t.Errorf("got %q and %q", first, second)
	}
}

func TestTheCartPoleRewinds(t *testing.T) {
	library := toolPath(t, "FILBERT_MUJOCO")
	t.Setenv("FILBERT_MUJOCO", "") // so that the flag is what finds it
	lines := []string{".step 150", ".hash", ".step 100", ".hash", ".rewind 100", ".hash", ".step 100", ".hash"}
	hashes := strings.Fields(typeLines(t, lines, "../../docs/examples/cartpole", "--mujoco", library))
	if len(hashes) != 4 || hashes[0] == hashes[1] || hashes[0] != hashes[2] || hashes[1] != hashes[3] {
		t.Errorf("got %q", hashes)
	}
}
