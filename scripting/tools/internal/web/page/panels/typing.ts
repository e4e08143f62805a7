// Text that has been typed into a box and not yet committed. Only the user ends that: a repaint of the panel never does.

import { recall, remember } from "../memory";
import { toast } from "./toast";

/** What is needed to carry on typing in another box, for the same value. */
interface Draft {
  address: string;
  label: string;
  text: string;
  typed: boolean;
  from: number | null;
  to: number | null;
}

let repainting = false;

export function isTyped(box: Element): boolean {
  return box.classList.contains("typed");
}

export function setTyped(box: Element, typed: boolean): void {
  box.classList.toggle("typed", typed);
}

/** Tells the user's leaving a box from its being taken away, and from a switch to another window, where it stays the active element. */
export function wasLeft(box: Element): boolean {
  return !repainting && document.activeElement !== box;
}

export function isTyping(): boolean {
  return document.activeElement !== null && isTyped(document.activeElement);
}

/** Commits what has been typed, ahead of whatever the user asks for next. */
export function finishTyping(): void {
  const box = document.activeElement;
  if (box instanceof HTMLInputElement && isTyped(box)) box.blur();
}

/** Carries the focus and the typed text over a panel's repaints, and over a reload of the tab. */
export class Typing {
  private beforeReload?: Draft;

  constructor(private readonly panel: HTMLElement) {
    const stored = recall("draft");
    if (stored) this.beforeReload = JSON.parse(stored) as Draft;
    addEventListener("pagehide", () => {
      const draft = this.draft() ?? this.beforeReload;
      remember("draft", draft?.typed ? JSON.stringify(draft) : "");
    });
    // Some clicks move no focus, as on a disabled button or a label that is dragged.
    const leave = (event: PointerEvent): void => {
      if (event.target !== document.activeElement) this.focusedBox()?.blur();
    };
    addEventListener("pointerdown", leave, { capture: true });
  }

  around(repaint: () => void): void {
    const box = this.focusedBox();
    let draft = this.draft();
    repainting = true;
    try {
      repaint();
    } finally {
      repainting = false;
    }
    if (this.beforeReload && this.panel.dataset.key) {
      draft = this.beforeReload;
      this.beforeReload = undefined;
    }
    if (draft && !box?.isConnected) this.restore(draft);
  }

  private focusedBox(): HTMLInputElement | undefined {
    const box = document.activeElement;
    return box instanceof HTMLInputElement && box.type === "text" && this.panel.contains(box) ? box : undefined;
  }

  private draft(): Draft | undefined {
    const box = this.focusedBox();
    return box && { address: this.addressOf(box), label: box.ariaLabel ?? "the box", text: box.value, typed: isTyped(box), from: box.selectionStart, to: box.selectionEnd };
  }

  /** Names a box by what it edits: the entity, the script, the field and so on down. */
  private addressOf(box: HTMLInputElement): string {
    const row = box.closest("[data-name]") ?? this.panel;
    const steps: unknown[] = [[...row.querySelectorAll("input[type=text]")].indexOf(box)];
    for (let above: HTMLElement | null = box; above; above = above.parentElement) {
      const { key, part, nth, name } = above.dataset;
      if (key ?? part ?? name) steps.push(key, part, nth, name);
    }
    return JSON.stringify(steps);
  }

  private restore({ address, label, text, typed, from, to }: Draft): void {
    const box = [...this.panel.querySelectorAll<HTMLInputElement>("input[type=text]")].find((each) => this.addressOf(each) === address);
    if (!box) {
      if (typed) toast("error", `“${text}” was not stored: ${label} went away while you typed.`);
      return;
    }
    for (let fold = box.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
    box.focus();
    if (!typed) return;
    box.value = text;
    box.setSelectionRange(from, to);
    setTyped(box, true);
  }
}
