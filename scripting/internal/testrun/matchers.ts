import { Entity, Script } from "filbert";
import type { Matchers } from "filbert/test";

type Members = Record<string, unknown>;

/** `expect` fills this in. A Go object shows no members, so it equals only itself. */
export const goObjects: { has: (value: unknown) => boolean } = { has: () => false };

function isObject(value: unknown): value is Members {
  return typeof value === "object" && value !== null;
}

/** A number's or a vector's parts, or null for anything else. */
function parts(value: unknown): number[] | null {
  if (typeof value === "number") return [value];
  return isObject(value) && typeof value.toArray === "function" ? value.toArray() : null;
}

/** What an object compares by, if that is not its own members. */
function contents(value: Members): unknown {
  if (value instanceof Date) return value.getTime();
  if (value instanceof RegExp || value instanceof Error) return String(value);
  if (value instanceof ArrayBuffer) return [...new Uint8Array(value)];
  if (value instanceof DataView) return [...new Uint8Array(value.buffer, value.byteOffset, value.byteLength)];
  return parts(value);
}

function equal(actual: unknown, expected: unknown, partly: boolean, open: [object, object][] = []): boolean {
  if (actual === expected || Object.is(actual, expected)) return true;
  if (!isObject(actual) || !isObject(expected)) return false;
  if (open.some(([a, b]) => a === actual && b === expected)) return true; // round a cycle
  const same = (a: unknown, b: unknown): boolean => equal(a, b, partly, [...open, [actual, expected]]);
  if (partly && Object.getPrototypeOf(expected) === Object.prototype) return Object.keys(expected).every((key) => same(actual[key], expected[key]));

  if ([actual, expected].some((value) => value instanceof Entity || value instanceof Script || goObjects.has(value))) return false;
  if (Object.prototype.toString.call(actual) !== Object.prototype.toString.call(expected)) return false;
  if (expected instanceof Map || expected instanceof Set) {
    const left = [...(actual as unknown as Iterable<unknown>)];
    const take = (item: unknown): boolean => {
      const index = left.findIndex((other) => same(other, item));
      return index >= 0 && left.splice(index, 1).length === 1;
    };
    return [...expected].every(take) && left.length === 0;
  }
  if (contents(expected) !== null) return same(contents(actual), contents(expected));
  if (Array.isArray(expected) && actual.length !== expected.length) return false;
  return [...Object.keys(actual), ...Object.keys(expected)].every((key) => same(actual[key], expected[key]));
}

function matches(text: string, pattern: string | RegExp): boolean {
  return typeof pattern === "string" ? text.includes(pattern) : text.search(pattern) >= 0;
}

export function matchersFor(actual: unknown, wanted: boolean, format: (value: unknown) => string): Matchers {
  const show = (value: unknown): string => (typeof value === "string" ? JSON.stringify(value) : format(value));
  const fail = (claim: string): never => {
    throw new Error(`expected ${show(actual)} ${wanted ? "" : "not "}to ${claim}`);
  };
  const assert = (holds: boolean, claim: string, ...expected: unknown[]): void => {
    if (holds !== wanted) fail([claim, ...expected.map(show)].join(" "));
  };
  // A value of the wrong kind fails with .not as well, or a typo would pass.
  const need = <T>(kind: string, fits: unknown): T => {
    if (!fits) throw new TypeError(`expected ${kind}, and got ${show(actual)}`);
    return actual as T;
  };
  const number = (): number => need("a number", typeof actual === "number" || typeof actual === "bigint");
  const items = (): unknown[] => [...need<unknown[]>("an array or a Set", isObject(actual) && Symbol.iterator in actual)];

  return {
    toBe(expected) {
      const alike = wanted && actual !== expected && isObject(actual) && equal(actual, expected, false);
      if (alike) fail("be the same object as another that is like it; toEqual compares by structure");
      assert(Object.is(actual, expected), "be", expected);
    },
    toEqual: (expected) => assert(equal(actual, expected, false), "equal", expected),
    toMatchObject: (expected) => assert(equal(need("an object", isObject(actual)), expected, true), "match", expected),
    toBeCloseTo(expected, digits = 2) {
      const [own, other] = [parts(actual) ?? [], parts(expected) ?? []];
      need(`something like ${show(expected)}`, own.length > 0 && own.length === other.length);
      assert(own.every((part, i) => part === other[i] || Math.abs(part - other[i]) < 10 ** -digits / 2), "be close to", expected);
    },
    toBeGreaterThan: (bound) => assert(number() > bound, "be greater than", bound),
    toBeGreaterThanOrEqual: (bound) => assert(number() >= bound, "be at least", bound),
    toBeLessThan: (bound) => assert(number() < bound, "be less than", bound),
    toBeLessThanOrEqual: (bound) => assert(number() <= bound, "be at most", bound),
    toBeTruthy: () => assert(Boolean(actual), "be truthy"),
    toBeFalsy: () => assert(!actual, "be falsy"),
    toBeNull: () => assert(actual === null, "be null"),
    toBeUndefined: () => assert(actual === undefined, "be undefined"),
    toBeDefined: () => assert(actual !== undefined, "be defined"),
    toBeInstanceOf: (type) => assert(actual instanceof (type as typeof Object), `be an instance of ${(type as typeof Object).name}`),
    toContain: (item) => assert(typeof actual === "string" ? actual.includes(String(item)) : items().includes(item), "contain", item),
    toContainEqual: (item) => assert(items().some((own) => equal(own, item, false)), "contain the like of", item),
    toHaveLength: (length) => assert(need<unknown[]>("something with a length", "length" in Object(actual)).length === length, "have length", length),
    toMatch: (pattern) => assert(matches(need("a string", typeof actual === "string"), pattern), "match", pattern),
    toThrow(pattern) {
      const call = need<() => unknown>("a function", typeof actual === "function");
      let message: string | undefined;
      try {
        call();
      } catch (thrown) {
        message = thrown instanceof Error ? thrown.message : format(thrown);
      }
      if ((message !== undefined && matches(message, pattern ?? "")) === wanted) return;
      const claim = `${wanted ? "" : "not "}to throw${pattern === undefined ? "" : ` ${show(pattern)}`}`;
      throw new Error(`expected the function ${claim}, but it ${message === undefined ? "returned" : `threw ${show(message)}`}`);
    },
  };
}
