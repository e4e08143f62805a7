import assert from "node:assert/strict";
import { test } from "node:test";
import { Editor } from "./editor";
import { Project } from "./project";

for (const [command, ...flags] of [["play", "--no-open", "--port=0"], ["host"]]) {
  test(`it attaches to ${command} with no loss, one debugger at a time, and the game outlives each`, async (t) => {
    const [editor, second, project] = [new Editor(t), new Editor(t), new Project()];
    const game = project.start(t, command, ...flags);
    const url = await game.address();
    await game.passes(0);

    await second.initializeRequest();
    await assert.rejects(second.send("attach", { url: `${url}X` }), /refused the url's token/);
    await editor.begin(project, ["after wait"], { url }); // in a coroutine that is already running
    await editor.stops("breakpoint", project.line("after wait"));
    const ticks = Number(await editor.value("this.ticks"));
    assert.ok(ticks >= 10, `${ticks} ticks`);
    await assert.rejects(second.send("attach", { url }), /another debugger is attached/);
    await editor.disconnectRequest();
    await game.passes(ticks);

    await second.send("attach", { url });
    await second.breakAt(project, "tick");
    await second.configurationDoneRequest();
    await second.stops("breakpoint", project.line("tick"));
    await second.go("continue", "breakpoint", project.line("tick"));
    const before = await second.value("this.ticks");
    await second.go("reverseContinue", "breakpoint", project.line("tick"));
    assert.equal(await second.value("this.ticks + 1"), before);
    const later = Number(await second.value("this.ticks"));
    second.adapter.kill("SIGKILL");
    await game.passes(later + 2);
    assert.equal(game.printed.match(/héllo/g)?.length, 1);

    const third = new Editor(t);
    await third.begin(project, command === "play" ? ["tick"] : [], { url });
    if (command === "play") {
      await third.stops("breakpoint");
      game.process.kill("SIGINT");
    } else {
      game.process.stdin.end();
    }
    assert.equal(await game.ended, 0);
    await third.event("terminated");
  });
}
