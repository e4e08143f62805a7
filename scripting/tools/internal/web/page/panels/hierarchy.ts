import type { Editor } from "../editor";
import { byId, element, setText } from "../element";
import { icon, iconButton } from "../icons";
import type { Entity } from "../world";
import { iconOf, labelOf, offerActions } from "./entities";
import { prepareReparenting } from "./reparenting";

interface Row {
  entity: Entity;
  depth: number;
  branch: boolean;
}

const rowHeight = 26; // as in hierarchy.css
/** A game that spawns on every step changes the list faster than anyone reads it. */
const refreshMillis = 150;

/** The tree of entities. Only the rows in sight exist, so its cost does not grow with the world. */
export class Hierarchy {
  private readonly tree = byId("tree");
  private readonly filter = byId<HTMLInputElement>("filter");
  private readonly opened = new Set<string>();
  private rows: Row[] = [];
  /** The rows in sight, by how they look. One that stays is not made again, so a click on it is not lost. */
  private shown = new Map<string, HTMLElement>();
  private outline = -1;
  private refreshedAt = 0;

  constructor(
    private readonly editor: Editor,
    frameSelection: () => void,
  ) {
    this.filter.oninput = () => this.rebuild();
    this.tree.onscroll = () => this.paint();
    this.tree.onkeydown = (event) => this.navigate(event);
    this.tree.ondblclick = (event) => (event.target as Element).closest("button") || frameSelection();
    this.tree.oncontextmenu = (event) => this.offerMenu(event);
    prepareReparenting(editor, this.tree);
    new ResizeObserver(() => this.paint()).observe(this.tree);
    editor.onSelect(() => this.reveal());
  }

  refresh(now: number): void {
    if (this.outline === this.editor.world.outline || now - this.refreshedAt < refreshMillis) return;
    this.refreshedAt = now;
    this.rebuild();
  }

  private rebuild(): void {
    const { entities, outline } = this.editor.world;
    const wanted = this.filter.value.trim().toLowerCase();
    this.outline = outline;
    this.rows = wanted
      ? this.editor.world.inOrder().filter((entity) => labelOf(entity).toLowerCase().includes(wanted)).map((entity) => ({ entity, depth: 0, branch: false }))
      : this.flatten();
    setText(byId("entity-count"), entities.size.toLocaleString("en"));
    byId("rows").style.height = `${this.rows.length * rowHeight}px`;
    this.paint();
  }

  private flatten(): Row[] {
    const children = new Map<number, Entity[]>();
    for (const entity of this.editor.world.inOrder()) {
      if (!children.get(entity.parent)?.push(entity)) children.set(entity.parent, [entity]);
    }
    const rows: Row[] = [];
    const visit = (parent: number, depth: number): void => {
      for (const entity of children.get(parent) ?? []) {
        const branch = children.has(entity.id);
        rows.push({ entity, depth, branch });
        if (branch && this.opened.has(entity.key)) visit(entity.id, depth + 1);
      }
    };
    visit(0, 0);
    return rows;
  }

  private paint(): void {
    const first = Math.max(0, Math.floor(this.tree.scrollTop / rowHeight) - 2);
    const shown = new Map<string, HTMLElement>();
    for (const [i, row] of this.rows.slice(first, first + Math.ceil(this.tree.clientHeight / rowHeight) + 4).entries()) {
      const { key, name, active, activeInHierarchy, scripted, faulted } = row.entity;
      const symbol = iconOf(row.entity, this.editor.world);
      const look = JSON.stringify([key, name, active, activeInHierarchy, scripted, faulted, symbol, row.depth, row.branch, this.opened.has(key)]);
      const line = this.shown.get(look) ?? byId("rows").appendChild(this.build(row));
      line.style.top = `${(first + i) * rowHeight}px`;
      line.ariaSelected = String(key === this.editor.selection);
      shown.set(look, line);
    }
    for (const [look, line] of this.shown) if (!shown.has(look)) line.remove();
    this.shown = shown;
  }

  private build({ entity, depth, branch }: Row): HTMLElement {
    const { key, active } = entity;
    const { connection, world } = this.editor;
    const open = this.opened.has(key);
    const twisty = branch ? iconButton("chevron", open ? "Collapse" : "Expand", () => this.setOpen(key, !open)) : element("span");
    const toggle = iconButton(active ? "eye" : "shut", active ? "Deactivate" : "Activate", () => void connection.ask({ do: "setActive", entity: key, value: !active }));
    twisty.classList.add("twisty");
    toggle.classList.add("toggle");
    twisty.tabIndex = toggle.tabIndex = -1;
    const line = element(
      "div",
      { className: "row", role: "treeitem", ariaLevel: String(depth + 1), ariaExpanded: branch ? String(open) : null, onclick: () => this.editor.select(key) },
      twisty,
      icon(iconOf(entity, world)),
      element("span", "name", labelOf(entity)),
      entity.scripted && icon(entity.faulted ? "error" : "script"),
      toggle,
    );
    line.dataset.key = key;
    line.classList.toggle("inactive", !entity.activeInHierarchy);
    line.style.paddingLeft = `${2 + Math.min(depth, 10) * 14}px`;
    return line;
  }

  private offerMenu(event: MouseEvent): void {
    const row = (event.target as Element).closest<HTMLElement>(".row") ?? this.tree.querySelector<HTMLElement>('[aria-selected="true"]');
    if (!row?.dataset.key) return;
    event.preventDefault();
    this.editor.select(row.dataset.key);
    // Some systems ask as the button goes down, and its coming up would then close the menu.
    const open = (): void => void requestAnimationFrame(() => offerActions(this.editor, row));
    if (event.buttons === 0) open();
    else addEventListener("pointerup", open, { once: true });
  }

  private setOpen(key: string, open: boolean): void {
    if (open) this.opened.add(key);
    else this.opened.delete(key);
    this.rebuild();
  }

  private reveal(): void {
    const { world, selected } = this.editor;
    for (let above = selected && world.entities.get(selected.parent); above; above = world.entities.get(above.parent)) this.opened.add(above.key);
    this.rebuild();
    const top = this.rows.findIndex((row) => row.entity === selected) * rowHeight;
    if (top >= 0) this.tree.scrollTop = Math.max(Math.min(this.tree.scrollTop, top), top + rowHeight - this.tree.clientHeight);
  }

  private navigate(event: KeyboardEvent): void {
    if (!event.key.startsWith("Arrow") && event.key !== " ") return;
    if (this.editor.running) {
      byId("surface").focus(); // the key is the game's, and must not scroll the list
      return;
    }
    event.preventDefault();
    const { selection, selected, connection } = this.editor;
    const at = this.rows.findIndex((row) => row.entity === selected);
    if (event.key === "ArrowLeft" || event.key === "ArrowRight") this.setOpen(selection, event.key === "ArrowRight");
    else if (event.key !== " ") this.editor.select(this.rows[at + (event.key === "ArrowDown" ? 1 : -1)]?.entity.key ?? selection);
    else if (selected) void connection.ask({ do: "setActive", entity: selection, value: !selected.active });
  }
}
