// Run these with `sandbox test scripts`. Each one gets a new world and an empty save folder.

import { Save, Scene, Vec3 } from "filbert";
import { beforeEach, click, describe, entity, expect, hold, load, press, release, script, sounds, step, stepUntil, test, texts } from "filbert/test";
import { Beetle } from "./beetle";
import { Door } from "./door";
import { Game, Phase } from "./game";
import { Player } from "./player";
import { Waves } from "./waves";

beforeEach(() => load());

/** Puts a beetle that stays where it is. */
function sleepingBeetle(position: Vec3) {
  return Scene.instantiate("prefabs/beetle.prefab.json", { position, fields: { speed: 0, sight: 0, drop: "" } });
}

describe("nuts", () => {
  test("nothing hatches until one is taken", async () => {
    await step(180);
    expect(Scene.scripts(Beetle)).toHaveLength(0);
    hold("MoveY");
    await stepUntil(() => Scene.scripts(Beetle).length > 0);
    expect(texts()).toContain("Wave 1 of 4");
  });

  test("one gives points, an acorn and a sound", async () => {
    hold("MoveX");
    await step(30);
    expect(script(Game).score).toBe(10);
    expect(script(Player).acorns).toBe(4);
    expect(texts()).toContain("Score 10");
    expect(sounds()[0]).toMatchObject({ tone: { endFrequency: 1500 } });
  });
});

describe("beetles", () => {
  test("a thrown acorn finds one behind the player", async () => {
    const beetle = sleepingBeetle(new Vec3(1, 0.5, 7));
    press("Throw");
    await stepUntil(() => !beetle.valid, 30);
    expect(script(Game).score).toBe(50);
    expect(script(Player).acorns).toBe(2);
  });

  test("a click throws too", async () => {
    click(0.5, 0.5);
    await step(2);
    expect(script(Player).acorns).toBe(2);
  });

  test("landing on one is worth double, and does not hurt", async () => {
    await step(5);
    press("Jump");
    await step(20);
    const beetle = sleepingBeetle(new Vec3(0, 0.5, 3));
    await stepUntil(() => !beetle.valid, 60);
    expect(script(Game).score).toBe(100);
    expect(script(Player).health).toBe(5);
  });

  test("one that sees the player charges, and a hit gives a moment of safety", async () => {
    const player = script(Player);
    Scene.instantiate("prefabs/beetle.prefab.json", { position: new Vec3(0, 0.5, 7) });
    await stepUntil(() => player.health < 5, 90);
    await step(60);
    expect(player.health).toBe(4);
  });

  test("they leave an idle player alone, until the next move", async () => {
    const player = script(Player);
    hold("MoveX");
    await step(30);
    release("MoveX");
    await step(60 * 60);
    expect(Scene.scripts(Beetle)).toHaveLength(5);
    expect(player.health).toBe(5);
    sleepingBeetle(player.transform.position.clone());
    hold("MoveX");
    await stepUntil(() => player.health < 5, 5);
  });
});

test("the gate blocks the way until it is sent a message", async () => {
  const { position } = entity("Player").transform;
  position.z = -7;
  hold("MoveY");
  await step(20);
  press("Jump");
  await step(60);
  expect(position.z).toBeGreaterThan(-9.5);
  entity("Door").send("open");
  await stepUntil(() => script(Game).phase === Phase.Won, 180);
});

test("a loss stores the best score, and R starts again", async () => {
  script(Game).score = 70;
  script(Player).health = 1;
  sleepingBeetle(new Vec3(0, 0.5, 3.5));
  await step(2);
  expect(texts()).toContain("The beetles win");
  expect(Save.read("best", 0)).toBe(70);

  press("Restart");
  await step(2);
  expect(script(Game)).toMatchObject({ score: 0, best: 70, phase: Phase.Ready });
});

test("the game can be played to its end", async () => {
  const game = script(Game);
  Object.assign(script(Player), { maxHealth: 20, health: 20 }); // so that luck does not decide
  while (!game.over) {
    think();
    await step(12); // about as quick as a person
  }
  expect(game.phase).toBe(Phase.Won);
  expect(script(Waves).wave).toBe(4);
});

/** Throws when it can, jumps at what comes close, and otherwise gathers nuts. */
function think() {
  const player = script(Player);
  const here = player.transform.position;
  const nearest = (tag: string): Vec3 | undefined =>
    Scene.tagged(tag)
      .map((each) => each.transform.position.sub(here))
      .sort((a, b) => a.length() - b.length())[0];
  const beetle = nearest("beetle");
  const gap = beetle?.length() ?? Infinity;

  let way = (gap < 3.5 && here.y > 0.7 ? beetle : nearest("nut")) ?? beetle ?? here.negate();
  if (script(Door).open) way = Math.abs(here.x) > 1 ? new Vec3(-here.x, 0, 0) : Vec3.forward;
  hold("MoveX", Math.abs(way.x) > 0.5 ? Math.sign(way.x) : 0);
  hold("MoveY", Math.abs(way.z) > 0.5 ? -Math.sign(way.z) : 0);
  if (gap < 3.5) press("Jump");
  if (gap < 6) hold("Throw");
  else release("Throw");
}
