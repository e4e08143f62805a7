// The controls for records, and for the objects of the project's classes.

import { element, setText } from "../element";
import type { FieldType, Json, StoredClass, StoredMember } from "../protocol";
import { type Commit, type Control, labelled } from "./control";
import { grouped } from "./folds";
import { type Choice, openMenu } from "./menu";
import { fieldControl } from "./nullable";
import { type Members, membersOf } from "./tags";
import type { Scope } from "./values";

/** Offers a new object of each class that a place of some type takes. Its members start with their defaults. */
export function classChoices({ classes }: Scope, type: FieldType, choose: (value: Json) => void): Choice[] {
  const named = classes.find(({ name }) => name === type.class);
  // A type that comes from a default, as in `items = [new Potion()]`, takes any class with the same root.
  const base = type.inferred ? (named?.bases?.at(-1) ?? type.class) : type.class;
  const isOffered = ({ name, bases = [], abstract }: StoredClass): boolean => !abstract && [name, ...bases].includes(base ?? "");
  return classes.filter(isOffered).map(({ name, bases }) => ({ label: name, icon: "box", detail: bases?.[0], choose: () => choose({ $class: name }) }));
}

export function recordControl(scope: Scope, type: FieldType, commit: Commit): Control {
  return membersControl(scope, "", type.fields ?? [], commit);
}

/** An edit keeps the keys that have no control, such as "$class". owner is the class, under which folds are remembered. */
function membersControl(scope: Scope, owner: string, members: StoredMember[], commit: Commit): Control {
  let current: Members = {};
  const rows = members.map((member) => ({
    member,
    control: fieldControl(scope, member, (value) => {
      current = { ...current, [member.name]: value };
      commit(current);
    }),
  }));
  return {
    wide: true,
    root: element("div", "nested", ...grouped(owner, rows.map(({ member, control }) => ({ group: member.group, row: labelled(member.name, control, control.clear) })))),
    show(value) {
      current = membersOf(value) ?? {};
      for (const { member, control } of rows) control.show(Object.hasOwn(current, member.name) ? current[member.name] : member.default);
    },
  };
}

/** The object's class, which can be changed, with its members below. */
export function objectControl(scope: Scope, type: FieldType, commit: Commit): Control {
  const choices = (): Choice[] => [{ label: "None", icon: "close", choose: () => commit(null) }, ...classChoices(scope, type, commit).filter(isOther)];
  // Choosing the class that it has would only throw its values away.
  const isOther = ({ label }: Choice): boolean => label !== picker.textContent;
  const picker = element("button", { className: "picker", onclick: () => openMenu(picker, choices()) });
  const root = element("div", "object", picker);
  let form: string | undefined;
  let members: Control | undefined;
  return {
    root,
    show(value) {
      const written = membersOf(value)?.$class as string | undefined;
      const name = value === null ? "" : (written ?? type.class ?? "");
      if (form !== `${name} ${written}`) {
        form = `${name} ${written}`;
        const known = scope.classes.find((each) => each.name === name);
        members = known && membersControl(scope, name, written ? (known.members ?? []) : withDefaultsMembers(known, type), commit);
        root.replaceChildren(picker, ...(members ? [members.root] : []));
        setText(picker, known ? name : name ? `${name} (missing)` : "None");
        picker.classList.toggle("dim", !known);
      }
      members?.show(value);
    },
  };
}

/** An object with no "$class" is read by the types that its field's default showed. */
function withDefaultsMembers(known: StoredClass, { fields = [] }: FieldType): StoredMember[] {
  const members = known.members ?? [];
  const shown = fields.map((field) => ({ ...members.find(({ name }) => name === field.name), ...field }));
  return [...shown, ...members.filter(({ name }) => !fields.some((field) => field.name === name))];
}
