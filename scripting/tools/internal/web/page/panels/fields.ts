// Chooses a control for each type of field.

import { dataTypes } from "../datatypes";
import type { Editor } from "../editor";
import { element, plural, setText } from "../element";
import { icon, iconButton } from "../icons";
import type { FieldType, Json } from "../protocol";
import { type Commit, type Control, labelled, textControl } from "./control";
import { iconOf, labelOf } from "./entities";
import { type Choice, openMenu } from "./menu";
import { colorControl, type Limits, numberControl, rotationControl, vectorControl } from "./numbers";
import { toast } from "./toast";

type Entries = [key: string, value: Json][];

/** Items of a long list are shown this many at a time. */
const pageSize = 25;

export function controlFor(editor: Editor, type: FieldType, limits: Limits, commit: Commit): Control {
  switch (type.kind) {
    case "enum":
      return enumControl(type, commit);
    case "quat":
      return rotationControl(commit);
    case "color":
      return colorControl(commit);
    case "entity":
    case "script":
      return entityControl(editor, type, commit);
    case "prefab":
      return pathControl(editor, "prefabs", commit);
    case "asset":
      return pathControl(editor, "assets", commit);
    case "array":
    case "map":
      return listControl(editor, type, limits, commit);
    case "record":
      return recordControl(editor, type, commit);
  }
  // A type with no control of its own gets the plain one for how it is held.
  const { held, size } = dataTypes[type.kind];
  switch (held) {
    case "bool":
      return checkControl(commit);
    case "text":
    case "reference":
      return stringControl(commit);
    case "vector":
      return vectorControl(size, commit);
    default:
      return numberControl(type.kind, limits, commit);
  }
}

/** The value that a new item starts with. */
function zeroOf(type: FieldType): Json {
  const zeros: Record<string, Json> = {
    script: null, array: [], map: {},
    color: [1, 1, 1, 1],
    enum: type.members?.[0]?.name ?? "",
    record: Object.fromEntries((type.fields ?? []).map((field) => [field.name, zeroOf(field.type)])),
  };
  return type.kind in zeros ? zeros[type.kind] : dataTypes[type.kind].zero;
}

export function checkControl(commit: Commit): Control {
  const root = element("input", { type: "checkbox", onchange: () => commit(root.checked) });
  return {
    root,
    show(value) {
      root.checked = value === true;
    },
  };
}

/** A text box holds one line, so a line break shows as ⏎ and comes back as it was. */
function stringControl(commit: Commit): Control {
  return textControl((value) => String(value).replaceAll("\n", "⏎"), (text) => commit(text.replaceAll("⏎", "\n")));
}

function enumControl(type: FieldType, commit: Commit): Control {
  const root = element("select", { onchange: () => commit(root.value) }, ...(type.members ?? []).map(({ name }) => new Option(name, name)));
  let shown: Json = null;
  return {
    root,
    show(value) {
      // Writing the same value again would undo the choice being made in an open list.
      if (value !== shown || document.activeElement !== root) root.value = String(value);
      shown = value;
    },
  };
}

export function entityControl(editor: Editor, type: FieldType, commit: Commit): Control {
  const { world } = editor;
  let key = "";
  const choices = (): Choice[] => [
    { label: "None", icon: "close", choose: () => commit(null) },
    ...[...world.entities.values()]
      .filter((entity) => type.kind === "entity" || entity.scripted)
      .map((entity) => ({ label: labelOf(entity), icon: iconOf(entity, world), detail: entity.key, choose: () => commit(entity.key) })),
  ];
  const picker = element("button", { className: "picker", title: type.script ?? "", onclick: () => openMenu(picker, choices()) });
  const jump = iconButton("arrow", "Select it", () => editor.select(key));
  return {
    root: element("div", "reference", picker, jump),
    show(value) {
      key = String(value ?? "");
      const entity = world.byKey.get(key);
      setText(picker, entity ? labelOf(entity) : key ? `${key} (missing)` : "None");
      picker.classList.toggle("dim", !entity);
      jump.hidden = !entity;
    },
  };
}

function pathControl(editor: Editor, kind: "prefabs" | "assets", commit: Commit): Control {
  const box = textControl((value) => String(value ?? ""), commit);
  const browse = iconButton("prefab", "Choose a file", async () => {
    const paths = (await editor.freshCatalog())[kind] ?? [];
    openMenu(browse, paths.map((path) => ({ label: path, icon: "prefab", choose: () => commit(path) })));
  });
  return { root: element("div", "reference", box.root, browse), show: box.show };
}

function recordControl(editor: Editor, type: FieldType, commit: Commit): Control {
  let current: Record<string, Json> = {};
  const members = (type.fields ?? []).map(({ name, type }) => ({
    name,
    control: controlFor(editor, type, {}, (value) => {
      current = { ...current, [name]: value };
      commit(current);
    }),
  }));
  return {
    wide: true,
    root: element("div", "nested", ...members.map(({ name, control }) => labelled(name, control))),
    show(value) {
      current = value as Record<string, Json>;
      for (const { name, control } of members) control.show(current[name]);
    },
  };
}

/** An array, or a map, whose keys can be edited too. */
function listControl(editor: Editor, { kind, elem = { kind: "string" } }: FieldType, limits: Limits, commit: Commit): Control {
  let entries: Entries = [];
  let limit = pageSize;
  const items: { row: HTMLElement; key?: Control; control: Control }[] = [];
  const taken = (key: string): boolean => entries.some(([other]) => other === key);
  const change = (changed: Entries): void => {
    entries = changed;
    commit(kind === "map" ? Object.fromEntries(entries) : entries.map(([, value]) => value));
  };
  const rename = (i: number, key: string): void => {
    if (!taken(key)) change(entries.with(i, [key, entries[i][1]]));
    else if (key !== entries[i][0]) toast("error", `The map already has the key “${key}”.`);
    paint();
  };
  const append = (): void => {
    let number = entries.length + 1;
    while (taken(`key${number}`)) number++;
    change([...entries, [`key${number}`, zeroOf(elem)]]);
  };
  const buildItem = (i: number): (typeof items)[number] => {
    const control = controlFor(editor, elem, limits, (value) => entries[i] && change(entries.with(i, [entries[i][0], value])));
    const row = labelled(String(i), control, iconButton("close", "Remove", () => change(entries.toSpliced(i, 1))));
    const key = kind === "map" ? textControl(String, (text) => rename(i, text)) : undefined;
    if (key) row.firstElementChild?.replaceWith(Object.assign(key.root, { ariaLabel: "Key" }));
    return { row, key, control };
  };
  const showMore = (): void => {
    limit += 4 * pageSize;
    paint();
  };

  const list = element("div", kind);
  const more = element("button", { className: "quiet", onclick: showMore });
  const add = element("button", { className: "quiet add", onclick: append }, icon("plus"), "Add");
  function paint(): void {
    const count = Math.min(entries.length, limit);
    for (const { row } of items.splice(count)) row.remove();
    while (items.length < count) list.append(items[items.push(buildItem(items.length)) - 1].row);
    for (const [i, { key, control }] of items.entries()) {
      key?.show(entries[i][0]);
      control.show(entries[i][1]);
    }
    more.hidden = count === entries.length;
    setText(more, plural(entries.length - count, "more item"));
  }
  return {
    wide: true,
    root: element("div", "nested", list, add, more),
    show(value) {
      entries = Object.entries(value ?? {});
      paint();
    },
  };
}
