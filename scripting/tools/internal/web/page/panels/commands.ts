import type { Connection } from "../connection";
import type { Status } from "../protocol";

/**
 * Runs every control of index.html that has a `data-command`, which names a row of the console's
 * table of commands. A button sends it when clicked and a menu when changed, with its value as the arguments.
 */
export class Commands {
  private readonly controls = document.querySelectorAll<HTMLButtonElement | HTMLSelectElement>("[data-command]");

  constructor(connection: Connection) {
    for (const control of this.controls) {
      const send = (): void => void connection.ask({ do: control.dataset.command ?? "", value: control.value });
      if (control instanceof HTMLSelectElement) control.onchange = send;
      else control.onclick = send;
    }
  }

  /** Lasts until the next status. */
  disable(): void {
    for (const control of this.controls) control.disabled = true;
  }

  show({ disabled = [] }: Status): void {
    for (const control of this.controls) control.disabled = disabled.includes(control.dataset.command ?? "");
  }
}
