import { byId, drag, setPressed } from "../element";
import { type IconName, setIcon } from "../icons";
import { clamp } from "../view/math";

/** Sets up what index.html cannot: icons and splitters. */
export function prepareLayout(): void {
  for (const target of document.querySelectorAll<HTMLElement>("[data-icon]")) setIcon(target, target.dataset.icon as IconName);
  splitter("left", (event) => clamp(event.clientX, 150, innerWidth * 0.35));
  splitter("tree", (event) => clamp(event.clientY - byId("hierarchy").offsetTop, 100, innerHeight * 0.7));
  splitter("right", (event) => clamp(innerWidth - event.clientX, 250, innerWidth * 0.45));
  splitter("dock", (event) => clamp(innerHeight - event.clientY, 34, innerHeight * 0.7));
  byId("expand").onclick = () => setPressed(byId("expand"), document.body.classList.toggle("expanded"));
}

function splitter(side: string, size: (event: PointerEvent) => number): void {
  byId(`${side}-splitter`).onpointerdown = (start) => {
    start.preventDefault();
    drag(start, (event) => document.body.style.setProperty(`--${side}`, `${size(event)}px`));
  };
}
