import type { Connection } from "../connection";
import { byId, element } from "../element";
import type { Line } from "../protocol";

const mostLines = 1000;

/** The log, and the prompt under it. */
export class ConsolePanel {
  private readonly list = byId("lines");
  private readonly command = byId<HTMLInputElement>("command");
  private readonly history: string[] = [];
  private recalled = 0;
  private last?: { line: Line; count: number; badge: HTMLElement };

  constructor(private readonly connection: Connection) {
    byId("clear").onclick = () => this.clear();
    this.command.onkeydown = (event) => {
      if (event.defaultPrevented || event.isComposing) return;
      if (event.key === "Enter") this.submit();
      else if (event.key === "ArrowUp") this.recall(-1);
      else if (event.key === "ArrowDown") this.recall(1);
      else return;
      event.preventDefault();
    };
  }

  clear(): void {
    this.list.replaceChildren();
    this.last = undefined;
  }

  append(lines: Line[]): void {
    const { list } = this;
    const following = list.scrollHeight - list.scrollTop - list.clientHeight < 24;
    for (const line of lines) {
      if (this.last?.line.text === line.text && this.last.line.level === line.level && line.level !== "input") {
        this.last.badge.textContent = String(++this.last.count);
        continue;
      }
      this.last = { line, count: 1, badge: element("span", "count") };
      list.append(element("div", `line ${line.level}`, element("span", "text", line.text), this.last.badge));
    }
    for (let extra = list.childElementCount - mostLines; extra > 0; extra--) list.firstElementChild?.remove();
    if (following) list.scrollTop = list.scrollHeight;
  }

  private submit(): void {
    const line = this.command.value;
    if (line.trim() === "") return;
    if (line !== this.history.at(-1)) this.history.push(line);
    this.recalled = this.history.length;
    this.command.value = "";
    this.list.scrollTop = this.list.scrollHeight;
    void this.connection.ask({ do: "console", value: line });
  }

  private recall(direction: number): void {
    this.recalled = Math.max(0, Math.min(this.history.length, this.recalled + direction));
    this.command.value = this.history[this.recalled] ?? "";
  }
}
