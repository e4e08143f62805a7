import { element } from "./element";

/** Strokes on a 16 by 16 grid. */
export const outlines = {
  play: "M5 3l8 5-8 5z",
  pause: "M4.5 3.5h1.5v9h-1.5zM10 3.5h1.5v9h-1.5z",
  step: "M4 3.5l6 4.5-6 4.5zM12.5 3.5v9",
  stop: "M4 4h8v8h-8z",
  rewind: "M8 4l-5.5 4 5.5 4zM13.5 4l-5.5 4 5.5 4z",
  loop: "M3 8v-1a2.5 2.5 0 0 1 2.5-2.5h7.5M11 2.5l2 2-2 2M13 8v1a2.5 2.5 0 0 1-2.5 2.5h-7.5M5 9.5l-2 2 2 2",
  keep: "M8 2.5v7M5 6.5l3 3 3-3M3 10.5v2.5h10v-2.5",
  plus: "M8 3.5v9M3.5 8h9",
  close: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  trash: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  reset: "M3.5 3v3h3M3.7 6a4.7 4.7 0 1 1-.2 3.5",
  undo: "M6 3.5l-3 3 3 3M3 6.5h6.5a3.25 3.25 0 0 1 0 6.5h-2.5",
  redo: "M10 3.5l3 3-3 3M13 6.5h-6.5a3.25 3.25 0 0 0 0 6.5h2.5",
  copy: "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
  chevron: "M6.5 4.5l3.5 3.5-3.5 3.5",
  eye: "M1.5 8q6.5-8 13 0-6.5 8-13 0zM6.5 8a1.5 1.5 0 1 0 3 0 1.5 1.5 0 1 0-3 0",
  shut: "M2 7q6 6 12 0M4.5 9.2l-1.2 1.8M8 10v2.2M11.5 9.2l1.2 1.8",
  empty: "M8 3l5 5-5 5-5-5z",
  box: "M8 2l5.2 3v6l-5.2 3-5.2-3v-6zM2.8 5l5.2 3 5.2-3M8 8v6",
  sphere: "M2.5 8a5.5 5.5 0 1 0 11 0 5.5 5.5 0 1 0-11 0M5 7.5a3 3 0 0 1 2.5-2.5",
  capsule: "M4.5 5.5a3.5 3.5 0 0 1 7 0v5a3.5 3.5 0 0 1-7 0z",
  sprite: "M2.5 3h11v10h-11zM2.5 11l3.5-3.5 3 3 1.5-1.5 3 3M10.5 6v.1",
  camera: "M2 4.5h8.5v7h-8.5zM10.5 7l3.5-2v6l-3.5-2",
  light: "M5.5 8a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0M8 1.8v1.2M8 13v1.2M1.8 8h1.2M13 8h1.2M3.6 3.6l.8.8M11.6 11.6l.8.8M3.6 12.4l.8-.8M11.6 4.4l.8-.8",
  script: "M5.5 4.5l-3.5 3.5 3.5 3.5M10.5 4.5l3.5 3.5-3.5 3.5",
  prefab: "M8 2.5l6 3-6 3-6-3zM2 8.2l6 3 6-3M2 10.8l6 3 6-3",
  move: "M3 13v-10M3 13h10M3 13l6-6",
  warning: "M8 2.5l6 10.5h-12zM8 6.5v3M8 11.3v.1",
  error: "M2.5 8a5.5 5.5 0 1 0 11 0 5.5 5.5 0 1 0-11 0M8 5v3.5M8 10.8v.1",
  check: "M3.5 8.5l3 3 6-7",
  sound: "M2.5 6h2.5l3.5-3v10l-3.5-3h-2.5zM11 5.5q2.5 2.5 0 5",
  muted: "M2.5 6h2.5l3.5-3v10l-3.5-3h-2.5zM11 6.5l3 3M14 6.5l-3 3",
  expand: "M2.5 6v-3.5h3.5M10 2.5h3.5v3.5M13.5 10v3.5h-3.5M6 13.5h-3.5v-3.5",
  arrow: "M3 8h10M9.5 4.5l3.5 3.5-3.5 3.5",
};

export type IconName = keyof typeof outlines;

export function icon(name: IconName): SVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", outlines[name]);
  return svg;
}

export function iconButton(name: IconName, label: string, action: () => void): HTMLButtonElement {
  const onclick = (event: MouseEvent): void => {
    event.stopPropagation();
    event.preventDefault();
    action();
  };
  return element("button", { type: "button", className: "quiet", title: label, ariaLabel: label, onclick }, icon(name));
}

/** Gives an element of index.html its icon, or another one. */
export function setIcon(target: HTMLElement, name: IconName): void {
  if (target.querySelector(`.icon-${name}`)) return;
  target.querySelector(".icon")?.remove();
  target.prepend(icon(name));
}
