import { byId, setText } from "../element";
import type { Status } from "../protocol";

/** Says where a debugger holds the game. */
export function showStop(status: Status): void {
  byId("stopped").hidden = !status.stopped;
  setText(byId("stopped-place"), status.stopped ?? "");
}
