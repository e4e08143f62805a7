import { byId, element } from "../element";
import { icon } from "../icons";

const mostLines = 6;

/** Shows a message over the viewport for a while, in place of the last one of its kind. */
export function toast(kind: "reload" | "done" | "warning" | "error", text: string): void {
  const [title, ...rest] = text.trimEnd().split("\n");
  const details = rest.length > mostLines ? [...rest.slice(0, mostLines - 1), "… the rest is in the console"] : rest;
  const body = element("div", "", element("strong", "", title), ...details.map((line) => element("p", "", line.trim())));
  const isBad = kind === "error" || kind === "warning";
  const made = element("div", `toast ${kind}`, icon(isBad ? kind : "check"), body);
  byId("toasts").querySelector(`.${kind}`)?.remove();
  byId("toasts").append(made);
  setTimeout(() => made.remove(), isBad ? 7000 : 3000 + 1500 * details.length);
}
