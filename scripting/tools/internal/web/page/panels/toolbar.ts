import type { Editor } from "../editor";
import { byId, plural, setChoice, setPressed, setText } from "../element";
import { setIcon } from "../icons";
import { recall, remember } from "../memory";
import type { Status } from "../protocol";
import type { Speaker } from "../speaker";
import { toast } from "./toast";

function modeOf(status: Status): string {
  if (status.stopped) return "Debugging";
  if (!status.playing) return "Editing";
  if (status.paused) return "Paused";
  if (status.replaying) return "Replaying";
  return status.looping ? "Looping" : "Playing";
}

export async function revert({ connection }: Editor, action: "undo" | "redo"): Promise<void> {
  const { what } = await connection.ask({ do: action });
  if (what) toast("done", `${action === "undo" ? "Undid" : "Redid"} ${what}`);
}

/** Shows the mode, the speed and what there is to keep. Its buttons send their commands through `Commands`. */
export class Toolbar {
  private readonly speed = byId<HTMLSelectElement>("speed");
  private shownSpeed?: number;

  constructor(editor: Editor, speaker: Speaker) {
    // These take the place of the handlers that Commands gave, to say how it went.
    byId("keep").onclick = async () => {
      const { kept = 0, error } = await editor.connection.ask({ do: "keep" });
      if (kept > 0 || !error) toast("done", `Kept ${plural(kept, "change")}`);
    };
    byId("undo").onclick = () => void revert(editor, "undo");
    byId("redo").onclick = () => void revert(editor, "redo");
    const mute = byId("mute");
    const setMuted = (muted: boolean): void => {
      setPressed(mute, muted);
      setIcon(mute, muted ? "muted" : "sound");
      speaker.setMuted(muted);
      remember("muted", String(muted));
    };
    mute.onclick = () => setMuted(mute.getAttribute("aria-pressed") !== "true");
    setMuted(recall("muted") === "true");
  }

  /** Lasts until the next status, which a new connection always brings. */
  showDisconnected(): void {
    document.body.dataset.mode = "disconnected";
    setText(byId("mode"), "Disconnected");
  }

  show(status: Status): void {
    const running = status.playing && !status.paused;
    const mode = modeOf(status);
    const title = `${status.project} · Filbert`;
    if (document.title !== title) document.title = title;
    document.body.dataset.mode = mode.toLowerCase();
    setText(byId("project"), status.project);
    setText(byId("scene"), status.scene);
    setText(byId("mode"), mode);
    byId("play").dataset.command = running ? "pause" : "play";
    setIcon(byId("play"), running ? "pause" : "play");
    byId("play").ariaLabel = running ? "Pause" : "Play";
    setText(byId("keep-label"), status.tuned > 0 ? `Keep ${status.tuned}` : "Keep");
    byId("undo").hidden = byId("redo").hidden = status.playing;
    byId("discard").hidden = status.tuned === 0;
    byId("attached").hidden = !status.attached;
    byId("mute").hidden = status.attached;
    byId("recording").hidden = !status.recording;
    // Only a change is shown, or a status on its way would undo a choice that has just been made.
    if (status.speed !== this.shownSpeed) setChoice(this.speed, status.speed, "×");
    this.shownSpeed = status.speed;
  }
}
