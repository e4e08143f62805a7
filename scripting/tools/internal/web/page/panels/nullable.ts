import { element } from "../element";
import { icon, iconButton } from "../icons";
import type { StoredMember } from "../protocol";
import { type Commit, type Control, replaceControl } from "./control";
import { zeroOf } from "./lists";
import { controlFor, type Scope, type ValueControl } from "./values";

/** The control for a field or a member. One that starts as null can be given a value, and cleared again. */
export function fieldControl(scope: Scope, field: StoredMember, commit: Commit): ValueControl & { clear?: HTMLElement } {
  const { type, nullable, min = 0, max = 0 } = field;
  const control = controlFor(scope, type, field, commit);
  const offersNull = type.class !== undefined || ["entity", "script", "any"].includes(type.kind);
  if (!nullable || offersNull) return control;

  const zero = zeroOf(type);
  const first = typeof zero === "number" ? (min > 0 ? min : Math.min(max, 0)) : zero;
  const unset: Control = {
    root: element("button", { className: "picker null", title: "Give it a value", onclick: () => commit(first) }, element("code", "", "null"), icon("plus")),
    show() {},
  };
  const clear = iconButton("close", "Set to null", () => commit(null));
  clear.classList.add("clear");
  let shown: Control = unset;
  return {
    clear,
    get root() {
      return shown.root;
    },
    show(value) {
      const wanted = value === null ? unset : control;
      clear.hidden = value === null;
      if (wanted !== shown) replaceControl(shown.root, wanted);
      shown = wanted;
      if (shown === control) control.show(value);
    },
  };
}
