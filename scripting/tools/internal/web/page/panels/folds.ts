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

/** Gathers the rows of each group under its heading, at the place of the first. */
export function grouped(owner: string, rows: { group?: string; row: HTMLElement }[]): HTMLElement[] {
  const groups = new Map<string, HTMLElement>();
  const all: HTMLElement[] = [];
  for (const { group, row } of rows) {
    if (!group) {
      all.push(row);
      continue;
    }
    const section = groups.get(group) ?? foldable(`${owner}/${group}`, [element("span", "", group)], []);
    if (!groups.has(group)) all.push(section);
    groups.set(group, section);
    section.className = "field-group";
    section.dataset.group = group;
    section.append(row);
  }
  return all;
}
