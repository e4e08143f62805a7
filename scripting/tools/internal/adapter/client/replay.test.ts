import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { Editor, thread } from "./editor";
import { Project } from "./project";

async function recorded(t: TestContext): Promise<Project> {
  const project = new Project();
  assert.equal(await project.start(t, "run", "--steps=130", `--record=${project.path("bug.rec")}`).ended, 0);
  return project;
}

test("a replay stops at breakpoints, steps back, and says that it has ended", async (t) => {
  const [editor, project] = [new Editor(t), await recorded(t)];
  await editor.begin(project, [{ line: project.line("call"), condition: "this.ticks === 100" }], { replay: "bug.rec" });
  await editor.stops("breakpoint", project.line("call"));
  await editor.go("stepBack", "step", project.line("tick"));
  assert.equal(await editor.value("this.ticks"), "99");
  await editor.go("continue", "breakpoint", project.line("call"));
  await editor.continueRequest(thread);
  await editor.output(/replay has ended after 130 steps, with no difference/);
  assert.deepEqual(await editor.event("exited"), { exitCode: 0 });
  await editor.event("terminated");
});

test("a change at a stop leaves a replay, and the game goes on from there", async (t) => {
  const [editor, project] = [new Editor(t), await recorded(t)];
  await editor.begin(project, ["call"], { replay: "bug.rec" });
  await editor.stops("breakpoint");
  await editor.value("this.ticks = 500", "repl");
  await editor.go("continue", "breakpoint", project.line("call"));
  assert.equal(await editor.value("this.ticks"), "501");
});

test("a replay of edited code says where it differs", async (t) => {
  const [editor, project] = [new Editor(t), await recorded(t)];
  project.replace("n * 2", "n * 3", "rules.ts");
  await editor.begin(project, [], { replay: project.path("bug.rec") });
  await editor.output(/hero.ts:total/);
  await editor.output(/replay has ended.*differs from its recording at step 1\./);
  assert.deepEqual(await editor.event("exited"), { exitCode: 1 });
});

test("a replay that goes back says why it has played more steps than the game has", async (t) => {
  const [editor, project] = [new Editor(t), await recorded(t)];
  await editor.begin(project, [{ line: project.line("call"), condition: "this.ticks === 100" }], { replay: "bug.rec" });
  await editor.stops("breakpoint");
  await editor.breakAt(project, { line: project.line("call"), condition: "this.ticks === 10" });
  await editor.go("reverseContinue", "breakpoint");
  await editor.value("Math.random()", "repl");
  await editor.continueRequest(thread);
  await editor.output(/replay has ended after 99 steps.*so the game is at step \d+\./);
});
