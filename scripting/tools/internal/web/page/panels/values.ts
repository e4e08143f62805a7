// Chooses a control for a value. Its type usually decides, but a script's value may say for itself what it is.

import { dataTypes } from "../datatypes";
import type { Editor } from "../editor";
import { element, setText } from "../element";
import type { FieldType, Json, StoredClass } from "../protocol";
import { type Commit, type Control, labelled, replaceControl, textControl } from "./control";
import { scalarControl } from "./fields";
import { listControl, mapControl } from "./lists";
import type { Limits } from "./numbers";
import { objectControl, recordControl } from "./objects";
import { contentOf, membersOf, tagOf } from "./tags";
import { toast } from "./toast";

/** What a control knows of the field that it is a part of. */
export interface Scope {
  editor: Editor;
  classes: StoredClass[];
  /** The objects that each "$ref" refers to. */
  shared?: { get(index: number): Json; set(index: number, value: Json): void };
}

/** A control that can also show a member which is not stored, and whose default only the game knows. */
export interface ValueControl extends Control {
  show(value: Json | undefined): void;
}

const anyType: FieldType = { kind: "any" };

/** Replaces itself whenever the value takes another form. */
export function controlFor(scope: Scope, type: FieldType, limits: Limits, commit: Commit): ValueControl {
  let form = "";
  let inner: Control = { root: element("span"), show() {} };
  return {
    get root() {
      return inner.root;
    },
    get wide() {
      return inner.wide;
    },
    get scrub() {
      return inner.scrub;
    },
    show(value) {
      const now = formOf(type, value);
      if (now !== form) {
        const old = inner.root;
        form = now;
        inner = controlForForm(scope, form, type, limits, commit);
        replaceControl(old, inner);
      }
      inner.show(value as Json);
    },
  };
}

/** Gives a tag, the kind of type to show the value as, "object" for one of a class, or "json" if no other control fits. */
function formOf(type: FieldType, value: Json | undefined): string {
  const tag = tagOf(value);
  // A map's keys are free, so only these are tags in its place.
  if (tag && (type.kind !== "map" || ["$any", "$ref", "$objects", "$absent"].includes(tag))) return tag;
  if (value === undefined) return "json";
  if (type.class || (type.kind !== "map" && membersOf(value)?.$class !== undefined)) return "object";
  if (value === null) return ["entity", "script"].includes(type.kind) ? type.kind : "json";
  if (type.kind !== "any") return type.kind;
  if (Array.isArray(value)) return "array";
  return { boolean: "bool", number: "float64", string: "string" }[typeof value as string] ?? "map";
}

function controlForForm(scope: Scope, form: string, type: FieldType, limits: Limits, commit: Commit): Control {
  const { elem = anyType } = type;
  const inTag = (content: FieldType): Control => {
    const control = controlFor(scope, content, limits, (value) => commit({ [form]: value }));
    return showing(control, contentOf);
  };
  switch (form) {
    case "array":
    case "set":
      return listControl(scope, form, elem, limits, commit);
    case "map":
      return mapControl(scope, type.key, elem, limits, commit);
    case "record":
      return recordControl(scope, type, commit);
    case "object":
      return objectControl(scope, type, commit);
    case "$objects":
      return sharingControl(scope, type, limits, commit);
    case "$ref":
      return sharedControl(scope, type, limits);
    case "$set":
      return inTag({ kind: "set", elem });
    case "$map":
      return showing(mapControl(scope, anyType, elem, limits, (value) => commit({ $map: contentOf(value) })), (value) => ({ $pairs: contentOf(value) }));
  }
  if (form.startsWith("$") && form.slice(1) in dataTypes) return inTag({ kind: form.slice(1) });
  return form === "json" || form.startsWith("$") ? jsonControl(commit) : scalarControl(scope.editor, { ...type, kind: form }, limits, commit);
}

/** Gives the same control, showing a part of each value. */
function showing(control: Control, part: (value: Json) => Json): Control {
  return Object.create(control, { show: { value: (value: Json) => control.show(part(value)) } });
}

function jsonControl(commit: Commit): Control {
  const control = textControl(
    (value) => JSON.stringify(value) ?? "",
    (text) => {
      try {
        commit(JSON.parse(text));
      } catch {
        toast("error", `${text} is not JSON. Text needs double quotes round it.`);
      }
    },
  );
  control.root.placeholder = "its default";
  return control;
}

/** A value, and the objects that it holds more than once. */
function sharingControl(scope: Scope, type: FieldType, limits: Limits, commit: Commit): Control {
  let all: Json[] = [];
  const set = (index: number, value: Json): void => {
    all = all.with(index, value);
    commit({ $objects: all });
  };
  const control = controlFor({ ...scope, shared: { get: (index) => all[index], set } }, type, limits, (value) => set(0, value));
  return showing(control, (value) => {
    all = contentOf(value) as Json[];
    return all[0];
  });
}

/** One of those objects. It opens only when asked, since it may hold itself. */
function sharedControl(scope: Scope, type: FieldType, limits: Limits): Control {
  let index = 0;
  let opened: ValueControl | undefined;
  const body = element("div", "nested");
  const paint = (): void => opened?.show(scope.shared?.get(index));
  const onclick = (): void => {
    opened = opened ? undefined : controlFor(scope, type, limits, (value) => scope.shared?.set(index, value));
    body.replaceChildren(...(opened ? [labelled("value", opened)] : []));
    button.ariaExpanded = String(opened !== undefined);
    paint();
  };
  const button = element("button", { className: "picker", title: "Other places hold this object too", ariaExpanded: "false", onclick });
  return {
    root: element("div", "object", button, body),
    show(value) {
      index = Number(contentOf(value));
      setText(button, `Shared object ${index}`);
      paint();
    },
  };
}
