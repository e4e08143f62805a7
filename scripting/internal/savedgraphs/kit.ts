// Builds random values for fields, and describes them without any help from the code that saves them.

import { Color, Entity, type FieldType, field, Quat, Scene, Script, Vec3 } from "filbert";

export enum Mood {
  Calm,
  Cross,
}

/** Counts constructors, none of which a load may run. */
export const made = { count: 0 };

export class Item {
  protected label = "rock";
  #secret: unknown = 0;
  link: unknown = null;
  at = new Vec3();
  parts: unknown[] = [];

  constructor(readonly serial: number) {
    made.count++;
  }

  hide(label: string, secret: unknown): void {
    this.label = label;
    this.#secret = secret;
  }

  hidden(): [string, unknown][] {
    return [["#secret", this.#secret]];
  }
}

export class Potion extends Item {
  @field({ type: "int32" }) heals = 5;
  @field({ type: () => Item }) refill: Item | null = null;
}

export class Bomb extends Item {
  #secret = "fuse";
  tags = new Set<string>();
  stock = new Map<unknown, unknown>();

  hidden(): [string, unknown][] {
    return [...super.hidden(), ["##secret", this.#secret]];
  }

  hide(label: string, secret: unknown): void {
    super.hide(label, secret);
    this.#secret = label;
  }
}

/** All its members show their types, so a default of this class makes a record. */
export class Coin {
  worth = 1;
  at = new Vec3();
}

namespace Mint {
  export class Token extends Coin {
    stamps = ["new"];
  }
}

export class Lamp extends Script {}

/** Defaults with rows, for play to change in place. */
export const tables = {
  named: (): object[] => ["a", "b", "c", "d"].map((id, i) => ({ id, n: i % 2 })),
  kinds: (): object[] => ["a", "b", "b", "c"].map((kind) => ({ kind, n: 1 })),
  counts: (): object[] => [0, 1, 1, 2].map((n) => ({ n })),
  items: (): Item[] => [new Potion(1), new Item(1), new Potion(2)],
  prices: (): Map<string, number> => new Map(["a", "b", "c"].map((key) => [key, 1])),
};

/** How far a case strays: from values of the declared types, to any that can be stored, to any at all. */
export type Wildness = "fitting" | "storable" | "anything";

type Loose = Record<string, unknown>;

export class Builder {
  private readonly earlier: [FieldType | undefined, object][] = [];

  constructor(
    private state: number,
    private readonly wildness: Wildness,
  ) {}

  private below(limit: number): number {
    this.state = (this.state * 48271) % 2147483647;
    return Math.floor(this.state / 16) % limit;
  }

  private pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }

  private several<T>(depth: number, make: () => T): T[] {
    return Array.from({ length: depth > 3 ? 0 : this.below(4) }, make);
  }

  private text(): string {
    return this.pick(["", "a", "7", "NaN", "é😀", "\ud83d", "$class", "$ref", "$set", "$extra", "$pairs", "__proto__", '"\n']);
  }

  private name(): string {
    const text = this.text();
    return text === "\ud83d" ? "half" : text;
  }

  /** Notes an object before it is filled, so that it can come to hold itself. */
  private note<T extends object>(type: FieldType | undefined, object: T, fill: (object: T) => void): T {
    this.earlier.push([type, object]);
    fill(object);
    return object;
  }

  of(type: FieldType, depth = 0): unknown {
    if (this.wildness !== "fitting" && this.below(10) === 0) return this.anything(depth);
    const alike = this.earlier.filter(([other]) => other === type);
    if (alike.length > 0 && this.below(4) === 0) return this.pick(alike)[1];
    switch (type) {
      case "any":
        return this.anything(depth);
      case "bool":
        return this.below(2) === 0;
      case "int32":
        return this.below(200) - 100;
      case "int64":
        return this.pick([0n, -9007199254740993n]);
      case "float64":
        return this.pick([0, -0, 0.1, 1e300, NaN, -Infinity]);
      case "string":
        return this.text();
      case Vec3:
        return this.note(type, new Vec3(this.below(9), 0.5, -1), () => {});
      case Entity:
        return this.pick([null, Scene.find("one"), Scene.find("lamps")]);
      case Lamp:
        return this.pick([null, ...(Scene.find("lamps")?.scripts ?? [])]);
      case Coin:
        return this.note(type, this.below(3) ? new Coin() : new Mint.Token(), (coin) => {
          Object.assign(coin, { worth: this.of("float64", depth), at: this.of(Vec3, depth) });
          this.meddle(coin, depth);
        });
      case Item:
        return depth > 3 || this.below(6) === 0 ? null : this.item(depth + 1);
    }
    return this.composite(type, depth + 1);
  }

  /** Moves, removes, adds, replaces and changes the rows of one of the tables. */
  rearrange(table: Loose[] | Map<string, number>): void {
    if (table instanceof Map) {
      const key = this.pick([...table.keys()]);
      table.delete(key);
      table.set(key, 1);
      return;
    }
    const place = (): number => this.below(table.length);
    const changed = (row: Loose): Loose => {
      const key = this.pick(Object.keys(row).filter((name) => ["string", "number"].includes(typeof row[name])));
      row[key] = typeof row[key] === "string" ? this.pick(["a", "x", "y"]) : this.below(3);
      return row;
    };
    const another = (): Loose => changed(table[0] instanceof Item ? (new Potion(3) as unknown as Loose) : { ...this.pick(table) });
    const moves: (() => unknown)[] = [
      () => table.splice(place(), 0, ...table.splice(place(), 1)),
      () => table.length > 1 && table.splice(place(), 1),
      () => table.splice(place(), 0, another()),
      () => table.splice(place(), 1, another()),
      () => table.push(another()),
      () => changed(this.pick(table)),
    ];
    this.several(0, () => this.pick(moves)());
  }

  private composite(type: FieldType, depth: number): unknown {
    const spec = type as Record<string, FieldType>;
    if (Array.isArray(type)) return this.note<unknown[]>(type, [], (list) => this.several(depth, () => list.push(this.of(type[0], depth))));
    if (spec.enum) return this.pick([Mood.Calm, Mood.Cross]);
    if (spec.set) return this.note(type, new Set(), (set) => this.several(depth, () => set.add(this.key(spec.set, depth))));
    if (spec.map) return this.note(type, new Map(), (map) => this.several(depth, () => map.set(this.key(spec.key ?? "string", depth), this.of(spec.map, depth))));
    return this.note<Loose>(type, {}, (record) => {
      for (const [name, member] of Object.entries(spec)) record[name] = this.of(member, depth);
      this.meddle(record, depth);
    });
  }

  /** A key that could not be stored would move all the entries after it, so none is made. */
  private key(type: FieldType, depth: number): unknown {
    const key = this.of(type, depth);
    return isStorable(key) ? key : null;
  }

  private item(depth: number): Item {
    return this.note(Item, new (this.pick([Item, Potion, Bomb]))(this.below(9)), (item) => {
      item.hide(this.text(), this.anything(depth));
      item.link = this.anything(depth);
      item.parts = this.several(depth, () => this.of(Item, depth));
      if (item instanceof Potion) Object.assign(item, { heals: this.of("int32", depth), refill: this.of(Item, depth) });
      if (item instanceof Bomb) this.several(depth, () => item.stock.set(this.key("any", depth), item.tags.add(this.text())));
      this.meddle(item, depth);
    });
  }

  /** Sometimes adds a member that no type declares, or deletes one. */
  private meddle(object: object, depth: number): void {
    if (this.wildness === "fitting" || this.below(5) > 0) return;
    if (this.below(3) === 0) delete (object as Loose)[this.pick(Object.keys(object))];
    else define(object, this.name(), this.anything(depth));
  }

  private anything(outer: number): unknown {
    const depth = outer + 1;
    const any = (): unknown => this.anything(depth);
    const makers: (() => unknown)[] = [
      () => this.pick([null, undefined, 10.5, 2n ** 70n]),
      () => this.of(this.pick<FieldType>(["bool", "float64", "string", Vec3, Entity, Lamp, Coin]), depth),
      () => this.pick([new Quat(), new Color(1, 0, 0), new Date(86400000), new Float32Array([0.5, NaN]), new Uint8Array(2)]),
      () => this.pick([[undefined, null] as const, ...this.earlier])[1],
      () => this.of(Item, depth),
      () => this.note<unknown[]>(undefined, [], (list) => this.several(depth, () => list.push(any()))),
      () => this.note(undefined, new Set(), (set) => this.several(depth, () => set.add(this.key("any", depth)))),
      () => this.note(undefined, new Map(), (map) => this.several(depth, () => map.set(this.key("any", depth), any()))),
      () => this.note<object>(undefined, this.below(5) ? {} : Object.create(null), (object) => this.several(depth, () => define(object, this.name(), any()))),
    ];
    if (this.wildness === "anything") makers.push(() => this.pick([() => 1, Symbol("s"), /a/, new WeakMap(), Promise.resolve()]));
    return depth > 5 ? null : this.pick(makers)();
  }
}

function define(object: object, key: string, value: unknown): void {
  Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

function isStorable(value: unknown): boolean {
  return !["function", "symbol"].includes(typeof value) && ![RegExp, WeakMap, Promise].some((kind) => value instanceof kind);
}

function show(value: unknown): string {
  return typeof value === "string" ? `text ${JSON.stringify(value)}` : `${typeof value} ${Object.is(value, -0) ? "-0" : String(value)}`;
}

/** Describes a value that has no parts to visit, or gives undefined. */
function whole(value: unknown): string | undefined {
  if (!isStorable(value)) return "unstorable";
  if (typeof value !== "object" || value === null) return show(value);
  if (value instanceof Entity) return `entity ${value.name}`;
  if (value instanceof Script) return `script ${value.entity.scripts.indexOf(value)} of ${value.entity.name}`;
  return undefined;
}

function kindOf(object: object): string {
  const kind = Object.getPrototypeOf(object)?.constructor.name ?? "bare";
  if (object instanceof Date) return `${kind} ${object.getTime()}`;
  return isNumbers(object) ? `${kind} ${object}` : kind;
}

function isNumbers(object: object): boolean {
  return object instanceof Vec3 || object instanceof Quat || object instanceof Color || ArrayBuffer.isView(object);
}

/** Gives each part of an object, with the step to it. */
function partsOf(object: object): [string, unknown][] {
  if (isNumbers(object)) return [];
  if (Array.isArray(object) || object instanceof Set) return [...object].map((item, i) => [`[${i}]`, item]);
  if (object instanceof Map) {
    // A save leaves out an entry whose value it cannot store.
    const entries = [...object].filter(([, item]) => isStorable(item)).map((entry, i): [string, unknown] => [`<${i}>`, entry]);
    return entries.length < object.size ? [["[key]", Symbol()], ...entries] : entries;
  }
  // The order of a declared member and an added one is not kept.
  const members = Object.keys(object).sort().map((key): [string, unknown] => [key, Object.getOwnPropertyDescriptor(object, key)?.value]);
  return [...members, ...(object instanceof Item ? object.hidden() : [])].map(([key, member]) => [`.${key.replace("\n", " ")}`, member]);
}

/** Gives a line for each part of some values: its path, a tab and what it is. An object that turns up again gives its first path. */
export function describe(roots: [string, unknown][]): string {
  const lines: string[] = [];
  const firstPaths = new Map<unknown, string>();
  const visit = (path: string, value: unknown): void => {
    const text = whole(value) ?? (firstPaths.has(value) ? `the same as ${firstPaths.get(value)}` : undefined);
    lines.push(`${path}\t${text ?? kindOf(value as object)}`);
    if (text !== undefined) return;
    firstPaths.set(value, path);
    for (const [step, part] of partsOf(value as object)) visit(path + step, part);
  };
  for (const [path, value] of roots) visit(path, value);
  return lines.join("\n");
}
