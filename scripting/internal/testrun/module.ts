// The "filbert/test" module. A script call cannot step its own world, so a test
// only asks for steps: it awaits a promise, and driver.go steps and then resolves it.

import { type Entity, Save, Scene, type ScriptType } from "filbert";
import { goObjects, matchersFor } from "filbert/test/matchers";
import type * as Api from "filbert/test";

/** What driver.go provides. */
interface Host {
  update(file: string): string;
  hold(action: string, value: number): void;
  point(x: number, y: number): void;
  clickButton(label: string): string;
  click(): void;
  soundsAsJson(): string;
  drawnAsJson(): string;
  show(value: unknown): string;
  awaitsCall(): boolean;
  isGoObject(value: unknown): boolean;
}

interface Group {
  name: string;
  setUp: (() => unknown)[];
}

interface Request {
  steps: number;
  /** Made when the test asks, since its stack then has the test's line. */
  origin: Error;
  resume: () => void;
}

const tests: { name: string; groups: Group[]; body: (() => unknown) | null }[] = [];
const groups: Group[] = [{ name: "", setUp: [] }];
let host: Host | undefined;
let request: Request | undefined;
let lastOrigin: Error | undefined;
let outcome: "passed" | { thrown: unknown } | undefined;

function running(what: string): Host {
  if (!host) throw new Error(`${what} can be used only inside a test`);
  if (request) throw request.origin;
  return host;
}

function declaring(what: string, body: unknown): void {
  if (host) throw new Error(`${what} cannot be used inside a test`);
  if (typeof body !== "function") throw new TypeError(`${what} needs a function`);
}

function ask(what: string, steps: number, origin = new Error(`${what}() needs an await before it`)): Promise<void> {
  running(what);
  return new Promise((resume) => {
    request = { steps, origin, resume };
    lastOrigin = origin;
  });
}

function checkCount(what: string, count: number): void {
  if (!Number.isSafeInteger(count) || count < 1) throw new RangeError(`${what} needs a whole number of steps from 1 up, not ${count}`);
}

function add(name: string, body: () => unknown, skipped: boolean): void {
  declaring("test", body);
  tests.push({ name: [...groups.slice(1).map((group) => group.name), name].join(" > "), groups: [...groups], body: skipped ? null : body });
}

export const test: typeof Api.test = Object.assign((name: string, body: () => unknown): void => add(name, body, false), {
  skip: (name: string, body: () => unknown): void => add(name, body, true),
});

export const describe: typeof Api.describe = (name, group) => {
  declaring("describe", group);
  groups.push({ name, setUp: [] });
  const result: unknown = group();
  groups.pop();
  if (result instanceof Promise) throw new TypeError("describe needs a plain function; only tests may be async");
};

export const beforeEach: typeof Api.beforeEach = (body) => {
  declaring("beforeEach", body);
  groups[groups.length - 1].setUp.push(body);
};

export const load: typeof Api.load = (scene = "main.scene.json", options = {}) => {
  const { update } = running("load");
  if (options.update) {
    const problem = update(scene);
    if (problem) throw new Error(problem);
  } else {
    Scene.load(scene);
  }
  return ask("load", 0);
};

export const loadGame: typeof Api.loadGame = (slot, options) => {
  running("loadGame");
  Save.loadGame(slot, options);
  return ask("loadGame", 0);
};

export const step: typeof Api.step = (count = 1) => {
  checkCount("step", count);
  return ask("step", count);
};

export const stepUntil: typeof Api.stepUntil = (condition, limit = 600) => {
  running("stepUntil");
  checkCount("stepUntil", limit);
  const origin = new Error("stepUntil() needs an await before it");
  const steps = async (): Promise<void> => {
    for (let taken = 0; !condition(); taken++) {
      if (taken === limit) throw Object.assign(origin, { message: `the condition is still false after ${limit} steps` });
      await ask("stepUntil", 1, origin);
    }
  };
  return steps();
};

export const hold: typeof Api.hold = (action, value = 1) => {
  if (typeof action !== "string" || !Number.isFinite(value)) throw new TypeError("hold needs an action's name and a number");
  running("hold").hold(action, value);
};

export const release: typeof Api.release = (action) => hold(action, 0);

export const press: typeof Api.press = (action) => {
  release(action);
  hold(action);
  release(action);
};

export const point: typeof Api.point = (x, y) => running("point").point(x, y);

export const click: typeof Api.click = (where?: string | number, y?: number) => {
  const given = running("click");
  if (typeof where === "string") {
    const problem = given.clickButton(where);
    if (problem) throw new Error(problem);
    return;
  }
  if (where !== undefined) {
    if (y === undefined || !(where >= 0 && where <= 1 && y >= 0 && y <= 1)) throw new RangeError("click needs a button's label, or an x and a y from 0 to 1");
    given.point(where, y);
  }
  given.click();
};

export const entity: typeof Api.entity = (name): Entity => {
  running("entity");
  const found = Scene.find(name);
  if (!found) throw new Error(`no entity is called "${name}"${hint()}`);
  return found;
};

export const script: typeof Api.script = <T>(type: ScriptType<T>, entityName?: string): T => {
  running("script");
  const found = entityName === undefined ? Scene.scripts(type)[0] : entity(entityName).getScript(type);
  if (!found) throw new Error(`${entityName === undefined ? "the world" : `"${entityName}"`} has no ${type.name}${hint()}`);
  return found;
};

function hint(): string {
  return Scene.path === "" ? "; `await load()` plays the scene" : "";
}

export const sounds: typeof Api.sounds = () => JSON.parse(running("sounds").soundsAsJson()) ?? [];

export const drawn: typeof Api.drawn = () => JSON.parse(running("drawn").drawnAsJson()) ?? [];

export const texts: typeof Api.texts = () => drawn().flatMap((each) => (each.kind === "text" ? (each.text ?? "") : []));

export const expect: typeof Api.expect = (actual) => {
  const { show, isGoObject } = running("expect");
  goObjects.has = isGoObject;
  return { ...matchersFor(actual, true, show), not: matchersFor(actual, false, show) };
};

async function run(index: number): Promise<void> {
  try {
    for (const setUp of tests[index].groups.flatMap((group) => group.setUp)) await setUp();
    await tests[index].body?.();
    outcome = "passed";
  } catch (thrown) {
    outcome = { thrown };
  }
}

const driver = {
  listAsJson: (): string => JSON.stringify(tests.map(({ name, body }) => ({ name, skipped: !body }))),

  start(index: number, given: Host): void {
    host = given;
    run(index);
  },

  /** Gives the steps that the test waits for, -1 once it has passed, or -2 if it waits for a host's call. It throws the test's failure. */
  next(): number {
    if (typeof outcome === "object") throw outcome.thrown;
    if (outcome && request) throw request.origin;
    if (outcome) return -1;
    if (!request && host?.awaitsCall()) return -2;
    if (!request) throw new Error("the test awaits something that never happens: time passes only in step() and stepUntil()");
    return request.steps;
  },

  resume(): void {
    const granted = request;
    request = undefined;
    granted?.resume();
  },

  /** Fails at the line that the test has got to. */
  abort(message: string): never {
    throw Object.assign(lastOrigin ?? new Error(), { message });
  },
};

// Loading a saved game runs this file again, and then gives its variables back their values.
Object.defineProperty(globalThis, "filbert test driver", { value: driver, configurable: true });
