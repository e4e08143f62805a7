import { field, Script, Vec3 } from "filbert";

abstract class Item {
  weight = 1;
}

class Potion extends Item {
  @field({ type: "int32", min: 0, max: 20 }) heals = 5;
}

class Bomb extends Item {
  aim = new Vec3();
  #armed = false;
  next: Item | null = null;

  get armed(): boolean {
    return this.#armed;
  }
}

export class Pack extends Script {
  @field({ type: [Item] }) items: Item[] = [new Potion()];
  @field({ type: Item }) hand: Item | null = null;
  @field({ type: { set: "string" } }) seen = new Set<string>();
  @field({ type: { map: "string", key: "int32" } }) floors = new Map<number, string>();

  loop(): void {
    const bomb = new Bomb();
    bomb.next = bomb;
    this.hand = bomb;
  }
}
