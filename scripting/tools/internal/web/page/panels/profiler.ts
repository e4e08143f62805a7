import { byId, element } from "../element";
import type { Profile, ProfileRow } from "../protocol";
import { where } from "./problems";

const columns = ["Script", "Hook", "Calls a step", "µs a call", "ms a step", "Share"];

/** Shows the time that scripts took over the last second or so. */
export function showProfile({ steps, rows = [], interpreted = [] }: Profile): void {
  if (steps === 0 || rows.length === 0) {
    byId("profiler").replaceChildren(element("p", "placeholder dim", "Time per script and hook shows here while the game plays."));
    return;
  }
  const total = rows.reduce((sum, row) => sum + row.millis, 0) || 1;
  const render = ({ script, hook, calls, millis }: ProfileRow): HTMLElement => {
    const cells = [script, hook, (calls / steps).toFixed(1), ((1000 * millis) / Math.max(calls, 1)).toFixed(1), (millis / steps).toFixed(3)];
    const bar = element("span", "bar");
    bar.style.width = `${(100 * millis) / total}%`;
    const share = element("div", "share", element("span", "", `${Math.round((100 * millis) / total)}%`), element("span", "gauge", bar));
    return element("tr", "", ...cells.map((cell) => element("td", "", cell)), element("td", "", share));
  };
  const head = element("thead", "", element("tr", "", ...columns.map((column) => element("th", "", column))));
  const table = element("table", "", head, element("tbody", "", ...rows.toSorted((a, b) => b.millis - a.millis).map(render)));
  const notes = interpreted.map((note) => element("p", "interpreted dim", note.file ? `${where(note)}: ${note.message}` : note.message));
  byId("profiler").replaceChildren(table, ...notes);
}
