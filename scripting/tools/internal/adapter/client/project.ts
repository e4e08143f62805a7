import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

/** A game's own tool: see TestMain. */
export const program = process.env.FILBERT_TEST_PROGRAM ?? "";

/** Only a failure waits this long. */
export const patience = 60_000;

/** Waits until find gives something. It polls, since what it waits for happens in other processes. */
export async function eventually<T>(find: () => T | undefined | false | null, what: () => string): Promise<T> {
  for (const deadline = Date.now() + patience; Date.now() < deadline; await sleep(2)) {
    const found = find();
    if (found) return found;
  }
  assert.fail(`waited in vain for ${what()}`);
}

/** A copy of testdata/game, in a folder whose name is awkward for a path and for a URI. */
export class Project {
  readonly dir = mkdtempSync(join(process.env.FILBERT_TEST_SCRATCH ?? "", "Zoë's game #1 %20 "));

  constructor() {
    cpSync("testdata/game", this.dir, { recursive: true });
  }

  path(file = "hero.ts"): string {
    return join(this.dir, file);
  }

  /** The number of the line that ends in this comment. */
  line(comment: string, file = "hero.ts"): number {
    const index = readFileSync(this.path(file), "utf8").split("\n").findIndex((line) => line.endsWith(`// ${comment}`));
    assert.notEqual(index, -1, `${file} has no line "${comment}"`);
    return index + 1;
  }

  replace(old: string, edited: string, file = "hero.ts"): void {
    const text = readFileSync(this.path(file), "utf8");
    assert.ok(text.includes(old), `${file} has no ${old}`);
    writeFileSync(this.path(file), text.replace(old, edited));
  }

  /** Starts a command of the program on this project. It is ended with the test. */
  start(t: TestContext, command: string, ...flags: string[]): Running {
    return new Running(t, [command, this.dir, ...flags]);
  }
}

/** The program, run as from a terminal. */
export class Running {
  printed = "";
  readonly process;
  /** The exit code. */
  readonly ended: Promise<number | null>;

  constructor(t: TestContext, args: string[]) {
    this.process = spawn(program, args);
    this.ended = once(this.process, "close").then(([code]) => code);
    for (const stream of [this.process.stdout, this.process.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        this.printed += text;
      });
    }
    t.after(async () => {
      this.process.kill("SIGKILL");
      await this.ended;
      assert.doesNotMatch(this.printed, /DATA RACE|panic:/);
    });
  }

  async prints(pattern: RegExp): Promise<string> {
    return (await eventually(() => this.printed.match(pattern), () => `${pattern} in:\n${this.printed}`))[0];
  }

  address(): Promise<string> {
    return this.prints(/http:\S+(?=\s)/);
  }

  /** Waits until the game has played past some tick. */
  async passes(tick: number): Promise<void> {
    await this.prints(new RegExp(`tick ${Math.ceil((tick + 1) / 10) * 10}\n`));
  }
}
