// Making, naming, moving and deleting entities, for the panels that offer it.

import type { Editor } from "../editor";
import type { IconName } from "../icons";
import type { Json } from "../protocol";
import type { Vec3 } from "../view/math";
import type { Entity, World } from "../world";
import { type Choice, confirmed, openMenu } from "./menu";

const shapeIcons: IconName[] = ["empty", "box", "sphere", "capsule"];

const templates: [name: string, icon: IconName, components: Json][] = [
  ["Empty", "empty", {}],
  ["Box", "box", { mesh: { shape: "box" }, collider: { shape: "box" } }],
  ["Sphere", "sphere", { mesh: { shape: "sphere" }, collider: { shape: "sphere" } }],
  ["Capsule", "capsule", { mesh: { shape: "capsule" }, collider: { shape: "capsule" } }],
  ["Sprite", "sprite", { sprite: {} }],
  ["Light", "light", { light: { type: "point" } }],
  ["Camera", "camera", { camera: {} }],
];

export function labelOf(entity: Entity): string {
  return entity.name || entity.key;
}

export function iconOf(entity: Entity, { stage }: World): IconName {
  if (stage.camera?.entity === entity.id) return "camera";
  if (entity.sprite) return "sprite";
  return !entity.shape && stage.lights?.some((light) => light.entity === entity.id) ? "light" : shapeIcons[entity.shape];
}

export async function offerCreation(editor: Editor, anchor: HTMLElement, position: Vec3): Promise<void> {
  const { prefabs = [] } = await editor.freshCatalog();
  const choice = (name: string, icon: IconName, source: Record<string, Json>): Choice => ({
    label: name,
    icon,
    detail: source.prefab ? "prefab" : undefined,
    choose: async () => {
      const { key } = await editor.connection.ask({ do: "create", name, value: { ...source, position } });
      if (key) editor.select(key);
    },
  });
  openMenu(anchor, [
    ...templates.map(([name, icon, components]) => choice(name, icon, { components })),
    ...prefabs.map((prefab) => choice(prefab.replace(/^.*\/|\.prefab\.json$/g, ""), "prefab", { prefab })),
  ]);
}

export async function deleteSelection(editor: Editor): Promise<void> {
  const entity = editor.selected;
  if (!entity) return;
  if (!editor.status?.playing && (await editor.connection.ask({ do: "checkDelete", entity: entity.key })).error) return;
  const family = [...editor.world.entities.values()].some((other) => other.parent === entity.id) ? " and its children" : "";
  if (await mayRemove(editor, `“${labelOf(entity)}”${family}`)) await editor.connection.ask({ do: "delete", entity: entity.key });
}

export async function duplicateSelection(editor: Editor): Promise<void> {
  if (!editor.selected) return;
  const { key } = await editor.connection.ask({ do: "duplicate", entity: editor.selection });
  if (key) editor.select(key);
}

/** Gives an entity another parent, or none, and leaves it where it is in the world. */
export async function reparent(editor: Editor, entity: string, parent: string | null): Promise<void> {
  await editor.connection.ask({ do: "reparent", entity, value: parent });
  if (editor.selection === entity) editor.select(entity); // which opens its new parent in the tree
}

/** Opens the menu of what can be done to the selection. */
export function offerActions(editor: Editor, anchor: HTMLElement): void {
  const entity = editor.selected;
  if (!entity) return;
  const shortcut = editor.status?.playing ? "" : "Ctrl+D";
  const choices: Choice[] = [{ label: "Duplicate", icon: "copy", detail: shortcut, choose: () => void duplicateSelection(editor) }];
  if (entity.parent) choices.push({ label: "Move to the top level", icon: "move", choose: () => void reparent(editor, entity.key, null) });
  choices.push({ label: "Delete", icon: "trash", choose: () => void deleteSelection(editor) });
  openMenu(anchor, choices);
}

/** In Play, Stop brings everything back. Otherwise a file changes at once, so the user is asked. */
export async function mayRemove(editor: Editor, what: string, file = editor.status?.scene): Promise<boolean> {
  return editor.status?.playing || confirmed(`Delete ${what} from ${file}?`, "Delete");
}
