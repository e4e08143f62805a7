import { element } from "../element";
import { icon } from "../icons";
import { recall, remember } from "../memory";

type Child = Node | false | undefined;

const folded = new Set(recall("folded").split("\n"));

/** A section that can be folded away. All those of one name stay as the user left the last. */
export function foldable(name: string, heading: Child[], body: Child[]): HTMLDetailsElement {
  const ontoggle = (): void => {
    if (section.open) folded.delete(name);
    else folded.add(name);
    remember("folded", [...folded].join("\n"));
  };
  const section = element("details", { open: !folded.has(name), ontoggle }, element("summary", "", icon("chevron"), ...heading), ...body);
  return section;
}

/** Gives the rows that are in no group, and then each group under its heading. */
export function grouped(owner: string, rows: { group?: string; row: HTMLElement }[]): HTMLElement[] {
  const rowsOf = (wanted: string): HTMLElement[] => rows.filter(({ group = "" }) => group === wanted).map(({ row }) => row);
  const names = [...new Set(rows.flatMap(({ group }) => group || []))];
  const sections = names.map((name) => {
    const section = foldable(`${owner}/${name}`, [element("span", "", name)], rowsOf(name));
    section.className = "field-group";
    section.dataset.group = name;
    return section;
  });
  return [...rowsOf(""), ...sections];
}
