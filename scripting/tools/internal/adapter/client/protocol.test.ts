import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import type { DebugProtocol as P } from "@vscode/debugprotocol";
import { Editor, thread } from "./editor";
import { eventually, Project } from "./project";

test("the client's own way to hit a breakpoint stops at the game's first statement", async (t) => {
  const [editor, project] = [new Editor(t), new Project()];
  await editor.hitBreakpoint({ project: project.dir, headless: true }, { path: project.path(), line: project.line("first statement") });
  assert.deepEqual((await editor.threadsRequest()).body.threads, [{ id: 1, name: "Game" }]);
  await editor.disconnectRequest();
  assert.equal(await editor.ended, 0);
});

test("an editor may set everything up before it launches", async (t) => {
  const [editor, project] = [new Editor(t), new Project()];
  const { body } = await editor.initializeRequest();
  assert.deepEqual(body?.exceptionBreakpointFilters?.map((filter) => [filter.filter, filter.default]), [["uncaught", true]]);
  await editor.event("initialized");
  await editor.breakAt(project, "greet");
  const [early] = await editor.breakAt(project, "no statement");
  assert.equal(early.verified, false);
  await editor.configurationDoneRequest();
  await editor.send("launch", { project: project.dir, headless: true });

  const { breakpoint } = await editor.event<P.BreakpointEvent>("breakpoint");
  assert.deepEqual([breakpoint.id, breakpoint.verified, breakpoint.line], [early.id, true, project.line("call")]);
  assert.deepEqual((await editor.stops("breakpoint", project.line("call"))).hitBreakpointIds, [early.id]);
});

test("lines and columns may count from 0, and paths may be URIs", async (t) => {
  const [editor, project] = [new Editor(t), new Project()];
  const source = { path: pathToFileURL(project.path()).href };
  await editor.initializeRequest({ adapterID: "filbert", linesStartAt1: false, columnsStartAt1: false, pathFormat: "uri" });
  await editor.send("launch", { project: project.dir, headless: true });
  const line = project.line("call") - 1;
  const { breakpoints } = (await editor.setBreakpointsRequest({ source, breakpoints: [{ line }] })).body;
  assert.deepEqual([breakpoints[0].verified, breakpoints[0].line], [true, line]);
  assert.deepEqual((await editor.send("breakpointLocations", { source, line })).body.breakpoints, [{ line, column: 4 }]);
  await editor.configurationDoneRequest();
  await editor.stops("breakpoint", line);
  assert.deepEqual([editor.frames[0].source?.path, editor.frames[0].column], [source.path, 4]);
  await editor.go("stepIn", "step", project.line("double", "rules.ts") - 1);
  assert.equal(decodeURIComponent(editor.frames[0].source?.path ?? ""), `file://${project.path("rules.ts")}`);
});

test("a project that the editor has opened through a link keeps the editor's paths", async (t) => {
  const [editor, project] = [new Editor(t), new Project()];
  const link = `${project.dir} link`;
  symlinkSync(project.dir, link);
  await editor.initializeRequest({ adapterID: "filbert" });
  await editor.send("launch", { project: project.dir, headless: true });
  await editor.setBreakpointsRequest({ source: { path: join(link, "rules.ts") }, lines: [project.line("double", "rules.ts")] });
  await editor.configurationDoneRequest();
  await editor.stops("breakpoint", project.line("double", "rules.ts"));
  assert.deepEqual(editor.frames.map((frame) => frame.source?.path), [join(link, "rules.ts"), join(link, "hero.ts")]);

  const outside = await editor.setBreakpointsRequest({ source: { path: new Project().path() }, lines: [5] });
  assert.match(outside.body.breakpoints[0].message ?? "", /not in the folder/);
});

test("a file from outside the project takes breakpoints, whether it is imported by its path or through a link", async (t) => {
  const [editor, project, shared, linked] = [new Editor(t), new Project(), new Project(), new Project()];
  symlinkSync(linked.path("rules.ts"), project.path("linked.ts"));
  project.replace('"./rules";', `${JSON.stringify(relative(project.dir, shared.path("rules")))}; import * as linked from "./linked";`);
  project.replace("total += gain;", "linked.double(1);");
  await editor.begin(project, ["greet"]);
  await editor.stops("breakpoint");
  for (const path of [shared.path("rules.ts"), linked.path("rules.ts")]) {
    await editor.setBreakpointsRequest({ source: { path }, lines: [2] });
    await editor.go("continue", "breakpoint", 2);
    assert.equal(editor.frames[0].source?.path, path);
  }
});

test("each wrong request gets an error, and the session goes on", async (t) => {
  const [editor, project] = [new Editor(t), new Project()];
  const refuses = (command: string, args: object, why: RegExp): Promise<void> => assert.rejects(editor.send(command, args), why);
  await refuses("launch", { project: project.dir }, /before initialize/);
  await editor.initializeRequest();
  await refuses("initialize", {}, /twice/);
  await refuses("stackTrace", thread, /launch or attach first/);
  await refuses("makeTea", {}, /"makeTea" is not supported/);
  await refuses("attach", {}, /needs "url"/);
  await refuses("attach", { url: "7373" }, /not the address/);
  await refuses("launch", {}, /needs "project"/);
  await refuses("launch", { project: project.path("nowhere") }, /nowhere" does not exist/);
  await refuses("launch", { project: project.dir, seed: "one" }, /"seed" cannot be a JSON string/);
  await refuses("launch", { project: project.dir, seed: -1 }, /"seed" cannot be/);
  await refuses("launch", { project: project.dir, scene: "lost.scene.json" }, /no scene lost.scene.json/);
  await refuses("launch", { project: project.dir, replay: "lost.rec" }, /cannot read the recording/);
  await refuses("launch", { project: project.dir, flags: ["--fast"] }, /unknown flag --fast/);
  project.replace("n * 2", "n * * 2", "rules.ts");
  await refuses("launch", { project: project.dir }, /rules.ts:2:\d+: Unexpected/);
  const shown = await editor.output(/Unexpected/);
  assert.deepEqual([shown.source?.path, shown.line], [project.path("rules.ts"), 2]);
  project.replace("n * * 2", "n * 2", "rules.ts");

  await editor.send("launch", { project: project.dir, headless: true });
  await editor.configurationDoneRequest();
  await refuses("launch", { project: project.dir }, /has had its game/);
  await refuses("makeTea", {}, /not supported/);
  await refuses("setBreakpoints", { source: {} }, /needs a source/);
  await refuses("setBreakpoints", { source: { path: project.path() }, breakpoints: 3 }, /"breakpoints" cannot be a JSON number/);
  for (const command of ["stackTrace", "scopes", "variables", "setVariable", "next", "continue", "exceptionInfo", "stepBack"]) {
    await refuses(command, thread, /needs a game that is stopped/);
  }
  editor.adapter.stdin.write("Content-Length: 3\r\n\r\n{{{");
  await eventually(() => editor.stdout.includes("is not a request"), () => "an answer to bad JSON");

  await editor.go("pause", "pause");
  const [frameId, { variablesReference }] = [editor.frames[0].id, await editor.variable("Local")];
  await refuses("next", { threadId: 9 }, /no thread 9/);
  await refuses("exceptionInfo", thread, /not stopped for an error/);
  await refuses("source", { sourceReference: 5 }, /does not have the text/);
  await editor.go("next", "step");
  await editor.variable("Local");
  await refuses("scopes", { frameId }, /not one of this stop's/);
  await refuses("variables", { variablesReference }, /not one of this stop's/);

  await editor.terminateRequest();
  assert.deepEqual(await editor.event("exited"), { exitCode: 0 });
  await editor.event("terminated");
  await refuses("next", thread, /no game any more/);
});

test("input that is not the protocol ends the adapter with a reason", async (t) => {
  const editor = new Editor(t);
  editor.adapter.stdin.write("hello\r\n\r\n");
  assert.equal(await editor.ended, 1);
  assert.match(editor.stderr, /not the Debug Adapter Protocol/);
});
