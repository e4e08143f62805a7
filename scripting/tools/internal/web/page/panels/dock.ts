import type { Editor } from "../editor";
import { byId, setText } from "../element";

const tabs = ["console", "problems", "profiler"] as const;
type Tab = (typeof tabs)[number];

/** The tabs under the viewport, and the frame rate beside them. */
export class Dock {
  private tab: Tab = "console";
  private frames = 0;
  private countedFrom = 0;

  constructor(private readonly editor: Editor) {
    for (const tab of tabs) byId(`${tab}-tab`).onclick = () => this.open(tab);
  }

  focusConsole(): void {
    this.open("console");
    byId("command").focus();
  }

  /** The engine measures only while some page looks. */
  requestProfile(): void {
    this.editor.connection.tell({ do: "profile", value: this.tab === "profiler" });
  }

  countFrame(now: number, drawn: boolean): void {
    if (drawn) this.frames++;
    if (now - this.countedFrom < 1000) return;
    const { status, running } = this.editor;
    const rate = Math.round((1000 * this.frames) / (now - this.countedFrom));
    setText(byId("pace"), running ? `${status?.stepMillis.toFixed(2)} ms a step${rate > 0 ? ` · ${rate} fps` : ""}` : "");
    this.frames = 0;
    this.countedFrom = now;
  }

  private open(opened: Tab): void {
    this.tab = opened;
    for (const tab of tabs) {
      byId(tab).hidden = tab !== opened;
      byId(`${tab}-tab`).ariaSelected = String(tab === opened);
    }
    byId("clear").hidden = opened !== "console";
    if (opened === "console") byId("lines").scrollTop = byId("lines").scrollHeight;
    this.requestProfile();
  }
}
