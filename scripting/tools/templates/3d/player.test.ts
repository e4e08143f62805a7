import { expect, hold, load, script, step, test } from "filbert/test";
import { Player } from "./player";

test("the player moves at its speed", async () => {
  await load();
  const player = script(Player);
  hold("MoveX");
  await step(60);
  expect(player.transform.position.x).toBeCloseTo(player.speed);
});
