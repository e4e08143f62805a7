import { element } from "../element";
import { icon, iconButton } from "../icons";
import type { Json, StoredMember } from "../protocol";
import { type Commit, type Control, replaceControl } from "./control";
import { zeroOf } from "./lists";
import { isTyped } from "./typing";
import { controlFor, type Scope, type ValueControl } from "./values";

/** The control for a field or a member. One that starts as null can be given a value, and cleared again. */
export function fieldControl(scope: Scope, field: StoredMember, commit: Commit): ValueControl & { clear?: HTMLElement } {
  const { type, nullable, min = 0, max = 0 } = field;
  const offersNull = type.class !== undefined || ["entity", "script", "any"].includes(type.kind);
  if (!nullable || offersNull) return controlFor(scope, type, field, commit);

  const zero = zeroOf(type);
  const first = typeof zero === "number" ? (min > 0 ? min : Math.min(max, 0)) : zero;
  /** Set while the control stands open for a value that is still null. */
  let trial: AbortController | undefined;
  const endTrial = (): void => {
    trial?.abort();
    trial = undefined;
  };
  const store = (value: Json): void => {
    endTrial();
    commit(value);
  };
  const control = controlFor(scope, type, field, store);
  const unset: Control = {
    root: element("button", { className: "picker null", title: "Give it a value", onclick: open }, element("code", "", "null"), icon("plus")),
    show() {},
  };
  const clear = iconButton("close", "Set to null", () => commit(null));
  clear.classList.add("clear");
  let shown: Control = unset;

  function show(value: Json | undefined): void {
    if (value !== null) endTrial();
    const wanted = value === null && !trial ? unset : control;
    clear.hidden = value === null;
    if (wanted !== shown) replaceControl(shown.root, wanted);
    shown = wanted;
    if (shown === control) control.show(value === null ? first : value);
  }

  /** Stores nothing until the user types or presses Enter, unless there is no box to type in. */
  function open(): void {
    trial = new AbortController();
    show(null);
    const box = [control.root, ...control.root.querySelectorAll<HTMLElement>("input")].find((each) => each.matches("input[type=text]"));
    if (!box) {
      store(first);
      return;
    }
    box.focus();
    const takeAsShown = ({ key, target }: KeyboardEvent): void => {
      if (key === "Enter" && target instanceof HTMLInputElement && !isTyped(target)) store(first);
    };
    control.root.addEventListener("keydown", takeAsShown, { capture: true, signal: trial.signal });
    control.root.addEventListener("focusout", () => requestAnimationFrame(closeIfLeft), { signal: trial.signal });
  }

  function closeIfLeft(): void {
    if (!trial || control.root.contains(document.activeElement)) return;
    if (document.body.matches(":active")) {
      requestAnimationFrame(closeIfLeft); // or the rows would move under a click
      return;
    }
    endTrial();
    show(null);
  }

  return {
    clear,
    get root() {
      return shown.root;
    },
    show,
  };
}
