import { byId, element } from "../element";
import { type IconName, icon } from "../icons";

export interface Choice {
  label: string;
  icon: IconName;
  detail?: string;
  choose(): void;
}

const mostShown = 100;
const width = 260;

/** Opens a list to search and choose from, beside the control that asked for it. */
export function openMenu(anchor: HTMLElement, choices: Choice[]): void {
  const search = element("input", { type: "search", placeholder: "Search", ariaLabel: "Search" });
  const list = element("div", "choices");
  const menu = element("div", { className: "menu", popover: "auto" }, search, list);

  const row = (choice: Choice): HTMLElement => {
    const onclick = (): void => {
      menu.hidePopover();
      choice.choose();
    };
    return element("button", { onclick }, icon(choice.icon), element("span", "", choice.label), element("span", "dim", choice.detail));
  };
  const fill = (): void => {
    const fits = (text = ""): boolean => text.toLowerCase().includes(search.value.toLowerCase());
    // Labels come first, since Enter takes the first match.
    const matches = [...choices.filter(({ label }) => fits(label)), ...choices.filter(({ label, detail }) => !fits(label) && fits(detail))];
    list.replaceChildren(...matches.slice(0, mostShown).map(row));
    if (matches.length === 0) list.append(element("p", "dim", "Nothing to choose"));
    if (matches.length > mostShown) list.append(element("p", "dim", `${matches.length - mostShown} more: type to narrow the list`));
  };
  search.oninput = fill;
  menu.onkeydown = (event) => {
    const stops = [search, ...list.querySelectorAll("button")];
    const at = stops.indexOf(event.target as HTMLButtonElement);
    if (event.key === "ArrowDown") stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else if (event.key === "Enter" && at === 0) stops[1]?.click();
    else return;
    event.preventDefault();
  };
  menu.ontoggle = () => menu.matches(":popover-open") || menu.remove();

  const box = anchor.getBoundingClientRect();
  menu.style.width = `${width}px`;
  menu.style.left = `${Math.max(8, Math.min(box.left, innerWidth - width - 8))}px`;
  if (box.bottom < innerHeight * 0.6) menu.style.top = `${box.bottom + 4}px`;
  else menu.style.bottom = `${innerHeight - box.top + 4}px`;
  fill();
  document.body.append(menu);
  menu.showPopover();
  search.focus();
}

/** Asks before something is taken out of a file. */
export function confirmed(question: string, verb: string): Promise<boolean> {
  const dialog = byId<HTMLDialogElement>("confirm");
  byId("confirm-text").textContent = question;
  byId("confirm-yes").textContent = verb;
  dialog.returnValue = "";
  dialog.showModal();
  byId("confirm-yes").focus();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes");
  });
}
