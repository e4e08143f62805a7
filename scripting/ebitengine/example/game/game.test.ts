import { beforeEach, click, expect, hold, load, script, step, stepUntil, test, texts } from "filbert/test";
import { Game } from "./game";
import { Squirrel } from "./walkers";

beforeEach(async () => {
  await load();
  await step();
  click("Play");
  await step(2);
});

test("the squirrel gathers a nut, and a hedge stops it", async () => {
  hold("MoveX", 1);
  await step(120);
  expect(script(Game).score).toBe(1);
  expect(script(Squirrel).tile).toEqual({ x: 7, y: 1 });
});

test("a click finds the way round the hedges", async () => {
  click(0.5, 0.54);
  await stepUntil(() => script(Squirrel).tile.x === 9 && script(Squirrel).tile.y === 5);
});

test("the fox finds a squirrel that stands still", async () => {
  await stepUntil(() => texts().includes("Caught!"), 1200);
});
