package scripting_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting"
)

func TestEachModIsWatched(t *testing.T) {
	enemy := func(cry string) string {
		return `export class Enemy extends Script { cry() { return "` + cry + `"; } }`
	}
	mods := &project{tb: t, dir: t.TempDir()}
	mods.write("ice/enemy.ts", enemy("brr"))
	mods.write("fire/enemy.ts", enemy("hiss"))
	p := playProject(t, scripting.Options{Watch: true, Mods: []string{filepath.Join(mods.dir, "ice"), filepath.Join(mods.dir, "fire")}}, map[string]string{
		"enemy.ts":        enemy("grr"),
		"main.scene.json": `{ "entities": [{ "id": "A", "scripts": [{ "type": "Enemy" }, { "type": "ice/Enemy" }, { "type": "fire/Enemy" }] }] }`,
	})
	await := func(cries string) {
		p.syncUntil(func() bool { return p.eval(`Scene.find("A").scripts.map((s) => s.cry()).join()`) == cries })
	}
	mods.write("ice/enemy.ts", enemy("crack"))
	await("grr,crack,hiss")
	mods.write("ice/enemy.ts", "export class {")
	p.syncUntil(func() bool { return strings.Contains(p.problems.Error(), "ice/enemy.ts:1") })
	mods.write("fire/enemy.ts", enemy("roar"))
	p.write("enemy.ts", enemy("growl"))
	await("growl,crack,roar")
}

func TestTwoModsOfOneNameAreBothNamed(t *testing.T) {
	dir := t.TempDir()
	mods := []string{filepath.Join(dir, "a", "ice"), filepath.Join(dir, "b", "ice")}
	for _, mod := range mods {
		if err := os.MkdirAll(mod, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := scripting.New(scripting.Options{Dir: t.TempDir(), Mods: mods}); err == nil || !strings.Contains(err.Error(), mods[0]) || !strings.Contains(err.Error(), mods[1]) {
		t.Errorf("got %v", err)
	}
}

type (
	Mirror    struct{}
	Oversized struct{}
)

func (*Mirror) MemorySize() int    { return 65 }
func (*Oversized) MemorySize() int { return 1025 }

func TestTheHostSharesMemory(t *testing.T) {
	natives := &engine.Registry{}
	if err := natives.AddBehavior("Oversized", &Oversized{}); err == nil || !strings.Contains(err.Error(), "limit of 1024") {
		t.Errorf("got %v", err)
	}
	if err := natives.AddBehavior("Mirror", &Mirror{}); err != nil {
		t.Fatal(err)
	}
	const source = `export class Echo extends Script { static memorySize = 8; onUpdate() { this.memory.setUint8(1, this.memory.getUint8(0) + 1); } }`
	p := playProject(t, scripting.Options{Natives: natives}, map[string]string{"echo.ts": source,
		"main.scene.json": `{ "entities": [{ "id": "A", "scripts": [{ "type": "Echo" }, { "type": "Mirror" }] }] }`})
	memory := func(script string) []byte {
		handle, err := p.world.Script(p.world.Find("A").ID(), script)
		p.check(err)
		bytes, err := handle.Memory()
		p.check(err)
		return bytes
	}
	memory("Echo")[0], memory("Mirror")[255] = 41, 7
	p.steps(1)
	p.write("echo.ts", strings.Replace(source, "= 8", "= 300", 1))
	p.check(p.world.Reload())
	saved := filepath.Join(p.dir, "saved.json")
	p.check(p.world.SaveGame(saved))
	p.check(p.world.LoadGame(saved))
	if script, native := memory("Echo"), memory("Mirror"); len(script) != 1024 || script[1] != 42 || len(native) != 256 || native[255] != 7 {
		t.Errorf("got %v and %v", script, native)
	}
}
