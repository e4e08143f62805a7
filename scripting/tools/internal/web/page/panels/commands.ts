import type { Connection } from "../connection";
import type { Status } from "../protocol";
import { isTyping } from "./typing";

/**
 * Runs every control of index.html that has a `data-command`, which names a row of the console's
 * table of commands. A button sends it when clicked and a menu when changed, with its value as the arguments.
 */
export class Commands {
  private readonly controls = document.querySelectorAll<HTMLButtonElement | HTMLSelectElement>("[data-command]");
  private status?: Status;
  /** Set from the first key typed in a box until the game has answered that edit. */
  private editComing = false;

  constructor(private readonly connection: Connection) {
    addEventListener("input", () => this.refresh());
    for (const control of this.controls) {
      const send = (): void => void connection.ask({ do: control.dataset.command ?? "", value: control.value });
      if (control instanceof HTMLSelectElement) control.onchange = send;
      else control.onclick = send;
    }
  }

  /** Lasts until the next status. */
  disable(): void {
    this.status = undefined;
    for (const control of this.controls) control.disabled = true;
  }

  show(status: Status): void {
    this.status = status;
    this.refresh();
  }

  /** A click on Keep or Undo first commits what is being typed, so they must not wait for the game to know of it. */
  refresh(): void {
    if (!this.status) return;
    const { disabled = [], playing, stopped } = this.status;
    this.editComing = isTyping() || (this.editComing && this.connection.awaitsReply);
    const ready = this.editComing && !stopped && (playing ? "keep" : "undo");
    for (const control of this.controls) {
      const { command = "" } = control.dataset;
      control.toggleAttribute("disabled", disabled.includes(command) && command !== ready);
    }
  }
}
