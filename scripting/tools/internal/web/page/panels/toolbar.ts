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

/** Play, pause, step, stop, speed and Keep. */
export class Toolbar {
  private readonly speed = byId<HTMLSelectElement>("speed");

  constructor(editor: Editor, speaker: Speaker) {
    const { connection } = editor;
    byId("play").onclick = () => void connection.ask({ do: editor.running ? "pause" : "play" });
    byId("step").onclick = () => void connection.ask({ do: "step" });
    byId("stop").onclick = () => void connection.ask({ do: "stop" });
    byId("keep").onclick = async () => {
      const count = editor.status?.tuned ?? 0;
      if (!(await connection.ask({ do: "keep" })).error) toast("done", `Kept ${plural(count, "tuned value")}`);
    };
    this.speed.onchange = () => void connection.ask({ do: "speed", value: Number(this.speed.value) });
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
    setIcon(byId("play"), running ? "pause" : "play");
    byId("play").ariaLabel = running ? "Pause" : "Play";
    byId<HTMLButtonElement>("stop").disabled = !status.playing;
    byId<HTMLButtonElement>("keep").disabled = status.tuned === 0;
    setText(byId("keep-label"), status.tuned > 0 ? `Keep ${status.tuned}` : "Keep");
    byId("recording").hidden = !status.recording;
    if (document.activeElement !== this.speed) this.speed.value = String(status.speed);
  }
}
