import { byId, drag, setPressed, takesText } from "../element";
import { type IconName, setIcon } from "../icons";
import { clamp } from "../view/math";

/** Sets up what index.html cannot: icons, splitters, and where the keyboard goes after a click. */
export function prepareLayout(): void {
  for (const target of document.querySelectorAll<HTMLElement>("[data-icon]")) setIcon(target, target.dataset.icon as IconName);
  splitter("left", (event) => clamp(event.clientX, 150, innerWidth * 0.35));
  splitter("right", (event) => clamp(innerWidth - event.clientX, 250, innerWidth * 0.45));
  splitter("dock", (event) => clamp(innerHeight - event.clientY, 34, innerHeight * 0.7));
  byId("expand").onclick = () => setPressed(byId("expand"), document.body.classList.toggle("expanded"));

  // A control used with the mouse hands the keys back, or Space would press it again instead of jumping.
  const handBack = (): void => {
    if (!takesText(document.activeElement)) byId("surface").focus();
  };
  addEventListener("click", (event) => {
    const control = document.activeElement;
    if (event.detail === 0 || !control?.matches("button, summary, input")) return;
    // This waits for the click to have its effect. A busy browser handles input before timers, so by
    // then the user may be in another control, which keeps the keys. The body has them if this one has gone.
    setTimeout(() => {
      if (document.activeElement === control || document.activeElement === document.body) handBack();
    });
  }, { capture: true });
  addEventListener("change", (event) => event.target instanceof HTMLSelectElement && !event.target.matches(":focus-visible") && handBack());
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && event.target instanceof HTMLInputElement && !event.target.closest(".menu")) byId("surface").focus();
  });
}

function splitter(side: string, size: (event: PointerEvent) => number): void {
  byId(`${side}-splitter`).onpointerdown = (start) => {
    start.preventDefault();
    drag(start, (event) => document.body.style.setProperty(`--${side}`, `${size(event)}px`));
  };
}
