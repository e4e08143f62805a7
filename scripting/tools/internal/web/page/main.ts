import { Connection, type LinkState } from "./connection";
import { Editor } from "./editor";
import { byId, setText, takesText } from "./element";
import { applyFrame } from "./frame";
import { Gamepads } from "./gamepad";
import { GameInput } from "./input";
import { Commands } from "./panels/commands";
import { ConsolePanel } from "./panels/console";
import { Dock } from "./panels/dock";
import { deleteSelection, duplicateSelection, offerCreation } from "./panels/entities";
import { prepareFocus } from "./panels/focus";
import { Hierarchy } from "./panels/hierarchy";
import { Inspector } from "./panels/inspector";
import { prepareLayout } from "./panels/layout";
import { Problems } from "./panels/problems";
import { showProfile } from "./panels/profiler";
import { showStop } from "./panels/stopped";
import { Timeline } from "./panels/timeline";
import { toast } from "./panels/toast";
import { revert, Toolbar } from "./panels/toolbar";
import { finishTyping } from "./panels/typing";
import type { Status, Update } from "./protocol";
import { Speaker } from "./speaker";
import { Images } from "./view/images";
import { Viewport } from "./view/viewport";

prepareLayout();
prepareFocus();
const connection = new Connection({ link, frame, refusal: (message) => toast("error", message) });
const editor = new Editor(connection);
const consolePanel = new ConsolePanel(connection);
const images = new Images(redraw, warn);
const viewport = new Viewport(editor, images);
const input = new GameInput(editor, new Gamepads(warn), viewport.surface, (event) => viewport.gameOwns(event));
const speaker = new Speaker(warn);
const commands = new Commands(connection);
const toolbar = new Toolbar(editor, speaker);
const hierarchy = new Hierarchy(editor, () => viewport.frameSelection());
const inspector = new Inspector(editor);
const timeline = new Timeline(editor);
const problems = new Problems();
const dock = new Dock(editor);

/** The lines of a connection's first update are history, and get no toast. */
let catchingUp = true;

function redraw(): void {
  editor.world.stale = true;
}

function warn(text: string): void {
  consolePanel.append([{ level: "warning", text }]);
}

function link(state: LinkState): void {
  document.body.dataset.link = state;
  byId("offline").hidden = state === "open";
  if (state === "open") {
    catchingUp = true;
    editor.world.clear();
    consolePanel.clear();
    dock.requestProfile();
    viewport.sendAspect();
    return;
  }
  timeline.showProgress({ done: 0, total: 0 });
  input.release();
  speaker.silence();
  toolbar.showDisconnected();
  commands.disable();
  const refused = state === "refused";
  setText(byId("offline-title"), refused ? "The sandbox was restarted" : "Reconnecting…");
  setText(byId("offline-text"), refused ? "Each run has its own address. Open the one in your terminal." : "The sandbox does not answer. Is it still running?");
}

function frame(bytes: ArrayBuffer, news: Update): void {
  applyFrame(editor.world, bytes, performance.now());
  if (news.catalog) editor.catalog = news.catalog;
  if (news.stage) {
    editor.world.stage = news.stage;
    editor.world.stale = true;
  }
  if (news.assets) {
    images.setVersions(news.assets.versions ?? {});
    speaker.forget();
  }
  if (news.status) showStatus(news.status);
  if (news.progress) timeline.showProgress(news.progress);
  if (news.inspection) inspector.show(news.inspection);
  if (news.problems) problems.show(news.problems);
  if (news.profile) showProfile(news.profile);
  if (news.lines) consolePanel.append(news.lines);
  const report = news.lines?.findLast((line) => line.level === "reload");
  if (report && !catchingUp) {
    toast("reload", report.text);
    speaker.forget();
  }
  const warning = news.lines?.findLast((line) => line.toast);
  if (warning && !catchingUp) toast("warning", warning.text);
  for (const sound of news.sounds ?? []) speaker.hear(sound);
  if (catchingUp) editor.select(editor.selection); // now that the tree has the entities to show it among
  catchingUp = false;
}

function showStatus(status: Status): void {
  if (status.playing !== editor.status?.playing) {
    viewport.setGameView(status.playing);
    input.release();
    speaker.forget();
  }
  editor.world.stale ||= status.paused !== editor.status?.paused;
  editor.status = status;
  speaker.setPaused(status.paused || Boolean(status.stopped));
  toolbar.show(status);
  commands.show(status);
  timeline.show(status);
  showStop(status);
}

function animate(): void {
  requestAnimationFrame(animate);
  const now = performance.now();
  input.poll();
  commands.refresh();
  hierarchy.refresh(now);
  dock.countFrame(now, viewport.draw(now));
}

function shortcutFor(event: KeyboardEvent): (() => void) | undefined {
  if (event.key === "Escape" && timeline.cancellable) return () => timeline.cancel();
  if (event.ctrlKey || event.metaKey) {
    if (event.key === "Enter") return () => byId(event.shiftKey ? "stop" : "play").click();
    if (event.key === ".") return () => byId("step").click();
    return event.code === "Backquote" ? () => dock.focusConsole() : editingShortcutFor(event);
  }
  if (takesText(event.target) || (editor.running && editor.feedsInput)) return undefined;
  if (event.code === "KeyF") return () => viewport.frameSelection();
  return event.key === "Delete" && !editor.status?.playing ? () => void deleteSelection(editor) : undefined;
}

/** A text box has its own undo, and in Play these keys are the game's. */
function editingShortcutFor(event: KeyboardEvent): (() => void) | undefined {
  if (takesText(event.target) || event.altKey || editor.status?.playing !== false) return undefined;
  // The letter on the key, or on a keyboard with no Latin letters, the one in its place.
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : /^\p{L}$/u.test(event.key) && event.code.replace("Key", "");
  if (letter === "Z" || letter === "Y") return () => void revert(editor, letter === "Y" || event.shiftKey ? "redo" : "undo");
  return letter === "D" && !event.shiftKey ? () => void duplicateSelection(editor) : undefined;
}

addEventListener(
  "keydown",
  (event) => {
    const action = shortcutFor(event);
    if (!action) return;
    event.preventDefault();
    finishTyping();
    action();
  },
  { capture: true },
);
byId("create").onclick = () => offerCreation(editor, byId("create"), viewport.focus());
connection.open();
animate();
