import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { TestContext } from "node:test";
import { DebugClient } from "@vscode/debugadapter-testsupport";
import type { DebugProtocol as P } from "@vscode/debugprotocol";
import { eventually, type Project, patience, program } from "./project";

export const thread = { threadId: 1 };

/** Microsoft's client, with short ways to ask. It keeps each event, so that a test may wait for one after it has come. */
export class Editor extends DebugClient {
  readonly adapter = spawn(program, ["dap"]);
  /** The adapter's exit code. */
  readonly ended: Promise<number | null> = once(this.adapter, "close").then(([code]) => code);
  readonly events: P.Event[] = [];
  stdout = "";
  stderr = "";
  /** The stack at the last stop. */
  frames: P.StackFrame[] = [];
  private readonly taken = new Set<P.Event>();

  constructor(t: TestContext) {
    super(program, "dap", "filbert");
    this.defaultTimeout = patience;
    this.connect(this.adapter.stdout, this.adapter.stdin);
    this.adapter.stdout.on("data", (bytes: Buffer) => {
      this.stdout += bytes.toString("latin1"); // a character for each byte
    });
    this.adapter.stderr.on("data", (bytes: Buffer) => {
      this.stderr += bytes;
    });
    for (const name of ["initialized", "stopped", "continued", "output", "breakpoint", "exited", "terminated"]) {
      this.on(name, (event: P.Event) => this.events.push(event));
    }
    t.after(async () => {
      this.adapter.stdin.end();
      await this.ended;
      assert.doesNotMatch(this.stderr, /DATA RACE|panic:/);
      this.messages().forEach((message, i) => {
        assert.equal(message.seq, i + 1);
      });
    });
  }

  /** All that the adapter has sent. It fails if standard output holds anything else. */
  messages(): P.ProtocolMessage[] {
    const all: P.ProtocolMessage[] = [];
    for (let rest = this.stdout; rest; ) {
      const [header, length] = rest.match(/^Content-Length: (\d+)\r\n\r\n/) ?? assert.fail(`not the protocol: ${rest}`);
      all.push(JSON.parse(Buffer.from(rest.slice(header.length, header.length + Number(length)), "latin1").toString()));
      rest = rest.slice(header.length + Number(length));
    }
    return all;
  }

  /** Gives the body of the first such event that no call has given yet. */
  async event<E extends P.Event>(name: string, fits: (body: E["body"]) => boolean = () => true): Promise<E["body"]> {
    const event = await eventually(
      () => this.events.find((event) => event.event === name && !this.taken.has(event) && fits(event.body)),
      () => `the event ${name}, ${fits}, in ${JSON.stringify(this.events.slice(-20), null, 1)}\n${this.stderr}`,
    );
    this.taken.add(event);
    return event.body;
  }

  output(pattern: RegExp): Promise<P.OutputEvent["body"]> {
    return this.event<P.OutputEvent>("output", (body) => pattern.test(body.output));
  }

  /** Starts as VS Code does, with breakpoints on these lines of hero.ts. It attaches if args has a url. */
  async begin(project: Project, lines: (string | P.SourceBreakpoint)[] = [], args: object = {}): Promise<P.Breakpoint[]> {
    await this.initializeRequest();
    await ("url" in args ? this.send("attach", args) : this.send("launch", { project: project.dir, headless: true, ...args }));
    await this.event("initialized");
    const breakpoints = await this.breakAt(project, ...lines);
    await this.configurationDoneRequest();
    return breakpoints;
  }

  async breakAt(project: Project, ...lines: (string | P.SourceBreakpoint)[]): Promise<P.Breakpoint[]> {
    const breakpoints = lines.map((line) => (typeof line === "string" ? { line: project.line(line) } : line));
    return (await this.setBreakpointsRequest({ source: { path: project.path() }, breakpoints })).body.breakpoints;
  }

  async stops(reason: string, line?: number): Promise<P.StoppedEvent["body"]> {
    const stop = await this.event<P.StoppedEvent>("stopped");
    this.frames = (await this.stackTraceRequest(thread)).body.stackFrames;
    assert.deepEqual([stop.reason, this.frames[0]?.line], [reason, line ?? this.frames[0]?.line]);
    return stop;
  }

  /** Sends one of the requests that let the game go on, and expects the next stop. */
  async go(request: string, reason: string, line?: number): Promise<void> {
    await this.send(request, thread);
    await this.stops(reason, line);
  }

  /** Evaluates in a frame of the last stop. */
  async value(expression: string, context = "watch", frame = 0): Promise<string> {
    return (await this.evaluateRequest({ expression, context, frameId: this.frames[frame].id })).body.result;
  }

  /** Evaluates in no frame. */
  async type(expression: string, context = "repl"): Promise<string> {
    return (await this.evaluateRequest({ expression, context })).body.result;
  }

  async children(variablesReference: number, page: Partial<P.VariablesArguments> = {}): Promise<P.Variable[]> {
    return (await this.variablesRequest({ variablesReference, ...page })).body.variables;
  }

  /** Finds a variable of the innermost frame by its scope, and then the names that lead to it. */
  async variable(scope: string, ...names: string[]): Promise<P.Variable> {
    const { scopes } = (await this.scopesRequest({ frameId: this.frames[0].id })).body;
    let found = named(scopes.map((each): P.Variable => ({ ...each, value: "", presentationHint: undefined })), scope);
    for (const name of names) found = named(await this.children(found.variablesReference), name);
    return found;
  }
}

function named(variables: P.Variable[], name: string): P.Variable {
  return variables.find((variable) => variable.name === name) ?? assert.fail(`no ${name} in ${variables.map((variable) => variable.name)}`);
}
