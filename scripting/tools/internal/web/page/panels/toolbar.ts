import type { Editor } from "../editor";
import { byId, plural, setPressed, setText } from "../element";
import { setIcon } from "../icons";
import type { Status } from "../protocol";
import type { Speaker } from "../speaker";
import { toast } from "./toast";

function modeOf(status: Status): string {
  if (!status.playing) return "Editing";
  if (status.paused) return "Paused";
  if (status.replaying) return "Replaying";
  return status.looping ? "Looping" : "Playing";
}

/** Shows the mode, the speed and what there is to keep. Its buttons send their commands through `Commands`. */
export class Toolbar {
  private readonly speed = byId<HTMLSelectElement>("speed");

  constructor(editor: Editor, speaker: Speaker) {
    // This takes the place of the handler that Commands gave it, to say how it went.
    byId("keep").onclick = async () => {
      const count = editor.status?.tuned ?? 0;
      if (!(await editor.connection.ask({ do: "keep" })).error) toast("done", `Kept ${plural(count, "tuned value")}`);
    };
    const mute = byId("mute");
    mute.onclick = () => {
      const muted = mute.getAttribute("aria-pressed") !== "true";
      setPressed(mute, muted);
      setIcon(mute, muted ? "muted" : "sound");
      speaker.setMuted(muted);
    };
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
    byId("attached").hidden = !status.attached;
    byId("mute").hidden = status.attached;
    byId("recording").hidden = !status.recording;
    if (document.activeElement !== this.speed) this.speed.value = String(status.speed);
  }
}
