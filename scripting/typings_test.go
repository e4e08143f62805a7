package scripting_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
)

// typeCheck writes a project and its typings, and has the real compiler check them.
func typeCheck(t *testing.T, files map[string]string) {
	t.Helper()
	typeCheckWith(t, scripting.Options{}, files)
}

func typeCheckWith(t *testing.T, options scripting.Options, files map[string]string) {
	t.Helper()
	modules, dir := scripttest.Tool(t, "FILBERT_NODE_MODULES", "the node_modules that `npm ci` makes in .ci"), t.TempDir()
	files["tsconfig.json"] = `{ "compilerOptions": { "strict": true, "noEmit": true, "target": "ES2022", "lib": ["ES2023", "ESNext.Decorators"], "types": [], "module": "preserve" } }`
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	options.Dir = dir
	scripts, err := scripting.New(options)
	if err != nil {
		t.Fatal(err)
	}
	defer scripts.Close()
	for range 2 { // the second time, its own files are in the project
		if _, err := scripts.WriteTypes(filepath.Join(dir, "types")); err != nil {
			t.Fatal(err)
		}
	}
	if output, err := exec.CommandContext(t.Context(), "node", filepath.Join(modules, "typescript", "bin", "tsc"), "-p", dir).CombinedOutput(); err != nil {
		t.Errorf("%v:\n%s", err, strings.TrimSpace(string(output)))
	}
}

func TestTypingsOfferTheProjectsNamesAndTakeAnyOther(t *testing.T) {
	typeCheck(t, map[string]string{
		"input.json": `{ "actions": { "Jump": ["Space"], "say \"*/\"\n\u0007": [] } }`, "main.scene.json": `{}`, "a.prefab.json": `{}`, "it's.txt": "",
		"main.ts": `import { Assets, Audio, Input, Scene, Script, type SpriteComponent, type Timer, Vec3 } from "filbert";
			import type * as tests from "filbert/test";
			/** The literals among what a function takes first, which are what an editor offers. */
			type Literals<T> = T extends string ? ("anything" extends T ? never : T) : never;
			type Offered<F extends (...args: never[]) => unknown> = Literals<Parameters<F>[0]>;
			type Same<A, B> = [A, B] extends [B, A] ? true : false;
			const offers: [
				Same<Offered<typeof Input.axis>, "Jump" | 'say "*/"\n\u0007'>, Same<Offered<typeof tests.press>, Offered<typeof Input.held>>,
				Same<Offered<typeof Scene.load>, "main.scene.json">, Same<Offered<typeof Scene.instantiate>, "a.prefab.json">,
				Same<Offered<typeof Assets.text>, "it's.txt">, Same<Offered<typeof Audio.play>, "it's.txt">,
				Same<Literals<SpriteComponent["image"]>, "it's.txt">,
			] = [true, true, true, true, true, true, true];
			export class User extends Script {
				glow = 0;
				private hidden = 0;
				async onStart() {
					const built: string = "level" + offers.length;
					Scene.load(built); Input.held("Other");
					const timer: Timer = this.start(async (n: number) => n, 1), result: number = await this.start(async () => 7);
					await this.tween(this, { glow: result }, 1, { ease: "backOut" });
					await this.tween(this, { hidden: 1 }, 1);
					this.tween(this.transform, { position: { y: 1 }, scale: Vec3.one }, 1, { ease: (t) => t }).cancel();
					this.tween(this.transform.position, Vec3.one, 1);
					// @ts-expect-error
					this.tween(this.transform.position, { x: "far" }, 1);
					// @ts-expect-error
					this.tween(this.transform.position, { x: 1 }, 1, { ease: "fast" });
				}
			}`,
	})
}

func TestAScriptsOwnTweenWinsInTheTypings(t *testing.T) {
	for name, member := range map[string]string{"method": "tween(by: string) { return by; }", "field": "private tween = 3;", "accessor": "get tween() { return 1; }"} {
		t.Run(name, func(t *testing.T) {
			typeCheck(t, map[string]string{"main.ts": `import { Script } from "filbert";
				class Base extends Script { ` + member + ` }
				export class Own extends Base {}
				export class Other extends Script { onStart() { this.tween(this.transform.position, { x: 1 }, 1); } }`})
		})
	}
}

func TestTypingsCheckATweensValuesAndTakeAllThatRun(t *testing.T) {
	typeCheck(t, map[string]string{"main.ts": `import { Color, Quat, Script, Time, Vec2, Vec3 } from "filbert";
		class Part { private a = 0; b = 1; go(s: Script) { s.tween(this, { a: 1, b: 2 }, 1); } }
		function fade<T extends { alpha: number }>(s: Script, t: T) { s.tween(t, { alpha: 0 }, 1); }
		function pass<T extends object>(s: Script, t: T, values: Partial<T>) { s.tween(t, values, 1); }
		class Base extends Script { protected inherited = 0; }
		export class User extends Base {
			private hidden = 0; private at = new Vec3(); glow = 0; maybe: number | null = 0; tint = Color.white;
			go(key: string, loose: any, table: Record<string, number>, either: Vec2 | Vec3, some: object) {
				this.tween(this, { hidden: 1, inherited: 1, at: Vec3.one, glow: 2, maybe: 1, tint: { a: 0 } }, 1);
				this.tween(this, { [key]: 1 }, 1);
				this.tween(this.transform, { [key]: Vec3.one }, 1);
				this.tween(this, table, 1);
				this.tween(loose, { z: 1 }, 1);
				this.tween(some, { z: 1 }, 1);
				this.tween(table, { z: 1 }, 1);
				this.tween(either, { x: 1 }, 1);
				this.tween([1, 2], { 0: 1 }, 1);
				this.tween(Time, { scale: 1 }, 1);
				this.tween(this.transform.rotation, Quat.identity, 1);
				this.tween(this.transform, { rotation: Quat.identity, position: { y: 1 } }, 1);
				this.tween(this.entity.sprite!, { size: new Vec2(), frame: 3, color: Color.white }, 1);
				// @ts-expect-error
				this.tween(this.transform, { positon: { x: 1 } }, 1);
				// @ts-expect-error
				this.tween(this.transform, { position: { q: 1 } }, 1);
				// @ts-expect-error
				this.tween(this.transform, { scale: 2 }, 1);
				// @ts-expect-error
				this.tween(this.transform, { rotation: { z: 1 } }, 1);
				// @ts-expect-error
				this.tween(this.entity.sprite!, { frme: 1 }, 1);
				// @ts-expect-error
				this.tween(this, { tint: 1 }, 1);
				// @ts-expect-error
				this.tween(this.entity.sprite, { frame: 1 }, 1);
			}
		}`})
}
