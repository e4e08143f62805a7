import type { Editor } from "../editor";
import { byId, element, setChoice, setPressed, setText } from "../element";
import { recall, remember } from "../memory";
import type { Progress, Status } from "../protocol";

const backSeconds = 3;

/** The run so far, to drag back along, with a mark at each reload. */
export class Timeline {
  private readonly scrub = byId<HTMLInputElement>("scrub");
  private readonly seconds = byId<HTMLSelectElement>("loop-seconds");
  /** The thumb does not follow the game while the mouse holds it, or while a seek is on its way. */
  private held = false;
  private seeks = 0;
  private status?: Status;

  constructor(private readonly editor: Editor) {
    const loop = (seconds: number): void => void editor.connection.ask({ do: "loop", value: seconds });
    byId("loop").onclick = () => loop(this.status?.loop ? 0 : Number(this.seconds.value));
    this.seconds.onchange = () => {
      remember("loopSeconds", this.seconds.value);
      if (this.status?.loop) loop(Number(this.seconds.value));
    };
    setChoice(this.seconds, Number(recall("loopSeconds") || this.seconds.value), " s");
    byId("back").onclick = () => this.status && this.seek(Math.max(0, this.status.step - Math.round(backSeconds * this.status.rate)));
    byId("progress-cancel").onclick = () => this.cancel();
    this.scrub.onpointerdown = (event) => {
      this.held = event.button === 0;
    };
    this.scrub.oninput = () => {
      this.held = true;
      this.showStep(this.scrub.valueAsNumber);
    };
    this.scrub.onchange = () => void this.seek(this.scrub.valueAsNumber);
    // A drag that ends where it began fires no change, and a context menu swallows the release.
    this.scrub.onblur = this.scrub.onpointerup = this.scrub.oncontextmenu = () => {
      this.held = false;
    };
  }

  show(status: Status): void {
    if (status.loop > 0 && status.loop !== this.status?.loop) setChoice(this.seconds, status.loop, " s");
    this.status = status;
    this.scrub.disabled = byId<HTMLButtonElement>("back").disabled = !status.playing || !status.history;
    this.seconds.disabled = byId<HTMLButtonElement>("loop").disabled = !status.history;
    this.scrub.title = status.history ? "Drag back to rewind" : "To rewind, make the world with WorldOptions.History";
    setPressed(byId("loop"), status.loop > 0);
    if (this.held || this.seeks > 0) return;
    const end = Math.max(status.step, status.replayEnd, 1);
    this.scrub.max = String(end);
    this.scrub.valueAsNumber = status.step;
    this.showStep(status.step);

    const marks = byId("marks");
    const reloads = status.reloads ?? [];
    while (marks.childElementCount > reloads.length) marks.lastElementChild?.remove();
    while (marks.childElementCount < reloads.length) marks.append(element("span"));
    for (const [i, step] of reloads.entries()) (marks.children[i] as HTMLElement).style.left = `${(100 * step) / end}%`;
  }

  /** Whether a rewind or a seek is under way that can be cancelled. */
  get cancellable(): boolean {
    return !byId("progress").hidden && !byId("progress-cancel").hidden;
  }

  cancel(): void {
    this.editor.connection.tell({ do: "cancel" });
  }

  showProgress({ done, total, ahead, cancellable }: Progress): void {
    byId("progress").hidden = done >= total;
    byId("progress-cancel").hidden = !cancellable;
    setText(byId("progress-title"), ahead ? "Playing ahead…" : "Rewinding…");
    setText(byId("progress-cancel"), ahead ? "Stop here" : "Cancel");
    Object.assign(byId<HTMLProgressElement>("progress-bar"), { max: Math.max(total, 1), value: done });
  }

  private showStep(step: number): void {
    const tenths = Math.floor((10 * step) / (this.status?.rate || 60));
    const clock = `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
    this.scrub.style.setProperty("--fill", `${(100 * step) / Number(this.scrub.max)}%`);
    setText(byId("clock"), `${clock} · step ${step}`);
  }

  private async seek(step: number): Promise<void> {
    this.held = false;
    this.seeks++;
    await this.editor.connection.ask({ do: "seek", value: step });
    this.seeks--;
    if (this.status) this.show(this.status);
  }
}
