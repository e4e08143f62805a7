import type { Editor } from "../editor";
import { byId } from "../element";
import type { Entity } from "../world";
import { reparent } from "./entities";

/** How far the pointer must go for a press to be a drag, and how near the list's end to scroll it. */
const slop = 5;
const edge = 20;

/** Lets a row of the tree be dragged onto another to become its child, or off the rows to the top level. */
export function prepareReparenting(editor: Editor, tree: HTMLElement): void {
  tree.addEventListener("pointerdown", (start) => {
    const pressed = start.target as Element;
    const key = pressed.closest<HTMLElement>(".row")?.dataset.key;
    // A finger scrolls the list.
    if (key !== undefined && start.button === 0 && start.pointerType !== "touch" && !pressed.closest("button")) follow(editor, tree, key, start);
  });
}

function follow(editor: Editor, tree: HTMLElement, key: string, start: PointerEvent): void {
  const over = new AbortController();
  const options = { capture: true, signal: over.signal };
  const topLevel = byId("top-level");
  let at = start;
  let dragging = false;
  let marked: HTMLElement | undefined;

  /** Gives the row or the bar that a drop would go to, if that would change anything. */
  const target = (): HTMLElement | undefined => {
    const { byKey } = editor.world;
    const dragged = byKey.get(key);
    const under = document.elementFromPoint(at.clientX, at.clientY);
    const row = under?.closest<HTMLElement>("#tree .row");
    if (!dragged || !under?.closest("#tree, #top-level")) return undefined;
    if (!row) return dragged.parent ? topLevel : undefined;
    const parent = byKey.get(row.dataset.key ?? "");
    return parent && parent.id !== dragged.parent && !isWithin(editor, parent, dragged) ? row : undefined;
  };
  const mark = (now: HTMLElement | undefined): void => {
    marked?.classList.remove("drop");
    marked = now;
    marked?.classList.add("drop");
  };
  const scroll = (): void => {
    if (over.signal.aborted) return;
    const { top, bottom } = tree.getBoundingClientRect();
    if (at.clientY < top + edge) tree.scrollTop -= 6;
    else if (at.clientY > bottom - edge && at.clientY < bottom) tree.scrollTop += 6;
    mark(target());
    requestAnimationFrame(scroll);
  };
  const end = (): void => {
    over.abort();
    mark(undefined);
    topLevel.hidden = true;
    tree.classList.remove("dragging");
  };
  const move = (event: PointerEvent): void => {
    at = event;
    if (dragging || Math.hypot(at.clientX - start.clientX, at.clientY - start.clientY) < slop) return;
    dragging = true;
    tree.setPointerCapture(start.pointerId); // so that letting go is no click on a row
    tree.classList.add("dragging");
    topLevel.hidden = !editor.world.byKey.get(key)?.parent;
    editor.select(key);
    requestAnimationFrame(scroll);
  };
  const drop = (event: PointerEvent): void => {
    at = event;
    const onto = dragging ? target() : undefined;
    end();
    if (onto) void reparent(editor, key, onto.dataset.key ?? null);
  };
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", drop, options);
  addEventListener("pointercancel", end, options);
  addEventListener("keydown", (event) => event.key === "Escape" && end(), options);
}

function isWithin({ world }: Editor, entity: Entity, ancestor: Entity): boolean {
  for (let above: Entity | undefined = entity; above; above = world.entities.get(above.parent)) if (above === ancestor) return true;
  return false;
}
