// Elements are built here, and never from markup, so a name or a log line is always text.

type Child = Node | string | false | undefined;

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: string | Partial<HTMLElementTagNameMap[K]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), typeof properties === "string" ? { className: properties } : properties);
  made.append(...children.filter((child): child is Node | string => Boolean(child)));
  return made;
}

/** Finds an element of index.html. */
export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`index.html has no #${id}`);
  return found as T;
}

/** Writes only a change, which keeps the reader's text selection. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export function setPressed(button: HTMLElement, pressed: boolean): void {
  button.setAttribute("aria-pressed", String(pressed));
}

/** Shows a number in a menu of numbers, adding a choice for one that was set some other way. */
export function setChoice(menu: HTMLSelectElement, value: number, unit: string): void {
  const options = [...menu.options];
  if (!options.some((option) => Number(option.value) === value)) {
    menu.add(new Option(`${value}${unit}`, String(value)), options.find((option) => Number(option.value) > value));
  }
  menu.value = String(value);
}

/** Reports whether keys pressed in target are typing, and so not for the game. */
export function takesText(target: EventTarget | null): boolean {
  if (target instanceof HTMLInputElement) return !["checkbox", "range", "color"].includes(target.type);
  return target instanceof HTMLTextAreaElement || (target instanceof Element && target.closest("dialog, .menu") !== null);
}

/** Follows a pressed pointer until it is let go. */
export function drag(start: PointerEvent, move: (event: PointerEvent) => void, end?: () => void): void {
  const target = start.currentTarget as HTMLElement;
  const over = new AbortController();
  const finish = (): void => {
    over.abort();
    end?.();
  };
  target.setPointerCapture(start.pointerId);
  target.addEventListener("pointermove", move, over);
  target.addEventListener("pointerup", finish, over);
  target.addEventListener("pointercancel", finish, over);
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}
