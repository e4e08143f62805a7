// The controls for arrays, Sets and maps.

import { dataTypes } from "../datatypes";
import { element, plural, setText } from "../element";
import { icon, iconButton } from "../icons";
import type { FieldType, Json } from "../protocol";
import { type Commit, type Control, labelled } from "./control";
import { entityChoices } from "./fields";
import { openMenu } from "./menu";
import type { Limits } from "./numbers";
import { classChoices } from "./objects";
import { contentOf, tagOf } from "./tags";
import { toast } from "./toast";
import { controlFor, type Scope } from "./values";

/** An array's or a Set's entries have null for a key. */
type Entry = [key: Json, value: Json];

/** Items of a long list are shown this many at a time. */
const pageSize = 25;

export function listControl(scope: Scope, kind: "array" | "set", elem: FieldType, limits: Limits, commit: Commit): Control {
  const rows = rowsControl(scope, { elem, limits, isSet: kind === "set" }, (entries) => commit(entries.map(([, value]) => value)));
  return { wide: true, root: rows.root, show: (value) => rows.show((value as Json[]).map((item) => [null, item])) };
}

/** A map is an object while its keys are strings, and otherwise a list of pairs. */
export function mapControl(scope: Scope, key: FieldType | undefined, elem: FieldType, limits: Limits, commit: Commit): Control {
  let inPairs = false;
  const rows = rowsControl(scope, { key: key ?? { kind: "any" }, elem, limits }, (entries) => commit(inPairs ? { $pairs: entries } : Object.fromEntries(entries)));
  return {
    wide: true,
    root: rows.root,
    show(value) {
      const isTagged = tagOf(value) === "$pairs";
      inPairs = isTagged || (key !== undefined && key.kind !== "string");
      rows.show(isTagged ? (contentOf(value) as Entry[]) : Object.entries(value ?? {}));
    },
  };
}

/** The value that a new item starts with. */
export function zeroOf(type: FieldType): Json {
  const zeros: Record<string, Json> = {
    script: null, any: null, array: [], set: [], map: {},
    color: [1, 1, 1, 1],
    enum: type.members?.[0]?.name ?? "",
    record: type.class ? null : Object.fromEntries((type.fields ?? []).map((field) => [field.name, zeroOf(field.type)])),
  };
  return type.kind in zeros ? zeros[type.kind] : dataTypes[type.kind].zero;
}

/** Gives a key that is not among some others, or undefined if the type has none left. */
function unusedOf(type: FieldType, taken: Json[]): Json | undefined {
  const { held, wide } = dataTypes[type.kind] ?? {};
  const numbers = Array.from({ length: taken.length + 1 }, (_, i) => i);
  let candidates: Json[];
  if (type.kind === "enum") candidates = (type.members ?? []).map(({ name }) => name);
  else if (held === "bool") candidates = [false, true];
  else if (held === "text" || type.kind === "any") candidates = numbers.map((i) => `key${taken.length + 1 + i}`);
  else if (held === "signed" || held === "unsigned" || held === "float") candidates = wide ? numbers.map(String) : numbers;
  else return zeroOf(type); // each object is a key of its own
  const used = new Set(taken);
  return candidates.find((candidate) => !used.has(candidate));
}

interface Layout {
  /** Only a map has one. */
  key?: FieldType;
  elem: FieldType;
  limits: Limits;
  isSet?: boolean;
}

function rowsControl(scope: Scope, { key, elem, limits, isSet }: Layout, commit: (entries: Entry[]) => void): { root: HTMLElement; show(entries: Entry[]): void } {
  let entries: Entry[] = [];
  let limit = pageSize;
  const items: { row: HTMLElement; key?: Control; control: Control }[] = [];
  /** The side of the entries on which no two may be the same, if any. */
  const uniqueSide = key ? 0 : isSet ? 1 : undefined;

  const change = (changed: Entry[]): void => {
    entries = changed;
    commit(entries);
  };
  const put = (i: number, entry: Entry): void => {
    const own = uniqueSide === undefined ? undefined : entry[uniqueSide];
    if (uniqueSide === undefined || !entries.some((other, at) => at !== i && other[uniqueSide] === own)) {
      change(entries.toSpliced(i, 1, entry));
      return;
    }
    toast("error", key ? `The map already has the key “${own}”.` : `The set already has “${own}”.`);
    paint();
  };
  /** Makes a key or a value, and asks the user if there is a choice to make. */
  const make = async (type: FieldType, side: 0 | 1, then: (made: Json) => void): Promise<void> => {
    const isUnique = side === uniqueSide;
    const choices = isUnique && ["entity", "script"].includes(type.kind) ? await entityChoices(scope.editor, type, then) : classChoices(scope, type, then);
    const made = isUnique ? unusedOf(type, entries.map((entry) => entry[side])) : zeroOf(type);
    if (choices.length > 1) openMenu(add, choices);
    else if (choices.length === 1) choices[0].choose();
    else if (made === undefined) toast("error", "Every possible value is in use.");
    else then(made);
  };
  const append = (): void => {
    const withKey = (made: Json): void => void make(elem, 1, (value) => put(entries.length, [made, value]));
    if (key) void make(key, 0, withKey);
    else withKey(null);
  };
  const buildItem = (i: number): (typeof items)[number] => {
    const control = controlFor(scope, elem, limits, (value) => entries[i] && put(i, [entries[i][0], value]));
    const row = labelled(String(i), control, iconButton("close", "Remove", () => change(entries.toSpliced(i, 1))));
    const keyControl = key && controlFor(scope, key, {}, (value) => entries[i] && put(i, [value, entries[i][1]]));
    if (keyControl) row.firstElementChild?.replaceWith(element("div", { className: "key", title: "Key" }, keyControl.root));
    return { row, key: keyControl, control };
  };
  const showMore = (): void => {
    limit += 4 * pageSize;
    paint();
  };

  const list = element("div", key ? "map" : "array");
  const more = element("button", { className: "quiet", onclick: showMore });
  const add = element("button", { className: "quiet add", onclick: append }, icon("plus"), "Add");
  function paint(): void {
    const count = Math.min(entries.length, limit);
    for (const { row } of items.splice(count)) row.remove();
    while (items.length < count) list.append(items[items.push(buildItem(items.length)) - 1].row);
    for (const [i, item] of items.entries()) {
      item.key?.show(entries[i][0]);
      item.control.show(entries[i][1]);
    }
    more.hidden = count === entries.length;
    setText(more, plural(entries.length - count, "more item"));
  }
  return {
    root: element("div", "nested", list, add, more),
    show(now) {
      entries = now;
      paint();
    },
  };
}
