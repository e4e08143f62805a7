import assert from "node:assert/strict";
import { test } from "node:test";
import type { DebugProtocol as P } from "@vscode/debugprotocol";
import { Editor, thread } from "./editor";
import { Project } from "./project";

test("it steps in, out, over, and over an await", async (t) => {
  const [editor, project] = [new Editor(t), new Project()];
  await editor.begin(project, ["call"]);
  await editor.stops("breakpoint", project.line("call"));
  await editor.go("stepIn", "step", project.line("double", "rules.ts"));
  assert.deepEqual(editor.frames.map((frame) => frame.source?.name), ["rules.ts", "hero.ts"]);
  assert.match(editor.frames[1].name, /onUpdate/);
  const rest = (await editor.stackTraceRequest({ ...thread, startFrame: 1, levels: 5 })).body;
  assert.deepEqual(rest, { stackFrames: [editor.frames[1]], totalFrames: 2 });
  assert.equal(await editor.value("this.ticks", "hover", 1), "1");
  await editor.go("next", "step", project.line("double returns", "rules.ts"));
  await editor.go("stepOut", "step", project.line("add"));

  await editor.breakAt(project, "wait");
  await editor.go("continue", "breakpoint", project.line("wait"));
  await editor.go("next", "step", project.line("after wait"));
  assert.equal(await editor.value("this.ticks - before"), "3");
});

test("it shows variables in pages, reads a getter only when asked, and sets and evaluates", async (t) => {
  const [editor, project] = [new Editor(t), new Project()];
  await editor.begin(project, ["add"]);
  await editor.stops("breakpoint", project.line("add"));
  const secret = await editor.variable("Local", "this", "#secret");
  assert.deepEqual([secret.value, secret.evaluateName], ["7", "this.#secret"]);
  assert.equal((await editor.variable("Module", "total")).value, "0");
  const local = await editor.variable("Local");
  assert.deepEqual(await editor.children(local.variablesReference, { start: 1, count: 1 }), [await editor.variable("Local", "gain")]);

  const squares = await editor.variable("Local", "this", "squares");
  assert.equal(squares.indexedVariables, 300);
  for (const filter of ["indexed", undefined] as const) {
    const page = await editor.children(squares.variablesReference, { filter, start: 100, count: 2 });
    assert.deepEqual(page.map((element) => element.value), ["10000", "10201"]);
  }
  assert.equal((await editor.children(squares.variablesReference, { filter: "named" })).length, squares.namedVariables ?? 0);

  const getter = await editor.variable("Local", "this", "costly");
  assert.deepEqual([getter.presentationHint?.lazy, await editor.value("this.reads")], [true, "0"]);
  await assert.rejects(editor.value("this.ticks = 50", "hover"), /would change the game/);
  await assert.rejects(editor.value("nothing.here"), /nothing is not defined/);

  const { variablesReference } = await editor.variable("Module");
  assert.equal((await editor.setVariableRequest({ variablesReference, name: "total", value: "gain * 50" })).body.value, "100");
  assert.equal(await editor.value("(this.#secret as number) += 1", "repl"), "8");
  await editor.go("next", "step");
  assert.equal(await editor.value("total + this.#secret"), "110");
  const bag = (await editor.evaluateRequest({ expression: "this.bag", context: "watch", frameId: editor.frames[0].id })).body;
  assert.match(JSON.stringify(await editor.children(bag.variablesReference)), /nuts/);
  await assert.rejects(editor.type(".hash"), /continue first/);
});

test("it takes conditions, hit counts and log points, and gives each line of output its place", async (t) => {
  const [editor, project] = [new Editor(t), new Project()];
  const [, , , wrong] = await editor.begin(project, [
    { line: project.line("tick"), logMessage: "at {this.ticks}" },
    { line: project.line("call"), condition: "this.ticks === 3" },
    { line: project.line("add"), hitCondition: "5" },
    { line: project.line("throw"), hitCondition: "often" },
  ]);
  assert.deepEqual([wrong.verified, /often/.test(wrong.message ?? "")], [false, true]);
  await editor.stops("breakpoint", project.line("call"));
  assert.equal(await editor.value("this.ticks"), "3");
  await editor.go("continue", "breakpoint", project.line("add"));
  assert.equal(await editor.value("this.ticks"), "5");
  for (const [pattern, comment] of [[/^héllo\n$/, "greet"], [/^at 4\n$/, "tick"]] as const) {
    const { category, source, line } = await editor.output(pattern);
    assert.deepEqual([category, source?.path, line], ["stdout", project.path(), project.line(comment)]);
  }
  assert.match(editor.stderr, /from the host's Go/);
});

test("it evaluates while running, pauses an endless loop, and stops for an uncaught error unless told not to", async (t) => {
  const [editor, project] = [new Editor(t), new Project()];
  await editor.begin(project, [], { seed: 5 });
  await editor.output(/héllo/);
  assert.equal(await editor.type('$("hero").bag.size', "watch"), "1");
  await assert.rejects(editor.type('$("hero").fails = true', "watch"), /would change the game/);
  assert.match(await editor.type(".hash"), /^[0-9a-f]{8,}$/);
  await editor.type('console.log("x".repeat(5e6))');
  await assert.rejects(editor.type(".hush"), /did you mean/);

  await editor.breakAt(project, { line: project.line("spin"), condition: "this.spins", hitCondition: "1", logMessage: "spinning" });
  await editor.type('$("hero").spins = true');
  await editor.output(/spinning/);
  const waiting = editor.breakAt(project); // which only a stop can answer, and which must not hold the pause up
  await editor.go("pause", "pause", project.line("spin"));
  await waiting;
  await Promise.all([editor.continueRequest(thread), editor.go("pause", "pause", project.line("spin"))]);
  await editor.value("this.spins = false, this.fails = true", "repl");
  await editor.go("continue", "exception", project.line("throw"));
  const info = (await editor.exceptionInfoRequest(thread)).body;
  assert.deepEqual([info.exceptionId, info.breakMode, /too far/.test(info.description ?? "")], ["RangeError", "unhandled", true]);
  await editor.setExceptionBreakpointsRequest({ filters: [] });
  await editor.continueRequest(thread);
  const { category, line } = await editor.output(/too far/);
  assert.deepEqual([category, line], ["stderr", project.line("throw")]);

  project.replace("too far", "still too far"); // which revives the script
  await editor.output(/RangeError: still too far/);
  assert.equal(editor.events.filter((event) => event.event === "stopped").length, 3);
});

test("from an error it runs back to the breakpoint that last fired, steps back, and comes forward again", async (t) => {
  const [editor, project] = [new Editor(t), new Project()];
  project.replace("if (this.fails)", "if (this.ticks === 12)");
  await editor.begin(project);
  await editor.stops("exception", project.line("throw"));
  const [{ id }] = await editor.breakAt(project, { line: project.line("add"), condition: "this.ticks % 5 === 0" });
  await editor.reverseContinueRequest(thread);
  assert.deepEqual((await editor.stops("breakpoint", project.line("add"))).hitBreakpointIds, [id]);
  assert.equal(await editor.value("this.ticks"), "10");
  await editor.go("stepBack", "step", project.line("call"));
  await editor.go("stepBack", "step", project.line("tick"));
  assert.equal(await editor.value("this.ticks"), "9");

  await editor.breakAt(project);
  await editor.go("reverseContinue", "entry");
  await editor.go("continue", "exception", project.line("throw"));
  assert.equal(editor.events.filter((event) => event.body?.output === "héllo\n").length, 1);
});

test("a save while stopped applies as the step ends, and breakpoints follow their lines", async (t) => {
  const [editor, project] = [new Editor(t), new Project()];
  const [{ id }] = await editor.begin(project, ["add"]);
  await editor.stops("breakpoint");
  const was = project.line("add");
  project.replace("    this.ticks++;", "    // one\n    // two\n    this.ticks += 100;");
  const [{ source }] = (await editor.stackTraceRequest(thread)).body.stackFrames;
  const { content } = (await editor.sourceRequest({ sourceReference: source?.sourceReference ?? 0 })).body;
  assert.match(content.split("\n")[was - 1], /\/\/ add/);

  await editor.go("continue", "breakpoint", was + 2);
  assert.equal(await editor.value("this.ticks"), "101");
  await editor.output(/^reloaded hero.ts/);
  const { breakpoint } = await editor.event<P.BreakpointEvent>("breakpoint");
  assert.deepEqual([breakpoint.id, breakpoint.line], [id, was + 2]);
});

test("a launch with a page prints its address, and the end of input ends a stopped game", async (t) => {
  const [editor, project] = [new Editor(t), new Project()];
  project.replace("total += gain;", "debugger;");
  await editor.begin(project, [], { headless: false, flags: ["--no-open", "--port=0"] });
  const [url] = (await editor.output(/http:/)).output.match(/http:\S+/) ?? [""];
  await editor.stops("breakpoint", project.line("add"));
  assert.equal((await fetch(url)).status, 200);
  editor.adapter.stdin.end();
  assert.equal(await editor.ended, 0);
});

test("a run without debugging never stops", async (t) => {
  const [editor, project] = [new Editor(t), new Project()];
  project.replace("total += gain;", "debugger;");
  const [breakpoint] = await editor.begin(project, ["tick"], { noDebug: true });
  assert.equal(breakpoint.verified, false);
  await editor.output(/tick 10/);
});
