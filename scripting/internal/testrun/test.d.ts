
/** For `*.test.ts` files, which `sandbox test` runs. Each test starts in an empty world, with an empty save folder. */
declare module "filbert/test" {
  import type { ActionName, Entity, LoadGameOptions, ScenePath, ScriptType } from "filbert";

  /** Adds a test. It fails if it throws, or if any script faults while it runs. */
  export const test: {
    (name: string, body: () => unknown): void;
    /** Lists a test without running it. */
    skip(name: string, body: () => unknown): void;
  };
  /** Names a group of tests. */
  export function describe(name: string, group: () => void): void;
  /** Runs before each test of its file or group. */
  export function beforeEach(body: () => unknown): void;

  /** Plays a scene, or a saved game in the project, as far as onStart. The default is main.scene.json. */
  export function load(scene?: ScenePath, options?: LoadGameOptions): Promise<void>;
  /** Loads what Save.saveGame stored, as far as onStart. The game's module variables start afresh, and its entities and scripts are new ones. */
  export function loadGame(slot: string, options?: LoadGameOptions): Promise<void>;
  /** Runs steps, with one frame each. The default is 1. Nothing moves at any other time. */
  export function step(count?: number): Promise<void>;
  /** Steps until a condition holds, and fails if that takes more than `limit` steps. The default is 600. */
  export function stepUntil(condition: () => unknown, limit?: number): Promise<void>;

  /** Keeps an action at a value, from the next step on. The default is 1. */
  export function hold(action: ActionName, value?: number): void;
  /** Lets go of an action. */
  export function release(action: ActionName): void;
  /** Taps an action, so that it is pressed in the next step. */
  export function press(action: ActionName): void;
  /** Moves the pointer, from 0 to 1, from the top left of a 16:9 view. */
  export function point(x: number, y: number): void;
  /** Clicks in the next step: on the button that the last step showed with this label, or else where the pointer is. */
  export function click(label?: string): void;
  /** Moves the pointer, and clicks there in the next step. */
  export function click(x: number, y: number): void;

  /** Gives the entity with a name or an id, and fails if there is none. */
  export function entity(name: string): Entity;
  /** Gives the first script of a class, on the named entity or else anywhere, and fails if there is none. */
  export function script<T>(type: ScriptType<T>, entityName?: string): T;

  export interface PlayedSound {
    asset?: string;
    tone?: { wave: string; frequency: number; endFrequency: number; seconds: number };
    volume: number;
    pitch: number;
    loop?: boolean;
  }
  /** Gives the sounds that have started in this test, oldest first. */
  export function sounds(): PlayedSound[];

  export interface Drawing {
    kind: "line" | "box" | "sphere" | "text" | "rect" | "image";
    /** A line's start, a box's or sphere's centre, or a place on the screen. */
    at: [number, number, number];
    /** A line's end, or the size of a box or of a rectangle on the screen, or the width at which a text wraps. */
    extent: [number, number, number];
    /** A sphere's radius, or a text's height. */
    size?: number;
    color: [number, number, number, number];
    text?: string;
    /** `from` and `to` are the places in the image, from 0 to 1, that go at the top left and the bottom right. */
    image?: { path: string; from: [number, number]; to: [number, number]; pixelArt?: boolean };
  }
  /** Gives what the last frame drew. */
  export function drawn(): Drawing[];
  /** Gives the texts that the last frame drew. */
  export function texts(): string[];

  export interface Matchers {
    /** The very same value, as by Object.is. */
    toBe(expected: unknown): void;
    /** The same structure. Vectors compare by value; entities and scripts must be the same ones. */
    toEqual(expected: unknown): void;
    /** Like toEqual, but it looks only at the members that `expected` has. */
    toMatchObject(expected: object): void;
    /** A number, or each part of a vector, to so many decimal places. The default is 2. */
    toBeCloseTo(expected: number | { toArray(): number[] }, digits?: number): void;
    toBeGreaterThan(bound: number | bigint): void;
    toBeGreaterThanOrEqual(bound: number | bigint): void;
    toBeLessThan(bound: number | bigint): void;
    toBeLessThanOrEqual(bound: number | bigint): void;
    toBeTruthy(): void;
    toBeFalsy(): void;
    toBeNull(): void;
    toBeUndefined(): void;
    toBeDefined(): void;
    toBeInstanceOf(type: { prototype: unknown }): void;
    /** An item of an array or a Set, or a part of a string. */
    toContain(item: unknown): void;
    /** An item that is toEqual to this one. */
    toContainEqual(item: unknown): void;
    toHaveLength(length: number): void;
    toMatch(pattern: string | RegExp): void;
    /** Calls a function, which must throw, with a message that has the pattern in it. */
    toThrow(pattern?: string | RegExp): void;
  }
  /** Begins an assertion. `.not` turns it round. */
  export function expect(actual: unknown): Matchers & { not: Matchers };
}
