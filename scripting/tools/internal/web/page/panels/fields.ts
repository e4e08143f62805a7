// The controls for the types that are not made of others.

import { dataTypes } from "../datatypes";
import type { Editor } from "../editor";
import { element, setText } from "../element";
import { iconButton } from "../icons";
import type { FieldType, Json } from "../protocol";
import { type Commit, type Control, textControl } from "./control";
import { iconOf, labelOf } from "./entities";
import { type Choice, openMenu } from "./menu";
import { colorControl, type Limits, numberControl, rotationControl, vectorControl } from "./numbers";

export function scalarControl(editor: Editor, type: FieldType, limits: Limits, commit: Commit): Control {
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

/** For a script's type, offers only the entities that have that script. */
export async function entityChoices(editor: Editor, type: FieldType, choose: Commit): Promise<Choice[]> {
  const { world } = editor;
  const holders = type.script ? new Set((await editor.freshCatalog(type.script)).holders) : undefined;
  return world
    .inOrder()
    .filter((entity) => holders?.has(entity.key) ?? true)
    .map((entity) => ({ label: labelOf(entity), icon: iconOf(entity, world), detail: entity.key, choose: () => choose(entity.key) }));
}

export function entityControl(editor: Editor, type: FieldType, commit: Commit): Control {
  const { world } = editor;
  let key = "";
  const onclick = async (): Promise<void> => {
    const choices = await entityChoices(editor, type, commit);
    openMenu(picker, [{ label: "None", icon: "close", choose: () => commit(null) }, ...choices]);
  };
  const picker = element("button", { className: "picker", title: type.script ?? "", onclick });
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
