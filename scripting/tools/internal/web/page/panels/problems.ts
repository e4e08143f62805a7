import { byId, element, plural, setText } from "../element";
import { icon } from "../icons";
import type { Diagnostic, Place } from "../protocol";

const mostOnOverlay = 3;
const mostFrames = 5;
const longestSource = 140;

const isError = (problem: Diagnostic): boolean => problem.severity === "error" || problem.severity === "";

/** Errors over the viewport, and every problem in its tab. */
export class Problems {
  private errors = "";

  constructor() {
    byId("overlay-close").onclick = () => {
      byId("overlay").hidden = true;
    };
  }

  show(problems: Diagnostic[]): void {
    const errors = problems.filter(isError);
    const count = byId("problem-count");
    setText(count, String(problems.length));
    count.hidden = problems.length === 0;
    count.className = errors.length > 0 ? "count error" : "count warning";
    byId("problems").replaceChildren(...problems.map(render));
    if (problems.length === 0) byId("problems").append(element("p", "placeholder dim", "No errors or warnings."));

    setText(byId("overlay-count"), plural(errors.length, "error"));
    byId("overlay-list").replaceChildren(...errors.slice(0, mostOnOverlay).map(render));
    if (errors.length > mostOnOverlay) byId("overlay-list").append(element("p", "problem dim", `${errors.length - mostOnOverlay} more under Problems`));
    // A dismissed overlay comes back for a different error, but not for a higher count.
    const identity = JSON.stringify(errors.map((error) => [error.message, where(error)]));
    if (identity !== this.errors) byId("overlay").hidden = errors.length === 0;
    this.errors = identity;
  }
}

/** Gives a place as `file:line:column`. */
export function where({ file, line, column }: Place): string {
  return [file, line, line && column].filter(Boolean).join(":");
}

function render(problem: Diagnostic): HTMLElement {
  const { message, suggestion, script, entity, count = 1, stack = [], notes = [] } = problem;
  const level = isError(problem) ? "error" : "warning";
  const owner = script && `in ${script}${entity ? ` on “${entity}”` : ""}${count > 1 ? `, ${count} times` : ""}`;
  return element(
    "div",
    `problem ${level}`,
    element("p", "message", icon(level), suggestion ? `${message}; did you mean “${suggestion}”?` : message),
    element("p", "where", element("code", "", where(problem)), owner && element("span", "dim", owner)),
    source(problem),
    ...stack.slice(0, mostFrames).map((frame) => element("code", "frame dim", `at ${frame.function ? `${frame.function} (${where(frame)})` : where(frame)}`)),
    ...notes.map((note) => element("p", "dim", note)),
  );
}

/** The source line, with the word at the column marked. */
function source({ source = "", line, column }: Diagnostic): HTMLElement | undefined {
  if (source.trim() === "") return undefined;
  const letters = [...source];
  const at = column ? column - 1 : 0;
  const start = Math.max(0, at - longestSource / 2);
  const rest = letters.slice(at, start + longestSource).join("");
  const marked = column ? (/^[\w$]+|^./u.exec(rest)?.[0] ?? " ") : "";
  const before = letters.slice(start, at).join("").trimStart();
  return element("pre", "source", element("span", "gutter", String(line ?? "")), before, element("mark", "", marked), rest.slice(marked.length));
}
