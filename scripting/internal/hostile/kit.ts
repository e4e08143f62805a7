// What generated programs report with, and the odd values that they use.
// Programs tamper with Math and with iterators, so nothing here relies on those.
import { Vec3 } from "filbert";

export interface Thing {
  x: number;
  y: number;
  hp: number;
  tag?: unknown;
}

export const KEY = Symbol("key");
export const SYMBOL = Symbol("odd");
export const ARRAY_ITERATOR: object = Object.getPrototypeOf([].values());
export class Stack extends Array<number> {}
export class Arrow extends Vec3 {}

const bits = new DataView(new ArrayBuffer(8));
const proxies = new WeakSet<object>();
let said = "";
let calls = 0;

function showNumber(value: number): string {
  if (Number.isNaN(value)) {
    bits.setFloat64(0, value);
    return `NaN:${bits.getUint32(0).toString(16)}:${bits.getUint32(4).toString(16)}`;
  }
  if (Object.is(value, -0)) return "-0";
  // goja holds a whole number as an integer or as a float, and Object.is tells the two apart.
  const text = `${value}`;
  return Object.is(Number(text), value) ? text : `${text}f`;
}

// It runs no getter and no trap, so showing a value changes nothing.
function show(value: unknown, depth: number): string {
  if (typeof value === "number") return showNumber(value);
  if (typeof value === "string") return `"${value.slice(-60)}"`;
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "function";
  if (typeof value !== "object" || value === null) return String(value);
  if (proxies.has(value)) return "proxy";
  if (value instanceof Error) return `${value.name}: ${value.message} ${JSON.stringify(value.stack)}`;
  if (depth === 0) return "object";
  if (Object.getPrototypeOf(value) === Vec3.prototype) {
    const { x, y, z } = value as Vec3;
    return `<${show(x, 0)} ${show(y, 0)} ${show(z, 0)}>`;
  }
  if (value instanceof Float64Array || value instanceof Float32Array) return `bits ${new Uint32Array(value.buffer).join()}`;
  let text = "";
  Object.keys(value).forEach((key) => {
    text += ` ${key}:${show(Object.getOwnPropertyDescriptor(value, key)?.value, depth - 1)}`;
  });
  return `{${text} }`;
}

export function say<T>(value: T): T {
  said += `${typeof value === "number" ? showNumber(value) : show(value, 1)}\n`;
  return value;
}

export function take(): string {
  restore();
  const text = said;
  said = "";
  return text;
}

// Is true now and then.
export function every(period: number): boolean {
  return ++calls % period === 0;
}

export function fail(value: unknown): never {
  throw new Error(show(value, 0));
}

export function big(value: number): bigint {
  return BigInt(value);
}

// Gives a whole number that goja holds as a float.
export function asFloat(whole: number): number {
  let value = -0;
  value++;
  while (value < whole) value++;
  while (value > whole) value--;
  return value;
}

// Gives floats of which the second is a NaN with bits of its own.
export function oddNaNs(payload: number): Float64Array {
  const floats = new Float64Array([1, 2, 3, 4]);
  const words = new Uint32Array(floats.buffer);
  words[2] = payload;
  words[3] = payload % 2 ? 0xfff80000 : 0x7ff80000;
  return floats;
}

// Gives a value back from deep enough down that goja's stack may have had to move.
export function deeply(value: number, depth = 25): number {
  return depth > 0 ? deeply(value, depth - 1) : value;
}

Object.defineProperties(Number.prototype, {
  twice: {
    value(this: number): number {
      return this * 2;
    },
  },
  doubled: {
    get(this: number): number {
      return this * 2;
    },
  },
});

export function loud(value: number): object {
  return { valueOf: () => say(value) };
}

export function thrower(): object {
  return { valueOf: () => fail("valueOf") };
}

export function accessors(start: number): Thing {
  let held = start;
  return {
    get x(): number {
      return say(held);
    },
    set x(to: number) {
      held = say(to);
    },
    get y(): number {
      return say(2);
    },
    hp: 3,
  };
}

// Gives a proxy that tells of each use. It never wraps another, so that chains stay short.
export function watched<T extends object>(target: T): T {
  if (proxies.has(target)) return target;
  const tell = (what: string, key: string | symbol): string => say(`${what} ${typeof key === "string" ? key : "symbol"}`);
  const proxy = new Proxy(target, {
    get: (_, key) => tell("get", key) && Reflect.get(target, key),
    set: (_, key, value) => tell("set", key) !== "" && Reflect.set(target, key, value),
    has: (_, key) => tell("has", key) !== "" && Reflect.has(target, key),
  });
  proxies.add(proxy);
  return proxy;
}

export function crowded(x: number): Thing {
  const thing: Record<string, number> = {};
  for (let i = 0; i < 20; i++) thing[`k${i}`] = i;
  return Object.assign(thing, { x, y: 2, hp: 3 });
}

// Gives a short array that goja stores as it does a long one with gaps.
export function sparse(first: number): number[] {
  const list = [first, 2, 3];
  list[100000] = 1;
  list.length = 4;
  return list;
}

export function argumentsOf(..._: number[]): IArguments {
  // biome-ignore lint/complexity/noArguments: the object itself is wanted
  return arguments;
}

export function* counting(count: number): Generator<number> {
  try {
    for (let i = 0; i < count; i++) yield i;
  } finally {
    say("closed");
  }
}

interface Change {
  owner: object;
  key: PropertyKey;
  was: PropertyDescriptor | undefined;
  earlier: Change | null;
}

let lastChange: Change | null = null;

function change(owner: object, key: PropertyKey, to?: PropertyDescriptor): void {
  lastChange = { owner, key, was: Object.getOwnPropertyDescriptor(owner, key), earlier: lastChange };
  put(owner, key, to);
}

function put(owner: object, key: PropertyKey, to?: PropertyDescriptor): void {
  if (to) Reflect.defineProperty(owner, key, to);
  else Reflect.deleteProperty(owner, key);
}

export function replace(owner: object, key: PropertyKey, value: unknown): void {
  change(owner, key, { value, writable: true, configurable: true });
}

export function remove(owner: object, key: PropertyKey): void {
  change(owner, key);
}

// Turns a property into an accessor that tells of each use.
export function intercept(owner: object, key: PropertyKey): void {
  const value: unknown = Object.getOwnPropertyDescriptor(owner, key)?.value ?? 3;
  change(owner, key, { get: () => say("intercepted") && value, set: (to: unknown) => void say(show(to, 0)), configurable: true });
}

// Undoes every replace, remove and intercept.
export function restore(): void {
  for (; lastChange; lastChange = lastChange.earlier) put(lastChange.owner, lastChange.key, lastChange.was);
}
