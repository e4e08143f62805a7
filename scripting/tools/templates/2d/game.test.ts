import { Scene, Vec3 } from "filbert";
import { beforeEach, click, entity, expect, hold, load, script, step, stepUntil, test, texts } from "filbert/test";
import { Game } from "./game";

beforeEach(async () => {
  await load();
  await step();
  expect(texts()).toContain("Nut Drop");
  click("Play");
  await step();
});

test("the button starts the game", () => {
  expect(script(Game).playing).toBe(true);
  expect(texts()).not.toContain("Nut Drop");
});

test("the player faces the way that it runs", async () => {
  hold("MoveX", -1);
  await step(10);
  expect(entity("Player").transform.position.x).toBeLessThan(0);
  expect(entity("Player").sprite?.flipX).toBe(true);
});

test("a nut that is caught scores", async () => {
  Scene.instantiate("nut.prefab.json", { position: new Vec3(0, 0, 0) });
  await stepUntil(() => script(Game).score === 1, 60);
  expect(texts()).toContain("+1");
});

test("three that land bring the title back", async () => {
  for (const x of [-4, 3, 4]) Scene.instantiate("nut.prefab.json", { position: new Vec3(x, -3, 0) });
  await stepUntil(() => texts().includes("Play"), 60);
  expect(script(Game).score).toBe(0);
});
