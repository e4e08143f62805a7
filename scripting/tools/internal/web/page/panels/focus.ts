import { byId, takesText } from "../element";

const canTellOpen = CSS.supports("selector(:open)");

/**
 * A control used with the mouse hands the keys back to the game, or Space would press it again instead
 * of jumping. One that was reached with Tab keeps them. `:focus-visible` cannot tell the two apart for a menu.
 */
export function prepareFocus(): void {
  /** The control that has the focus only because the mouse went down on it. */
  let moused: Element | null = null;
  const handBack = (): void => {
    if (!takesText(document.activeElement)) byId("surface").focus();
  };
  const listen = <K extends keyof WindowEventMap>(type: K, listener: (event: WindowEventMap[K]) => void): void => addEventListener(type, listener, { capture: true });

  listen("pointerdown", (event) => {
    moused = event.target instanceof Element ? event.target.closest("select, #toolbar button, #timeline :is(button, input)") : null;
  });
  listen("focusin", (event) => {
    if (event.target !== moused) moused = null;
  });
  listen("click", (event) => {
    const control = document.activeElement;
    if (event.detail === 0 || !control?.matches("button, summary, input")) return;
    // This waits for the click to have its effect. A busy browser handles input before timers, so by
    // then the user may be in another control, which keeps the keys. The body has them if this one has gone.
    setTimeout(() => {
      if (document.activeElement === control || document.activeElement === document.body) handBack();
    });
  });
  listen("change", (event) => event.target === moused && handBack());
  listen("keydown", (event) => {
    // No event tells of a menu that closes unchanged, so the next key is the time to hand back.
    if (event.target === moused && event.key !== "Tab" && !(canTellOpen && moused?.matches(":open"))) handBack();
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && event.target instanceof HTMLInputElement && !event.target.closest(".menu")) byId("surface").focus();
  });
}
