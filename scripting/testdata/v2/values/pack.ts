import { Color, field, Quat, Scene, Script, Vec2, Vec3, Vec4 } from "filbert";

class Item {
  weight = 1;
  next: Item | null = null;
}

class Bomb extends Item {
  #fuse = 3;

  burn(): number {
    return --this.#fuse;
  }
}

export class Lamp extends Script {}

export class Pack extends Script {
  @field static opened = 0;
  @field({ type: [Item] }) items: Item[] = [];
  @field({ type: Item }) hand: Item | null = null;
  @field({ type: { set: "string" } }) seen = new Set<string>();
  @field({ type: { map: "string", key: "int32" } }) floors = new Map<number, string>();
  @field({ type: "int32" }) coins = 0;
  @field({ type: Lamp }) lamp: Lamp | null = null;
  @field stats: { hp?: number; mp?: number } = { hp: 1 };
  @field({ type: "any" }) junk: unknown = null;

  /** saved.json was written after this. */
  play(): void {
    const lamps = Scene.find("lamps");
    Pack.opened = 2;
    this.hand = this.items[1];
    (this.hand as Bomb).burn();
    this.coins = 10.5;
    this.lamp = lamps?.scripts[1] ?? null;
    this.stats = { mp: 4 };
    this.junk = [
      undefined, NaN, 5n, "\ud83d".repeat(2), new Date(0), lamps, new Set([1]), new Map([[1, 2]]), { $class: 1 }, Object.create(null),
      new Vec2(), new Vec3(), new Vec4(), new Quat(), new Color(), new Uint8Array([7]),
    ];
  }
}
