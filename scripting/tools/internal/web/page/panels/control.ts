import { element } from "../element";
import type { Json } from "../protocol";
import { isTyped, setTyped, wasLeft } from "./typing";

/** Edits one value, and follows it as the game changes it. */
export interface Control {
  root: HTMLElement;
  show(value: Json): void;
  /** Changes the value as a label is dragged. */
  scrub?: (start: PointerEvent) => void;
  /** Set if the control goes under its label and not beside it. */
  wide?: boolean;
}

export type Commit = (value: Json) => void;

/** A text box. Enter or leaving it commits, Escape gives up, and live values keep out while it has the focus. */
export function textControl(format: (value: Json) => string, commit: (text: string) => void): Control & { root: HTMLInputElement } {
  const root = element("input", { type: "text", spellcheck: false, autocomplete: "off" });
  let newest = "";
  root.onfocus = () => isTyped(root) || root.select();
  root.oninput = () => setTyped(root, true);
  root.onkeydown = (event) => {
    if (event.key === "Escape") setTyped(root, false);
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    root.blur();
  };
  root.onblur = () => {
    if (!wasLeft(root)) return;
    if (isTyped(root)) commit(root.value);
    else root.value = newest;
    setTyped(root, false);
  };
  return {
    root,
    show(value) {
      newest = format(value);
      if (document.activeElement !== root && root.value !== newest) root.value = newest;
    },
  };
}

/** Puts a control in a row with its name. */
export function labelled(name: string, control: Control, ...extras: (HTMLElement | undefined)[]): HTMLElement {
  const label = element("span", { className: "label", title: name }, name);
  const row = element("div", "field", label, control.root, element("span", "extras", ...extras));
  row.dataset.name = name;
  fitRow(row, control);
  return row;
}

/** Puts a control in the place of another's root, in a row or anywhere else. */
export function replaceControl(old: HTMLElement, control: Control): void {
  const holder = old.parentElement;
  old.replaceWith(control.root);
  if (holder) fitRow(holder, control);
}

function fitRow(row: HTMLElement, control: Control): void {
  const label = row.querySelector<HTMLElement>(":scope > .label");
  row.classList.toggle("wide", control.wide === true);
  label?.classList.toggle("scrub", control.scrub !== undefined);
  if (label) label.onpointerdown = control.scrub ?? null;
  for (const input of [control.root, ...control.root.querySelectorAll("input")]) if (input.matches("input, select")) input.ariaLabel ??= row.dataset.name ?? row.title;
}
